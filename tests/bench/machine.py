"""Describes the machine that runs the benchmarks."""

import os
import platform
import re
from pathlib import Path

from .environment import Environment, get_mlir_opt_command, read_command_output
from .table import Table, format_size


def describe_machine(environment: Environment) -> Table:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    yield "Part", "This run"
    yield "Processor", f"{processor[1] if processor else platform.machine()}, {len(os.sched_getaffinity(0))} cores"
    yield "Memory", format_size(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    yield "System", platform.freedesktop_os_release()["PRETTY_NAME"]
    yield "Load at the start", f"{os.getloadavg()[0]:.1f}"
    yield "bufd", read_command_output(environment.get_opt_command("--version")).strip()
    yield "mlir-opt", read_command_output(get_mlir_opt_command("--version")).splitlines()[0]
    yield "Models", ", ".join(model.stem for model in environment.models)
