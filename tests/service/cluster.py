#!/usr/bin/env python3
"""Runs a batch through three daemons behind deploy/haproxy.cfg. One is killed and one drained on the way.
Every output must arrive, and equal bufd-opt's."""

import argparse
import contextlib
import os
import pathlib
import socket
import subprocess
import tempfile

import modules
from daemons import BIN, ROOT, TOKEN, Daemon, compile_locally, wait_until


@contextlib.contextmanager
def start_proxy(nodes):
    """Gives the URL of an HAProxy on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        addresses = {f"BUFD_NODE{index + 1}": f"127.0.0.1:{node.port}" for index, node in enumerate(nodes)}
        environment = {
            **os.environ,
            **addresses,
            "BUFD_BIND": f"fd@{listener.fileno()}",
            "PATH": os.environ["PATH"] + ":/usr/sbin",
        }
        with subprocess.Popen(
            ["haproxy", "-q", "-db", "-f", ROOT / "deploy/haproxy.cfg"],
            env=environment,
            pass_fds=[listener.fileno()],
            stdout=subprocess.DEVNULL,
        ) as process:
            try:
                yield f"http://127.0.0.1:{listener.getsockname()[1]}"
            finally:
                process.kill()


def build_module(number):
    """Every third is too large for the proxy to send again by itself."""
    return modules.build_twenty_ops(number) if number % 3 else modules.build_chain(1000, number)


def run_batch(files):
    with contextlib.ExitStack() as stack:
        directory = pathlib.Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="bufd-")))
        (directory / "in").mkdir()
        for number in range(files):
            (directory / f"in/{number}.mlir").write_text(build_module(number))
        nodes = [stack.enter_context(Daemon(workers=1, token=TOKEN)) for _ in range(3)]
        url = stack.enter_context(start_proxy(nodes))

        # The batch cannot end before its last file, a pipe, is written. So both faults fall within it.
        os.mkfifo(directory / "last.mlir")
        batch = stack.enter_context(
            subprocess.Popen(
                [
                    BIN / "bufctl",
                    "batch",
                    "--server",
                    url,
                    "--token-file",
                    nodes[0].directory / "token",
                    "-o",
                    directory / "out",
                    directory / "in",
                    directory / "last.mlir",
                ],
                stderr=subprocess.PIPE,
                text=True,
            )
        )
        stack.callback(batch.kill)

        def wait_for_outputs(least):
            def count_outputs():
                return len(os.listdir(directory / "out")) if (directory / "out").exists() else 0

            wait_until(lambda: count_outputs() >= least or batch.poll() is not None)
            assert batch.poll() is None, batch.stderr.read()
            return count_outputs()

        killed_at = wait_for_outputs(files // 5)
        nodes[0].kill()
        drained_at = wait_for_outputs(files // 2)
        nodes[1].begin_drain()
        (directory / "last.mlir").write_text(build_module(files))
        summary = batch.communicate()[1]
        assert batch.returncode == 0, summary

        for number, name in [*((number, number) for number in range(files)), (files, "last")]:
            assert (directory / f"out/{name}.mlir").read_text() == compile_locally(build_module(number)), name
        return f"killed a node at output {killed_at} and drained one at {drained_at}\n{summary}all equal bufd-opt's"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=2000)
    print(run_batch(parser.parse_args().files))
