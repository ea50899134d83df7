"""Compiles programs and executes them on a checking heap: expected values, no leak, no invalid free or write.

  // EXPECT: VALUES               what @main prints next
  // FIRST: FLAGS                 passes to run before the others
  // PASSES: FLAGS                passes to run in place of the pipeline
  // AT-MOST: default allocs=2    on that pipeline, bounds on `allocs` and `peak` (bytes)
  // MAY-LEAK                     leaks are allowed
  // GENERIC                      mlir-opt-22 converts the program to generic form first
  // MUST-REJECT                  the compiler must report an error with a position
  // OUTPUT-HAS: REGEX            the compiled text must match; OUTPUT-LACKS is the opposite
  // CHECK-PEAK                   the report's peak_bytes must be the executed peak, apart from alignment
"""

from __future__ import annotations

import argparse
import collections
import shlex
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from generator import MODES, STATEMENT_NAMES, ProgramSpec, generate_program

from .files import find_mlir_files
from .process import BUFD_OPT, ROOT
from .reduce import reduce_program
from .results import HEURISTICS, PIPELINES, CompilerUnderTest, find_faults, get_heuristic_passes, get_fault_kind

BATCH_SIZE = 50


class Case(NamedTuple):
    name: str
    source: Path | ProgramSpec

    def get_text(self) -> str:
        return self.source.read_text() if isinstance(self.source, Path) else generate_program(self.source).text


def parse_seed_range(text: str) -> range:
    first, _, end = text.partition(":")
    return range(int(first), int(end or int(first) + 1))


def parse_statement_names(text: str) -> frozenset[str]:
    names = frozenset(text.split(","))
    if not names.issubset(STATEMENT_NAMES):
        raise argparse.ArgumentTypeError(f"unknown statement in {text!r}; expected one of {', '.join(STATEMENT_NAMES)}")
    return names


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, help="files or directories (default: tests/execution)")
    parser.add_argument("--opt", default=str(BUFD_OPT), help="the program under test")
    parser.add_argument("--opt-flag", action="append", default=[], help="one more flag for it, as --opt-flag=--a")
    parser.add_argument("--pipeline", choices=PIPELINES, default="upstream")
    parser.add_argument("--passes", type=shlex.split, help="flags in place of a pipeline, as --passes='--a --b'")
    parser.add_argument("--heuristic", choices=HEURISTICS, help="run `upstream` with this analysis heuristic")
    parser.add_argument("--may-leak", action="store_true", help="for passes that free nothing")
    parser.add_argument("--jobs", type=int, default=1, help="batches to run at once")
    parser.add_argument("--show", type=int, default=20, help="failures to list and save")
    parser.add_argument("--save", type=Path, default=ROOT / "build/failed", help="where failing programs go")
    generated = parser.add_argument_group("generated programs")
    generated.add_argument("--seeds", type=parse_seed_range, metavar="FROM:TO", help="or one seed")
    generated.add_argument("--mode", choices=MODES, default="tensor")
    generated.add_argument("--size", type=int, default=ProgramSpec(0).size, help="statements in each function")
    generated.add_argument(
        "--without", type=parse_statement_names, default=frozenset(), help="statements to leave out: a,b"
    )
    generated.add_argument("--reduce", action="store_true", help="shrink the failures that are saved")
    generated.add_argument("--print", action="store_true", help="print the programs and run nothing")
    args = parser.parse_intermixed_args()
    if not args.print and not shutil.which(args.opt):
        parser.error(f"cannot run {args.opt}")
    return args


def select_cases(args: argparse.Namespace) -> list[Case]:
    if args.seeds is not None:
        return [
            Case(f"{args.mode}-{seed}", ProgramSpec(seed, args.mode, args.size, args.without)) for seed in args.seeds
        ]
    return [Case(file.stem, file) for file in find_mlir_files(args.paths or [ROOT / "tests/execution"])]


def report_fault(args: argparse.Namespace, compiler: CompilerUnderTest, case: Case, fault: str) -> None:
    args.save.mkdir(parents=True, exist_ok=True)
    saved = args.save / f"{case.name}.mlir"
    text = case.get_text()
    if args.reduce and isinstance(case.source, ProgramSpec):
        text, fault = reduce_program(compiler, case.source, fault)
    saved.write_text(text)
    print(f"{saved}: {fault}", flush=True)


def main() -> int:
    args = parse_arguments()
    if args.heuristic:
        args.passes = get_heuristic_passes(args.heuristic)
    passes, pipeline = (PIPELINES[args.pipeline], args.pipeline) if args.passes is None else (args.passes, "")
    compiler = CompilerUnderTest([args.opt, *args.opt_flag], passes, pipeline, args.may_leak)
    cases = select_cases(args)
    if args.print:
        print("// -----\n".join(case.get_text() for case in cases), end="")
        return 0
    batches = [cases[start : start + BATCH_SIZE] for start in range(0, len(cases), BATCH_SIZE)]
    kinds: collections.Counter[str] = collections.Counter()
    with ThreadPoolExecutor(args.jobs) as pool:
        faults = pool.map(lambda batch: find_faults(compiler, [case.get_text() for case in batch]), batches)
        for case, fault in zip(cases, (fault for batch in faults for fault in batch)):
            if fault:
                kinds[get_fault_kind(fault)] += 1
                if kinds.total() <= args.show:
                    report_fault(args, compiler, case, fault)
    for kind, count in kinds.most_common():
        print(f"{count:6} {kind}")
    print(f"programs: {len(cases) - kinds.total()} passed, {kinds.total()} failed")
    return 0 if cases and not kinds else 1
