"""A program under construction: its blocks, and the table of statements that fill them."""

from __future__ import annotations

import itertools
import random
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from .machine import Env
from .values import Type, Value, join_with_commas

MAX_DEPTH = 2
Step = Callable[[Env], object]
Semantics = Callable[[Env], Any]
Item = TypeVar("Item")
Builder = TypeVar("Builder", bound="Callable[[Block], object]")


class Statement(NamedTuple):
    name: str
    build: Callable[[Block], object]
    weight: int
    traits: frozenset[str]


STATEMENTS: list[Statement] = []


def statement(*traits: str, weight: int = 1) -> Callable[[Builder], Builder]:
    """Registers a statement. Its traits restrict where it may be emitted:

    tensor    needs tensors           buffer    needs memrefs
    effect    touches memory or prints, so stays out of parallel bodies
    nested    has blocks of its own   branch    needs a region that may have several blocks
    """

    def register_statement(build: Builder) -> Builder:
        STATEMENTS.append(Statement(build.__name__.removeprefix("emit_"), build, weight, frozenset(traits)))
        return build

    return register_statement


@dataclass
class Function:
    name: str
    params: list[Value]
    result_types: list[Type] | None = None  # inferred from the first call, or else by the body's end
    constants: dict[str, tuple[int, str]] = field(default_factory=dict)
    body: Block | None = None
    returned: list[Value] = field(default_factory=list)
    is_private: bool = False
    no_inline: bool = False


@dataclass
class Program:
    rng: random.Random
    statements: list[Statement]
    tensors: bool
    buffers: bool
    hiding: float  # how often a dimension is dynamic (`?`)
    dropped: frozenset[int]
    kept: list[int] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    outlined: list[Function] = field(default_factory=list)  # each has one call, and no fuel parameter
    externals: dict[str, str] = field(default_factory=dict)  # signatures, by name
    directives: list[str] = field(default_factory=list)  # for the runner
    globals: dict[str, tuple[Type, list[int]]] = field(default_factory=dict)
    ids: itertools.count[int] = field(default_factory=itertools.count)


class Block:
    """The statements of one block, and the values that are visible in it."""

    def __init__(self, program: Program, function: Function) -> None:
        self.program, self.function = program, function
        self.depth = 0
        self.pure = False
        self.may_branch = True
        self.values: list[Value] = []
        self.empties: list[Value] = []
        self.scalars: list[str] = []
        self.counters: list[str] = []
        self.lines: list[str] = []
        self.steps: list[Step] = []

    def create_child(
        self,
        values: Iterable[Value] = (),
        counters: Iterable[str] = (),
        *,
        pure: bool = False,
        may_branch: bool = False,
    ) -> Block:
        block = Block(self.program, self.function)
        block.depth, block.pure, block.may_branch = self.depth + 1, self.pure or pure, may_branch
        block.values, block.counters = [*self.values, *values], [*self.counters, *counters]
        block.empties, block.scalars = list(self.empties), list(self.scalars)
        return block

    # Random numbers

    @property
    def rng(self) -> random.Random:
        return self.program.rng

    def draw_bool(self, probability: float) -> bool:
        return self.rng.random() < probability

    def choose_item(self, items: Sequence[Item]) -> Item:
        """Draws one number however many items there are, which keeps later choices stable under reduction."""
        return items[int(self.rng.random() * len(items))]

    def draw_integer(self, minimum: int, maximum: int) -> int:
        return self.choose_item(range(minimum, maximum + 1))

    def shuffle_copy(self, items: Iterable[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self.rng.random())

    # Emitting

    def create_name(self, sigil: str = "%v") -> str:
        return f"{sigil}{next(self.program.ids)}"

    def create_value(self, type_: Type) -> Value:
        return Value(self.create_name(), type_, self.rng.getrandbits(32))

    def emit(self, text: str, step: Step | None = None) -> None:
        self.lines.append(text)
        self.steps += [step] if step else []

    def emit_assignment(self, op: str, evaluate: Semantics) -> str:
        name = self.create_name()
        self.emit(f"{name} = {op}", lambda env: env.__setitem__(name, evaluate(env)))
        return name

    def define_temporary(self, type_: Type, op: str, evaluate: Semantics) -> Value:
        """A value that no other statement can select."""
        return Value(self.emit_assignment(op, evaluate), type_, self.rng.getrandbits(32))

    def share(self, value: Value) -> Value:
        self.values.append(value)
        return value

    def unshare(self, value: Value) -> Value:
        self.values.remove(value)
        return value

    def define(self, type_: Type, op: str, evaluate: Semantics) -> Value:
        return self.share(self.define_temporary(type_, op, evaluate))

    def define_all(self, results: Sequence[Value], op: str, step: Step) -> None:
        self.emit(f"{join_with_commas(results)} = {op}", step)
        self.values += results

    def emit_constant(self, n: int, type_: str = "index") -> str:
        name = f"%{'c' if type_ == 'index' else 'k'}{n}"
        self.function.constants[name] = (n, type_)
        return name

    def format_text(self, *last: str) -> str:
        return textwrap.indent("\n".join([*self.lines, *last]), "  ")

    def format_region(self, terminator: str, arguments: str = "") -> str:
        return "{\n" + (f"^bb0({arguments}):\n" if arguments else "") + self.format_text(terminator) + "\n}"

    # Filling and running

    def build_droppable(self, build: Callable[[Block], object]) -> None:
        """Builds from a random stream of its own, so that the reducer can leave it out with few other changes."""
        program, outer = self.program, self.rng
        identity = outer.getrandbits(48)
        if identity not in program.dropped:
            program.kept.append(identity)
            program.rng = random.Random(identity)
            build(self)
            program.rng = outer

    def fill_with_statements(self, count: int | None = None) -> Block:
        excluded_traits = {"nested": self.depth >= MAX_DEPTH, "effect": self.pure, "branch": not self.may_branch}
        allowed = [kind for kind in self.program.statements if not any(map(excluded_traits.get, kind.traits))]
        builders = [kind.build for kind in allowed for _ in range(kind.weight)]
        for _ in range(self.draw_integer(0, 3) if count is None else count):
            if builders:
                self.build_droppable(self.choose_item(builders))
        return self

    def fill_in_same_block(self, count: int) -> None:
        """Adds statements that start no new block. They count as nested, which bounds the recursion."""
        scope = self.create_child().fill_with_statements(count)
        self.lines += scope.lines
        self.steps += scope.steps
        self.values, self.scalars = scope.values, scope.scalars

    def run(self, env: Env) -> None:
        env.machine.consume_steps(len(self.steps) + 1)
        for step in self.steps:
            step(env)
