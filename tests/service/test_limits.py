"""Each limit's rejection, disconnects, and malformed HTTP."""

import concurrent.futures
import contextlib
import email.utils
import http.client
import json
import pathlib
import re
import select
import socket
import struct

import modules
from daemons import (
    JSON,
    SANITIZED,
    ServiceTest,
    compile_locally,
    format_request_head,
    is_closed,
    read_reply,
    wait_until,
)

MB = 2**20
CHUNKED = {"Transfer-Encoding": "chunked"}


def send_slowly(connection):
    """Sends a byte at a time until a response arrives. No pause is long enough for an idle timeout."""
    while not select.select([connection], [], [], 0.02)[0]:
        connection.sendall(b"x")
    return read_reply(connection)


class Bodies(ServiceTest):
    def test_a_body_at_the_limit_is_taken(self):
        self.assertEqual(self.start(max_body_mb=1).post("module {}".ljust(MB)).status, 200)

    def test_too_large_is_rejected_before_the_body_is_sent(self):
        daemon = self.start(max_body_mb=1)
        for headers in ({}, {"Expect": "100-continue"}):
            connection = daemon.connect()
            connection.sendall(format_request_head(MB + 1, headers=headers))
            self.assert_rejected_with(read_reply(connection), 413, "max_body_mb is 1")

    def test_a_client_that_reads_only_after_writing_gets_the_rejection(self):
        client = http.client.HTTPConnection("127.0.0.1", self.start(max_body_mb=1).port)
        self.addCleanup(client.close)
        client.request("POST", "/v1/compile", b" " * (8 * MB), JSON)
        response = client.getresponse()
        self.assertEqual((response.status, json.load(response)["error"]), (413, "body-too-large"))

    def test_a_chunked_body_is_rejected_as_it_passes_the_limit(self):
        connection = self.start(max_body_mb=1).connect()
        connection.sendall(format_request_head(headers=CHUNKED) + (b"10000\r\n" + b" " * 0x10000 + b"\r\n") * 17)
        self.assert_rejected_with(read_reply(connection), 413, "max_body_mb")

    def test_a_truncated_body(self):
        daemon = self.start()
        for tcp in (False, True):
            connection = daemon.connect(tcp)
            connection.sendall(format_request_head(1000) + b"func")
            connection.shutdown(socket.SHUT_WR)
            self.assert_rejected_with(read_reply(connection), 400, "ended before the request did")
            self.assertTrue(is_closed(connection))

    def test_a_slow_body_and_slow_headers(self):
        daemon = self.start(upload_timeout_ms=200)
        for opening in (format_request_head(MB), b"POST /v1/compile HTTP/1.1\r\nX-Slow: "):
            connection = daemon.connect()
            connection.sendall(opening)
            self.assert_rejected_with(send_slowly(connection), 408, "upload_timeout_ms is 200")

    def test_an_idle_connection_is_closed(self):
        daemon = self.start(idle_timeout_ms=300)
        silent, used = daemon.connect(), daemon.connect(tcp=True)
        read_reply(daemon.send(path="/healthz", connection=used))
        self.assertTrue(is_closed(silent) and is_closed(used))

    def test_a_reply_that_is_never_read_is_dropped(self):
        daemon = self.start(upload_timeout_ms=1000)
        daemon.send(modules.build_chain(10000), "/v1/compile?pipeline=none")
        daemon.wait_for_log("route=/v1/compile status=499 refusal=response-timeout")
        self.assertNotIn("status=200", daemon.log)
        self.assertEqual(daemon.get_status()["memory"]["request_bytes"], 0)

    def test_a_disconnect_during_the_response_is_logged(self):
        daemon = self.start()
        with daemon.send(modules.build_chain(10000), "/v1/compile?pipeline=none") as connection:
            self.assertEqual(connection.recv(12), b"HTTP/1.1 200")
        daemon.wait_for_log("route=/v1/compile status=499 refusal=hung-up")

    def test_a_body_over_total_memory_is_not_retryable(self):
        daemon = self.start(total_memory_mb=1)
        for request in (
            format_request_head(MB + 1),
            format_request_head(headers=CHUNKED) + (b"10000\r\n" + b" " * 0x10000 + b"\r\n") * 17,
        ):
            connection = daemon.connect()
            connection.sendall(request)
            reply = read_reply(connection)
            self.assert_rejected_with(reply, 413, "total_memory_mb is 1")
            self.assertNotIn("Retry-After", reply.headers)


class Framing(ServiceTest):
    def test_what_a_proxy_could_read_differently_is_rejected(self):
        daemon = self.start()
        smuggled = format_request_head(method="GET", path="/metrics")
        for fields in (
            {"Content-Length": 0, "content-length": len(smuggled)},
            {"Content-Length": 5, **CHUNKED},
            {"Transfer-Encoding": "gzip, chunked"},
            {"host": "elsewhere"},
        ):
            connection = daemon.connect()
            connection.sendall(format_request_head(headers=fields) + smuggled)
            self.assert_rejected_with(read_reply(connection), 400, "malformed")
            connection.shutdown(socket.SHUT_WR)
            self.assertTrue(is_closed(connection))
        self.assertNotIn("route=/metrics", daemon.log)

    def test_invalid_header_syntax_is_an_error_with_a_date(self):
        daemon = self.start()
        for headers, cause in [
            ({"Content-Length ": 9}, "before the colon"),
            ({"Content-Length\t": 9}, "colon"),
            ({"Content-Length": 9, "X-A": "a\r\n b"}, "folding"),
            ({"Content-Lengt": "9\r\n h"}, "folding"),
            ({"Content-Length": 9, "X-A": "a\rb"}, "carriage return"),
            ({"Content-Length": 9, "Host": None}, "got 0 Host headers"),
        ]:
            connection = daemon.connect()
            connection.sendall(format_request_head(headers=headers) + b"module {}")
            reply = read_reply(connection)
            self.assert_rejected_with(reply, 400, cause)
            self.assertEqual(email.utils.parsedate_to_datetime(reply.headers["Date"]).tzname(), "UTC")

    def test_http_1_0_needs_no_host(self):
        connection = self.start().connect(tcp=True)
        connection.sendall(b"GET /v1/status HTTP/1.0\r\n\r\n")
        self.assertEqual(read_reply(connection).status, 200)

    def test_an_early_error_for_head_has_no_body(self):
        connection = self.start().connect()
        connection.sendall(format_request_head(method="HEAD", path="/healthz", headers={"Host": None}))
        with connection.makefile("rb") as stream:
            self.assertRegex(stream.read(), rb"(?s)^HTTP/1.1 400.*\r\n\r\n\Z")

    def test_every_header_size_gets_a_response(self):
        daemon = self.start()
        sizes = range(64000, 70500, 61)
        for requests in (
            [format_request_head(9, headers={"X-Long": "x" * size}) for size in sizes],
            [format_request_head(9, headers={"Cookie": "a=" + "x" * (size // 2)}) for size in sizes],
            [format_request_head(9, path="/v1/compile?filename=" + "x" * size) for size in sizes],
            [format_request_head(9, headers={f"X-{index}": 1 for index in range(count)}) for count in range(850, 960)],
        ):
            statuses = []
            for request in requests:
                with daemon.connect() as connection:
                    connection.sendall(request + b"module {}")
                    statuses.append(int(connection.recv(12)[9:] or 0))
            self.assertRegex(" ".join(map(str, statuses)), r"^(200 )+((431|414) ?)+$")
        self.assertEqual(daemon.get("/healthz?" + "a&" * 2000).status, 414)

    def test_other_malformed_requests(self):
        daemon = self.start()
        self.assertEqual(daemon.get("/healthz", headers={"X-Long": "x" * 70000}).status, 431)
        self.assert_rejected_with(daemon.post("x", headers={"Content-Encoding": "br"}), 415, "compressed")
        self.assert_rejected_with(daemon.post("", "/v1/compile?filename=a%00b"), 400, "NUL")
        self.assert_rejected_with(daemon.get("/healthz%00x"), 400, "NUL")
        self.assert_rejected_with(daemon.post("", "/v1/compile?" + "a&" * 100), 400, "too many options")
        self.assert_rejected_with(daemon.post("abc", headers={"X-Bufd-Op-Models-Size": 3}), 400, "does not fit")
        self.assert_rejected_with(daemon.post("x", "/v1/compil"), 404, "did you mean '/v1/compile'")
        self.assertEqual(daemon.get("/v1/compile").headers["Allow"], "POST")
        for garbage in (
            format_request_head(headers=CHUNKED) + b"zz\r\n",
            format_request_head("-1"),
            b"\x16\x03\x01\r\n\r\n",
        ):
            connection = daemon.connect()
            connection.sendall(garbage)
            self.assertRegex(connection.recv(100), rb"^HTTP/1.1 4|^$")
        self.assert_serves(daemon)

    def test_a_get_keeps_its_connection_alive(self):
        daemon = self.start()
        connection = daemon.connect()
        for _ in range(3):
            self.assertEqual(read_reply(daemon.send(path="/healthz", connection=connection)).text, "ok\n")


class Jobs(ServiceTest):
    def test_a_hang_up_cancels_a_running_job(self):
        daemon = self.start(workers=1, job_deadline_ms=600000)
        for tcp, resets in ((False, False), (True, False), (True, True)):
            connection = daemon.occupy_worker(tcp=tcp)
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", resets, 0))
            connection.close()
            daemon.wait_for_queue(0, 0)
        wait_until(lambda: daemon.get_metric('bufd_compiles_total{outcome="cancelled"}') == 3)

    def test_a_hang_up_takes_a_waiting_job_off_the_queue(self):
        daemon = self.start(workers=1)
        daemon.occupy_worker()
        with daemon.send(modules.build_conflict()):
            daemon.wait_for_queue(1, 1)
        daemon.wait_for_queue(1, 0)

    def test_a_client_that_half_closes_gets_499(self):
        connection = self.start(workers=1).occupy_worker()
        connection.shutdown(socket.SHUT_WR)
        self.assert_rejected_with(read_reply(connection), 499, "closed its side")

    def test_the_deadline_frees_the_worker(self):
        daemon = self.start(job_deadline_ms=100)
        for _ in range(2):
            reply = daemon.post(modules.build_slow_request(), headers=JSON)
            self.assert_rejected_with(reply, 504, "job_deadline_ms is 100")
            self.assertEqual(reply.headers["X-Bufd-Cache"], "miss")
        daemon.wait_for_queue(0, 0)

    def test_a_full_queue_still_serves_from_the_cache(self):
        daemon = self.start(workers=1, max_queue=2)
        self.assert_serves(daemon)
        busy_connection = daemon.occupy_worker()
        waiting = [daemon.send(modules.build_conflict(number)) for number in (1, 2)]
        daemon.wait_for_queue(1, 2)
        self.assert_rejected_with(daemon.post(modules.build_conflict(3)), 503, "max_queue is 2")
        self.assert_serves(daemon)
        busy_connection.close()
        self.assertEqual([read_reply(connection).status for connection in waiting], [200, 200])

    def test_memory_for_one_job(self):
        daemon = self.start(job_memory_mb=2)
        self.assert_rejected_with(daemon.post(modules.build_chain(30000)), 413, "job_memory_mb is 2")
        self.assert_rejected_with(
            daemon.post('{"module": [' + "{}," * 300000 + "{}]}", headers=JSON), 413, "job_memory_mb"
        )
        self.assert_serves(daemon)

    def test_memory_in_all(self):
        daemon = self.start(total_memory_mb=4)
        self.assert_rejected_with(daemon.post(modules.build_chain(30000)), 413, "total_memory_mb is 4")
        with daemon.connect() as hog:
            hog.sendall(format_request_head(4 * MB) + b" " * (3 * MB))
            wait_until(lambda: daemon.get_status()["memory"]["request_bytes"] == 3 * MB)
            self.assert_rejected_with(daemon.post(" " * (2 * MB)), 503, "total_memory_mb")
            self.assert_serves(daemon)
        wait_until(lambda: daemon.get_status()["memory"]["request_bytes"] == 0)

    def test_nesting_does_not_depend_on_the_stack_limit(self):
        for limit in (16, 512, 4096):
            daemon = self.start(max_nesting=limit, launcher=["prlimit", "--stack=262144"])
            self.assertEqual(daemon.post(modules.build_nested(limit - 4), "/v1/compile?output=none").status, 200)
            self.assert_rejected_with(daemon.post(modules.build_nested(limit + 4)), 422, str(limit))


class Connections(ServiceTest):
    def test_a_connection_over_the_limit_gets_503(self):
        daemon = self.start(max_connections=2)
        held = [daemon.connect(), daemon.connect()]
        self.assert_rejected_with(daemon.post(modules.build_conflict()), 503, "max_connections is 2")
        held[0].close()
        wait_until(lambda: daemon.get("/healthz").status == 200)

    def test_accepting_resumes_after_a_flood(self):
        daemon = self.start(max_connections=1)
        flood = [daemon.connect() for _ in range(100)]
        last = daemon.send(path="/healthz")
        for connection in flood:
            connection.close()
        self.assertIn(read_reply(last).status, (200, 503))


class UnderAMemoryCap(ServiceTest):
    def test_invalid_clients_get_their_rejections_while_others_are_served(self):
        cap = [] if SANITIZED else ["prlimit", f"--data={192 * MB}"]  # a sanitizer maps terabytes
        daemon = self.start(
            launcher=cap,
            max_body_mb=4,
            job_memory_mb=16,
            total_memory_mb=64,
            cache_mb=4,
            upload_timeout_ms=3000 if SANITIZED else 1500,
        )

        def start_request(opening):
            connection = daemon.connect(tcp=True)
            connection.sendall(opening)
            return connection

        def send_truncated():
            connection = start_request(format_request_head(4 * MB) + b" " * MB)
            connection.shutdown(socket.SHUT_WR)
            return read_reply(connection)

        invalid_requests = [
            (lambda: read_reply(start_request(format_request_head(2**40))), 413, "max_body_mb"),
            (lambda: daemon.post(" " * (5 * MB)), 413, "max_body_mb"),
            (send_truncated, 400, "ended before"),
            (lambda: daemon.post(modules.build_nested(100000)), 422, "nest"),
            (lambda: daemon.post("[" * 10000, headers=JSON), 400, "depth"),
            (lambda: daemon.post('{"module": [' + "{}," * 10**6 + "{}]}", headers=JSON), 413, "job_memory_mb"),
            (lambda: send_slowly(start_request(format_request_head(4 * MB))), 408, "upload_timeout_ms"),
        ]
        expected = compile_locally(modules.build_conflict())
        with concurrent.futures.ThreadPoolExecutor(len(invalid_requests) * 3) as threads:
            futures = [threads.submit(send_invalid_request) for send_invalid_request, _, _ in invalid_requests * 3]
            while concurrent.futures.wait(futures, 0.02).not_done:
                self.assertEqual(
                    daemon.post(modules.build_conflict(), headers={"Cache-Control": "no-cache"}).text, expected
                )
        for future, (_, status, cause) in zip(futures, invalid_requests * 3):
            self.assert_rejected_with(future.result(), status, cause)
        if not SANITIZED:
            process = pathlib.Path(f"/proc/{daemon.process.pid}/status").read_text()
            self.assertLess(int(re.search(r"VmHWM:\s*(\d+)", process)[1]), 96 * 1024)

    def test_the_system_rejecting_memory_fails_one_job(self):
        if SANITIZED:
            self.skipTest("a sanitizer cannot run under a cap")
        daemon = self.start(launcher=["prlimit", f"--data={64 * MB}", f"--fsize={64 * MB}"], workers=1)
        self.assertIn(daemon.post(modules.build_chain(300000)).status, (413, 503))
        with contextlib.suppress(BrokenPipeError):  # a large body is in a shared memory file
            self.assertEqual(daemon.post(" " * (80 * MB)).status, 503)
        self.assert_serves(daemon)
