"""Arenas and workspaces: the number of allocations, and the results at several sizes."""

import itertools
import unittest

from tools import EXAMPLES, ROOT, run_program, run_opt

CONTROL_FLOW = (ROOT / "tests/golden/workspace/control-flow.mlir").read_text().split("// -----")


def create_chain(shapes: list[str], space: str = "") -> str:
    """A function with a buffer of each shape, where `?` is the argument's size. Each is live with the next two."""
    types = [f"memref<{shape}xi32{space}>" for shape in shapes]
    lines = [
        "func.func @chain(%input: memref<?xi32>, %sum: memref<i32>) {",
        "%c0 = arith.constant 0 : index",
        "%n = memref.dim %input, %c0 : memref<?xi32>",
    ]
    for index in range(len(shapes) + 2):
        if index < len(shapes):
            lines += [
                f"%b{index} = memref.alloc({', '.join(['%n'] * shapes[index].count('?'))}) : {types[index]}",
                f"%v{index} = arith.constant {index + 1} : i32",
                f"linalg.fill ins(%v{index} : i32) outs(%b{index} : {types[index]})",
            ]
        if index >= 2:
            dimensions = list(range(shapes[index - 2].count("x") + 1))
            lines.append(
                f"linalg.reduce {{arith.addi}} ins(%b{index - 2} : {types[index - 2]}) outs(%sum : memref<i32>)"
                f" dimensions = {dimensions}"
            )
    return "\n".join([*lines, "return", "}"])


CHAIN = create_chain(["?", "40", "?x?", "?x3", "7", "?x?x2", "300", "?x20", "?", "?x?", "?x33"])
TRIANGLE = """
func.func @triangle(%input: memref<?xi32>, %sum: memref<i32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %input, %c0 : memref<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %input[%i] : memref<?xi32>
    %row = memref.alloc(%i) : memref<?xi32>
    linalg.fill ins(%x : i32) outs(%row : memref<?xi32>)
    func.call @add_twice(%row, %sum) : (memref<?xi32>, memref<i32>) -> ()
  }
  return
}
func.func private @add_twice(%row: memref<?xi32>, %sum: memref<i32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %row, %c0 : memref<?xi32>
  %twice = memref.alloc(%n) : memref<?xi32>
  linalg.add ins(%row, %row : memref<?xi32>, memref<?xi32>) outs(%twice : memref<?xi32>)
  linalg.reduce {arith.addi} ins(%twice : memref<?xi32>) outs(%sum : memref<i32>) dimensions = [0]
  return
}
"""


class Arenas(unittest.TestCase):
    def assert_passes_check(self, text: str, pipeline: str, *flags: str) -> None:
        done = run_program("bufctl", "check", "-", "--pipeline", pipeline, "--trials", "3", *flags, text=text)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_dynamic_temporaries_share_one_allocation_at_every_size(self) -> None:
        for text in CHAIN, TRIANGLE:
            self.assertEqual(run_opt("--bufd-compact", text=text).count("memref.alloc("), 1)
            for pipeline, size in itertools.product(["compact", "bufd-compact{workspace}"], [0, 1, 2, 17, 150]):
                with self.subTest(pipeline=pipeline, size=size):
                    self.assert_passes_check(text, pipeline, "--sizes", str(size))

    def test_memory_space_has_its_own_arena(self) -> None:
        output = run_opt("--bufd-compact", text=create_chain(["16", "16", "16", "16"], ", 1"))
        self.assertEqual(output.count("memref.alloc("), 1)
        self.assertIn("memref<192xi8, 1>", output)

    def test_workspace_covers_control_flow(self) -> None:
        for index, text in enumerate(CONTROL_FLOW):
            with self.subTest(index):
                self.assertNotIn("alloc(", run_opt("--bufd-compact=workspace", text=text))
                self.assert_passes_check(text, "bufd-compact{workspace}")

    def test_workspace_holds_more_than_128_live_buffers(self) -> None:
        count = 300
        lines = ["func.func @many(%sum: memref<i32>) {"]
        for index in range(count):
            lines += [
                f"%b{index} = memref.alloc() : memref<2xi32>",
                f"%v{index} = arith.constant {index * index} : i32",
                f"linalg.fill ins(%v{index} : i32) outs(%b{index} : memref<2xi32>)",
            ]
        for index in range(count):
            lines.append(
                f"linalg.reduce {{arith.addi}} ins(%b{index} : memref<2xi32>) outs(%sum : memref<i32>) dimensions = [0]"
            )
        text = "\n".join([*lines, "return", "}"])
        self.assertIn(f"arith.constant {64 * count} : index", run_opt("--bufd-workspace", text=text))
        self.assert_passes_check(text, "bufd-workspace")

    def test_workspace_combines_with_donation(self) -> None:
        text = (EXAMPLES / "attention.mlir").read_text()
        for sizes in "0,0,0", "1,1,1", "1,9,9", "5,40,40":
            with self.subTest(sizes):
                self.assert_passes_check(text, "bufd-compact{donate-arguments workspace}", "--sizes", sizes)


if __name__ == "__main__":
    unittest.main()
