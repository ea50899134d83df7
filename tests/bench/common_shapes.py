"""Programs of any size, in the shapes that front ends produce."""

import struct
from collections.abc import Sequence

from .builder import Builder, repeat_text, format_tensor_type


def emit_chain(b: Builder, n: int) -> None:
    """one long linalg destination-passing chain on one tensor"""
    ty = format_tensor_type(b.rng.choice((8, 16, 32)), b.rng.choice((8, 16, 32)))
    with b.emit_region(f"func.func @main(%t: {ty}, %x: {ty}, %y: {ty}) -> {ty}"):
        current = "%t"
        while b.ops < n:
            current = b.emit_binary(current, b.rng.choice(("%x", "%y")), current, ty)
        b.emit_op(f"return {current} : {ty}")


def emit_inserts(b: Builder, n: int) -> None:
    """unrolled tensor.extract / tensor.insert on one tensor (FHE style)"""
    size = min(b.rng.choice((16, 32, 64)), max(2, n // 8))
    ty = format_tensor_type(size, element="i32")
    with b.emit_region(f"func.func @main(%t: {ty}, %x: {ty}) -> {ty}"):
        indices = [b.emit_index(i) for i in range(size)]
        current = "%t"
        while b.ops < n:
            i, j, k = (b.rng.choice(indices) for _ in range(3))
            lhs = b.emit_value(f"tensor.extract {current}[{i}] : {ty}")
            rhs = b.emit_value(f"tensor.extract %x[{j}] : {ty}")
            kind = b.rng.choice(("addi", "muli", "xori"))
            scalar = b.emit_value(f"arith.{kind} {lhs}, {rhs} : i32")
            current = b.emit_value(f"tensor.insert {scalar} into {current}[{k}] : {ty}")
        b.emit_op(f"return {current} : {ty}")


def emit_slices(b: Builder, n: int) -> None:
    """unrolled extract_slice / compute / insert_slice tiles"""
    edge, grid = b.rng.choice((2, 4, 8)), b.rng.choice((4, 8, 16))
    ty, tile = format_tensor_type(edge * grid, edge * grid), format_tensor_type(edge, edge)
    with b.emit_region(f"func.func @main(%t: {ty}, %x: {ty}) -> {ty}"):
        current = "%t"
        while b.ops < n:
            row, column = (edge * b.rng.randrange(grid) for _ in range(2))
            where = f"[{row}, {column}] [{edge}, {edge}] [1, 1]"
            source = b.extract_slice("%x", where, ty, tile)
            part = b.extract_slice(current, where, ty, tile)
            part = b.emit_binary(part, source, part, tile)
            current = b.insert_slice(part, current, where, ty, tile)
        b.emit_op(f"return {current} : {ty}")


def emit_temps(b: Builder, n: int) -> None:
    """many tensor.empty temporaries, NN-like with residual connections"""
    size = b.rng.choice((8, 16, 32))
    ty = format_tensor_type(size, size)
    with b.emit_region(f"func.func @main(%x: {ty}, %w: {ty}, %bias: {ty}) -> {ty}"):
        zero = b.emit_value("arith.constant 0.0 : f32")
        layers = ["%x"]
        while b.ops < n:
            out = b.emit_binary(layers[-1], "%w", b.emit_fill(zero, b.emit_empty(ty), ty), ty, "matmul")
            out = b.emit_binary(out, "%bias", b.emit_empty(ty), ty)
            if b.rng.random() < 0.5:
                out = b.emit_binary(out, b.rng.choice(layers[-4:]), b.emit_empty(ty), ty, "add")
            layers.append(out)
        b.emit_op(f"return {layers[-1]} : {ty}")


def emit_branch_region(b: Builder, current: str, ty: str) -> str:
    """One side of a branch: pass through, update in place, or allocate."""
    sample = b.rng.random()
    if sample < 0.25:
        return current
    return b.emit_binary(current, "%x", current if sample < 0.7 else b.emit_empty(ty), ty)


def emit_condition(b: Builder) -> str:
    """A branch condition that cannot be folded."""
    bound = b.emit_index(b.rng.randrange(1 << 20))
    return b.emit_value(f"arith.cmpi ult, %key, {bound} : index")


def emit_branches(b: Builder, n: int) -> None:
    """many sequential scf.if yielding tensors, some freshly allocated"""
    ty = format_tensor_type(b.rng.choice((16, 64, 256)))
    with b.emit_region(f"func.func @main(%t: {ty}, %x: {ty}, %key: index) -> {ty}"):
        current = "%t"
        while b.ops < n:
            result = b.create_name()
            with b.emit_region(f"{result} = scf.if {emit_condition(b)} -> ({ty})"):
                b.emit_op(f"scf.yield {emit_branch_region(b, current, ty)} : {ty}")
                b.emit_label("} else {")
                b.emit_op(f"scf.yield {emit_branch_region(b, current, ty)} : {ty}")
            current = result
        b.emit_op(f"return {current} : {ty}")


def emit_loops(b: Builder, n: int) -> None:
    """many sequential tiled scf.for nests, two deep"""
    edge = b.rng.choice((2, 4, 8))
    size = edge * b.rng.choice((2, 4, 8))
    ty, tile = format_tensor_type(size, size), format_tensor_type(edge, edge)
    with b.emit_region(f"func.func @main(%t: {ty}, %x: {ty}) -> {ty}"):
        bounds = f"{b.emit_index(0)} to {b.emit_index(size)} step {b.emit_index(edge)}"
        current = "%t"
        while b.ops < n:
            # A nest either updates the last result or fills a new tensor.
            fresh = b.rng.random() < 0.3
            init = b.emit_empty(ty) if fresh else current
            outer, i, rows, inner, j, acc = (b.create_name() for _ in range(6))
            where = f"[{i}, {j}] [{edge}, {edge}] [1, 1]"
            with b.emit_region(f"{outer} = scf.for {i} = {bounds} iter_args({rows} = {init}) -> {ty}"):
                with b.emit_region(f"{inner} = scf.for {j} = {bounds} iter_args({acc} = {rows}) -> {ty}"):
                    rhs = b.extract_slice("%x", where, ty, tile)
                    dest = b.extract_slice(acc, where, ty, tile)
                    lhs = b.extract_slice(current, where, ty, tile) if fresh else dest
                    part = b.emit_binary(lhs, rhs, dest, tile)
                    b.emit_op(f"scf.yield {b.insert_slice(part, acc, where, ty, tile)} : {ty}")
                b.emit_op(f"scf.yield {inner} : {ty}")
            current = outer
        b.emit_op(f"return {current} : {ty}")


def emit_carried(b: Builder, n: int) -> None:
    """one scf.for with very many (N/4) tensor iter_args"""
    count = max(2, n // 4)
    ty = format_tensor_type(b.rng.choice((16, 64, 256)))
    with b.emit_region(f"func.func @main(%x: {ty}, %s: f32, %trips: index) -> {ty}"):
        bounds = f"{b.emit_index(0)} to %trips step {b.emit_index(1)}"
        inits = [b.emit_fill("%s", b.emit_empty(ty), ty) for _ in range(count)]
        args = [b.create_name() for _ in inits]
        pairs = ", ".join(f"{arg} = {init}" for arg, init in zip(args, inits))
        types = repeat_text(ty, count)
        with b.emit_region(f"%r:{count} = scf.for %i = {bounds} iter_args({pairs}) -> ({types})"):
            # Each state reads an already updated one, so none needs a copy.
            updated: list[str] = []
            for arg in args:
                updated.append(b.emit_binary(arg, b.rng.choice(["%x", *updated[-4:]]), arg, ty))
            b.emit_op(f"scf.yield {', '.join(updated)} : {types}")
        total = "%r#0"
        for k in range(1, count):
            total = b.emit_binary(total, f"%r#{k}", f"%r#{k}", ty, "add")
        b.emit_op(f"return {total} : {ty}")


def emit_cfg(b: Builder, n: int) -> None:
    """a chain of cf diamonds with tensor block arguments"""
    ty = format_tensor_type(b.rng.choice((16, 64, 256)))
    with b.emit_region(f"func.func @main(%t: {ty}, %x: {ty}, %key: index) -> {ty}"):
        current, k = "%t", 0
        while b.ops < n:
            k += 1
            b.emit_op(f"cf.cond_br {emit_condition(b)}, ^left{k}, ^right{k}")
            for side in ("left", "right"):
                b.emit_label(f"^{side}{k}:")
                b.emit_op(f"cf.br ^join{k}({emit_branch_region(b, current, ty)} : {ty})")
            current = b.create_name()
            b.emit_label(f"^join{k}({current}: {ty}):")
        b.emit_op(f"return {current} : {ty}")


def emit_calls(b: Builder, n: int) -> None:
    """many small functions in a deep call graph"""
    ty = format_tensor_type(b.rng.choice((16, 64, 256)))
    signature = f"(%t: {ty}, %x: {ty}) -> {ty}"

    def emit_call(callee: str, argument: str) -> str:
        return b.emit_value(f"func.call @{callee}({argument}, %x) : ({ty}, {ty}) -> {ty}")

    def emit_function(head: str, callees: Sequence[str]) -> None:
        with b.emit_region(f"func.func {head}{signature}"):
            dest = b.emit_empty(ty) if b.rng.random() < 0.2 else "%t"
            current = b.emit_binary("%t", "%x", dest, ty)
            for callee in callees:
                current = emit_call(callee, current)
            b.emit_op(f"return {current} : {ty}")

    # A chain of callers with shared leaves: run time stays linear in N.
    leaves: list[str] = []
    call_chain: list[str] = []
    while b.ops < n:
        name = f"f{len(leaves) + len(call_chain)}"
        if not leaves or b.rng.random() < 0.3:
            emit_function(f"private @{name}", [])
            leaves.append(name)
        else:
            emit_function(f"private @{name}", [*call_chain[-1:], b.rng.choice(leaves[-8:])])
            call_chain.append(name)
    emit_function("@main", (call_chain or leaves)[-1:])


def emit_constants(b: Builder, n: int) -> None:
    """few ops with large dense constants; N counts blocks of 1024 elements"""
    count = 8
    size = max(1, n) * 1024 // count
    ty = format_tensor_type(size)
    with b.emit_region(f"func.func @main(%t: {ty}) -> {ty}"):
        current = "%t"
        for k in range(count):
            numbers = [b.rng.randrange(-4096, 4096) / 64 for _ in range(size)]
            if k == 0:  # one decimal list; the others are hex, as exporters write them
                literal = str(numbers)
            else:
                literal = f'"0x{struct.pack(f"<{size}f", *numbers).hex().upper()}"'
            weights = b.emit_value(f"arith.constant dense<{literal}> : {ty}")
            # Writing into a constant forces a copy.
            current = b.emit_binary(current, weights, weights if k == 3 else current, ty)
        b.emit_op(f"return {current} : {ty}")


SHAPES = (
    emit_chain,
    emit_inserts,
    emit_slices,
    emit_temps,
    emit_branches,
    emit_loops,
    emit_carried,
    emit_cfg,
    emit_calls,
    emit_constants,
)
