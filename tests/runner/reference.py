"""MLIR 22's own tools."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from . import cache
from .process import Outcome, run_tool

MLIR_OPT = Path(shutil.which("mlir-opt-22") or sys.exit("no mlir-opt-22: run scripts/install-deps test")).resolve()
MLIR_RUNNER = MLIR_OPT.with_name("mlir-runner")
RUNNER_UTILS = MLIR_OPT.parents[1] / "lib/libmlir_c_runner_utils.so"
VERSION = MLIR_OPT.stat().st_mtime


def run_mlir_opt(flags: Sequence[str], text: str) -> Outcome:
    key = cache.compute_key(VERSION, list(flags), text)
    if known := cache.load_entry([key]):
        return Outcome(*known[key])
    outcome = run_tool([MLIR_OPT, "--mlir-disable-threading", *flags], text)
    if outcome.status in (0, 1):
        cache.store_entry({key: outcome})
    return outcome
