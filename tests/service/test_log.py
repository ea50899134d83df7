"""The daemon's standard descriptors: a blocked or closed one never stops it."""

import fcntl
import os
import re
import socket
import subprocess
import tempfile
import unittest

from daemons import BIN, TIMEOUT, format_request_head, read_reply, wait_until

# Their log lines exceed the pipe's capacity and both of the daemon's buffers.
REQUEST_COUNT = 15000


class StandardDescriptors(unittest.TestCase):
    def start_daemon(self, stderr: int, redirections: str = "") -> tuple[subprocess.Popen[bytes], socket.socket]:
        path = self.enterContext(tempfile.TemporaryDirectory(prefix="bufd-")) + "/bufd.sock"
        process = self.enterContext(
            subprocess.Popen(
                ["sh", "-c", f'exec "$0" --workers 1 --socket "$1" {redirections}', BIN / "bufd", path], stderr=stderr
            )
        )
        self.addCleanup(process.kill)
        connection = self.enterContext(socket.socket(socket.AF_UNIX))
        wait_until(lambda: connection.connect_ex(path) == 0)
        connection.settimeout(TIMEOUT)
        return process, connection

    def get_dropped_line_count(self, connection: socket.socket) -> int:
        connection.sendall(format_request_head(method="GET", path="/metrics"))
        return int(re.findall(r"\nbufd_log_dropped_lines_total (\d+)", read_reply(connection).text)[0])

    def overflow_log(self, connection: socket.socket) -> None:
        request = format_request_head(method="GET", path="/healthz", headers={"X-Request-Id": "x" * 64})
        for _ in range(REQUEST_COUNT // 50):
            connection.sendall(request * 50)
            responses = b""
            while responses.count(b"\r\n\r\nok\n") < 50:
                responses += connection.recv(65536) or self.fail("the daemon closed the connection")

    def assert_stops(self, process: subprocess.Popen[bytes]) -> None:
        process.terminate()
        self.assertEqual(process.wait(TIMEOUT), 0)

    def test_an_unread_pipe_blocks_neither_requests_nor_sigterm(self) -> None:
        read_end, write_end = os.pipe()
        self.addCleanup(os.close, read_end)
        self.addCleanup(os.close, write_end)
        process, connection = self.start_daemon(write_end)
        self.overflow_log(connection)
        self.assertGreater(self.get_dropped_line_count(connection), 0)
        self.assertFalse(fcntl.fcntl(write_end, fcntl.F_GETFL) & os.O_NONBLOCK)
        self.assert_stops(process)

    def test_every_line_is_written_or_reported_as_dropped(self) -> None:
        process, connection = self.start_daemon(subprocess.PIPE)
        self.overflow_log(connection)
        assert process.stderr
        request_line_count = 0
        while not (dropped := re.search(rb"warning: dropped (\d+) log lines", line := process.stderr.readline())):
            self.assertRegex(line, rb"^\S+Z info: .*\n")
            request_line_count += b"route=/healthz" in line
        process.terminate()
        request_line_count += process.stderr.read().count(b"route=/healthz")
        self.assertEqual(request_line_count + int(dropped[1]), REQUEST_COUNT)

    def test_closed_descriptors(self) -> None:
        for redirections in ("<&-", ">&-", "2>&-", "<&- >&- 2>&-"):
            process, connection = self.start_daemon(subprocess.DEVNULL, redirections)
            connection.sendall(format_request_head(9) + b"module {}")
            self.assertEqual(read_reply(connection).status, 200)
            self.assert_stops(process)
