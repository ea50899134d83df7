"""Running a tool on a text, and summarizing a failure in one line."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
BUFD_OPT = ROOT / "build/bin/bufd-opt"
TIMED_OUT = 124


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def ok(self) -> bool:
        return self.status == 0

    @property
    def failure_reason(self) -> str:
        if self.status == TIMED_OUT:
            return "timed out"
        lines = self.err.splitlines() or [""]
        line = next((line for line in lines if re.search("error|assert", line, re.IGNORECASE)), lines[0])[:240]
        return line if self.status in (0, 1, 2) else f"crashed ({self.status}) {line}"


def run_tool(
    command: Sequence[str | Path], text: str = "", directory: Path | None = None, timeout: float = 30
) -> Outcome:
    """Bytes that are not UTF-8, such as bytecode, are preserved in the input and output."""
    data = text.encode(errors="surrogateescape")
    try:
        done = subprocess.run(command, input=data, capture_output=True, cwd=directory, timeout=timeout)
    except subprocess.TimeoutExpired:
        return Outcome(TIMED_OUT, "", "")
    return Outcome(done.returncode, *(data.decode(errors="surrogateescape") for data in (done.stdout, done.stderr)))
