"""Donated results have the right values, and the report says where each one is."""

import json
import tempfile
import unittest
from pathlib import Path

from tools import ROOT, run_program, run_opt

GOLDEN = ROOT / "tests/golden/donation"
MODULES = [*(GOLDEN / "updates.mlir").read_text().split("// -----"), (GOLDEN / "aliases.mlir").read_text()]


class Donation(unittest.TestCase):
    def setUp(self):
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_the_check_passes(self):
        for index, module in enumerate(MODULES):
            (self.directory / "in.mlir").write_text(module)
            for pipeline in "bufd-default{donate-arguments}", "bufd-compact{donate-arguments}":
                with self.subTest(index=index, pipeline=pipeline):
                    done = run_program("bufctl", "check", self.directory / "in.mlir", "--pipeline", pipeline)
                    self.assertEqual(done.returncode, 0, done.stderr)

    def test_the_report_gives_the_final_signature(self):
        path = self.directory / "report.json"
        layout = "function-boundary-type-conversion=identity-layout-map"
        run_opt(f"--bufd-default=donate-arguments {layout}", f"--report={path}", text=MODULES[0])
        signatures = {each["name"]: each["signature"] for each in json.loads(path.read_text())["functions"]}
        self.assertEqual([each["role"] for each in signatures["append"]["arguments"]], ["donated"] + ["input"] * 3)
        self.assertEqual(
            signatures["append"]["results"],
            [
                {"type": "f32", "role": "returned", "result": 0},
                {"type": "memref<?xf32>", "role": "donated", "argument": 0},
            ],
        )
        self.assertEqual(signatures["set"]["results"], [{"type": "memref<?xf32>", "role": "equivalent", "argument": 0}])


if __name__ == "__main__":
    unittest.main()
