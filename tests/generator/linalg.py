"""Structured ops on tensors. Each is a loop nest over operands with indexing maps."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .block import Block, Semantics, statement
from .machine import Env
from .operand_selection import emit_cast, choose_destination, choose_value, choose_where
from .sources import emit_fill
from .values import (
    MAX_ELEMENTS,
    Shape,
    Value,
    join_with_commas,
    linearize_point,
    format_operands,
    list_points,
    wrap_to_i32,
)

Payload = Callable[..., Any]  # from the inputs' elements and the output's old one to its new one
BINARY: dict[str, Payload] = {"add": lambda x, y, _: x + y, "sub": lambda x, y, _: x - y, "mul": lambda x, y, _: x * y}


class Access(NamedTuple):
    """An operand whose dimensions follow these loops, backwards if `mirrored`."""

    value: Value
    loops: Sequence[int]
    mirrored: bool = False

    def get_position(self, point: Shape) -> int:
        forwards = linearize_point(self.value.shape, (point[loop] for loop in self.loops))
        return self.value.size - 1 - forwards if self.mirrored else forwards

    def affine_map(self, rank: int) -> str:
        results = (
            f"{size - 1} - d{loop}" if self.mirrored else f"d{loop}" for loop, size in zip(self.loops, self.value.shape)
        )
        return f"affine_map<({join_with_commas(f'd{loop}' for loop in range(rank))}) -> ({join_with_commas(results)})>"


def get_identity_access(value: Value) -> Access:
    return Access(value, range(value.rank))


def project_shape(domain: Shape, loops: Sequence[int]) -> Shape:
    return tuple(domain[loop] for loop in loops)


def evaluate_loop_nest(domain: Shape, inputs: Sequence[Access], out: Access, payload: Payload) -> Semantics:
    def evaluate_op(env: Env) -> list[int]:
        result = list(env[out.value.name])
        for point in list_points(domain):
            at = out.get_position(point)
            result[at] = wrap_to_i32(payload(*(env[i.value.name][i.get_position(point)] for i in inputs), result[at]))
        return result

    return evaluate_op


def format_ins_outs(inputs: Sequence[Value], out: Value) -> str:
    return f"ins({format_operands(inputs)}) outs({format_operands([out])})"


def format_static_ins_outs(b: Block, inputs: Sequence[Access], out: Access) -> str:
    """For the ops that require a loop's size to be static in all operands or in none."""
    hidden_loops = {out.loops[d] for d in out.value.type.hidden}
    hidden = [frozenset(d for d, loop in enumerate(i.loops) if loop in hidden_loops) for i in inputs]
    return format_ins_outs(
        [emit_cast(b, i.value, i.value.type._replace(hidden=h)) for i, h in zip(inputs, hidden)], out.value
    )


def format_generic_head(rank: int, inputs: Sequence[Access], outs: Sequence[Access]) -> str:
    maps = join_with_commas(access.affine_map(rank) for access in [*inputs, *outs])
    kinds = join_with_commas('"parallel"' if loop in outs[0].loops else '"reduction"' for loop in range(rank))
    return (
        f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
        f" ins({format_operands([i.value for i in inputs])}) outs({format_operands([out.value for out in outs])})"
    )


def choose_access(b: Block, domain: Shape) -> Access:
    """Mostly the identity; otherwise a mirror image, a transposition or a broadcast."""
    kind, loops = b.choose_item(["same"] * 5 + ["mirrored", "permuted", "broadcast"]), list(range(len(domain)))
    if kind in ("permuted", "broadcast"):
        loops = b.shuffle_copy(loops)[kind == "broadcast" :]
    return Access(choose_value(b, project_shape(domain, loops)), loops, kind == "mirrored")


def emit_combining_generic(b: Block, domain: Shape, inputs: Sequence[Access], out: Access, accumulate: bool) -> Value:
    x, y, z, p, q, r = (b.create_name() for _ in range(6))
    op = (
        f"{format_generic_head(len(domain), inputs, [out])} {{\n^bb0({x}: i32, {y}: i32, {z}: i32):\n"
        f"  {p} = arith.addi {x}, {x} : i32\n  {q} = arith.addi {p}, {y} : i32\n"
        f"  {r} = arith.addi {q}, {z if accumulate else x} : i32\n  linalg.yield {r} : i32\n}} -> {out.value.type}"
    )
    evaluate = evaluate_loop_nest(domain, inputs, out, lambda i, j, k: 2 * i + j + (k if accumulate else i))
    return b.define_temporary(out.value.type, op, evaluate)


def emit_computed_tensor(b: Block, shape: Shape) -> Value:
    inputs = [choose_access(b, shape), choose_access(b, shape)]
    return emit_combining_generic(b, shape, inputs, get_identity_access(choose_destination(b, shape)), accumulate=False)


def emit_transposed_tensor(b: Block, shape: Shape) -> Value:
    order = b.shuffle_copy(range(len(shape)))
    order = order[::-1] if order == sorted(order) else order
    loops = [order.index(d) for d in range(len(shape))]
    source, out = Access(choose_value(b, project_shape(shape, loops)), loops), choose_destination(b, shape)
    return b.define_temporary(
        out.type,
        f"linalg.transpose {format_static_ins_outs(b, [source], get_identity_access(out))} permutation = {order}",
        evaluate_loop_nest(shape, [source], get_identity_access(out), lambda x, _: x),
    )


@statement("tensor", weight=5)
def emit_generic(b: Block, into: Value | None = None, source: Value | None = None) -> Value:
    shape, accumulate = (into or choose_value(b)).shape, b.draw_bool(0.4)
    inputs = [get_identity_access(source) if source else choose_access(b, shape), choose_access(b, shape)]
    out = into or (choose_value(b, shape) if accumulate else choose_destination(b, shape))
    return b.share(emit_combining_generic(b, shape, inputs, get_identity_access(out), accumulate))


@statement("tensor")
def emit_two_results(b: Block) -> None:
    shape = choose_value(b).shape
    source, outs = choose_access(b, shape), [
        get_identity_access(choose_destination(b, shape)),
        get_identity_access(choose_value(b, shape)),
    ]
    results = [b.create_value(out.value.type) for out in outs]
    x, y, z, total = (b.create_name() for _ in range(4))
    first = evaluate_loop_nest(shape, [source, outs[1]], outs[0], BINARY["add"])
    second = evaluate_loop_nest(shape, [source], outs[1], lambda n, _: n)
    op = (
        f"{format_generic_head(len(shape), [source], outs)} {{\n^bb0({x}: i32, {y}: i32, {z}: i32):\n"
        f"  {total} = arith.addi {x}, {z} : i32\n  linalg.yield {total}, {x} : i32, i32\n"
        f"}} -> ({join_with_commas(result.type for result in results)})"
    )
    b.define_all(results, op, lambda env: env.update({results[0].name: first(env), results[1].name: second(env)}))


@statement("tensor", weight=2)
def emit_elementwise(b: Block) -> None:
    left, name = choose_value(b), b.choose_item(list(BINARY))
    right, out = choose_value(b, left.shape), choose_destination(b, left.shape)
    op = f"linalg.{name} {format_ins_outs([left, right], out)} -> {out.type}"
    if b.draw_bool(0.4):
        inputs = [get_identity_access(left), get_identity_access(right)]
        op = f"linalg.map {{ arith.{name}i }} {format_static_ins_outs(b, inputs, get_identity_access(out))}"
    b.define(
        out.type,
        op,
        evaluate_loop_nest(
            out.shape, [get_identity_access(left), get_identity_access(right)], get_identity_access(out), BINARY[name]
        ),
    )


@statement("tensor")
def emit_copy_tensor(b: Block) -> None:
    source = choose_value(b)
    out = choose_destination(b, source.shape)
    copies = [
        (out.type, f"linalg.copy {format_ins_outs([source], out)} -> {out.type}"),
        (source.type, f"bufferization.alloc_tensor() copy({source}) : {source.type}"),
    ]
    b.define(*b.choose_item(copies), lambda env: env[source.name])


@statement("tensor")
def emit_overwrite(b: Block) -> None:
    b.share(emit_fill(b, choose_value(b)))


@statement("tensor", weight=2)
def emit_transpose(b: Block) -> None:
    b.share(emit_transposed_tensor(b, choose_where(b, lambda shape: len(shape) > 1).shape[::-1]))


@statement("tensor")
def emit_broadcast(b: Block) -> None:
    source = choose_where(b, lambda shape: len(shape) < 3 and 2 * math.prod(shape) <= MAX_ELEMENTS)
    added = b.draw_integer(0, source.rank)
    out = choose_destination(b, (*source.shape[:added], 2, *source.shape[added:]))
    access = Access(source, [loop for loop in range(out.rank) if loop != added])
    b.define(
        out.type,
        f"linalg.broadcast {format_static_ins_outs(b, [access], get_identity_access(out))} dimensions = [{added}]",
        evaluate_loop_nest(out.shape, [access], get_identity_access(out), lambda x, _: x),
    )


@statement("tensor")
def emit_reduce(b: Block) -> None:
    source = choose_where(b, len)
    removed = b.draw_integer(0, source.rank - 1)
    loops = [loop for loop in range(source.rank) if loop != removed]
    out = Access(choose_value(b, project_shape(source.shape, loops)), loops)
    if b.draw_bool(0.5):
        b.share(
            emit_combining_generic(
                b, source.shape, [get_identity_access(source), choose_access(b, source.shape)], out, accumulate=True
            )
        )
    else:
        ins_outs = format_static_ins_outs(b, [get_identity_access(source)], out)
        op = f"linalg.reduce {{ arith.addi }} {ins_outs} dimensions = [{removed}]"
        b.define(out.value.type, op, evaluate_loop_nest(source.shape, [get_identity_access(source)], out, int.__add__))


@statement("tensor", weight=2)
def emit_matmul(b: Block) -> None:
    left = choose_where(b, lambda shape: len(shape) == 2 and max(shape) <= 8)
    (rows, inner), columns = left.shape, b.choose_item([2, 4])
    right, out = choose_value(b, (inner, columns)), choose_value(b, (rows, columns))
    inputs = [Access(left, [0, 2]), Access(right, [2, 1])]
    b.define(
        out.type,
        f"linalg.matmul {format_ins_outs([left, right], out)} -> {out.type}",
        evaluate_loop_nest((rows, columns, inner), inputs, get_identity_access(out), lambda x, y, z: z + x * y),
    )
