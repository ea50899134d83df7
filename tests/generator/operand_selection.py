"""Choosing operands among the visible values. When none fits, one is made."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from .block import Block
from .sources import emit_new_buffer, emit_new_tensor, emit_shared_empty, choose_type
from .values import DYNAMIC_TYPE, SHAPES, Shape, Type, Value


def choose_recent(b: Block, found: Sequence[Value]) -> Value | None:
    """Chooses by the values' keys, so that the choice survives the removal of others."""
    salt = b.rng.getrandbits(32)
    candidates = found[-3:] if b.draw_bool(0.6) else found
    return max(candidates, key=lambda value: hash((salt, value.key))) if candidates else None


def choose_where(b: Block, fits: Callable[[Shape], object], buffer: bool = False) -> Value:
    found = [v for v in b.values if v.type.buffer == buffer and v.type != DYNAMIC_TYPE and fits(v.shape)]
    make = emit_new_buffer if buffer else emit_new_tensor
    return choose_recent(b, found) or make(b, b.choose_item([shape for shape in SHAPES if fits(shape)]))


def choose_value(b: Block, shape: Shape | None = None, buffer: bool = False) -> Value:
    if shape is None:
        return choose_where(b, lambda _: True, buffer)
    found = [v for v in b.values if v.type.buffer == buffer and v.shape == shape]
    return choose_recent(b, found) or (emit_new_buffer if buffer else emit_new_tensor)(b, shape)


def choose_any(b: Block) -> Value:
    """A tensor, dynamic size or not, or a memref where the block may touch memory."""
    found = [value for value in b.values if not (value.type.buffer and b.pure)]
    return choose_recent(b, found) or choose_value(b, buffer=not b.program.tensors)


def emit_cast(b: Block, value: Value, type_: Type) -> Value:
    if str(value.type) == str(type_):
        return value._replace(type=type_)
    return b.define_temporary(
        type_, f"{type_.dialect}.cast {value} : {value.type} to {type_}", lambda env: env[value.name]
    )


def choose_as(b: Block, type_: Type) -> Value:
    """A value of exactly this type, which is one that `joinable` returns."""
    if type_ == DYNAMIC_TYPE:
        found = [value for value in b.values if value.rank == 1 and not value.type.buffer]
        value = choose_recent(b, found) or emit_new_tensor(b, (2,))
    elif type_.buffer and not type_.layout:
        found = [v for v in b.values if v.type.buffer and v.shape == type_.shape and not v.type.layout]
        value = choose_recent(b, found) or emit_new_buffer(b, type_.shape)
    else:
        value = choose_value(b, type_.shape, type_.buffer)
    return emit_cast(b, value, type_)


def choose_all(b: Block, like: Iterable[Value]) -> list[Value]:
    return [choose_as(b, value.type) for value in like]


def choose_joinable_type(b: Block, type_: Type) -> Type:
    """Selects a type for a control-flow merge point."""
    if type_ == DYNAMIC_TYPE:
        return type_
    joined = choose_type(b, type_.shape, type_.buffer) if b.draw_bool(0.3) else type_
    return joined.with_any_layout() if type_.buffer and (type_.layout or b.draw_bool(0.3)) else joined


def create_joined_values(b: Block) -> list[Value]:
    """One to three new names for results or block arguments. Equal types are common, since they can be mixed up."""
    chosen = [choose_joinable_type(b, choose_any(b).type)]
    for _ in range(b.draw_integer(0, 2)):
        chosen.append(chosen[-1] if b.draw_bool(0.4) else choose_joinable_type(b, choose_any(b).type))
    return [b.create_value(type_) for type_ in chosen]


def rename_values(b: Block, values: Iterable[Value]) -> list[Value]:
    return [b.create_value(value.type) for value in values]


def choose_destination(b: Block, shape: Shape) -> Value:
    """A tensor that its user overwrites whole, so it may be undefined."""
    return choose_value(b, shape) if b.draw_bool(0.4) else emit_shared_empty(b, shape)
