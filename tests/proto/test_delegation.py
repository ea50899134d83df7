"""Commands that mix bufd's passes with mlir-opt's. A wrapper around mlir-opt logs each run."""

import json
import os
import random
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BIN = Path(os.environ.get("BUFD_BUILD", Path(__file__).resolve().parents[2] / "build")) / "bin"
MLIR_OPT = shutil.which("mlir-opt-22") or sys.exit("mlir-opt-22 is not installed")
BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries"
LOWERING = "--convert-linalg-to-loops --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts".split()

# A downstream program: mlir-opt with a pass, an option, passes that fail, and a bufferization that accepts its ops.
WRAPPER = f"""#!{sys.executable} -S
import json, os, signal, sys
arguments = sys.argv[1:]
with open(sys.argv[0] + ".log", "a") as log:
    print(json.dumps(arguments), file=log)
if arguments == ["--help-hidden"]:
    sys.exit(print("OPTIONS:\\n  --dsp-target=<string> - Target\\n    Passes:\\n      --dsp-lower - Lower"))
if "--dsp-exit" in arguments:
    sys.exit(7)
if "--dsp-crash" in arguments:
    os.kill(os.getpid(), signal.SIGTERM)
if "--dsp-invalidate" in arguments:
    sys.exit(print('"builtin.module"() ({{}})') if "--verify-each=false" in arguments else "a.mlir:2:3: error: invalid")
if "--dsp-wait" in arguments:
    pid_pipe = open(sys.argv[0] + ".fifo", "w")
    print(os.getpid(), file=pid_pipe, flush=True)
    signal.alarm(60)
    signal.pause()
arguments = [argument + " allow-unknown-ops" * (argument == {BUFFERIZE!r}) for argument in arguments]
os.execv({MLIR_OPT!r}, ["mlir-opt", *(argument for argument in arguments if not argument.startswith("--dsp-"))])
"""
SUM = """func.func @main() -> f32 {
  %index = arith.constant 1 : index
  %values = arith.constant dense<[1.0, 2.5]> : tensor<2xf32>
  %empty = tensor.empty() : tensor<2xf32>
  %sum = linalg.add ins(%values, %values : tensor<2xf32>, tensor<2xf32>) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
  %element = tensor.extract %sum[%index] : tensor<2xf32>
  return %element : f32
}
"""
# bufd lacks the syntax of emitc.
FOREIGN_UPDATE = """func.func @update(%t: tensor<8xf32>, %v: f32, %i: index) -> (tensor<8xf32>, f32) {

  %twice = emitc.add %v, %v : (f32, f32) -> f32
  %new = tensor.insert %twice into %t[%i] : tensor<8xf32>
  %old = tensor.extract %t[%i] : tensor<8xf32>
  return %new, %old : tensor<8xf32>, f32
}
"""
# One-Shot Bufferize rejects the yield on line 6.
LOOP = """// A comment, so that no printed module has the same line numbers.

func.func @loop(%t: tensor<8xf32>, %n: index) -> tensor<8xf32> {
  %result = scf.for %i = %n to %n step %n iter_args(%carried = %t) -> tensor<8xf32> {
    %fresh = bufferization.alloc_tensor() : tensor<8xf32>
    scf.yield %fresh : tensor<8xf32>
  }
  return %result : tensor<8xf32>
}
"""
REMARK = """// expected-remark @below {{visited}}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.debug.emit_remark_at %root, "visited" : !transform.any_op
    transform.yield
  }
}
"""


class Delegation(unittest.TestCase):
    def setUp(self) -> None:
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.program = self.directory / "dsp opt; false"
        self.program.write_text(WRAPPER)
        self.program.chmod(0o755)
        self.environment = {"PATH": os.environ["PATH"], "BUFD_MLIR_OPT": str(self.program)}

    def run_client(self, name: str, *flags: str, text: str = SUM) -> subprocess.CompletedProcess[str]:
        (self.directory / "input.mlir").write_text(text)
        return subprocess.run(
            [BIN / name, *flags],
            input=text,
            capture_output=True,
            text=True,
            cwd=self.directory,
            env=self.environment,
            timeout=120,
        )

    def compile_text(self, *flags: str, text: str = SUM) -> str:
        result = self.run_client("bufd-opt", *flags, text=text)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def read_runs(self) -> list[list[str]]:
        """Returns the arguments of each run since the last call, without those that select a form."""
        log = Path(f"{self.program}.log")
        runs = [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []
        log.unlink(missing_ok=True)
        omitted = ("--mlir-print-op-generic", "--mlir-print-debuginfo", "--verify-each=false", "-", "/dev/stdin")
        return [[argument for argument in run if argument not in omitted] for run in runs]

    def test_a_whole_command_computes_the_right_value(self) -> None:
        cases: list[list[str]] = [[], ["--replace-bufferization=default"], ["--replace-bufferization", "compact"]]
        for flags in cases:
            with self.subTest(flags):
                lowered = self.compile_text(BUFFERIZE, "--buffer-deallocation-pipeline", *LOWERING, *flags)
                self.assertEqual(self.read_runs(), [LOWERING])
                self.assertEqual(float(subprocess.check_output(["mlir-runner-22"], input=lowered, text=True)), 5)

    def test_passes_are_divided_among_the_fewest_runs(self) -> None:
        lower, expand = "--lower-affine", "--arith-expand"
        cases: list[tuple[list[str], list[list[str]]]] = [
            ([BUFFERIZE, "--cse"], []),
            ([BUFFERIZE, "--cse", "--canonicalize", lower, "--cse"], [["--cse", "--canonicalize", lower, "--cse"]]),
            ([expand, "--cse", BUFFERIZE, lower], [[expand, "--cse"], [lower]]),
            ([BUFFERIZE, lower, "--expand-realloc", expand], [[lower, "--expand-realloc", expand]]),
            ([BUFFERIZE, "--mlir-print-value-users"], [["--mlir-print-value-users"]]),
        ]
        for flags, expected in cases:
            with self.subTest(flags):
                self.compile_text(*flags)
                self.assertEqual(self.read_runs(), expected)

    def test_nested_anchors_are_kept_on_both_sides(self) -> None:
        output = self.compile_text(
            "--pass-pipeline=builtin.module(func.func(arith-expand, eliminate-empty-tensors),"
            "one-shot-bufferize{bufferize-function-boundaries},"
            "func.func(cse,convert-linalg-to-loops), gpu.module(canonicalize{top-down=false}))"
        )
        self.assertIn("scf.for", output)
        last = "func.func(cse,convert-linalg-to-loops),gpu.module(canonicalize{top-down=false})"
        self.assertEqual(
            self.read_runs(),
            [["--pass-pipeline=builtin.module(func.func(arith-expand))"], [f"--pass-pipeline=builtin.module({last})"]],
        )

    def test_a_downstream_option_goes_to_every_run(self) -> None:
        self.compile_text("--arith-expand", BUFFERIZE, "--dsp-target", "c6x", "--dsp-lower=unroll=2 fuse")
        expected = [["--dsp-target=c6x", "--arith-expand"], ["--dsp-target=c6x", "--dsp-lower=unroll=2 fuse"]]
        self.assertEqual(self.read_runs(), [["--help-hidden"], *expected])

    def test_foreign_syntax_is_converted_first(self) -> None:
        flags = [BUFFERIZE, "input.mlir", "--mlir-print-debuginfo"]
        output = self.compile_text(*flags, text=FOREIGN_UPDATE)
        self.assertIn("memref.store", output)
        self.assertIn('"input.mlir":4:10', output)
        self.assertEqual(self.compile_text(*flags, text="\ufeff" + FOREIGN_UPDATE.replace("\n", "\r\n")), output)

    def test_custom_syntax_that_the_program_rejects_is_sent_in_generic_form(self) -> None:
        text = """func.func @load(%i: index, %m: memref<4x8xf32>) -> f32 {
          %row, %column = affine.delinearize_index %i into (4, 8) : index, index
          %element = affine.load %m[%row, %column] : memref<4x8xf32>
          return %element : f32
        }"""
        self.assertIn("memref.load", self.compile_text(BUFFERIZE, "--lower-affine", text=text))

    def test_an_op_without_a_model_is_bufferized_by_the_program(self) -> None:
        text = """func.func @f(%t: tensor<2xf32>) -> tensor<2xf32> {
          %0 = "dsp.echo"(%t) : (tensor<2xf32>) -> tensor<2xf32>
          return %0 : tensor<2xf32>
        }"""
        result = self.run_client("bufd-opt", "--allow-unregistered-dialect", BUFFERIZE, text=text)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(self.read_runs(), [["--allow-unregistered-dialect", BUFFERIZE]])
        self.assertIn("@f(%arg0: memref<", result.stdout)
        self.assertRegex(result.stderr, "warning: .* ran all the passes.*dsp.echo")

    def test_bufd_reports_the_source_line_after_a_delegated_pass(self) -> None:
        for path, label in (("input.mlir", "input.mlir"), ("-", "<stdin>")):
            result = self.run_client("bufd-opt", path, "--arith-expand", BUFFERIZE, "-o", "output.mlir", text=LOOP)
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr, rf"^{label}:6:5: error: .*\n    scf.yield %fresh : tensor<8xf32>\n    \^")
            self.assertFalse((self.directory / "output.mlir").exists())

    def test_the_program_reports_the_source_line_after_a_native_pass(self) -> None:
        flags = ["input.mlir", f"{BUFFERIZE} allow-unknown-ops", "--transform-interpreter"]
        result = self.run_client("bufd-opt", *flags, text=REMARK)
        self.assertEqual(self.read_runs(), [["input.mlir"], ["--transform-interpreter"]])
        self.assertRegex(result.stderr, r"(?m)^input.mlir:2:1: remark: visited\nmodule attributes")

    def test_expected_diagnostics_come_from_any_stage(self) -> None:
        text = LOOP.replace("    scf.yield", "    // expected-error @below {{not equivalent}}\n    scf.yield")
        text = text.replace("  %result =", "  // expected-note @below {{allow-return-allocs-from-loops}}\n  %result =")
        self.compile_text("--verify-diagnostics", "--arith-expand", BUFFERIZE, text=text)
        self.compile_text("--verify-diagnostics", "--transform-interpreter", text=REMARK)
        result = self.run_client("bufd-opt", "--verify-diagnostics", "--arith-expand", BUFFERIZE, text=LOOP)
        self.assertEqual(result.returncode, 1)
        self.assertIn("<stdin>:6:5: error: unexpected error", result.stderr)

    def test_a_failed_part_does_not_stop_the_others(self) -> None:
        flags = ["--arith-expand", BUFFERIZE, "--convert-linalg-to-loops"]
        expected = self.compile_text(*flags)
        self.read_runs()
        text = "// -----\n".join([SUM, LOOP, "invalid\n", SUM])
        result = self.run_client("bufd-opt", "--split-input-file", *flags, text=text)
        self.assertEqual((result.returncode, result.stdout), (1, "// -----\n".join([expected, "", "", expected])))
        self.assertIn("<stdin>:15:5: error", result.stderr)
        self.assertIn("<stdin>:20:1: error", result.stderr)
        self.assertEqual(len(self.read_runs()), 2)

    def test_the_exit_status_is_the_programs(self) -> None:
        for flag, expected in (("--dsp-exit", 7), ("--dsp-crash", -signal.SIGTERM), ("--no-such-pass", 1)):
            result = self.run_client("bufd-opt", BUFFERIZE, flag, "-o", "output.mlir")
            self.assertEqual(result.returncode, expected)
            self.assertFalse((self.directory / "output.mlir").exists())

    def test_an_invalid_result_is_reported_by_a_verified_run(self) -> None:
        result = self.run_client("bufd-opt", BUFFERIZE, "--dsp-invalidate")
        self.assertEqual((result.returncode, result.stdout, result.stderr), (1, "", "a.mlir:2:3: error: invalid\n"))

    def test_the_program_ends_with_bufd_opt(self) -> None:
        os.mkfifo(f"{self.program}.fifo")
        with subprocess.Popen([BIN / "bufd-opt", "--dsp-wait", os.devnull], env=self.environment) as client:
            with open(f"{self.program}.fifo") as pid_pipe:
                self.assertGreater(int(pid_pipe.readline()), 0)
                client.terminate()
                self.assertEqual(client.wait(), -signal.SIGTERM)
                self.assertEqual(select.select([pid_pipe], [], [], 30)[0], [pid_pipe])

    def test_invalid_settings_are_usage_errors(self) -> None:
        for flags, expected in [
            (["--mlir-opt=absent-opt", "--lower-affine"], "cannot run 'absent-opt'"),
            (["--mlir-opt=", "--lower-affine"], "BUFD_MLIR_OPT"),
            (["--mlir-opt=", "--pass-pipeline=builtin.module(lower-affine)"], "BUFD_MLIR_OPT"),
            (["--replace-bufferization=fast"], "not 'fast'"),
        ]:
            result = self.run_client("bufd-opt", *flags)
            self.assertEqual(result.returncode, 2)
            self.assertIn(expected, result.stderr)

    def test_the_replacement_keeps_layout_options(self) -> None:
        layout = "function-boundary-type-conversion=identity-layout-map"
        text = FOREIGN_UPDATE.replace("emitc.add %v, %v : (f32, f32) -> f32", "arith.addf %v, %v : f32")
        expected = self.compile_text(f"--bufd-default={layout}", "--convert-bufferization-to-memref", text=text)
        self.environment = {"BUFD_REPLACE_BUFFERIZATION": "default"}
        flags = [f"{BUFFERIZE} {layout}", "--buffer-loop-hoisting", "--buffer-deallocation-pipeline"]
        self.assertEqual(self.compile_text(*flags, text=text), expected)

    def test_loops_on_reused_buffers_are_not_fused(self) -> None:
        lowering = ["--convert-linalg-to-affine-loops", "--affine-loop-fusion", "--lower-affine"]
        self.compile_text(BUFFERIZE, *lowering)
        self.compile_text(BUFFERIZE, *lowering, "--replace-bufferization=default")
        self.assertIn(
            "'affine-loop-fusion' is skipped", self.run_client("bufd-opt", "--bufd-compact", *lowering).stderr
        )
        self.assertEqual(self.read_runs(), [lowering, lowering[::2], lowering[::2]])

    def test_the_replacement_never_changes_the_abi(self) -> None:
        for flags in (["--one-shot-bufferize"], [f"{BUFFERIZE} copy-before-write"]):
            result = self.run_client("bufd-opt", *flags, "--replace-bufferization=default")
            self.assertEqual(result.stdout, self.compile_text(*flags))
            self.assertIn("warning: --replace-bufferization=default is not applied", result.stderr)

    def test_bufctl_delegates_and_explains_source_lines(self) -> None:
        compiled = self.run_client("bufctl", "compile", "--pipeline=default,convert-linalg-to-loops")
        self.assertEqual(compiled.stdout, self.compile_text("--bufd-default", "--convert-linalg-to-loops"))
        flags = ["--pipeline=one-shot-bufferize{bufferize-function-boundaries}", "input.mlir"]
        explained = self.run_client("bufctl", "explain", *flags, text=FOREIGN_UPDATE)
        self.assertIn("input.mlir:4:10: 32 B copied", explained.stdout)

    def test_bytecode_passes_through_every_stage(self) -> None:
        flags = ["--arith-expand", BUFFERIZE, *LOWERING]
        source = self.directory / "input.mlirbc"
        subprocess.run([MLIR_OPT, "--emit-bytecode", "-o", source], input=SUM, text=True, check=True)
        self.compile_text(source.name, *flags, "--emit-bytecode", "-o", "output.mlirbc")
        output = self.directory / "output.mlirbc"
        self.assertTrue(output.read_bytes().startswith(b"ML\xefR"))
        self.assertEqual(subprocess.check_output([MLIR_OPT, output], text=True), self.compile_text(*flags))

    def test_weights_pass_through_each_order_of_stages(self) -> None:
        tensor = "tensor<4096xi8>"
        text = f"""func.func @f() -> ({tensor}, {tensor}) {{
          %0 = arith.constant dense<"0x{random.Random(0).randbytes(4096).hex()}"> : {tensor}
          %1 = arith.constant dense<"0x{random.Random(1).randbytes(4096).hex()}"> : {tensor}
          return %0, %1 : {tensor}, {tensor}
        }}"""
        source, output = self.directory / "input.mlirbc", self.directory / "output.mlirbc"
        subprocess.run([MLIR_OPT, "--emit-bytecode", "-o", source], input=text, text=True, check=True)
        expand, bufferize = "--arith-expand", [BUFFERIZE, "--canonicalize"]
        for flags in [*bufferize, expand], [expand, *bufferize], [expand, *bufferize, expand], [expand]:
            with self.subTest(flags):
                expected = subprocess.check_output([MLIR_OPT, source, *flags], text=True)
                self.assertEqual(self.compile_text(source.name, *flags), expected)
                self.compile_text(source.name, *flags, "--emit-bytecode", "-o", output.name)
                self.assertEqual(subprocess.check_output([MLIR_OPT, output], text=True), expected)


if __name__ == "__main__":
    unittest.main()
