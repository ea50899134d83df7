"""Runs each `$ command` in the console blocks of the docs, and compares what it prints with what follows it.

With --update, rewrites the docs instead.
"""

import re
import socket
import subprocess
import sys
import tempfile
import time
import unittest

from tools import BUILD, ENVIRONMENT, EXAMPLES, ROOT

PAGES = ["api.md", "check.md", "command-line.md", "json-encoding.md", "op-models.md", "tutorial.md"]
UPDATE = "--update" in sys.argv


class Docs(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.output_directory = self.enterContext(tempfile.TemporaryDirectory())
        self.socket = self.output_directory + "/bufd.sock"
        daemon = self.enterContext(
            subprocess.Popen([BUILD / "bin/bufd", "--socket", self.socket], stderr=subprocess.DEVNULL)
        )
        self.addCleanup(daemon.terminate)
        with socket.socket(socket.AF_UNIX) as probe:
            while probe.connect_ex(self.socket) != 0:
                self.assertIsNone(daemon.poll())
                time.sleep(0.01)

    def run_command(self, command):
        done = subprocess.run(
            ["bash", "-c", command],
            cwd=EXAMPLES,
            env={**ENVIRONMENT, "SOCKET": self.socket, "OUT": self.output_directory},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        return f"$ {command}\n{done.stdout}".rstrip() + "\n"

    def run_block(self, block):
        return "```console\n" + "".join(map(self.run_command, re.findall(r"(?m)^\$ (.*)", block[1]))) + "```"

    def test_examples_print_what_the_docs_show(self):
        for name in PAGES:
            with self.subTest(name):
                page = ROOT / "docs" / name
                actual, count = re.subn(r"(?s)```console\n(.*?)```", self.run_block, page.read_text())
                self.assertGreater(count, 0)
                if UPDATE:
                    page.write_text(actual)
                self.assertEqual(page.read_text(), actual)


class Links(unittest.TestCase):
    def strip_code_blocks(self, page):
        return re.sub(r"(?s)```.*?```", "", page.read_text())

    def list_anchors(self, page):
        headings = re.findall(r"(?m)^#+ (.*)", self.strip_code_blocks(page))
        return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]

    def test_every_link_leads_to_a_file_and_a_heading(self):
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", self.strip_code_blocks(page)):
                with self.subTest(page=page.name, path=path, anchor=anchor):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, self.list_anchors(target))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
