"""Compares the daemon with a baseline build, interleaving their measurements."""

import contextlib
import dataclasses
import math
import statistics
from collections.abc import Iterator
from pathlib import Path

from .daemon import send_request, list_request_forms
from .service import daemons, build_small_module, throughput, use_programs_in
from .environment import Environment
from .table import Table, format_duration, format_number, format_ratio


@contextlib.contextmanager
def select_programs(environment: Environment, directory: Path) -> Iterator[None]:
    use_programs_in(directory)
    try:
        yield
    finally:
        use_programs_in(environment.bin)


def compare_rates(environment: Environment) -> Table:
    rates: tuple[list[float], list[float]] = [], []
    cpu_seconds: tuple[list[float], list[float]] = [], []
    for _ in range(environment.runs):
        for index, directory in enumerate((environment.baseline, environment.bin)):
            with select_programs(environment, directory):
                measured = throughput.measure_throughput(
                    build_small_module(), math.ceil(environment.seconds / environment.runs), 64
                )
            rates[index].append(measured.per_second)
            cpu_seconds[index].append(measured.cpu_microseconds / 1e6)
    old, new = (statistics.median(samples) for samples in rates)
    yield "20 ops, uncached: compiles a second", format_number(old), format_number(new), format_ratio(new / old)
    old, new = (statistics.median(samples) for samples in cpu_seconds)
    yield "20 ops, uncached: CPU time each", format_duration(old), format_duration(new), format_ratio(new / old)


def compare_latencies(environment: Environment) -> Table:
    model = environment.models[-1]
    form = list_request_forms(environment, model)["text"]
    with contextlib.ExitStack() as stack:
        pair = []
        for directory in (environment.baseline, environment.bin):
            with select_programs(environment, directory):
                pair.append(stack.enter_context(daemons.Daemon()))
        actions = [send_request(daemon, form, tcp=False, cached=False) for daemon in pair]
        cpu_before = [daemon.get_metric("process_cpu_seconds_total") for daemon in pair]
        old, new = dataclasses.replace(environment, runs=20 * environment.runs).time_alternately(actions)
        yield f"{model.stem}, uncached: latency", format_duration(old), format_duration(new), format_ratio(new / old)
        old, new = (
            (daemon.get_metric("process_cpu_seconds_total") - before) / (daemon.get_status()["cache"]["misses"] - 1)
            for daemon, before in zip(pair, cpu_before)
        )
        yield f"{model.stem}, uncached: CPU time each", format_duration(old), format_duration(new), format_ratio(
            new / old
        )


def compare_daemons(environment: Environment) -> Table:
    yield "Measure", "Baseline", "This build", "Ratio"
    yield from compare_rates(environment)
    yield from compare_latencies(environment)
