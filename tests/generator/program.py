"""Whole programs: a few functions, and a @main that calls the last one twice and prints hashes of the results."""

from __future__ import annotations

import random
from typing import NamedTuple

# Importing these registers their statements.
from . import branches, concurrency, destinations, guards, lifetimes, payloads, properties, vectors  # noqa: F401
from .block import STATEMENTS, Block, Function, Program
from .elements import emit_condition, emit_observe
from .machine import Env, Exited, Machine, Rejected, View
from .operand_selection import choose_joinable_type, choose_all, choose_any
from .sources import format_literal, choose_type
from .structured import create_branches
from .symbols import FUEL, call_function, run_function
from .values import SHAPES, Type, join_with_commas, format_operands, format_parameters

MODES = ["tensor", "memref"]
STATEMENT_NAMES = sorted(kind.name for kind in STATEMENTS)


class ProgramSpec(NamedTuple):
    seed: int
    mode: str = "tensor"
    size: int = 7  # statements at the top of each function
    without: frozenset[str] = frozenset()  # names of statements
    dropped: frozenset[int] = frozenset()  # identities of statements, for the reducer
    draft: int = 0  # the first to try


class Generated(NamedTuple):
    text: str
    spec: ProgramSpec  # with the accepted draft number
    statements: list[int]  # the identities that `dropped` can name


def create_program(spec: ProgramSpec) -> Program:
    """Each program uses a random subset of the statements, so that rare ones often occur together."""
    rng = random.Random(f"{spec.mode} {spec.seed} {spec.draft}")
    tensors = spec.mode == "tensor"
    mixed = rng.random() < 0.25 or not tensors
    is_trait_disabled = {"tensor": not tensors, "buffer": not mixed, "branch": rng.random() < 0.5}
    share = rng.choice([0.25, 0.5, 1])
    kinds = [kind for kind in sorted(STATEMENTS) if rng.random() < share + kind.weight / 20]
    kinds = [
        kind for kind in kinds if kind.name not in spec.without and not any(map(is_trait_disabled.get, kind.traits))
    ]
    return Program(rng, kinds, tensors, mixed, rng.choice([0, 0, 0.15, 0.5]), spec.dropped)


def declare_function(program: Program, name: str) -> Function:
    function = Function(name, [])
    b = Block(program, function)
    for _ in range(b.draw_integer(1, 3)):
        buffer = program.buffers and (not program.tensors or b.draw_bool(0.3))
        function.params.append(b.create_value(choose_joinable_type(b, choose_type(b, b.choose_item(SHAPES), buffer))))
    return function


def emit_early_return(b: Block) -> None:
    """Ends the body in two returns. The first is emitted here, and the caller's is the second."""
    function, c = b.function, emit_condition(b)
    function.result_types = function.result_types or [
        choose_joinable_type(b, value.type) for value in function.returned
    ]
    like = [b.create_value(type_) for type_ in function.result_types]
    (early,), late = create_branches(b, like, 1), choose_all(b, like)
    early_label, late_label = b.create_name("^b"), b.create_name("^b")
    b.emit(
        f"cf.cond_br {c}, {early_label}, {late_label}({format_operands(late)})",
        lambda env: early.run(env, function.returned) if env[c] else env.bind(function.returned, late),
    )
    function.returned = like
    b.emit(f"{early_label}:\n" + early.block.format_text(f"return {format_operands(early.yielded)}"))
    b.emit(f"{late_label}({format_parameters(function.returned)}):")


def define_function(program: Program, function: Function, size: int) -> None:
    b = Block(program, function)
    b.values += function.params
    b.fill_with_statements(size)
    for _ in range(b.draw_integer(0, 2)):
        b.build_droppable(emit_observe)
    if function.result_types is None:
        function.returned = [choose_any(b) for _ in range(b.draw_integer(1, 3))]
    else:
        function.returned = choose_all(b, [b.create_value(type_) for type_ in function.result_types])
    if b.draw_bool(0.3) and any(kind.name == "diamond" for kind in program.statements):
        b.build_droppable(emit_early_return)
    function.result_types, function.body = [value.type for value in function.returned], b


def define_main(program: Program) -> Function:
    main = Function("main", [])
    b = main.body = Block(program, main)

    def call_and_show(block: Block) -> None:
        for value in call_function(block, program.functions[-1], block.emit_constant(block.draw_integer(0, 2))):
            block.build_droppable(lambda _: emit_observe(block, value))

    b.build_droppable(call_and_show)
    b.build_droppable(call_and_show)
    b.build_droppable(emit_observe)
    b.build_droppable(emit_observe)
    return main


def format_function(function: Function, has_fuel: bool) -> str:
    assert function.body
    constants = "".join(f"  {name} = arith.constant {n} : {type_}\n" for name, (n, type_) in function.constants.items())
    signature = f"({f'{FUEL}: index, ' * has_fuel}{format_parameters(function.params)})"
    returned = ""
    if function.returned:
        signature += f" -> ({join_with_commas(function.result_types or [])})"
        returned = f" {format_operands(function.returned)}"
    signature += " attributes {no_inline}" * function.no_inline
    body = function.body.format_text(f"return{returned}")
    return f"func.func {'private ' * function.is_private}@{function.name}{signature} {{\n{constants}{body}\n}}"


def format_global(name: str, type_: Type, data: list[int]) -> str:
    initial = f"dense<{format_literal(type_.shape, data)}>"
    if type_.buffer:
        return f'memref.global "private" {name} : {type_} = {initial}'
    return f"ml_program.global private mutable {name}({initial} : {type_}) : {type_}"


def write_draft(spec: ProgramSpec) -> Generated:
    program = create_program(spec)
    program.functions = [declare_function(program, f"f{n}") for n in range(program.rng.choice([1, 2, 2, 3]))]
    for function in program.functions:
        function.is_private = program.rng.random() < 0.5
    for function in program.functions:
        define_function(program, function, spec.size)
    main = define_main(program)

    machine = Machine(
        {name: View.from_cells(data) if type_.buffer else data for name, (type_, data) in program.globals.items()}
    )
    try:
        run_function(main, Env(machine))
    except Exited:
        program.directives.append("MAY-LEAK")
    if not machine.printed:
        raise Rejected
    parts = [format_global(name, *definition) for name, definition in program.globals.items()]
    parts += (f"func.func private @{name}{signature}" for name, signature in program.externals.items())
    parts += (format_function(function, has_fuel=True) for function in program.functions)
    parts += (format_function(function, has_fuel=False) for function in [*program.outlined, main])
    parts += (f"// {directive}" for directive in program.directives)
    parts += (f"// EXPECT: {n}" for n in machine.printed)
    return Generated("\n".join(parts) + "\n", spec, program.kept)


def generate_program(spec: ProgramSpec) -> Generated:
    """The first draft that is not rejected."""
    while True:
        try:
            return write_draft(spec)
        except Rejected:
            spec = spec._replace(draft=spec.draft + 1)
