"""The check, through the daemon."""

import unittest
from pathlib import Path

from daemons import ServiceTest, run_program

EXAMPLES = Path(__file__).resolve().parents[2] / "docs/examples"
SOURCE, WRONG_OUTPUT = EXAMPLES / "update.mlir", EXAMPLES / "update.wrong.mlir"
ENDLESS_LOOP = "func.func @main() { cf.br ^loop ^loop: cf.br ^loop }"


class Check(ServiceTest):
    def test_the_status_follows_the_result(self) -> None:
        daemon = self.start()
        for options, status, result in (
            ({"check": True}, 200, "passed"),
            ({"check": True, "check_step_limit": 1}, 424, "incomplete"),
            ({"check_output": WRONG_OUTPUT.read_text()}, 422, "violated"),
        ):
            reply = daemon.post_json({"module": SOURCE.read_text(), **options})
            self.assertEqual((reply.status, reply.json["report"]["check"]["status"]), (status, result))
        [diagnostic] = reply.json["diagnostics"]
        self.assertEqual((diagnostic["code"], diagnostic["line"], diagnostic["in_output"]), ("use-after-free", 5, True))

    def test_bufctl_prints_the_same_with_a_daemon(self) -> None:
        daemon = self.start()
        for arguments, code in (([SOURCE], 0), ([SOURCE, WRONG_OUTPUT], 1), ([SOURCE, "--step-limit=1"], 4)):
            local = run_program("bufctl", "check", "--server=", *arguments)
            remote = run_program("bufctl", "check", f"--server=unix:{daemon.socket}", *arguments)
            self.assertEqual((remote.returncode, remote.stdout, remote.stderr), (code, local.stdout, local.stderr))

    def test_the_deadline_stops_a_check(self) -> None:
        daemon = self.start(job_deadline_ms=200)
        reply = daemon.post_json({"module": ENDLESS_LOOP, "check_output": ENDLESS_LOOP, "check_step_limit": 10**15})
        self.assertEqual(reply.status, 504)


if __name__ == "__main__":
    unittest.main()
