"""A user's project outside the checkout, made of the examples and of the code in docs/builds.md."""

import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile
import unittest

sys.path.append(str(pathlib.Path(__file__).resolve().parents[1] / "service"))

from daemons import BIN, ROOT, compile_locally  # noqa: E402

BUILD = BIN.parent


def read_code_blocks(language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (ROOT / "docs/builds.md").read_text())


def run_command(*command, cwd=None, succeeds=True, **environment):
    """Returns all that it printed."""
    done = subprocess.run(
        [*map(str, command)],
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env={**os.environ, **{name: str(value) for name, value in environment.items()}},
    )
    assert (done.returncode == 0) == succeeds, f"{command} exited with {done.returncode}:\n{done.stdout[-6000:]}"
    return done.stdout


class ProjectTest(unittest.TestCase):
    def setUp(self):
        self.directory = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory(prefix="bufd-")))
        self.project = shutil.copytree(ROOT / "docs/examples", self.directory / "my project")
        self.build_directory = self.project / "build"

    def configure(self, text, *flags, **options):
        (self.project / "CMakeLists.txt").write_text(text)
        return run_command("cmake", "-S", self.project, "-B", self.build_directory, *flags, **options)

    def build(self, **options):
        """Returns the names of the files that it bufferized."""
        log = run_command("cmake", "--build", self.build_directory, "--parallel", os.cpu_count(), **options)
        return sorted(re.findall(r"Bufferizing (\S+)", log))

    def append(self, name, text):
        with open(self.project / name, "a") as file:
            file.write(text)

    def assert_bufferized(self, output, source):
        self.assertIn("memref", output.read_text())
        self.assertEqual(output.read_text(), compile_locally((self.project / source).read_text()))

    def check_documented_project(self):
        self.assertEqual(self.build(), ["echo.mlir", "squares.mlir", "update.mlir"])
        self.assert_bufferized(self.build_directory / "kernels.bufd/update.bufferized.mlir", "update.mlir")
        self.assertIn(
            '"conflict"', (self.build_directory / "effects.bufd/echo.bufferized.mlir.report.json").read_text()
        )
        self.assertIn("pool.take", run_command(self.build_directory / "pooled"))
        self.assertEqual(self.build(), [])
        self.append("update.mlir", "// changed\n")
        self.append("dsp.json", "\n")
        self.assertEqual(self.build(), ["echo.mlir", "update.mlir"])
