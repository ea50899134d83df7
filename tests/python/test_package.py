"""Installs the package with pip into a temporary directory, and uses it in process and on a daemon."""

import importlib
import json
import pickle
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

from daemons import ROOT, TOKEN, Daemon, compile_locally

EXAMPLES = ROOT / "docs/examples"
UPDATE = (EXAMPLES / "update.mlir").read_text()
SVG = "{http://www.w3.org/2000/svg}"


def setUpModule():
    global bufd, daemon, site
    directory = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    source, site = shutil.copytree(ROOT / "clients/python", directory / "source"), directory / "site"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "--target", site, source], check=True)
    shutil.rmtree(source)
    sys.path.insert(0, str(site))
    bufd = importlib.import_module("bufd")
    daemon = unittest.enterModuleContext(Daemon(token=TOKEN))


class MlirObject:
    def __str__(self):
        return UPDATE


class InProcess(unittest.TestCase):
    def setUp(self):
        self.compiler = bufd.Compiler("")

    def test_explain_gives_the_text_and_verified_fixes(self):
        explanation = self.compiler.explain(EXAMPLES / "accumulate.mlir", pipeline="upstream")
        self.assertIn("256 B copied", str(explanation))
        self.assertEqual(explanation.document["combined_fix"]["saving"]["copied_bytes"], 256)

    def test_each_kind_of_module_gives_what_bufd_opt_prints(self):
        bytecode = self.compiler.compile(UPDATE, pipeline="none", output="bytecode").module
        self.assertEqual(bytecode[:4], b"ML\xefR")
        for module in UPDATE, UPDATE.encode(), bytecode, MlirObject(), EXAMPLES / "update.mlir":
            self.assertEqual(self.compiler.compile(module).text, compile_locally(UPDATE))

    def test_options_and_the_report(self):
        result = self.compiler.compile(UPDATE, pipeline="upstream", report=["stats", "copies"], debug_info=True)
        self.assertEqual((result.stats["copied_bytes"], set(result.report)), (32, {"stats", "copies"}))
        self.assertIn("loc(", result.text)

    def test_op_models_of_any_size(self):
        models = json.loads((EXAMPLES / "dsp.json").read_text())
        expected = compile_locally((EXAMPLES / "echo.mlir").read_text(), "--op-models", EXAMPLES / "dsp.json")
        for document in models, json.dumps(models) + " " * 100_000:
            self.assertEqual(self.compiler.compile(EXAMPLES / "echo.mlir", op_models=document).text, expected)

    def test_errors_carry_diagnostics(self):
        with self.assertRaises(bufd.CompileError) as caught:
            self.compiler.compile("func.func @f() {\n  return %größe : f32\n}", filename="f.mlir")
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((error.diagnostics[0].severity, error.diagnostics[0].line), ("error", 2))
        self.assertRegex(str(error), r"^f\.mlir:2:\d+: error: ")
        with self.assertRaisesRegex(bufd.UsageError, "did you mean 'pipeline'"):
            self.compiler.compile(UPDATE, pipline="compact")

    def test_check(self):
        self.assertEqual(self.compiler.check(UPDATE)["status"], "passed")
        without_copy = re.sub(r".*memref\.copy.*\n", "", self.compiler.compile(UPDATE, pipeline="upstream").text)
        with self.assertRaises(bufd.ViolationError):
            self.compiler.check(UPDATE, without_copy)
        with self.assertRaises(bufd.UncheckedError):
            self.compiler.check('func.func @main() { "my.op"() : () -> () return }')

    def test_either_module_of_a_check_may_be_bytecode(self):
        source = self.compiler.compile(UPDATE, pipeline="none", output="bytecode").module
        for module in UPDATE, source:
            for form in "mlir", "bytecode":
                output = self.compiler.compile(UPDATE, output=form).module
                self.assertEqual(self.compiler.check(module, output)["status"], "passed")

    def test_a_large_module_gives_what_a_small_one_does(self):
        padding = "//" + "x" * (5 << 20)
        for options in {}, {"output": "bytecode"}, {"report": "none"}, {"pass_statistics": True}:
            self.assertEqual(
                self.compiler.compile(UPDATE + padding, **options), self.compiler.compile(UPDATE, **options)
            )
        with self.assertRaises(bufd.CompileError) as caught:
            self.compiler.compile("\nreturn %x : f32" + padding)
        self.assertEqual(caught.exception.diagnostics[0].line, 2)

    def test_the_plot_has_each_buffer_and_keeps_names_as_text(self):
        module = (ROOT / "clients/web/examples/layers.mlir").read_text().replace("@layers", '@"<b>&"')
        result = self.compiler.compile(module, pipeline="upstream")
        image = ElementTree.fromstring(result._repr_svg_())
        self.assertEqual(len(image.findall(f"{SVG}path")), len(result.report["buffers"]))
        self.assertEqual(image.find(f"{SVG}text").text, f"@<b>&: peak {result.stats['peak_bytes']:,} bytes")

    def test_threads_share_a_compiler(self):
        modules = [UPDATE.replace("8x", f"{size}x") for size in range(1, 17)]
        with ThreadPoolExecutor(4) as pool:
            results = pool.map(lambda module: self.compiler.compile(module, pipeline="upstream"), modules)
        self.assertEqual([result.stats["copied_bytes"] for result in results], list(range(4, 68, 4)))


class OnUnixSocket(InProcess):
    def setUp(self):
        self.compiler = bufd.Compiler(f"unix:{daemon.socket}", token=TOKEN)


class OnTcp(InProcess):
    def setUp(self):
        self.compiler = bufd.Compiler(daemon.url, token=TOKEN)


class Installation(unittest.TestCase):
    def test_the_installed_package_is_typed(self):
        self.assertEqual(Path(bufd.__file__).parent, site / "bufd")
        self.assertTrue((site / "bufd/py.typed").exists())

    def test_an_unavailable_service_is_an_error(self):
        with self.assertRaisesRegex(bufd.ServiceError, "BUFD_LIBRARY"):
            bufd.Compiler("", library=site / "absent.so")
        with self.assertRaisesRegex(bufd.ServiceError, "no response from unix:"):
            bufd.Compiler(f"unix:{site}/absent").compile(UPDATE)
        with self.assertRaisesRegex(bufd.ServiceError, "token"):
            bufd.Compiler(daemon.url.removeprefix("http://")).compile(UPDATE)


if __name__ == "__main__":
    unittest.main()
