"""Generates random programs together with their expected output.

Each statement is emitted twice: as MLIR text, and as a Python step that gives it its meaning. Running the steps
yields the `// EXPECT:` lines, so the expected values depend on no bufferizer. A draft whose run has undefined
behaviour is discarded.
"""

from .program import MODES, STATEMENT_NAMES, Generated, ProgramSpec, generate_program

__all__ = ["MODES", "STATEMENT_NAMES", "Generated", "ProgramSpec", "generate_program"]
