"""Shrinks a generated program that fails.

The generator writes the program again without some of its statements, so every candidate is valid and has the
right expected values.
"""

from __future__ import annotations

from generator import ProgramSpec, generate_program

from .results import CompilerUnderTest, find_faults, get_fault_kind

CANDIDATE_BATCH_SIZE = 8


def reduce_program(compiler: CompilerUnderTest, spec: ProgramSpec, fault: str) -> tuple[str, str]:
    """A smaller program with the same kind of fault, and that fault."""
    best = generate_program(spec)
    untried = list(best.statements)
    while untried:
        tried, untried = untried[:CANDIDATE_BATCH_SIZE], untried[CANDIDATE_BATCH_SIZE:]
        candidates = [
            generate_program(best.spec._replace(dropped=best.spec.dropped | {identity})) for identity in tried
        ]
        candidates = sorted((c for c in candidates if len(c.text) < len(best.text)), key=lambda c: len(c.text))
        for candidate, candidate_fault in zip(candidates, find_faults(compiler, [c.text for c in candidates])):
            if get_fault_kind(candidate_fault) == get_fault_kind(fault):
                best, fault = candidate, candidate_fault
                untried = [
                    identity
                    for identity in dict.fromkeys(untried + tried + best.statements)
                    if identity in best.statements
                ]
                break
    return best.text, fault
