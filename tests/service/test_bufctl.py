"""bufctl compile, status and batch, in process and through a daemon."""

import http.server
import json
import os
import pty
import signal
import subprocess
import threading
import time

import modules
from daemons import BIN, TIMEOUT, TOKEN, ServiceTest, compile_locally, run_program, wait_until


class FlakyServer(http.server.ThreadingHTTPServer):
    """Fails each request in the next of the given ways, as a proxy might. None drops the connection."""

    def __init__(self, statuses, content_type="text/html", body=b"<html>", retry_after=None):
        self.statuses, self.seen = list(statuses), []
        self.content_type, self.body, self.retry_after = content_type, body, retry_after
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01]).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.server.seen.append((self.path, self.headers["X-Bufd-Key"]))
            if status := self.server.statuses.pop(0):
                self.send_response(status)
                self.send_header("Content-Type", self.server.content_type)
                self.send_header("X-Bufd-Parts", f"{len(self.server.body)},0,0")
                if self.server.retry_after:
                    self.send_header("Retry-After", self.server.retry_after)
                self.end_headers()
                self.wfile.write(self.server.body)

        do_GET = do_POST

        def log_message(self, *_):
            pass


class Compile(ServiceTest):
    def test_each_command_rejects_an_address_that_is_none(self):
        for command in [
            ["compile", "/dev/null"],
            ["explain", "/dev/null"],
            ["status"],
            ["batch", "--emit=none", "/dev/null"],
        ]:
            done = run_program("bufctl", *command, "--server=./bufd.sock")
            self.assertEqual(done.returncode, 2, command)
            self.assertIn("a server is unix:PATH", done.stderr)

    def test_the_same_bytes_in_process_remote_and_cached(self):
        daemon = self.start()
        directory = self.make_directory()
        (directory / "good é&=.mlir").write_text(modules.build_conflict())
        (directory / "bad.mlir").write_text(modules.build_invalid())
        (directory / "module.json").write_text(compile_locally(modules.build_conflict(), "--emit=json"))
        for arguments, code in [
            (["good é&=.mlir"], 0),
            (["good é&=.mlir", "--emit=json", "--report=/dev/stderr"], 0),
            (["module.json", "-p", "builtin.module(cse, canonicalize)"], 0),
            (["bad.mlir"], 1),
            (["bad.mlir", "--pipeline=defualt"], 2),
            (["absent.mlir"], 1),
        ]:
            runs = [
                run_program("bufctl", "compile", f"--server={server}", *arguments, cwd=directory)
                for server in ("", f"unix:{daemon.socket}", daemon.url, daemon.url.removeprefix("http://"))
            ]
            self.assertEqual(
                {(done.returncode, done.stdout, done.stderr) for done in runs},
                {(code, runs[0].stdout, runs[0].stderr)},
                arguments,
            )
            self.assertTrue(runs[0].stderr if code else runs[0].stdout)

    def test_bufd_opt_runs_bufctl(self):
        daemon = self.start()
        for module, flags in [
            (modules.build_conflict(), ["--pass-pipeline=default"]),
            (modules.build_invalid(), ["--cse"]),
            (modules.build_conflict() + "// -----\n" + modules.build_invalid(), ["--split-input-file"]),
        ]:
            local, remote = (
                run_program("bufd-opt", *flags, input=module, env={**os.environ, **server})
                for server in ({}, {"BUFD_SERVER": daemon.url})
            )
            self.assertEqual(
                (remote.returncode, remote.stdout, remote.stderr), (local.returncode, local.stdout, local.stderr)
            )
        self.assertEqual(daemon.get_status()["cache"]["misses"], 3)

    def test_op_models_larger_than_a_query_string(self):
        daemon = self.start()
        models = self.make_directory() / "models.json"
        for access in ("read", "read-write"):
            models.write_text(modules.build_op_models(access) + " " * 100000)
            done = run_program(
                "bufctl", "compile", "--server", daemon.url, "--op-models", models, input=modules.CUSTOM_OP
            )
            self.assertEqual(done.stdout, compile_locally(modules.CUSTOM_OP, "--op-models", models), done.stderr)

    def test_a_failure_leaves_the_output_alone(self):
        output = self.make_directory() / "out.mlir"
        output.write_text("old")
        self.assertEqual(run_program("bufctl", "compile", "-o", output, input=modules.build_invalid()).returncode, 1)
        self.assertEqual(output.read_text(), "old")

    def test_a_server_that_is_down_or_rejects_is_an_error(self):
        daemon = self.start(token=TOKEN)
        for server, cause in [(f"unix:{daemon.directory}/absent", "no response from"), (daemon.url, "token")]:
            done = run_program("bufctl", "compile", "--server", server, "--retries=0", input=modules.build_conflict())
            self.assertEqual((done.returncode, done.stdout), (3, ""))
            self.assertIn(cause, done.stderr)

    def test_retries_are_bounded_and_keep_their_key(self):
        for statuses, retries, tries in [
            ([502, None, 503, 502], 2, 3),
            ([504, 504], 2, 1),
            ([200, 200], 2, 1),
            ([500, 429, 500, 500], 2, 3),
        ]:
            with FlakyServer(statuses) as server:
                done = run_program(
                    "bufctl", "compile", "--server", server.url + "/under/", f"--retries={retries}", input="x"
                )
            self.assertEqual((done.returncode, done.stdout, len(server.seen)), (3, "", tries))
            [(path, key)] = set(server.seen)
            self.assertRegex(f"{path} {key}", r"^/under/v1/compile\?\S* [0-9a-f]{16}$")

    def test_a_gateway_error_is_reported_with_its_status_and_body(self) -> None:
        for status, content_type, body, expected in [
            (401, "application/json", b'{"message":\n "Unauthorized"}', '{"message": "Unauthorized"}'),
            (413, "text/plain", b"", "the body is empty"),
            (413, "application/json", b"", "the body is empty"),
            (400, "text/plain", b"Bad \x1b[2JRequest", "Bad [2JRequest"),
            (499, "text/plain", b"gone", "gone"),
        ]:
            for command in [
                ["compile"],
                ["explain"],
                ["explain", "--format=sarif"],
                ["status"],
                ["batch", "--emit=none", "/dev/null"],
            ]:
                with self.subTest(status=status, command=command), FlakyServer([status], content_type, body) as server:
                    done = run_program("bufctl", *command, "--server", server.url, input="")
                    self.assertEqual((done.returncode, done.stdout), (3, ""))
                    self.assertIn(f"HTTP status {status}", done.stderr)
                    self.assertIn(expected, done.stderr)

    def test_retry_after_is_followed_up_to_the_timeout(self) -> None:
        with FlakyServer([503, 404], retry_after="7") as server:
            start = time.monotonic()
            self.assertIn("status 404", run_program("bufctl", "compile", "--server", server.url, input="").stderr)
            self.assertGreaterEqual(time.monotonic() - start, 7)
        with FlakyServer([503], retry_after="86400") as server:
            self.assertIn(
                "Retry-After of 86400 s", run_program("bufctl", "compile", "--server", server.url, input="").stderr
            )

    def test_wrong_usage(self):
        for arguments, cause in [
            (["compil"], "did you mean 'compile'"),
            (["compile", "--emitt=json"], "'emit'"),
            (["compile", "a", "b"], "one file"),
            (["compile", "--retries=x"], "number"),
            (["compile", "--server=/a/path"], "unix:PATH"),
            (["status"], "--server"),
            (["compile", "--server=file:///a"], "unix:PATH"),
            (["batch", "a"], "-o DIRECTORY"),
        ]:
            done = run_program("bufctl", *arguments, input="")
            self.assertEqual(done.returncode, 2, arguments)
            self.assertIn(cause, done.stderr)
        for command in ([], ["compile"], ["batch"], ["status"]):
            self.assertIn("Usage: bufctl", run_program("bufctl", *command, "--help").stdout)
            self.assertRegex(run_program("bufctl", *command, "--version").stdout, r"^bufctl \d")


class Status(ServiceTest):
    def test_as_text_and_as_json(self):
        daemon = self.start(token=TOKEN, workers=3)
        environment = {**os.environ, "BUFD_SERVER": daemon.url, "BUFD_TOKEN_FILE": str(daemon.directory / "token")}
        self.assertIn("0 running on 3 workers", run_program("bufctl", "status", env=environment).stdout)
        self.assertEqual(json.loads(run_program("bufctl", "status", "--json", env=environment).stdout)["workers"], 3)
        rejected = run_program("bufctl", "status", "--server", daemon.url)
        self.assertEqual(rejected.returncode, 3)
        self.assertIn("token", rejected.stderr)


class Batch(ServiceTest):
    def setUp(self):
        self.directory = self.make_directory()

    def write(self, files):
        for name, text in files.items():
            (self.directory / name).parent.mkdir(parents=True, exist_ok=True)
            (self.directory / name).write_text(text)

    def batch(self, *arguments):
        return run_program("bufctl", "batch", *arguments, cwd=self.directory)

    def read_outputs(self, name):
        root = self.directory / name
        return {str(path.relative_to(root)): path.read_text() for path in root.rglob("*") if path.is_file()}

    def test_files_and_directories_with_one_rejected(self):
        self.write(
            {
                "in/a.mlir": modules.build_conflict(1),
                "in/deep/er/a.mlir": modules.build_conflict(2),
                "in/notes.txt": "",
                "in/bad.mlir": modules.build_invalid(),
                "else/c.txt": modules.build_conflict(3),
            }
        )
        expected = {
            name: compile_locally(modules.build_conflict(number))
            for name, number in (("a.mlir", 1), ("deep/er/a.mlir", 2), ("c.txt.mlir", 3))
        }
        for server, inputs, output in (("", "in", "local"), (self.start().url, "./in/", "remote")):
            done = self.batch(f"--server={server}", "-o", output, inputs, "else/c.txt")
            self.assertEqual((done.returncode, self.read_outputs(output)), (1, expected))
            self.assertRegex(done.stderr, r"(?s)in/bad.mlir:2:10: error.*\n4 files in .* 3 compiled, 1 rejected, 0 fa")
            self.assertNotIn("\r", done.stderr)

    def test_json_outputs_and_reports(self):
        self.write({"a.mlir": modules.build_conflict()})
        self.assertEqual(self.batch("-o", "out", "--emit=json", "--reports", "a.mlir").returncode, 0)
        self.assertEqual(json.loads(self.read_outputs("out")["a.json.report.json"])["stats"]["allocs"], 1)
        self.assertEqual(self.batch("-o", "again", "--input=json", "out/a.json").returncode, 0)

    def test_it_never_overwrites_an_input_or_one_output_with_another(self):
        self.write({"x/a.mlir": modules.build_conflict(1), "y/a.mlir": modules.build_conflict(2)})
        for arguments, cause in [
            (["-o", "out", "x", "y"], "both be written"),
            (["-o", "x/../x", "x"], "overwrite"),
            (["-o", "out", "absent"], "absent"),
        ]:
            done = self.batch(*arguments)
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)
        for _ in range(2):
            self.assertIn("1 compiled", self.batch("-o", "x/out", "x").stderr)
        self.assertEqual((self.directory / "x/a.mlir").read_text(), modules.build_conflict(1))

    def test_an_output_that_cannot_be_written_is_a_failure(self):
        self.write({"a.mlir": modules.build_conflict(), "out": "a file"})
        done = self.batch("-o", "out", "a.mlir")
        self.assertEqual(done.returncode, 3)
        self.assertIn("cannot write", done.stderr)

    def test_it_delivers_a_file_whose_worker_died(self) -> None:
        self.write({"a.mlir": modules.build_conflict()})
        with FlakyServer([500, 500, 200], "application/x-bufd-parts", b"output") as server:
            done = self.batch("--server", server.url, "-o", "out", "a.mlir")
        self.assertEqual((done.returncode, self.read_outputs("out")), (0, {"a.mlir": "output"}))
        self.assertIn("2 retries", done.stderr)

    def test_it_gives_up_on_a_server_that_is_gone(self):
        self.write({f"in/{number}.mlir": "" for number in range(200)})
        done = self.batch("--server=unix:absent", "--retries=0", "-j2", "-o", "out", "in")
        self.assertEqual(done.returncode, 3)
        self.assertRegex(done.stderr, r"0 compiled, 0 rejected, 1\d failed, 1\d\d not done")

    def test_it_waits_out_a_full_queue(self):
        self.write({f"in/{number}.mlir": modules.build_conflict(number) for number in range(3)})
        daemon = self.start(workers=1, max_queue=1)
        busy_connection = daemon.occupy_worker()
        process = self.enterContext(
            subprocess.Popen(
                [BIN / "bufctl", "batch", "--server", daemon.url, "-o", "out", "in"],
                cwd=self.directory,
                text=True,
                stderr=subprocess.PIPE,
            )
        )
        daemon.wait_for_log("refusal=queue-full")
        busy_connection.close()
        self.assertRegex(process.communicate(timeout=TIMEOUT)[1], r"3 compiled.*; \d retr")

    def test_an_interrupt_cancels_and_is_not_a_success(self):
        self.write({"a.mlir": modules.build_conflict()})
        daemon = self.start(workers=1)
        daemon.occupy_worker()
        process = self.enterContext(
            subprocess.Popen(
                [BIN / "bufctl", "batch", "--server", daemon.url, "-o", "out", "a.mlir"],
                cwd=self.directory,
                text=True,
                stderr=subprocess.PIPE,
            )
        )
        wait_until(lambda: daemon.get_metric('bufd_waiting_jobs{priority="batch"}') == 1)
        process.terminate()
        self.assertIn("1 not done", process.communicate(timeout=TIMEOUT)[1])
        self.assertEqual(process.returncode, -signal.SIGTERM)
        daemon.wait_for_queue(1, 0)

    def test_a_terminal_gets_a_progress_bar(self):
        self.write({f"in/{number}.mlir": modules.build_conflict(number) for number in range(4)})
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        subprocess.run([BIN / "bufctl", "batch", "--emit=none", "in"], cwd=self.directory, stderr=terminal, check=True)
        shown = b""
        while b"compiled" not in shown:
            shown += os.read(screen, 4096)
        self.assertRegex(shown, rb"\r\[#+ +\] 1/4, 0 failed")
