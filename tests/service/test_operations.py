"""Settings, reloading, draining, metrics and systemd's protocols."""

import json
import re
import socket
import subprocess
import sys

import modules
from daemons import (
    BIN,
    TIMEOUT,
    ROOT,
    ServiceTest,
    compile_locally,
    format_request_head,
    is_closed,
    read_reply,
    run_program,
    wait_until,
)

# What systemd does for a socket unit: the listener is descriptor 3, and two variables say so.
ACTIVATE = """import os, sys
os.dup2(int(sys.argv[1]), 3)
os.set_inheritable(3, True)
os.execve(sys.argv[2], sys.argv[2:], {**os.environ, "LISTEN_FDS": "1", "LISTEN_PID": str(os.getpid())})"""


class Settings(ServiceTest):
    def test_errors_name_the_setting(self):
        path = self.make_directory() / "bufd.json"
        for text, cause in [
            ('{"version": 1,\n "workers" 2}', "bufd.json:2:"),
            ('{"workers": 2}', '"version": 1'),
            ('{"version": 2}', '"version": 1'),
            ('{"version": 1, "worker": 2}', "did you mean 'workers'"),
            ('{"version": 1, "max_queue": -1}', "max_queue must be an integer from 1"),
            ('{"version": 1, "listen": "localhost:1"}', "list of strings"),
            ('{"version": 1, "tls_key": "key.pem"}', "together"),
            ('{"version": 1, "pipelines": {"mine": "builtin.module(csee)"}}', "csee"),
            ('{"version": 1, "listen": ["7433"]}', "HOST:PORT"),
            ('{"version": 1, "listen": ["0.0.0.0:7433"]}', "needs a token"),
            ('{"version": 1, "listen": ["127.0.0.1:0"], "tls_certificate": "no.pem", "tls_key": "k"}', "no.pem"),
            ('{"version": 1, "op_models": ["absent.json"]}', f"{path.parent}/absent.json"),
        ]:
            path.write_text(text)
            done = run_program("bufd", "--check", "--config", path)
            self.assertEqual(done.returncode, 2, text)
            self.assertIn(cause, done.stderr)

    def test_the_command_line(self):
        for flags, cause in [
            (["--sockit", "x"], "did you mean 'socket'"),
            (["--workers", "two"], "--workers takes"),
            (["--listen", "7433"], "HOST:PORT"),
            (["--socket"], "needs a value"),
            (["stray"], "stray"),
        ]:
            done = run_program("bufd", *flags)
            self.assertEqual(done.returncode, 2, flags)
            self.assertIn(cause, done.stderr)
        self.assertRegex(run_program("bufd", "--version").stdout, r"^bufd \d+\.\d+")

    def test_a_flag_wins_over_the_file_also_after_a_reload(self):
        daemon = self.start(launcher=["sh", "-c", 'exec "$@" --max-queue 7', "sh"], max_queue=3)
        daemon.reload()
        self.assertEqual(daemon.get_status()["limits"]["max_queue"], 7)

    def test_the_manual_has_every_setting_with_its_default(self):
        manual = (ROOT / "docs/operations.md").read_text()
        settings = re.findall(
            r"^  --(\S+) .*?(?:\[(\w+)\])?$", run_program("bufd", "--help").stdout.split("Settings")[1], re.M
        )
        self.assertGreater(len(settings), 20)
        for flag, default in settings:
            self.assertIn(f"| `{flag.replace('-', '_')}` | {default}", manual)


class Reload(ServiceTest):
    def test_a_renamed_pipeline_takes_effect_despite_the_cache(self):
        daemon = self.start(pipelines={"mine": "builtin.module(cse)"})
        self.assertIn("mine", daemon.get("/v1/pipelines").text)
        self.assertIn("tensor.insert", daemon.post(modules.build_conflict(), "/v1/compile?pipeline=mine").text)
        daemon.write_settings(pipelines={"mine": "default"})
        daemon.reload()
        self.assertEqual(
            daemon.post(modules.build_conflict(), "/v1/compile?pipeline=mine").text,
            compile_locally(modules.build_conflict()),
        )

    def test_op_models_are_read_again(self):
        models = self.make_directory() / "models.json"
        models.write_text(modules.build_op_models("read"))
        daemon = self.start(op_models=[str(models)])
        before = daemon.post(modules.CUSTOM_OP).text
        self.assertEqual(before, compile_locally(modules.CUSTOM_OP, "--op-models", models))
        models.write_text(modules.build_op_models("read-write"))
        daemon.reload()
        after = daemon.post(modules.CUSTOM_OP).text
        self.assertEqual(after, compile_locally(modules.CUSTOM_OP, "--op-models", models))
        self.assertNotEqual(before, after)

    def test_a_bad_file_keeps_the_old_settings(self):
        daemon = self.start(pipelines={"mine": "default"}, max_queue=5)
        daemon.write_settings(pipelines={"mine": "builtin.module(nonsense)"}, max_queue=6)
        daemon.reload("reload failed")
        (daemon.directory / "bufd.json").write_text("{")
        daemon.reload("reload failed")
        self.assert_serves(daemon, path="/v1/compile?pipeline=mine")
        self.assertEqual(daemon.get_status()["limits"]["max_queue"], 5)
        self.assertEqual(daemon.get_metric('bufd_reloads_total{result="failed"}'), 2)

    def test_running_work_and_the_cache_survive(self):
        daemon = self.start(workers=1)
        self.assert_serves(daemon)
        busy_connection = daemon.occupy_worker()
        waiting = daemon.send(modules.build_conflict(1))
        daemon.wait_for_queue(1, 1)
        daemon.write_settings(workers=3, max_queue=9)
        daemon.reload()
        self.assertIn("workers takes effect after a restart", daemon.log)
        self.assertEqual((daemon.get_status()["workers"], daemon.get_status()["limits"]["max_queue"]), (1, 9))
        busy_connection.close()
        self.assertEqual(read_reply(waiting).status, 200)
        self.assertEqual(daemon.post(modules.build_conflict()).headers["X-Bufd-Cache"], "hit")


class Drain(ServiceTest):
    def test_accepted_work_is_finished_and_new_work_rejected(self):
        daemon = self.start(workers=1)
        kept_alive = [daemon.send(path="/healthz") for _ in range(2)]
        list(map(read_reply, kept_alive))
        busy_connection = daemon.occupy_worker()
        waiting = daemon.send(modules.build_conflict())
        batch = daemon.send(
            "\n".join(json.dumps({"module": modules.build_conflict(n)}) for n in range(20)), "/v1/batch"
        )
        daemon.wait_for_queue(1, 5)
        body = modules.build_conflict().encode()
        uploading = daemon.connect()
        uploading.sendall(format_request_head(len(body)) + body[:10])
        daemon.get_status()

        daemon.begin_drain()
        daemon.send(modules.build_conflict(), connection=kept_alive[0])
        daemon.send(path="/healthz", connection=kept_alive[1])
        for connection in kept_alive:
            self.assert_rejected_with(read_reply(connection), 503, "shutting down")
            self.assertTrue(is_closed(connection))
        self.assertRaises(ConnectionRefusedError, daemon.connect, tcp=True)
        uploading.sendall(body[10:])
        busy_connection.close()
        for connection in (waiting, uploading):
            self.assertEqual(read_reply(connection).text, compile_locally(modules.build_conflict()))
        self.assertEqual(read_reply(batch).text.count('"status":200'), 20)
        self.assertEqual(daemon.process.wait(TIMEOUT), 0)

    def test_the_timeout_or_a_second_signal_ends_it(self):
        for timeout in (100, 600000):
            daemon = self.start(workers=1, drain_timeout_ms=timeout)
            busy_connection = daemon.occupy_worker()
            daemon.send("\n".join(map(modules.build_slow_request, range(6))), "/v1/batch")
            daemon.wait_for_queue(1, 4)
            daemon.connect().sendall(format_request_head(1000))
            daemon.begin_drain()
            if timeout > 100:
                daemon.process.terminate()
            self.assert_rejected_with(read_reply(busy_connection), 503, "shutting down")
            self.assertEqual(daemon.process.wait(TIMEOUT), 0)


class Metrics(ServiceTest):
    def test_they_count_and_promtool_accepts_them(self):
        daemon = self.start()
        for module in (modules.build_conflict(), modules.build_conflict(), modules.build_invalid()):
            daemon.post(module, "/v1/compile?pipeline=builtin.module(cse)")
        daemon.get("/absent")
        for sample, value in {
            'bufd_requests_total{route="/v1/compile",status="200"}': 2,
            'bufd_requests_total{route="/v1/compile",status="422"}': 1,
            'bufd_request_duration_seconds_bucket{route="/v1/compile",le="+Inf"}': 3,
            'bufd_refusals_total{reason="not-found"}': 1,
            'bufd_cache_lookups_total{result="hit"}': 1,
            'bufd_pass_runs_total{pass="cse"}': 1,
            "bufd_cache_entries": 2,
        }.items():
            self.assertEqual(daemon.get_metric(sample), value, sample)
        exposition = daemon.get("/metrics").text
        checked = subprocess.run(["promtool", "check", "metrics"], input=exposition, capture_output=True, text=True)
        self.assertEqual(checked.returncode, 0, checked.stdout + checked.stderr)
        manual = (ROOT / "docs/operations.md").read_text()
        self.assertEqual([name for name in re.findall(r"# TYPE (\S+)", exposition) if f"`{name}" not in manual], [])


class Systemd(ServiceTest):
    def test_readiness_and_stopping_are_announced(self):
        path = str(self.make_directory() / "notify")
        manager = self.enterContext(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        manager.bind(path)
        manager.settimeout(TIMEOUT)
        daemon = self.start(environment={"NOTIFY_SOCKET": path})
        self.assertEqual(manager.recv(100), b"READY=1")
        daemon.begin_drain()
        self.assertEqual(manager.recv(100), b"STOPPING=1")

    def test_systemd_socket_activate_starts_it_on_the_first_request(self):
        path = self.make_directory() / "activated.sock"
        process = self.enterContext(
            subprocess.Popen(["systemd-socket-activate", "--listen", path, BIN / "bufd"], stderr=subprocess.DEVNULL)
        )
        self.addCleanup(process.kill)
        wait_until(path.exists)
        done = run_program("bufctl", "compile", "--server", f"unix:{path}", input=modules.build_conflict())
        self.assertEqual(done.stdout, compile_locally(modules.build_conflict()), done.stderr)
        process.terminate()
        self.assertEqual(process.wait(TIMEOUT), 0)
        self.assertTrue(path.exists())

    def test_a_request_sent_between_two_daemons_gets_a_response(self):
        listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        inherits = {
            "launcher": [sys.executable, "-c", ACTIVATE, str(listener.fileno())],
            "descriptors": [listener.fileno()],
        }
        first = self.start(**inherits)
        self.assert_serves(first, tcp=True)
        first.begin_drain()
        queued = first.send(modules.build_conflict(), tcp=True)
        self.start(**inherits)
        self.assertEqual(read_reply(queued).status, 200)
