"""How time and memory grow with the size of each shape."""

import dataclasses
import itertools
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from .environment import PIPELINES, UPSTREAM, Environment, get_mlir_opt_command
from .shapes import generate_program
from .table import Table, format_duration, format_size, format_ratio
from .timing import Command, Cost, measure_cost_with_timeout, run_process

TIMEOUT = 60  # seconds
REFERENCE_TIMEOUT = 1  # mlir-opt needs minutes for some shapes
MAX_RUNS = 5
OPS_PER_CONSTANT_BLOCK = 100  # `constants` has few ops: this makes a million stand for 85 MB


def write_program(environment: Environment, shape: str, ops: int) -> Path:
    return environment.write_file(
        f"{ops}.mlir", generate_program(shape, ops // OPS_PER_CONSTANT_BLOCK if shape == "constants" else ops)
    )


def compile_shape(environment: Environment, shape: str, pipeline: str, source: Path) -> Command:
    report = [f"--report={environment.scratch / 'report.json'}"] if shape == "conflicts" else []
    return environment.get_compile_command(pipeline, *report, source)


def measure_best_cost(environment: Environment, command: Command) -> Cost | None:
    """The first run, which reads the memory, has the start-up of two more programs in its time."""
    first = measure_cost_with_timeout(TIMEOUT, command)
    if not first or first.seconds > environment.seconds / MAX_RUNS:
        return first
    repeat_environment = dataclasses.replace(environment, runs=min(environment.runs, MAX_RUNS - 1))
    return first._replace(seconds=min(first.seconds, *repeat_environment.time_alternately([run_process(command)], min)))


def measure_reference_cell(source: Path) -> str:
    try:
        cost = measure_cost_with_timeout(REFERENCE_TIMEOUT, get_mlir_opt_command(*UPSTREAM, source))
    except subprocess.CalledProcessError:
        return "fails"
    return format_duration(cost.seconds) if cost else f"over {REFERENCE_TIMEOUT} s"


def format_cost_cell(cost: Cost | None) -> str:
    return f"{format_duration(cost.seconds)}, {format_size(cost.resident_bytes)}" if cost else f"over {TIMEOUT} s"


def find_highest_ratios(costs: Sequence[Cost | None]) -> list[float]:
    """The highest ratios of time and of memory from one size to the next; none if a run did not end."""
    ended = [cost for cost in costs if cost]
    steps = [(b.seconds / a.seconds, b.resident_bytes / a.resident_bytes) for a, b in itertools.pairwise(ended)]
    return [max(column) for column in zip(*steps)] if len(ended) == len(costs) else []


def measure_growth(environment: Environment) -> Table:
    yield (
        "Shape",
        "Pipeline",
        f"mlir-opt, {environment.sizes[0]:,} ops",
        *(f"{ops:,} ops" for ops in environment.sizes),
        "Steepest step: time, memory",
    )
    every_step = []
    for shape in environment.shapes:
        sources = [write_program(environment, shape, ops) for ops in environment.sizes]
        for pipeline in PIPELINES:
            reference = measure_reference_cell(sources[0]) if pipeline == "upstream" else ""
            costs = [
                measure_best_cost(environment, compile_shape(environment, shape, pipeline, source))
                for source in sources
            ]
            every_step.append(find_highest_ratios(costs))
            yield f"`{shape}`", pipeline, reference, *map(format_cost_cell, costs), ", ".join(
                map(format_ratio, every_step[-1])
            )
    yield "Worst", "", "", *[""] * len(environment.sizes), ", ".join(
        format_ratio(max(column)) for column in zip(*every_step)
    )


def count_instructions(command: Command) -> int:
    counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]
    log = subprocess.run([*counter, *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=True)
    return int(re.findall(r"I +refs: +([\d,]+)", log.stderr)[0].replace(",", ""))


def measure_instructions(environment: Environment) -> Table:
    """Growth without the effects of caches, and the same on a busy machine."""
    small, large = environment.sizes[0], environment.sizes[-1]
    yield "Shape", f"Instructions for {small:,} ops", *(f"{pipeline}, {large:,} ops" for pipeline in PIPELINES)
    for shape in environment.shapes:
        sources = [write_program(environment, shape, ops) for ops in (small, large)]
        counts = [
            [count_instructions(compile_shape(environment, shape, pipeline, source)) for source in sources]
            for pipeline in PIPELINES
        ]
        yield f"`{shape}`", f"{counts[0][0] / 1e6:.1f} million", *(format_ratio(b / a) for a, b in counts)
