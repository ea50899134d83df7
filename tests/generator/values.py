"""Types and SSA values. All elements are i32, and all data lie in row-major order."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Shape = tuple[int, ...]
SHAPES: list[Shape] = [(2,), (4,), (4,), (4,), (8,), (8,), (2, 2), (2, 4), (2, 4), (4, 2), (4, 4), (2, 2, 2)]
MAX_ELEMENTS = 32


class Layout(NamedTuple):
    """None stands for `?`."""

    strides: tuple[int | None, ...]
    offset: int | None

    def __str__(self) -> str:
        return f"strided<[{join_with_commas(self.strides)}], offset: {self.offset}>".replace("None", "?")


class Type(NamedTuple):
    """The generator knows the size of the dimensions in `hidden`, but the program declares them as `?`."""

    shape: Shape
    hidden: frozenset[int] = frozenset()
    buffer: bool = False
    layout: Layout | None = None

    def __str__(self) -> str:
        body = "".join("?x" if d in self.hidden else f"{n}x" for d, n in enumerate(self.shape)) + "i32"
        return f"{self.dialect}<{body}{f', {self.layout}' if self.layout else ''}>"

    @property
    def dialect(self) -> str:
        return "memref" if self.buffer else "tensor"

    def with_any_layout(self) -> Type:
        return self._replace(layout=Layout((None,) * len(self.shape), None))


class UnrankedMemref(Type):
    """Only for values that no other statement can select."""

    def __str__(self) -> str:
        return "memref<*xi32>"


class AsyncToken(Type):
    def __str__(self) -> str:
        return "!async.token"


class AsyncValue(Type):
    def __str__(self) -> str:
        return "!async.value<i32>"


# A vector of at least one element, whose length is known only at run time.
DYNAMIC_TYPE = Type((-1,), frozenset({0}))


class Value(NamedTuple):
    name: str
    type: Type
    key: int  # stays the same when the reducer drops other statements

    def __str__(self) -> str:
        return self.name

    @property
    def shape(self) -> Shape:
        return self.type.shape

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)


def join_with_commas(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def format_types(values: Iterable[Value]) -> str:
    return join_with_commas(value.type for value in values)


def format_operands(values: Sequence[Value]) -> str:
    return f"{join_with_commas(values)} : {format_types(values)}"


def format_parameters(values: Iterable[Value]) -> str:
    return join_with_commas(f"{value}: {value.type}" for value in values)


def resize_shape(shape: Shape, dimension: int, size: int) -> Shape:
    return (*shape[:dimension], size, *shape[dimension + 1 :])


@functools.cache
def list_points(shape: Shape) -> list[Shape]:
    return list(itertools.product(*map(range, shape)))


def linearize_point(shape: Shape, point: Iterable[int]) -> int:
    position = 0
    for size, coordinate in zip(shape, point, strict=True):
        assert 0 <= coordinate < size
        position = position * size + coordinate
    return position


def wrap_to_i32(n: int) -> int:
    return (n + (1 << 31)) % (1 << 32) - (1 << 31)


def replace_elements(data: Sequence[int], positions: Iterable[int], part: Iterable[int]) -> list[int]:
    result = list(data)
    for position, n in zip(positions, part, strict=True):
        result[position] = n
    return result
