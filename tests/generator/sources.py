"""Statements that create values from scalars only."""

from __future__ import annotations

import math
from collections.abc import Sequence

from .block import Block, statement
from .machine import View
from .values import SHAPES, Shape, Type, Value, join_with_commas


def emit_scalar(b: Block) -> str:
    reuse, constant = b.draw_bool(0.5), b.emit_constant(b.draw_integer(1, 99), "i32")
    known = b.choose_item(b.scalars or [constant])
    return known if reuse else constant


def choose_type(b: Block, shape: Shape, buffer: bool = False) -> Type:
    return Type(shape, frozenset(d for d in range(len(shape)) if b.draw_bool(b.program.hiding)), buffer)


def emit_extent(b: Block, size: int) -> str:
    """An index that equals `size`; where possible, one that constant folding cannot evaluate."""
    known = [(v, d) for v in b.values for d in sorted(v.type.hidden) if v.shape[d] == size]
    value, dimension = b.choose_item([(None, 0), *known[-3:]])
    if value is None:
        return b.emit_constant(size)
    return b.emit_assignment(
        f"{value.type.dialect}.dim {value}, {b.emit_constant(dimension)} : {value.type}", lambda env: size
    )


def emit_size_operand(b: Block, size: int, hidden: bool) -> int | str:
    return emit_extent(b, size) if hidden else size


def emit_extents(b: Block, type_: Type) -> str:
    return join_with_commas(emit_extent(b, type_.shape[d]) for d in sorted(type_.hidden))


def generate_data(b: Block, shape: Shape) -> list[int]:
    return [b.draw_integer(0, 99) for _ in range(math.prod(shape))]


def format_literal(shape: Shape, data: Sequence[int]) -> str:
    if not shape:
        return str(data[0])
    step = len(data) // shape[0]
    return f"[{join_with_commas(format_literal(shape[1:], data[i:i + step]) for i in range(0, len(data), step))}]"


def emit_empty(b: Block, shape: Shape, type_: Type | None = None) -> Value:
    type_, op = type_ or choose_type(b, shape), b.choose_item(["tensor.empty"] * 5 + ["bufferization.alloc_tensor"])
    return b.define_temporary(type_, f"{op}({emit_extents(b, type_)}) : {type_}", lambda env: [None] * math.prod(shape))


def emit_shared_empty(b: Block, shape: Shape) -> Value:
    """An undefined tensor that other statements may use too, as they do after CSE."""
    found = [value for value in b.empties if value.shape == shape]
    if b.draw_bool(0.7) and found:
        return found[-1]
    b.empties.append(emit_empty(b, shape))
    return b.empties[-1]


def emit_fill(b: Block, out: Value) -> Value:
    n = emit_scalar(b)
    op = f"linalg.fill ins({n} : i32) outs({out} : {out.type}) -> {out.type}"
    return b.define_temporary(out.type, op, lambda env: [env[n]] * out.size)


def fill_buffer(b: Block, out: Value) -> Value:
    n = emit_scalar(b)
    b.emit(f"linalg.fill ins({n} : i32) outs({out} : {out.type})", lambda env: env[out.name].write([env[n]] * out.size))
    return out


def emit_allocation(
    b: Block, shape: Shape, op: str = "alloc", attributes: str = "", type_: Type | None = None
) -> Value:
    type_ = type_ or choose_type(b, shape, buffer=True)
    return b.define_temporary(
        type_,
        f"memref.{op}({emit_extents(b, type_)}){attributes and ' '}{attributes} : {type_}",
        lambda env: View.from_cells([None] * math.prod(shape), on_heap=op == "alloc"),
    )


@statement("buffer", "effect", weight=3)
def emit_new_buffer(b: Block, shape: Shape | None = None) -> Value:
    return b.share(fill_buffer(b, emit_allocation(b, b.choose_item(SHAPES) if shape is None else shape)))


@statement("tensor", weight=2)
def emit_new_tensor(b: Block, shape: Shape | None = None) -> Value:
    shape = b.choose_item(SHAPES) if shape is None else shape
    size, static = math.prod(shape), Type(shape)
    kind = b.choose_item(["constant", "constant", "splat constant", "elements", "splat", "fill", "fill"])
    if kind == "constant":
        data = generate_data(b, shape)
        return b.define(static, f"arith.constant dense<{format_literal(shape, data)}> : {static}", lambda env: data)
    if kind == "splat constant":
        n = b.draw_integer(0, 3)
        return b.define(static, f"arith.constant dense<{n}> : {static}", lambda env: [n] * size)
    if kind == "elements" and size <= 8:
        parts = [emit_scalar(b) for _ in range(size)]
        return b.define(
            static, f"tensor.from_elements {join_with_commas(parts)} : {static}", lambda env: [env[p] for p in parts]
        )
    if kind == "splat":
        element, type_ = emit_scalar(b), choose_type(b, shape)
        sizes = f"[{emit_extents(b, type_)}]" if type_.hidden else ""
        return b.define(type_, f"tensor.splat {element}{sizes} : {type_}", lambda env: [env[element]] * size)
    return b.share(emit_fill(b, emit_shared_empty(b, shape)))
