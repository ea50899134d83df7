"""Regions that run on other threads. Each program has one correct output under every schedule."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from .block import Block, statement
from .buffers import emit_random_buffer
from .elements import add_scalars, print_scalar, read_at, emit_read_element, read_from
from .linalg import format_ins_outs
from .machine import Env
from .outlining import call_outlined, format_external_call
from .operand_selection import choose_where
from .slices import create_band_window, emit_update
from .sources import emit_empty, emit_fill
from .structured import Branch, Loop, define_for
from .values import AsyncToken, AsyncValue, Value, replace_elements, wrap_to_i32

SLEEP_MICROSECONDS = 500


@statement("tensor", "effect", "nested")
def emit_overlapping_forall(b: Block) -> None:
    """Neighbouring tiles overlap. All their elements are equal, so the order of the insertions does not matter."""
    t, i = choose_where(b, lambda shape: shape and shape[0] >= 4), b.create_name()
    shared, window, body = (
        b.create_value(t.type),
        create_band_window(t.shape, 0, i, 3),
        b.create_child((), [i], pure=True),
    )
    addend = emit_fill(b, emit_empty(b, window.sizes, window.type))
    initial = emit_fill(body, emit_empty(body, window.sizes, window.type))
    step, total, tile = body.create_child(), b.create_value(window.type), b.create_value(window.type)
    step.emit_assignment(
        format_external_call(step, "usleep", b.emit_constant(SLEEP_MICROSECONDS, "i32")), lambda env: 0
    )
    next_total = step.define_temporary(
        window.type,
        f"linalg.add {format_ins_outs([total, addend], total)} -> {window.type}",
        lambda env: [wrap_to_i32(x + y) for x, y in zip(env[total.name], env[addend.name])],
    )
    define_for(
        body,
        b.emit_constant(b.draw_integer(2, 3)),
        Loop(b.create_name(), [initial], [total], Branch(step, [next_total]), [tile]),
    )

    def run_forall(env: Env) -> list[int]:
        result: list[int] = env[t.name]
        for env[i] in range(2):
            body.run(env)
            result = replace_elements(result, window.get_positions(env), env[tile.name])
        return result

    insertion = f"tensor.parallel_insert_slice {tile} into {shared}{window} : {tile.type} into {t.type}"
    region = body.format_region(f"scf.forall.in_parallel {{\n  {insertion}\n}}")
    op = f"scf.forall ({i}) in (2) shared_outs({shared} = {t}) -> ({t.type}) {region}"
    result = b.define(t.type, op, run_forall)
    print_scalar(b, read_at(b, result, *(b.emit_constant(min(1, size - 1)) for size in t.shape)))


def start_task(b: Block, gate: Value, sources: Sequence[Value], statement_count: int = 0) -> list[Value]:
    """Starts a task that waits for `gate` and sums elements of `sources`. Returns its token and its future."""
    body = b.create_child(pure=True)
    elements = [read_from(body, source) for source in sources]
    if statement_count:
        elements.append(emit_read_element(body.fill_with_statements(statement_count)))
    total = functools.reduce(functools.partial(add_scalars, body), elements)
    token, future = b.create_value(AsyncToken(())), b.create_value(AsyncValue(()))

    def run_task(env: Env) -> None:
        body.run(env)
        env.update({token.name: None, future.name: env[total]})

    region = body.format_region(f'"async.yield"({total}) : (i32) -> ()')
    b.emit(
        f'{token}, {future} = "async.execute"({gate}) <{{operandSegmentSizes = array<i32: 1, 0>}}> ({region})'
        f" : ({gate.type}) -> ({token.type}, {future.type})",
        run_task,
    )
    return [token, future]


def start_task_in_callee(body: Block, params: list[Value]) -> list[Value]:
    """The task outlives the call, and may read a buffer that the callee has allocated."""
    local_buffers = [emit_random_buffer(body)] if body.draw_bool(0.5) else []
    return start_task(body, params[0], [*params[1:], *local_buffers])


@statement("effect", "nested", weight=2)
def emit_async_task(b: Block) -> None:
    """The task, which a callee may start, reads a tensor that is then updated and a buffer that nothing writes.

    The gate opens at once, or only just before the await.
    """
    sources = [emit_random_buffer(b), *([choose_where(b, len)] if b.program.tensors else [])]
    gate = b.define_temporary(AsyncToken(()), '"async.runtime.create"() : () -> !async.token', lambda env: None)
    open_gate, opens_early = f'"async.runtime.set_available"({gate}) : ({gate.type}) -> ()', b.draw_bool(0.2)
    if opens_early:
        b.emit(open_gate)
    if b.draw_bool(0.3):
        token, future = call_outlined(b, [gate, *sources], start_task_in_callee)
    else:
        token, future = start_task(b, gate, sources, b.draw_integer(0, 2) * b.program.tensors)
    for t in sources[1:]:
        b.scalars.append(read_from(b, emit_update(b, t)))
    b.fill_in_same_block(b.draw_integer(0, 2))
    if not opens_early:
        b.emit(open_gate)
    if b.draw_bool(0.5):
        b.emit(f'"async.await"({token}) : ({token.type}) -> ()')
    print_scalar(
        b, b.emit_assignment(f'"async.await"({future}) : ({future.type}) -> i32', lambda env: env[future.name])
    )
