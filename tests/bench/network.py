"""Emits tensor programs in linalg, one op at a time."""

from collections.abc import Sequence
from typing import NamedTuple

from .builder import Builder, format_tensor_type


class Tensor(NamedTuple):
    name: str
    dims: tuple[int, ...]

    @property
    def type(self) -> str:
        return format_tensor_type(*self.dims)


def format_inputs(inputs: Sequence[Tensor]) -> str:
    return f"ins({', '.join(t.name for t in inputs)} : {', '.join(t.type for t in inputs)})"


class Network:
    """The body of @forward, and the arguments that it has asked for so far."""

    def __init__(self) -> None:
        self.b = Builder(0)
        self.b.depth = 1
        self.arguments: list[Tensor] = []
        self.zero = self.b.emit_value("arith.constant 0.0 : f32")

    def add_argument(self, *dims: int) -> Tensor:
        self.arguments.append(Tensor(f"%arg{len(self.arguments)}", dims))
        return self.arguments[-1]

    def format_module(self, *results: Tensor) -> str:
        types = ", ".join(t.type for t in results)
        arguments = ", ".join(f"{t.name}: {t.type}" for t in self.arguments)
        return "\n".join(
            [
                f"func.func @forward({arguments}) -> ({types}) {{",
                *self.b.lines,
                f"  return {', '.join(t.name for t in results)} : {types}",
                "}\n",
            ]
        )

    def emit_empty(self, *dims: int) -> Tensor:
        return Tensor(self.b.emit_empty(format_tensor_type(*dims)), dims)

    def emit_zeros(self, *dims: int) -> Tensor:
        return Tensor(self.b.emit_fill(self.zero, self.emit_empty(*dims).name, format_tensor_type(*dims)), dims)

    def emit_named_op(self, op: str, inputs: Sequence[Tensor], out: Tensor) -> Tensor:
        return Tensor(
            self.b.emit_value(f"linalg.{op} {format_inputs(inputs)} outs({out.name} : {out.type}) -> {out.type}"),
            out.dims,
        )

    def emit_generic(
        self, inputs: Sequence[Tensor], out: Tensor, indexing: Sequence[Sequence[int]], *body: str
    ) -> Tensor:
        """`indexing` has the loops of each operand. The body gets %in0, %in1 and %out, and defines %result.

        Without a body, the op copies its first input.
        """
        loops = range(max(map(len, indexing)))
        domain = ", ".join(f"d{loop}" for loop in loops)
        maps = ", ".join(f"affine_map<({domain}) -> ({', '.join(f'd{loop}' for loop in used)})>" for used in indexing)
        kinds = ", ".join('"parallel"' if loop in indexing[-1] else '"reduction"' for loop in loops)
        result = Tensor(self.b.create_name(), out.dims)
        with self.b.emit_region(
            f"{result.name} = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} "
            f"{format_inputs(inputs)} outs({out.name} : {out.type})",
            f" -> {out.type}",
        ):
            self.b.emit_label(f"^bb0({''.join(f'%in{i}: f32, ' for i in range(len(inputs)))}%out: f32):")
            for op in (*body, f"linalg.yield {'%result' if body else '%in0'}"):
                self.b.emit_op(f"{op} : f32")
        return result

    def emit_unary(self, x: Tensor, *body: str) -> Tensor:
        return self.emit_generic([x], self.emit_empty(*x.dims), [range(len(x.dims))] * 2, *body)

    def emit_binary(self, op: str, x: Tensor, y: Tensor, first_loop: int = 0) -> Tensor:
        """`y` is broadcast, with its first dimension along `first_loop`."""
        every = range(len(x.dims))
        return self.emit_generic(
            [x, y],
            self.emit_empty(*x.dims),
            [every, every[first_loop:][: len(y.dims)], every],
            f"%result = arith.{op} %in0, %in1",
        )

    def emit_row_sums(self, x: Tensor) -> Tensor:
        every = range(len(x.dims))
        return self.emit_generic(
            [x], self.emit_zeros(*x.dims[:-1]), [every, every[:-1]], "%result = arith.addf %in0, %out"
        )

    def emit_transpose(self, x: Tensor, *order: int) -> Tensor:
        out = self.emit_empty(*(x.dims[axis] for axis in order))
        op = f"linalg.transpose {format_inputs([x])} outs({out.name} : {out.type}) permutation = {list(order)}"
        return Tensor(self.b.emit_value(op), out.dims)

    def emit_product(self, x: Tensor, y: Tensor) -> Tensor:
        return self.emit_named_op(
            "matmul" if len(x.dims) == 2 else "batch_matmul", [x, y], self.emit_zeros(*x.dims[:-1], y.dims[-1])
        )

    def emit_linear(self, x: Tensor, width: int) -> Tensor:
        return self.emit_product(x, self.emit_transpose(self.add_argument(width, x.dims[-1]), 1, 0))

    def emit_relu(self, x: Tensor) -> Tensor:
        return self.emit_unary(x, f"%result = arith.maximumf %in0, {self.zero}")
