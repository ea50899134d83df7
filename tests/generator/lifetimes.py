"""Buffers that are in use where no SSA use shows it, and buffers that the program frees by itself."""

from __future__ import annotations

from .block import Block, statement
from .buffers import emit_random_buffer
from .elements import emit_index, emit_index_op, emit_observe, print_scalar, read_from, emit_store, emit_dynamic_index
from .machine import Env
from .outlining import call_outlined, format_external_call
from .operand_selection import emit_cast, rename_values
from .sources import emit_allocation, fill_buffer
from .structured import Branch, Loop, define_for, choose_trip_count
from .values import SHAPES, Type, Value

MANUAL = "{bufferization.manual_deallocation}"
DESCRIPTOR = "!llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>"


def create_vector_buffer(b: Block) -> Value:
    return emit_store(b, fill_buffer(b, emit_allocation(b, (b.choose_item([2, 4, 8]),))))


def allocate_reuse_candidates(b: Block, m: Value) -> None:
    """Emits statements that could take the memory of `m`, were it considered dead."""
    print_scalar(b, read_from(b, fill_buffer(b, emit_allocation(b, m.shape))))
    b.fill_in_same_block(b.draw_integer(0, 2))


def push_buffer(b: Block, params: list[Value]) -> list[Value]:
    dynamic = emit_cast(b, params[0], Type(params[0].shape, frozenset({0}), buffer=True))
    b.emit(format_external_call(b, "push_buffer", dynamic))
    return []


@statement("effect", "nested")
def emit_retained_by_external_call(b: Block) -> None:
    m = create_vector_buffer(b)
    if b.draw_bool(0.3):
        call_outlined(b, [m], push_buffer)
    else:
        push_buffer(b, [m])
    allocate_reuse_candidates(b, m)
    at = emit_index(b, m.size - 1)
    print_scalar(
        b,
        b.emit_assignment(format_external_call(b, "pop_buffer_and_load", at), lambda env: env[m.name].read()[env[at]]),
    )


@statement("effect", "nested")
def emit_retained_by_unrealized_cast(b: Block) -> None:
    m, descriptor, pointer = create_vector_buffer(b), b.create_name(), b.create_name()
    b.emit(f"{descriptor} = builtin.unrealized_conversion_cast {m} : {m.type} to {DESCRIPTOR}")
    b.emit(
        f'{pointer} = "llvm.extractvalue"({descriptor}) <{{position = array<i64: 1>}}>'
        f" : ({DESCRIPTOR}) -> !llvm.ptr"
    )
    allocate_reuse_candidates(b, m)
    print_scalar(
        b,
        b.emit_assignment(
            f'"llvm.load"({pointer}) <{{ordering = 0 : i64}}> : (!llvm.ptr) -> i32', lambda env: env[m.name].read()[0]
        ),
    )


@statement("effect", "nested")
def emit_buffer_in_buffer(b: Block) -> None:
    """Buffers are stored in a local container, and one is loaded again."""
    first, table = emit_random_buffer(b), b.create_name()
    table_type = f"memref<2x{first.type}>"

    def store_buffer(block: Block, m: Value, at: str) -> None:
        block.emit(
            f"memref.store {m}, {table}[{at}] : {table_type}", lambda env: env[table].__setitem__(env[at], env[m.name])
        )

    def create_like_first(block: Block) -> Value:
        return emit_cast(block, fill_buffer(block, emit_allocation(block, first.shape)), first.type)

    b.emit(
        f"{table} = memref.{b.choose_item(['alloc', 'alloca'])}() : {table_type}",
        lambda env: env.update({table: [None, None]}),
    )
    store_buffer(b, first, b.emit_constant(0))
    store_buffer(b, create_like_first(b) if b.draw_bool(0.7) else first, b.emit_constant(1))
    if b.draw_bool(0.4):  # each iteration replaces an entry
        iteration_count, counter, body = choose_trip_count(b), b.create_name(), b.create_child()
        store_buffer(body, create_like_first(body), emit_index(body, 1))

        def run_loop(env: Env) -> None:
            for _ in range(env[iteration_count]):
                body.run(env)

        head = f"scf.for {counter} = {b.emit_constant(0)} to {iteration_count} step {b.emit_constant(1)}"
        b.emit(f"{head} {body.format_region('scf.yield')}", run_loop)
    allocate_reuse_candidates(b, first)
    at = emit_dynamic_index(b, 1)
    loaded = b.define_temporary(
        first.type, f"memref.load {table}[{at}] : {table_type}", lambda env: env[table][env[at]]
    )
    emit_observe(b, emit_store(b, loaded))
    if b.draw_bool(0.5):
        emit_observe(b, first)


def free_manually(b: Block, m: Value) -> None:
    b.emit(f"memref.dealloc {m} {MANUAL} : {m.type}")


@statement("effect", "nested")
def emit_manual_deallocation(b: Block) -> None:
    """A loop replaces the buffer that it carries. It frees the old one, or runs once and starts on the stack."""
    shape, starts_on_stack = b.choose_item(SHAPES), b.draw_bool(0.5)
    first = fill_buffer(
        b, emit_allocation(b, shape, "alloca") if starts_on_stack else emit_allocation(b, shape, attributes=MANUAL)
    )
    iteration_count, one = choose_trip_count(b), b.emit_constant(1)
    if starts_on_stack:
        iteration_count = emit_index_op(b, "minsi", emit_index_op(b, "addi", iteration_count, one), one)
    old, body = b.create_value(first.type), b.create_child()
    new = emit_allocation(body, shape, attributes=MANUAL)
    body.scalars.append(read_from(body, old))
    new = emit_cast(body, emit_store(body, fill_buffer(body, new)), first.type)
    if not starts_on_stack:
        free_manually(body, old)
    loop = Loop(b.create_name(), [first], [old], Branch(body, [new]), rename_values(b, [first]))
    define_for(b, iteration_count, loop)
    last = b.unshare(loop.results[0])
    allocate_reuse_candidates(b, last)
    emit_observe(b, last)
    free_manually(b, last)
