"""With --mlir-opt, a document in a syntax that bufd lacks gets diagnostics at its own lines."""

import unittest

from editing import UPDATE, EditorTest


class Delegation(EditorTest):
    def test_a_conflict_in_foreign_syntax_keeps_its_line(self) -> None:
        self.start("--mlir-opt=mlir-opt-22", "--pipeline=upstream")
        text = UPDATE.replace("  %new =", "\n\n\n  %twice = emitc.add %v, %v : (f32, f32) -> f32\n  %new =")
        (diagnostic,) = self.open(text)
        self.assertIn("tensor.insert", diagnostic["message"])
        self.assertEqual(diagnostic["range"]["start"]["line"], self.get_range("%new =")["start"]["line"])


if __name__ == "__main__":
    unittest.main()
