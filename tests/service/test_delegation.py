"""With a daemon, the client runs mlir-opt and the daemon runs only bufd's passes."""

import subprocess
import unittest

from daemons import BIN, ROOT, Daemon

FLAGS = [
    "--mlir-opt=mlir-opt-22",
    "--replace-bufferization=default",
    "--mlir-disable-threading",
    "--arith-expand",
    "--one-shot-bufferize=bufferize-function-boundaries",
    "--convert-linalg-to-loops",
    str(ROOT / "docs/examples/squares.mlir"),
]


class Delegation(unittest.TestCase):
    def test_the_output_is_the_same_as_in_process(self) -> None:
        expected = subprocess.check_output([BIN / "bufd-opt", *FLAGS], text=True)
        self.assertIn("scf.for", expected)
        with Daemon() as daemon:
            command = [str(BIN / "bufd-opt"), f"--server=unix:{daemon.socket}", *FLAGS]
            self.assertEqual(subprocess.check_output(command, text=True), expected)
            daemon.wait_for_log("/v1/compile", 1)
