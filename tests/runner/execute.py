"""Executes programs on buffers with mlir-runner, on the checking heap of runtime.c.

Starting MLIR's tools costs more than a small program does, so many programs are linked into one module, under
prefixed names. A module that fails to lower is bisected to isolate the failing program.
"""

from __future__ import annotations

import functools
import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from . import cache
from .process import TIMED_OUT, Outcome, run_tool
from .reference import MLIR_OPT, MLIR_RUNNER, RUNNER_UTILS, VERSION

RUNTIME = [Path(__file__).with_name(name) for name in ("runtime.c", "threads.c")]
RUNTIME_KEY = cache.compute_key(*(source.read_text() for source in RUNTIME))
LOWERING = """--mlir-disable-threading --verify-each=0 --emit-bytecode
    --convert-bufferization-to-memref --expand-realloc --scf-forall-to-for --convert-linalg-to-loops
    --lower-vector-mask --convert-vector-to-scf --expand-strided-metadata --lower-affine --convert-scf-to-cf
    --convert-vector-to-llvm --convert-math-to-llvm --convert-math-to-libm
    --finalize-memref-to-llvm=use-generic-functions --convert-to-llvm --reconcile-unrealized-casts""".split()
# Runs before LOWERING, and makes a task of each async.execute and of each half of a parallel loop. The
# program's own tasks are outlined first, since MLIR cannot lower a parallel loop's tasks inside another one.
THREAD_LOWERING = [
    "--convert-bufferization-to-memref",
    "--scf-forall-to-parallel",
    "--convert-linalg-to-loops",
    "--lower-vector-mask",
    "--lower-affine",
    "--async-func-to-async-runtime",
    "--async-to-async-runtime",
    "--async-parallel-for=num-workers=2 min-task-size=1 async-dispatch=false",
    "--async-to-async-runtime",
    "--arith-expand",
    "--convert-async-to-llvm",
]
# Code generation is most of the cost. mlir-runner optimises whatever its -O flag says; these three halve that time.
FOLD_DESCRIPTORS = "--canonicalize=max-iterations=1 region-simplify=disabled"
UNOPTIMISED = r'\1 attributes {passthrough = ["optnone", "noinline"]} {'
JIT = ["--entry-point-result=void", "--regalloc=fast", "--optimize-regalloc=0", "--disable-lsr"]
SETUP = cache.compute_key(VERSION, RUNTIME_KEY, Path(__file__).read_text())

MODULE_BRACES = re.compile(r"^(module\b.*\{|\}( loc\(.*\))?)$", re.MULTILINE)
MEMORY_SPACE = re.compile(r"(memref<(?:[^<>]|<[^<>]*>)*?), \d+>")
DECLARATION = re.compile(r"^ *func\.func private (@[\w.$]+)\(.*[^{\n]$", re.MULTILINE)
PLAIN_FUNCTION = re.compile(r"^( *func\.func (?!.* attributes ).*) \{$", re.MULTILINE)
SWITCH_DEFAULT = re.compile(r"default: (\^\w+\(.*#\d.*\))(,?\n(?:.*\n)*? *\].*)")
ALIAS_DEFINITION = re.compile(r"^([#!][\w.$]+) =", re.MULTILINE)
SHAPE_REPLACEMENTS = [
    (r'%\w+ = "shape\.const_witness".*', ""),
    (r'"shape\.assuming_yield"', '"scf.yield"'),
    (r'"shape\.assuming"\(%\w+\)', '"scf.execute_region"()'),
    (r": \(!shape\.witness\)", ": ()"),
]
CONCURRENT_OP = re.compile(r"\bscf\.forall\b|\basync\.")
GLOBAL_NAME = re.compile(r'[@#!]"?[A-Za-z_][\w.$]*')


class Execution(NamedTuple):
    failure: str  # why the program did not run to its end
    printed: list[str] = []
    heap: dict[str, int] = {}  # allocs, peak, leaks, bad_frees, bad_writes


@functools.cache
def build_runtime_library() -> Path:
    library = cache.DIRECTORY / f"runtime-{RUNTIME_KEY}.so"
    if not library.exists():
        with tempfile.NamedTemporaryFile(dir=cache.DIRECTORY, delete=False) as file:
            subprocess.run(["cc", "-O2", "-shared", "-fPIC", *RUNTIME, "-o", file.name], check=True)
        os.replace(file.name, library)
    return library


def prefix_symbols(program: str, prefix: str) -> str:
    """The program's top-level ops, in one memory space, with its own symbols and aliases renamed."""
    external, aliases = set(DECLARATION.findall(program)), set(ALIAS_DEFINITION.findall(program))

    def rename_symbol(match: re.Match[str]) -> str:
        name = match[0]
        own = name not in external if name[0] == "@" else name in aliases
        sigil = 2 if name[1] == '"' else 1
        return name[:sigil] + prefix + name[sigil:] if own else name

    return GLOBAL_NAME.sub(rename_symbol, MEMORY_SPACE.sub(r"\1>", MODULE_BRACES.sub("", program)))


def rewrite_switches(program: str) -> str:
    """MLIR 22 prints `%x#1` among a cf.switch's default operands, but cannot parse it there. A cf.br can."""
    return SWITCH_DEFAULT.sub(lambda m: f"default: ^via{m.start()}{m[2]}\n^via{m.start()}:\ncf.br {m[1]}", program)


def replace_shape_assuming(program: str) -> str:
    """MLIR lowers shape.assuming only by canonicalizing, which could hide a fault. Every witness here passes."""
    for pattern, replacement in SHAPE_REPLACEMENTS:
        program = re.sub(pattern, replacement, program)
    return program


def link_programs(programs: Sequence[str]) -> str:
    parts = [
        prefix_symbols(rewrite_switches(replace_shape_assuming(program)), f"p{n}_")
        for n, program in enumerate(programs)
    ]
    declarations = {match[1]: match[0] for part in parts for match in DECLARATION.finditer(part)}
    parts = [*(DECLARATION.sub("", part) for part in parts), *declarations.values()]
    parts += ["func.func private @run_isolated(() -> ())", "func.func @main() {"]
    for n in range(len(programs)):
        parts.append(f"%p{n} = func.constant @p{n}_main : () -> ()")
        parts.append(f"func.call @run_isolated(%p{n}) : (() -> ()) -> ()")
    return "\n".join([*parts, "return", "}"])


def lower_and_run(module: str) -> Outcome:
    uses_threads = bool(CONCURRENT_OP.search(module))
    passes = [*THREAD_LOWERING * uses_threads, *LOWERING, FOLD_DESCRIPTORS]
    lowered = run_tool([MLIR_OPT, *passes], PLAIN_FUNCTION.sub(UNOPTIMISED, module), timeout=600)
    if not lowered.ok:
        return lowered
    flags = [*JIT, *["-O0"] * uses_threads]  # with any -O flag, LLVM splits coroutines
    return run_tool(
        [MLIR_RUNNER, *flags, f"--shared-libs={RUNNER_UTILS},{build_runtime_library()}"], lowered.out, timeout=600
    )


def read_execution(output: str, signal_number: int) -> Execution:
    printed, returned, heap = output.partition("@heap")
    if not returned:
        return Execution(f"program crashed: {signal.strsignal(signal_number) if signal_number else 'it exited'}")
    return Execution("", printed.split(), {name: int(n) for name, n in re.findall(r"(\w+)=(\d+)", heap)})


def execute_together(programs: Sequence[str]) -> list[Execution]:
    # Resources keep their names, so two programs' blobs could collide.
    if len(programs) == 1 or not any("{-#" in program for program in programs):
        ran = lower_and_run(link_programs(programs))
        if ran.ok:
            parts = re.split(r"@end (\d+)", ran.out)
            return [read_execution(output, int(number)) for output, number in zip(parts[::2], parts[1::2])]
        if ran.status == TIMED_OUT:
            raise TimeoutError("MLIR's tools timed out")
        if len(programs) == 1:
            return [Execution(f"invalid output: {ran.failure_reason}")]
    half = len(programs) // 2
    return execute_together(programs[:half]) + execute_together(programs[half:])


def execute_programs(programs: Sequence[str]) -> list[Execution]:
    """Runs each program's @main. The programs are as MLIR's printer prints them."""
    keys = [cache.compute_key(SETUP, program) for program in programs]
    known = cache.load_entry(keys)
    if new := {key: program for key, program in zip(keys, programs) if key not in known}:
        # Programs without threads are linked separately, so that their scf.parallel loops stay sequential.
        concurrent = {key for key, program in new.items() if CONCURRENT_OP.search(program)}
        for group in filter(None, (sorted(concurrent), sorted(new.keys() - concurrent))):
            responses = dict(zip(group, execute_together([new[key] for key in group]), strict=True))
            cache.store_entry(responses)
            known.update(responses)
    return [Execution(*known[key]) for key in keys]
