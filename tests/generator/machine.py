"""The state of a run. A tensor is a list that never changes, and a memref is a View."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

MAX_STEPS = 20_000


class Rejected(Exception):
    """The draft has undefined behaviour, has more than one correct output, or runs too long."""


class Exited(Exception):
    """The program has called exit()."""


@dataclass
class Machine:
    globals: dict[str, Any]
    printed: list[int] = field(default_factory=list)
    steps: int = 0

    def consume_steps(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise Rejected


class Env(dict[str, Any]):
    """One call's SSA values, by name."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine

    def bind(self, targets: Iterable[object], sources: Iterable[object]) -> None:
        self.update({str(target): self[str(source)] for target, source in zip(targets, sources, strict=True)})


class Storage:
    """One allocation. An undefined cell holds None."""

    def __init__(self, cells: Iterable[int | None], on_heap: bool = True) -> None:
        self.cells = list(cells)
        self.on_heap = on_heap
        self.possible_aliases = [self]  # the storages that may or may not be this one


class View(NamedTuple):
    storage: Storage
    positions: Sequence[int]

    @staticmethod
    def from_cells(cells: Sequence[int | None], on_heap: bool = True) -> View:
        return View(Storage(cells, on_heap), range(len(cells)))

    def create_subview(self, positions: Iterable[int]) -> View:
        return View(self.storage, [self.positions[position] for position in positions])

    def read(self) -> list[int]:
        data = [n for position in self.positions if (n := self.storage.cells[position]) is not None]
        if len(data) < len(self.positions):
            raise Rejected
        return data

    def write(self, data: Iterable[int]) -> None:
        for alias in self.storage.possible_aliases:
            if alias is not self.storage:
                for position in self.positions:
                    alias.cells[position] = None
        for position, n in zip(self.positions, data, strict=True):
            self.storage.cells[position] = n

    def overlaps(self, other: View) -> bool:
        return self.storage in other.storage.possible_aliases and not set(self.positions).isdisjoint(other.positions)

    def mark_maybe_cloned(self) -> View:
        """Deallocation may clone what a function returns, so a write to one leaves the other's cell undefined."""
        alias = Storage(self.storage.cells, self.storage.on_heap)
        alias.possible_aliases = self.storage.possible_aliases
        alias.possible_aliases.append(alias)
        return View(alias, self.positions)


def get_contents(content: list[int] | View) -> list[int]:
    return content.read() if isinstance(content, View) else content
