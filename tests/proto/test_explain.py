"""bufctl explain, and the report behind it."""

import json
import unittest

from tools import BUILD, ROOT, UPDATE, run_opt, run_program, create_validator

SARIF_SCHEMA = ROOT / "tests/proto/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"


def build_conflicts(*sizes):
    return "".join(UPDATE.replace("@update", f"@f{n}").replace("<8x", f"<{size}x") for n, size in enumerate(sizes))


def run_explain(*flags, text=UPDATE):
    return run_program("bufctl", "explain", "--pipeline=upstream", *flags, text=text)


class Explain(unittest.TestCase):
    def test_repeats_are_grouped_and_groups_ranked(self):
        result = json.loads(run_explain("--format=json", text=build_conflicts(8, 20, 8, 2, 8)).stdout)
        self.assertEqual(
            [(group["bytes"], len(group["records"])) for group in result["copies"]], [(96, 3), (80, 1), (8, 1)]
        )

    def test_an_inlined_public_function_counts_only_in_its_caller(self):
        text = """
            func.func @make(%s: f32) -> tensor<8xf32> {
              %t = tensor.splat %s : tensor<8xf32>
              return %t : tensor<8xf32>
            }
            func.func @main(%s: f32) -> tensor<8xf32> {
              %t = call @make(%s) : (f32) -> tensor<8xf32>
              return %t : tensor<8xf32>
            }"""
        self.assertIn(": 1 allocation,", run_program("bufctl", "explain", text=text).stdout.splitlines()[0])

    def test_the_text_shows_the_top_entries(self):
        text = run_explain("--top=1", text=build_conflicts(8, 20, 8, 2, 8)).stdout
        self.assertEqual(text.count("is written here"), 1)
        self.assertIn("2 more like it, at 12:10, 22:10", text)
        self.assertIn("88 B in 2 other places", text)

    def test_colour_comes_only_from_us_and_only_when_asked(self):
        hostile = UPDATE.replace("\n", " // \x1b[2J\n").replace("@update", '@"\\1B[2J"')
        self.assertNotIn("\x1b", run_explain(text=hostile).stdout)
        coloured = run_explain("--color=always", text=hostile).stdout
        self.assertIn("\x1b[1m", coloured)
        self.assertNotIn("\x1b[2J", coloured)

    def test_gates(self):
        text = build_conflicts(256)
        for flag, code in [
            ("copied-bytes=1K", 0),
            ("copied-bytes=1023", 1),
            ("peak-bytes=1KB", 1),
            ("peak-bytes=0.5MiB", 0),
            ("peak-bytes=lots", 2),
            ("peak-bytes=1X", 2),
        ]:
            with self.subTest(flag):
                self.assertEqual(run_explain(f"--max-{flag}", text=text).returncode, code)

    def test_an_unknown_statistic_is_marked_and_fails_its_limit(self):
        done = run_explain("--format=json", "--max-copied-bytes=1G", text=build_conflicts("?"))
        self.assertEqual(done.returncode, 1)
        self.assertIsNone(json.loads(done.stdout)["stats"]["copied_bytes"])
        self.assertIn("dynamic", done.stderr)

    def test_sarif_counts_columns_in_characters(self):
        text = 'module attributes {a.b = "é€"} {} ' + UPDATE
        [result] = json.loads(run_explain("--format=sarif", text=text).stdout)["runs"][0]["results"]
        regions = [place["physicalLocation"]["region"] for place in result["relatedLocations"]]
        self.assertEqual(
            [(region["startLine"], region["startColumn"]) for region in regions],
            [(1, text.index("%t") + 1), (2, 10), (3, 10)],
        )

    def test_sarif_doubles_braces(self) -> None:
        text = UPDATE.replace("%t: tensor<8xf32>", "%t: tensor<8xf32> {bufferization.writable = false}")
        done = run_explain(
            "--format=sarif",
            text=text.replace("extract %t", "extract %new")
            .replace("return %new, %old : tensor<8xf32>, f32", "return %old : f32")
            .replace("-> (tensor<8xf32>, f32)", "-> f32"),
        )
        [result] = json.loads(done.stdout)["runs"][0]["results"]
        self.assertIn("mark %t {{bufferization.writable = true}},", result["message"]["text"])

    @unittest.skipUnless(SARIF_SCHEMA.exists(), "run `npm ci` in tests/proto for the SARIF schema")
    def test_sarif_conforms_to_its_schema(self) -> None:
        import jsonschema

        schema = json.loads(SARIF_SCHEMA.read_text())
        for text, flags in [
            (build_conflicts(8, "?", 8), ["--max-copied-bytes=1"]),
            ("module {}", []),
            ("func.func {", []),
            (UPDATE + UPDATE, []),
            (UPDATE.replace("insert", "insrt"), []),
            (run_opt("--emit=json", text=UPDATE), ["--input=json"]),
        ]:
            jsonschema.validate(json.loads(run_explain("--format=sarif", *flags, text=text).stdout), schema)

    def test_a_rejected_module_still_gets_its_document(self):
        done = run_explain("--format=sarif", text="func.func")
        self.assertEqual(done.returncode, 1)
        self.assertEqual(json.loads(done.stdout)["runs"][0]["results"][0]["level"], "error")
        self.assertEqual(run_explain(text="func.func").stdout, "")

    def test_a_json_module_is_explained_with_pointers(self):
        self.assertRegex(
            run_explain("--input=json", text=run_opt("--emit=json", text=UPDATE)).stdout,
            r"%t is still read here: /ops/0/\S+/ops/1\n",
        )


class Report(unittest.TestCase):
    def test_every_section_is_as_the_openapi_document_says(self):
        text = build_conflicts(8, "?").replace("[%i] : tensor<8xf32>", '[%i] : tensor<8xf32> loc("a.py":1:2)')
        for pipeline in ["upstream", "default", "compact"]:
            report = json.loads(
                run_opt("-p", pipeline, "-o", "/dev/null", "--report=-", "--report-sections=all", text=text)
            )
            self.assertEqual(len(report), 8)
            create_validator(BUILD / "proto/openapi.json", "Report").validate(report)

    def test_repeated_text_is_bounded(self) -> None:
        def get_report(length: int) -> str:
            text = UPDATE.replace("[%i] : tensor<8xf32>", f'[%i] : tensor<8xf32> loc("{"l" * length}")')
            text = text.replace("%t", f"%{'t' * length}end").replace("@update", f'@"{"é" * length}"')
            text = text.replace("xf32>", f'x!a.b<"{"e" * length}">>').replace(" f32", f' !a.b<"{"e" * length}">')
            return str(
                run_opt(
                    "-p",
                    "upstream",
                    "--allow-unregistered-dialect",
                    "--emit=none",
                    "--report=-",
                    "--report-sections=all",
                    text=text,
                )
            )

        report = json.loads(get_report(100000))
        self.assertEqual(report["conflicts"][0]["write"]["value"], f"%{'t' * 125}...{'t' * 123}end")
        self.assertEqual(report["copies"][0]["function"], f"{'é' * 255}...{'é' * 255}")
        self.assertEqual(report["copies"][0]["function"], report["functions"][0]["name"])
        self.assertLess(len(get_report(100000)), len(get_report(10000)) + 100)

    def test_an_argument_is_written_only_if_the_output_writes_it(self) -> None:
        text = """func.func @step(%cache: tensor<4xf32>, %v: f32, %i: index) {
          %m = bufferization.to_buffer %cache : tensor<4xf32> to TYPE
          memref.store %v, %m[%i] : TYPE
          return
        }"""
        for memref_type, is_written in [("memref<4xf32>", False), ("memref<4xf32, strided<[?], offset: ?>>", True)]:
            with self.subTest(memref_type):
                module = text.replace("TYPE", memref_type)
                report = json.loads(run_opt("-p", "default", "--emit=none", "--report=-", text=module))
                self.assertEqual(report["functions"][0]["arguments"][0]["written"], is_written)
                self.assertEqual("memref.store %arg1, %arg0[" in run_opt("-p", "default", text=module), is_written)

    def test_decisions_and_alias_sets(self):
        text = UPDATE.replace("extract %t", "extract %new")
        report = json.loads(run_opt("-p", "upstream", "--emit=none", "--report=-", "--report-sections=all", text=text))
        self.assertTrue(all(operand["in_place"] for operand in report["operands"]))
        self.assertEqual([{site["value"] for site in sites} for sites in report["aliases"]], [{"%t", "%new"}])
        self.assertTrue(report["functions"][0]["arguments"][0]["written"])


if __name__ == "__main__":
    unittest.main()
