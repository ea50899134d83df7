"""A model with large weights, from a bytecode file to a bytecode file."""

import random
import subprocess
from collections.abc import Iterator

from .builder import format_tensor_type
from .constants import ALIGNMENT
from .environment import UPSTREAM, Environment, get_mlir_opt_command
from .table import Table, format_duration, format_ratio, format_size, format_with_gain
from .timing import Command, measure_cost_with_timeout

LAYER_COUNT = 64
TIMEOUT_SECONDS = 600


def generate_model(form: str, element_count: int) -> Iterator[str]:
    """Yields the text in parts. Each layer adds its own `element_count` weights."""
    generator, tensor = random.Random(0), format_tensor_type(element_count)
    weights = (generator.randbytes(4 * element_count).hex() for _ in range(LAYER_COUNT))
    yield f"func.func @main(%t0: {tensor}) -> {tensor} {{\n"
    for i in range(LAYER_COUNT):
        literal = f"dense_resource<w{i}>" if form == "resources" else f'dense<"0x{next(weights)}">'
        yield f"%w{i} = arith.constant {literal} : {tensor}\n"
        yield f"%t{i + 1} = linalg.add ins(%t{i}, %w{i} : {tensor}, {tensor}) outs(%t{i} : {tensor}) -> {tensor}\n"
    yield f"return %t{LAYER_COUNT} : {tensor}\n}}\n"
    if form == "resources":
        yield "{-# dialect_resources: {builtin: {"
        yield from (f'{"," if i else ""}w{i}: "0x{ALIGNMENT}{digits}"' for i, digits in enumerate(weights))
        yield "}} #-}\n"


def measure_resident_bytes(command: Command) -> int:
    cost = measure_cost_with_timeout(TIMEOUT_SECONDS, command)
    assert cost, f"{command[0]} ran for more than {TIMEOUT_SECONDS} seconds"
    return cost.resident_bytes


def measure_bytecode(environment: Environment) -> Table:
    yield "Weights", "Size", "mlir-opt", "upstream", "Memory of mlir-opt", "Memory of upstream"
    text, model, output = (environment.scratch / name for name in ("weights.mlir", "weights.mlirbc", "output.mlirbc"))
    for form in ("dense elements", "resources"):
        with text.open("w") as file:
            file.writelines(generate_model(form, max(2, round(environment.megabytes * 2**20 / LAYER_COUNT))))
        subprocess.run(environment.get_opt_command(text, "--emit-bytecode", "-o", model), check=True)
        text.unlink()
        arguments = (model, "--emit-bytecode", "-o", output)
        commands = get_mlir_opt_command(*UPSTREAM, *arguments), environment.get_compile_command("upstream", *arguments)
        reference_seconds, seconds = environment.compare_commands(*commands)
        size = model.stat().st_size
        yield form, format_size(size), format_duration(reference_seconds), format_with_gain(
            seconds, reference_seconds
        ), *(f"{format_size(used)} ({format_ratio(used / size)})" for used in map(measure_resident_bytes, commands))
