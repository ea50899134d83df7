"""Every section yields its table, and every generated input is valid. No time is asserted."""

import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from runner.process import ROOT, run_tool
from runner.reference import run_mlir_opt

from .main import SECTIONS
from .models import MODELS, build_residual_network
from .service import daemons
from .shapes import SHAPES, generate_program
from .table import replace_table

TINY = "--runs 1 --seconds 1 --shapes conflicts --sizes 20,200 --modules 3 --megabytes 0.01".split()


class Sections(unittest.TestCase):
    def test_each_section_puts_its_table_in_the_docs(self) -> None:
        directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        model = build_residual_network(blocks=1, edge=4, channels=2)
        (directory / "tiny.mlir").write_text("// XLA-TEMPORARY-BYTES: 1024\n" + model)
        page = Path(shutil.copy(ROOT / "docs/benchmarks.md", directory))
        printed = subprocess.run(
            [
                sys.executable,
                "-B",
                ROOT / "tests/run-benchmarks",
                "--bin",
                daemons.BIN,
                *TINY,
                "--models",
                directory,
                "--write",
                page,
            ],
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
        tables = dict(re.findall(r"(?m)^## (.*)\n\n((?:\|.*\n)+)", printed.stdout))
        self.assertEqual(list(tables), [section.title for section in SECTIONS.values()])
        for title, table in tables.items():
            with self.subTest(title):
                heads, _, *rows = table.splitlines()
                self.assertEqual({row.count("|") for row in rows}, {heads.count("|")})
                self.assertRegex("".join(rows), r"\| [\d.,]+ (m?s|[kMG]?B|million)\b")
                self.assertNotRegex(table, "skipped|unknown")
                self.assertIn(table, page.read_text())
        self.assertIn("×</text>", (directory / "images/pipelines.svg").read_text())

    def test_a_new_table_replaces_the_old_one(self) -> None:
        page = "# Page\n\n## A\n\nHow.\n\n| old |\n\n## B\n\nWhy.\n"
        page = replace_table(replace_table(page, "A", ["| a |"]), "B", ["| b |"])
        self.assertEqual(page, "# Page\n\n## A\n\nHow.\n\n| a |\n\n## B\n\nWhy.\n\n| b |\n")

    def test_generated_inputs_are_valid_and_compile(self) -> None:
        modules = [*(generate() for generate in MODELS.values()), *(generate_program(shape, 40) for shape in SHAPES)]
        text = "// -----\n".join(modules)
        for outcome in (
            run_mlir_opt(["--split-input-file", "-o", "/dev/null"], text),
            run_tool([daemons.BIN / "bufd-opt", "--split-input-file", "--bufd-compact"], text),
        ):
            self.assertTrue(outcome.ok, outcome.failure_reason)
