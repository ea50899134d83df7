"""MLIR bytecode, with mlir-opt as the reference."""

import random
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tools import BUILD, ENVIRONMENT, ROOT

BUFD_OPT = BUILD / "bin/bufd-opt"
MLIR_OPT = "mlir-opt-22"
ENCODINGS = Path(__file__).with_name("bytecode.mlir").read_bytes()
PRINT_ALL = ("--mlir-print-op-generic", "--mlir-print-debuginfo")
NATIVE_PROPERTIES = b"""func.func @f(%i: index, %x: i32, %t: tensor<2xf32>) {
  %0 = affine.linearize_index disjoint [%i, %i] by (2, 3) : index
  %1 = "llvm.add"(%x, %x) <{overflowFlags = 1 : i32}> : (i32, i32) -> i32
  %2 = "tosa.concat"(%t, %t) <{axis = 0 : i32}> : (tensor<2xf32>, tensor<2xf32>) -> tensor<4xf32>
  "user.unregistered"() <{a = 1}> {b} : () -> ()
  return
}"""


def run_binary(program, data, *flags):
    command = [program, "--allow-unregistered-dialect", *flags]
    return subprocess.run(command, input=data, capture_output=True, env=ENVIRONMENT, timeout=60)


def convert_module(program, data, *flags):
    done = run_binary(program, data, *flags)
    if done.returncode:
        raise AssertionError(f"{program} exited with {done.returncode}: {done.stderr.decode(errors='replace')}")
    return done.stdout


def print_with_reference(data):
    return convert_module(MLIR_OPT, data, *PRINT_ALL).decode()


class RoundTrips(unittest.TestCase):
    maxDiff = None

    def check_version(self, text, version):
        flags = ("--emit-bytecode", f"--emit-bytecode-version={version}")
        bytecode = convert_module(MLIR_OPT, text, *flags)
        expected = print_with_reference(bytecode)
        self.assertEqual(print_with_reference(convert_module(BUFD_OPT, bytecode, *PRINT_ALL)), expected)
        written = convert_module(BUFD_OPT, bytecode, *flags)
        self.assertEqual(written[:5], bytecode[:5])
        self.assertEqual(print_with_reference(written), expected)

    def test_every_version_is_read_and_written(self):
        for version in range(7):
            with self.subTest(version):
                self.check_version(ENCODINGS, version)

    def test_native_properties_are_read_and_written(self):
        for version in (5, 6):
            with self.subTest(version):
                self.check_version(NATIVE_PROPERTIES, version)

    def test_conversion_to_text_and_back_loses_nothing(self):
        bytecode = convert_module(BUFD_OPT, ENCODINGS, "--emit-bytecode")
        for flags in (PRINT_ALL, ("--mlir-print-debuginfo", "--emit=json")):
            with self.subTest(flags):
                text = convert_module(BUFD_OPT, bytecode, *flags)
                input_form = "--input=json" if "--emit=json" in flags else "--input=mlir"
                self.assertEqual(convert_module(BUFD_OPT, text, input_form, "--emit-bytecode"), bytecode)

    def test_nested_affine_sums_are_written_as_mlir_writes_them(self):
        text = b'"user.op"() {map = affine_map<(i)[m, n] -> (i + (m - (m - n) * n) + (m + n))>} : () -> ()'
        ours, expected = (convert_module(program, text, "--emit-bytecode") for program in (BUFD_OPT, MLIR_OPT))
        self.assertEqual(print_with_reference(ours), print_with_reference(expected))

    def test_use_list_orders_are_skipped(self):
        text = b"""func.func @f(%x: i32) {
          %0:2 = "user.pair"() : () -> (i32, i32)
          "user.graph"() ({
            "user.use"(%1, %2#1, %x) : (i32, i32, i32) -> ()
            "user.use"(%1, %2#1, %x) : (i32, i32, i32) -> ()
            %1 = "user.define"(%x) ({ "user.use"(%x, %0#1) : (i32, i32) -> () }) : (i32) -> i32
            %2:2 = "user.pair"(%1, %0#1) : (i32, i32) -> (i32, i32)
            "user.use"(%1, %2#1) : (i32, i32) -> ()
          }) : () -> ()
          return
        }"""
        self.check_version(text, 3)
        self.check_version(text, 6)

    def test_the_property_layouts_are_those_of_mlir(self):
        script = ROOT / "scripts/list-property-layouts"
        generated = subprocess.check_output([sys.executable, script, "/usr/lib/llvm-22/include"], text=True)
        self.assertEqual(generated, (ROOT / "core/bytecode/property_layouts.inc").read_text())


class Weights(unittest.TestCase):
    def test_weights_are_not_copied(self):
        size = 8 << 20
        digits = random.Random(0).randbytes(size).hex()
        shape = f"tensor<{size}xi8>"
        text = f"""func.func @f() -> ({shape}, {shape}) {{
          %0 = arith.constant dense<"0x{digits}"> : {shape}
          %1 = arith.constant dense_resource<weights> : {shape}
          return %0, %1 : {shape}, {shape}
        }}
        {{-# dialect_resources: {{builtin: {{weights: "0x40000000{digits}"}}}} #-}}""".encode()
        path = Path(self.enterContext(tempfile.TemporaryDirectory()), "model.mlirbc")
        path.write_bytes(convert_module(BUFD_OPT, text, "--emit-bytecode"))
        convert_module(BUFD_OPT, b"", path, "-o", path, "-p", "default", "--emit-bytecode", "--job-memory-mb=7")
        self.assertTrue(
            convert_module(MLIR_OPT, b"", path)
            == convert_module(MLIR_OPT, convert_module(BUFD_OPT, text, "-p", "default"))
        )


class Errors(unittest.TestCase):
    def assert_rejected(self, data, pattern, *flags, exit_code=1):
        done = run_binary(BUFD_OPT, data, *flags)
        self.assertRegex(done.stderr.decode(errors="replace"), pattern)
        self.assertEqual((done.returncode, done.stdout), (exit_code, b""))

    def test_a_truncated_file_gets_an_error_with_an_offset(self):
        bytecode = convert_module(MLIR_OPT, ENCODINGS, "--emit-bytecode")
        for size in [*range(4, 24), *range(24, len(bytecode), 97), len(bytecode) - 1]:
            with self.subTest(size):
                self.assert_rejected(bytecode[:size], r"invalid bytecode at offset \d+, in the file: it is truncated")

    def test_a_corrupt_file_is_read_or_gets_an_error(self):
        bytecode, generator = convert_module(MLIR_OPT, ENCODINGS, "--emit-bytecode"), random.Random(0)
        for offset in range(4, len(bytecode), 19):
            done = run_binary(BUFD_OPT, bytecode[:offset] + generator.randbytes(1) + bytecode[offset + 1 :])
            self.assertEqual(done.returncode, int(b"error: " in done.stderr), offset)

    def test_a_later_version_is_rejected(self):
        self.assert_rejected(b"ML\xefR\x0f\0", "offset 4, in the file: expected a version from 0 to 6, found 7")

    def test_the_error_for_a_private_encoding_names_the_dialect(self):
        text = b"func.func private @f(!quant.uniform<i8:f32, 0.5>)"
        self.assert_rejected(
            convert_module(MLIR_OPT, text, "--emit-bytecode"), r"a type at offset \d+: the dialect 'quant'"
        )

    def test_a_diagnostic_shows_the_location_of_its_op(self):
        text = b"""func.func @f(%t: tensor<2xf32>) {
          "user.opaque"(%t) : (tensor<2xf32>) -> () loc("layer"("model.py":12:3))
          return
        }"""
        bytecode = convert_module(MLIR_OPT, text, "--emit-bytecode")
        expected = r"^model.py:12:3: error: .*\n" + re.escape('  at loc("layer"("model.py":12:3))')
        self.assert_rejected(bytecode, expected, "--one-shot-bufferize")

    def test_properties_that_a_version_cannot_store_are_an_error(self):
        flags = "--allow-unregistered-dialect", "--emit-bytecode", "--emit-bytecode-version=4"
        self.assert_rejected(b'"my.op"() <1 : i32> : () -> ()', "version 4 can store only a dictionary", *flags)
        self.assert_rejected(b'"my.op"() <{a = 1}> {a = 2} : () -> ()', "property 'a' of 'my.op'", *flags)

    def test_invalid_options_are_rejected(self):
        self.assert_rejected(b"", "needs --emit-bytecode", "--emit-bytecode-version=5", exit_code=2)
        self.assert_rejected(b"", "'7'", "--emit-bytecode", "--emit-bytecode-version=7", exit_code=2)
        self.assert_rejected(b"", "one module", "--emit-bytecode", "--split-input-file", exit_code=2)


if __name__ == "__main__":
    unittest.main()
