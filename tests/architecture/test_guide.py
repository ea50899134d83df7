"""Builds a bufd-opt with the op and the pass of the guide in docs/architecture.md, and runs the guide's commands.

usage: test_guide.py COMPILER LINKER-INPUT...

The changed files are linked ahead of the libraries, so they replace the originals.
"""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PAGE = (ROOT / "docs/architecture.md").read_text()
FLAGS = ["-std=c23", "-D_GNU_SOURCE", f"-I{ROOT}", "-Wall", "-Wextra", "-Wno-missing-field-initializers", "-Werror"]


class Guide(unittest.TestCase):
    maxDiff = None

    def apply_diff(self, path, diff):
        """A diff only adds lines: around ones that occur once in the file, or else as a new file."""
        before, after = ("".join(re.findall(rf"(?m)^[{marks}](.*\n)", diff)) for marks in (" ", " +"))
        if not before:
            return after
        source = (ROOT / path).read_text()
        self.assertEqual(source.count(before), 1, f"{path} no longer has the guide's lines")
        return source.replace(before, after)

    def test_the_commands_print_what_the_guide_shows(self):
        directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for path, diff in re.findall(r"(?s)```diff\n\+\+\+ (\S+)\n(.*?)```", PAGE):
            (directory / path.replace("/", "-")).write_text(self.apply_diff(path, diff))
        compiler, *inputs = sys.argv[1:]
        subprocess.run([compiler, *FLAGS, *directory.glob("*.c"), *inputs, "-o", directory / "bufd-opt"], check=True)

        examples = re.findall(r"(?ms)^\$ ([^\n]*)\n(.*?)(?=^\$ |^```)", PAGE)
        self.assertTrue(examples)
        environment = {"PATH": f"{directory}:{os.environ['PATH']}", "GCOV_PREFIX": directory}
        for command, shown in examples:
            with self.subTest(command):
                printed = subprocess.check_output(["bash", "-c", command], cwd=HERE, text=True, env=environment)
                self.assertEqual(printed.rstrip(), shown.rstrip())


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
