"""The report says that a function writes an argument only if the output can store into it."""

import json
import pathlib
import tempfile
import unittest

from tools import run_program

MODULE = """
!t = tensor<4xf32>
func.func @store_to_layout_copy(%t: !t, %v: f32, %i: index) {
  %m = bufferization.to_buffer %t : !t to memref<4xf32>
  memref.store %v, %m[%i] : memref<4xf32>
  return
}
func.func @read_in_loop(%t: !t, %n: index) {
  %r = scf.for %i = %n to %n step %n iter_args(%carried = %t) -> !t {
    %v = tensor.extract %carried[%i] : !t
    vector.print %v : f32
    scf.yield %carried : !t
  }
  return
}
func.func @insert(%t: !t, %v: f32, %i: index) -> !t {
  %u = tensor.insert %v into %t[%i] : !t
  return %u : !t
}
func.func @insert_by_callee(%t: !t, %v: f32, %i: index) -> !t {
  %u = call @insert(%t, %v, %i) : (!t, f32, index) -> !t
  return %u : !t
}
"""


class ArgumentWrites(unittest.TestCase):
    def test_only_writes_of_the_output_are_reported(self) -> None:
        with tempfile.TemporaryDirectory() as directory:
            report_path = pathlib.Path(directory) / "report.json"
            run_program("bufctl", "compile", "--pipeline=upstream", f"--report={report_path}", "-", text=MODULE)
            functions = json.loads(report_path.read_text())["functions"]
        self.assertEqual(
            {function["name"]: function["arguments"][0]["written"] for function in functions},
            {"store_to_layout_copy": False, "read_in_loop": False, "insert": True, "insert_by_callee": True},
        )


if __name__ == "__main__":
    unittest.main()
