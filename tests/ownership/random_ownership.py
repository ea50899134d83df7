#!/usr/bin/env python3
"""Writes random programs that do little but pass buffers around: through selects, views, calls, structured
control flow and arbitrary graphs of blocks, irreducible ones too.

Each buffer holds a serial number, and a scalar with the same number follows the same path. A program prints how
often the two differed, so it needs no interpreter to know its expected output.
"""

from __future__ import annotations

import argparse
import random
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

BUFFER = "memref<1xi32, strided<[1], offset: ?>>"

PRELUDE = f"""
memref.global "private" @counters : memref<3xi32> = dense<[0, 1, 0]>
memref.global "private" constant @fixed : memref<1xi32> = dense<7>

func.func private @bump(%which: index, %by: i32) -> i32 {{
  %counters = memref.get_global @counters : memref<3xi32>
  %old = memref.load %counters[%which] : memref<3xi32>
  %new = arith.addi %old, %by : i32
  memref.store %new, %counters[%which] : memref<3xi32>
  return %new : i32
}}

// Below %bound, and 0 once the fuel is spent, which ends every loop.
func.func private @roll(%bound: i32) -> i32 {{
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %fuel = arith.constant 3000 : i32
  %odd = arith.constant 747796405 : i32
  %shift = arith.constant 13 : i32
  %n = call @bump(%c0, %one) : (index, i32) -> i32
  %square = arith.muli %n, %n : i32
  %mixed = arith.muli %square, %odd : i32
  %high = arith.shrui %mixed, %shift : i32
  %rest = arith.remui %high, %bound : i32
  %going = arith.cmpi ult, %n, %fuel : i32
  %result = arith.select %going, %rest, %zero : i32
  return %result : i32
}}

func.func private @stamp(%buffer: {BUFFER}) -> i32 {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %serial = call @bump(%c1, %one) : (index, i32) -> i32
  memref.store %serial, %buffer[%c0] : {BUFFER}
  return %serial : i32
}}

func.func private @check(%buffer: {BUFFER}, %serial: i32) {{
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %found = memref.load %buffer[%c0] : {BUFFER}
  %differs = arith.cmpi ne, %found, %serial : i32
  %count = arith.extui %differs : i1 to i32
  %total = call @bump(%c2, %count) : (index, i32) -> i32
  return
}}
"""


class Pair(NamedTuple):
    buffer: str
    serial: str


class Function(NamedTuple):
    name: str
    parameters: int
    results: int


def format_types(count: int) -> str:
    return ", ".join([f"{BUFFER}, i32"] * count)


def format_names(pairs: list[Pair]) -> str:
    return ", ".join(f"{pair.buffer}, {pair.serial}" for pair in pairs)


def format_typed_values(pairs: list[Pair]) -> str:
    return f"{format_names(pairs)} : {format_types(len(pairs))}" if pairs else ""


def format_arguments(pairs: list[Pair]) -> str:
    return ", ".join(f"{pair.buffer}: {BUFFER}, {pair.serial}: i32" for pair in pairs)


def format_inits(pairs: list[Pair], inits: list[Pair]) -> str:
    return ", ".join(f"{p.buffer} = {i.buffer}, {p.serial} = {i.serial}" for p, i in zip(pairs, inits))


def compute_dominators(successors: list[list[int]]) -> list[set[int]]:
    blocks = range(len(successors))
    sets = [{0}] + [set(blocks) for _ in blocks[1:]]
    for _ in blocks:
        for b in blocks[1:]:
            sets[b] = {b} | set.intersection(*(sets[p] for p in blocks if b in successors[p]))
    return sets


class Writer:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.lines = [PRELUDE]
        self.count = 0
        self.functions: list[Function] = []
        self.wide = seed % 8 == 7
        self.recency = self.rng.choice([0.15, 0.5, 1.0])
        self.consumes = self.rng.choice([0.0, 0.6, 0.95])

    def create_name(self) -> str:
        self.count += 1
        return f"%v{self.count}"

    def emit_assignment(self, op: str) -> str:
        name = self.create_name()
        self.lines.append(f"{name} = {op}")
        return name

    def create_pairs(self, count: int) -> list[Pair]:
        return [Pair(self.create_name(), self.create_name()) for _ in range(count)]

    def choose_width(self) -> int:
        return self.rng.randint(9, 14) if self.wide and self.rng.random() < 0.3 else self.rng.randint(1, 3)

    def emit_random_index(self, bound: int) -> str:
        return self.emit_assignment(
            f"func.call @roll({self.emit_assignment(f'arith.constant {bound} : i32')}) : (i32) -> i32"
        )

    def emit_random_condition(self) -> str:
        return self.emit_assignment(f"arith.trunci {self.emit_random_index(2)} : i32 to i1")

    def emit_index(self, bound: int) -> str:
        return self.emit_assignment(f"arith.index_cast {self.emit_random_index(bound)} : i32 to index")

    def choose_buffers(self, scope: list[Pair], count: int) -> list[Pair]:
        """A buffer removed from `scope` is not used again, so its ownership can be transferred."""
        picked = []
        for _ in range(count):
            if not scope or self.rng.random() < 0.1:
                self.emit_allocation(scope, 0)
            at = len(scope) - 1 - int(self.rng.expovariate(self.recency)) % len(scope)
            picked.append(scope.pop(at) if self.rng.random() < self.consumes else scope[at])
        return picked

    def emit_check(self, pair: Pair) -> None:
        self.lines.append(f"func.call @check({format_names([pair])}) : ({format_types(1)}) -> ()")

    def emit_allocation(self, scope: list[Pair], depth: int) -> None:
        kind, type_ = self.rng.random(), "memref<1xi32>"
        if kind < 0.08:
            allocation = self.emit_assignment(f"memref.get_global @fixed : {type_}")
        elif kind < 0.2:
            whole, type_ = (
                self.emit_assignment("memref.alloc() : memref<3xi32>"),
                "memref<1xi32, strided<[1], offset: 2>>",
            )
            allocation = self.emit_assignment(f"memref.subview {whole}[2] [1] [1] : memref<3xi32> to {type_}")
        elif kind < 0.24:
            whole, shift = self.emit_assignment("memref.alloc() : memref<16xi8>"), self.emit_assignment(
                "arith.constant 8 : index"
            )
            allocation = self.emit_assignment(f"memref.view {whole}[{shift}][] : memref<16xi8> to {type_}")
        else:
            allocation = self.emit_assignment(f"memref.alloc() : {type_}")
        buffer = self.emit_assignment(f"memref.cast {allocation} : {type_} to {BUFFER}")
        serial = "arith.constant 7 : i32" if kind < 0.08 else f"func.call @stamp({buffer}) : ({BUFFER}) -> i32"
        scope.append(Pair(buffer, self.emit_assignment(serial)))

    def emit_use(self, scope: list[Pair], depth: int) -> None:
        if scope:
            self.emit_check(self.rng.choice(scope))

    def emit_select(self, scope: list[Pair], depth: int) -> None:
        (a, b), condition = self.choose_buffers(scope, 2), self.emit_random_condition()
        scope.append(
            Pair(
                self.emit_assignment(f"arith.select {condition}, {a.buffer}, {b.buffer} : {BUFFER}"),
                self.emit_assignment(f"arith.select {condition}, {a.serial}, {b.serial} : i32"),
            )
        )

    def emit_call(self, scope: list[Pair], depth: int) -> None:
        if self.functions:
            self.emit_call_to(self.rng.choice(self.functions), scope)

    def emit_call_to(self, callee: Function, scope: list[Pair]) -> None:
        arguments, results = self.choose_buffers(scope, callee.parameters), self.create_pairs(callee.results)
        self.lines.append(
            f"{format_names(results)} = func.call @{callee.name}({format_names(arguments)})"
            f" : ({format_types(callee.parameters)}) -> ({format_types(callee.results)})"
        )
        self.receive_values(scope, results)

    def receive_values(self, scope: list[Pair], pairs: list[Pair]) -> None:
        scope += pairs
        for pair in pairs:
            if self.rng.random() < 0.7:
                self.emit_check(pair)

    def emit_body(self, outer: list[Pair], arguments: list[Pair], depth: int, end: str, count: int) -> list[Pair]:
        """Returns the visible values that are still in scope after the body."""
        scope = list(outer)
        self.receive_values(scope, arguments)
        self.emit_statements(scope, depth)
        self.lines.append(f"{end} {format_typed_values(self.choose_buffers(scope, count))}")
        return scope

    def emit_branch(self, scope: list[Pair], depth: int) -> None:
        results = self.create_pairs(self.choose_width())
        if self.rng.random() < 0.7:
            head, branches = f"scf.if {self.emit_random_condition()} -> ({format_types(len(results))})", ["{", "else {"]
        else:
            head = f"scf.index_switch {self.emit_index(3)} -> {format_types(len(results))}"
            branches = ["case 1 {", "case 2 {", "default {"]
        self.lines.append(f"{format_names(results)} = {head}")
        kept = set(scope)
        for branch in branches:
            self.lines.append(branch)
            kept &= set(self.emit_body(scope, [], depth + 1, "scf.yield", len(results)))
            self.lines.append("}")
        scope[:] = [pair for pair in scope if pair in kept]
        self.receive_values(scope, results)

    def emit_loop(self, scope: list[Pair], depth: int) -> None:
        inits = self.choose_buffers(scope, self.choose_width())
        carried, results = self.create_pairs(len(inits)), self.create_pairs(len(inits))
        zero, one = self.emit_assignment("arith.constant 0 : index"), self.emit_assignment("arith.constant 1 : index")
        self.lines.append(
            f"{format_names(results)} = scf.for {self.create_name()} = {zero} to {self.emit_index(5)} step {one}"
            f" iter_args({format_inits(carried, inits)}) -> ({format_types(len(inits))}) {{"
        )
        self.emit_body(scope, carried, depth + 1, "scf.yield", len(inits))
        self.lines.append("}")
        self.receive_values(scope, results)

    def emit_while_loop(self, scope: list[Pair], depth: int) -> None:
        inits, count = self.choose_buffers(scope, self.choose_width()), self.choose_width()
        before, after, results = self.create_pairs(len(inits)), self.create_pairs(count), self.create_pairs(count)
        self.lines.append(
            f"{format_names(results)} = scf.while ({format_inits(before, inits)})"
            f" : ({format_types(len(inits))}) -> ({format_types(count)}) {{"
        )
        self.emit_body(scope, before, depth + 1, f"scf.condition({self.emit_random_condition()})", count)
        self.lines.append(f"}} do {{\n^bb0({format_arguments(after)}):")
        self.emit_body(scope, after, depth + 1, "scf.yield", len(inits))
        self.lines.append("}")
        self.receive_values(scope, results)

    def emit_region(self, scope: list[Pair], depth: int) -> None:
        if depth == 0:  # MLIR lowers several blocks only where the op around them allows it
            results = self.create_pairs(self.choose_width())
            self.lines.append(f"{format_names(results)} = scf.execute_region -> ({format_types(len(results))}) {{")
            self.emit_graph(scope, self.rng.randint(1, 4), 1, "scf.yield", len(results))
            self.lines.append("}")
            self.receive_values(scope, results)

    def emit_statements(self, scope: list[Pair], depth: int) -> None:
        kinds: list[Callable[[list[Pair], int], None]] = [self.emit_use, self.emit_select, self.emit_call]
        kinds += [self.emit_allocation, self.emit_allocation]
        if depth < 3:
            kinds += [
                self.emit_branch,
                self.emit_loop,
                self.rng.choice([self.emit_while_loop, self.emit_region, self.emit_branch]),
            ]
        for _ in range(self.rng.randint(0, 4 - depth)):
            self.rng.choice(kinds)(scope, depth)

    def generate_edges(self, size: int) -> list[list[int]]:
        """The first edge, taken when the random selector is 0, leads forwards; and an earlier block leads to each."""
        successors: list[list[int]] = [[] for _ in range(size)]
        for b in range(1, size):
            successors[max(0, b - self.rng.choice([1, 1, 2, 3]))].append(b)
        preferred = self.rng.randrange(size)
        for b in range(size):
            for _ in range(self.rng.choice([0, 1, 1, 2]) if successors[b] else 0):
                successors[b].append(max(1, self.rng.choice([preferred, preferred, self.rng.randrange(size)])))
        return successors

    def emit_graph(self, outer: list[Pair], size: int, depth: int, end: str, count: int) -> None:
        successors = self.generate_edges(size)
        above = compute_dominators(successors)
        labels = [f"^{self.create_name()[1:]}" for _ in successors]
        arguments = [self.create_pairs(self.rng.choice([0, 1, self.choose_width()]) if b else 0) for b in range(size)]
        scopes: list[list[Pair]] = []
        for b, targets in enumerate(successors):
            if b:
                self.lines.append(f"{labels[b]}({format_arguments(arguments[b])}):")
            scopes.append(list(scopes[max(above[b] - {b})] if b else outer))
            self.receive_values(scopes[b], arguments[b])
            self.emit_statements(scopes[b], depth)
            if not targets:
                self.lines.append(f"{end} {format_typed_values(self.choose_buffers(scopes[b], count))}")
                continue
            passed = [self.choose_buffers(scopes[b], len(arguments[t])) for t in targets]
            edges = [
                f"{labels[t]}({format_typed_values(pairs)})" if pairs else labels[t]
                for t, pairs in zip(targets, passed)
            ]
            if len(edges) == 1:
                self.lines.append(f"cf.br {edges[0]}")
            elif len(edges) == 2:
                self.lines.append(f"cf.cond_br {self.emit_random_condition()}, {edges[1]}, {edges[0]}")
            else:
                cases = ", ".join(f"{k}: {edge}" for k, edge in enumerate(edges) if k)
                self.lines.append(
                    f"cf.switch {self.emit_random_index(len(edges))} : i32, [default: {edges[0]}, {cases}]"
                )

    def emit_function(self, name: str) -> None:
        function = Function(name, self.rng.randint(0, 2), self.choose_width())
        parameters = self.create_pairs(function.parameters)
        self.lines.append(
            f"func.func {self.rng.choice(['', 'private '])}@{name}({format_arguments(parameters)})"
            f" -> ({format_types(function.results)}) {{"
        )
        if self.wide and self.rng.random() < 0.5:
            self.emit_graph(parameters, 70, 2, "func.return", function.results)
        else:
            self.emit_graph(parameters, self.rng.choice([1, 1, 4, 8]), 0, "func.return", function.results)
        self.lines.append("}")
        self.functions.append(function)

    def emit_program(self) -> str:
        for k in range(self.rng.randint(1, 2)):
            self.emit_function(f"f{k}")
        self.lines.append("func.func @main() {")
        zero, iteration_count, one = (self.emit_assignment(f"arith.constant {n} : index") for n in (0, 24, 1))
        self.lines.append(f"scf.for %i = {zero} to {iteration_count} step {one} {{")
        for function in self.functions:
            self.emit_call_to(function, [])
        self.lines.append("}")
        which, zero = self.emit_assignment("arith.constant 2 : index"), self.emit_assignment("arith.constant 0 : i32")
        total = self.emit_assignment(f"func.call @bump({which}, {zero}) : (index, i32) -> i32")
        self.lines.append(f"vector.print {total} : i32\nreturn\n}}\n// EXPECT: 0\n")
        return "\n".join(self.lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("end", type=int, help="one more than the last")
    parser.add_argument("directory", type=Path)
    args = parser.parse_args()
    args.directory.mkdir(parents=True, exist_ok=True)
    for seed in range(args.first, args.end):
        (args.directory / f"program-{seed}.mlir").write_text(Writer(seed).emit_program())


if __name__ == "__main__":
    main()
