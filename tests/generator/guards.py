"""Ops that trap unless a guard holds: a branch, a loop that may have no iterations, or an exit."""

from __future__ import annotations

from typing import NamedTuple

from .block import Block, statement
from .elements import (
    add_scalars,
    emit_index,
    emit_index_op,
    emit_insert,
    emit_less_than,
    emit_observe,
    print_scalar,
    read_at,
    emit_remainder,
    emit_dynamic_index,
)
from .machine import Env, Exited, View
from .outlining import format_external_call
from .operand_selection import choose_where
from .slices import emit_update
from .sources import emit_empty, fill_buffer, emit_fill, emit_scalar
from .values import Type, Value, replace_elements

# As an index it leaves the address space, and as a size it exceeds the checking heap.
INVALID_EXTENT = 1 << 44


class Guard(NamedTuple):
    trip_count: str  # 0 where the guarded ops must not run
    excess: str  # 0 where they run, and INVALID_EXTENT otherwise
    block: Block  # that defines both, outside the guarded region


def create_guard(b: Block, maximum: int) -> Guard:
    count, one = emit_dynamic_index(b, maximum), b.emit_constant(1)
    is_zero = emit_index_op(b, "subi", one, emit_index_op(b, "minsi", count, one))
    return Guard(count, emit_index_op(b, "muli", is_zero, b.emit_constant(INVALID_EXTENT)), b)


def emit_trapping_read(b: Block, guard: Guard, source: Value) -> str:
    """Reads an element through ops that trap if `guard.trip_count` is 0. Most of their operands are loop-invariant."""
    kind = b.choose_item(["division", "division", "read", "write", "allocation", "allocation"])
    if kind == "division":
        dividend, op = b.emit_constant(b.draw_integer(1, 9)), b.choose_item(["divui", "divsi", "ceildivui"])
        divisor = guard.trip_count
        quotient = b.emit_assignment(
            f"arith.{op} {dividend}, {divisor} : index",
            lambda env: (env[dividend] + (env[divisor] - 1) * (op == "ceildivui")) // env[divisor],
        )
        return read_at(b, source, emit_remainder(b, quotient, b.emit_constant(source.size)))
    at, element = emit_index(b, source.size - 1), emit_scalar(b)
    if kind == "allocation":
        size = emit_index_op(
            b.choose_item([guard.block, guard.block, b]), "addi", guard.excess, b.emit_constant(source.size)
        )
        type_ = Type(source.shape, frozenset({0}), source.type.buffer)
        if type_.buffer:
            new = fill_buffer(
                b,
                b.define_temporary(
                    type_, f"memref.alloc({size}) : {type_}", lambda env: View.from_cells([None] * source.size)
                ),
            )
        else:
            new = b.define_temporary(
                type_, f"tensor.splat {element}[{size}] : {type_}", lambda env: [env[element]] * source.size
            )
        return read_at(b, new, at)
    unsafe = emit_index_op(b, "addi", guard.excess, at)
    if kind == "write" and not source.type.buffer:
        written = b.define_temporary(
            source.type,
            f"tensor.insert {element} into {source}[{unsafe}] : {source.type}",
            lambda env: replace_elements(env[source.name], [env[unsafe]], [env[element]]),
        )
        return read_at(b, written, emit_index(b, source.size - 1))
    return read_at(b, source, unsafe)


def choose_overwritten(b: Block) -> tuple[Value, Value]:
    """A rank-1 value and an update of it. Reading the first before the update would save a copy."""
    source = choose_where(b, lambda shape: len(shape) == 1, buffer=not b.program.tensors)
    if source.type.buffer:
        return source, source
    if b.draw_bool(0.7):  # one without other uses
        source = b.unshare(emit_insert(b, emit_fill(b, emit_empty(b, source.shape))))
    return source, emit_update(b, source) if b.draw_bool(0.5) else emit_insert(b, source)


@statement("effect", "nested", weight=2)
def emit_guarded_region(b: Block) -> None:
    guard, initial, zero = create_guard(b, b.draw_integer(1, 2)), emit_scalar(b), b.emit_constant(0)
    (source, update), is_loop, counter, total = (
        choose_overwritten(b),
        b.draw_bool(0.6),
        b.create_name(),
        b.create_name(),
    )
    body = b.create_child((), [counter] * is_loop).fill_with_statements(b.draw_integer(0, 1))
    element, addend = emit_trapping_read(body, guard, source), total if is_loop else initial
    next_total = add_scalars(body, addend, element)
    region = body.format_region(f"scf.yield {next_total} : i32")

    def run_region(env: Env) -> int:
        env[total] = env[initial]
        for env[counter] in range(env[guard.trip_count] if is_loop else min(env[guard.trip_count], 1)):
            body.run(env)
            env[total] = env[next_total]
        return int(env[total])

    if is_loop:
        op = (
            f"scf.for {counter} = {zero} to {guard.trip_count} step {b.emit_constant(1)}"
            f" iter_args({total} = {initial}) -> i32 {region}"
        )
    else:
        condition = emit_less_than(b, zero, guard.trip_count)
        op = f"scf.if {condition} -> i32 {region} else {{\n  scf.yield {initial} : i32\n}}"
    print_scalar(b, b.emit_assignment(op, run_region))
    emit_observe(b, update)


@statement("effect")
def emit_guarded_by_exit(b: Block) -> None:
    """Only in the last function, so that the exit does not cut most programs short."""
    if b.function is not b.program.functions[-1]:
        return
    guard = create_guard(b, b.draw_integer(1, 2))
    source, update = choose_overwritten(b)
    must_exit = emit_less_than(b, guard.trip_count, b.emit_constant(1))

    def run_guard(env: Env) -> None:
        if env[must_exit]:
            raise Exited

    print_scalar(b, emit_scalar(b))
    b.emit(f"scf.if {must_exit} {{\n  {format_external_call(b, 'exit', b.emit_constant(0, 'i32'))}\n}}", run_guard)
    print_scalar(b, emit_trapping_read(b, guard, source))
    emit_observe(b, update)
