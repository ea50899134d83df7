"""Starts real daemons, and sends them valid and malformed HTTP requests."""

import collections
import http.client
import json
import os
import pathlib
import re
import signal
import socket
import subprocess
import tempfile
import time
import unittest

import modules

ROOT = pathlib.Path(__file__).resolve().parents[2]
BIN = pathlib.Path(os.environ.get("BUFD_BIN", ROOT / "build/bin")).resolve()
SANITIZED = bool(os.environ.get("BUFD_SANITIZE"))
TIMEOUT = 120  # seconds; only a failing test waits this long
JSON = {"Content-Type": "application/json"}
TOKEN = "a-token-for-the-tests"

for variable in ("BUFD_SERVER", "BUFD_TOKEN_FILE", "BUFD_CA_FILE", "NOTIFY_SOCKET"):
    os.environ.pop(variable, None)


class Reply(collections.namedtuple("Reply", "status headers body")):
    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not (outcome := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError("the awaited state never came")
        time.sleep(0.005)
    return outcome


def run_program(program, *arguments, **options):
    return subprocess.run(
        [BIN / program, *map(str, arguments)], capture_output=True, text=True, timeout=TIMEOUT, **options
    )


def compile_locally(module, *flags):
    """What bufd-opt prints: the expected response of the daemon."""
    return run_program("bufd-opt", "--pass-pipeline=default", *flags, input=module, check=True).stdout


def as_bytes(text):
    return text.encode() if isinstance(text, str) else text


def format_request_head(length=None, method="POST", path="/v1/compile", headers=None):
    fields = {"Host": "localhost", **({} if length is None else {"Content-Length": length}), **(headers or {})}
    lines = [f"{method} {path} HTTP/1.1", *(f"{name}: {value}" for name, value in fields.items() if value is not None)]
    return ("\r\n".join(lines) + "\r\n\r\n").encode()


def begin_reply(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return response


def read_reply(connection):
    response = begin_reply(connection)
    return Reply(response.status, response.headers, response.read())


def is_closed(connection):
    """Waits for the daemon to close the connection, or to send something."""
    try:
        return connection.recv(1) == b""
    except ConnectionResetError:
        return True


class Daemon:
    """A bufd with a Unix socket and a loopback port. Keyword arguments are its settings."""

    def __init__(self, launcher=(), environment=None, descriptors=(), **settings):
        self.temporary = tempfile.TemporaryDirectory(prefix="bufd-")
        self.directory = pathlib.Path(self.temporary.name)
        self.settings = {"version": 1, "socket": "bufd.sock", "listen": ["127.0.0.1:0"], "workers": 2}
        self.token = settings.pop("token", None)
        if self.token:
            (self.directory / "token").write_text(self.token + "\n")
            settings["token_file"] = "token"
        self.write_settings(**settings)
        self.connections = []
        self.expects_crashes = False
        with open(self.directory / "log", "w") as log:
            self.process = subprocess.Popen(
                [*launcher, BIN / "bufd", "--config", self.directory / "bufd.json"],
                stderr=log,
                pass_fds=descriptors,
                env={**os.environ, **(environment or {})},
            )
        self.wait_for_log("is ready")
        self.socket = next(iter(re.findall(r"listening on unix:(.*)", self.log)), None)
        self.url = next(iter(re.findall(r"listening on (http.*)", self.log)), None)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    @property
    def log(self):
        return (self.directory / "log").read_text()

    @property
    def port(self):
        return int(self.url.rsplit(":", 1)[1])

    def wait_for_log(self, text, count=1):
        wait_until(lambda: self.log.count(text) >= count or self.process.poll() is not None)
        assert self.log.count(text) >= count, self.log

    def write_settings(self, **changes):
        self.settings = {name: value for name, value in {**self.settings, **changes}.items() if value is not None}
        (self.directory / "bufd.json").write_text(json.dumps(self.settings))

    def reload(self, outcome="settings reloaded"):
        before = self.log.count(outcome)
        self.process.send_signal(signal.SIGHUP)
        self.wait_for_log(outcome, before + 1)

    def begin_drain(self):
        self.process.terminate()
        self.wait_for_log("info: draining")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def close(self):
        """Fails unless the daemon stops cleanly, which is also how a sanitizer's findings surface."""
        for connection in self.connections:
            connection.close()
        try:
            if self.process.poll() is None and "info: draining" not in self.log:
                self.process.terminate()
            status = self.process.wait(TIMEOUT)
            assert status in (0, -signal.SIGKILL), f"bufd exited with {status}:\n{self.log[-8000:]}"
            assert self.expects_crashes or "cause=crashed" not in self.log, self.log[-8000:]
        finally:
            self.kill()
            self.temporary.cleanup()

    def connect(self, tcp=False):
        connection = socket.socket(socket.AF_INET if tcp else socket.AF_UNIX)
        self.connections.append(connection)
        connection.connect(("127.0.0.1", self.port) if tcp else self.socket)
        connection.settimeout(TIMEOUT)
        return connection

    def send(self, body=None, path="/v1/compile", headers=None, tcp=False, method=None, connection=None):
        """Sends a request, and returns the connection on which its reply will come."""
        connection = connection or self.connect(tcp)
        headers = {**({"Authorization": f"Bearer {self.token}"} if self.token else {}), **(headers or {})}
        length = None if body is None else len(as_bytes(body))
        method = method or ("GET" if body is None else "POST")
        connection.sendall(format_request_head(length, method, path, headers) + as_bytes(body or ""))
        return connection

    def post(self, body, path="/v1/compile", **options):
        with self.send(body, path, **options) as connection:
            return read_reply(connection)

    def post_json(self, request, **options):
        return self.post(json.dumps(request), headers={**JSON, **options.pop("headers", {})}, **options)

    def get(self, path, **options):
        return self.post(None, path, **options)

    def get_status(self):
        return self.get("/v1/status").json

    def get_metric(self, sample):
        found = re.search(rf"^{re.escape(sample)} (\S+)$", self.get("/metrics").text, re.MULTILINE)
        return float(found[1]) if found else 0

    def wait_for_queue(self, running, waiting):
        wait_until(lambda: self.get_status()["queue"] == {"running": running, "waiting": waiting})

    def occupy_worker(self, headers=None, tcp=False):
        """Keeps the only worker busy until the returned connection is closed."""
        connection = self.send(modules.build_slow_request(), headers={**JSON, **(headers or {})}, tcp=tcp)
        self.wait_for_queue(1, 0)
        return connection


class ServiceTest(unittest.TestCase):
    def start(self, **settings):
        return self.enterContext(Daemon(**settings))

    def make_directory(self):
        return pathlib.Path(self.enterContext(tempfile.TemporaryDirectory(prefix="bufd-")))

    def assert_rejected_with(self, reply, status, cause):
        self.assertEqual(reply.status, status, reply.text)
        self.assertIn(cause, reply.text)
        if status == 503:
            self.assertEqual(reply.headers["Retry-After"], "1")

    def assert_serves(self, daemon, **options):
        self.assertEqual(
            daemon.post(modules.build_conflict(), **options).text, compile_locally(modules.build_conflict())
        )
