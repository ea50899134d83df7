"""Names, values and bounds for dynamic dimensions, and the budgets that use them."""

import json
import unittest

from tools import run_program

PROGRAM = """func.func @main(%a: memref<?x4xf32>, %b: memref<?x4xf32>, %count: index, %sizes: memref<index>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %b, %c0 : memref<?x4xf32>
  %t = memref.alloc(%n) : memref<?x4xf32>
  %u = memref.alloc() : memref<100xi8>
  memref.copy %a, %t : memref<?x4xf32> to memref<?x4xf32>
  affine.for %i = 0 to %count {
    memref.copy %t, %b : memref<?x4xf32> to memref<?x4xf32>
  }
  EXTRA
  return
}"""


def run_explain(*flags, extra=""):
    return run_program("bufctl", "explain", "-p", "none", "--format=json", *flags, text=PROGRAM.replace("EXTRA", extra))


def get_stats(*flags):
    return json.loads(run_explain(*flags).stdout)["stats"]


class Dimensions(unittest.TestCase):
    def test_formulas_name_the_arguments(self):
        stats = get_stats()
        self.assertEqual((stats["peak_bytes"], stats["peak_bytes_formula"]), (None, "16 * %a[0] + 100"))

    def test_a_value_applies_to_equal_dimensions(self):
        stats = get_stats("--dimensions=seq:%b[0]=10, %count=2")
        self.assertEqual((stats["peak_bytes"], stats["peak_bytes_formula"]), (260, "16 * seq + 100"))
        self.assertEqual(stats["copied_bytes"], 480)

    def test_budgets_use_bounds(self):
        for flags, code in [
            (["--max-peak-bytes=1G"], 1),
            (["--max-peak-bytes=260", "--dimensions=%a[0]<=10"], 0),
            (["--max-peak-bytes=259", "--dimensions=%a[0]<=10"], 1),
            (["--max-copied-bytes=1G", "--dimensions=%a[0]<=10"], 1),
            (["--max-copied-bytes=480", "--dimensions=%a[0]<=10,%count<=2"], 0),
            (["--max-copied-bytes=479", "--dimensions=%a[0]<=10,%count<=2"], 1),
        ]:
            with self.subTest(flags):
                self.assertEqual(run_explain(*flags).returncode, code)

    def test_a_size_that_depends_on_data_says_why(self):
        done = run_explain(extra="%k = memref.load %sizes[] : memref<index>\n%d = memref.alloc(%k) : memref<?xi8>")
        self.assertIn("depends on data: %k comes from 'memref.load'", done.stdout)
        self.assertNotIn("peak_bytes_formula", json.loads(done.stdout)["stats"])

    def test_bad_entries_are_reported(self):
        for entries, message in [
            ("seq=4", "'seq=4' is malformed"),
            ("%a[0]=99999999999999999999", "is malformed"),
            ("%a[0]=5<=4", "above its bound"),
            ("%a[0]=1,%b[0]=2", "contradicts"),
            ("%a[1]=4", "matches nothing"),
        ]:
            with self.subTest(entries):
                self.assertIn(message, run_explain(f"--dimensions={entries}").stderr)


if __name__ == "__main__":
    unittest.main()
