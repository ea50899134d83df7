"""Programs of any size, in shapes that would make a naive analysis quadratic."""

from .builder import Builder, repeat_text, format_tensor_type
from .common_shapes import emit_branch_region, emit_condition

TYPE = format_tensor_type(64)
MAIN = f"func.func @main(%t: {TYPE}, %x: {TYPE}, %key: index, %s: f32) -> {TYPE}"


def emit_return(b: Builder, value: str) -> None:
    b.emit_op(f"return {value} : {TYPE}")


def emit_new_tensor(b: Builder, source: str = "%x") -> str:
    return b.emit_binary(source, "%x", b.emit_empty(TYPE), TYPE)


def emit_sum(b: Builder, values: list[str]) -> str:
    current = emit_new_tensor(b)
    for value in values:
        current = b.emit_binary(current, value, current, TYPE, "add")
    return current


def emit_selects(b: Builder, n: int) -> None:
    """a long chain of selects between the last tensor and a new one"""
    with b.emit_region(MAIN):
        current = "%t"
        while b.ops < n:
            other = emit_new_tensor(b, b.rng.choice(("%x", current)))
            current = b.emit_value(f"arith.select {emit_condition(b)}, {current}, {other} : {TYPE}")
        emit_return(b, b.emit_binary(current, "%x", current, TYPE))


def emit_retile(b: Builder, n: int) -> None:
    """one tile inserted again and again"""
    tile = format_tensor_type(4)
    with b.emit_region(MAIN):
        part = b.extract_slice("%t", "[8] [4] [1]", TYPE, tile)
        part, current = b.emit_binary(part, part, part, tile), "%t"
        while b.ops < n:
            current = b.insert_slice(part, current, f"[{b.rng.choice((8, 8, 8, 16))}] [4] [1]", TYPE, tile)
        emit_return(b, current)


def emit_reads(b: Builder, n: int) -> None:
    """one tensor read again and again, then written"""
    with b.emit_region(MAIN):
        scalar = "%s"
        while b.ops < n:
            element = b.emit_value(f"tensor.extract %t[%key] : {TYPE}")
            scalar = b.emit_value(f"arith.addf {scalar}, {element} : f32")
        emit_return(b, b.emit_value(f"tensor.insert {scalar} into %t[%key] : {TYPE}"))


def emit_live_ifs(b: Builder, n: int) -> None:
    """N/10 buffers live across as many scf.if"""
    with b.emit_region(MAIN):
        live, current = [emit_new_tensor(b) for _ in range(n // 10)], "%t"
        while b.ops < n - len(live):
            result = b.create_name()
            with b.emit_region(f"{result} = scf.if {emit_condition(b)} -> ({TYPE})"):
                b.emit_op(f"scf.yield {emit_branch_region(b, current, TYPE)} : {TYPE}")
                b.emit_label("} else {")
                b.emit_op(f"scf.yield {b.emit_binary(current, b.rng.choice(live), current, TYPE)} : {TYPE}")
            current = result
        emit_return(b, emit_sum(b, [*live, current]))


def emit_live_blocks(b: Builder, n: int) -> None:
    """N/10 buffers live across as many cf diamonds"""
    with b.emit_region(MAIN):
        live, current, k = [emit_new_tensor(b) for _ in range(n // 10)], "%t", 0
        while b.ops < n - len(live):
            k += 1
            b.emit_op(f"cf.cond_br {emit_condition(b)}, ^side{k}, ^join{k}({current} : {TYPE})")
            b.emit_label(f"^side{k}:")
            b.emit_op(
                f"cf.br ^join{k}({b.emit_binary(current, b.rng.choice(live), b.emit_empty(TYPE), TYPE)} : {TYPE})"
            )
            current = b.create_name()
            b.emit_label(f"^join{k}({current}: {TYPE}):")
        emit_return(b, emit_sum(b, [*live, current]))


def emit_irreducible(b: Builder, n: int) -> None:
    """blocks that jump forwards and backwards, so that loops have several entries"""
    count = max(4, n // 5)
    with b.emit_region(MAIN):
        b.emit_op(f"cf.cond_br {emit_condition(b)}, ^b0(%t : {TYPE}), ^b{count // 2}(%t : {TYPE})")
        for k in range(count):
            argument = b.create_name()
            b.emit_label(f"^b{k}({argument}: {TYPE}):")
            value = emit_branch_region(b, argument, TYPE)
            other = min(count, max(0, k + b.rng.randint(-8, 8)))
            b.emit_op(f"cf.cond_br {emit_condition(b)}, ^b{k + 1}({value} : {TYPE}), ^b{other}({value} : {TYPE})")
        b.emit_label(f"^b{count}(%last: {TYPE}):")
        emit_return(b, "%last")


def emit_wide(b: Builder, n: int) -> None:
    """one cf.switch with N/2 cases that branch to one block"""
    count = max(2, n // 2)
    with b.emit_region(MAIN):
        current = emit_new_tensor(b)
        selector = b.emit_value("arith.index_cast %key : index to i32")
        cases = "".join(f", {k}: ^case{k}" for k in range(count))
        b.emit_op(f"cf.switch {selector} : i32, [default: ^join({current} : {TYPE}){cases}]")
        for k in range(count):
            b.emit_label(f"^case{k}:")
            b.emit_op(f"cf.br ^join({emit_branch_region(b, current, TYPE)} : {TYPE})")
        b.emit_label(f"^join(%last: {TYPE}):")
        emit_return(b, "%last")


def emit_recursion(b: Builder, n: int) -> None:
    """one large group of functions that call each other"""
    count, signature = max(2, n // 10), f"({repeat_text(TYPE, 2)}, index) -> {TYPE}"
    for k in range(count):
        with b.emit_region(f"func.func private @f{k}(%t: {TYPE}, %x: {TYPE}, %key: index) -> {TYPE}"):
            result = b.create_name()
            with b.emit_region(f"{result} = scf.if {emit_condition(b)} -> ({TYPE})"):
                current = "%t"
                for callee in ((k + 1) % count, b.rng.randrange(count)):
                    current = b.emit_value(f"func.call @f{callee}({current}, %x, %key) : {signature}")
                b.emit_op(f"scf.yield {current} : {TYPE}")
                b.emit_label("} else {")
                b.emit_op(f"scf.yield {emit_branch_region(b, '%t', TYPE)} : {TYPE}")
            emit_return(b, result)
    with b.emit_region(MAIN):
        emit_return(b, b.emit_value(f"func.call @f0(%t, %x, %key) : {signature}"))


def emit_nests(b: Builder, n: int) -> None:
    """loops nested 100 deep, one nest after another"""

    def emit_loop_nest(current: str, bounds: str, depth: int) -> str:
        if depth == 0:
            return b.emit_binary(current, "%x", current, TYPE)
        result, inner = b.create_name(), b.create_name()
        with b.emit_region(f"{result} = scf.for {b.create_name()} = {bounds} iter_args({inner} = {current}) -> {TYPE}"):
            updated = b.emit_binary(inner, emit_new_tensor(b) if b.rng.random() < 0.2 else "%x", inner, TYPE)
            b.emit_op(f"scf.yield {emit_loop_nest(updated, bounds, depth - 1)} : {TYPE}")
        return result

    with b.emit_region(MAIN):
        bounds, current = f"{b.emit_index(0)} to %key step {b.emit_index(1)}", "%t"
        while b.ops < n:
            current = emit_loop_nest(current, bounds, 100)
        emit_return(b, current)


def emit_types(b: Builder, n: int) -> None:
    """a new tensor type for every few operations"""
    with b.emit_region("func.func @main(%s: f32, %key: index) -> f32"):
        scalar = "%s"
        while b.ops < n:
            ty = format_tensor_type(b.ops + 1)
            scalar = b.emit_value(f"tensor.extract {b.emit_fill(scalar, b.emit_empty(ty), ty)}[%key] : {ty}")
        b.emit_op(f"return {scalar} : f32")


def emit_literals(b: Builder, n: int) -> None:
    """a new small constant for every other operation"""
    ty = format_tensor_type(2, element="i32")
    with b.emit_region(f"func.func @main(%t: {ty}) -> {ty}"):
        current = "%t"
        while b.ops < n:
            current = b.emit_binary(
                current, b.emit_value(f"arith.constant dense<[{b.ops}, 7]> : {ty}"), current, ty, "add"
            )
        b.emit_op(f"return {current} : {ty}")


def emit_conflicts(b: Builder, n: int) -> None:
    """every write conflicts with a read of the old value that depends on it"""
    with b.emit_region(MAIN):
        current = "%t"
        while b.ops < n:
            updated = b.emit_value(f"tensor.insert %s into {current}[%key] : {TYPE}")
            current = b.emit_binary(updated, current, updated, TYPE)
        emit_return(b, current)


SHAPES = (
    emit_selects,
    emit_retile,
    emit_reads,
    emit_live_ifs,
    emit_live_blocks,
    emit_irreducible,
    emit_wide,
    emit_recursion,
    emit_nests,
    emit_types,
    emit_literals,
    emit_conflicts,
)
