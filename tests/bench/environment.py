"""What every section is given: the programs, the inputs, and how long to measure."""

import random
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from runner.reference import MLIR_OPT

from .timing import Action, Command, run_process

PIPELINES = ("upstream", "default", "compact")
BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"
UPSTREAM = (BUFFERIZE, "--buffer-deallocation-pipeline")


def get_mlir_opt_command(*arguments: str | Path) -> Command:
    return [MLIR_OPT, *arguments]


def read_command_output(command: Command) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@dataclass(frozen=True)
class Environment:
    bin: Path
    scratch: Path
    models: Sequence[Path]  # from the smallest file to the largest
    runs: int
    seconds: float
    shapes: Sequence[str]
    sizes: Sequence[int]
    modules: int
    megabytes: float
    baseline: Path  # like `bin`, of the build to compare with

    @property
    def smallest_and_largest_models(self) -> list[Path]:
        """The smallest model and the largest."""
        return list(dict.fromkeys([self.models[0], self.models[-1]]))

    def get_opt_command(self, *arguments: str | Path) -> Command:
        return [self.bin / "bufd-opt", *arguments]

    def get_ctl_command(self, *arguments: str | Path) -> Command:
        return [self.bin / "bufctl", *arguments]

    def get_compile_command(self, pipeline: str, *arguments: str | Path) -> Command:
        return self.get_opt_command(f"--pass-pipeline={pipeline}", *arguments)

    def write_file(self, name: str, text: str) -> Path:
        path = self.scratch / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    def time_alternately(
        self, actions: Sequence[Action], summary: Callable[[list[float]], float] = statistics.median
    ) -> list[float]:
        """The seconds of each action. They are interleaved, so that system load affects all equally, and in a new order
        each round, since whatever follows a large program finds the caches cold."""
        samples: list[list[float]] = [[] for _ in actions]
        schedule, shuffler = list(zip(actions, samples)), random.Random(0)
        end = time.monotonic() + self.seconds
        for _ in range(self.runs):
            for action, seconds in schedule:
                seconds.append(action())
            shuffler.shuffle(schedule)
            if time.monotonic() >= end:
                break
        return [summary(seconds) for seconds in samples]

    def compare_commands(self, *commands: Command) -> list[float]:
        return self.time_alternately([run_process(command) for command in commands])
