"""Compares what the interpreter prints with a program's EXPECT lines, or with what mlir-runner prints.

  // STOPS: OP: MESSAGE    the execution must stop with this failure
"""

from __future__ import annotations

import argparse
import itertools
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from generator import MODES, ProgramSpec, generate_program
from runner.execute import JIT, LOWERING
from runner.files import find_mlir_files, has_directive, read_directives
from runner.process import run_tool
from runner.programs import parse_seed_range
from runner.reference import MLIR_RUNNER, RUNNER_UTILS, run_mlir_opt
from runner.results import PIPELINES, CompilerUnderTest

from .scalar_programs import generate_scalar_programs

EXPANSIONS = [
    "--convert-complex-to-standard",
    "--convert-math-to-funcs",
    "--arith-expand",
    "--lower-vector-multi-reduction",
]
# What is implemented outside the module. The output up to such a stop must still be right.
FOREIGN_STOP = re.compile(r"cannot execute (the external function|'(llvm\.|async\.runtime\.))")
# Value semantics does not say which updates reach the memory behind such a tensor, so only compiled code has an output.
WRITABLE_TENSOR = re.compile(r"bufferization\.to_tensor.* writable")


class Case(NamedTuple):
    name: str
    text: str
    exact_output: str | None = None  # None: the EXPECT lines give the output, apart from whitespace


def create_reference_case(name: str, text: str) -> Case:
    """`text` has no tensors. Its output comes from mlir-runner."""
    outcome = run_mlir_opt([*EXPANSIONS, *LOWERING], text)
    if outcome.ok:
        outcome = run_tool([MLIR_RUNNER, *JIT, f"--shared-libs={RUNNER_UTILS}"], outcome.out, timeout=600)
    if not outcome.ok:
        sys.exit(f"{name}: MLIR cannot run the program: {outcome.failure_reason}")
    return Case(name, text, outcome.out)


def create_program_cases(name: str, text: str, compiler: Path | None) -> Iterator[Case]:
    """The program as written, and as `compiler` bufferizes it."""
    if has_directive("GENERIC", text):
        directives = "".join(f"// EXPECT: {values}\n" for values in read_directives("EXPECT", text))
        source = run_mlir_opt(["--allow-unregistered-dialect", "--mlir-print-op-generic"], text).out + directives
    else:
        source = text
    if not WRITABLE_TENSOR.search(source):
        yield Case(name, source)
    if compiler and not has_directive("STOPS", text):
        outcome = CompilerUnderTest([str(compiler)], PIPELINES["upstream"]).compile(text)
        if not outcome.ok:
            sys.exit(f"{name}: {outcome.failure_reason}")
        yield Case(f"{name}, compiled", f"{outcome.out}\n// EXPECT: {' '.join(read_directives('EXPECT', text))}")


def select_cases(args: argparse.Namespace) -> Iterator[Case]:
    for file in find_mlir_files(args.paths):
        for index, text in enumerate(file.read_text().split("// -----\n")):
            if has_directive("(EXPECT|STOPS)", text) and not has_directive("MUST-REJECT", text):
                yield from create_program_cases(f"{file}#{index}", text, args.opt)
    for mode, seed in itertools.product(MODES, args.seeds):
        yield from create_program_cases(f"{mode}-{seed}", generate_program(ProgramSpec(seed, mode)).text, args.opt)
    if args.ops:
        for file in find_mlir_files([Path(__file__).parent / "ops"]):
            yield create_reference_case(file.name, file.read_text())
        for name, text in generate_scalar_programs():
            yield create_reference_case(name, text)


def find_difference(case: Case, output: str, stop_reason: str) -> str:
    expected_reason = " ".join(read_directives("STOPS", case.text))
    is_partial = bool(FOREIGN_STOP.search(stop_reason))
    if stop_reason != expected_reason and not is_partial:
        return f"stopped with {stop_reason!r}, expected {expected_reason!r}"
    if case.exact_output is None:
        actual, expected = output.split(), " ".join(read_directives("EXPECT", case.text)).split()
    else:
        actual, expected = output.split("\n"), case.exact_output.split("\n")
    if is_partial:
        expected = expected[: len(actual)]
    for index, (printed, reference) in enumerate(itertools.zip_longest(actual, expected)):
        if printed != reference:
            return f"item {index} is {printed!r}, expected {reference!r}"
    return ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("driver", type=Path, help="the program built from interpret.c")
    parser.add_argument("paths", nargs="*", type=Path, help="files or directories of programs with EXPECT lines")
    parser.add_argument("--seeds", type=parse_seed_range, default=range(0), metavar="FROM:TO", help="in each mode")
    parser.add_argument("--ops", action="store_true", help="compare single ops with mlir-runner")
    parser.add_argument("--opt", type=Path, help="bufd-opt, to run each program's bufferized form too")
    args = parser.parse_intermixed_args()
    cases = list(select_cases(args))
    outcome = run_tool([args.driver], "".join(f"{case.text}\0" for case in cases), timeout=600)
    if not outcome.ok:
        sys.exit(f"{args.driver}: {outcome.failure_reason}")
    fields = outcome.out.split("\0")[:-1]
    failure_count = 0
    for case, output, stop_reason in zip(cases, fields[::2], fields[1::2], strict=True):
        if fault := find_difference(case, output, stop_reason):
            print(f"{case.name}: {fault}")
            failure_count += 1
    partial_count = sum(bool(FOREIGN_STOP.search(stop_reason)) for stop_reason in fields[1::2])
    print(f"programs: {len(cases) - failure_count} passed, {failure_count} failed")
    print(f"{partial_count} stopped at code outside the module")
    return 0 if cases and not failure_count else 1


if __name__ == "__main__":
    sys.exit(main())
