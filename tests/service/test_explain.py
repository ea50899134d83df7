"""POST /v1/explain, and the request option behind it."""

import unittest

from daemons import ROOT, Daemon, compile_locally

ACCUMULATE = (ROOT / "docs/examples/accumulate.mlir").read_text()
PATH = "/v1/explain?pipeline=upstream"


class Explain(unittest.TestCase):
    def setUp(self) -> None:
        self.daemon = self.enterContext(Daemon())

    def test_the_query_or_accept_selects_the_format(self) -> None:
        self.assertIn("saves 256 B copied", self.daemon.post(ACCUMULATE, PATH).text)
        for name, media_type, key in [
            ("json", "application/json", "fixes"),
            ("sarif", "application/sarif+json", "runs"),
        ]:
            by_query = self.daemon.post(ACCUMULATE, f"{PATH}&format={name}")
            by_header = self.daemon.post(ACCUMULATE, PATH, headers={"Accept": media_type})
            self.assertEqual((by_query.status, by_query.headers["Content-Type"]), (200, media_type))
            self.assertIn(key, by_query.json)
            self.assertEqual(by_query.json, by_header.json)

    def test_a_json_request_gets_the_same_document(self) -> None:
        path = f"{PATH}&format=json"
        self.assertEqual(
            self.daemon.post_json({"module": ACCUMULATE}, path=path).json, self.daemon.post(ACCUMULATE, path).json
        )

    def test_a_compile_reply_keeps_its_module(self) -> None:
        reply = self.daemon.post_json({"module": ACCUMULATE, "explain": "text"}).json
        self.assertEqual(reply["module"], compile_locally(ACCUMULATE))
        self.assertEqual(reply["explanation"]["stats"], reply["report"]["stats"])
        self.assertIn("Live at the peak", reply["explanation_text"])

    def test_failures(self) -> None:
        rejected = self.daemon.post("func.func", f"{PATH}&format=json")
        self.assertEqual((rejected.status, rejected.json["ok"]), (422, False))
        over_limit = self.daemon.post(ACCUMULATE, f"{PATH}&max_copied_bytes=1")
        self.assertEqual(over_limit.status, 422)
        self.assertIn("copied_bytes is 256", over_limit.text)
        for query in ("format=xml", "format=none", "explain_trials=1000", "max_peak_bytes=lots", "split_input_file"):
            self.assertEqual(self.daemon.post(ACCUMULATE, f"{PATH}&{query}").status, 400, query)
