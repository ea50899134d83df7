"""Adds a @drive to a model on buffers, which times one call of it for each byte on standard input."""

import math
import re
from typing import NamedTuple

from .builder import Builder

TYPE = r"\w+(?:<(?:[^<>]|<[^<>]*>)*>)?"
PUBLIC_FUNCTION = re.compile(r"(?ms)^  func\.func (@[^(]+)(\([^\n]*) \{\n.*?^  \}$")
RANKED_MEMREF = re.compile(r"memref<((?:(?:\d+|\?)x)*)(b?f\d+|i\d+|index)[,>]")
# LLVM must not see that nothing reads the results.
NO_INLINING = 'passthrough = ["noinline"]'
DECLARATIONS = [
    "func.func private @getchar() -> i32",
    "func.func private @fflush(i64) -> i32",
    "func.func private @clock() -> i64",
]
PREFIX = "microseconds"  # of processor time, as clock() counts


class Function(NamedTuple):
    name: str
    parameters: list[str]
    results: list[str]


class Buffer(NamedTuple):
    dims: list[int]
    element: str

    @property
    def type(self) -> str:
        return f"memref<{'x'.join([*map(str, self.dims), self.element])}>"

    @property
    def bytes(self) -> int:
        return math.prod(self.dims) * math.ceil(int(re.sub(r"\D", "", self.element) or 64) / 8)


def find_public_functions(module: str) -> list[Function]:
    """The longest comes first."""
    functions = []
    for found in sorted(PUBLIC_FUNCTION.finditer(module), key=lambda found: -len(found[0])):
        parameters, _, results = re.sub(r"( attributes)? \{[^{}]*\}", "", found[2]).partition(") -> ")
        functions.append(Function(found[1], re.findall(rf"%\w+: ({TYPE})", parameters), re.findall(TYPE, results)))
    return functions


def get_parameter_buffer(parameter: str, dynamic_size: int) -> Buffer | None:
    """A scalar counts as a buffer without dimensions. None if no value can be generated."""
    found = RANKED_MEMREF.match(parameter if parameter.startswith("memref") else f"memref<{parameter}>")
    if not found:
        return None
    return Buffer([dynamic_size if dim == "?" else int(dim) for dim in found[1].split("x")[:-1]], found[2])


def make_argument(b: Builder, parameter: str, dynamic_size: int) -> str:
    buffer = get_parameter_buffer(parameter, dynamic_size)
    assert buffer
    scalar = b.emit_value(f"arith.constant {0.125 if 'f' in buffer.element else 1} : {buffer.element}")
    if not parameter.startswith("memref"):
        return scalar
    allocation = b.emit_value(f"memref.alloc() {{alignment = 64}} : {buffer.type}")
    b.emit_op(f"linalg.fill ins({scalar} : {buffer.element}) outs({allocation} : {buffer.type})")
    return b.emit_value(f"memref.cast {allocation} : {buffer.type} to {parameter}")


def time_one_call(b: Builder, function: Function, dynamic_size: int) -> None:
    """The arguments are new each time, since the call may write them."""
    arguments = [make_argument(b, parameter, dynamic_size) for parameter in function.parameters]
    results = [b.create_name() for _ in function.results]
    start = b.emit_value("func.call @clock() : () -> i64")
    b.emit_op(
        f"{', '.join(results)}{' = ' if results else ''}func.call {function.name}({', '.join(arguments)})"
        f" : ({', '.join(function.parameters)}) -> ({', '.join(function.results)})"
    )
    end = b.emit_value("func.call @clock() : () -> i64")
    for value, ty in zip(arguments + results, function.parameters + function.results):
        b.emit_op(f"memref.dealloc {value} : {ty}" if ty.startswith("memref") else f"vector.print {value} : {ty}")
    b.emit_op(f'vector.print str "{PREFIX} "')
    b.emit_op(f"vector.print {b.emit_value(f'arith.subi {end}, {start} : i64')} : i64")


def drive_function(function: Function, dynamic_size: int) -> list[str]:
    """It prints a time of 0 once it is compiled, and ends with its input."""
    b = Builder(0)
    with b.emit_region("func.func @drive()"):
        b.emit_op(f'vector.print str "{PREFIX} 0\\n"')
        every_stream, zero = b.emit_value("arith.constant 0 : i64"), b.emit_value("arith.constant 0 : i32")
        with b.emit_region("scf.while : () -> ()"):
            b.emit_value(f"func.call @fflush({every_stream}) : (i64) -> i32")
            byte = b.emit_value("func.call @getchar() : () -> i32")
            b.emit_op(f"scf.condition({b.emit_value(f'arith.cmpi sge, {byte}, {zero} : i32')})")
            b.emit_label("} do {")
            time_one_call(b, function, dynamic_size)
            b.emit_op("scf.yield")
        b.emit_op("return")
    return b.lines


def add_driver(module: str, name: str, dynamic_size: int) -> str:
    """`module` is as MLIR's printer prints it."""

    def disable_inlining(head: re.Match[str]) -> str:
        signature, marker, attributes = head[1].partition(" attributes {")
        return f"{signature} attributes {{{NO_INLINING}{', ' + attributes if marker else '}'} {{"

    function = next(function for function in find_public_functions(module) if function.name == name)
    module = re.sub(rf"(?m)^(  func\.func {re.escape(name)}\(.*) \{{$", disable_inlining, module)
    body, close, resources = module.rpartition("\n}\n")
    return "\n".join([body, *DECLARATIONS, *drive_function(function, dynamic_size)]) + close + resources
