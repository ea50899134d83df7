"""Compiles programs, executes them, and checks the results against their directives."""

from __future__ import annotations

import itertools
import json
import re
import shlex
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .execute import Execution, execute_programs
from .files import read_directives, has_directive
from .process import Outcome, run_tool
from .reference import run_mlir_opt

BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"
PIPELINES = {
    "upstream": [BUFFERIZE, "--buffer-deallocation-pipeline"],
    "default": ["--bufd-default"],
    "compact": ["--bufd-compact"],
}
HEURISTICS = ["bottom-up", "top-down", "bottom-up-from-terminators", "fuzzer"]
ALIGNMENT_PADDING = 64  # bytes that the lowering adds to an allocation


def get_heuristic_passes(heuristic: str) -> list[str]:
    """The `upstream` pipeline, with another order of in-place decisions."""
    return [f"{BUFFERIZE} analysis-heuristic={heuristic}", *PIPELINES["upstream"][1:]]


class CompilerUnderTest(NamedTuple):
    """A compiler and the passes to try. `pipeline` is their name, if they have one."""

    command: list[str]
    passes: list[str]
    pipeline: str = ""
    may_leak: bool = False

    def compile(self, program: str, *flags: str) -> Outcome:
        first, own = (shlex.split(" ".join(read_directives(name, program))) for name in ("FIRST", "PASSES"))
        if has_directive("GENERIC", program):
            converted = run_mlir_opt(["--allow-unregistered-dialect", "--mlir-print-op-generic"], program)
            if not converted.ok:
                return converted
            program = converted.out
        return run_tool([*self.command, "--allow-unregistered-dialect", *flags, *first, *(own or self.passes)], program)


def find_heap_fault(compiler: CompilerUnderTest, program: str, heap: dict[str, int]) -> str:
    limits = {"bad_frees": 0, "bad_writes": 0}
    if not compiler.may_leak and not has_directive("MAY-LEAK", program):
        limits["leaks"] = 0
    for pipeline, *bounds in map(str.split, read_directives("AT-MOST", program)):
        if pipeline == compiler.pipeline:
            limits.update({name: int(n) for name, n in (bound.split("=") for bound in bounds)})
    excess = " ".join(
        f"{name}={heap[name]} (expected at most {limit})" for name, limit in limits.items() if heap[name] > limit
    )
    return excess and f"heap fault: {excess}"


def find_value_fault(program: str, printed: list[str]) -> str:
    expected_values = " ".join(read_directives("EXPECT", program)).split()
    for n, (actual, expected) in enumerate(itertools.zip_longest(printed, expected_values, fillvalue="nothing")):
        if actual != expected:
            return f"wrong value: number {n + 1} is {actual}, expected {expected}"
    return ""


def check_peak(compiler: CompilerUnderTest, program: str, heap: dict[str, int]) -> str:
    if not has_directive("CHECK-PEAK", program):
        return ""
    with tempfile.TemporaryDirectory() as directory:
        report_path = Path(directory, "report.json")
        compiler.compile(program, f"--report={report_path}")
        peak_bytes = json.loads(report_path.read_text())["stats"]["peak_bytes"]
    if peak_bytes is not None and abs(peak_bytes - heap["peak"]) <= ALIGNMENT_PADDING * heap["allocs"]:
        return ""
    return f"wrong report: peak_bytes is {peak_bytes}, but the executed peak is {heap['peak']}"


def find_execution_fault(compiler: CompilerUnderTest, program: str, execution: Execution) -> str:
    return (
        execution.failure
        or find_heap_fault(compiler, program, execution.heap)
        or find_value_fault(program, execution.printed)
        or check_peak(compiler, program, execution.heap)
    )


def check_compilation(program: str, outcome: Outcome) -> str:
    """Checks the directives that need no execution."""
    if outcome.status not in (0, 1, 2):
        return f"compiler crashed: {outcome.failure_reason}"
    if has_directive("MUST-REJECT", program):
        is_diagnosed = outcome.status == 1 and re.search(r":\d+:\d+: error", outcome.err)
        return "" if is_diagnosed else "not rejected: expected an error with a position"
    if not outcome.ok:
        return f"rejected: {outcome.failure_reason}"
    for name, must_match in (("OUTPUT-HAS", True), ("OUTPUT-LACKS", False)):
        for pattern in read_directives(name, program):
            if bool(re.search(pattern, outcome.out)) != must_match:
                return f"wrong output: it {'lacks' if must_match else 'has'} `{pattern}`"
    if has_directive("EXPECT", program):
        return ""
    if not has_directive("OUTPUT", program):
        return "no check: expected an EXPECT, OUTPUT-HAS, OUTPUT-LACKS or MUST-REJECT directive"
    parsed = run_mlir_opt(["--allow-unregistered-dialect"], outcome.out)
    return "" if parsed.ok else f"invalid output: {parsed.failure_reason}"


def find_faults(compiler: CompilerUnderTest, programs: Sequence[str]) -> list[str]:
    """For each program, "KIND: details", or "" if it passes."""
    compiled = [compiler.compile(program) for program in programs]
    faults = list(map(check_compilation, programs, compiled))
    runnable = [
        n for n, program in enumerate(programs) if compiled[n].ok and not faults[n] and has_directive("EXPECT", program)
    ]
    for n, execution in zip(runnable, execute_programs([compiled[n].out for n in runnable]), strict=True):
        faults[n] = find_execution_fault(compiler, programs[n], execution)
    return faults


def get_fault_kind(fault: str) -> str:
    return fault.partition(":")[0]
