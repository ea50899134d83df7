"""A large split file gives the same results on several threads as on one."""

import json
import tempfile
import unittest
from pathlib import Path

from tools import UPDATE, run_program

PART_COUNT = 600


def build_split_file(get_part):
    return "// ----- ignored // -----\n".join(map(get_part, range(PART_COUNT)))


def get_valid_part(index):
    return UPDATE.replace("8", str(8 + index))


def run_with_and_without_threads(text, *flags):
    outcomes = []
    for threading in [], ["--mlir-disable-threading"]:
        with tempfile.TemporaryDirectory() as directory:
            report = Path(directory, "report.json")
            command = ["bufd-opt", "--bufd-default", "--split-input-file", f"--report={report}", *threading, *flags]
            done = run_program(*command, text=text)
            outcomes.append((done.returncode, done.stdout, done.stderr, report.exists() and report.read_text()))
    return outcomes


class SplitThreads(unittest.TestCase):
    def test_outputs_and_reports_are_joined_in_order(self):
        threaded, sequential = run_with_and_without_threads(build_split_file(get_valid_part))
        self.assertEqual(threaded, sequential)
        self.assertEqual(len(json.loads(threaded[3])["parts"]), PART_COUNT)
        self.assertIn(f"memref<{8 + PART_COUNT - 1}xf32", threaded[1].split("// -----\n")[-1])

    def test_errors_keep_their_order_and_lines(self):
        text = build_split_file(lambda index: "bad.op\n" if index % 97 == 5 else get_valid_part(index))
        threaded, sequential = run_with_and_without_threads(text)
        self.assertEqual(threaded, sequential)
        last_line = text[: text.rindex("bad.op")].count("\n") + 1
        self.assertEqual(threaded[0], 1)
        self.assertIn(f"<stdin>:{last_line}:1: error", threaded[2])

    def test_a_part_may_use_all_of_the_memory_limit(self):
        large = f"%0 = arith.constant dense<[{'1,' * 999_999}2]> : tensor<1000000xi64>\n"
        text = build_split_file(lambda index: large if index == 300 else get_valid_part(index))
        threaded, sequential = run_with_and_without_threads(text, "--job-memory-mb=48")
        self.assertEqual(threaded, sequential)
        self.assertEqual(threaded[0], 0, threaded[2])


if __name__ == "__main__":
    unittest.main()
