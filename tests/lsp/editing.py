"""A scripted editor with one document, which identifies a position by the text at it."""

import pathlib
import re
import sys
import unittest

TESTS = pathlib.Path(__file__).resolve().parents[1]
sys.path += [str(TESTS), str(TESTS / "service")]

from bench.lsp import Editor  # noqa: E402
from daemons import BIN, ROOT  # noqa: E402

URI = "file:///project/model.mlir"
EXAMPLES = ROOT / "docs/examples"
UPDATE = (EXAMPLES / "update.mlir").read_text()
FULL_SUPPORT = {
    "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
    "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "source"]}}},
    "hover": {"contentFormat": ["markdown", "plaintext"]},
}


class EditorTest(unittest.TestCase):
    maxDiff = None
    encoding = "utf-16"

    def launch(self, *flags):
        self.editor = editor = Editor(BIN / "bufd-lsp", flags)
        self.addCleanup(lambda: editor.process.returncode is not None or self.assertEqual(editor.close(), 0))

    def start(self, *flags, **capabilities):
        self.launch(*flags)
        capabilities.setdefault("textDocument", FULL_SUPPORT)
        result = self.editor.initialize(general={"positionEncodings": [self.encoding]}, **capabilities)
        self.assertEqual(result["capabilities"]["positionEncoding"], self.encoding)

    def open(self, text):
        """Returns the diagnostics."""
        if not hasattr(self, "editor"):
            self.start()
        self.text = text
        self.editor.open(URI, text)
        return self.editor.wait_for_diagnostics()

    def get_position(self, offset):
        lines = re.split(r"\r\n|\r|\n", self.text[:offset])
        width = len(lines[-1].encode()) if self.encoding == "utf-8" else len(lines[-1].encode("utf-16-le")) // 2
        return {"line": len(lines) - 1, "character": width}

    def make_range(self, start, end):
        return {"start": self.get_position(start), "end": self.get_position(end)}

    def find_offsets(self, anchor):
        """`anchor` is text that occurs once in the document. «Marks» in it select a part."""
        before, marked, after = re.fullmatch(r"(?s)(?:(.*)«)?(.*?)(?:»(.*))?", anchor).groups("")
        self.assertEqual(self.text.count(before + marked + after), 1, anchor)
        start = self.text.index(before + marked + after) + len(before)
        return start, start + len(marked)

    def get_range(self, anchor):
        return self.make_range(*self.find_offsets(anchor))

    def replace(self, anchor, text):
        """Returns the change, for the caller to send."""
        start, end = self.find_offsets(anchor)
        change = {"range": self.make_range(start, end), "text": text}
        self.text = self.text[:start] + text + self.text[end:]
        return change

    def edit(self, anchor, text):
        self.editor.change(URI, self.replace(anchor, text))
        return self.editor.wait_for_diagnostics()

    def call(self, method, **params):
        return self.editor.call(f"textDocument/{method}", {"textDocument": {"uri": URI}, **params})

    def call_at(self, method, anchor, **params):
        return self.call(method, position=self.get_range(anchor)["start"], **params)

    def request_hover(self, anchor):
        return self.call_at("hover", anchor)["contents"]["value"]

    def get_hints(self):
        return self.call("inlayHint", range=self.make_range(0, len(self.text)))
