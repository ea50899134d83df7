"""bufd-opt's command line."""

import json
import os
import tempfile
import unittest
from pathlib import Path

from tools import UPDATE, run_opt, run_program

OPTIONS = "bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map"


class FlagSyntax(unittest.TestCase):
    def test_every_syntax_of_a_pipeline_gives_the_same_output(self):
        expected = run_opt(f"--one-shot-bufferize={OPTIONS}", "--cse", "update.mlir")
        self.assertIn("%arg0: memref<8xf32>", expected)
        for flags in [
            [f"-one-shot-bufferize={OPTIONS}", "-cse", "-"],
            [f'--one-shot-bufferize="{OPTIONS}"', "--cse", "--mlir-disable-threading"],
            [f"--one-shot-bufferize={{{OPTIONS}}}", "--cse", "--mlir-print-op-generic=false", "-o", "-"],
            [f"--pass-pipeline=builtin.module(one-shot-bufferize{{{OPTIONS}}}, func.func(cse))"],
            ["-pass-pipeline", f"one-shot-bufferize{{{OPTIONS}}},cse", "--verify-each", "--", "update.mlir"],
        ]:
            with self.subTest(flags):
                self.assertEqual(run_opt(*flags, text=UPDATE), expected)

    def test_wrong_usage_exits_with_2_and_says_why(self):
        for flags, words in [
            (["--cannonicalize"], "did you mean '--canonicalize'"),
            (["--convert-vector-to-llvm"], "--mlir-opt or BUFD_MLIR_OPT"),
            (["--mlir-print-value-users"], "--mlir-opt or BUFD_MLIR_OPT"),
            (["--func-bufferize"], "--one-shot-bufferize"),
            (["--buffer-deallocation"], "--buffer-deallocation-pipeline"),
            (["--op-models=absent.json"], "cannot read 'absent.json'"),
            (["--mlir-elide-elementsattrs-if-larger=-1"], "whole number"),
            (["--mlir-elide-elementsattrs-if-larger=8", "--emit=json"], "need text output"),
            (["--emit=jsn"], "did you mean 'json'"),
            (["--one-shot-bufferize=allow-unknown-op"], "allow-unknown-ops"),
            (["--cse", "-p", "cse"], "together"),
            (["-o"], "needs a value"),
            (["a", "b"], "one input"),
            (["--verify-each=maybe"], "true or false"),
            (["--report=-", "--report-sections=stat"], "did you mean 'stats'"),
        ]:
            with self.subTest(flags):
                done = run_program("bufd-opt", *flags)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(words, done.stderr)

    def test_flags_that_only_ask_for_a_log_warn_and_change_nothing(self):
        done = run_program("bufd-opt", "--mlir-print-ir-tree-dir", "dumps", "--color", "update.mlir")
        self.assertEqual((done.returncode, done.stdout), (0, run_opt("update.mlir")))
        self.assertEqual(done.stderr.count("warning: ignoring"), 1)

    def test_elision_starts_just_above_its_limit(self):
        text = """module attributes {a.list = dense<[1, 2, 3]> : tensor<3xi8>, a.splat = dense<1> : tensor<9xi8>,
                                     a.blob = dense_resource<blob> : tensor<1xi8>} {}
                  {-# dialect_resources: {builtin: {blob: "0x0100000007"}} #-}"""
        flags = "--mlir-elide-elementsattrs-if-larger={} --mlir-elide-resource-strings-if-larger={}".format
        self.assertEqual(run_opt(*flags(3, 14).split(), text=text), run_opt(text=text))
        elided = run_opt(*flags(2, 13).split(), text=text)
        self.assertIn("a.list = dense_resource<__elided__> : tensor<3xi8>, a.splat = dense<1>", elided)
        self.assertNotIn("0x", elided)

    def test_other_dialects_need_their_flag(self):
        text = '"my.op"() : () -> ()'
        self.assertEqual(run_program("bufd-opt", text=text).returncode, 1)
        self.assertIn(text, run_opt("--allow-unregistered-dialect", text=text))


class Files(unittest.TestCase):
    def setUp(self):
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_a_failure_leaves_the_output_alone(self):
        output = self.directory / "out.mlir"
        output.write_text("old")
        done = run_program("bufd-opt", "-o", output, "--split-input-file", text="module {}\n// -----\n?")
        self.assertEqual(done.returncode, 1)
        self.assertEqual((output.read_text(), os.listdir(self.directory)), ("old", ["out.mlir"]))

    def test_links_and_permissions_survive(self):
        target, link = self.directory / "target", self.directory / "link"
        target.touch(0o600)
        link.symlink_to(target)
        run_opt("-o", link, "update.mlir")
        self.assertTrue(link.is_symlink())
        self.assertEqual((target.read_text(), target.stat().st_mode & 0o777), (run_opt("update.mlir"), 0o600))

    def test_a_file_that_fills_its_last_page(self):
        path = self.directory / "in.mlir"
        path.write_text((UPDATE + "//").ljust(1 << 17, "x"))
        self.assertEqual(run_opt(path), run_opt("update.mlir"))

    def test_evicted_input_is_read_again(self) -> None:
        """A mapped input of over 4 MiB is evicted after parsing, and the output copies attribute names from it."""
        lines = (f"%v{i} = memref.alloc() {{user.attribute_{i}}} : memref<4xf32>\n" for i in range(80000))
        text = "".join(lines)
        self.assertGreater(len(text), 4 << 20)
        path = self.directory / "in.mlir"
        path.write_text(text)
        output = run_opt(path)
        self.assertIn("{user.attribute_40000}", output)
        self.assertTrue(output == run_opt(text=text), "the outputs for a file and for stdin differ")

    def test_response_files_hold_quoted_words_and_other_response_files(self):
        outer, inner = self.directory / "outer", self.directory / "in ner"
        outer.write_text(f'--one-shot-bufferize="{OPTIONS}"\r\n\t@{self.directory}/in\\ ner\n')
        inner.write_text("'--emit'=generic update.mlir")
        expected = run_opt(f"--one-shot-bufferize={OPTIONS}", "--emit=generic", "update.mlir", "--cse")
        self.assertEqual(run_opt(f"@{outer}", "--cse"), expected)
        for text, words in [(f"@{outer}", "include each other"), ("'--cse", "not closed"), ("@absent", "cannot read")]:
            inner.write_text(text)
            done = run_program("bufd-opt", f"@{outer}")
            self.assertEqual(done.returncode, 2)
            self.assertIn(words, done.stderr)

    def test_unusable_paths(self):
        self.assertEqual(run_program("bufd-opt", self.directory / "absent").returncode, 1)
        self.assertEqual(run_program("bufd-opt", self.directory).returncode, 1)
        self.assertEqual(run_program("bufd-opt", "-o", self.directory / "absent/out").returncode, 3)

    def test_a_named_server_that_is_down_is_an_error(self):
        done = run_program("bufd-opt", f"--server=unix:{self.directory}/none", "update.mlir")
        self.assertEqual((done.returncode, done.stdout), (3, ""))


class Parts(unittest.TestCase):
    def test_parts_keep_their_lines_and_fail_alone(self):
        text = "module @a {}\r\n// -----\r\n\r\n  ?\r\n// -----\nmodule @c {}"
        done = run_program("bufd-opt", "--split-input-file", text=text)
        self.assertEqual(done.returncode, 1)
        self.assertEqual(done.stdout, "module @a {\n}\n\n// -----\n// -----\nmodule @c {\n}\n\n")
        self.assertRegex(done.stderr, r"^<stdin>:4:\d: error: ")

    def test_the_marker_between_outputs_is_a_flag_of_its_own(self):
        for flags, marker in [
            ([], "// -----"),
            (["--output-split-marker=// next"], "// next"),
            (["--output-split-marker="], ""),
        ]:
            self.assertEqual(
                run_opt("--split-input-file=// cut", *flags, text="// cut"),
                f"module {{\n}}\n\n{marker}\nmodule {{\n}}\n\n",
            )

    def test_each_part_has_a_report(self):
        report = run_opt(
            "--split-input-file=// cut", "-p", "upstream", "--emit=none", "--report=-", text=UPDATE + "// cut"
        )
        self.assertEqual([part["stats"]["copies"] for part in json.loads(report)["parts"]], [1, 0])

    def test_expected_diagnostics(self):
        twice = "%a = arith.constant 1 : i8{}\n{}\n%a = arith.constant 2 : i8{}\n{}".format
        note = " // expected-note {{previously}}"
        for text, fault in [
            (twice(note, "", " // expected-error {{redefinition}}", ""), ""),
            (twice(note, "// expected-error @+1 {{redefinition}}", "", ""), ""),
            (twice("", "// expected-note @above {{here}}\n// expected-error @below {{of SSA}}", "", ""), ""),
            (twice(note, "", "", "// expected-error-re @-1 {{value '%{{[a-z]+}}'}}"), ""),
            (twice(note, "", "", ""), "unexpected error: redefinition"),
            (twice(note, "", " // expected-warning {{redefinition}}", ""), 'warning "redefinition" was not produced'),
            (twice(note, "", " // expected-error-re {{{{a{200}{200}{200} }}}}", ""), "too complex"),
        ]:
            with self.subTest(text):
                done = run_program("bufd-opt", "--verify-diagnostics", text=text)
                self.assertEqual(done.returncode, 1 if fault else 0, done.stderr)
                self.assertIn(fault, done.stderr)


class Limits(unittest.TestCase):
    def test_the_memory_limit(self) -> None:
        text = "".join(UPDATE.replace("@update", f"@f{index}") for index in range(2000))
        for command in [["bufd-opt"], ["bufctl", "compile"], ["bufctl", "explain"]]:
            done = run_program(*command, "--job-memory-mb=1", text=text)
            self.assertEqual(done.returncode, 3)
            self.assertIn("1 MiB of memory", done.stderr)
            self.assertEqual(run_program(*command, "--job-memory-mb=256", text=text).returncode, 0)
        for command in [["bufd-opt"], ["bufctl", "compile"], ["bufd-lsp"]]:
            for value in ["0", "-1", "4G", ""]:
                done = run_program(*command, f"--job-memory-mb={value}")
                self.assertEqual(done.returncode, 2)
                self.assertIn(f"not '{value}'", done.stderr)

    def test_the_rank_limit(self) -> None:
        for kind in ["tensor", "memref", "vector"]:
            self.assertIn("1x" * 256, run_opt(text=f"func.func private @f({kind}<{'1x' * 256}f32>)"))
            done = run_program("bufd-opt", text=f"func.func private @f({kind}<{'1x' * 257}f32>)")
            self.assertIn("<stdin>:1:29: error: this shape has rank 257; expected at most 256", done.stderr)

    def test_a_long_message_is_abbreviated(self) -> None:
        message = run_program("bufd-opt", text=UPDATE.replace("extract %t", f"extract %{'u' * 100000}v")).stderr
        self.assertRegex(message, r"undeclared SSA value name '%u+\.\.\.u+v'\n")
        self.assertLess(len(message), 5000)


class Excerpts(unittest.TestCase):
    def get_excerpt(self, line):
        _, source, caret = run_program("bufd-opt", text=line).stderr.splitlines()
        return source, len(caret) - 1

    def test_the_caret_stands_under_its_column(self):
        for before in ["", "\t \t", 'module attributes {a.b = "é€"} {} ', " " * 5000]:
            source, column = self.get_excerpt(before + "nonsense.op // \x1b[31m" + "x" * 5000)
            self.assertTrue(source[column:].startswith("nonsense.op"), source)
            self.assertLess(len(source), 500)
            self.assertNotIn("\x1b", source)


if __name__ == "__main__":
    unittest.main()
