#!/usr/bin/env python3
"""Sends one daemon distinct requests from many connections, with invalid ones and disconnects among them.
Every response must be correct, and resident memory must stay flat once the cache is full."""

import argparse
import asyncio
import collections
import json
import re
import time

import modules
from daemons import JSON, SANITIZED, Daemon, compile_locally, format_request_head, run_program, wait_until

# Requests and responses are templates in which this number, and the one two above it, are replaced.
MARK = 77777777
FIRST = 10000000
SAMPLES = 20

Kind = collections.namedtuple("Kind", "name request status response")


def fill_template(template, number):
    return template.replace(b"%d" % (MARK + 2), b"%d" % (number + 2)).replace(b"%d" % MARK, b"%d" % number)


def make_kinds(daemon):
    """A hundred kinds, in the proportions of the mix."""
    good, bad = modules.build_twenty_ops(MARK), modules.build_invalid(MARK)
    compiled = compile_locally(good)
    in_json = json.dumps({"module": good})
    json_response = daemon.post(in_json, headers=JSON)
    assert json_response.json["module"] == compiled
    cut_json = in_json[:-20]
    cut_response = daemon.post(cut_json, headers=JSON).text
    assert "bad-json" in cut_response
    diagnostics = run_program("bufd-opt", "--pass-pipeline=default", input=bad).stderr

    def add_request_kind(name, body, status, response, headers=None):
        request = format_request_head(
            len(body), path="/v1/compile?filename=%3Cstdin%3E" if body is bad else "/v1/compile", headers=headers
        )
        return Kind(name, request + body.encode(), status, response.encode())

    whole = add_request_kind("hang-up", good, None, "")
    kinds = (
        [add_request_kind("text", good, 200, compiled)] * 70
        + [add_request_kind("json", in_json, 200, json_response.text, JSON)] * 18
        + [add_request_kind("rejected", bad, 422, diagnostics)] * 6
        + [add_request_kind("malformed", cut_json, 400, cut_response, JSON)] * 4
        + [whole, whole._replace(name="truncated", request=whole.request[:-100])]
    )
    return [kinds[index * 37 % 100] for index in range(100)]


class Soak:
    def __init__(self, daemon, requests):
        self.daemon = daemon
        self.kinds = make_kinds(daemon)
        self.numbers = iter(range(requests))
        self.sample_every = max(requests // SAMPLES, 1)
        self.counts = collections.Counter()
        self.resident = []  # in MB, since the cache became full

    def sample(self):
        status = self.daemon.get_status()
        if status["cache"]["evictions"]:
            self.resident.append(status["memory"]["resident_bytes"] / 2**20)

    def connect(self, tcp):
        if tcp:
            return asyncio.open_connection("127.0.0.1", self.daemon.port)
        return asyncio.open_unix_connection(self.daemon.socket)

    async def run_client(self, tcp):
        reader, writer = await self.connect(tcp)
        for index in self.numbers:
            kind, number = self.kinds[index % 100], FIRST + index
            writer.write(fill_template(kind.request, number))
            if kind.status:
                headers = await reader.readuntil(b"\r\n\r\n")
                body = await reader.readexactly(int(re.search(rb"Content-Length: (\d+)", headers)[1]))
                assert (int(headers[9:12]), body) == (kind.status, fill_template(kind.response, number)), (
                    headers,
                    body,
                )
            else:
                writer.close()
                reader, writer = await self.connect(tcp)
            self.counts[kind.name] += 1
            if index % self.sample_every == 0:
                self.sample()
        writer.close()

    async def run(self, connections):
        await asyncio.gather(*(self.run_client(tcp=index % 2) for index in range(connections)))


def run_soak(requests, connections, cache_mb):
    with Daemon(cache_mb=cache_mb, log_requests=False) as daemon:
        session = Soak(daemon, requests)
        start = time.monotonic()
        asyncio.run(session.run(connections))
        seconds = time.monotonic() - start
        wait_until(
            lambda: (status := daemon.get_status())["connections"] == 1 and not status["memory"]["request_bytes"]
        )
        assert daemon.get_status()["cache"]["hits"] == 0, "the requests were not distinct"
        cpu = daemon.get_metric("process_cpu_seconds_total")
    resident = session.resident
    assert len(resident) > SAMPLES // 2, "the cache filled too late to tell: send more, or make it smaller"
    baseline_resident = resident[len(resident) // 4]
    assert SANITIZED or max(resident) <= baseline_resident * 1.05 + 2, resident
    return (
        f"{requests} requests in {seconds:.1f} s, all right: {dict(session.counts)}\n"
        f"daemon CPU: {cpu / requests * 1e6:.0f} us per request\n"
        f"resident MB since the cache filled: {' '.join(f'{size:.1f}' for size in resident)}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=1000000)
    parser.add_argument("--connections", type=int, default=200)
    parser.add_argument("--cache-mb", type=int, default=64)
    print(run_soak(**vars(parser.parse_args())))
