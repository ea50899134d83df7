"""The pass manager, through bufd-opt."""

import re
import unittest

from tools import run_program, run_opt

REDUNDANT = """func.func @f(%a: i32) -> i32 {
  %0 = arith.addi %a, %a : i32
  %1 = arith.addi %a, %a : i32
  %2 = arith.muli %0, %1 : i32
  return %2 : i32
}
"""

# The default pipeline runs conditional passes on this module.
CONDITIONAL = """func.func private @make(%v: f32) -> tensor<8xf32> attributes {no_inline} {
  %t = tensor.splat %v : tensor<8xf32>
  return %t : tensor<8xf32>
}
func.func @f(%v: f32, %c: i1, %i: index, %n: index, %in: tensor<8xf32>) -> (f32, tensor<4xf32>) {
  %t = call @make(%v) : (f32) -> tensor<8xf32>
  %m = memref.alloc() : memref<2xf32>
  %grown = memref.realloc %m(%n) : memref<2xf32> to memref<?xf32>
  memref.store %v, %grown[%i] : memref<?xf32>
  %x = tensor.extract %t[%i] : tensor<8xf32>
  %slice = tensor.extract_slice %in[2] [4] [1] : tensor<8xf32> to tensor<4xf32>
  return %x, %slice : f32, tensor<4xf32>
}
"""

UNKNOWN_OP = 'func.func @f() -> tensor<2xf32> {\n %0 = "a.b"() : () -> tensor<2xf32>\n return %0 : tensor<2xf32>\n}'


def get_log(*flags: str, text: str = REDUNDANT) -> str:
    return str(run_program("bufd-opt", *flags, text=text).stderr)


def get_dump_headers(*flags: str, text: str = REDUNDANT) -> list[str]:
    return re.findall(r"^// -----// IR Dump (.*) //----- //$", get_log(*flags, text=text), re.MULTILINE)


class IrDumps(unittest.TestCase):
    def test_dumps_have_the_format_of_mlir_opt(self) -> None:
        self.assertEqual(
            get_log("--cse", "--mlir-print-ir-before-all", "--mlir-print-ir-after-all"),
            f"// -----// IR Dump Before CSE (cse) //----- //\n{run_opt(text=REDUNDANT)}\n"
            f"// -----// IR Dump After CSE (cse) //----- //\n{run_opt('--cse', text=REDUNDANT)}\n",
        )

    def test_each_pass_of_the_default_pipeline_is_dumped_once(self) -> None:
        flags = ["--bufd-default", "--mlir-print-ir-after-all", "--verify-each"]
        pipeline = get_log("--bufd-default", "--dump-pass-pipeline")
        unconditional = re.findall(r"^  ([a-z][a-z-]*)(?:[{,]|$)", pipeline, re.MULTILINE)
        self.assertIn("one-shot-bufferize", unconditional)
        self.assertEqual([header.split("(")[1][:-1] for header in get_dump_headers(*flags)], unconditional)
        self.assertEqual(run_opt(*flags, text=CONDITIONAL), run_opt("--bufd-default", text=CONDITIONAL))

    def test_a_conditional_pass_is_dumped_only_if_it_runs(self) -> None:
        flags = ["--bufd-default", "--mlir-print-ir-after=buffer-results-to-out-params"]
        self.assertEqual(get_dump_headers(*flags), [])
        self.assertEqual(len(get_dump_headers(*flags, text=CONDITIONAL)), 1)

    def test_pass_names_accumulate(self) -> None:
        self.assertEqual(
            get_dump_headers(
                "--cse",
                "--symbol-dce",
                "--canonicalize",
                "--mlir-print-ir-after",
                "cse",
                "--mlir-print-ir-after=canonicalize,bufd-inline",
            ),
            ["After CSE (cse)", "After Canonicalizer (canonicalize)"],
        )

    def test_after_change_skips_a_pass_that_changes_nothing(self) -> None:
        self.assertEqual(
            get_dump_headers(
                "--symbol-dce", "--cse", "--cse", "--mlir-print-ir-after-all", "--mlir-print-ir-after-change"
            ),
            ["After CSE (cse)"],
        )

    def test_after_failure_dumps_only_the_failed_pass(self) -> None:
        self.assertEqual(
            get_dump_headers(
                "--allow-unregistered-dialect",
                "--cse",
                "--one-shot-bufferize",
                "--mlir-print-ir-after-failure",
                text=UNKNOWN_OP,
            ),
            ["After OneShotBufferizePass Failed (one-shot-bufferize)"],
        )

    def test_an_unknown_pass_name_is_a_usage_error(self) -> None:
        done = run_program("bufd-opt", "--cse", "--mlir-print-ir-after=ces", text=REDUNDANT)
        self.assertEqual(done.returncode, 2)
        self.assertIn("'ces'", done.stderr)


class Pipelines(unittest.TestCase):
    def test_a_dumped_pipeline_gives_the_same_output_and_the_same_dump(self) -> None:
        for pipeline in [
            "default",
            "compact",
            "upstream",
            "bufd-default{function-boundary-type-conversion=identity-layout-map buffer-alignment=16}",
            "one-shot-bufferize{bufferize-function-boundaries default-memory-space='1 : i32' op-deny-filter=a.b,c.d}",
            "builtin.module(one-shot-bufferize{bufferize-function-boundaries},func.func(buffer-deallocation-pipeline),"
            "builtin.module(default),any(cse,func.func(cse)))",
        ]:
            with self.subTest(pipeline):
                text = CONDITIONAL if "memory-space" not in pipeline else REDUNDANT
                first = run_program("bufd-opt", "-p", pipeline, "--dump-pass-pipeline", text=text)
                self.assertEqual(first.returncode, 0, first.stderr)
                for dumped in [first.stderr, first.stderr.split("\n", 1)[1]]:
                    second = run_program("bufd-opt", "-p", dumped, "--dump-pass-pipeline", text=text)
                    self.assertEqual((second.stdout, second.stderr), (first.stdout, first.stderr))

    def test_passes_inherit_the_options_of_their_pipeline(self) -> None:
        log = get_log("--bufd-compact=buffer-alignment=16", "--dump-pass-pipeline")
        self.assertRegex(log, r"one-shot-bufferize\{.*buffer-alignment=16")

    def test_statistics_count_ops(self) -> None:
        self.assertRegex(
            get_log("--cse", "--mlir-pass-statistics"),
            r"CSE\n  \(S\) 0 num-ops-created.*\n  \(S\) 1 num-ops-erased.*\n  \(S\) 4 num-ops ",
        )

    def test_canonicalize_accepts_the_options_of_mlir_opt(self) -> None:
        options = (
            "max-iterations=-1 max-num-rewrites=-1 region-simplify=aggressive test-convergence=false "
            "top-down=false disable-patterns=A,B enable-patterns=C"
        )
        self.assertEqual(
            run_opt(f"--canonicalize={options}", text=CONDITIONAL), run_opt("--canonicalize", text=CONDITIONAL)
        )
        self.assertIn("not 'ten'", get_log("--canonicalize=max-iterations=ten"))

    def test_no_pass_leaves_a_parallel_loop_with_a_constant_zero_step(self) -> None:
        text = """func.func private @fill(%t: tensor<8xf32>, %m: memref<8xf32>, %step: index) -> tensor<8xf32> {
          %zero = arith.constant 0 : index
          %eight = arith.constant 8 : index
          %x = tensor.extract %t[%zero] : tensor<8xf32>
          scf.parallel (%i) = (%zero) to (%eight) step (%step) { memref.store %x, %m[%i] : memref<8xf32> }
          return %t : tensor<8xf32>
        }
        func.func @f(%t: tensor<8xf32>, %m: memref<8xf32>, %n: index) -> tensor<8xf32> {
          %zero = arith.constant 0 : index
          %step = arith.subi %n, %n : index
          %a = call @fill(%t, %m, %zero) : (tensor<8xf32>, memref<8xf32>, index) -> tensor<8xf32>
          %b = call @fill(%a, %m, %step) : (tensor<8xf32>, memref<8xf32>, index) -> tensor<8xf32>
          return %b : tensor<8xf32>
        }"""
        self.assertEqual(run_opt("--bufd-inline", "--verify-each", text=text).count("scf.parallel"), 1)
        self.assertNotIn("scf.parallel", run_opt("--bufd-default", "--verify-each", text=text))


if __name__ == "__main__":
    unittest.main()
