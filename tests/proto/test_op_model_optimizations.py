"""The tensor passes optimize an op model like the built-in op with the same behaviour."""

import json
import re
import tempfile
import unittest
from typing import Any

from tools import run_opt

WHOLE = "tensor<8xf32>"
PART = "tensor<4xf32>"
SLICE = ("static_offsets = array<i64: 2>, static_sizes = array<i64: 4>, static_strides = array<i64: 1>, "
         "operandSegmentSizes = array<i32: 1, ")
MODELS: list[dict[str, Any]] = [
    {"name": "my.empty", "results": [{"name": "result", "buffer": "uninitialized"}]},
    {"name": "my.extract_slice", "slice": "extract", "operands": [{"name": "source", "access": "none"}],
     "results": [{"name": "result", "view_of": "source"}]},
    {"name": "my.insert_slice", "slice": "insert",
     "operands": [{"name": "source", "access": "read"}, {"name": "dest"}],
     "results": [{"name": "result", "destination": "dest"}]},
    {"name": "my.exp",
     "operands": [{"name": "input", "access": "read", "elementwise": True},
                  {"name": "output", "access": "write", "elementwise": True}],
     "results": [{"name": "result", "destination": "output"}]},
]


def compile_module(text: str, *flags: str, other_effects: str = "none") -> str:
    with tempfile.NamedTemporaryFile("w") as file:
        json.dump({"version": 1, "ops": [{**model, "other_effects": other_effects} for model in MODELS]}, file)
        file.flush()
        return str(run_opt(f"--op-models={file.name}", "--verify-each", *flags, text=text))


def to_built_in(text: str) -> str:
    """Replaces each modelled op in `text` by the equivalent built-in op."""
    text = re.sub(r'"my.exp"\((\S+), (\S+)\) : \((\S+), \S+\)', r"linalg.exp ins(\1 : \3) outs(\2 : \3)", text)
    return text.replace('"my.', '"tensor.')


def count_allocations(text: str) -> int:
    return len(re.findall(r"memref\.alloc\(|my\.empty", text))


class OpModelOptimizations(unittest.TestCase):
    def check_allocations(self, text: str, pass_flag: str, before: int, after: int) -> None:
        """With the models and with built-in ops, `pass_flag` lowers the allocation count to `after`."""
        bufferize = ("--canonicalize", "--one-shot-bufferize=bufferize-function-boundaries", "--canonicalize")
        for module in (to_built_in(text), text):
            with self.subTest(module):
                self.assertEqual(count_allocations(compile_module(module, *bufferize)), before)
                self.assertEqual(count_allocations(compile_module(module, pass_flag, *bufferize)), after)

    READ_THROUGH_VIEW = f"""
        func.func @f(%t: {WHOLE}, %x: f32, %i: index) -> ({WHOLE}, f32) {{
          %view = "my.extract_slice"(%t) <{{{SLICE}0, 0, 0>}}> : ({WHOLE}) -> {PART}
          %new = tensor.insert %x into %t[%i] : {WHOLE}
          %old = tensor.extract %view[%i] : {PART}
          return %new, %old : {WHOLE}, f32
        }}"""

    def test_read_is_hoisted_through_a_view(self) -> None:
        self.check_allocations(self.READ_THROUGH_VIEW, "--bufd-hoist-reads", before=1, after=0)

    def test_op_with_unknown_effects_is_not_a_view(self) -> None:
        output = compile_module(self.READ_THROUGH_VIEW, "--bufd-hoist-reads", other_effects="unknown")
        self.assertLess(output.index("tensor.insert"), output.index("tensor.extract"))

    def test_producer_writes_into_the_destination_of_an_insertion(self) -> None:
        self.check_allocations(f"""
            func.func @f(%t: {WHOLE}, %input: {PART}) -> {WHOLE} {{
              %empty = "my.empty"() : () -> {PART}
              %part = "my.exp"(%input, %empty) : ({PART}, {PART}) -> {PART}
              %new = "my.insert_slice"(%part, %t) <{{{SLICE}1, 0, 0, 0>}}> : ({PART}, {WHOLE}) -> {WHOLE}
              return %new : {WHOLE}
            }}""", "--bufd-write-in-destination", before=1, after=0)

    @staticmethod
    def make_elementwise_chain(size: str, sizes: str) -> str:
        tensor = f"tensor<{size}xf32>"
        return f"""
            func.func @f(%t: {tensor}, %m: index, %n: index) -> {tensor} {{
              %first = tensor.empty({sizes and "%m"}) : {tensor}
              %second = tensor.empty({sizes}) : {tensor}
              %a = "my.exp"(%t, %first) : ({tensor}, {tensor}) -> {tensor}
              %b = "my.exp"(%a, %second) : ({tensor}, {tensor}) -> {tensor}
              return %b : {tensor}
            }}"""

    def test_elementwise_op_overwrites_its_input(self) -> None:
        self.check_allocations(self.make_elementwise_chain("8", ""), "--bufd-choose-destinations", before=2, after=1)

    def test_dynamic_destination_keeps_its_size(self) -> None:
        text = self.make_elementwise_chain("?", "%n")
        self.assertEqual(compile_module(text, "--bufd-choose-destinations"), compile_module(text))


if __name__ == "__main__":
    unittest.main()
