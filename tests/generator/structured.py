"""Structured control flow, which carries tensors and memrefs alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .block import Block, Step, statement
from .elements import emit_condition, emit_index_op, emit_less_than, emit_store, emit_dynamic_index
from .linalg import emit_generic
from .machine import Env
from .operand_selection import create_joined_values, choose_value, choose_all, choose_as, rename_values
from .dynamic_sizes import emit_dynamic_size_update
from .slices import emit_update
from .values import DYNAMIC_TYPE, Value, join_with_commas, format_operands, format_parameters, format_types


class Branch(NamedTuple):
    block: Block
    yielded: list[Value]

    def format_region(self, terminator: str = "scf.yield") -> str:
        return self.block.format_region(f"{terminator} {format_operands(self.yielded)}")

    def run(self, env: Env, results: Sequence[Value]) -> None:
        self.block.run(env)
        env.bind(results, self.yielded)


def create_branches(b: Block, results: Sequence[Value], count: int, may_branch: bool = False) -> list[Branch]:
    blocks = [b.create_child(may_branch=may_branch).fill_with_statements() for _ in range(count)]
    return [Branch(block, choose_all(block, results)) for block in blocks]


def select_branch(selector: str, branches: Sequence[Branch], results: Sequence[Value]) -> Step:
    return lambda env: branches[env[selector]].run(env, results)


def define_if(b: Block, c: str, then_branch: Branch, else_branch: Branch, results: Sequence[Value]) -> None:
    op = f"scf.if {c} -> ({format_types(results)}) {then_branch.format_region()} else {else_branch.format_region()}"
    b.define_all(results, op, select_branch(c, [else_branch, then_branch], results))


@statement("nested", weight=4)
def emit_if_else(b: Block) -> None:
    c, results = emit_condition(b), create_joined_values(b)
    then_branch, else_branch = create_branches(b, results, 2)
    define_if(b, c, then_branch, else_branch, results)


@statement("nested", "effect")
def emit_if_without_results(b: Block) -> None:
    c, body = emit_condition(b), b.create_child().fill_with_statements(2)
    b.emit(f"scf.if {c} {body.format_region('scf.yield')}", lambda env: body.run(env) if env[c] else None)


@statement("nested")
def emit_shape_assuming(b: Block) -> None:
    results = create_joined_values(b)
    (branch,) = create_branches(b, results, 1)
    witness = b.emit_assignment('"shape.const_witness"() <{passing = true}> : () -> !shape.witness', lambda env: None)
    region = branch.block.format_region(
        f'"shape.assuming_yield"({join_with_commas(branch.yielded)}) : ({format_types(results)}) -> ()'
    )
    b.define_all(
        results,
        f'"shape.assuming"({witness}) ({region}) : (!shape.witness) -> ({format_types(results)})',
        lambda env: branch.run(env, results),
    )


@statement("nested")
def emit_index_switch(b: Block) -> None:
    n, results = emit_dynamic_index(b, 2), create_joined_values(b)
    branches = create_branches(b, results, 3)
    cases = "".join(
        f"\n{label} {branch.format_region()}" for label, branch in zip(["case 0", "case 1", "default"], branches)
    )
    b.define_all(
        results, f"scf.index_switch {n} -> {format_types(results)}{cases}", select_branch(n, branches, results)
    )


class Loop(NamedTuple):
    counter: str
    inits: list[Value]
    params: list[Value]
    body: Branch
    results: list[Value]

    def format_iter_args(self) -> str:
        return join_with_commas(f"{param} = {init}" for param, init in zip(self.params, self.inits))

    def repeat(self, iteration_count: str) -> Step:
        def execute_step(env: Env) -> None:
            env.bind(self.params, self.inits)
            for env[self.counter] in range(env[iteration_count]):
                self.body.run(env, self.params)
            env.bind(self.results, self.params)

        return execute_step


def emit_yielded_value(body: Block, param: Value) -> Value:
    if body.draw_bool(0.5):
        return choose_as(body, param.type)
    if param.type == DYNAMIC_TYPE:
        return emit_dynamic_size_update(body, param)
    return emit_store(body, param) if param.type.buffer else emit_update(body, param)


def create_loop(b: Block, may_branch: bool = False) -> Loop:
    counter, params = b.create_name(), create_joined_values(b)
    inits, body = choose_all(b, params), b.create_child(params, [counter], may_branch=may_branch).fill_with_statements()
    yielded = [emit_yielded_value(body, param) for param in params]
    body.fill_with_statements(b.draw_integer(0, 1))
    if b.draw_bool(0.4) and len({param.type for param in params}) == 1:
        yielded = b.shuffle_copy(yielded)
    return Loop(counter, inits, params, Branch(body, yielded), rename_values(b, params))


def define_for(b: Block, iteration_count: str, loop: Loop) -> None:
    head = f"scf.for {loop.counter} = {b.emit_constant(0)} to {iteration_count} step {b.emit_constant(1)}"
    head += f" iter_args({loop.format_iter_args()})"
    b.define_all(
        loop.results,
        f"{head} -> ({format_types(loop.params)}) {loop.body.format_region()}",
        loop.repeat(iteration_count),
    )


def choose_trip_count(b: Block) -> str:
    return emit_dynamic_index(b, 3) if b.draw_bool(0.6) else b.emit_constant(b.choose_item([0, 1, 2, 2, 3, 3]))


@statement("nested", weight=4)
def emit_for_loop(b: Block) -> None:
    define_for(b, choose_trip_count(b), create_loop(b))


@statement("nested", "tensor", weight=2)
def emit_double_buffered_loop(b: Block) -> None:
    """Each iteration computes the next state from the current one, into the spare tensor or into a new one."""
    iteration_count, counter, first = choose_trip_count(b), b.create_name(), choose_value(b)
    inits = [first, choose_as(b, first.type)]
    current, spare = params = rename_values(b, inits)
    body = b.create_child(params, [counter]).fill_with_statements(b.draw_integer(0, 1))
    following = emit_generic(body, spare if b.draw_bool(0.7) else choose_as(body, first.type), current)
    body.fill_with_statements(b.draw_integer(0, 1))
    define_for(
        b, iteration_count, Loop(counter, inits, params, Branch(body, [following, current]), rename_values(b, inits))
    )


@statement("nested", weight=2)
def emit_while_loop(b: Block) -> None:
    """Both regions have statements, and what the condition forwards need not be like what the loop carries."""
    iteration_count, zero, i, j, params = (
        choose_trip_count(b),
        b.emit_constant(0),
        b.create_name(),
        b.create_name(),
        create_joined_values(b),
    )
    inits, before = choose_all(b, params), b.create_child(params, [i]).fill_with_statements(b.draw_integer(0, 2))
    forwarded = [emit_yielded_value(before, param) for param in params] if b.draw_bool(0.6) else params
    forwarded = b.shuffle_copy(forwarded)[: b.draw_integer(1, 3)] if b.draw_bool(0.3) else forwarded
    more, received, results = (
        emit_less_than(before, i, iteration_count),
        rename_values(b, forwarded),
        rename_values(b, forwarded),
    )
    after = b.create_child(received, [j]).fill_with_statements()
    in_order = [value.type for value in received] == [param.type for param in params]
    yielded = [emit_yielded_value(after, value) for value in received] if in_order else choose_all(after, params)
    following = emit_index_op(after, "addi", j, b.emit_constant(1))

    def execute_step(env: Env) -> None:
        env.bind([i, *params], [zero, *inits])
        before.run(env)
        while env[more]:
            env.bind([j, *received], [i, *forwarded])
            after.run(env)
            env.bind([i, *params], [following, *yielded])
            before.run(env)
        env.bind(results, forwarded)

    carried = join_with_commas(f"{param} = {init}" for param, init in zip(params, inits))
    test = before.format_region(
        f"scf.condition({more}) {i}, {join_with_commas(forwarded)} : index, {format_types(forwarded)}"
    )
    body = after.format_region(
        f"scf.yield {following}, {join_with_commas(yielded)} : index, {format_types(yielded)}",
        f"{j}: index, {format_parameters(received)}",
    )
    b.emit(
        f"{b.create_name()}, {join_with_commas(results)} = scf.while ({i} = {zero}, {carried})"
        f" : (index, {format_types(params)}) -> (index, {format_types(results)}) {test} do {body}",
        execute_step,
    )
    b.values += results


@statement("nested", weight=2)
def emit_affine_for(b: Block) -> None:
    iteration_count, loop = b.choose_item([0, 1, 2, 2, 3, 3]), create_loop(b)
    if b.draw_bool(0.5):
        loop = loop._replace(body=wrap_in_affine_if(loop))
    head = f"affine.for {loop.counter} = 0 to {iteration_count} iter_args({loop.format_iter_args()})"
    head += f" -> ({format_types(loop.params)})"
    b.define_all(
        loop.results, f"{head} {loop.body.format_region('affine.yield')}", loop.repeat(b.emit_constant(iteration_count))
    )


def wrap_in_affine_if(loop: Loop) -> Branch:
    """The loop's body, yielding something else in the first iteration."""
    body, results = loop.body.block, rename_values(loop.body.block, loop.params)
    first, later = create_branches(body, results, 1)[0], Branch(body.create_child(), loop.body.yielded)
    head = f"affine.if affine_set<(d0) : (d0 == 0)>({loop.counter}) -> ({format_types(results)})"
    body.define_all(
        results,
        f"{head} {first.format_region('affine.yield')} else {later.format_region('affine.yield')}",
        lambda env: (later if env[loop.counter] else first).run(env, results),
    )
    return Branch(body, results)
