"""Single elements: reading and writing them, and the indices and conditions that derive from them."""

from __future__ import annotations

from collections.abc import Callable

from .block import Block, statement
from .machine import Env, get_contents
from .operand_selection import emit_cast, choose_joinable_type, choose_value, choose_any, choose_as
from .sources import emit_scalar
from .values import DYNAMIC_TYPE, Value, join_with_commas, linearize_point, replace_elements, wrap_to_i32


def emit_dim(b: Block, value: Value, d: int) -> str:
    op = f"{value.type.dialect}.dim {value}, {b.emit_constant(d)} : {value.type}"
    return b.emit_assignment(op, lambda env: len(env[value.name]) if value.type == DYNAMIC_TYPE else value.shape[d])


def emit_remainder(b: Block, n: str, modulus: str, type_: str = "index") -> str:
    return b.emit_assignment(f"arith.remui {n}, {modulus} : {type_}", lambda env: env[n] % 2**32 % env[modulus])


def emit_index_op(b: Block, op: str, left: str, right: str) -> str:
    meanings: dict[str, Callable[[int, int], int]] = {
        "addi": int.__add__,
        "subi": int.__sub__,
        "muli": int.__mul__,
        "minsi": min,
    }
    return b.emit_assignment(f"arith.{op} {left}, {right} : index", lambda env: meanings[op](env[left], env[right]))


def emit_less_than(b: Block, left: str, right: str) -> str:
    return b.emit_assignment(f"arith.cmpi slt, {left}, {right} : index", lambda env: env[left] < env[right])


def emit_index_cast(b: Block, n: str, source: str, target: str) -> str:
    return b.emit_assignment(f"arith.index_cast {n} : {source} to {target}", lambda env: env[n])


def emit_index(b: Block, maximum: int) -> str:
    """An index from 0 to `maximum`: a constant, or one that varies with an enclosing loop."""
    constant, counter = b.emit_constant(b.draw_integer(0, maximum)), b.choose_item(b.counters or [""])
    if b.draw_bool(0.6) and counter and maximum:
        return emit_remainder(b, emit_index_op(b, "addi", counter, constant), b.emit_constant(maximum + 1))
    return constant


def emit_indices(b: Block, value: Value) -> tuple[str, Callable[[Env], int]]:
    if value.type == DYNAMIC_TYPE:
        i = emit_remainder(b, emit_index(b, 7), emit_dim(b, value, 0))
        return i, lambda env: int(env[i])
    at = [emit_index(b, size - 1) for size in value.shape]
    return join_with_commas(at), lambda env: linearize_point(value.shape, (env[i] for i in at))


def read_op(value: Value, at: str) -> str:
    return f"{'memref.load' if value.type.buffer else 'tensor.extract'} {value}[{at}] : {value.type}"


def emit_read(b: Block, value: Value, text: str, at: Callable[[Env], int]) -> str:
    def evaluate_op(env: Env) -> int:
        content = env[value.name]
        return int(content.create_subview([at(env)]).read()[0] if value.type.buffer else content[at(env)])

    return b.emit_assignment(read_op(value, text), evaluate_op)


def read_at(b: Block, value: Value, *indices: str) -> str:
    return emit_read(
        b, value, join_with_commas(indices), lambda env: linearize_point(value.shape, (env[i] for i in indices))
    )


def read_from(b: Block, value: Value) -> str:
    return emit_read(b, value, *emit_indices(b, value))


@statement(weight=3)
def emit_read_element(b: Block) -> str:
    b.scalars.append(read_from(b, choose_any(b)))
    return b.scalars[-1]


def add_scalars(b: Block, left: str, right: str) -> str:
    return b.emit_assignment(f"arith.addi {left}, {right} : i32", lambda env: wrap_to_i32(env[left] + env[right]))


def print_scalar(b: Block, n: str) -> None:
    b.emit(f"vector.print {n} : i32", lambda env: env.machine.printed.append(env[n]))


@statement("tensor", weight=5)
def emit_insert(b: Block, into: Value | None = None) -> Value:
    t, n = into or choose_value(b), emit_scalar(b)
    text, at = emit_indices(b, t)
    return b.define(
        t.type,
        f"tensor.insert {n} into {t}[{text}] : {t.type}",
        lambda env: replace_elements(env[t.name], [at(env)], [env[n]]),
    )


@statement("buffer", "effect", weight=4)
def emit_store(b: Block, into: Value | None = None) -> Value:
    m, n = into or choose_value(b, buffer=True), emit_scalar(b)
    text, at = emit_indices(b, m)
    b.emit(
        f"memref.store {n}, {m}[{text}] : {m.type}", lambda env: env[m.name].create_subview([at(env)]).write([env[n]])
    )
    return m


def emit_condition(b: Block) -> str:
    n = emit_read_element(b)
    return b.emit_assignment(f"arith.trunci {n} : i32 to i1", lambda env: env[n] & 1)


def emit_dynamic_index(b: Block, maximum: int) -> str:
    """An index from 0 to `maximum` that depends on the data."""
    return emit_index_cast(
        b, emit_remainder(b, emit_read_element(b), b.emit_constant(maximum + 1, "i32"), "i32"), "i32", "index"
    )


@statement(weight=2)
def emit_select(b: Block) -> None:
    c, type_ = emit_condition(b), choose_joinable_type(b, choose_any(b).type)
    true_value, false_value = choose_as(b, type_), choose_as(b, type_)
    b.define(
        type_,
        f"arith.select {c}, {true_value}, {false_value} : {type_}",
        lambda env: env[true_value.name if env[c] else false_value.name],
    )


@statement()
def emit_recast(b: Block) -> None:
    value = choose_any(b)
    b.share(emit_cast(b, value, choose_joinable_type(b, value.type)))


@statement("effect", weight=2)
def emit_observe(b: Block, value: Value | None = None) -> None:
    """Prints a hash of all the elements."""
    seen = value or choose_any(b)
    sizes = [emit_dim(b, seen, d) for d in range(seen.rank)]
    counters, sums = [b.create_name() for _ in sizes], [b.emit_constant(1, "i32"), *(b.create_name() for _ in sizes)]
    element, scaled, result = b.create_name(), b.create_name(), b.create_name()
    lines = [
        f"{element} = {read_op(seen, join_with_commas(counters))}",
        f"{scaled} = arith.muli {sums[-1]}, {b.emit_constant(31, 'i32')} : i32",
        f"{result} = arith.addi {scaled}, {element} : i32",
    ]
    for d in reversed(range(seen.rank)):
        body, result = [*lines, f"scf.yield {result} : i32"], b.create_name()
        head = f"{result} = scf.for {counters[d]} = {b.emit_constant(0)} to {sizes[d]} step {b.emit_constant(1)}"
        lines = [f"{head} iter_args({sums[d + 1]} = {sums[d]}) -> i32 {{", *(f"  {line}" for line in body), "}"]

    def execute_step(env: Env) -> None:
        digest = 1
        for n in get_contents(env[seen.name]):
            digest = wrap_to_i32(digest * 31 + n)
        env.machine.printed.append(digest)

    b.emit("\n".join([*lines, f"vector.print {result} : i32"]), execute_step)
