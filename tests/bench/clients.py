"""bufctl's batch and explain, and the language server."""

from .daemon import PIPELINE, measure_reference_rate
from .lsp import measure_editing
from .service import daemons, build_small_module
from .environment import Environment
from .table import Table, format_duration, format_number, format_ratio
from .timing import run_process


def measure_batch(environment: Environment) -> Table:
    yield "Files", "Compiled", "Time", "Files a second", "Over mlir-opt"
    large = environment.models[-1]
    directories = {
        "20 ops": [build_small_module(number) for number in range(environment.modules)],
        large.stem: [f"{large.read_text()}\n// {number}\n" for number in range(environment.modules // 100 + 1)],
    }
    for index, (name, modules) in enumerate(directories.items()):
        for number, module in enumerate(modules):
            directory = environment.write_file(f"batch{index}/{number}.mlir", module).parent
        with daemons.Daemon() as daemon:
            server = f"--server=unix:{daemon.socket}"
            modes = {"in process": ["--server="], "by a daemon": [server, "--no-cache"], "from its cache": [server]}
            runs = [
                run_process(
                    environment.get_ctl_command(
                        "batch", *flags, "-p", PIPELINE, "-o", environment.scratch / "out", directory
                    )
                )
                for flags in modes.values()
            ]
            runs[-1]()  # fills the cache
            measured = environment.time_alternately(runs)
        reference = measure_reference_rate(environment, modules[0])
        for mode, seconds in zip(modes, measured):
            rate = len(modules) / seconds
            yield f"{len(modules):,} of {name}", mode, format_duration(seconds), format_number(rate), format_ratio(
                rate / reference
            )


def measure_explain(environment: Environment) -> Table:
    formats = ("text", "json", "sarif")
    yield "Model", "bufctl compile", *(f"explain, as {name}" for name in formats)
    for model in environment.models:
        commands = [environment.get_ctl_command("explain", "--format", name, model) for name in formats]
        yield model.stem, *map(
            format_duration, environment.compare_commands(environment.get_ctl_command("compile", model), *commands)
        )


def measure_lsp(environment: Environment) -> Table:
    yield "Model", "From a keystroke to diagnostics", "Inlay hints", "Hover"
    for model in environment.models:
        measured = measure_editing(environment.bin / "bufd-lsp", model.read_text(), edits=environment.runs)
        yield model.stem, *map(format_duration, (measured.diagnostics, measured.inlay_hints, measured.hover))
