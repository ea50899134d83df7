"""The fixes of bufctl explain: each gives its stated saving, and a source edit passes bufctl check."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

from tools import BUILD, EXAMPLES, ROOT, UPDATE, create_validator, run_program

sys.path.insert(0, str(ROOT / "tests"))
from bench.models import build_residual_network, build_transformer  # noqa: E402

ACCUMULATE = (EXAMPLES / "accumulate.mlir").read_text()
LATE_READ = """func.func @f(%x: f32, %y: f32, %i: index) -> (tensor<8xf32>, f32) {
  %t = tensor.from_elements %x, %y, %x, %y, %x, %y, %x, %y : tensor<8xf32>
  %new = tensor.insert %y into %t[%i] : tensor<8xf32>
  %j = arith.muli %i, %i : index // é
  %old = tensor.extract %t[%j] : tensor<8xf32>
  return %new, %old : tensor<8xf32>, f32
}
"""
INSERTED = """func.func @f(%x: f32, %y: f32) -> tensor<8xf32> {
  %whole = tensor.splat %x : tensor<8xf32>
  %empty = tensor.empty() : tensor<4xf32>
  %part = linalg.fill ins(%y : f32) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.insert_slice %part into %whole[2] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}
"""
READ_ONLY = """func.func @f(%t: tensor<8xf32> {bufferization.writable = false}, %v: f32, %i: index) -> f32 {
  %new = tensor.insert %v into %t[%i] : tensor<8xf32>
  %c0 = arith.constant 0 : index
  %first = tensor.extract %new[%c0] : tensor<8xf32>
  return %first : f32
}
"""


def explain_text(text: str, pipeline: str = "upstream", *flags: str) -> Any:
    return json.loads(
        run_program("bufctl", "explain", "--format=json", f"--pipeline={pipeline}", *flags, text=text).stdout
    )


def apply_edits(text: str, fix: Any) -> str:
    source = text.encode()
    for edit in reversed(fix.get("edits", [])):
        start, end = edit["offset"], edit["offset"] + edit["length"]
        source = source[:start] + edit["text"].encode() + source[end:]
    return source.decode()


class Fixes(unittest.TestCase):
    def verify_fixes(self, text: str, pipeline: str) -> list[Any]:
        document = explain_text(text, pipeline)
        combined = [document[key] for key in ("combined_fix", "combined_abi_fix") if key in document]
        for fix in document["fixes"] + [fix for fix in combined if fix not in document["fixes"]]:
            edited = apply_edits(text, fix)
            stats = explain_text(edited, fix.get("pipeline", pipeline), "--trials=0")["stats"]
            self.assertEqual(stats, fix["stats"])
            for key in ("copied_bytes", "peak_bytes"):
                if fix["saving"][key] is not None:
                    self.assertEqual(document["stats"][key] - stats[key], fix["saving"][key])
            if fix["kind"] == "source":
                output = run_program("bufd-opt", "-p", pipeline, text=edited).stdout
                with tempfile.NamedTemporaryFile("w", suffix=".mlir") as file:
                    print(output, file=file, flush=True)
                    # The edited program's output must compute what the original program does.
                    checked = run_program(
                        "bufctl", "check", "-", file.name, text=edited if "abi_change" in fix else text
                    )
                self.assertEqual(checked.returncode, 0, checked.stderr)
        for group in document["copies"]:
            self.assertNotEqual(bool(group["fixes"]), "reason" in group)
        return list(document["fixes"])

    def test_every_fix_of_the_models_and_examples_gives_its_saving(self) -> None:
        paths = [*EXAMPLES.glob("*.mlir"), *ROOT.glob("clients/web/examples/*.mlir")]
        programs = {path.name: path.read_text() for path in sorted(paths)}
        programs |= {"transformer": build_transformer(2, 4, 64), "residual network": build_residual_network(2, 8, 4)}
        fix_count = 0
        for name, text in programs.items():
            for pipeline in ("upstream", "default"):
                with self.subTest(name=name, pipeline=pipeline):
                    fix_count += len(self.verify_fixes(text, pipeline))
        self.assertGreater(fix_count, 0)

    def test_each_kind_of_source_edit_in_each_layout(self) -> None:
        cases = [(ACCUMULATE, "give", 256), (LATE_READ, "move", 32), (INSERTED, "let", 16), (READ_ONLY, "mark", 32)]
        for text, verb, saving in cases:
            for variant in (text, "\ufeff" + text.replace("\n", "\r\n"), text.replace("// é", "").replace("\n", " ")):
                with self.subTest(variant):
                    [fix] = [fix for fix in self.verify_fixes(variant, "upstream") if fix["kind"] == "source"]
                    self.assertEqual((fix["title"].split()[0], fix["saving"]["copied_bytes"]), (verb, saving))
                    self.assertEqual("abi_change" in fix, verb == "mark")

    def test_an_option_is_marked_as_an_abi_change(self) -> None:
        [fix] = [fix for fix in self.verify_fixes(UPDATE, "default") if "donate-arguments" in fix.get("pipeline", "")]
        self.assertIn("abi_change", fix)

    def test_a_read_that_cannot_move_gets_a_reason(self) -> None:
        text = LATE_READ.replace("arith.muli %i, %i : index", "tensor.rank %new : tensor<8xf32>")
        document = explain_text(text)
        self.assertIn("needs the result of tensor.insert at line 3", document["copies"][0]["reason"])

    def test_trials_are_bounded(self) -> None:
        text = "".join(ACCUMULATE.replace("@accumulate", f"@f{n}").replace("8x8", f"{n}x{n}") for n in range(2, 40))
        document = explain_text(text)
        self.assertLessEqual(document["trials"], 16)
        self.assertEqual(document["combined_fix"]["stats"]["copies"], 0)
        create_validator(BUILD / "proto/openapi.json", "Explanation").validate(document)

    def test_fix_writes_what_the_diff_shows(self) -> None:
        for text in (LATE_READ + ACCUMULATE + INSERTED.replace("@f", "@g").strip(), ACCUMULATE.replace("\n", "\r\n")):
            with tempfile.TemporaryDirectory() as directory:
                fixed, patched, diff = (Path(directory, name) for name in ("fixed.mlir", "patched.mlir", "diff"))
                for path in (fixed, patched):
                    path.write_bytes(text.encode())
                run_program("bufctl", "explain", "--pipeline=upstream", "--diff", "-o", diff, patched)
                self.assertEqual(patched.read_bytes(), text.encode())
                subprocess.run(["patch", "--binary", "--quiet", "--fuzz=0", patched, diff], check=True)
                self.assertEqual(run_program("bufctl", "explain", "--pipeline=upstream", "--fix", fixed).returncode, 0)
                self.assertEqual(fixed.read_bytes(), patched.read_bytes())
                self.assertEqual(explain_text(fixed.read_text())["stats"]["copies"], 0)

    def test_fix_changes_the_abi_only_on_request(self) -> None:
        with tempfile.TemporaryDirectory() as directory:
            path = Path(directory, "model.mlir")
            path.write_text(READ_ONLY)
            self.assertIn(
                "--allow-abi-changes", run_program("bufctl", "explain", "--pipeline=upstream", "--fix", path).stderr
            )
            self.assertEqual(path.read_text(), READ_ONLY)
            run_program("bufctl", "explain", "--pipeline=upstream", "--fix", "--allow-abi-changes", path)
            self.assertEqual(path.read_text(), READ_ONLY.replace("false", "true"))

    def test_ops_of_one_name_and_user_locations(self) -> None:
        text = """func.func @f(%t: tensor<8xf32>, %v: f32, %i: index) -> (tensor<8xf32>, tensor<8xf32>) {
          %a = tensor.insert %v into %t[%i] : tensor<8xf32> loc("layer"("model.py":12:4))
          %b = tensor.insert %v into %t[%i] : tensor<8xf32> loc("model.py":13:4)
          return %a, %b : tensor<8xf32>, tensor<8xf32>
        }"""
        output = run_program("bufctl", "explain", "--pipeline=upstream", text=text).stdout
        self.assertIn("tensor.insert at line 2 would overwrite %t while tensor.insert at line 3 still needs", output)
        self.assertIn("from model.py:12:4", output)
        sarif = json.loads(run_program("bufctl", "explain", "--pipeline=upstream", "--format=sarif", text=text).stdout)
        self.assertIn(
            {"artifactLocation": {"uri": "model.py"}, "region": {"startLine": 12, "startColumn": 4}},
            [related["physicalLocation"] for related in sarif["runs"][0]["results"][0]["relatedLocations"]],
        )


if __name__ == "__main__":
    unittest.main()
