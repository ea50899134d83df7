"""Every shape by name."""

from collections.abc import Callable

from . import common_shapes, hard_shapes
from .builder import Builder

SHAPES: dict[str, Callable[[Builder, int], None]] = {
    shape.__name__.removeprefix("emit_"): shape for shape in (*common_shapes.SHAPES, *hard_shapes.SHAPES)
}


def generate_program(shape: str, ops: int, seed: int = 0) -> str:
    """The same arguments always give the same text."""
    builder = Builder(seed)
    SHAPES[shape](builder, ops)
    return "\n".join(builder.lines) + "\n"
