"""eliminate-empty-tensors treats op models like the built-in ops with the same behaviour."""

import unittest

from test_op_model_optimizations import PART, SLICE, WHOLE, compile_module, count_allocations, to_built_in

MODULE = f"""
    func.func @f(%t: {WHOLE}, %input: {PART}) -> {WHOLE} {{
      %empty = "my.empty"() : () -> {PART}
      %part = "my.exp"(%input, %empty) : ({PART}, {PART}) -> {PART}
      %new = "my.insert_slice"(%part, %t) <{{{SLICE}1, 0, 0, 0>}}> : ({PART}, {WHOLE}) -> {WHOLE}
      return %new : {WHOLE}
    }}"""
BUFFERIZE = ("--canonicalize", "--one-shot-bufferize=bufferize-function-boundaries", "--canonicalize")


class EmptyElimination(unittest.TestCase):
    def test_source_is_computed_in_the_destination(self) -> None:
        for module in (to_built_in(MODULE), MODULE):
            with self.subTest(module):
                self.assertEqual(count_allocations(compile_module(module, *BUFFERIZE)), 1)
                self.assertEqual(count_allocations(compile_module(module, "--eliminate-empty-tensors", *BUFFERIZE)), 0)

    def test_ops_with_unknown_effects_are_unchanged(self) -> None:
        self.assertEqual(compile_module(MODULE, "--eliminate-empty-tensors", other_effects="unknown"),
                         compile_module(MODULE, other_effects="unknown"))


if __name__ == "__main__":
    unittest.main()
