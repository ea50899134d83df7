"""The JSON encoding: nothing is lost, the schema holds, and each fault is found at its pointer."""

import copy
import json
import unittest

from tools import ROOT, UPDATE, run_opt, run_program, create_validator

SCHEMA = create_validator(ROOT / "proto/schemas/module.json")
ANY = "--allow-unregistered-dialect"
BODY = "/ops/0/regions/0/0/ops/0/regions/0/0"
MODULE = json.loads(run_opt("--emit=json", text=UPDATE))
UNUSUAL = ROOT / "tests/proto/unusual.mlir"


def change_member(pointer, value):
    """MODULE with this value there, or without the member if that is `...`."""
    module = place = copy.deepcopy(MODULE)
    *steps, last = (int(step) if step.isdigit() else step for step in pointer.split("/")[1:])
    for step in steps:
        place = place[step]
    if value is ...:
        del place[last]
    else:
        place[last] = value
    return module


class Encoding(unittest.TestCase):
    maxDiff = None

    def test_text_to_json_to_text_is_the_identity(self):
        for file in [UNUSUAL, *sorted((ROOT / "tests/execution/cases").glob("*.mlir"))]:
            with self.subTest(file.name):
                encoded = run_opt(ANY, "--emit=json", "--mlir-print-debuginfo", file)
                self.assertEqual(run_opt(ANY, "--input=json", "--emit=json", text=encoded), encoded)
                self.assertEqual(run_opt(ANY, "--input=json", text=encoded), run_opt(ANY, file))

    def test_locations_survive(self):
        flags = [ANY, "--mlir-print-debuginfo"]
        self.assertEqual(
            run_opt(*flags, "--input=json", text=run_opt(*flags, "--emit=json", UNUSUAL)), run_opt(*flags, UNUSUAL)
        )

    def test_both_forms_give_the_same_output(self):
        for file in sorted((ROOT / "tests/execution/cases").glob("loop-*.mlir")):
            with self.subTest(file.name):
                self.assertEqual(
                    run_opt("--bufd-default", "--input=json", text=run_opt("--emit=json", file)),
                    run_opt("--bufd-default", file),
                )

    def test_the_schema_takes_what_we_write(self):
        SCHEMA.validate(MODULE)
        SCHEMA.validate(json.loads(run_opt(ANY, "--emit=json", UNUSUAL)))

    def expect_error(self, module, pointer, words):
        done = run_program("bufd-opt", "--input=json", text=json.dumps(module))
        self.assertEqual(done.returncode, 1)
        self.assertTrue(done.stderr.startswith(f"<stdin>{pointer and ':'}{pointer}: error: "), done.stderr)
        self.assertIn(words, done.stderr)

    def test_the_schema_and_the_reader_reject_the_same_shapes(self):
        for pointer, value, words in [
            ("/version", 2, "version 2 is not supported"),
            ("/version", ..., "missing field 'version'"),
            ("/opz", [], "did you mean 'ops'"),
            (f"{BODY}/ops", ..., "missing field 'ops'"),
            (f"{BODY}/ops/0", 7, "expected an object"),
            (f"{BODY}/ops/0/name", ..., "missing field 'name'"),
            (f"{BODY}/ops/0/operands", "%v", "expected an array"),
            (f"{BODY}/ops/0/operands/1", 0, "expected a string"),
            (f"{BODY}/ops/0/results/0/type", ..., "missing field 'type'"),
            (f"{BODY}/ops/0/loc", "1 : i32", "expected a location"),
            (f"{BODY}/arguments/0/typ", "f32", "did you mean 'type'"),
            ("/ops/0/regions/0", {"blocks": []}, "an array of blocks"),
            ("/ops/0/regions/0/0/ops/0/properties/sym_name", 1, "MLIR syntax"),
        ]:
            with self.subTest(pointer):
                module = change_member(pointer, value)
                self.assertFalse(SCHEMA.is_valid(module))
                self.expect_error(module, pointer.rpartition("/")[0] if value is ... else pointer, words)

    def test_meaning_is_checked_as_in_text(self):
        for pointer, value, where, words in [
            ("/ops/0/operands/0", "%w", "/ops/0/operands/0", "undeclared SSA value name '%w'"),
            ("/ops/0/operands/0", "%old", "/ops/0", "does not dominate"),
            ("/ops/0/operands/0", "%i", "/ops/0", "'tensor.insert' op"),
            ("/ops/0/results/0/name", "%t", "/ops/0/results/0/name", "redefinition"),
            ("/ops/0/results/0/type", "tensor<8xf32> x", "/ops/0/results/0/type", ""),
            ("/ops/0/name", "tensor.insret", "/ops/0/name", "tensor.insret"),
            ("/ops/0/attributes", {"a/b~": "["}, "/ops/0/attributes/a~1b~0", ""),
            ("/ops/2/successors", ["^bb9"], "/ops/2/successors/0", "undefined block"),
        ]:
            with self.subTest(pointer):
                self.expect_error(change_member(BODY + pointer, value), BODY + where, words)

    def test_bad_json_has_a_line_and_a_column(self):
        done = run_program("bufd-opt", "--input=json", text='{"version": 1,\n "é": 1, ]}')
        self.assertTrue(done.stderr.startswith("<stdin>:2:11: error: invalid JSON"), done.stderr)

    def test_nesting(self):
        def build_nested_module(depth):
            return '{"version":1,"ops":[' + '{"name":"a.b","regions":[[{"ops":[' * depth + "]}]]}" * depth + "]}"

        self.assertEqual(run_opt(ANY, "--input=json", text=build_nested_module(400)).count('"a.b"'), 400)
        done = run_program("bufd-opt", ANY, "--input=json", text=build_nested_module(100000))
        self.assertEqual(done.returncode, 1)
        self.assertIn("depth", done.stderr)


if __name__ == "__main__":
    unittest.main()
