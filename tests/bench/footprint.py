"""What the compiled models allocate and copy, as the report counts it."""

import itertools
import json
import math
import re
import statistics
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .environment import BUFFERIZE, PIPELINES, UPSTREAM, Environment, get_mlir_opt_command, read_command_output
from .table import Table, format_ratio, format_size

STATISTICS: dict[str, tuple[str, Callable[[int], str]]] = {
    "allocs": ("allocations", "{:,}".format),
    "copied_bytes": ("copied", format_size),
    "peak_bytes": ("peak", format_size),
}


# Pairs of the passes before bufferization and those after it. A statistic of the tuned mlir-opt is the least of these.
TUNINGS: list[tuple[list[str], list[str]]] = [
    (["--inline", "--eliminate-empty-tensors"], []),
    (["--inline", "--canonicalize", "--cse", "--eliminate-empty-tensors"], []),
    (["--inline", "--canonicalize", "--cse"], ["--buffer-hoisting", "--buffer-loop-hoisting"]),
]
HEURISTICS = ("bottom-up", "top-down")
MIN_TEMPORARY_BYTES = 1 << 16  # smaller amounts count as this in a factor


def read_report(environment: Environment, pipeline: str, source: Path) -> Any:
    report = environment.scratch / "report.json"
    sections = "--report-sections=stats,functions"
    read_command_output(
        environment.get_compile_command(pipeline, "--emit=none", f"--report={report}", sections, source)
    )
    return json.loads(report.read_text())


def read_reference_statistics(environment: Environment, model: Path, *flags: str) -> dict[str, int | None]:
    output = environment.write_file("reference.mlir", read_command_output(get_mlir_opt_command(*flags, model)))
    return dict(read_report(environment, "none", output)["stats"])


def find_tuned_statistics(environment: Environment, model: Path) -> dict[str, int | None]:
    results = []
    for (before, after), heuristic in itertools.product(TUNINGS, HEURISTICS):
        bufferize = f"{BUFFERIZE} function-boundary-type-conversion=identity-layout-map analysis-heuristic={heuristic}"
        flags = [
            *before,
            bufferize,
            "--canonicalize",
            "--cse",
            "--canonicalize",
            *after,
            "--buffer-deallocation-pipeline",
        ]
        flags.append("--optimize-allocation-liveness")
        try:
            results.append(read_reference_statistics(environment, model, *flags))
        except subprocess.CalledProcessError:
            continue  # mlir-opt rejects some models under some tunings
    return {
        key: min((value for each in results if (value := each[key]) is not None), default=None) for key in STATISTICS
    }


def measure_memory(environment: Environment) -> Table:
    yield "Model", "Statistic", "mlir-opt", "mlir-opt, tuned", "default", "compact"
    for model in environment.models:
        columns = [
            read_reference_statistics(environment, model, *UPSTREAM),
            find_tuned_statistics(environment, model),
            *(read_report(environment, pipeline, model)["stats"] for pipeline in PIPELINES[1:]),
        ]
        for key, (label, show) in STATISTICS.items():
            values = [column[key] for column in columns]
            yield model.stem, label, *("unknown" if value is None else show(value) for value in values)


def count_temporary_bytes(report: Any) -> int | None:
    """The peak of the entry function less its results, as XLA counts; None if that depends on the run."""
    main = next(function for function in report["functions"] if function["entry"])
    if main["stats"]["peak_bytes"] is None:
        return None
    returned_bytes = 0
    for result in main["signature"]["results"]:
        if result["role"] == "returned" and (found := re.match(r"memref<((?:\d+x)*)[a-z]+(\d+)", result["type"])):
            returned_bytes += math.prod(map(int, found[1].split("x")[:-1])) * math.ceil(int(found[2]) / 8)
    return int(main["stats"]["peak_bytes"]) - returned_bytes


def compare_with_xla(environment: Environment) -> Table:
    """Takes the static models that state XLA's figure in a comment."""
    yield "Model", "XLA", *PIPELINES[1:]
    factor_rows = []
    for model in environment.models:
        found = re.search(r"// XLA-TEMPORARY-BYTES: (\d+)", model.read_text())
        counts = [count_temporary_bytes(read_report(environment, name, model)) for name in PIPELINES[1:] if found]
        known = [count for count in counts if count is not None]
        if not found or known != counts:
            continue
        factors = [max(int(found[1]), MIN_TEMPORARY_BYTES) / max(count, MIN_TEMPORARY_BYTES) for count in known]
        factor_rows.append(factors)
        cells = (f"{format_size(count)} ({format_ratio(factor)})" for count, factor in zip(known, factors))
        yield model.stem, format_size(int(found[1])), *cells
    if factor_rows:
        yield "Geometric mean", "", *(format_ratio(statistics.geometric_mean(column)) for column in zip(*factor_rows))
