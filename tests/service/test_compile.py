"""POST /v1/compile, and the cache in front of it."""

import concurrent.futures
import json
import subprocess

import modules
from daemons import JSON, TOKEN, ServiceTest, compile_locally, format_request_head, read_reply, run_program, wait_until


class Compile(ServiceTest):
    def test_text_and_json_give_what_bufd_opt_prints(self):
        daemon = self.start()
        module = modules.build_twenty_ops()
        expected = compile_locally(module)
        encoded = json.loads(compile_locally(module, "--emit=json"))
        for tcp in (False, True):
            self.assertEqual(daemon.post(module, tcp=tcp).text, expected)
            self.assertEqual(daemon.post_json({"module": module}, tcp=tcp).json["module"], expected)
            self.assertEqual(daemon.post_json({"module": module, "output": "json"}, tcp=tcp).json["module"], encoded)

    def test_a_module_in_the_json_encoding(self):
        daemon = self.start()
        encoded = daemon.post(modules.build_conflict(), "/v1/compile?pipeline=none&output=json").json
        self.assertEqual(
            daemon.post_json({"module": encoded}).json["module"], compile_locally(modules.build_conflict())
        )

    def test_the_report_names_the_conflict(self):
        reply = self.start().post(
            modules.build_conflict(), "/v1/compile?pipeline=upstream", headers={"Accept": "application/json"}
        )
        [conflict] = reply.json["report"]["conflicts"]
        self.assertEqual([conflict[part]["line"] for part in ("definition", "write", "read")], [1, 2, 3])

    def test_errors_have_a_position_and_the_connection_carries_on(self):
        daemon = self.start()
        connection = daemon.connect()
        for body, path, headers, status, cause in [
            (modules.build_invalid(), "/v1/compile?filename=a%20b.mlir", {}, 422, "a b.mlir:2:10: error"),
            ('{"module": ', "/v1/compile", JSON, 400, '"line":1'),
            ('{"modul": ""}', "/v1/compile", JSON, 400, "did you mean 'module'"),
            ("module {}", "/v1/compile?pipelin=default", {}, 400, "did you mean 'pipeline'"),
            (b"\xff\x00\xfe", "/v1/compile", {"Accept": "application/json"}, 422, '"ok":false'),
            (modules.build_conflict(), "/v1/compile", {}, 200, "memref.store"),
        ]:
            self.assert_rejected_with(
                read_reply(daemon.send(body, path, headers, connection=connection)), status, cause
            )

    def test_concurrent_clients_each_get_their_own_response(self):
        daemon = self.start(workers=4)
        response = compile_locally(modules.build_conflict(7777))

        def run_client(index):
            connection = daemon.connect(tcp=index % 2)
            for turn in range(25):
                number = 1000 + (index * 25 + turn) % 300
                reply = read_reply(daemon.send(modules.build_conflict(number), connection=connection))
                self.assertEqual(reply.text, response.replace("7777", str(number)))
                reply = read_reply(daemon.send(modules.build_invalid(number), connection=connection))
                self.assert_rejected_with(reply, 422, f"missing{number}")

        with concurrent.futures.ThreadPoolExecutor(16) as threads:
            list(threads.map(run_client, range(16)))

    def test_pipelined_requests_get_responses_in_order(self):
        daemon = self.start()
        connection = daemon.connect()
        bodies = [modules.build_conflict(number).encode() for number in range(3)]
        connection.sendall(b"".join(format_request_head(len(body)) + body for body in bodies))
        received = b""
        while b"@f2" not in received:
            received += connection.recv(65536) or self.fail(received)
        self.assertLess(received.index(b"@f0"), received.index(b"@f1"))

    def test_curl_with_a_large_and_with_a_chunked_body(self):
        daemon = self.start()
        module = "// padding\n" * 200000 + modules.build_conflict()
        for flags in ([], ["-H", "Transfer-Encoding: chunked"]):
            done = subprocess.run(
                [
                    "curl",
                    "-sS",
                    "--noproxy",
                    "*",
                    "--unix-socket",
                    daemon.socket,
                    "--data-binary",
                    "@-",
                    *flags,
                    "localhost/v1/compile",
                ],
                input=module,
                capture_output=True,
                text=True,
            )
            self.assertEqual(done.stdout, compile_locally(modules.build_conflict()), done.stderr)


class ClientErrors(ServiceTest):
    def test_curl_with_stripped_newlines_or_a_missing_file(self):
        daemon = self.start()
        path = daemon.directory / "input.mlir"

        def run_curl(flag, text, *headers):
            path.write_text(text)
            return subprocess.run(
                [
                    "curl",
                    "-s",
                    "-w",
                    "%{http_code}",
                    "--unix-socket",
                    daemon.socket,
                    *headers,
                    flag,
                    f"@{path}",
                    "localhost/v1/compile",
                ],
                capture_output=True,
                text=True,
            ).stdout

        for text in (
            "// RUN: test\n" + modules.build_conflict(),
            "\ufeff\r\n  // only a comment\r\n",
            "#map = affine_map<(i) -> (i)>\n// comment\n" + modules.build_conflict(),
            modules.build_conflict(1) + "// comment\nfunc.func private @g()\n",
        ):
            for headers in ((), ("-H", "Content-Type: text/plain")):
                self.assertRegex(run_curl("-d", text, *headers), r"--data-binary\n400$")
            self.assertEqual(run_curl("--data-binary", text), compile_locally(text) + "200")
        self.assertRegex(run_curl("--data-binary", ""), r"@FILE is missing.*\n400$")

    def test_an_empty_body_is_an_error(self):
        daemon = self.start()
        for body in ("", "\n", "\ufeff \r\n"):
            for path in ("/v1/compile", "/v1/compile?pipeline=none", "/v1/batch"):
                reply = daemon.post(body, path, headers={"Accept": "application/json"})
                self.assertEqual((reply.status, reply.json["error"]), (400, "empty-body"))

    def test_deliberately_empty_and_one_line_modules_compile(self):
        daemon = self.start()
        for module in ("module {}", "module {} // done", r'module attributes {a.b = "\"http://{x}"} {}'):
            self.assertEqual(daemon.post(module).text, compile_locally(module))
        for module in ("", "// comment"):
            expected = compile_locally(module)
            self.assertEqual(daemon.post(module, headers={"X-Bufd-Verbatim": "true"}).text, expected)
            self.assertEqual(daemon.post_json({"module": module}).json["module"], expected)
            self.assertEqual(
                run_program("bufctl", "compile", "--server", f"unix:{daemon.socket}", input=module).stdout, expected
            )

    def test_an_empty_pipeline_is_an_error(self):
        daemon = self.start()
        for query in ("pipeline=", "pipeline", "pipeline=%20"):
            self.assert_rejected_with(
                daemon.post(modules.build_conflict(), "/v1/compile?" + query), 400, "pipeline is empty"
            )
        self.assert_rejected_with(daemon.post_json({"module": "module {}", "pipeline": ""}), 400, "pipeline is empty")
        self.assertIn("tensor.insert", daemon.post(modules.build_conflict(), "/v1/compile?pipeline=none").text)


class HeaderSyntax(ServiceTest):
    def test_accept_has_qualities_and_may_be_repeated(self):
        daemon = self.start()
        for headers, expected in [
            ({"Accept": "application/json;q=0"}, "text/plain"),
            ({"Accept": "application/x-bufd-parts ; Q=0.000, */*"}, "text/plain"),
            ({"Accept": "application/json;q=0.5, text/plain"}, "text/plain"),
            ({"Accept": "application/json-seq"}, "text/plain"),
            ({"Accept": 'text/html;note="a,application/json,b"'}, "text/plain"),
            ({"Accept": "application/json, text/plain, */*"}, "application/json"),
            ({"Accept": "text/plain;q=0.1, APPLICATION/JSON;q=0.2"}, "application/json"),
            ({"Accept": "application/json", "accept": "text/html"}, "application/json"),
        ]:
            reply = daemon.post("module {}", headers=headers)
            self.assertEqual((reply.status, reply.headers.get_content_type()), (200, expected), headers)

    def test_cache_control_is_a_list_and_may_be_repeated(self):
        daemon = self.start()
        for headers, expected in [
            ({"Cache-Control": "no-cache", "cache-control": "max-age=0"}, "bypass"),
            ({"Cache-Control": "max-age=0,No-Store "}, "bypass"),
            ({"Cache-Control": "x-no-cache"}, "miss"),
        ]:
            self.assertEqual(daemon.post("module {}", headers=headers).headers["X-Bufd-Cache"], expected)

    def test_trailing_whitespace_is_not_part_of_a_value(self):
        daemon = self.start(token=TOKEN, allowed_hosts=["build.example"])
        reply = daemon.post(
            "module {}",
            tcp=True,
            headers={
                "Host": "build.example ",
                "Origin": "http://build.example\t",
                "Authorization": f"Bearer {TOKEN} \t",
                "X-Request-Id": "proxy-7 ",
            },
        )
        self.assertEqual((reply.status, reply.headers["X-Request-Id"]), (200, "proxy-7"))

    def test_an_absolute_target_replaces_the_host_header(self):
        daemon = self.start()
        reply = daemon.post(
            modules.build_conflict(),
            "HTTP://localhost:80/v1/compile?pipeline=none",
            tcp=True,
            headers={"Host": "ignored.example"},
        )
        self.assertIn("tensor.insert", reply.text)
        for authority in ("other.example", "localhost:80@other.example"):
            self.assert_rejected_with(
                daemon.post("module {}", f"http://{authority}/v1/compile", tcp=True), 403, authority
            )


class Cache(ServiceTest):
    def test_a_hit_differs_only_in_saying_so(self):
        daemon = self.start()
        for module in (modules.build_conflict(), modules.build_invalid()):
            first, second = (daemon.post_json({"module": module}) for _ in range(2))
            self.assertEqual([first.headers["X-Bufd-Cache"], second.headers["X-Bufd-Cache"]], ["miss", "hit"])
            self.assertEqual((first.status, first.json["cached"]), (second.status, False))
            self.assertEqual(second.json, {**first.json, "cached": True})

    def test_everything_that_changes_the_reply_is_in_the_key(self):
        daemon = self.start()
        module = modules.build_conflict()
        replies = [
            daemon.post(module),
            daemon.post(module + " "),
            daemon.post(module, headers=JSON),
            daemon.post(module, headers={"Accept": "application/json"}),
            *(
                daemon.post(module, "/v1/compile?" + query)
                for query in ("output=generic", "pipeline=none", "filename=a", "filename=b", "filenamea=", "filenam=ea")
            ),
        ]
        self.assertEqual({reply.headers["X-Bufd-Cache"] for reply in replies}, {"miss"})

    def test_a_clients_key_is_ignored(self):
        daemon = self.start()
        daemon.post(modules.build_conflict(1), headers={"X-Bufd-Key": "same"})
        self.assertIn("@f2", daemon.post(modules.build_conflict(2), headers={"X-Bufd-Key": "same"}).text)

    def test_no_cache_neither_reads_nor_writes(self):
        daemon = self.start()
        bypass = {"Cache-Control": "no-cache"}
        uses = [
            daemon.post(modules.build_conflict(), headers=headers).headers["X-Bufd-Cache"]
            for headers in (bypass, {}, bypass, {})
        ]
        self.assertEqual(uses, ["bypass", "miss", "bypass", "hit"])

    def test_it_is_bounded_and_keeps_what_is_used(self):
        daemon = self.start(cache_mb=1)
        for number in range(30):
            daemon.post(modules.build_chain(1000, number), "/v1/compile?pipeline=none")
            self.assertEqual(daemon.post(modules.build_conflict()).headers["X-Bufd-Cache"], "hit" if number else "miss")
        cache = daemon.get_status()["cache"]
        self.assertTrue(0.9 * 2**20 < cache["bytes"] <= 2**20 and cache["evictions"], cache)
        self.assertEqual(
            daemon.post(modules.build_chain(1000, 0), "/v1/compile?pipeline=none").headers["X-Bufd-Cache"], "miss"
        )

    def test_identical_requests_in_flight_compile_once_even_if_the_first_leaves(self):
        daemon = self.start(workers=1, cache_mb=0)
        busy_connection = daemon.occupy_worker()
        first = daemon.send(modules.build_conflict())
        daemon.wait_for_queue(1, 1)
        others = [daemon.send(modules.build_conflict()) for _ in range(5)]
        wait_until(lambda: daemon.get_status()["cache"]["coalesced"] == 5)
        first.close()
        daemon.wait_for_log("refusal=hung-up")
        busy_connection.close()
        self.assertEqual({read_reply(other).text for other in others}, {compile_locally(modules.build_conflict())})
        self.assertEqual(daemon.get_metric('bufd_compiles_total{outcome="ok"}'), 1)

    def test_parsed_pipelines_are_kept(self):
        daemon = self.start()
        for number in range(3):
            daemon.post(modules.build_conflict(number), "/v1/compile?pipeline=builtin.module(cse)")
        self.assertEqual(daemon.get_metric('bufd_parsed_cache_hits_total{kind="pipelines"}'), 2)
