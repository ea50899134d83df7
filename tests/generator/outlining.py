"""Functions that one statement defines for its own use, and declarations of external functions."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from .block import Block, Function
from .machine import Env
from .operand_selection import rename_values
from .symbols import run_function
from .values import Value, join_with_commas, format_types

# From the C library, or from tests/runner/runtime.c.
EXTERNAL_SIGNATURES = {
    "exit": "(i32) -> ()",
    "usleep": "(i32) -> i32",
    "push_buffer": "(memref<?xi32>) -> ()",
    "pop_buffer_and_load": "(index) -> i32",
}


def format_external_call(b: Block, name: str, argument: object) -> str:
    b.program.externals[name] = EXTERNAL_SIGNATURES[name]
    return f"func.call @{name}({argument}) : {EXTERNAL_SIGNATURES[name]}"


def call_outlined(
    b: Block,
    arguments: Sequence[Value],
    build_body: Callable[[Block, list[Value]], list[Value]],
    is_private: bool = True,
) -> list[Value]:
    """Calls a new function. `build_body` gets its block and parameters, and returns its results.

    No other statement can select the parameters or the results.
    """
    function = Function(
        b.create_name("outlined"), rename_values(b, arguments), is_private=is_private, no_inline=b.draw_bool(0.4)
    )
    b.program.outlined.append(function)
    function.body = Block(b.program, function)
    function.returned = build_body(function.body, function.params)
    function.result_types = [value.type for value in function.returned]
    results = rename_values(b, function.returned)

    def run_call(env: Env) -> None:
        inner = Env(env.machine)
        inner.update((param.name, env[argument.name]) for param, argument in zip(function.params, arguments))
        env.update(zip(map(str, results), run_function(function, inner)))

    signature = f"({format_types(arguments)}) -> ({format_types(results)})"
    call = f"func.call @{function.name}({join_with_commas(arguments)}) : {signature}"
    b.emit(f"{join_with_commas(results)} = {call}" if results else call, run_call)
    return results
