"""Ops that rearrange whole tensors: reshapes, concat, pad and pack."""

from __future__ import annotations

import math

from .block import Block, Semantics, statement
from .elements import emit_insert
from .linalg import emit_computed_tensor, project_shape, emit_transposed_tensor
from .machine import Env
from .operand_selection import choose_destination, choose_value, choose_where
from .sources import emit_empty, emit_extent, emit_fill, emit_scalar, emit_shared_empty, emit_size_operand, choose_type
from .values import (
    MAX_ELEMENTS,
    SHAPES,
    Shape,
    Type,
    Value,
    join_with_commas,
    linearize_point,
    list_points,
    replace_elements,
    resize_shape,
    format_types,
)


def format_reassociation(rank: int, first: int) -> list[list[int]]:
    """Of `rank` dimensions, joins `first` with the next."""
    return [[d, d + 1] if d == first else [d] for d in range(rank) if d != first + 1]


def emit_collapse_shape(b: Block, t: Value, first: int) -> Value:
    groups = format_reassociation(t.rank, first)
    type_ = Type(
        tuple(math.prod(project_shape(t.shape, group)) for group in groups),
        frozenset(d for d, group in enumerate(groups) if t.type.hidden.intersection(group)),
    )
    return b.define_temporary(
        type_, f"tensor.collapse_shape {t} {groups} : {t.type} into {type_}", lambda env: env[t.name]
    )


def emit_expand_shape(b: Block, t: Value, first: int, outer: int) -> Value:
    groups = format_reassociation(t.rank + 1, first)
    shape = (*t.shape[:first], outer, t.shape[first] // outer, *t.shape[first + 1 :])
    type_ = Type(shape, frozenset(b.choose_item(groups[d]) for d in sorted(t.type.hidden)))
    op = f"tensor.expand_shape {t} {groups} output_shape [{format_mixed_sizes(b, type_)}] : {t.type} into {type_}"
    return b.define_temporary(type_, op, lambda env: env[t.name])


def format_mixed_sizes(b: Block, type_: Type) -> str:
    return join_with_commas(emit_size_operand(b, size, d in type_.hidden) for d, size in enumerate(type_.shape))


def emit_single_use_tensor(b: Block, shape: Shape, reshapes: int = 2) -> Value:
    """A tensor made for one user, which could be computed straight into that user's destination."""
    kind = b.choose_item(["selected", "selected", "computed", "filled", "transposed", "collapsed", "expanded"])
    if kind == "selected" or not shape:
        return choose_value(b, shape)
    d = b.draw_integer(0, len(shape) - 1)
    if kind == "filled":
        value = emit_fill(b, emit_shared_empty(b, shape))
    elif kind == "transposed" and len(shape) > 1:
        value = emit_transposed_tensor(b, shape)
    elif kind == "collapsed" and reshapes and shape[d] % 2 == 0:
        value = emit_collapse_shape(
            b, emit_single_use_tensor(b, (*shape[:d], 2, shape[d] // 2, *shape[d + 1 :]), reshapes - 1), d
        )
    elif kind == "expanded" and reshapes and d + 1 < len(shape):
        joined = (*shape[:d], shape[d] * shape[d + 1], *shape[d + 2 :])
        value = emit_expand_shape(b, emit_single_use_tensor(b, joined, reshapes - 1), d, shape[d])
    else:
        value = emit_computed_tensor(b, shape)
    return b.share(value) if b.draw_bool(0.3) else value


@statement("tensor")
def emit_collapse(b: Block) -> None:
    t = choose_where(b, lambda shape: len(shape) > 1)
    b.share(emit_collapse_shape(b, t, b.draw_integer(0, t.rank - 2)))


@statement("tensor")
def emit_expand(b: Block) -> None:
    t = choose_where(b, lambda shape: 0 < len(shape) < 3)
    d = b.draw_integer(0, t.rank - 1)
    b.share(emit_expand_shape(b, t, d, 2 if t.shape[d] % 2 == 0 else 1))


@statement("tensor")
def emit_reshape(b: Block) -> None:
    t = choose_where(b, len)
    type_ = choose_type(b, b.choose_item([shape for shape in SHAPES if math.prod(shape) == t.size] or [(t.size,)]))
    sizes_type = f"tensor<{len(type_.shape)}xindex>"
    sizes = b.emit_assignment(
        f"tensor.from_elements {join_with_commas(emit_extent(b, n) for n in type_.shape)} : {sizes_type}",
        lambda env: None,
    )
    b.define(type_, f"tensor.reshape {t}({sizes}) : ({t.type}, {sizes_type}) -> {type_}", lambda env: env[t.name])


def get_placed_positions(outer: Shape, inner: Shape, corner: Shape) -> list[int]:
    return [linearize_point(outer, map(sum, zip(point, corner))) for point in list_points(inner)]


def choose_growable_tensor(b: Block) -> Shape:
    return choose_where(b, lambda shape: shape and 2 * math.prod(shape) <= MAX_ELEMENTS).shape


@statement("tensor", weight=2)
def emit_concat(b: Block) -> None:
    shape = choose_growable_tensor(b)
    d = b.draw_integer(0, len(shape) - 1)
    parts = [
        emit_single_use_tensor(b, shape),
        *(emit_single_use_tensor(b, resize_shape(shape, d, n)) for n in b.choose_item([[shape[d]], [2], [1, 1]])),
    ]
    type_ = choose_type(b, resize_shape(shape, d, sum(part.shape[d] for part in parts)))

    def evaluate_op(env: Env) -> list[int]:
        result, start = [0] * math.prod(type_.shape), 0
        for part in parts:
            corner = resize_shape((0,) * len(shape), d, start)
            result = replace_elements(result, get_placed_positions(type_.shape, part.shape, corner), env[part.name])
            start += part.shape[d]
        return result

    b.define(
        type_, f"tensor.concat dim({d}) {join_with_commas(parts)} : ({format_types(parts)}) -> {type_}", evaluate_op
    )


def emit_pad_op(b: Block, t: Value, region: str, border: Semantics, counters: list[str]) -> None:
    """`border` gives the element at the point that `counters` hold."""
    low, high = (tuple(b.choose_item([0, 0, 1, 2][: 5 - t.rank]) for _ in t.shape) for _ in range(2))
    sizes = choose_type(b, tuple(map(sum, zip(low, t.shape, high))))
    type_ = sizes._replace(hidden=sizes.hidden | t.type.hidden)
    lows = join_with_commas(b.emit_constant(n) if d in sizes.hidden else n for d, n in enumerate(low))

    def evaluate_op(env: Env) -> list[int]:
        background = []
        for point in list_points(type_.shape):
            env.update(zip(counters, point))
            background.append(border(env))
        return replace_elements(background, get_placed_positions(type_.shape, t.shape, low), env[t.name])

    b.define(type_, f"tensor.pad {t} low[{lows}] high{list(high)} {region} : {t.type} to {type_}", evaluate_op)


@statement("tensor", weight=2)
def emit_pad(b: Block) -> None:
    t, n = emit_single_use_tensor(
        b, choose_where(b, lambda shape: 0 < len(shape) < 4 and math.prod(shape) <= 16).shape
    ), emit_scalar(b)
    counters = [b.create_name() for _ in t.shape]
    region = b.create_child().format_region(
        f"tensor.yield {n} : i32", join_with_commas(f"{i}: index" for i in counters)
    )
    emit_pad_op(b, t, region, lambda env: env[n], counters)


@statement("tensor")
def emit_pack_and_unpack(b: Block) -> None:
    t = choose_where(b, lambda shape: 0 < len(shape) < 3 and math.prod(shape) <= 16)
    tiled, order = b.shuffle_copy(range(t.rank))[: b.draw_integer(1, 2)], b.shuffle_copy(range(t.rank))
    tile = tuple(b.choose_item([2, 2, 3]) if d in tiled else 1 for d in range(t.rank))
    outer = tuple(-(-size // n) for size, n in zip(t.shape, tile))
    shape = project_shape(outer, order) + project_shape(tile, tiled)
    packed_indices = [
        linearize_point(shape, [point[d] // tile[d] for d in order] + [point[d] % tile[d] for d in tiled])
        for point in list_points(t.shape)
    ]

    out, n = emit_empty(b, shape), emit_scalar(b)
    tiles = join_with_commas(
        b.emit_constant(tile[d]) if t.rank + i in out.type.hidden else tile[d] for i, d in enumerate(tiled)
    )
    tiling = f"outer_dims_perm = {order} inner_dims_pos = {tiled} inner_tiles = [{tiles}]"
    padding = f" padding_value({n} : i32)" if out.size > t.size or b.draw_bool(0.2) else ""
    packed = b.define(
        out.type,
        f"linalg.pack {t}{padding} {tiling} into {out} : {t.type} -> {out.type}",
        lambda env: replace_elements([env[n]] * out.size, packed_indices, env[t.name]),
    )
    if b.draw_bool(0.7):
        source, back = emit_insert(b, packed) if b.draw_bool(0.6) else packed, choose_destination(b, t.shape)
        b.define(
            back.type,
            f"linalg.unpack {source} {tiling} into {back} : {source.type} -> {back.type}",
            lambda env: [env[source.name][index] for index in packed_indices],
        )


@statement("tensor")
def emit_materialize(b: Block) -> None:
    """The op must bufferize in place, so nothing else may use its destination."""
    source = emit_single_use_tensor(b, choose_value(b).shape)
    out = emit_empty(b, source.shape)
    op = f"bufferization.materialize_in_destination {source} in {out} : ({source.type}, {out.type}) -> {out.type}"
    b.define(out.type, op, lambda env: env[source.name])
