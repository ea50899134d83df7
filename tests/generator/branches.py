"""Unstructured control flow: diamonds, loops, and random graphs, which may be irreducible."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .block import Block, statement
from .elements import emit_condition, emit_index_cast, emit_index_op, emit_less_than, emit_dynamic_index
from .machine import Env
from .operand_selection import create_joined_values, choose_all, rename_values
from .structured import select_branch, create_branches, create_loop, choose_trip_count
from .values import Value, join_with_commas, format_operands, format_parameters, format_types


def format_counted_target(label: str, hops: str, values: Sequence[Value]) -> str:
    return f"{label}({hops}, {join_with_commas(values)} : index, {format_types(values)})"


@statement("nested", "branch", weight=3)
def emit_diamond(b: Block) -> None:
    c, results = emit_condition(b), create_joined_values(b)
    branches, labels, join = (
        create_branches(b, results, 2, may_branch=True),
        [b.create_name("^b"), b.create_name("^b")],
        b.create_name("^b"),
    )
    b.emit(f"cf.cond_br {c}, {labels[1]}, {labels[0]}", select_branch(c, branches, results))
    for label, branch in zip(labels, branches):
        b.emit(f"{label}:\n" + branch.block.format_text(f"cf.br {join}({format_operands(branch.yielded)})"))
    b.emit(f"{join}({format_parameters(results)}):")
    b.values += results


@statement("nested", "branch", weight=2)
def emit_branch_loop(b: Block) -> None:
    iteration_count, loop = choose_trip_count(b), create_loop(b, may_branch=True)
    head, body, done, more = b.create_name("^b"), b.create_name("^b"), b.create_name("^b"), b.create_name()
    following = emit_index_op(loop.body.block, "addi", loop.counter, b.emit_constant(1))
    b.emit(f"cf.br {format_counted_target(head, b.emit_constant(0), loop.inits)}", loop.repeat(iteration_count))
    b.lines += [
        f"{head}({loop.counter}: index, {format_parameters(loop.params)}):",
        f"{more} = arith.cmpi slt, {loop.counter}, {iteration_count} : index",
        f"cf.cond_br {more}, {body}, {done}({format_operands(loop.params)})",
        f"{body}:\n"
        + loop.body.block.format_text(f"cf.br {format_counted_target(head, following, loop.body.yielded)}"),
        f"{done}({format_parameters(loop.results)}):",
    ]
    b.values += loop.results + (loop.params if b.draw_bool(0.5) else [])


class Node(NamedTuple):
    label: str
    hops: str  # of the edges taken so far
    params: list[Value]


class Exits(NamedTuple):
    """How a node ends: `selector` indexes `edges`, and each edge passes `hops` and its own values."""

    block: Block
    selector: str
    hops: str
    edges: list[tuple[int, list[Value]]]


def emit_branch(block: Block, hops: str, nodes: Sequence[Node], targets: Sequence[int]) -> Exits:
    """Ends a block with a branch. The first target lies ahead, and is the only one taken after a few steps."""
    edges = [(target, choose_all(block, nodes[target].params)) for target in targets]
    requested, zero = emit_dynamic_index(block, len(edges) - 1), block.emit_constant(0)
    free = emit_less_than(block, hops, block.emit_constant(5))
    selector = block.emit_assignment(
        f"arith.select {free}, {requested}, {zero} : index", lambda env: env[requested] if env[free] else 0
    )
    following = emit_index_op(block, "addi", hops, block.emit_constant(1))
    first, *others = (format_counted_target(nodes[target].label, following, values) for target, values in edges)
    if len(others) == 1:
        block.emit(f"cf.cond_br {emit_less_than(block, zero, selector)}, {others[0]}, {first}")
    else:
        cases = join_with_commas([f"default: {first}", *(f"{n}: {target}" for n, target in enumerate(others, 1))])
        block.emit(f"cf.switch {emit_index_cast(block, selector, 'index', 'i32')} : i32, [{cases}]")
    return Exits(block, selector, following, edges)


def emit_graph(b: Block, cyclic: bool, max_edge_count: int) -> None:
    """Edges go anywhere, so two may reach one block, and a cycle may have several entries."""
    like = create_joined_values(b)
    nodes = [
        Node(b.create_name("^b"), b.create_name(), rename_values(b, like)) for _ in range(b.draw_integer(1 + cyclic, 4))
    ]
    last = len(nodes) - 1

    def choose_targets(ahead: int) -> list[int]:
        return [
            ahead,
            *(b.draw_integer(0 if cyclic else ahead, last) for _ in range(b.draw_integer(1, max_edge_count - 1))),
        ]

    entry = emit_branch(b.create_child(), b.emit_constant(0), nodes, choose_targets(0))
    exits = [
        emit_branch(
            b.create_child(node.params, [node.hops], may_branch=True).fill_with_statements(),
            node.hops,
            nodes,
            choose_targets(n + 1),
        )
        for n, node in enumerate(nodes[:last])
    ]

    def execute_step(env: Env) -> None:
        current: Exits | None = entry
        while current:
            current.block.run(env)
            target, values = current.edges[env[current.selector]]
            env.bind([nodes[target].hops, *nodes[target].params], [current.hops, *values])
            current = exits[target] if target < last else None

    b.emit("\n".join(entry.block.lines), execute_step)
    for n, node in enumerate(nodes):
        b.emit(f"{node.label}({node.hops}: index, {format_parameters(node.params)}):")
        b.lines += [exits[n].block.format_text()] if n < last else []
    b.values += nodes[last].params


@statement("nested", "branch")
def emit_acyclic_graph(b: Block) -> None:
    emit_graph(b, cyclic=False, max_edge_count=2)


@statement("nested", "branch")
def emit_switch_graph(b: Block) -> None:
    emit_graph(b, cyclic=False, max_edge_count=4)


@statement("nested", "branch", weight=2)
def emit_cyclic_graph(b: Block) -> None:
    emit_graph(b, cyclic=True, max_edge_count=3)


@statement("nested")
def emit_execute_region(b: Block) -> None:
    results = create_joined_values(b)
    (branch,) = create_branches(b, results, 1, may_branch=True)
    b.define_all(
        results,
        f"scf.execute_region -> ({format_types(results)}) {branch.format_region()}",
        lambda env: branch.run(env, results),
    )


@statement("nested")
def emit_several_yields(b: Block) -> None:
    results, start = create_joined_values(b), b.create_child().fill_with_statements(b.draw_integer(0, 1))
    c, labels = emit_condition(start), [b.create_name("^b"), b.create_name("^b")]
    branches = create_branches(start, results, 2, may_branch=True)
    start.emit(f"cf.cond_br {c}, {labels[1]}, {labels[0]}", select_branch(c, branches, results))
    exits = (
        f"{label}:\n" + branch.block.format_text(f"scf.yield {format_operands(branch.yielded)}")
        for label, branch in zip(labels, branches)
    )
    b.define_all(
        results, f"scf.execute_region -> ({format_types(results)}) " + start.format_region("\n".join(exits)), start.run
    )
