"""POST /v1/batch."""

import json
import time

import modules
from daemons import ServiceTest, begin_reply, compile_locally, read_reply, wait_until


def encode_lines(*requests):
    return "\n".join(request if isinstance(request, str) else json.dumps(request) for request in requests)


def parse_responses(reply):
    return {response["item"]: response for response in map(json.loads, reply.body.splitlines())}


class Batch(ServiceTest):
    def test_every_response_has_its_item_id(self):
        requests = [{"id": f"file {number}", "module": modules.build_conflict(1000 + number)} for number in range(200)]
        reply = self.start().post(encode_lines(*requests), "/v1/batch")
        self.assertEqual(reply.headers["Content-Type"], "application/x-ndjson")
        expected = compile_locally(modules.build_conflict(7777))
        self.assertEqual(
            {response["id"]: response["module"] for response in parse_responses(reply).values()},
            {f"file {number}": expected.replace("7777", str(1000 + number)) for number in range(200)},
        )

    def test_a_bad_item_fails_alone(self):
        body = encode_lines(
            {"id": 1, "module": modules.build_invalid()},
            "not json",
            " \r",
            '{"id": "cut", "module": "',
            {"id": 5, "module": modules.build_conflict()},
            "",
        )
        found = parse_responses(self.start().post(body, "/v1/batch"))
        self.assertEqual(
            {line: (response.get("id"), response["status"], response["ok"]) for line, response in found.items()},
            {1: (1, 422, False), 2: (None, 400, False), 4: ("cut", 400, False), 5: (5, 200, True)},
        )

    def test_long_lines_are_numbered_and_cached_like_short_ones(self):
        daemon, module = self.start(), modules.build_conflict()
        long_module, blank_lines = module + "// " + "x" * (20 << 20), " " * (2 << 20) + "\n"
        body = encode_lines(
            {"id": "a", "module": long_module},
            {"id": "b", "module": module},
            blank_lines,
            {"module": long_module, "id": "c"},
            blank_lines,
        )
        daemon.send(body, "/v1/batch", {"Cache-Control": "no-cache"}).close()
        for is_cached in (False, True):
            found = parse_responses(daemon.post(body, "/v1/batch"))
            self.assertEqual(
                {line: (response["id"], response["cached"], response["module"]) for line, response in found.items()},
                {line: (name, is_cached, compile_locally(module)) for line, name in ((1, "a"), (2, "b"), (5, "c"))},
            )
        wait_until(lambda: daemon.get_metric("bufd_memory_used_bytes") == 0)

    def test_an_error_never_quotes_the_id_of_another_line(self):
        daemon = self.start()
        for names in (("alice", "carol", "alice"), ("grace", "carol")):
            reply = daemon.post(encode_lines(*(f'{{"id": "{name}", "module": }}' for name in names)), "/v1/batch")
            self.assertEqual(len(parse_responses(reply)), len(names))
            for item, response in parse_responses(reply).items():
                self.assertEqual((response["id"], response["status"]), (names[item - 1], 400))
                self.assertIn(response["id"], response["diagnostics"][0]["rendered"])
        self.assertEqual(daemon.get_metric("bufd_batch_items_total"), 5)

    def test_the_query_gives_defaults_and_the_id_is_not_in_the_key(self):
        daemon = self.start()
        first, second = (
            parse_responses(
                daemon.post(encode_lines({"id": name, "module": modules.build_conflict()}), "/v1/batch?output=generic")
            )[1]
            for name in "ab"
        )
        self.assertIn('"func.func"', first["module"])
        self.assertEqual(second, {**first, "id": "b", "cached": True})

    def test_items_stream_as_they_finish_and_a_hang_up_cancels_the_rest(self):
        daemon = self.start()
        connection = daemon.send(
            encode_lines(modules.build_slow_request(), {"id": "quick", "module": modules.build_conflict()}), "/v1/batch"
        )
        with begin_reply(connection) as stream:
            self.assertEqual(json.loads(stream.readline())["id"], "quick")
            daemon.wait_for_queue(1, 0)
        connection.close()
        daemon.wait_for_queue(0, 0)

    def test_an_item_past_its_deadline_fails_alone(self):
        daemon = self.start()
        quick = {"id": "quick", "module": modules.build_conflict()}
        daemon.post(encode_lines(quick), "/v1/batch")
        daemon.write_settings(job_deadline_ms=50)
        daemon.reload()
        found = parse_responses(
            daemon.post(encode_lines('{"id": "slow", ' + modules.build_slow_request()[1:], quick), "/v1/batch")
        )
        self.assertEqual(
            {response["id"]: response["status"] for response in found.values()}, {"slow": 504, "quick": 200}
        )

    def test_waiting_for_an_item_does_not_spin_the_loop(self):
        daemon = self.start(workers=1)
        daemon.send(modules.build_slow_request(), "/v1/batch")
        daemon.wait_for_queue(1, 0)

        def is_loop_asleep():
            with open(f"/proc/{daemon.process.pid}/task/{daemon.process.pid}/stat") as stat:
                return stat.read().split()[2] == "S"

        wait_until(is_loop_asleep)

    def test_a_slow_reader_holds_its_batch_back(self):
        daemon = self.start(workers=1)
        request = {"module": modules.build_chain(1000), "pipeline": "none"}
        connection = daemon.send(encode_lines(*[request] * 100), "/v1/batch")
        wait_until(lambda: daemon.get_metric("bufd_batch_items_total") >= 4)
        time.sleep(0.2)
        self.assertLess(daemon.get_metric("bufd_batch_items_total"), 30)
        self.assertEqual(len(parse_responses(read_reply(connection))), 100)

    def test_a_reader_that_stops_is_dropped(self):
        daemon = self.start(idle_timeout_ms=500)
        daemon.send(encode_lines(*[{"module": modules.build_chain(1000), "pipeline": "none"}] * 100), "/v1/batch")
        daemon.wait_for_log("route=/v1/batch status=499 refusal=response-timeout")
        wait_until(lambda: daemon.get_status()["memory"]["request_bytes"] == 0)

    def test_an_editor_does_not_wait_behind_a_batch(self):
        daemon = self.start(workers=1, max_queue=2)
        daemon.send(encode_lines(*map(modules.build_slow_request, range(5))), "/v1/batch")
        daemon.wait_for_queue(1, 3)
        self.assert_serves(daemon)
        self.assert_rejected_with(daemon.post("{}", "/v1/batch"), 503, "max_queue")

    def test_an_editor_that_joins_a_waiting_batch_request_takes_it_ahead(self):
        daemon = self.start(workers=1)
        background = {"X-Bufd-Priority": "batch"}
        daemon.occupy_worker(background)
        waiting = daemon.send(modules.build_conflict(), headers=background)
        daemon.wait_for_queue(1, 1)
        self.assert_serves(daemon)
        self.assertEqual(read_reply(waiting).status, 200)
