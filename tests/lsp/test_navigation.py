"""Definition, references and the outline. In the texts, ‹1› marks definition 1 and ⟨1⟩ each of its uses."""

import re

from editing import ROOT, EditorTest

NAME = r'[%^@#!]?"[^"]*"|[%^@#!][\w.$-]+(?:#\d+)?'


def format_outline(symbols):
    return [
        (each["name"], format_outline(each["children"])) if each.get("children") else each["name"] for each in symbols
    ]


class Navigation(EditorTest):
    def check(self, marked):
        self.open(re.sub(r"[‹⟨]\d+[›⟩]", "", marked))
        definitions, uses, removed = {}, {}, 0
        for mark in re.finditer(rf"([‹⟨])(\d+)[›⟩](?=({NAME}))", marked):
            start = mark.start() - removed
            removed += len(mark[0])
            anchor = self.make_range(start, start + len(mark[3]))
            if mark[1] == "‹":
                definitions[mark[2]] = anchor
            else:
                uses.setdefault(mark[2], []).append(anchor)
        self.assertTrue(definitions)
        for number, definition in definitions.items():
            everywhere = [definition, *uses.get(number, [])]
            for anchor in everywhere:
                with self.subTest(number=number, anchor=anchor):
                    self.assertEqual(self.call("definition", position=anchor["start"])["range"], definition)
                    found = self.call("references", position=anchor["start"], context={"includeDeclaration": True})
                    self.assertEqual([location["range"] for location in found], everywhere)

    def test_values_keep_to_their_regions(self):
        self.check(
            """
            ‹9›#map = affine_map<(d0) -> (d0)>
            ‹10›!row = tensor<4xf32>
            func.func @f(‹1›%t: ⟨10⟩!row {bufferization.writable = true}, ‹2›%n: index) attributes {a = "%t"} {
              // %t in a comment
              ‹3›%r:2 = scf.for ‹4›%i = ⟨2⟩%n to ⟨2⟩%n step ⟨2⟩%n iter_args(‹5›%a = ⟨1⟩%t, ‹6›%b = ⟨1⟩%t) -> (T, T) {
                ‹7›%r = affine.apply ⟨9⟩#map(⟨4⟩%i)
                scf.yield ⟨6⟩%b, ⟨5⟩%a, ⟨7⟩%r : T, T
              }
              affine.for ‹8›%i = max ⟨9⟩#map(⟨2⟩%n) to 4 { vector.print ⟨8⟩%i : index }
              return ⟨3⟩%r#1 : T
            }
            func.func private @declared(‹11›%t: f32)
            func.func @g(‹12›%t: f32) { return ⟨12⟩%t : f32 }"""
        )

    def test_each_way_to_declare_region_arguments(self):
        self.check(
            """
            func.func @f(‹1›%t: T, ‹2›%n: index) {
              scf.forall (‹3›%i, ‹4›%j) in (⟨2⟩%n, 4) shared_outs(‹5›%o = ⟨1⟩%t) -> (T) { a.b ⟨3⟩%i, ⟨4⟩%j, ⟨5⟩%o }
              scf.parallel (‹6›%i) = (⟨2⟩%n) to (⟨2⟩%n) step (⟨2⟩%n) { a.b ⟨6⟩%i }
              ‹7›%x, ‹8›%y = scf.while (‹9›%i = ⟨2⟩%n) : (index) -> index {
                scf.condition(⟨9⟩%i) ⟨9⟩%i : index
              } do {
              ^bb0(‹10›%i: index):
                scf.yield ⟨10⟩%i : index
              }
              linalg.reduce ins(⟨1⟩%t : T) outs(⟨7⟩%x : T) dimensions = [0] (‹11›%i: f32, ‹12›%j: f32) {
                linalg.yield ⟨11⟩%i, ⟨12⟩%j : f32
              }
              "a.b"(⟨8⟩%y) ({ ^bb0(‹13›%i: f32): "a.c"(⟨13⟩%i) : (f32) -> () }, {
                ‹14›%i = "a.d"() <{unit}> : () -> f32
                "a.c"(⟨14⟩%i) : (f32) -> ()
              }) : (T) -> ()
            }"""
        )

    def test_blocks_and_forward_references(self):
        self.check(
            """
            func.func @f(‹1›%c: i1) {
              cf.br ⟨2⟩^second
            ‹3›^first(‹4›%a: i1):
              scf.execute_region { cf.br ⟨6⟩^first  ‹6›^first: scf.yield }
              cf.cond_br ⟨5⟩%late, ⟨3⟩^first(⟨4⟩%a : i1),
                ⟨2⟩^second
            ‹2›^second:
              ‹5›%late = arith.xori ⟨1⟩%c, ⟨1⟩%c : i1
              cf.br ⟨3⟩^first(⟨5⟩%late : i1)
            }"""
        )

    def test_symbols(self):
        self.check(
            """
            memref.global "private" constant ‹1›@weights : memref<4xf32>
            func.func ‹2›@f() {
              %0 = memref.get_global ⟨1⟩@weights : memref<4xf32>
              call ⟨3⟩@"a b"() {other = ⟨4⟩@inner::⟨5⟩@f} : () -> ()
              call ⟨2⟩@"f"() : () -> ()
            }
            "func.func"() <{sym_name = ‹3›"a b"}> ({}) : () -> ()
            module ‹4›@inner {
              func.func @g() { call ⟨5⟩@f() : () -> () }
              func.func private ‹5›@f()
            }
            // -----
            func.func ‹6›@f() { call ⟨6⟩@f() : () -> () }"""
        )

    def test_half_typed_file(self):
        self.check(
            """
            func.func @f(‹1›%a: f32 {
              ‹2›%b = arith.addf ⟨1⟩%a,
              ‹3›%c = "a.b"(⟨2⟩%b, "unclosed
              ‹4›%d =
              ‹5›%e = tensor.extract ⟨3⟩%c[⟨4⟩%d
              scf.if ⟨5⟩%e {
            func.func @g(‹6›%b: f32) {
              return ⟨6⟩%b, %c"""
        )
        self.assertIsNone(self.call_at("definition", "return %b, «%c»"))

    def test_outline(self):
        self.open(
            """#map = affine_map<() -> ()>
                     module @m {
                       func.func @f(%a: i1) {
                         %x, %y = scf.if %a { %inner = a.b }
                         scf.for %i = %x to %y { }
                       ^next(%b: i1):
                         %z = a.b
                       }
                       func.func private @g()
                     }"""
        )
        symbols = self.call("documentSymbol")
        self.assertEqual(
            format_outline(symbols),
            ["#map", ("@m", [("@f", ["%a", "%x", ("%y", ["%inner"]), "%i", ("^next", ["%b", "%z"])]), "@g"])],
        )
        declaration = symbols[1]["children"][1]
        self.assertEqual((declaration["kind"], declaration["range"]), (12, self.get_range("func.func private @g()")))

    def test_uses_in_the_execution_tests_find_their_definitions(self):
        paths = sorted((ROOT / "tests/execution").rglob("*.mlir"))[::8]
        self.assertTrue(paths)
        for path in paths:
            self.open(re.sub(r"//.*", "", path.read_text()))
            for name in list(re.finditer(r"[%^@]\w+", self.text))[::3]:
                self.assertIsNotNone(self.call("definition", position=self.get_position(name.start())), (path, name))
