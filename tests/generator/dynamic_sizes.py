"""Tensors whose length depends on the data, and so differs between iterations and between calls."""

from __future__ import annotations

from .block import Block, statement
from .elements import emit_dim, emit_index_op, emit_insert, emit_dynamic_index
from .operand_selection import choose_value, choose_as, choose_where
from .sources import emit_scalar
from .values import DYNAMIC_TYPE, Value, wrap_to_i32


def emit_prefix_slice(b: Block, t: Value, limit: str) -> tuple[Value, str]:
    """At most `limit` leading elements, and their number."""
    n = emit_index_op(b, "minsi", emit_dim(b, t, 0), limit)
    op = f"tensor.extract_slice {t}[0] [{n}] [1] : {t.type} to {DYNAMIC_TYPE}"
    return b.define(DYNAMIC_TYPE, op, lambda env: env[t.name][: env[n]]), n


@statement("tensor", weight=2)
def emit_dynamic_size_slice(b: Block) -> None:
    emit_prefix_slice(
        b, choose_as(b, DYNAMIC_TYPE), emit_index_op(b, "addi", emit_dynamic_index(b, 5), b.emit_constant(1))
    )


@statement("tensor", weight=3)
def emit_dynamic_size_update(b: Block, into: Value | None = None) -> Value:
    t, kind = into or choose_as(b, DYNAMIC_TYPE), b.choose_item(["insert", "concat", "pad", "add", "add"])
    if kind == "insert":
        return emit_insert(b, t)
    if kind == "concat":
        tail = choose_value(b, (2,))
        return b.define(
            DYNAMIC_TYPE,
            f"tensor.concat dim(0) {t}, {tail} : ({DYNAMIC_TYPE}, {tail.type}) -> {DYNAMIC_TYPE}",
            lambda env: env[t.name] + env[tail.name],
        )
    n = emit_scalar(b)
    if kind == "pad":
        low, region = emit_dynamic_index(b, 2), b.create_child().format_region(
            f"tensor.yield {n} : i32", f"{b.create_name()}: index"
        )
        return b.define(
            DYNAMIC_TYPE,
            f"tensor.pad {t} low[{low}] high[1] {region} : {DYNAMIC_TYPE} to {DYNAMIC_TYPE}",
            lambda env: [env[n]] * env[low] + env[t.name] + [env[n]],
        )
    empty = b.emit_assignment(f"tensor.empty({emit_dim(b, t, 0)}) : {DYNAMIC_TYPE}", lambda env: None)
    addend = b.emit_assignment(
        f"linalg.fill ins({n} : i32) outs({empty} : {DYNAMIC_TYPE}) -> {DYNAMIC_TYPE}", lambda env: None
    )
    out = b.choose_item([empty, addend, t.name])
    return b.define(
        DYNAMIC_TYPE,
        f"linalg.add ins({t}, {addend} : {DYNAMIC_TYPE}, {DYNAMIC_TYPE}) "
        f"outs({out} : {DYNAMIC_TYPE}) -> {DYNAMIC_TYPE}",
        lambda env: [wrap_to_i32(element + env[n]) for element in env[t.name]],
    )


@statement("tensor")
def emit_dynamic_size_insert_slice(b: Block) -> None:
    t = choose_where(b, lambda shape: len(shape) == 1)
    part, n = emit_prefix_slice(b, choose_as(b, DYNAMIC_TYPE), b.emit_constant(t.size))
    b.define(
        t.type,
        f"tensor.insert_slice {part} into {t}[0] [{n}] [1] : {DYNAMIC_TYPE} into {t.type}",
        lambda env: env[part.name] + env[t.name][env[n] :],
    )
