"""Tensors whose buffer the program observes or frees.

No other statement can select such a tensor, so no conflict moves one of its updates to another buffer.
"""

from __future__ import annotations

from .block import Block, statement
from .buffers import materialize_in_memref, emit_random_buffer, emit_subview_op, wrap_in_tensor
from .elements import (
    emit_condition,
    emit_index_op,
    emit_insert,
    emit_observe,
    print_scalar,
    read_from,
    emit_dynamic_index,
)
from .lifetimes import MANUAL
from .linalg import emit_combining_generic, format_generic_head, format_ins_outs, choose_access, get_identity_access
from .outlining import call_outlined
from .operand_selection import rename_values
from .reshapes import emit_single_use_tensor
from .slices import create_band_window, emit_insert_slice, choose_offset, choose_window, emit_extract_slice
from .sources import emit_allocation, emit_empty, fill_buffer, emit_fill
from .structured import Branch, Loop, define_for, define_if, choose_trip_count
from .values import SHAPES, Type, Value


def emit_loop(b: Block, iteration_count: str, initial: Value, body: Block, param: Value, yielded: Value) -> Value:
    loop = Loop(b.create_name(), [initial], [param], Branch(body, [yielded]), rename_values(b, [initial]))
    define_for(b, iteration_count, loop)
    return b.unshare(loop.results[0])


def update_in_place(b: Block, t: Value, count: int) -> Value:
    for _ in range(count):
        kind = b.choose_item(["fill", "insert", "read and insert", "accumulate", "loop", "branch", "tile"])
        if kind == "fill":
            t = emit_fill(b, t)
        elif kind == "accumulate":
            t = emit_combining_generic(
                b,
                t.shape,
                [choose_access(b, t.shape), choose_access(b, t.shape)],
                get_identity_access(t),
                accumulate=True,
            )
        elif kind == "loop":
            iteration_count, body, param = choose_trip_count(b), b.create_child(), b.create_value(t.type)
            t = emit_loop(b, iteration_count, t, body, param, body.unshare(emit_insert(body, param)))
        elif kind == "branch":
            then_branch, else_branch, result = b.create_child(), b.create_child(), b.create_value(t.type)
            define_if(
                b,
                emit_condition(b),
                Branch(then_branch, [emit_fill(then_branch, t)]),
                Branch(else_branch, [t]),
                [result],
            )
            t = b.unshare(result)
        elif kind == "tile" and t.rank:
            window = choose_window(b, t.shape)
            t = emit_insert_slice(b, emit_fill(b, b.unshare(emit_extract_slice(b, t, window))), t, window)
        else:
            b.scalars += [read_from(b, t)] if kind == "read and insert" else []
            t = b.unshare(emit_insert(b, t))
    return t


def emit_materialization(b: Block, source: Value, destination: Value) -> Value:
    op = (
        f"bufferization.materialize_in_destination {source} in {destination}"
        f" : ({source.type}, {destination.type}) -> {destination.type}"
    )
    return b.define_temporary(destination.type, op, lambda env: env[source.name])


def materialize_in_parameter(body: Block, params: list[Value]) -> list[Value]:
    emit_materialization(body, params[0], update_in_place(body, params[1], body.draw_integer(0, 2)))
    return []


@statement("tensor", "effect", weight=2)
def emit_observable_destination(b: Block) -> None:
    """Only the materialized window of the memref is read: whether the other updates reach it is unspecified."""
    m = emit_random_buffer(b)
    window = choose_window(b, m.shape) if b.draw_bool(0.6) else create_band_window(m.shape, 0, 0, m.shape[0])
    t, source = wrap_in_tensor(b, m), emit_single_use_tensor(b, window.type.shape)
    if b.draw_bool(0.5):
        print_scalar(b, read_from(b, m))
    t = update_in_place(b, t, b.draw_integer(0, 3))
    destination = t if window.sizes == m.shape == window.type.shape else b.unshare(emit_extract_slice(b, t, window))
    destination = update_in_place(b, destination, b.draw_integer(0, 1))
    kind = b.choose_item(["direct", "direct", "call", "loop"])
    if kind == "call":
        call_outlined(b, [source, destination], materialize_in_parameter, is_private=b.draw_bool(0.7))
    elif kind == "loop":
        iteration_count, body = emit_index_op(b, "addi", emit_dynamic_index(b, 1), b.emit_constant(1)), b.create_child()
        param = b.create_value(destination.type)
        emit_loop(b, iteration_count, destination, body, param, emit_materialization(body, source, param))
    else:
        emit_materialization(b, source, destination)
    view = emit_subview_op(b, m, window)
    b.steps.append(lambda env: env[view.name].write(env[source.name]))
    emit_observe(b, view)


@statement("tensor", "effect")
def emit_load_before_update(b: Block) -> None:
    """The load precedes every write of the tensor, but follows the op that computes the inserted slice."""
    m = emit_random_buffer(b)
    t, window = wrap_in_tensor(b, m), choose_window(b, m.shape)
    part = emit_single_use_tensor(b, window.type.shape)
    print_scalar(b, read_from(b, part))
    emit_observe(b, m)
    b.share(emit_insert_slice(b, part, t, window))


def copy_to_new_tensor(b: Block, t: Value) -> Value:
    out, kind = emit_empty(b, t.shape), b.choose_item(["copy", "generic", "alloc_tensor"])
    if kind == "alloc_tensor":
        return b.define_temporary(t.type, f"bufferization.alloc_tensor() copy({t}) : {t.type}", lambda env: env[t.name])
    op, x = f"linalg.copy {format_ins_outs([t], out)}", b.create_name()
    if kind == "generic":
        region = b.create_child().format_region(f"linalg.yield {x} : i32", f"{x}: i32, {b.create_name()}: i32")
        op = f"{format_generic_head(t.rank, [get_identity_access(t)], [get_identity_access(out)])} {region}"
    return b.define_temporary(out.type, f"{op} -> {out.type}", lambda env: env[t.name])


@statement("tensor", "effect")
def emit_dealloc_tensor(b: Block) -> None:
    type_ = Type(b.choose_item(SHAPES))
    if b.draw_bool(0.4):
        t = emit_fill(b, b.define_temporary(type_, f"bufferization.alloc_tensor() : {type_}", lambda env: None))
    else:
        m = fill_buffer(b, emit_allocation(b, type_.shape, attributes=MANUAL))
        t = wrap_in_tensor(b, m, b.choose_item(["restrict", "restrict writable"]))
    copy = copy_to_new_tensor(
        b, b.unshare(emit_extract_slice(b, t, choose_window(b, t.shape))) if b.draw_bool(0.3) else t
    )
    b.emit(f"bufferization.dealloc_tensor {t} : {t.type}")
    emit_observe(b, b.share(copy))


@statement("tensor", "effect")
def emit_overlapping_copy(b: Block) -> None:
    """Copies one window of a buffer to another by way of a tensor, so every element is read before any write."""
    m = emit_allocation(b, b.choose_item([shape for shape in SHAPES if max(shape) >= 4]))
    initial, d = emit_single_use_tensor(b, m.shape), m.shape.index(max(m.shape))
    materialize_in_memref(b, initial, m)
    stride = b.choose_item([1, 2]) if m.shape[d] == 8 else 1
    read, written = (
        create_band_window(m.shape, d, choose_offset(b, m.shape[d] - 1 - 2 * stride), 3, stride) for _ in range(2)
    )
    source = b.unshare(emit_extract_slice(b, wrap_in_tensor(b, m, "restrict"), read))
    materialize_in_memref(
        b, copy_to_new_tensor(b, source) if b.draw_bool(0.7) else source, emit_subview_op(b, m, written)
    )
    emit_observe(b, m)
