"""Calls, recursion and globals.

Every function takes an index, its fuel. Calls to finished functions pass it on. Calls to the function itself or to
a later one happen only while there is fuel, and use up one unit, so every program ends.
"""

from __future__ import annotations

from collections.abc import Sequence

from .block import Block, Function, statement
from .elements import emit_index_op, emit_less_than, emit_observe
from .machine import Env, Rejected, View
from .operand_selection import create_joined_values, choose_all, choose_as, rename_values
from .sources import generate_data
from .structured import Branch, define_if, create_branches
from .values import SHAPES, Type, Value, join_with_commas, format_types

FUEL = "%fuel"


def run_function(function: Function, env: Env) -> list[object]:
    """Runs a function whose arguments are in `env`."""
    assert function.body
    env.update({name: n for name, (n, _) in function.constants.items()})
    function.body.run(env)
    return [env[value.name] for value in function.returned]


def receive_results(results: Sequence[object], outside: Sequence[object]) -> list[object]:
    """A returned buffer that the callee did not own alone may reach the caller as a clone."""
    known = [content.storage for content in outside if isinstance(content, View)]
    received = []
    for content in results:
        if isinstance(content, View):
            shared = any(content.storage in storage.possible_aliases for storage in known)
            if not shared and not content.storage.on_heap:
                raise Rejected
            known.append(content.storage)
            content = content.mark_maybe_cloned() if shared else content
        received.append(content)
    return received


def call_function(b: Block, callee: Function, fuel: str) -> list[Value]:
    if callee.result_types is None:
        callee.result_types = [value.type for value in create_joined_values(b)]
    arguments, results = choose_all(b, callee.params), [b.create_value(type_) for type_ in callee.result_types]

    def execute_step(env: Env) -> None:
        inner, passed = Env(env.machine), [env[argument.name] for argument in arguments]
        inner.update(zip(map(str, callee.params), passed), **{FUEL: env[fuel]})
        env.update(
            zip(
                map(str, results),
                receive_results(run_function(callee, inner), [*passed, *env.machine.globals.values()]),
            )
        )

    signature = f"(index, {format_types(arguments)}) -> ({format_types(results)})"
    b.emit(
        f"{join_with_commas(results)} = func.call @{callee.name}({fuel}, {join_with_commas(arguments)}) : {signature}",
        execute_step,
    )
    for result in results:
        if result.type.buffer and b.draw_bool(0.4):
            emit_observe(b, result)
        else:
            b.share(result)
    return results


@statement("effect", weight=5)
def emit_call(b: Block) -> None:
    if finished := [function for function in b.program.functions if function.body]:
        call_function(b, b.choose_item(finished), FUEL)


@statement("effect", "nested")
def emit_recursion(b: Block) -> None:
    callee = b.choose_item([function for function in b.program.functions if not function.body])
    fueled, deeper = emit_less_than(b, b.emit_constant(0), FUEL), b.create_child().fill_with_statements(
        b.draw_integer(0, 1)
    )
    call_function(deeper, callee, emit_index_op(deeper, "subi", FUEL, b.emit_constant(1)))
    deeper.fill_with_statements(b.draw_integer(0, 1))
    like = create_joined_values(deeper)
    define_if(
        b, fueled, Branch(deeper, choose_all(deeper, like)), create_branches(b, like, 1)[0], rename_values(b, like)
    )


def choose_global(b: Block, buffer: bool) -> tuple[str, Type]:
    name = f"@{'cell' if buffer else 'state'}{b.choose_item([0, 0, 1])}"
    shape = b.choose_item(SHAPES)
    type_, _ = b.program.globals.setdefault(name, (Type(shape, buffer=buffer), generate_data(b, shape)))
    return name, type_


@statement("tensor", "effect", weight=2)
def emit_global_tensor(b: Block) -> None:
    name, type_ = choose_global(b, buffer=False)
    for action in b.choose_item([["load"], ["store"], ["load", "store"], ["store", "load"]]):
        if action == "load":
            b.define(type_, f"ml_program.global_load {name} : {type_}", lambda env: env.machine.globals[name])
        else:
            t = choose_as(b, type_)
            b.emit(
                f"ml_program.global_store {name} = {t} : {type_}",
                lambda env: env.machine.globals.update({name: env[t.name]}),
            )


@statement("buffer", "effect")
def emit_global_buffer(b: Block) -> None:
    name, type_ = choose_global(b, buffer=True)
    b.define(type_, f"memref.get_global {name} : {type_}", lambda env: env.machine.globals[name])
