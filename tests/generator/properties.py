"""What a new buffer must preserve: alignment, memory space, aliasing, layout, element size and iteration order."""

from __future__ import annotations

import math

from .block import Block, statement
from .buffers import emit_random_buffer, emit_subview_op
from .elements import add_scalars, emit_index, emit_observe, print_scalar, read_at, read_from, emit_dynamic_index
from .linalg import (
    Access,
    emit_combining_generic,
    format_generic_head,
    format_ins_outs,
    project_shape,
    get_identity_access,
)
from .machine import Env
from .outlining import call_outlined
from .operand_selection import emit_cast, choose_destination, choose_value, choose_where
from .slices import create_band_window, emit_insert_slice, choose_window, emit_extract_slice
from .sources import emit_allocation, emit_empty, fill_buffer, emit_fill, emit_scalar, choose_type
from .values import SHAPES, Type, UnrankedMemref, Value, format_operands, list_points, replace_elements, wrap_to_i32


@statement("effect")
def emit_aligned_buffer(b: Block) -> None:
    """The buffer is local or a callee's result, and an unaligned one of its shape is no longer live."""
    type_, alignment = choose_type(b, b.choose_item(SHAPES), buffer=True), b.choose_item([128, 256, 4096])

    def create_aligned(block: Block) -> Value:
        return fill_buffer(block, emit_allocation(block, type_.shape, "alloc", f"{{alignment = {alignment}}}", type_))

    def build_callee(body: Block, params: list[Value]) -> list[Value]:
        if body.draw_bool(0.6):  # a second return, which is never taken
            early, early_label, late_label = body.create_child(), body.create_name("^b"), body.create_name("^b")
            element = read_from(body, params[0])
            never = body.emit_assignment(
                f"arith.cmpi ne, {element}, {read_from(body, params[0])} : i32", lambda env: False
            )
            region = early.format_text(f"return {format_operands([create_aligned(early)])}")
            body.emit(f"cf.cond_br {never}, {early_label}, {late_label}\n{early_label}:\n{region}\n{late_label}:")
        return [create_aligned(body)]

    splat = fill_buffer(b, emit_allocation(b, type_.shape))
    print_scalar(b, read_from(b, splat))
    m = call_outlined(b, [splat], build_callee)[0] if b.draw_bool(0.7) else create_aligned(b)
    address, misalignment = b.create_name(), b.create_name()
    b.emit(f"{address} = memref.extract_aligned_pointer_as_index {m} : {m.type} -> index")
    b.emit(f"{misalignment} = arith.remui {address}, {b.emit_constant(alignment)} : index")
    print_scalar(b, b.emit_assignment(f"arith.index_cast {misalignment} : index to i32", lambda env: 0))
    emit_observe(b, m)


@statement("effect")
def emit_aliased_results(b: Block) -> None:
    """A callee returns its own buffer and a view of it, so a store through one is visible through the other."""

    def create_aliases(body: Block, _: list[Value]) -> list[Value]:
        m = emit_random_buffer(body)
        if body.draw_bool(0.3):
            return [m, emit_subview_op(body, m, choose_window(body, m.shape))]
        return [
            m,
            emit_cast(body, m, body.choose_item([m.type.with_any_layout(), UnrankedMemref(m.shape, buffer=True)])),
        ]

    whole_buffer, alias = call_outlined(b, [], create_aliases)
    if isinstance(alias.type, UnrankedMemref):
        alias = emit_cast(b, alias, whole_buffer.type)
    first, second = b.shuffle_copy([whole_buffer, alias])
    fill_buffer(b, first)
    emit_observe(b, second)


@statement("tensor", "effect")
def emit_result_in_memory_space(b: Block) -> None:
    """A public function returns a tensor from memory space 1, and also inserts it in one from the default space."""

    def create_result(body: Block, _: list[Value]) -> list[Value]:
        outer = emit_fill(body, emit_empty(body, (8,)))
        type_ = Type((4,))
        part = emit_fill(
            body,
            body.define_temporary(
                type_, f"bufferization.alloc_tensor() {{memory_space = 1}} : {type_}", lambda env: None
            ),
        )
        print_scalar(
            body,
            read_from(
                body,
                emit_insert_slice(body, part, outer, create_band_window(outer.shape, 0, body.draw_integer(0, 4), 4)),
            ),
        )
        body.program.directives.append(rf"OUTPUT-HAS: func @{body.function.name}\(.*memref<4xi32(, strided<.*>)?, 1>")
        return [
            emit_combining_generic(
                body,
                part.shape,
                [get_identity_access(part), get_identity_access(part)],
                get_identity_access(part),
                body.draw_bool(0.5),
            )
        ]

    emit_observe(b, call_outlined(b, [], create_result, is_private=False)[0])


@statement("tensor")
def emit_gather_and_scatter(b: Block) -> None:
    """Both need unit stride, and the base comes from, or is inserted in, a slice that may lack it."""
    t = choose_where(b, lambda shape: shape in ((8,), (4, 2), (4, 4)))
    window = (
        create_band_window(t.shape, 0, 0, 4, 2)
        if t.rank == 1
        else create_band_window(t.shape, 1, emit_index(b, 1), 1)._replace(kept=(0,))
    )
    base = emit_extract_slice(b, t, window) if b.draw_bool(0.4) else emit_fill(b, emit_empty(b, (4,), window.type))
    zero = b.emit_constant(0)
    read, written = ([*b.shuffle_copy(range(4))[:2]] for _ in range(2))
    values, lane_count = [b.draw_integer(0, 99), b.draw_integer(0, 99)], emit_dynamic_index(b, 2)
    mask = b.emit_assignment(f"vector.create_mask {lane_count} : vector<2xi1>", lambda env: None)
    read_indices, write_indices, vector = (
        b.emit_assignment(f"arith.constant dense<{data}> : vector<2xi32>", lambda env: values)
        for data in (read, written, values)
    )
    types = f"{base.type}, vector<2xi32>, vector<2xi1>, vector<2xi32>"
    lanes = vector
    if b.draw_bool(0.5):
        lanes = b.emit_assignment(
            f"vector.gather {base}[{zero}] [{read_indices}], {mask}, {vector} : {types} into vector<2xi32>",
            lambda env: [env[base.name][at] for at in read[: env[lane_count]]] + values[env[lane_count] :],
        )
        b.scalars.append(
            b.emit_assignment(f"vector.extract {lanes}[0] : i32 from vector<2xi32>", lambda env: env[lanes][0])
        )
    part = base
    if b.draw_bool(0.7):
        op = f"vector.scatter {base}[{zero}] [{write_indices}], {mask}, {vector} : {types} -> {base.type}"
        part = b.define_temporary(
            base.type,
            op,
            lambda env: replace_elements(env[base.name], written[: env[lane_count]], values[: env[lane_count]]),
        )
    b.share(emit_insert_slice(b, part, t, window))


@statement("tensor", "effect")
def emit_body_with_effects(b: Block) -> None:
    """The body hashes its inputs into a memref, which shows the order of the iterations. An elementwise op follows."""
    shape = choose_where(b, lambda shape: len(shape) > 1 and math.prod(shape) <= 16).shape
    loops = b.shuffle_copy(range(len(shape))) if b.draw_bool(0.3) else list(reversed(range(len(shape))))
    source, out = Access(choose_value(b, project_shape(shape, loops)), loops), choose_destination(b, shape)
    digest, x, body = fill_buffer(b, emit_allocation(b, ())), b.create_name(), b.create_child()
    old, factor = read_at(body, digest), b.emit_constant(31, "i32")
    scaled = body.emit_assignment(f"arith.muli {old}, {factor} : i32", lambda env: wrap_to_i32(env[old] * 31))
    new = add_scalars(body, scaled, x)
    body.emit(f"memref.store {new}, {digest}[] : {digest.type}", lambda env: env[digest.name].write([env[new]]))
    doubled = add_scalars(body, x, x)

    def run_generic(env: Env) -> list[int]:
        result = []
        for point in list_points(shape):
            env[x] = env[source.value.name][source.get_position(point)]
            body.run(env)
            result.append(env[doubled])
        return result

    region = body.format_region(f"linalg.yield {doubled} : i32", f"{x}: i32, {b.create_name()}: i32")
    mapped = b.define_temporary(
        out.type,
        f"{format_generic_head(len(shape), [source], [get_identity_access(out)])} {region} -> {out.type}",
        run_generic,
    )
    result = choose_destination(b, shape)
    b.define(
        result.type,
        f"linalg.add {format_ins_outs([mapped, mapped], result)} -> {result.type}",
        lambda env: [wrap_to_i32(2 * element) for element in env[mapped.name]],
    )
    emit_observe(b, digest)


@statement("effect")
def emit_vector_elements(b: Block) -> None:
    """Two buffers of vectors are live at once. LLVM pads the vectors, so a wrong size makes the buffers overlap."""
    width, length = b.choose_item([3, 5, 6]), b.choose_item([8, 11, 16])
    vector_type = f"vector<{width}xi32>"
    buffer_type, buffers = f"memref<{length}x{vector_type}>", [(b.create_name(), emit_scalar(b)) for _ in range(2)]
    for name, element in buffers:
        vector, i = b.create_name(), b.create_name()
        b.emit(
            f"{name} = memref.alloc() : {buffer_type}\n"
            f"{vector} = vector.broadcast {element} : i32 to {vector_type}\n"
            f"scf.for {i} = {b.emit_constant(0)} to {b.emit_constant(length)} step {b.emit_constant(1)} {{\n"
            f"  memref.store {vector}, {name}[{i}] : {buffer_type}\n}}"
        )

    def print_lane(name: str, element: str) -> None:
        vector = b.emit_assignment(
            f"memref.load {name}[{b.emit_constant(b.choose_item([0, length - 1]))}] : {buffer_type}", lambda env: None
        )
        lane = b.emit_assignment(
            f"vector.extract {vector}[{width - 1}] : i32 from {vector_type}", lambda env: env[element]
        )
        print_scalar(b, lane)

    for name, element in buffers:
        print_lane(name, element)
