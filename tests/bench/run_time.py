"""How long the compiled models take to run."""

import contextlib
import itertools
import re
import statistics
import subprocess
from pathlib import Path

from runner.execute import LOWERING
from runner.reference import MLIR_RUNNER, RUNNER_UTILS

from .driver import PREFIX, get_parameter_buffer, find_public_functions, add_driver
from .environment import UPSTREAM, Environment, get_mlir_opt_command, read_command_output
from .table import Table, format_duration, format_ratio, format_with_gain

OPTIMIZING_PIPELINES = ("default", "compact")  # `upstream` makes the same decisions as mlir-opt
MAX_ARGUMENT_BYTES = 64 << 20
MAX_LINES = 5000  # about as many ops; LLVM needs minutes for more
# The tests' lowering, but on the C library's heap.
PLAIN_LOWERING = [flag.removesuffix("=use-generic-functions") for flag in LOWERING]


class Runner:
    """A driver in mlir-runner. The process persists, so runs can be interleaved after one compilation."""

    def __init__(self, module: Path, cleanup: contextlib.ExitStack) -> None:
        lowered = module.with_suffix(".mlirbc")
        read_command_output(get_mlir_opt_command(*PLAIN_LOWERING, module, "-o", lowered))
        self.process = cleanup.enter_context(
            subprocess.Popen(
                [MLIR_RUNNER, "-O2", "-e=drive", "--entry-point-result=void", f"--shared-libs={RUNNER_UTILS}", lowered],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        )

    def read_time(self) -> float:
        assert self.process.stdout
        for line in self.process.stdout:
            if line.startswith(PREFIX):
                return max(int(line.removeprefix(PREFIX)), 1) / 1e6
        raise RuntimeError(f"mlir-runner exited with {self.process.wait()}")

    def call(self) -> float:
        print(file=self.process.stdin, flush=True)
        return self.read_time()


def add_weights(model: str) -> str:
    """A model that was published without its weights gets splats, each with a value of its own."""
    numbers = itertools.count(1)

    def format_splat(found: re.Match[str]) -> str:
        return f"dense<{f'{next(numbers) / 4096:f}' if 'f' in found[2] else 0}>{found[1]}"

    return model if "{-#" in model else re.sub(r"dense_resource<\w+>( : tensor<(?:\d+x)*(\w+)>)", format_splat, model)


def measure_seconds(environment: Environment, model: str) -> list[float] | str:
    """The seconds of one call for mlir-opt and for each of OPTIMIZING_PIPELINES, or why `model` is skipped."""
    if model.count("\n") > MAX_LINES:
        return f"over {MAX_LINES:,} lines"
    path = environment.write_file("weighted.mlir", add_weights(model))
    commands = [
        get_mlir_opt_command(*UPSTREAM, path),
        *(environment.get_compile_command(pipeline, path) for pipeline in OPTIMIZING_PIPELINES),
    ]
    outputs = [read_command_output(command) for command in commands]
    entry = next(iter(find_public_functions(outputs[0])), None)
    if not entry:
        return "no public function"
    declared_size = re.search(r"(?m)^// DYNAMIC-SIZE: (\d+)", model)
    dynamic_size = int(declared_size[1]) if declared_size else 0
    arguments = [get_parameter_buffer(parameter, dynamic_size) for parameter in entry.parameters]
    if not declared_size and any(re.match(r"memref<[\dx]*\?", parameter) for parameter in entry.parameters):
        return "a dynamic argument, and no `// DYNAMIC-SIZE: N` line"
    if None in arguments:
        return "an argument is not of plain numbers in a ranked shape"
    if sum(argument.bytes for argument in arguments if argument) > MAX_ARGUMENT_BYTES:
        return f"over {MAX_ARGUMENT_BYTES >> 20} MiB of arguments"
    with contextlib.ExitStack() as cleanup:
        runners = [
            Runner(
                environment.write_file(f"driver{number}.mlir", add_driver(output, entry.name, dynamic_size)), cleanup
            )
            for number, output in enumerate(outputs)
        ]
        for runner in runners:
            runner.read_time()  # nothing is timed until all are compiled
        seconds = environment.time_alternately([runner.call for runner in runners], min)
    return seconds


def measure_run_time(environment: Environment) -> Table:
    yield "Model", "mlir-opt", *OPTIMIZING_PIPELINES
    gain_rows = []
    for model in environment.models:
        measured = measure_seconds(environment, model.read_text())
        if isinstance(measured, str):
            yield model.stem, f"skipped: {measured}", *[""] * len(OPTIMIZING_PIPELINES)
            continue
        reference, *bufd_seconds = measured
        gain_rows.append([reference / seconds for seconds in bufd_seconds])
        yield model.stem, format_duration(reference), *(format_with_gain(s, reference) for s in bufd_seconds)
    if gain_rows:
        yield "Geometric mean", "", *(format_ratio(statistics.geometric_mean(column)) for column in zip(*gain_rows))
