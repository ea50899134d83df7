"""bufctl check: it passes right outputs, and flags each kind of wrong one."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

from tools import UPDATE, run_program, run_opt

PIPELINES = ["upstream", "default", "compact"]
ADD = """
func.func @f(%a: tensor<?x?xf32>, %b: tensor<?x5xf32> {bufferization.writable = false}) -> tensor<?x?xf32> {
  %r = linalg.add ins(%a, %b : tensor<?x?xf32>, tensor<?x5xf32>) outs(%a : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}"""
A, B = "memref<?x?xf32>", "memref<?x5xf32>"
MATRIX, BUFFER = "tensor<8192x8192xf32>", "memref<8192x8192xf32>"
LARGE = f"""
func.func @f(%x: {MATRIX}, %w: {MATRIX}) -> {MATRIX} {{
  %e = tensor.empty() : {MATRIX}
  %a = linalg.exp ins(%x : {MATRIX}) outs(%e : {MATRIX}) -> {MATRIX}
  %b = linalg.log ins(%x : {MATRIX}) outs(%e : {MATRIX}) -> {MATRIX}
  %r = linalg.matmul ins(%a, %w : {MATRIX}, {MATRIX}) outs(%b : {MATRIX}) -> {MATRIX}
  return %r : {MATRIX}
}}"""
EXP = f"linalg.exp ins(%x : {BUFFER}) outs(%a : {BUFFER})\n"
LOG = f"linalg.log ins(%x : {BUFFER}) outs(%b : {BUFFER})\n"
MATMUL = f"linalg.matmul ins(%a, %w : {BUFFER}, {BUFFER}) outs(%b : {BUFFER})\n"
CHAIN = f"""
func.func @f(%x: {MATRIX}, %w: {MATRIX}) -> {MATRIX} {{
  %e = tensor.empty() : {MATRIX}
  %a = linalg.exp ins(%x : {MATRIX}) outs(%e : {MATRIX}) -> {MATRIX}
  %b = linalg.sqrt ins(%a : {MATRIX}) outs(%e : {MATRIX}) -> {MATRIX}
  %r = linalg.add ins(%b, %w : {MATRIX}, {MATRIX}) outs(%e : {MATRIX}) -> {MATRIX}
  return %r : {MATRIX}
}}"""
IDENTITY = "affine_map<(i, j) -> (i, j)>"
FUSED = f"""
linalg.generic {{indexing_maps = [{IDENTITY}, {IDENTITY}, {IDENTITY}], iterator_types = ["parallel", "parallel"]}}
    ins(%a, %w : {BUFFER}, {BUFFER}) outs(%b : {BUFFER}) {{
^bb0(%p: f32, %q: f32, %unused: f32):
  %root = math.sqrt %p : f32
  %sum = arith.addf %q, %root : f32
  linalg.yield %sum : f32
}}
"""


def run_check(source: str, output: str | None = None, *flags: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as directory:
        files = {name: text for name, text in (("in.mlir", source), ("out.mlir", output)) if text is not None}
        for name, text in files.items():
            Path(directory, name).write_text(text)
        done: subprocess.CompletedProcess[str] = run_program("bufctl", "check", *flags, *files, directory=directory)
        return done


def build_add(target: str, parameters: str = "", body: str = "", target_type: str = A) -> str:
    return f"""func.func @f(%a: {A}, %b: {B}{parameters}) {{
      linalg.add ins(%a, %b : {A}, {B}) outs({target} : {target_type})
      {body}
      return
    }}"""


def build_large(body: str, second_offset: int = 2**28) -> str:
    return f"""func.func @f(%x: {BUFFER}, %w: {BUFFER}, %r: {BUFFER}) {{
      %arena = memref.alloc() : memref<{2**29}xi8>
      %first = arith.constant 0 : index
      %second = arith.constant {second_offset} : index
      %a = memref.view %arena[%first][] : memref<{2**29}xi8> to {BUFFER}
      %b = memref.view %arena[%second][] : memref<{2**29}xi8> to {BUFFER}
      {body}
      memref.copy %b, %r : {BUFFER} to {BUFFER}
      memref.dealloc %arena : memref<{2**29}xi8>
      return
    }}"""


class CheckTest(unittest.TestCase):
    def assert_exit(self, done: subprocess.CompletedProcess[str], code: int, pattern: str = "") -> None:
        self.assertEqual(done.returncode, code, done.stderr)
        self.assertRegex(done.stderr + done.stdout, pattern or ".")


class Concrete(CheckTest):
    def test_each_pipeline_passes(self) -> None:
        for pipeline in PIPELINES:
            for source in (UPDATE, ADD):
                self.assert_exit(run_check(source, None, "-p", pipeline), 0, r"passed \(concrete execution, 8 inputs")

    def test_a_missing_copy_gives_a_different_result(self) -> None:
        output = """func.func @update(%t: memref<8xf32>, %v: f32, %i: index) -> (memref<8xf32>, f32) {
          memref.store %v, %t[%i] : memref<8xf32>
          %old = memref.load %t[%i] : memref<8xf32>
          return %t, %old : memref<8xf32>, f32
        }"""
        self.assert_exit(run_check(UPDATE, output, "--seed=5"), 1, r"(?s)error: result #1 is .*in.mlir:3:.*seed 5")

    def test_a_leak_is_a_violation_unless_allowed(self) -> None:
        output = build_add("%a", body="%unused = memref.alloc() : memref<4xf32>")
        self.assert_exit(run_check(ADD, output), 1, r"out.mlir:3:\d+: error: .*never freed")
        self.assert_exit(run_check(ADD, output, "--allow-leaks"), 0, "not checked: leaks")

    def test_results_may_be_dropped_or_become_out_parameters(self) -> None:
        self.assert_exit(run_check(ADD, build_add("%a")), 0)
        self.assert_exit(run_check(ADD, build_add("%r", f", %r: {A}")), 0)
        self.assert_exit(run_check(ADD, build_add("%a", f", %r: {A}")), 1, r"argument #2\) at \[0, 0\] is uninit")

    def test_a_workspace_has_the_size_that_its_function_returns(self) -> None:
        body = """%c0 = arith.constant 0 : index
          %view = memref.view %workspace[%c0][] : memref<?xi8> to memref<4xindex>
          linalg.fill ins(%c0 : index) outs(%view : memref<4xindex>)"""
        for size, code in ((32, 0), (31, 1)):
            output = build_add("%r", f", %r: {A}, %workspace: memref<?xi8>", body)
            output += (
                f"func.func @f_workspace_size() -> index {{ %n = arith.constant {size} : index return %n : index }}"
            )
            self.assert_exit(run_check(ADD, output), code)

    def test_a_read_only_argument_must_not_change(self) -> None:
        self.assert_exit(run_check(ADD, build_add("%b", target_type=B)), 1, "read-only argument #1")

    def test_strides_vary(self) -> None:
        source = """func.func @f(%t: tensor<2xf32>) -> f32 {
          %c1 = arith.constant 1 : index
          %v = tensor.extract %t[%c1] : tensor<2xf32>
          return %v : f32
        }"""
        output = """func.func @f(%t: memref<2xf32, strided<[?]>>) -> f32 {
          %c1 = arith.constant 1 : index
          %dense = memref.reinterpret_cast %t to offset: [0], sizes: [2], strides: [1]
            : memref<2xf32, strided<[?]>> to memref<2xf32>
          %v = memref.load %dense[%c1] : memref<2xf32>
          return %v : f32
        }"""
        self.assert_exit(run_check(source, output, "--trials=1"), 0)
        self.assert_exit(run_check(source, output), 1)

    def test_every_combination_of_three_conditions_runs(self) -> None:
        header = "func.func @f(%a: i1, %b: i1, %c: i1) -> i1 {"
        source = header + "%ab = arith.andi %a, %b : i1 %r = arith.andi %ab, %c : i1 return %r : i1 }"
        output = header + "%r = arith.constant false return %r : i1 }"
        self.assert_exit(run_check(source, output), 1, "seed 7, argument #0 = 1, argument #1 = 1, argument #2 = 1")

    def test_sizes_can_be_fixed(self) -> None:
        self.assert_exit(run_check(ADD, build_add("%a", f", %r: {A}"), "--sizes=9,5,9"), 1, "argument #0 is 9x5")
        self.assert_exit(run_check(ADD, None, "--sizes=9,5,8"), 4, "source program is undefined")
        self.assert_exit(run_check(ADD, None, "--sizes=9,x"), 2, "not '9,x'")

    def test_an_impossible_allocation_is_a_violation(self) -> None:
        body = f"%m = memref.alloc() : memref<{2**50}xi8> memref.dealloc %m : memref<{2**50}xi8>"
        self.assert_exit(run_check(ADD, build_add("%a", body=body)), 1, "exceeds the address space")

    def test_an_update_of_a_writable_tensor_may_change_its_memref(self) -> None:
        source = """func.func @f(%m: memref<4xi32>, %v: i32, %i: index) -> (i32, i32) {
          %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to tensor<4xi32>
          %u = tensor.insert %v into %t[%i] : tensor<4xi32>
          %new = tensor.extract %u[%i] : tensor<4xi32>
          %unspecified = memref.load %m[%i] : memref<4xi32>
          return %new, %unspecified : i32, i32
        }"""
        out_of_place = "one-shot-bufferize{copy-before-write},buffer-deallocation-pipeline"
        self.assert_exit(run_check(source, None, "-p", "upstream"), 0)
        self.assert_exit(run_check(source, None, "-p", out_of_place), 0, "not checked: the contents of 1 ")
        printing_source = source.replace("return", "vector.print %unspecified : i32 return")
        self.assert_exit(run_check(printing_source, None, "-p", out_of_place), 0, "not checked: the contents of 2 ")
        branch = "%equal = arith.cmpi eq, %unspecified, %v : i32 scf.if %equal { vector.print %v : i32 } return"
        self.assert_exit(run_check(source.replace("return", branch), None, "-p", out_of_place), 4, "may or may not")

    def test_what_cannot_be_checked_does_not_pass(self) -> None:
        self.assert_exit(run_check(ADD, build_add("%a", body='"my.op"() : () -> ()')), 4, "my.op")
        self.assert_exit(run_check(ADD, None, "--step-limit=3"), 4, "not checked: anything")
        self.assert_exit(run_check(ADD, "func.func @f() { return }"), 4, "signature of @f")
        self.assert_exit(run_check(ADD, ""), 4, "does not define @f")
        self.assert_exit(run_check(ADD, "func.func"), 4, r"out.mlir:1:\d+: error")
        self.assert_exit(run_check(ADD, None, "--function=g"), 4, "does not define the function g")
        self.assert_exit(run_check("", None), 4, "does not define @main")

    def test_a_byte_order_mark_and_crlf_are_accepted(self) -> None:
        source, output = ("\ufeff" + text.replace("\n", "\r\n") for text in (UPDATE, run_opt(text=UPDATE)))
        self.assertEqual(run_check(source, output).stdout, run_check(UPDATE).stdout)


class Symbolic(CheckTest):
    def test_a_large_function_is_executed_symbolically(self) -> None:
        for pipeline in PIPELINES:
            [function] = json.loads(run_check(LARGE, None, "--json", "-p", pipeline).stdout)["functions"]
            self.assertEqual((function["status"], function["mode"]), ("passed", "symbolic"))
            self.assertIn("arithmetic", function["not_checked"])

    def test_reordered_ops_in_an_arena_pass(self) -> None:
        self.assert_exit(run_check(LARGE, build_large(LOG + EXP + MATMUL)), 0, "3 of 3 compute ops")

    def test_an_overlap_of_one_element_is_a_violation(self) -> None:
        self.assert_exit(run_check(LARGE, build_large(EXP + LOG + MATMUL, 2**28 - 4)), 1, "overlaps")

    def test_an_overwritten_element_is_a_violation(self) -> None:
        store = f"""%v = arith.constant 1.0 : f32
          %i = arith.constant 77 : index
          memref.store %v, %a[%i, %i] : {BUFFER}\n"""
        done = run_check(LARGE, build_large(EXP + store + LOG + MATMUL))
        self.assert_exit(done, 1, r"(?s)operand #0 of 'linalg.matmul' has been overwritten.*memref.store")

    def test_a_wrong_or_uninitialized_operand_is_a_violation(self) -> None:
        self.assert_exit(run_check(LARGE, build_large(EXP + LOG + MATMUL.replace("%w", "%x"))), 1, "operand #1")
        self.assert_exit(run_check(LARGE, build_large(EXP + MATMUL + LOG)), 1, "operand #2 .* uninitialized")

    def test_an_op_that_reads_tiles_is_matched(self) -> None:
        tile = "memref<1024x8192xf32, strided<[8192, 1], offset: ?>>"
        cases = (8192, 0, "2 of 10 compute ops; sampled elements of [1-8] more"), (8193, 1, "error")
        for bound, code, pattern in cases:
            loop = f"""%bound = arith.constant {bound} : index
              %step = arith.constant 1024 : index
              scf.for %i = %first to %bound step %step {{
                %in = memref.subview %x[%i, 0] [1024, 8192] [1, 1] : {BUFFER} to {tile}
                %out = memref.subview %a[%i, 0] [1024, 8192] [1, 1] : {BUFFER} to {tile}
                linalg.exp ins(%in : {tile}) outs(%out : {tile})
              }}\n"""
            self.assert_exit(run_check(LARGE, build_large(loop + LOG + MATMUL)), code, pattern)

    def test_a_fused_op_is_checked_at_sampled_elements(self) -> None:
        self.assert_exit(run_check(CHAIN, build_large(EXP + FUSED)), 0, "results .* 1 of 2 .* elements of 1 more")

    def test_an_overwritten_operand_of_a_fused_op_is_a_violation(self) -> None:
        done = run_check(CHAIN, build_large(EXP + LOG.replace("%b", "%a") + FUSED))
        self.assert_exit(done, 1, r"(?s)operand #0 of 'linalg.generic' has been overwritten.*linalg.log")

    def test_an_uninitialized_operand_of_a_fused_op_is_a_violation(self) -> None:
        self.assert_exit(run_check(CHAIN, build_large(FUSED + EXP)), 1, "uninitialized")

    def test_a_fused_op_with_another_body_leaves_the_result_unchecked(self) -> None:
        done = run_check(CHAIN, build_large(EXP + FUSED.replace("math.sqrt", "math.sin")))
        self.assert_exit(done, 0, "not checked: .*the contents of 1 results")

    def test_a_source_with_a_wrong_packed_size_is_undefined(self) -> None:
        source = """func.func @f(%t: tensor<?xf32>, %e: tensor<3x8xf32>) -> tensor<3x8xf32> {
          %r = linalg.pack %t inner_dims_pos = [0] inner_tiles = [8] into %e : tensor<?xf32> -> tensor<3x8xf32>
          return %r : tensor<3x8xf32>
        }"""
        self.assert_exit(run_check(source, None, "--mode=symbolic", "--sizes=24"), 0)
        self.assert_exit(run_check(source, None, "--mode=symbolic", "--sizes=23"), 4, "undefined")

    def test_a_loop_over_elements_is_sampled(self) -> None:
        for bound, code in ((8192, 0), (8193, 1)):
            loop = f"""affine.for %i = 0 to 8192 {{ affine.for %j = 0 to {bound} {{
              %v = memref.load %x[%i, %j] : {BUFFER}
              %e = math.exp %v : f32
              memref.store %e, %a[%i, %j] : {BUFFER}
            }} }}\n"""
            self.assert_exit(run_check(LARGE, build_large(loop + LOG + MATMUL)), code)


class RawPointers(unittest.TestCase):
    def test_an_access_through_a_descriptor_is_checked(self):
        descriptor = "!llvm.struct<(ptr, ptr, i64)>"
        free = "memref.dealloc %m : memref<i32>\n"
        head = f"""func.func @f(%x: i32) -> i32 {{
          %m = memref.alloc() : memref<i32>
          %d = builtin.unrealized_conversion_cast %m : memref<i32> to {descriptor}
          %p = "llvm.extractvalue"(%d) <{{position = array<i64: 1>}}> : ({descriptor}) -> !llvm.ptr
          "llvm.store"(%x, %p) : (i32, !llvm.ptr) -> ()
        """
        load, tail = '%v = "llvm.load"(%p) : (!llvm.ptr) -> i32\n', "return %v : i32 }"
        self.assertEqual(run_check(head + load + tail, head + load + free + tail).returncode, 0)
        done = run_check(head + load + tail, head + free + load + tail)
        self.assertEqual(done.returncode, 1)
        self.assertIn("has been freed", done.stderr)

    def test_the_buffer_of_a_read_only_tensor_keeps_its_value(self) -> None:
        source = """func.func @f(%m: memref<i32>, %x: i32) -> i32 {
          %t = bufferization.to_tensor %m restrict : memref<i32> to tensor<i32>
          %b = bufferization.to_buffer %t : tensor<i32> to memref<i32>
          memref.store %x, %m[] : memref<i32>
          %v = memref.load %b[] : memref<i32>
          return %v : i32
        }"""
        self.assertEqual(run_check(source).returncode, 0)

    def test_a_buffer_that_putenv_retains_must_stay_live(self) -> None:
        head = """func.func private @putenv(memref<4xi8>) -> i32
        func.func private @getenv(memref<2xi8>) -> index
        memref.global "private" constant @entry : memref<4xi8> = dense<[81, 61, 49, 0]>
        memref.global "private" constant @name : memref<2xi8> = dense<[81, 0]>
        func.func @main() {
          %name = memref.get_global @name : memref<2xi8>
          %text = memref.get_global @entry : memref<4xi8>
          %m = bufferization.clone %text : memref<4xi8> to memref<4xi8>
          %status = call @putenv(%m) : (memref<4xi8>) -> i32
        """
        lookup, free = "%v = call @getenv(%name) : (memref<2xi8>) -> index\n", "memref.dealloc %m : memref<4xi8>\n"
        source = head + lookup + "return }"
        self.assertEqual(run_check(source, head + lookup + free + "return }").returncode, 0)
        done = run_check(source, head + free + lookup + "return }")
        self.assertEqual(done.returncode, 1)
        self.assertIn("has been freed", done.stderr)


if __name__ == "__main__":
    unittest.main()
