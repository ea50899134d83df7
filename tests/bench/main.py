"""Runs the chosen benchmarks, and prints a Markdown table for each. docs/benchmarks.md has their methods."""

import argparse
import itertools
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from runner.process import BUFD_OPT

from . import baseline, clients, command_line, constants, daemon, footprint, growth, machine, run_time, service
from . import bytecode, whole_builds
from .models import MODELS
from .environment import Environment
from .plot import draw_factors
from .shapes import SHAPES
from .table import Table, format_markdown, replace_table


class Section(NamedTuple):
    title: str  # its heading in the docs
    measure: Callable[[Environment], Table]
    plot_title: str = ""  # if set, --write also draws images/NAME.svg beside the page


SECTIONS = {
    "machine": Section("The machine", machine.describe_machine),
    "pipelines": Section("Pipelines", command_line.measure_pipelines, "Speed-up over mlir-opt: bufferization alone"),
    "builds": Section("Whole builds", whole_builds.measure_whole_builds, "Speed-up over mlir-opt: whole builds"),
    "passes": Section("Passes", command_line.measure_passes),
    "text": Section("Reading and printing", command_line.measure_text),
    "split": Section("Many small modules", command_line.measure_split_input),
    "bytecode": Section("Bytecode with weights", bytecode.measure_bytecode),
    "constants": Section("Large constants", constants.measure_constants),
    "daemon": Section("One request to the daemon", daemon.measure_latency),
    "rate": Section("The daemon under load", daemon.measure_rate),
    "baseline": Section("The daemon beside a baseline", baseline.compare_daemons),
    "batch": Section("Batches", clients.measure_batch),
    "explain": Section("Explanations", clients.measure_explain),
    "lsp": Section("The language server", clients.measure_lsp),
    "memory": Section("Memory of the compiled models", footprint.measure_memory),
    "xla": Section("Temporary memory beside XLA", footprint.compare_with_xla, "XLA's temporary bytes over bufd's"),
    "run-time": Section("Run time of the compiled models", run_time.measure_run_time),
    "growth": Section("Growth", growth.measure_growth),
    "instructions": Section("Growth in instructions", growth.measure_instructions),
}


def parse_positive(text: str) -> float:
    if not float(text) > 0:
        raise ValueError(f"expected a positive number, got {text}")
    return float(text)


def parse_count(text: str) -> int:
    return int(parse_positive(str(int(text))))


def parse_sizes(text: str) -> list[int]:
    return sorted(map(parse_count, text.split(",")))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}; all by default")
    add(
        "--models",
        type=Path,
        action="append",
        default=[],
        metavar="DIRECTORY",
        help="its .mlir files, instead of the generated models; may be repeated",
    )
    add("--runs", type=parse_count, default=5, help="maximum rounds for one measurement (%(default)s)")
    add(
        "--seconds", type=parse_positive, default=3, help="after which no round starts, and for each load (%(default)s)"
    )
    add("--shapes", type=lambda text: text.split(","), default=list(SHAPES), help="for growth, with commas (all)")
    add("--sizes", type=parse_sizes, default="10000,100000", help="for growth, in ops (%(default)s)")
    add("--modules", type=parse_count, default=1000, help="split, batch: how many small modules (%(default)s)")
    add("--megabytes", type=parse_positive, default=64, help="constants: the size of each input (%(default)s)")
    add("--write", type=Path, metavar="PAGE", help="also put each table under its heading in this Markdown file")
    add("--bin", type=Path, default=BUFD_OPT.parent, metavar="DIRECTORY", help="where the built programs are")
    add("--baseline", type=Path, metavar="DIRECTORY", help="baseline: the programs of another build (those of --bin)")
    arguments = parser.parse_intermixed_args()
    choices = (("section", arguments.sections, list(SECTIONS)), ("shape", arguments.shapes, list(SHAPES)))
    for kind, given, known in choices:
        for name in given:
            if name not in known:
                parser.error(f"unknown {kind} '{name}'; choose from {', '.join(known)}")
    for directory in arguments.models:
        if not any(directory.glob("*.mlir")):
            parser.error(f"no .mlir files in {directory}")
    if arguments.write and not arguments.write.is_file():
        parser.error(f"no file {arguments.write}")
    return arguments


def make_environment(arguments: argparse.Namespace, scratch: Path) -> Environment:
    if not arguments.models:
        for name, generate in MODELS.items():
            (scratch / f"{name}.mlir").write_text(generate())
    directories: list[Path] = arguments.models or [scratch]
    paths = (path for directory in directories for path in directory.glob("*.mlir"))
    models = sorted(paths, key=lambda model: model.stat().st_size)
    return Environment(
        arguments.bin.resolve(),
        scratch,
        models,
        arguments.runs,
        arguments.seconds,
        arguments.shapes,
        arguments.sizes,
        arguments.modules,
        arguments.megabytes,
        (arguments.baseline or arguments.bin).resolve(),
    )


def run_section(name: str, environment: Environment, page: Path | None) -> None:
    section = SECTIONS[name]
    print(f"## {section.title}\n")
    table, rows = itertools.tee(section.measure(environment))
    lines = []
    for line in format_markdown(table):
        print(line, flush=True)
        lines.append(line)
    if page:
        page.write_text(replace_table(page.read_text(), section.title, lines))
    if page and section.plot_title:
        (page.parent / "images").mkdir(exist_ok=True)
        (page.parent / f"images/{name}.svg").write_text(draw_factors(section.plot_title, list(rows)))


def main() -> int:
    arguments, status = parse_arguments(), 0
    with tempfile.TemporaryDirectory(prefix="bufd-bench-") as scratch:
        environment = make_environment(arguments, Path(scratch))
        service.use_programs_in(environment.bin)
        for name in arguments.sections or SECTIONS:
            start = time.monotonic()
            try:
                run_section(name, environment, arguments.write)
                outcome = f"took {time.monotonic() - start:.0f} s"
            except Exception as error:  # the other sections still run
                details = (getattr(error, "stderr", None) or "")[:1000]
                outcome, status = f"failed: {type(error).__name__}: {error}\n{details}", 1
            print(flush=True)
            print(f"{name} {outcome}", file=sys.stderr)
    return status
