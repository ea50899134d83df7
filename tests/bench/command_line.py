"""Compares bufd-opt with mlir-opt, as whole processes."""

import re
import statistics
from collections.abc import Callable, Sequence
from pathlib import Path

from .service import build_small_module
from .environment import BUFFERIZE, PIPELINES, UPSTREAM, Environment, get_mlir_opt_command, read_command_output
from .table import Table, format_duration, format_size, format_ratio, format_with_gain
from .timing import Command

WITH_DEALLOC_OPS = (BUFFERIZE, "--ownership-based-buffer-deallocation")
# The passes that produce the input of each pass. Any other pass gets the model as it is.
PREPARATIONS: dict[str, Sequence[str]] = {
    **dict.fromkeys(
        [
            "drop-equivalent-buffer-results",
            "buffer-results-to-out-params",
            "buffer-deallocation-pipeline",
            "expand-realloc",
            "ownership-based-buffer-deallocation",
            "buffer-hoisting",
            "buffer-loop-hoisting",
            "promote-buffers-to-stack",
            "bufd-swap-buffers",
        ],
        (BUFFERIZE,),
    ),
    **dict.fromkeys(["buffer-deallocation-simplification", "bufferization-lower-deallocations"], WITH_DEALLOC_OPS),
    **dict.fromkeys(
        ["convert-bufferization-to-memref", "optimize-allocation-liveness", "bufd-reuse-buffers", "bufd-pack-arena"],
        UPSTREAM,
    ),
}


def compare_on_every_model(
    environment: Environment, heads: Sequence[str], commands: Callable[[Path], list[Command]]
) -> Table:
    """The first command is mlir-opt's, and there is one more for each of the heads."""
    yield "Model", "Size", "mlir-opt", *heads
    gains = []
    for model in environment.models:
        reference, *bufd_seconds = environment.compare_commands(*commands(model))
        gains.append([reference / seconds for seconds in bufd_seconds])
        yield model.stem, format_size(model.stat().st_size), format_duration(reference), *(
            format_with_gain(s, reference) for s in bufd_seconds
        )
    yield "Geometric mean", "", "", *(format_ratio(statistics.geometric_mean(column)) for column in zip(*gains))


def get_pipeline_commands(environment: Environment, *arguments: str | Path) -> list[Command]:
    return [
        get_mlir_opt_command(*UPSTREAM, *arguments),
        *(environment.get_compile_command(pipeline, *arguments) for pipeline in PIPELINES),
    ]


def measure_pipelines(environment: Environment) -> Table:
    return compare_on_every_model(environment, PIPELINES, lambda model: get_pipeline_commands(environment, model))


def measure_text(environment: Environment) -> Table:
    return compare_on_every_model(
        environment, ["bufd-opt"], lambda model: [get_mlir_opt_command(model), environment.get_opt_command(model)]
    )


def measure_pass_cells(environment: Environment, name: str, source: Path) -> list[str]:
    flag = BUFFERIZE if name == "one-shot-bufferize" else f"--{name}"
    if name.startswith("bufd-"):
        return ["", format_duration(*environment.compare_commands(environment.get_opt_command(flag, source)))]
    reference, bufd_seconds = environment.compare_commands(
        get_mlir_opt_command(flag, source), environment.get_opt_command(flag, source)
    )
    return [format_duration(reference), format_with_gain(bufd_seconds, reference)]


def measure_passes(environment: Environment) -> Table:
    yield "Pass", *(
        f"{model.stem}: {tool}"
        for model in environment.smallest_and_largest_models
        for tool in ("mlir-opt", "bufd-opt")
    )
    prepared = {
        flags: [
            environment.write_file(
                f"stage{stage}/{model.name}", read_command_output(get_mlir_opt_command(*flags, model))
            )
            for model in environment.smallest_and_largest_models
        ]
        for stage, flags in enumerate(dict.fromkeys(PREPARATIONS.values()))
    }
    for name in re.findall(
        r"(?m)^  --(\S+)$", read_command_output(environment.get_opt_command("--help")).partition("\nPasses")[2]
    ):
        sources = prepared[PREPARATIONS[name]] if name in PREPARATIONS else environment.smallest_and_largest_models
        yield f"`{name}`", *(cell for source in sources for cell in measure_pass_cells(environment, name, source))


def measure_split_input(environment: Environment) -> Table:
    source = environment.write_file(
        "split.mlir", "// -----\n".join(map(build_small_module, range(environment.modules)))
    )
    yield "Modules", "mlir-opt", *PIPELINES
    reference, *bufd_seconds = environment.compare_commands(
        *get_pipeline_commands(environment, "--split-input-file", source)
    )
    yield f"{environment.modules:,}", format_duration(reference), *(
        format_with_gain(seconds, reference) for seconds in bufd_seconds
    )
