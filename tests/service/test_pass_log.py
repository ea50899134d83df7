"""The pass manager's logs, from the daemon."""

import unittest

import modules
from daemons import ServiceTest, compile_locally


class PassLog(ServiceTest):
    def test_the_json_reply_has_the_ir_around_each_pass(self) -> None:
        module = modules.build_conflict()
        flags = {"dump_pass_pipeline": True, "pass_statistics": True}
        daemon = self.start()
        reply = daemon.post_json(
            {
                "module": module,
                "print_ir_before": "all",
                "print_ir_after": "all",
                **flags,
            }
        ).json
        before, after = reply["ir_dumps"][0::2], reply["ir_dumps"][1::2]
        self.assertEqual(
            ({dump["when"] for dump in before}, {dump["when"] for dump in after}),
            ({"before"}, {"after"}),
        )
        self.assertEqual(
            [dump["module"] for dump in before[1:]],
            [dump["module"] for dump in after[:-1]],
        )
        self.assertEqual(after[-1]["module"], compile_locally(module))
        self.assertEqual(
            [item["pass"] for item in reply["pass_statistics"]],
            [dump["pass"] for dump in after],
        )
        replayed = daemon.post_json(
            {"module": module, "pipeline": reply["pass_pipeline"]}
        ).json
        self.assertEqual(replayed["module"], reply["module"])
        self.assertNotIn("ir_dumps", replayed)


if __name__ == "__main__":
    unittest.main()
