"""Vector transfers along the last dimension: whole, partial, masked and out of bounds."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from .block import Block, statement
from .elements import emit_index, emit_dynamic_index
from .machine import Env
from .operand_selection import choose_where
from .sources import emit_scalar
from .values import Value, join_with_commas, linearize_point, replace_elements


class Transfer(NamedTuple):
    tensor: Value
    indices: str
    attributes: str
    lanes: Callable[[Env], dict[int, int]]  # from each active lane to its element's position


def choose_transfer(b: Block, width: int, mask: str) -> Transfer:
    t = choose_where(b, len)
    in_bounds = b.draw_bool(0.7) and width <= t.shape[-1]
    at = [*(emit_index(b, size - 1) for size in t.shape[:-1]), emit_index(b, t.shape[-1] - (width if in_bounds else 1))]

    def get_active_lanes(env: Env) -> dict[int, int]:
        start = linearize_point(t.shape, (env[i] for i in at))
        count = min(env[mask] if mask else width, t.shape[-1] - env[at[-1]])
        return {lane: start + lane for lane in range(count)}

    return Transfer(t, join_with_commas(at), f"{{in_bounds = [{str(in_bounds).lower()}]}}", get_active_lanes)


def emit_mask(b: Block, width: int) -> str:
    count = emit_dynamic_index(b, width)
    return b.emit_assignment(f"vector.create_mask {count} : vector<{width}xi1>", lambda env: env[count])


def move_vector(b: Block, width: int, read_mask: str = "", write_mask: str = "", as_region: bool = False) -> None:
    source, target = choose_transfer(b, width, read_mask), choose_transfer(b, width, write_mask)
    padding, vector_type, t = emit_scalar(b), f"vector<{width}xi32>", target.tensor

    def format_masked(head: str, tail: str, mask: str, result: object) -> str:
        if mask and as_region:
            return f"vector.mask {mask} {{ {head} {tail} }} : vector<{width}xi1> -> {result}"
        return f"{head}{mask and ', ' + mask} {tail}"

    def run_read(env: Env) -> list[int]:
        lanes = source.lanes(env)
        return replace_elements([env[padding]] * width, lanes, (env[source.tensor.name][at] for at in lanes.values()))

    def run_write(env: Env) -> list[int]:
        lanes = target.lanes(env)
        return replace_elements(env[t.name], lanes.values(), (env[vector][lane] for lane in lanes))

    vector = b.emit_assignment(
        format_masked(
            f"vector.transfer_read {source.tensor}[{source.indices}], {padding}",
            f"{source.attributes} : {source.tensor.type}, {vector_type}",
            read_mask,
            vector_type,
        ),
        run_read,
    )
    b.define(
        t.type,
        format_masked(
            f"vector.transfer_write {vector}, {t}[{target.indices}]",
            f"{target.attributes} : {vector_type}, {t.type}",
            write_mask,
            t.type,
        ),
        run_write,
    )


@statement("tensor", weight=2)
def emit_transfer(b: Block) -> None:
    move_vector(b, b.choose_item([2, 4, 4]))


@statement("tensor")
def emit_mask_operand(b: Block, as_region: bool = False) -> None:
    width = b.choose_item([2, 4, 4])
    move_vector(b, width, emit_mask(b, width) if b.draw_bool(0.4) else "", emit_mask(b, width), as_region)


@statement("tensor")
def emit_mask_region(b: Block) -> None:
    emit_mask_operand(b, as_region=True)
