"""Headless Neovim, set up with the lines in the docs. NVIM names another one than that on the PATH."""

import json
import os
import pathlib
import re
import subprocess
import tempfile
import unittest

from editing import BIN, ROOT

# Every pipeline copies here, and wide characters precede the tested positions.
FIRST_LINE = (
    'func.func @"é😀"(%t: tensor<8xf32>, %v: f32, %i: index) -> (tensor<8xf32>, tensor<8xf32>) {'
    " %new = tensor.insert %v into %t[%i] : tensor<8xf32>"
)
TEXT = FIRST_LINE + "\n  return %new, %t : tensor<8xf32>, tensor<8xf32>\n}\n"


class Neovim(unittest.TestCase):
    def test_session(self):
        directory = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        (directory / "init.lua").write_text(
            re.search(r"(?s)```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text())[1]
        )
        (directory / "model.mlir").write_text(TEXT)
        environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
        done = subprocess.run(
            [
                os.environ.get("NVIM", "nvim"),
                "--headless",
                "-n",
                "-i",
                "NONE",
                "-u",
                "init.lua",
                "model.mlir",
                "-c",
                f"luafile {pathlib.Path(__file__).with_name('neovim_session.lua')}",
            ],
            cwd=directory,
            env={**environment, "HOME": str(directory), "PATH": f"{BIN}:{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=200,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        seen = json.loads((directory / "seen.json").read_text())

        column = FIRST_LINE.encode().index
        self.assertEqual(seen["conflict"], {"code": "conflict", "line": 0, "column": column(b"tensor.insert")})
        self.assertEqual(seen["definition"], [1, column(b"%new")])
        self.assertEqual(seen["hints"][0], "alloc 32 B, copy 32 B")
        self.assertIn("%new : tensor<8xf32>", seen["hover"])
        self.assertEqual(seen["error"], {"code": "unknown-op", "line": 0, "column": column(b"tensor.insert")})
        self.assertEqual(seen["fixed"], FIRST_LINE)
        self.assertIn("memref.copy", seen["shown"])
