"""The lifecycle, cancellation, and recovery from invalid messages."""

import json
import pathlib
import random
import socket
import tempfile

from editing import UPDATE, URI, EditorTest
from daemons import run_program
import modules

START = {"line": 0, "character": 0}
HOVER = {"textDocument": {"uri": URI}, "position": {"line": 1, "character": 3}}


class Protocol(EditorTest):
    def get_error_code(self, request_id):
        return self.editor.wait_for_response(request_id)["error"]["code"]

    def assert_serves(self):
        self.assertIn("undeclared", self.open(modules.build_invalid())[0]["message"])

    def test_life_cycle(self):
        self.launch()
        self.assertEqual(self.get_error_code(self.editor.send_request("textDocument/hover", HOVER)), -32002)
        self.assertEqual(self.editor.initialize()["capabilities"]["positionEncoding"], "utf-16")
        self.assertEqual(self.get_error_code(self.editor.send_request("initialize", {})), -32600)
        self.assertEqual(self.get_error_code(self.editor.send_request("no/suchMethod")), -32601)
        self.assertIsNone(self.editor.call("shutdown"))
        self.assertEqual(self.get_error_code(self.editor.send_request("textDocument/hover", HOVER)), -32600)
        with self.editor.process:
            self.editor.send(method="exit")
        self.assertEqual(self.editor.process.returncode, 0)

    def test_exit_codes(self):
        self.assertEqual(run_program("bufd-lsp", input="Content-Length: 50\r\n\r\n{").returncode, 1)
        for flags in (["--nonsense"], ["model.mlir"], ["--op-models", "/no/such/file"]):
            self.assertEqual(run_program("bufd-lsp", *flags, input="").returncode, 2, flags)

    def test_closing_clears_the_diagnostics(self):
        self.assert_serves()
        self.editor.send(method="textDocument/didClose", params={"textDocument": {"uri": URI}})
        self.assertEqual(self.editor.receive()["params"], {"uri": URI, "diagnostics": []})
        self.assertEqual(self.get_error_code(self.editor.send_request("textDocument/hover", HOVER)), -32602)

    def test_malformed_frames(self):
        self.start()
        for frame in (
            b"Content-Length: 3\r\n\r\n{,}",
            b"Content-Length: -1\r\n\r\n{}",
            b"\0junk\r\n\r\n",
            b"Content-Length: 99999999999999999999\r\n\r\n",
            b'Content-Length: 4\r\n\r\n{"id": 1}',
            b'Content-Length: 2\r\n\r\n"\xff',
            b"Content-Length: 9000\r\n\r\n" + b"[" * 9000,
        ):
            with self.subTest(frame[:40]):
                self.editor.write(frame)
                self.assertEqual(self.get_error_code(None), -32700)
                self.assert_serves()

    def test_malformed_messages(self):
        self.open(UPDATE)
        for message in ([], 7, {}, {"method": 1}, {"method": "shutdown", "id": []}):
            body = json.dumps(message).encode()
            self.editor.write(b"content-length: %d\r\nContent-Type: a/b\r\n\r\n%s" % (len(body), body))
            self.assertEqual(self.get_error_code(None), -32600)
        document = {"textDocument": {"uri": URI}}
        backwards = {"start": {"line": 2, "character": 0}, "end": START}
        for params in (
            None,
            [],
            {"textDocument": 1},
            document,
            {**document, "position": {"line": -1, "character": 0}},
            {**document, "range": backwards, "contentChanges": [{"range": backwards, "text": ""}]},
        ):
            for method in ("hover", "definition", "references", "inlayHint", "codeAction"):
                self.assertEqual(
                    self.get_error_code(self.editor.send_request(f"textDocument/{method}", params)), -32602
                )
            self.assertEqual(self.get_error_code(self.editor.send_request("workspace/executeCommand", params)), -32602)
            for method in ("textDocument/didOpen", "textDocument/didChange", "$/cancelRequest", "$/unknown"):
                self.editor.send(method=method, params=params)
        self.assertIn("%new : tensor<8xf32>", self.request_hover("«%new» ="))

    def test_whole_text_changes_and_positions_past_the_end(self):
        self.open("")
        self.editor.change(URI, {"text": "module {\0"})
        self.assertEqual(len(self.editor.wait_for_diagnostics()), 1)
        far = {"start": {"line": 0, "character": 2**40}, "end": {"line": 2**40, "character": 0}}
        self.editor.change(URI, {"range": far, "text": "}"})
        self.assertEqual(self.editor.wait_for_diagnostics(), [])

    def test_superseded_work_is_cancelled(self):
        """The daemon here never responds, so each step can only end by being cancelled."""
        path = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory())) / "silent.sock"
        listener = self.enterContext(socket.socket(socket.AF_UNIX))
        listener.bind(str(path))
        listener.listen()
        self.start("--server", f"unix:{path}")
        self.text = UPDATE
        self.editor.open(URI, UPDATE)
        first_compile = self.enterContext(listener.accept()[0])
        withdrawn, outdated = (self.editor.send_request("textDocument/hover", HOVER) for _ in range(2))
        self.editor.send(method="$/cancelRequest", params={"id": withdrawn})
        self.assertEqual(self.call_at("definition", "return «%new»")["range"], self.get_range("«%new» ="))
        self.editor.change(URI, self.replace("@update", "@renamed"))
        self.assertEqual((self.get_error_code(withdrawn), self.get_error_code(outdated)), (-32800, -32801))
        while first_compile.recv(4096):
            pass
        self.assertEqual(self.editor.backlog, [])

    def test_saving_keeps_pending_requests(self) -> None:
        """The first compile is blocked until the save has been handled, and every later one fails at once."""
        path = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory())) / "silent.sock"
        listener = self.enterContext(socket.socket(socket.AF_UNIX))
        listener.bind(str(path))
        listener.listen()
        self.start("--server", f"unix:{path}")
        self.editor.open(URI, UPDATE)
        self.enterContext(listener.accept()[0])
        listener.close()
        request_id = self.editor.send_request("textDocument/hover", HOVER)
        self.editor.send(method="textDocument/didSave", params={"textDocument": {"uri": URI}})
        self.assertIn("%new : tensor<8xf32>", self.editor.wait_for_response(request_id)["result"]["contents"]["value"])

    def test_invalid_unicode_keeps_the_document_and_its_positions(self) -> None:
        self.start()
        for encoded, unit_count in [
            (rb"\ud83d", 1),
            (rb"\uDE00\ud83d", 2),
            (rb"\ud83d\ud83d\ude00", 3),
            (rb"\\\\ud83d", 7),
            (b"\xed\xa0\xbd", 1),
            (b"\xe9", 1),
        ]:
            with self.subTest(encoded):
                self.open("")
                self.editor.version += 1
                text = 'module attributes {a.b = "HERE"} { ? }'
                body = (
                    json.dumps(
                        {
                            "method": "textDocument/didChange",
                            "params": {
                                "textDocument": {"uri": URI, "version": self.editor.version},
                                "contentChanges": [{"text": text}],
                            },
                        }
                    )
                    .encode()
                    .replace(b"HERE", encoded)
                )
                self.editor.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
                column = text.index("?") - len("HERE") + unit_count
                [error] = self.editor.wait_for_diagnostics()
                self.assertEqual(error["range"]["start"], {"line": 0, "character": column})
                self.editor.change(URI, {"range": error["range"], "text": ""})
                self.assertEqual(self.editor.wait_for_diagnostics(), [])

    def test_a_byte_order_mark_keeps_positions(self) -> None:
        self.start("--pipeline=upstream")
        [conflict] = self.open("\ufeff" + UPDATE)
        self.assertEqual(conflict["relatedInformation"][0]["location"]["range"], self.get_range("«%t»: tensor"))
        self.assertIn("%t : tensor<8xf32>", self.request_hover("«%t»: tensor"))

    def test_an_edit_inside_a_surrogate_pair(self) -> None:
        text = 'module attributes {a.b = "😀"} { ? }'
        for first, last, inserted in [(0, 1, ""), (1, 2, ""), (1, 1, "x")]:
            [before] = self.open(text)
            start, end = ({"line": 0, "character": text.index("😀") + index} for index in (first, last))
            self.editor.change(URI, {"range": {"start": start, "end": end}, "text": inserted})
            [after] = self.editor.wait_for_diagnostics()
            self.assertEqual(
                after["range"]["start"]["character"],
                before["range"]["start"]["character"] + len(inserted) - (last - first),
            )

    def test_a_client_without_optional_capabilities(self) -> None:
        self.start("--pipeline=upstream", textDocument={})
        self.open(UPDATE)
        symbols = self.call("documentSymbol")
        self.assertEqual([symbol["name"] for symbol in symbols], ["@update", "%t", "%v", "%i", "%new", "%old"])
        self.assertEqual({tuple(sorted(symbol)) for symbol in symbols}, {("kind", "location", "name")})
        self.assertEqual(
            self.call("codeAction", range=self.get_range("tensor.insert")),
            [{"title": "Show the bufferized IR", "command": "bufd.showBufferized", "arguments": [URI]}],
        )
        contents = self.call_at("hover", "«%new» =")["contents"]
        self.assertEqual(contents["kind"], "plaintext")
        self.assertRegex(contents["value"], r"^%new : tensor<8xf32>\n- Decision on its operand %t: out of place")

    def test_hover_finds_a_value_whose_name_the_report_abbreviates(self) -> None:
        self.start("--pipeline=upstream")
        name = "%" + "n" * 1000
        self.open(UPDATE.replace("%new", name))
        self.assertIn("**Buffer**: 32 B", self.request_hover(f"«{name}» ="))

    def test_the_memory_limit_is_a_diagnostic(self) -> None:
        self.start("--job-memory-mb=1")
        self.assertIn("1 MiB of memory", self.open(modules.build_chain(5000))[0]["message"])
        self.assert_serves()

    def test_burst_of_edits_ends_in_fresh_diagnostics(self):
        self.open(modules.build_chain(5000))
        for _ in range(50):
            self.editor.change(URI, {"range": {"start": START, "end": START}, "text": "\n"})
        self.editor.change(URI, {"text": modules.build_invalid()})
        self.assertIn("undeclared", self.editor.wait_for_diagnostics()[0]["message"])
        versions = [message["params"]["version"] for message in self.editor.backlog]
        self.assertEqual(versions, sorted(versions))

    def test_every_feature_on_malformed_text(self):
        chance = random.Random(1)
        pieces = [*'{}()[]"%^@#!=:,\\\n\r\0é😀', "// -----", "::@a", "%r:99999999999 = ", "^b:", "sym_name = ", ""]
        for _ in range(150):
            text = modules.build_twenty_ops()
            for _ in range(chance.randrange(4)):
                at = chance.randrange(len(text))
                text = text[:at] + chance.choice(pieces) + text[at + chance.choice([0, 1, 40, 2000]) :] + " "
            self.open(text)
            everything = self.make_range(0, len(text))
            position = self.get_position(max(0, text.find("%", chance.randrange(len(text)))))
            for method in ("hover", "definition", "references", "documentSymbol", "inlayHint", "codeAction"):
                self.call(method, position=position, range=everything)

    def test_deep_nesting(self):
        [error] = self.open('%a = "a.b"() ({\n' * 20000)
        self.assertIn("nesting depth", error["message"])
        self.assertEqual(json.dumps(self.call("documentSymbol")).count('"%a"'), 20000)
