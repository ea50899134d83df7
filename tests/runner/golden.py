"""Runs bufd-opt on each .mlir file and compares what it prints with the files beside it.

  // RUN: FLAGS          the flags; with several such lines, the outputs follow one another
  // REFERENCE: same     stdout must be what mlir-opt-22 prints with these flags; needs no NAME.out
  // REFERENCE: valid    mlir-opt-22 must accept stdout
  // EXIT: N             the exit code, where it is not 1 after an error and 0 otherwise

NAME.out holds stdout and NAME.err stderr. A missing file stands for no output.
"""

from __future__ import annotations

import argparse
import difflib
import itertools
import shlex
import shutil
from pathlib import Path

from .files import read_directives, find_mlir_files, read_exactly
from .process import BUFD_OPT, ROOT, Outcome, run_tool
from .reference import run_mlir_opt

DIFF_LINES = 40


def format_difference(expected: str, actual: str, source: str) -> str:
    lines = difflib.unified_diff(expected.split("\n"), actual.split("\n"), source, "actual", lineterm="", n=2)
    return "\n".join(itertools.islice(lines, DIFF_LINES))


def check_stream(file: Path, actual: str, update: bool) -> str:
    if update and actual:
        file.write_bytes(actual.encode(errors="surrogateescape"))
    elif update:
        file.unlink(missing_ok=True)
    return format_difference(read_exactly(file) if file.exists() else "", actual, file.name)


def check_status(text: str, actual: Outcome) -> str:
    stated = read_directives("EXIT", text)
    expected = int(stated[0]) if stated else int("error:" in actual.err)
    return (
        "" if actual.status == expected else f"exit code {actual.status}, expected {expected}: {actual.failure_reason}"
    )


def check_reference(reference_mode: str, flags: list[str], text: str, actual: Outcome) -> str:
    if reference_mode == "same":
        expected = run_mlir_opt(flags, text)
        return (
            format_difference(expected.out, actual.out, "mlir-opt-22")
            if expected.ok
            else f"mlir-opt-22 rejects the file: {expected.failure_reason}"
        )
    if reference_mode == "valid":
        parsed = run_mlir_opt(["--allow-unregistered-dialect", "--split-input-file"], actual.out)
        return "" if parsed.ok else f"mlir-opt-22 rejects the output: {parsed.failure_reason}"
    return f"unknown `// REFERENCE: {reference_mode}`; expected `same` or `valid`"


def check_file(opt: str, file: Path, update: bool) -> list[str]:
    """Returns the file's faults. An update never records the output of a crash."""
    text = read_exactly(file)
    runs = [shlex.split(flags) for flags in read_directives("RUN", text)]
    if not runs:
        return ["no `// RUN:` line"]
    reference_modes = read_directives("REFERENCE", text)
    outcomes = [run_tool([opt, *flags, file.name], directory=file.parent) for flags in runs]
    faults = [check_status(text, actual) for actual in outcomes]
    if not any(faults):
        faults += [
            check_reference(reference_mode, flags, text, actual)
            for reference_mode in reference_modes
            for flags, actual in zip(runs, outcomes)
        ]
        faults.append(check_stream(file.with_suffix(".err"), "".join(actual.err for actual in outcomes), update))
        if "same" not in reference_modes:
            faults.append(check_stream(file.with_suffix(".out"), "".join(actual.out for actual in outcomes), update))
    return [fault for fault in faults if fault]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT / "tests/golden"], help="files or directories")
    parser.add_argument("--opt", default=str(BUFD_OPT), help="the program under test")
    parser.add_argument("--update", action="store_true", help="write NAME.out and NAME.err")
    args = parser.parse_args()
    opt = str(Path(shutil.which(args.opt) or parser.error(f"cannot run {args.opt}")).absolute())

    files, failed = find_mlir_files(args.paths), 0
    for file in files:
        if faults := check_file(opt, file, args.update):
            failed += 1
            print(f"FAIL {file}", *faults, sep="\n")
    print(f"golden: {len(files) - failed} passed, {failed} failed")
    return 0 if files and not failed else 1
