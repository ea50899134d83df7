"""Access control of the daemon, and the information that it exposes."""

import os
import re
import ssl
import stat
import subprocess

import modules
from daemons import (
    BIN,
    TOKEN,
    ServiceTest,
    compile_locally,
    format_request_head,
    is_closed,
    read_reply,
    run_program,
    wait_until,
)


class Sockets(ServiceTest):
    def test_by_default_there_is_one_private_socket(self):
        directory = self.make_directory()
        daemon = self.start(socket=None, listen=None, environment={"XDG_RUNTIME_DIR": str(directory)})
        self.assertEqual(re.findall("listening on (.*)", daemon.log), [f"unix:{directory}/bufd.sock"])
        self.assertEqual(stat.S_IMODE(os.stat(daemon.socket).st_mode), 0o600)
        daemon.begin_drain()
        self.assertEqual(list(directory.iterdir()), [])

    def test_a_second_daemon_cannot_take_the_socket_over(self):
        daemon = self.start()
        for _ in ("with the lock", "with the lock deleted"):
            second = run_program("bufd", "--socket", daemon.socket)
            self.assertEqual(second.returncode, 3)
            self.assertIn("already in use", second.stderr)
            self.assert_serves(daemon)
            (daemon.directory / "bufd.sock.lock").unlink(missing_ok=True)

    def test_a_stale_socket_is_replaced_and_a_file_is_not(self):
        killed = self.start()
        killed.kill()
        self.assert_serves(self.start(socket=killed.socket))
        regular_file = self.make_directory() / "regular_file"
        regular_file.write_text("data")
        self.assertEqual(run_program("bufd", "--socket", regular_file).returncode, 3)
        self.assertEqual(regular_file.read_text(), "data")

    def test_beyond_loopback_needs_a_token(self):
        for address in ("0.0.0.0:0", "[::]:0"):
            done = run_program("bufd", "--listen", address)
            self.assertEqual(done.returncode, 2)
            self.assertIn("needs a token", done.stderr)


class Token(ServiceTest):
    def test_only_the_right_token_passes(self):
        daemon = self.start(token=TOKEN)
        for tcp in (False, True):
            self.assert_serves(daemon, tcp=tcp)
            for offer in (None, "Bearer", f"Bearer {TOKEN}x", f"Bearer {TOKEN[:-1]}", f"Basic {TOKEN}", TOKEN):
                reply = daemon.post(modules.build_conflict(), headers={"Authorization": offer}, tcp=tcp)
                self.assert_rejected_with(reply, 401, "token")
                self.assertEqual(reply.headers["WWW-Authenticate"], "Bearer")

    def test_what_is_open_without_it(self):
        daemon = self.start(token=TOKEN)
        paths = ("/healthz", "/openapi.json", "/metrics", "/v1/status", "/v1/pipelines")
        self.assertEqual(
            [daemon.get(path, headers={"Authorization": None}).status for path in paths], [200, 200, 401, 401, 401]
        )
        self.assertEqual(daemon.post("", "/v1/batch", headers={"Authorization": None}).status, 401)

    def test_a_reload_rotates_it(self):
        daemon = self.start(token=TOKEN)
        (daemon.directory / "token").write_text("the-token-that-comes-next")
        daemon.reload()
        self.assertEqual(daemon.get("/v1/status").status, 401)
        daemon.token = "the-token-that-comes-next"
        self.assert_serves(daemon)

    def test_a_byte_order_mark_is_not_part_of_it(self):
        daemon = self.start(token=TOKEN)
        (daemon.directory / "token").write_text(f"\ufeff{TOKEN}\r\n")
        daemon.reload()
        self.assert_serves(daemon)

    def test_an_empty_or_short_token_is_an_error(self):
        path = self.make_directory() / "token"
        for text in ("", "\n", "short\n"):
            path.write_text(text)
            self.assertEqual(run_program("bufd", "--check", "--token-file", path).returncode, 2)


class Browsers(ServiceTest):
    def test_a_page_elsewhere_cannot_drive_the_daemon(self):
        daemon = self.start(allowed_hosts=["build.example"])
        here = f"127.0.0.1:{daemon.port}"
        for host, origin, status in [
            (here, None, 200),
            (here, f"http://{here}", 200),
            ("[::1]:80", None, 200),
            ("LOCALHOST:1", None, 200),
            ("build.example", "https://build.example", 200),
            (here, "http://evil.example", 403),
            (here, "null", 403),
            (here, "http://127.0.0.1:1", 403),
            ("evil.example", "http://evil.example", 403),
            ("evil.example", None, 403),
            ("127.0.0.1.evil.example", None, 403),
            ("localhost.evil.example", None, 403),
        ]:
            reply = daemon.post(modules.build_conflict(), headers={"Host": host, "Origin": origin}, tcp=True)
            self.assertEqual(reply.status, status, (host, origin))

    def test_on_a_unix_socket_only_a_browser_needs_a_true_host(self):
        daemon = self.start()
        self.assert_serves(daemon, headers={"Host": "bufd"})
        tunnelled = {"Host": "evil.example", "Origin": "http://evil.example"}
        self.assert_rejected_with(daemon.post(modules.build_conflict(), headers=tunnelled), 403, "allowed_hosts")

    def test_with_a_token_any_host_will_do(self):
        self.assert_serves(self.start(token=TOKEN), headers={"Host": "node7.example"}, tcp=True)

    def test_the_page_has_a_strict_policy_and_no_path_reaches_a_file(self):
        daemon = self.start()
        policy = daemon.get("/").headers["Content-Security-Policy"]
        self.assertIn("default-src 'none'", policy)
        self.assertNotRegex(policy, r"unsafe|\*|http")
        for path in (f"/{daemon.directory}/bufd.json", f"/../..{daemon.directory}/bufd.json", "/bufd.json"):
            self.assertEqual(daemon.get(path).status, 404)


class Secrets(ServiceTest):
    def test_the_log_has_a_line_per_request_and_nothing_that_a_client_wrote(self):
        daemon = self.start(token=TOKEN)
        replies = [
            daemon.post("SECRET", "/v1/compile?filename=SECRET"),
            daemon.get("/SECRET%0afake"),
            daemon.get("/healthz", method="SECRET", headers={"X-Request-Id": "SECRET status=200"}),
            daemon.get("/metrics", headers={"Authorization": "Bearer SECRET", "X-Request-Id": "proxy-7"}),
        ]
        daemon.wait_for_log("request id=", len(replies))
        self.assertCountEqual(
            re.findall(r"request id=(\S+) .*? status=(\d+)", daemon.log),
            [(reply.headers["X-Request-Id"], str(reply.status)) for reply in replies],
        )
        self.assertEqual(replies[-1].headers["X-Request-Id"], "proxy-7")
        self.assertNotRegex(daemon.log + daemon.get("/metrics").text, f"SECRET|{TOKEN}")

    def test_a_filename_is_only_a_label(self):
        daemon = self.start()
        secret = daemon.directory / "secret.mlir"
        secret.write_text("SECRET\n" * 3)
        for request in (
            {"module": modules.build_invalid(), "filename": str(secret)},
            {"module": "", "op_models": str(secret)},
            {"module": f'"a.b"(%x) : (i1) -> () loc("{secret}":1:1)'},
        ):
            reply = daemon.post_json(request)
            self.assertFalse(reply.json["ok"])
            self.assertNotIn("SECRET", reply.text)


class Tls(ServiceTest):
    def create_identity(self):
        directory = self.make_directory()
        certificate, key = str(directory / "certificate.pem"), str(directory / "key.pem")
        subprocess.run(
            [
                "openssl",
                "req",
                "-x509",
                "-newkey",
                "ec",
                "-pkeyopt",
                "ec_paramgen_curve:P-256",
                "-nodes",
                "-subj",
                "/CN=bufd",
                "-addext",
                "subjectAltName=IP:127.0.0.1",
                "-keyout",
                key,
                "-out",
                certificate,
            ],
            check=True,
            capture_output=True,
        )
        return certificate, key

    def setUp(self):
        self.certificate, self.key = self.create_identity()

    def test_bufctl_verifies_the_certificate(self):
        daemon = self.start(tls_certificate=self.certificate, tls_key=self.key, token=TOKEN)
        command = ["compile", "--server", daemon.url, "--token-file", daemon.directory / "token"]
        module = modules.build_chain(2000)
        self.assertEqual(
            run_program("bufctl", *command, "--ca-file", self.certificate, input=module).stdout, compile_locally(module)
        )
        self.assertEqual(run_program("bufctl", *command, input=module).returncode, 3)
        self.assert_serves(daemon)

    def test_rejections_and_hang_ups_work_through_it(self):
        daemon = self.start(tls_certificate=self.certificate, tls_key=self.key, max_body_mb=16)
        context = ssl.create_default_context(cafile=self.certificate)
        with context.wrap_socket(daemon.connect(tcp=True), server_hostname="127.0.0.1") as connection:
            connection.sendall(format_request_head(2**25))
            self.assert_rejected_with(read_reply(connection), 413, "max_body_mb")
        with context.wrap_socket(daemon.connect(tcp=True), server_hostname="127.0.0.1") as connection:
            daemon.send(
                modules.build_slow_request(), headers={"Content-Type": "application/json"}, connection=connection
            )
            daemon.wait_for_queue(1, 0)
        wait_until(lambda: daemon.get_metric('bufd_compiles_total{outcome="cancelled"}') == 1)

    def test_a_check_a_start_and_a_reload_reject_an_invalid_identity(self):
        daemon = self.start(tls_certificate=self.certificate, tls_key=self.key)
        self.assertEqual(run_program("bufd", "--check", "--config", daemon.directory / "bufd.json").returncode, 0)
        garbage, other_key = str(BIN / "bufd"), self.create_identity()[1]
        for certificate, key in (
            (self.certificate, garbage),
            (garbage, self.key),
            (self.certificate, other_key),
            (self.key, self.certificate),
        ):
            for flags in (["--check"], []):
                done = run_program(
                    "bufd", *flags, "--listen", "127.0.0.1:0", "--tls-certificate", certificate, "--tls-key", key
                )
                self.assertEqual(done.returncode, 2)
                self.assertIn(f"tls_key {key}", done.stderr)
            daemon.write_settings(tls_certificate=certificate, tls_key=key)
            daemon.reload("reload failed")

    def test_a_paused_client_does_not_spin_the_loop(self):
        daemon = self.start(tls_certificate=self.certificate, tls_key=self.key)

        def is_loop_asleep():
            with open(f"/proc/{daemon.process.pid}/stat") as status:
                return status.read().split()[2] == "S"

        for version in (ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3):
            context = ssl.create_default_context(cafile=self.certificate)
            context.maximum_version = version
            incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
            session = context.wrap_bio(incoming, outgoing, server_hostname="127.0.0.1")
            connection = daemon.connect(tcp=True)

            def call_with_pauses(operation):
                """Pauses in the middle and at the end of each flight of records."""
                while True:
                    try:
                        return operation()
                    except ssl.SSLWantReadError:
                        records = outgoing.read()
                    for part in (records[:20], records[20:]):
                        connection.sendall(part)
                        self.assertEqual(daemon.get("/healthz").status, 200)
                        wait_until(is_loop_asleep)
                    incoming.write(connection.recv(65536) or self.fail("the daemon closed the connection"))

            call_with_pauses(session.do_handshake)
            session.write(format_request_head(method="GET", path="/healthz"))
            self.assertRegex(call_with_pauses(session.read), b"^HTTP/1.1 200")

    def test_an_unfinished_handshake_ends_by_disconnect_timeout_or_drain(self):
        for ending in ("disconnect", "timeout", "drain"):
            daemon = self.start(
                tls_certificate=self.certificate,
                tls_key=self.key,
                idle_timeout_ms=1500 if ending == "timeout" else 600000,
            )
            connection = daemon.connect(tcp=True)
            connection.sendall(b"\x16\x03\x01")
            daemon.get("/healthz")
            if ending == "disconnect":
                connection.close()
                wait_until(lambda: daemon.get_status()["connections"] == 1)
                continue
            if ending == "drain":
                daemon.begin_drain()
            self.assertTrue(is_closed(connection))
