"""Tensor ops inside bodies that run once for each element or tile, in no fixed order."""

from __future__ import annotations

import math
from collections.abc import Sequence

from .block import Block, Semantics, statement
from .elements import add_scalars, emit_index_op, emit_read_element
from .linalg import format_generic_head, choose_access, get_identity_access
from .machine import Env
from .operand_selection import emit_cast, choose_destination, choose_value, choose_where
from .reshapes import emit_pad_op
from .slices import create_band_window, emit_extract_slice, emit_update
from .sources import emit_extents, choose_type
from .values import Shape, join_with_commas, list_points, replace_elements, wrap_to_i32


def choose_small_shape(b: Block) -> Shape:
    return choose_where(b, lambda shape: 0 < len(shape) < 3 and math.prod(shape) <= 8).shape


def emit_element_body(body: Block, terminator: str, arguments: str = "") -> tuple[str, Semantics]:
    """Fills a body that yields one element. Returns its region, and a function that runs it."""
    body.fill_with_statements(body.draw_integer(1, 2))
    first, second = emit_read_element(body), emit_read_element(body)
    total = add_scalars(body, first, second)

    def evaluate_op(env: Env) -> int:
        body.run(env)
        return int(env[total])

    return body.format_region(f"{terminator} {total} : i32", arguments), evaluate_op


def create_indexed_body(b: Block, shape: Shape) -> tuple[str, Semantics, list[str]]:
    counters = [b.create_name() for _ in shape]
    arguments = join_with_commas(f"{i}: index" for i in counters)
    return *emit_element_body(b.create_child((), counters, pure=True), "tensor.yield", arguments), counters


def evaluate_at_each_point(env: Env, shape: Shape, counters: Sequence[str], element: Semantics) -> list[int]:
    result = []
    for point in list_points(shape):
        env.update(zip(counters, point))
        result.append(element(env))
    return result


@statement("tensor", "nested")
def emit_generate_body(b: Block) -> None:
    type_ = choose_type(b, choose_small_shape(b))
    region, element, counters = create_indexed_body(b, type_.shape)
    b.define(
        type_,
        f"tensor.generate {emit_extents(b, type_)} {region} : {type_}",
        lambda env: evaluate_at_each_point(env, type_.shape, counters, element),
    )


@statement("tensor", "nested")
def emit_pad_body(b: Block) -> None:
    t = choose_value(b, choose_small_shape(b))
    emit_pad_op(b, t, *create_indexed_body(b, t.shape))


@statement("tensor", "nested")
def emit_linalg_body(b: Block) -> None:
    shape = choose_small_shape(b)
    source, out = choose_access(b, shape), choose_destination(b, shape)
    counters, x = [b.create_name() for _ in shape], b.create_name()
    body = b.create_child((), counters, pure=True)
    body.scalars.append(x)
    body.lines += [f"{i} = linalg.index {d} : index" for d, i in enumerate(counters)]
    body.steps.append(
        lambda env: env.update({x: env[source.value.name][source.get_position(tuple(env[i] for i in counters))]})
    )
    region, element = emit_element_body(body, "linalg.yield", f"{x}: i32, {b.create_name()}: i32")
    b.define(
        out.type,
        f"{format_generic_head(len(shape), [source], [get_identity_access(out)])} {region} -> {out.type}",
        lambda env: evaluate_at_each_point(env, shape, counters, element),
    )


@statement("nested", "tensor")
def emit_affine_parallel(b: Block) -> None:
    i, iteration_count = b.create_name(), b.draw_integer(1, 3)
    region, element = emit_element_body(b.create_child((), [i], pure=True), "affine.yield")
    b.scalars.append(
        b.emit_assignment(
            f'affine.parallel ({i}) = (0) to ({iteration_count}) reduce ("addi") -> i32 {region}',
            lambda env: wrap_to_i32(sum(evaluate_at_each_point(env, (iteration_count,), [i], element))),
        )
    )


@statement("tensor", "nested", weight=2)
def emit_forall(b: Block) -> None:
    """Each thread sees only its own tile of the shared output, so there is no race."""
    t, i = choose_where(b, lambda shape: shape and shape[0] % 2 == 0), b.create_name()
    shared, size, threads = b.create_value(t.type), t.shape[0] // 2, b.choose_item([2, 2, 2, 1])
    body = b.create_child((), [i], pure=True)
    window = create_band_window(t.shape, 0, emit_index_op(body, "muli", i, b.emit_constant(size)), size)
    own = emit_extract_slice(body, b.choose_item([shared, shared, t]), window)
    body.fill_with_statements()
    part = emit_cast(body, emit_update(body, own) if b.draw_bool(0.7) else choose_value(body, own.shape), window.type)
    insertion = f"tensor.parallel_insert_slice {part} into {shared}{window} : {part.type} into {t.type}"

    def evaluate_op(env: Env) -> list[int]:
        result: list[int] = env[t.name]
        env[shared.name] = result
        for env[i] in range(threads):
            body.run(env)
            result = replace_elements(result, window.get_positions(env), env[part.name])
        return result

    region = body.format_region(f"scf.forall.in_parallel {{\n  {insertion}\n}}")
    b.define(t.type, f"scf.forall ({i}) in ({threads}) shared_outs({shared} = {t}) -> ({t.type}) {region}", evaluate_op)
