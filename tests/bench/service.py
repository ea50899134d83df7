"""The helpers of tests/service, which are scripts without types rather than a package."""

import importlib
import sys
from pathlib import Path
from typing import Any

from runner.process import ROOT

sys.path.append(str(ROOT / "tests/service"))
daemons: Any = importlib.import_module("daemons")
throughput: Any = importlib.import_module("throughput")


def use_programs_in(directory: Path) -> None:
    daemons.BIN = directory


def build_small_module(number: int = 0) -> str:
    """Twenty ops, with a loop, slices and a conflict."""
    return str(daemons.modules.build_twenty_ops(number))
