"""The time and the memory of a whole process."""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from runner.process import TIMED_OUT

Command = Sequence[str | Path]
Action = Callable[[], float]  # runs once, and returns the measured seconds


class Cost(NamedTuple):
    seconds: float
    resident_bytes: int


def run_process(command: Command) -> Action:
    """Output is discarded. posix_spawn keeps Python's share well below the shortest compile."""
    redirections = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    environment: dict[str, str] = {}

    def run_once() -> float:
        start = time.perf_counter()
        _, status = os.waitpid(os.posix_spawn(command[0], tuple(command), environment, file_actions=redirections), 0)
        seconds = time.perf_counter() - start
        if status:
            raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
        return seconds

    return run_once


def measure_cost_with_timeout(limit: float, command: Command) -> Cost | None:
    """Returns None on timeout. GNU time reads the memory, since a child of ours would inherit Python's peak."""
    start = time.perf_counter()
    done = subprocess.run(
        ["timeout", str(limit), "time", "--format=%M", *command],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    seconds = time.perf_counter() - start
    if done.returncode == TIMED_OUT:
        return None
    done.check_returncode()
    return Cost(seconds, int(done.stderr.split()[-1]) * 1024)
