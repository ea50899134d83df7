"""Worker processes: their isolation, and what happens when they die or stop responding."""

import concurrent.futures
import contextlib
import itertools
import json
import os
import random
import re
import signal
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path

import modules
from daemons import JSON, SANITIZED, TOKEN, Daemon, ServiceTest, compile_locally, read_reply, run_program, wait_until

CRASHES = 'bufd_worker_deaths_total{cause="crashed"}'


def list_workers(daemon: Daemon) -> list[int]:
    pid = daemon.process.pid
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def is_running(pid: int) -> bool:
    try:
        return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


def signal_worker(daemon: Daemon, pid: int, number: int) -> None:
    """The pidfd keeps the signal from reaching a process that has reused `pid`."""
    daemon.expects_crashes = True
    with contextlib.suppress(ProcessLookupError), open(os.pidfd_open(pid)) as pidfd:
        if pid in list_workers(daemon):
            signal.pidfd_send_signal(pidfd.fileno(), number)


def find_busy_worker(daemon: Daemon) -> int:
    """The worker that has the large request of occupy_worker(), once it has started the compile."""
    wait_until(lambda: daemon.get_status()["memory"]["request_bytes"] > 2 * len(modules.build_slow_request()))
    [pid] = [
        pid
        for pid in list_workers(daemon)
        if " r--p 00000000"
        in "".join(line for line in Path(f"/proc/{pid}/maps").read_text().splitlines() if "memfd:bufd" in line)
    ]
    return pid


def list_failed_requests(daemon: Daemon) -> list[str]:
    return [name for name in re.findall(r"worker died .* request=(\S+)", daemon.log) if name != "-"]


@contextlib.contextmanager
def kill_workers_at_random(daemon: Daemon, request_interval: int) -> Iterator[None]:
    """Kills one about every `request_interval` compiles, so that the count does not depend on the machine's speed."""
    stop, generator = threading.Event(), random.Random(0)

    def kill_until_stopped() -> None:
        next_kill = 0.0
        while not stop.wait(0.002):
            compile_count = daemon.get_metric('bufd_compiles_total{outcome="ok"}')
            if compile_count >= next_kill and (workers := list_workers(daemon)):
                signal_worker(daemon, generator.choice(workers), signal.SIGKILL)
                next_kill = compile_count + generator.uniform(0.5, 1.5) * request_interval

    with concurrent.futures.ThreadPoolExecutor(1) as executor:
        killer = executor.submit(kill_until_stopped)
        try:
            yield
        finally:
            stop.set()
        killer.result()


class Crashes(ServiceTest):
    def assert_recovered(self, daemon: Daemon) -> None:
        wait_until(lambda: daemon.get_metric("bufd_ready_workers") == daemon.settings["workers"] + 1)
        wait_until(lambda: daemon.get_status()["memory"]["request_bytes"] == 0)
        self.assertIsNone(daemon.process.poll())
        self.assert_serves(daemon)

    def test_a_crash_fails_only_its_own_request(self) -> None:
        daemon = self.start(workers=1)
        busy_connection = daemon.occupy_worker({"X-Request-Id": "held"})
        waiting = daemon.send(modules.build_conflict(1))
        daemon.wait_for_queue(1, 1)
        number = signal.SIGKILL if SANITIZED else signal.SIGSEGV  # a sanitizer handles SIGSEGV itself
        signal_worker(daemon, find_busy_worker(daemon), number)
        reply = read_reply(busy_connection)
        self.assertEqual((reply.status, reply.json["error"]), (500, "worker-crashed"))
        self.assertEqual(read_reply(waiting).text, compile_locally(modules.build_conflict(1)))
        daemon.wait_for_log(f"cause=crashed signal={number.name} exit_status=0 request=held")
        self.assert_recovered(daemon)
        self.assertEqual(daemon.get_metric(CRASHES), 1)
        self.assertEqual(daemon.get_status()["queue"], {"running": 0, "waiting": 0})
        self.assertEqual(sorted(path.name for path in daemon.directory.glob("crash*")), [])

    def test_random_kills_under_concurrent_clients(self) -> None:
        daemon = self.start(cache_mb=0)
        expected, numbers = compile_locally(modules.build_chain(200, 77777)), itertools.count()

        def run_client(_: int) -> list[str]:
            failed, connection = [], daemon.connect()
            while (number := next(numbers)) < 2000 or (
                not daemon.get_metric('bufd_refusals_total{reason="worker-crashed"}') and number < 50000
            ):
                headers = {"X-Request-Id": f"r{number}"}
                reply = read_reply(
                    daemon.send(modules.build_chain(200, number), headers=headers, connection=connection)
                )
                if reply.status == 500:
                    failed.append(f"r{number}")
                else:
                    self.assertEqual(reply.text, expected.replace("77777", str(number)))
            return failed

        with kill_workers_at_random(daemon, 50), concurrent.futures.ThreadPoolExecutor(32) as executor:
            failed = sum(executor.map(run_client, range(32)), [])
        self.assert_recovered(daemon)
        self.assertTrue(failed)
        wait_until(lambda: len(list_failed_requests(daemon)) >= len(failed))
        self.assertCountEqual(list_failed_requests(daemon), failed)

    def test_random_kills_during_bufctl_batch(self) -> None:
        daemon, directory = self.start(), self.make_directory()
        (directory / "in").mkdir()
        for number in range(2000):
            (directory / f"in/{number}.mlir").write_text(modules.build_chain(200, number))
        with kill_workers_at_random(daemon, 40):
            done = run_program("bufctl", "batch", "--server", f"unix:{daemon.socket}", "-o", "out", "in", cwd=directory)
        self.assertEqual(done.returncode, 0, done.stderr)
        expected = compile_locally(modules.build_chain(200, 77777))
        for number in range(2000):
            self.assertEqual((directory / f"out/{number}.mlir").read_text(), expected.replace("77777", str(number)))
        self.assert_recovered(daemon)
        self.assertTrue(list_failed_requests(daemon))

    def test_a_crash_fails_one_item_of_a_batch(self) -> None:
        daemon = self.start(workers=1)
        lines = [modules.build_slow_request(), *(json.dumps({"module": modules.build_conflict(n)}) for n in range(20))]
        connection = daemon.send("\n".join(lines), "/v1/batch")
        signal_worker(daemon, find_busy_worker(daemon), signal.SIGKILL)
        items = [json.loads(line) for line in read_reply(connection).text.splitlines()]
        self.assertEqual({item["item"]: item["status"] for item in items}, {1: 500, **dict.fromkeys(range(2, 22), 200)})

    def test_a_crash_loop_backs_off(self) -> None:
        daemon = self.start(workers=1)
        survivor = list_workers(daemon)[0]
        for count in range(1, 5):
            [pid] = set(list_workers(daemon)) - {survivor}
            signal_worker(daemon, pid, signal.SIGKILL)
            daemon.wait_for_log("worker died", count)
            self.assert_recovered(daemon)
        self.assertEqual(re.findall(r"restart_ms=(\d+)", daemon.log), ["0", "25", "50", "100"])

    def test_a_job_that_ignores_its_deadline_is_killed(self) -> None:
        daemon = self.start(workers=1, job_deadline_ms=300)
        for pid in list_workers(daemon):
            signal_worker(daemon, pid, signal.SIGSTOP)
        self.assert_rejected_with(
            daemon.post(modules.build_conflict(), headers={"X-Request-Id": "stuck"}), 504, "job_deadline_ms"
        )
        daemon.wait_for_log("cause=unresponsive signal=SIGKILL exit_status=0 request=stuck")
        for pid in list_workers(daemon):
            signal_worker(daemon, pid, signal.SIGCONT)
        self.assertEqual(daemon.get_metric('bufd_worker_deaths_total{cause="unresponsive"}'), 1)
        daemon.write_settings(job_deadline_ms=None)
        daemon.reload()
        self.assert_recovered(daemon)

    def test_a_reproducer_repeats_the_request(self) -> None:
        directory = self.make_directory()
        daemon = self.start(workers=1, crash_directory=str(directory))
        busy_connection = daemon.send(modules.build_slow_request(), "/v1/compile?filename=a%22%20b&pipeline=none", JSON)
        signal_worker(daemon, find_busy_worker(daemon), signal.SIGKILL)
        self.assertEqual(read_reply(busy_connection).status, 500)
        daemon.wait_for_log("saved request")
        [saved] = directory.iterdir()
        self.assertEqual(saved.stat().st_mode & 0o777, 0o700)
        self.assertTrue((saved / "request.json").read_text() == modules.build_slow_request())
        (saved / "request.json").write_text(json.dumps({"module": modules.build_invalid()}))
        replay = subprocess.run(
            ["curl", "-s", "--unix-socket", daemon.socket, "-K", "request.curl"],
            cwd=saved,
            capture_output=True,
            text=True,
            check=True,
        )
        self.assertIn('a" b:2:10', json.loads(replay.stdout)["diagnostics"][0]["rendered"])
        self.assertIn(
            "crash_directory must be", run_program("bufd", "--check", "--crash-directory", saved / "none").stderr
        )


class Isolation(ServiceTest):
    def test_workers_are_sandboxed_and_inherit_no_descriptor(self) -> None:
        with open(self.make_directory() / "inherited", "w") as inherited, open(os.dup2(inherited.fileno(), 200)):
            daemon = self.start(descriptors=[200], token=TOKEN)
        self.assertEqual(len(list_workers(daemon)), 3)
        for pid in list_workers(daemon):
            for thread in Path(f"/proc/{pid}/task").iterdir():
                self.assertIn("Seccomp:\t2", (thread / "status").read_text())
            self.assertEqual(sorted(map(int, os.listdir(f"/proc/{pid}/fd"))), [0, 1, 2, 5, 6, 7])

    def test_workers_exit_with_a_killed_daemon(self) -> None:
        daemon = self.start(workers=1)
        daemon.occupy_worker()
        workers = list_workers(daemon)
        self.assertEqual(len(workers), 2)
        daemon.kill()
        wait_until(lambda: not any(map(is_running, workers)))

    def test_workers_ignore_a_signal_to_the_whole_group(self) -> None:
        daemon = self.start(workers=1)
        for pid, number in itertools.product(list_workers(daemon), (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)):
            signal_worker(daemon, pid, number)
        self.assert_serves(daemon)
        self.assertEqual(daemon.get_metric(CRASHES), 0)

    def test_bodies_and_replies_of_every_size_class(self) -> None:
        daemon = self.start(workers=1)
        sizes = [0, 32 << 10, 1 << 20, (4 << 20) - 80, 4 << 20, 40 << 20]
        texts = [f'module attributes {{a.b = "{"x" * size}"}} {{\n}}\n' for size in sizes]
        expected = [compile_locally(text) for text in texts]
        for _ in ("miss", "hit"):
            self.assertTrue([daemon.post(text).text for text in texts] == expected)
        batch = daemon.post("\n".join(json.dumps({"module": text}) for text in texts), "/v1/batch")
        items = sorted(map(json.loads, batch.text.splitlines()), key=lambda item: item["item"])
        self.assertTrue([item["module"] for item in items] == expected)

    def test_op_models_larger_than_the_channel(self) -> None:
        path = self.make_directory() / "models.json"
        path.write_text(modules.build_op_models("write") + " " * (5 << 20))
        self.assertEqual(
            self.start(op_models=[str(path)]).post(modules.CUSTOM_OP).text,
            compile_locally(modules.CUSTOM_OP, f"--op-models={path}"),
        )

    def test_a_worker_uses_the_settings_of_each_request(self) -> None:
        daemon = self.start(workers=1, pipelines={"mine": "default"})
        busy_connection = daemon.occupy_worker()
        before = daemon.send(modules.build_conflict(), "/v1/compile?pipeline=mine")
        daemon.wait_for_queue(1, 1)
        daemon.write_settings(pipelines={"mine": "builtin.module(cse)"})
        daemon.reload()
        after = daemon.send(modules.build_conflict(), "/v1/compile?pipeline=mine")
        daemon.wait_for_queue(1, 2)
        busy_connection.close()
        self.assertEqual(read_reply(before).text, compile_locally(modules.build_conflict()))
        self.assertIn("tensor.insert", read_reply(after).text)

    def test_a_job_that_can_never_fit_is_not_retryable(self) -> None:
        daemon = self.start(total_memory_mb=2)
        self.assert_rejected_with(daemon.post(modules.build_chain(15000)), 413, "total_memory_mb")
