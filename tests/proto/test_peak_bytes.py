"""The report's peak_bytes is the highest peak of any run, or null."""

import json
import tempfile
import unittest
from pathlib import Path

from tools import run_opt

PRELUDE = "!small = memref<100xi8>\n!large = memref<1000xi8>\n"
SMALL = "%s = memref.alloc() : !small\nmemref.dealloc %s : !small\n"
LARGE = "%l = memref.alloc() : !large\nmemref.dealloc %l : !large\n"


def get_peak_bytes(body, functions=""):
    text = f"{PRELUDE}{functions}\nfunc.func @main(%c: i1, %n: index, %argument: !small) {{\n{body}\nreturn\n}}"
    with tempfile.TemporaryDirectory() as directory:
        report = Path(directory, "report.json")
        run_opt("--allow-unregistered-dialect", "--emit=none", f"--report={report}", text=text)
        return json.loads(report.read_text())["stats"]["peak_bytes"]


class PeakBytes(unittest.TestCase):
    def test_elements_are_padded(self):
        self.assertEqual(get_peak_bytes("%m = memref.alloc() : memref<10xvector<5xi32>>"), 320)

    def test_returned_slice_keeps_its_allocation(self):
        head = """func.func private @head() -> memref<4xi8, strided<[1]>> {
            %m = memref.alloc() : !large
            %s = memref.subview %m[0] [4] [1] : !large to memref<4xi8, strided<[1]>>
            return %s : memref<4xi8, strided<[1]>>
        }"""
        call = "func.call @head() : () -> memref<4xi8, strided<[1]>>"
        free = "memref.dealloc %a : memref<4xi8, strided<[1]>>"
        self.assertEqual(get_peak_bytes(f"%a = {call}\n%b = {call}\n%d = {call}", head), 3000)
        self.assertEqual(get_peak_bytes(f"%a = {call}\n{free}\n%b = {call}\n%d = {call}", head), 2000)

    def test_aliased_results_count_once(self):
        callee = """func.func private @f(%x: !small) -> (!small, !large, !large) {
            %m = memref.alloc() : !large
            return %x, %m, %m : !small, !large, !large
        }"""
        self.assertEqual(
            get_peak_bytes("%r:3 = func.call @f(%argument) : (!small) -> (!small, !large, !large)", callee), 1000
        )

    def test_callee_keeps_its_heap_but_not_its_stack(self):
        callee = "func.func private @f() {\n%h = memref.alloc() : !large\n%s = memref.alloca() : !small\nreturn\n}"
        self.assertEqual(get_peak_bytes("func.call @f() : () -> ()\n" * 2, callee), 2100)

    def test_callee_frees_its_argument(self):
        callee = "func.func private @f(%x: !small) {\nmemref.dealloc %x : !small\nreturn\n}"
        body = "%m = memref.alloc() : !small\nfunc.call @f(%m) : (!small) -> ()\n" + LARGE
        self.assertIn(get_peak_bytes(body, callee), [1000, None])

    def test_branches(self):
        self.assertEqual(get_peak_bytes(f"scf.if %c {{ {LARGE} }} else {{ {LARGE} }}"), 1000)
        self.assertEqual(get_peak_bytes(f"scf.if %c {{ {SMALL} }}\n{LARGE}"), 1000)
        self.assertEqual(get_peak_bytes(f"scf.if %c {{ {LARGE} }}\n{SMALL}"), 1000)

    def test_blocks(self):
        self.assertEqual(get_peak_bytes(f"cf.cond_br %c, ^a, ^b\n^a:\n{LARGE}cf.br ^b\n^b:\n{SMALL}"), 1000)
        self.assertEqual(get_peak_bytes(f"cf.br ^a\n^a:\n{LARGE}cf.cond_br %c, ^a, ^b\n^b:"), 1000)
        self.assertIsNone(get_peak_bytes("cf.br ^a\n^a:\n%m = memref.alloc() : !small\ncf.cond_br %c, ^a, ^b\n^b:"))

    def test_loops(self):
        self.assertEqual(get_peak_bytes(f"affine.for %i = 0 to 5 {{ {LARGE} }}"), 1000)
        self.assertEqual(get_peak_bytes(f"affine.for %i = 0 to %n {{ {LARGE} }}"), 1000)
        self.assertIsNone(get_peak_bytes(LARGE + "affine.for %i = 0 to 50 { %m = memref.alloc() : !small }"))

    def test_loop_frees_what_it_carries(self):
        self.assertEqual(
            get_peak_bytes(
                """%first = memref.alloc() : !small
            %last = affine.for %i = 0 to 5 iter_args(%old = %first) -> !small {
              %new = memref.alloc() : !small
              memref.dealloc %old : !small
              affine.yield %new : !small
            }"""
            ),
            200,
        )

    def test_concurrent_regions_may_overlap(self):
        self.assertIsNone(get_peak_bytes(f"{LARGE}scf.forall (%i) in (50) {{ {SMALL} }}"))
        self.assertIsNone(get_peak_bytes(f'"test.spawn"() ({{ {SMALL} "test.end"() : () -> () }}) : () -> ()\n{LARGE}'))

    def test_mutual_recursion(self):
        for f_body, g_body in [(SMALL, ""), ("", SMALL)]:
            functions = "".join(
                f"func.func private @{name}(%c: i1) {{\n{body}scf.if %c {{ func.call @{other}(%c) : (i1) -> () }}\n"
                "return\n}\n"
                for name, other, body in [("f", "g", f_body), ("g", "f", g_body)]
            )
            self.assertIsNone(get_peak_bytes("func.call @f(%c) : (i1) -> ()", functions))

    def test_indirect_call(self):
        self.assertIsNone(
            get_peak_bytes(
                "%m = memref.alloc() : !small\n%f = func.constant @f : () -> ()\nfunc.call_indirect %f() : () -> ()",
                f"func.func private @f() {{\n{LARGE}return\n}}",
            )
        )


if __name__ == "__main__":
    unittest.main()
