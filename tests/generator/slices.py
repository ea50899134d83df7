"""Slices of tensors: strided, rank-reducing, at run-time offsets, disjoint and overlapping."""

from __future__ import annotations

from typing import NamedTuple

from .block import Block, statement
from .elements import emit_index, emit_insert
from .linalg import emit_generic
from .machine import Env
from .operand_selection import emit_cast, choose_destination, choose_where
from .reshapes import emit_single_use_tensor
from .sources import emit_fill, emit_size_operand, choose_type
from .values import Shape, Type, Value, join_with_commas, linearize_point, list_points, replace_elements, resize_shape


class Window(NamedTuple):
    """A slice of a tensor or memref of shape `whole`. Operands are literal numbers or SSA names."""

    whole: Shape
    offsets: tuple[int | str, ...]
    sizes: Shape
    strides: Shape
    size_operands: tuple[int | str, ...]
    kept: tuple[int, ...]  # the dimensions that a rank reduction leaves

    def __str__(self) -> str:
        return " ".join(f"[{join_with_commas(items)}]" for items in (self.offsets, self.size_operands, self.strides))

    @property
    def type(self) -> Type:
        hidden = frozenset(i for i, d in enumerate(self.kept) if isinstance(self.size_operands[d], str))
        return Type(tuple(self.sizes[d] for d in self.kept), hidden)

    def get_positions(self, env: Env) -> list[int]:
        corner = [env[offset] if isinstance(offset, str) else offset for offset in self.offsets]
        return [
            linearize_point(self.whole, (start + i * stride for start, i, stride in zip(corner, point, self.strides)))
            for point in list_points(self.sizes)
        ]


def choose_offset(b: Block, maximum: int) -> int | str:
    return emit_index(b, maximum) if b.draw_bool(0.4) else b.draw_integer(0, maximum)


def choose_window(b: Block, whole: Shape) -> Window:
    sizes = tuple(b.choose_item([n for n in (1, 2, 2, 4, size // 2, size) if 0 < n <= size]) for size in whole)
    strides = tuple(b.choose_item([s for s in (1, 1, 1, 2, 3) if (n - 1) * s < size]) for n, size in zip(sizes, whole))
    offsets = tuple(choose_offset(b, size - 1 - (n - 1) * s) for size, n, s in zip(whole, sizes, strides))
    reduced = b.draw_bool(0.7)
    kept = tuple(d for d, n in enumerate(sizes) if n > 1 or not reduced)
    hidden = choose_type(b, sizes).hidden.intersection(kept)
    size_operands = tuple(emit_size_operand(b, n, d in hidden) for d, n in enumerate(sizes))
    return Window(whole, offsets, sizes, strides, size_operands, kept)


def create_band_window(whole: Shape, d: int, offset: int | str, size: int, stride: int = 1) -> Window:
    """Creates a window that covers every dimension fully, except `d`."""
    sizes, dimensions = resize_shape(whole, d, size), tuple(range(len(whole)))
    offsets = tuple(offset if i == d else 0 for i in dimensions)
    return Window(whole, offsets, sizes, resize_shape((1,) * len(whole), d, stride), sizes, dimensions)


def emit_extract_slice(b: Block, t: Value, window: Window) -> Value:
    return b.define(
        window.type,
        f"tensor.extract_slice {t}{window} : {t.type} to {window.type}",
        lambda env: [env[t.name][position] for position in window.get_positions(env)],
    )


def emit_insert_slice(b: Block, part: Value, t: Value, window: Window) -> Value:
    source = emit_cast(b, part, window.type)
    return b.define_temporary(
        t.type,
        f"tensor.insert_slice {source} into {t}{window} : {source.type} into {t.type}",
        lambda env: replace_elements(env[t.name], window.get_positions(env), env[source.name]),
    )


def emit_update(b: Block, t: Value) -> Value:
    kind = b.choose_item(["insert", "generic", "generic", "fill", "tile"])
    if kind == "tile" and t.rank:
        return emit_tile(b, t)
    return emit_insert(b, t) if kind == "insert" else b.share(emit_fill(b, t)) if kind == "fill" else emit_generic(b, t)


@statement("tensor", weight=3)
def extract_slice(b: Block) -> None:
    t = choose_where(b, len)
    emit_extract_slice(b, t, choose_window(b, t.shape))


@statement("tensor", weight=3)
def insert_slice(b: Block) -> None:
    t = choose_where(b, len)
    window = choose_window(b, t.shape)
    b.share(emit_insert_slice(b, emit_single_use_tensor(b, window.type.shape), t, window))


@statement("tensor", weight=4)
def emit_tile(b: Block, into: Value | None = None) -> Value:
    t = into or choose_where(b, len)
    window = choose_window(b, t.shape)
    return b.share(emit_insert_slice(b, emit_update(b, emit_extract_slice(b, t, window)), t, window))


@statement("tensor", weight=3)
def emit_two_slices(b: Block) -> None:
    """Two slices of one size, which may be disjoint, interleaved, overlapping or equal."""
    t = choose_where(b, lambda shape: max(shape, default=0) > 1)
    d = t.shape.index(max(t.shape))
    size = b.choose_item([t.shape[d] // 2, 2])
    strides = [b.choose_item([1, 1, 2]) if 2 * size <= t.shape[d] else 1 for _ in range(2)]
    first, second = (
        create_band_window(t.shape, d, choose_offset(b, t.shape[d] - 1 - (size - 1) * s), size, s) for s in strides
    )
    read, written = emit_extract_slice(b, t, first), emit_extract_slice(b, t, second)
    kind = b.choose_item(["move", "compute", "update", "swap"])
    part = (
        emit_generic(b, written, read) if kind == "compute" else emit_update(b, written) if kind == "update" else read
    )
    result = emit_insert_slice(b, part, t, second)
    b.share(emit_insert_slice(b, written, result, first) if kind == "swap" else result)
    b.share(read)


@statement("tensor", weight=2)
def emit_assemble(b: Block) -> None:
    """Covers a tensor, which may start undefined, with two slices: halves, or even and odd elements."""
    shape = choose_where(b, lambda shape: any(size % 2 == 0 for size in shape)).shape
    d = b.choose_item([d for d, size in enumerate(shape) if size % 2 == 0])
    half, stride = shape[d] // 2, b.choose_item([1, 1, 2])
    windows = b.shuffle_copy(
        create_band_window(shape, d, offset, half, stride) for offset in (0, half if stride == 1 else 1)
    )
    early = [emit_single_use_tensor(b, window.sizes) if b.draw_bool(0.5) else None for window in windows]
    result = choose_destination(b, shape)
    for part, window in zip(early, windows):
        result = emit_insert_slice(b, part or emit_single_use_tensor(b, window.sizes), result, window)
    b.share(result)
