"""Compiles, explains and checks MLIR with bufd, in process through libbufd or on a daemon.

    result = bufd.Compiler().compile(module, pipeline="compact")
    print(result.text, result.stats["peak_bytes"])
"""

from .compiler import Compiler
from .errors import BufdError, CompileError, Diagnostic, ServiceError, UncheckedError, UsageError, ViolationError
from .results import CompileResult, Explanation

__all__ = [
    "BufdError",
    "CompileError",
    "CompileResult",
    "Compiler",
    "Diagnostic",
    "Explanation",
    "ServiceError",
    "UncheckedError",
    "UsageError",
    "ViolationError",
]
