"""Writes MLIR programs line by line, and counts their operations."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

BINARY_OPS = ("add", "sub", "mul", "max", "min")


def format_tensor_type(*dims: int, element: str = "f32") -> str:
    return f"tensor<{'x'.join(map(str, dims))}x{element}>"


def repeat_text(text: str, count: int) -> str:
    return ", ".join([text] * count)


class Builder:
    """Collects lines, generates SSA names and counts operations."""

    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.lines: list[str] = []
        self.ops = 0
        self.names = 0
        self.depth = 0

    def create_name(self) -> str:
        self.names += 1
        return f"%v{self.names}"

    def emit_line(self, text: str) -> None:
        self.lines.append("  " * self.depth + text)

    def emit_op(self, text: str) -> None:
        """Emit an operation without results."""
        self.ops += 1
        self.emit_line(text)

    def emit_value(self, text: str) -> str:
        """Emit an operation with one result and return its name."""
        result = self.create_name()
        self.emit_op(f"{result} = {text}")
        return result

    def emit_label(self, text: str) -> None:
        """Emit a line one level out: a block label or an else."""
        self.lines.append("  " * (self.depth - 1) + text)

    @contextmanager
    def emit_region(self, head: str, tail: str = "") -> Iterator[None]:
        self.emit_op(head + " {")
        self.depth += 1
        yield
        self.depth -= 1
        self.emit_line("}" + tail)

    def emit_index(self, number: int) -> str:
        return self.emit_value(f"arith.constant {number} : index")

    def emit_empty(self, ty: str) -> str:
        return self.emit_value(f"tensor.empty() : {ty}")

    def emit_fill(self, scalar: str, dest: str, ty: str) -> str:
        return self.emit_value(f"linalg.fill ins({scalar} : f32) outs({dest} : {ty}) -> {ty}")

    def emit_binary(self, lhs: str, rhs: str, dest: str, ty: str, kind: str = "") -> str:
        kind = kind or self.rng.choice(BINARY_OPS)
        return self.emit_value(f"linalg.{kind} ins({lhs}, {rhs} : {ty}, {ty}) outs({dest} : {ty}) -> {ty}")

    def extract_slice(self, source: str, where: str, ty: str, tile: str) -> str:
        return self.emit_value(f"tensor.extract_slice {source}{where} : {ty} to {tile}")

    def insert_slice(self, part: str, dest: str, where: str, ty: str, tile: str) -> str:
        return self.emit_value(f"tensor.insert_slice {part} into {dest}{where} : {tile} into {ty}")
