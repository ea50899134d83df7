"""Memrefs: views, copies, the stack, reallocation, explicit frees, and conversions to and from tensors."""

from __future__ import annotations

import math
from collections.abc import Iterable

from .block import Block, statement
from .elements import emit_condition, emit_index_op, emit_observe, emit_store, emit_dynamic_index
from .machine import Env, Rejected, View
from .operand_selection import emit_cast, choose_value, choose_where
from .reshapes import emit_single_use_tensor
from .slices import Window, create_band_window, choose_window
from .sources import emit_allocation, fill_buffer, emit_scalar
from .values import SHAPES, Layout, Type, Value


def multiply_factors(factors: Iterable[int | str | None]) -> int | None:
    """As MLIR folds layouts: unknown, unless all factors are known or one is zero."""
    result: int | None = 1
    for factor in factors:
        if factor == 0:
            return 0
        result = result * factor if result is not None and isinstance(factor, int) else None
    return result


def get_layout(type_: Type) -> Layout:
    sizes = [None if d in type_.hidden else size for d, size in enumerate(type_.shape)]
    return type_.layout or Layout(tuple(multiply_factors(sizes[d + 1 :]) for d in range(len(sizes))), 0)


def emit_subview_op(b: Block, m: Value, window: Window) -> Value:
    strides, offset = get_layout(m.type)
    for term in map(multiply_factors, zip(window.offsets, strides)):
        offset = None if offset is None or term is None else offset + term
    layout = Layout(tuple(multiply_factors([strides[d], window.strides[d]]) for d in window.kept), offset)
    type_ = window.type._replace(buffer=True, layout=layout)
    return b.define_temporary(
        type_,
        f"memref.subview {m}{window} : {m.type} to {type_}",
        lambda env: env[m.name].create_subview(window.get_positions(env)),
    )


def copy_into(b: Block, source: Value, target: Value) -> Value:
    def execute_step(env: Env) -> None:
        if env[source.name].overlaps(env[target.name]):
            raise Rejected
        env[target.name].write(env[source.name].read())

    b.emit(f"memref.copy {source}, {target} : {source.type} to {target.type}", execute_step)
    return target


def emit_random_buffer(b: Block) -> Value:
    """A new, defined buffer that no other statement can select."""
    return emit_store(b, fill_buffer(b, emit_allocation(b, b.choose_item(SHAPES))))


@statement("buffer", "effect", weight=4)
def emit_subview(b: Block) -> None:
    m = choose_where(b, len, buffer=True)
    b.share(emit_subview_op(b, m, choose_window(b, m.shape)))


@statement("buffer", "effect")
def emit_flatten_buffer(b: Block) -> None:
    m = choose_value(b, buffer=True)
    dense = emit_cast(
        b, copy_into(b, m, emit_allocation(b, m.shape)) if m.type.layout else m, Type(m.shape, buffer=True)
    )
    type_ = Type((m.size,), buffer=True)
    op = f"memref.reinterpret_cast {dense} to offset: [0], sizes: [{m.size}], strides: [1] : {dense.type} to {type_}"
    if b.draw_bool(0.6) and m.rank > 1:
        op = f"memref.collapse_shape {dense} [{list(range(m.rank))}] : {dense.type} into {type_}"
    b.define(type_, op, lambda env: env[dense.name])


@statement("buffer", "effect", weight=2)
def emit_copy_buffer(b: Block) -> None:
    source = choose_value(b, buffer=True)
    target = choose_value(b, source.shape, buffer=True)
    b.share(copy_into(b, source, emit_allocation(b, source.shape) if b.draw_bool(0.6) or target == source else target))


@statement("buffer", "effect")
def emit_overwrite_buffer(b: Block) -> None:
    fill_buffer(b, choose_value(b, buffer=True))


@statement("buffer", "effect")
def emit_stack_buffer(b: Block) -> None:
    """Only where its scope is the whole function."""
    if b.depth == 0:
        b.share(fill_buffer(b, emit_allocation(b, b.choose_item(SHAPES), "alloca")))


@statement("buffer", "effect")
def emit_realloc(b: Block) -> None:
    old = emit_store(b, fill_buffer(b, emit_allocation(b, (b.choose_item([2, 4]),))))
    size = b.choose_item([2, 4, 8])
    type_ = Type((size,), old.type.hidden, buffer=True)
    operand = f"({b.emit_constant(size)})" if type_.hidden else ""
    new = b.define(
        type_,
        f"memref.realloc {old}{operand} : {old.type} to {type_}",
        lambda env: View.from_cells((env[old.name].read() + [None] * size)[:size]),
    )
    if size > old.size:
        fill_buffer(b, emit_subview_op(b, new, create_band_window(new.shape, 0, old.size, size - old.size)))


@statement("buffer", "effect")
def emit_realloc_in_loop(b: Block) -> None:
    """Appends one element in each iteration, then keeps the last two."""
    vector = Type((2,), frozenset({0}), buffer=True)
    start, n = emit_cast(b, fill_buffer(b, emit_allocation(b, (2,))), vector), emit_scalar(b)
    iteration_count, one, two = emit_dynamic_index(b, 3), b.emit_constant(1), b.emit_constant(2)
    end, (i, old, size, new) = emit_index_op(b, "addi", iteration_count, two), (b.create_name() for _ in range(4))
    grown = b.emit_assignment(
        f"scf.for {i} = {two} to {end} step {one} iter_args({old} = {start}) -> {vector} {{\n"
        f"  {size} = arith.addi {i}, {one} : index\n"
        f"  {new} = memref.realloc {old}({size}) : {vector} to {vector}\n"
        f"  memref.store {n}, {new}[{i}] : {vector}\n  scf.yield {new} : {vector}\n}}",
        lambda env: View.from_cells(env[start.name].read() + [env[n]] * env[iteration_count]),
    )
    type_ = Type((2,), buffer=True, layout=Layout((1,), None))
    b.define(
        type_,
        f"memref.subview {grown}[{iteration_count}] [2] [1] : {vector} to {type_}",
        lambda env: env[grown].create_subview([env[iteration_count], env[iteration_count] + 1]),
    )


def emit_short_lived_buffer(b: Block) -> Value:
    """Emits a buffer and all its uses; neither it nor its aliases are live afterwards."""
    m = emit_random_buffer(b)
    scope = b.create_child([m]).fill_with_statements()
    emit_observe(scope, m)
    b.emit("\n".join(scope.lines), scope.run)
    return m


def format_free(m: Value) -> str:
    return f"memref.dealloc {m} : {m.type}"


@statement("buffer", "effect", "nested", weight=2)
def emit_explicit_free(b: Block) -> None:
    m = emit_short_lived_buffer(b)
    b.emit(format_free(emit_cast(b, m, m.type._replace(hidden=frozenset({0}))) if b.draw_bool(0.3) else m))


@statement("buffer", "effect", "nested")
def emit_free_in_both_branches(b: Block) -> None:
    m = emit_short_lived_buffer(b)
    b.emit(f"scf.if {emit_condition(b)} {{\n  {format_free(m)}\n}} else {{\n  {format_free(m)}\n}}")


@statement("buffer", "effect", "nested")
def emit_free_in_one_branch(b: Block) -> None:
    m = emit_short_lived_buffer(b)
    b.emit(f"scf.if {emit_condition(b)} {{\n  {format_free(m)}\n}}")


def wrap_in_tensor(b: Block, m: Value, keywords: str = "restrict writable") -> Value:
    type_ = m.type._replace(buffer=False)
    return b.define_temporary(
        type_, f"bufferization.to_tensor {m} {keywords} : {m.type} to {type_}", lambda env: env[m.name].read()
    )


def materialize_in_memref(b: Block, t: Value, m: Value, keywords: str = "writable") -> None:
    b.emit(
        f"bufferization.materialize_in_destination {t} in {keywords} {m} : ({t.type}, {m.type}) -> ()",
        lambda env: env[m.name].write(env[t.name]),
    )


def emit_snapshot(b: Block, keywords: str) -> None:
    """The buffer behind the tensor is never touched again, as `restrict` demands."""
    m = choose_value(b, buffer=True)
    b.share(wrap_in_tensor(b, copy_into(b, m, emit_allocation(b, m.shape)), keywords))


@statement("tensor", "buffer", "effect", weight=3)
def emit_to_tensor(b: Block) -> None:
    emit_snapshot(b, b.choose_item(["restrict", "restrict writable"]))


@statement("tensor", "buffer", "effect")
def emit_to_tensor_unrestricted(b: Block) -> None:
    emit_snapshot(b, b.choose_item(["", "writable"]))


@statement("tensor", "buffer", "effect", weight=2)
def emit_to_buffer(b: Block) -> None:
    """The buffer is read at once: a later write to the tensor's buffer would be allowed to change it."""
    t = choose_value(b)
    type_ = t.type._replace(buffer=True).with_any_layout()
    m = b.define_temporary(
        type_, f"bufferization.to_buffer {t} read_only : {t.type} to {type_}", lambda env: View.from_cells(env[t.name])
    )
    b.share(copy_into(b, m, emit_allocation(b, t.shape)))


@statement("tensor", "buffer", "effect", weight=2)
def emit_materialize_in_buffer(b: Block) -> None:
    shape = choose_where(b, lambda shape: math.prod(shape) > 1).shape
    restrict = b.draw_bool(0.5)
    m = emit_allocation(b, shape) if restrict else choose_value(b, shape, buffer=True)
    materialize_in_memref(b, emit_single_use_tensor(b, shape), m, "restrict " * restrict + "writable")
    b.share(m)
