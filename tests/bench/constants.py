"""Large constants, in bytes of input a second."""

import random
import struct

from .builder import format_tensor_type
from .command_line import get_pipeline_commands
from .environment import PIPELINES, Environment
from .table import Table, format_number, format_size

BLOCK = 1024  # elements, which repeat
ALIGNMENT = "04000000"  # opens a resource's blob


def build_module_with_constant(form: str, length: float) -> str:
    """About `length` bytes of text."""
    rng = random.Random(0)
    numbers = [rng.gauss(0, 1) for _ in range(BLOCK)]
    separator = ", " if form == "decimal" else ""
    block = separator.join(f"{n:e}" if separator else struct.pack("<f", n).hex().upper() for n in numbers)
    count = max(1, round(length / len(block)))
    data, ty = separator.join([block] * count), format_tensor_type(count * BLOCK)
    if form == "resource":
        literal = "dense_resource<weights>"
        tail = f'{{-# dialect_resources: {{builtin: {{weights: "0x{ALIGNMENT}{data}"}}}} #-}}\n'
    else:
        literal, tail = f"dense<[{data}]>" if separator else f'dense<"0x{data}">', ""
    return f"""func.func @main(%t: {ty}) -> {ty} {{
  %weights = arith.constant {literal} : {ty}
  %sum = linalg.add ins(%t, %weights : {ty}, {ty}) outs(%t : {ty}) -> {ty}
  return %sum : {ty}
}}
{tail}"""


def measure_constants(environment: Environment) -> Table:
    yield "Syntax", "Size", "mlir-opt", *PIPELINES
    for form in ("hex", "resource", "decimal"):
        source = environment.write_file("constant.mlir", build_module_with_constant(form, environment.megabytes * 1e6))
        length = source.stat().st_size
        yield form, format_size(length), *(
            f"{format_number(length / seconds / 1e6)} MB/s"
            for seconds in environment.compare_commands(*get_pipeline_commands(environment, source))
        )
