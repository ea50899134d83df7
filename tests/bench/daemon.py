"""The daemon: the time of one request in each form, and the rate under load."""

import itertools
import json
import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from .service import daemons, build_small_module, throughput
from .environment import PIPELINES, UPSTREAM, Environment, get_mlir_opt_command, read_command_output
from .table import Row, Table, format_duration, format_number, format_ratio
from .timing import Action, run_process

PIPELINE = "upstream"  # the one that mlir-opt has too


class Request(NamedTuple):
    body: bytes
    path: str
    headers: dict[str, str]


Form = Callable[[str], Request]  # takes a file name: a new one keeps the request out of the cache


def list_request_forms(environment: Environment, model: Path) -> dict[str, Form]:
    text = model.read_bytes()

    def encode_as_json(module: str, output: str) -> Form:
        rest = f'"pipeline": "{PIPELINE}", "output": "{output}", "module": {module}}}'.encode()
        return lambda name: Request(b'{"filename": "%s", %s' % (name.encode(), rest), "/v1/compile", daemons.JSON)

    return {
        "text": lambda name: Request(text, f"/v1/compile?pipeline={PIPELINE}&filename={name}", {}),
        "JSON string": encode_as_json(json.dumps(text.decode()), "mlir"),
        "structured JSON": encode_as_json(
            read_command_output(environment.get_opt_command("--emit=json", model)), "json"
        ),
    }


def send_request(daemon: Any, form: Form, tcp: bool, cached: bool) -> Action:
    connection, numbers = daemon.connect(tcp), itertools.count()

    def send_request() -> float:
        request = form("same" if cached else f"{'tcp' if tcp else 'unix'}{next(numbers)}")
        start = time.perf_counter()
        reply = daemons.read_reply(daemon.send(*request, connection=connection))
        seconds = time.perf_counter() - start
        if reply.status != 200:
            raise RuntimeError(f"HTTP status {reply.status}, expected 200: {reply.text[:200]}")
        return seconds

    def send_and_check() -> float:
        hits = daemon.get_status()["cache"]["hits"]
        seconds = send_request()
        if daemon.get_status()["cache"]["hits"] != hits + cached:
            raise RuntimeError(f"a request was unexpectedly {'not ' if cached else ''}cached")
        return seconds

    send_request()  # fills the cache, and warms the connection
    return send_and_check


def measure_latency(environment: Environment) -> Table:
    yield (
        "Model",
        "Sent as",
        "bufd-opt",
        "Unix",
        "TCP",
        "Unix, cached",
        "TCP, cached",
        "Unix / bufd-opt",
        "mlir-opt / Unix",
    )
    for model in environment.smallest_and_largest_models:
        for name, form in list_request_forms(environment, model).items():
            with daemons.Daemon() as daemon:
                reference, local, *served = environment.time_alternately(
                    [
                        run_process(get_mlir_opt_command(*UPSTREAM, model)),
                        run_process(environment.get_compile_command(PIPELINE, model)),
                        *(send_request(daemon, form, tcp, cached) for cached in (False, True) for tcp in (False, True)),
                    ]
                )
            yield (
                model.stem,
                name,
                *map(format_duration, (local, *served)),
                format_ratio(served[0] / local),
                format_ratio(reference / served[0]),
            )


def measure_reference_rate(environment: Environment, module: str) -> float:
    """mlir-opt's modules a second, with one process after another."""
    return (
        1
        / environment.compare_commands(get_mlir_opt_command(*UPSTREAM, environment.write_file("module.mlir", module)))[
            0
        ]
    )


def measure_rate(environment: Environment) -> Table:
    def format_row(module: str, label: str, measured: Any, baseline: float, baseline_label: str) -> Row:
        return (
            module,
            label,
            format_number(measured.per_second),
            format_duration(measured.cpu_microseconds / 1e6),
            f"{format_ratio(measured.per_second / baseline)} {baseline_label}",
        )

    yield "Module", "Served by", "Compiles a second", "Daemon's CPU time each", "Ratio"
    seconds, small = math.ceil(environment.seconds), build_small_module()
    reference = measure_reference_rate(environment, small)
    yield "20 ops", "mlir-opt, a process at a time", format_number(reference), "", ""
    for pipeline in PIPELINES:
        yield format_row(
            "20 ops",
            pipeline,
            throughput.measure_throughput(small, seconds, 64, pipeline=pipeline),
            reference,
            "mlir-opt",
        )
    yield format_row(
        "20 ops", "the cache", throughput.measure_throughput(small, seconds, 64, requests="same"), reference, "mlir-opt"
    )
    large = environment.models[-1]
    for requests in ("distinct", "no-cache"):
        one, two = (
            throughput.measure_throughput(large.read_text(), seconds, 8, workers, requests) for workers in (1, 2)
        )
        yield format_row(large.stem, f"default, {requests}, one worker", one, one.per_second, "one worker")
        yield format_row(large.stem, f"default, {requests}, two workers", two, one.per_second, "one worker")
