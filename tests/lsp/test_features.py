"""What the compiler tells the editor: diagnostics, hints, hover, fixes and the bufferized IR."""

import pathlib
import urllib.parse

from editing import BIN, EXAMPLES, UPDATE, URI, EditorTest
from bench.lsp import measure_editing
from daemons import TOKEN, Daemon, compile_locally

BOTH_RETURNED = """func.func @both(%v: f32, %i: index) -> (tensor<1024xf32>, tensor<1024xf32>) {
  %t = tensor.splat %v : tensor<1024xf32>
  %c = arith.negf %v : f32
  %u = tensor.insert %c into %t[%i] : tensor<1024xf32>
  return %t, %u : tensor<1024xf32>, tensor<1024xf32>
}
"""

LATE_READ = """func.func @f(%x: f32, %y: f32, %i: index) -> (tensor<2xf32>, f32) {
  %t = tensor.from_elements %x, %y : tensor<2xf32>
  %new = tensor.insert %y into %t[%i] : tensor<2xf32>
  %j = arith.muli %i, %i : index
  %old = tensor.extract %t[%j] : tensor<2xf32>
  return %new, %old : tensor<2xf32>, f32
}
"""
READ_ONLY = """func.func @f(%v: f32, %t: tensor<8xf32> {bufferization.writable = false}, %i: index) -> f32 {
  %u = tensor.insert %v into %t[%i] : tensor<8xf32>
  %c0 = arith.constant 0 : index
  %x = tensor.extract %u[%c0] : tensor<8xf32>
  return %x : f32
}
"""


def get_related_information(diagnostic):
    return [(note["message"], note["location"]["range"]) for note in diagnostic["relatedInformation"]]


class Features(EditorTest):
    def setUp(self):
        self.start("--pipeline", "upstream", *self.get_server_flags(), window={"showDocument": {"support": True}})

    def get_server_flags(self):
        return []

    def get_fixes(self, anchor):
        actions = self.call(
            "codeAction", range=self.get_range(anchor), context={"diagnostics": [], "only": ["quickfix"]}
        )
        return {action["title"]: action["edit"]["changes"][URI] for action in actions}

    def apply(self, edits):
        self.editor.change(URI, *({"range": edit["range"], "text": edit["newText"]} for edit in reversed(edits)))
        return self.editor.wait_for_diagnostics()

    def show(self, *arguments):
        return self.editor.call(
            "workspace/executeCommand", {"command": "bufd.showBufferized", "arguments": [URI, *arguments]}
        )

    def test_errors_come_and_go_with_edits(self):
        self.assertEqual(self.open("func.func @f(%a: f32) -> f32 {\n  return %a : f32\n}\n"), [])
        [error] = self.edit("return «%a»", "%missing")
        self.assertEqual((error["severity"], error["range"]), (1, self.get_range("%missing")))
        self.assertIn("undeclared", error["message"])
        self.assertEqual(self.edit("%missing", "%a"), [])

    def test_notes_are_related_locations(self):
        [error] = self.open("func.func @f(%a: f32) {\n  %a = arith.constant 1 : i8\n  return\n}")
        self.assertEqual(get_related_information(error), [("previously defined here", self.get_range("«%a»: f32"))])

    def test_conflict_names_definition_write_and_read(self):
        [conflict] = self.open(UPDATE)
        self.assertEqual((conflict["severity"], conflict["code"]), (2, "conflict"))
        self.assertEqual(conflict["range"], self.get_range("tensor.insert"))
        self.assertEqual(
            get_related_information(conflict),
            [
                ("%t is defined here", self.get_range("«%t»: tensor")),
                ("%t is written here", self.get_range("tensor.insert")),
                ("%t is still read here", self.get_range("tensor.extract")),
            ],
        )

    def test_positions_after_wide_characters_and_any_line_ending(self):
        wide = UPDATE.replace("@update", '@"é€😀"').replace("{\n", "{").replace(">\n  %old", "> %old")
        for ending in ("\n", "\r\n", "\r"):
            with self.subTest(ending=ending):
                [conflict] = self.open(("// 😀 naïve\n" + wide).replace("\n", ending))
                self.assertEqual(
                    [anchor for _, anchor in get_related_information(conflict)],
                    [*map(self.get_range, ["«%t»: tensor", "tensor.insert", "tensor.extract"])],
                )
                self.assertEqual(self.get_hints()[0]["position"], self.get_range("tensor.insert")["end"])
                self.assertEqual(self.call_at("definition", "extract «%t»")["range"], self.get_range("«%t»: tensor"))
                self.editor.change(URI, self.replace("€", "😀😀"), self.replace("extract «%t»", "%gone"))
                self.assertEqual(self.editor.wait_for_diagnostics()[0]["range"], self.get_range("%gone"))

    def test_each_part_stands_alone(self):
        error, first, second = self.open(f"{UPDATE}// -----\nnonsense\n// -----\n{BOTH_RETURNED}")
        self.assertEqual(error["range"], self.get_range("nonsense"))
        self.assertEqual(first["range"], self.get_range("«tensor.insert» %v"))
        self.assertEqual(second["range"], self.get_range("«tensor.insert» %c"))
        self.assertIn("%t : tensor<1024xf32>", self.request_hover("%c into «%t»"))
        self.assertIn("%t : tensor<8xf32>", self.request_hover("%v into «%t»"))
        self.assertEqual(self.show()["text"].count("func.func"), 2)

    def test_hints_give_bytes(self):
        self.open(BOTH_RETURNED)
        splat, insert = self.get_range("tensor.splat")["end"], self.get_range("tensor.insert")["end"]
        self.assertEqual(
            [(hint["position"], hint["label"]) for hint in self.get_hints()],
            [(splat, "alloc 4.0 KiB"), (insert, "alloc 4.0 KiB, copy 4.0 KiB")],
        )
        self.assertEqual(self.get_hints()[1]["tooltip"].count("would overwrite %t"), 1)
        self.assertEqual(len(self.call("inlayHint", range=self.get_range("%t = tensor.splat %v"))), 1)

    def test_hints_for_dynamic_sizes_and_loops(self):
        self.open(
            """func.func private @use(tensor<?xf32> {bufferization.access = "read"}, tensor<2xf32>)
                     func.func @f(%n: index, %v: f32) {
                       %a = tensor.splat %v[%n] : tensor<?xf32>
                       affine.for %i = 0 to 10 {
                         %b = tensor.splat %v : tensor<2xf32>
                         func.call @use(%a, %b) : (tensor<?xf32>, tensor<2xf32>) -> ()
                       }
                       return
                     }"""
        )
        self.assertEqual([hint["label"] for hint in self.get_hints()], ["alloc 4 * %n B", "alloc 8 B × 10"])

    def test_hover_gives_type_decision_aliases_and_lifetime(self):
        self.open(
            BOTH_RETURNED.replace(
                "return %t, %u", "%w = tensor.insert %v into %u[%i] : tensor<1024xf32>\n" "return %t, %w"
            )
        )
        text = self.request_hover("«%u» =")
        for expected in (
            "%u : tensor<1024xf32>",
            "operand `%t`: out of place: tensor.insert would overwrite %t",
            "in place in 1 of 1 use",
            "**Aliases**: `%w`",
            "defined in line 4, last used in line 5",
            "4.0 KiB, heap, from line 4; lives from step",
        ):
            self.assertIn(expected, text)
        self.assertIn("use in line 4: out of place", self.request_hover("return «%t»"))
        self.assertIn("%c : f32", self.request_hover("insert «%c»"))
        self.assertIn("**Copied**: 4.0 KiB", self.request_hover("@both"))
        self.assertIsNone(self.call_at("hover", "arith.negf"))

    def test_hover_on_arguments_and_result_groups(self):
        self.open('func.func @f(%t: tensor<2xf32>) { %r:2 = "a.b"() : () -> (i1, i8) "a.c"(%r#1) : (i8) -> () return }')
        self.assertRegex(self.request_hover("«%r»:2"), r"(?s)%r#0 : i1.*%r#1 : i8")
        self.assertNotIn("%r#0", self.request_hover("%r#1"))
        self.assertIn("the caller's `%t`", self.request_hover("%t"))

    def test_hover_in_a_broken_file_shows_the_definition(self):
        self.open(UPDATE.replace("tensor.extract", "nonsense"))
        self.assertIn("%new = tensor.insert %v into %t[%i]", self.request_hover("return «%new»"))

    def test_fix_moves_the_read_with_its_operand(self):
        self.open("// é\nmodule {}\n// -----\n" + LATE_READ)
        self.assertEqual(self.get_fixes("return"), {})
        [(title, edits)] = self.get_fixes("%new =").items()
        self.assertRegex(title, r"^Move tensor.extract at line 8 and 1 other op before .* \(saves 8 B copied")
        self.assertEqual(self.apply(edits), [])
        self.assertNotIn("memref.copy", self.show()["text"])

    def test_read_is_not_moved_without_a_saving_or_with_effects(self):
        call = (
            LATE_READ.replace(
                "tensor.extract %t[%j] : tensor<2xf32>", "call @log(%t) : (tensor<2xf32>) -> f32"
            ).replace("arith.muli %i, %i : index", "call @tick() : () -> index")
            + "func.func private @tick() -> index\n"
            + 'func.func private @log(tensor<2xf32> {bufferization.access = "read"}) -> f32'
        )
        for text in (UPDATE, call):
            self.assertEqual([found["code"] for found in self.open(text)], ["conflict"])
            self.assertEqual(self.get_fixes("%new ="), {})

    def test_fix_makes_an_argument_writable(self):
        self.open(READ_ONLY)
        self.assertEqual(len(self.get_hints()), 1)
        [(title, edits)] = self.get_fixes("%u =").items()
        self.assertIn("changes the ABI: @f overwrites its argument %t", title)
        self.assertEqual(self.apply(edits), [])
        self.assertEqual(self.get_hints(), [])

    def test_fix_corrects_an_op_name(self):
        self.open(BOTH_RETURNED.replace("arith.negf", "arith.neggf"))
        self.assertEqual(
            [found["code"] for found in self.apply(self.get_fixes("%c =")["Change to arith.negf"])], ["conflict"]
        )

    def test_command_shows_the_bufferized_module(self):
        self.open(UPDATE)
        [action] = self.call("codeAction", range=self.get_range("return"), context={"diagnostics": []})
        shown = self.editor.call("workspace/executeCommand", action["command"])
        request = self.editor.wait_for(lambda message: message.get("method") == "window/showDocument")
        self.editor.send(id=request["id"], result={"success": True})
        path = pathlib.Path(urllib.parse.unquote(urllib.parse.urlparse(request["params"]["uri"]).path))
        self.assertEqual((path.name, path.read_text()), ("model.bufferized.mlir", shown["text"]))
        self.assertIn("memref.copy", shown["text"])
        self.assertEqual(self.show("default")["text"], compile_locally(UPDATE))
        self.edit("return", "nonsense")
        self.assertRaisesRegex(RuntimeError, "cannot bufferize: .*nonsense", self.show)
        self.assertEqual(self.editor.close(), 0)
        self.assertFalse(path.parent.exists())

    def test_op_models(self):
        self.start("-p", "upstream", "--op-models", EXAMPLES / "dsp.json", *self.get_server_flags())
        [conflict] = self.open((EXAMPLES / "echo.mlir").read_text())
        self.assertEqual(conflict["range"], self.get_range("«dsp.scale» %loud"))
        self.assertIn("%soft : tensor<4xf32>", self.request_hover("«%soft» ="))


class InUtf8(Features):
    encoding = "utf-8"


class ThroughDaemon(Features):
    @classmethod
    def setUpClass(cls):
        cls.daemon = cls.enterClassContext(Daemon(token=TOKEN))

    def get_server_flags(self):
        return ["--server", self.daemon.url, "--token-file", self.daemon.directory / "token"]

    def test_daemon_does_the_work(self):
        self.open(UPDATE)
        self.daemon.wait_for_log("/v1/compile")


class Settings(EditorTest):
    def test_default_pipeline(self):
        self.open(READ_ONLY)
        self.assertIn("copy 32 B", self.get_hints()[0]["label"])
        self.assertIn("out of place", self.request_hover("«%u» ="))

    def test_hover_says_when_there_is_no_decision_or_buffer(self):
        text = (
            "func.func @f() -> tensor<2xi8> {"
            " %c = arith.constant dense<[1, 2]> : tensor<2xi8> return %c : tensor<2xi8> }"
        )
        for pipeline, expected in (("upstream", "**Buffer**: none is allocated"), ("none", "**Decision**: none")):
            self.start("--pipeline", pipeline)
            self.open(text)
            self.assertIn(expected, self.request_hover("«%c» ="))

    def test_wrong_pipeline_is_a_diagnostic(self):
        self.start("--pipeline", "nonsense")
        self.assertIn("nonsense", self.open(UPDATE)[0]["message"])

    def test_daemon_that_is_down_is_an_error_until_it_is_back(self):
        with Daemon() as daemon:
            link = daemon.directory / "link.sock"
            self.start("--server", f"unix:{link}", "--pipeline", "upstream")
            [error] = self.open(BOTH_RETURNED)
            self.assertIn("link.sock", error["message"])
            self.assertEqual(self.call_at("definition", "into «%t»")["range"], self.get_range("«%t» ="))
            link.symlink_to(daemon.socket)
            self.editor.send(method="textDocument/didSave", params={"textDocument": {"uri": URI}})
            self.assertEqual(self.editor.wait_for_diagnostics()[0]["code"], "conflict")

    def test_benchmark_runs_and_rejects_a_broken_file(self):
        self.assertGreater(measure_editing(BIN / "bufd-lsp", UPDATE, edits=1).diagnostics, 0)
        self.assertRaisesRegex(RuntimeError, "does not compile", measure_editing, BIN / "bufd-lsp", "%a = b")
