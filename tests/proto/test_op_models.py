"""Invalid models get clear errors, and what a valid one declares has its effect."""

import json
import re
import subprocess
import sys
import tempfile
import unittest

from tools import BUILD, EXAMPLES, ROOT, run_opt, run_program, create_validator

SCHEMA = create_validator(ROOT / "proto/schemas/op-models.json")
T = "tensor<4xf32>"
YIELD = {"name": "my.yield", "traits": ["terminator"], "operands": [{"name": "values", "arity": "variadic"}]}


def compile_with(ops, text="", *flags):
    with tempfile.NamedTemporaryFile("w") as file:
        json.dump({"version": 1, "ops": ops}, file)
        file.flush()
        return run_program("bufd-opt", f"--op-models={file.name}", "--verify-each", *flags, text=text)


def build_model(operands=(), results=(), **more):
    named = {
        key: [{"name": f"{key[0]}{n}", **port} for n, port in enumerate(ports)]
        for key, ports in [("operands", operands), ("results", results)]
    }
    return {"name": "my.op", "other_effects": "none", **named, **more}


class WrongModels(unittest.TestCase):
    def test_the_schema_takes_our_models(self):
        for file in [EXAMPLES / "dsp.json", ROOT / "tests/proto/equivalent_op_models.json"]:
            SCHEMA.validate(json.loads(file.read_text()))

    def test_each_fault_is_named_at_its_pointer(self):
        many = {"arity": "variadic"}
        body = [{"name": "body", "terminator": "my.yield"}]
        for op, pointer, words in [
            (build_model(name="op"), "/name", "dialect"),
            (build_model(name="tensor.insert"), "/name", "built in"),
            (build_model(flov="loop"), "/flov", "did you mean 'flow'"),
            (build_model([{"access": "reed"}]), "/operands/0/access", "did you mean 'read'"),
            (build_model([{}, {"name": "o0"}]), "/operands/1/name", "taken"),
            (build_model([{"like": "o0"}]), "/operands/0/like", "itself"),
            (build_model([{"effects": ["free"]}]), "/operands/0/effects", "memref"),
            (build_model([{"type": "tensor"}]), "", "buffer_form"),
            (build_model([{}, {"like": "o0"}]), "", "layout"),
            (build_model([{}] * 33), "/operands", "at most 32"),
            (build_model([{}], [{"destination": "o0", "buffer": "new"}]), "/results/0", "only one"),
            (build_model([{}], [{"destination": "o0"}] * 2), "/results/1/destination", "already shares"),
            (build_model([{}], [{"destination": "o0"}, {}]), "/results/1", "last"),
            (build_model([{}, {}], [{"view_of": "o1"}]), "/results/0/view_of", "first operand"),
            (build_model([{}], syntax="$o1 attr-dict"), "/syntax", "o1"),
            (build_model([{}], syntax="( $o0 attr-dict"), "/syntax", ""),
            (build_model(slice="insert"), "/slice", "destination"),
            (build_model(buffer_form="my.other"), "/buffer_form", "no model of 'my.other'"),
            (build_model(buffer_form="my.yield"), "/buffer_form", "the same operands"),
            (build_model(flow="loop"), "/flow", "region"),
            (build_model([{}], [many], flow="loop", regions=body), "/flow", "initial values"),
            (build_model([many], [many], flow="loop", regions=[{"name": "body"}]), "/regions/0", "terminator"),
            (
                build_model(regions=[{"name": "body", "terminator": "my.op"}]),
                "/regions/0/terminator",
                "lacks the trait",
            ),
        ]:
            with self.subTest(words or pointer):
                done = compile_with([op, YIELD])
                self.assertEqual(done.returncode, 2)
                self.assertIn(f":/ops/0{pointer}: ", done.stderr)
                self.assertIn(words, done.stderr)

    def test_ops_are_verified_against_their_model(self):
        for op, results, words in [
            (build_model([{}], [{"destination": "o0"}]), "()", "one 'r0' result for each tensor"),
            (build_model([{}], [{"destination": "o0"}]), "tensor<5xf32>", "type of its destination"),
            (build_model([{}], [{"view_of": "o0"}]), "f32", "both must be tensors"),
            (build_model([{}], [{}]), T, "must give that result"),
            (build_model([{}], attributes=[{"name": "size", "kind": "i64"}]), "()", "requires attribute 'size'"),
        ]:
            with self.subTest(words):
                done = compile_with([op], f'func.func @f(%t: {T}) {{ "my.op"(%t) : ({T}) -> {results}\nreturn }}')
                self.assertEqual(done.returncode, 1)
                self.assertIn(words, done.stderr)


class Meaning(unittest.TestCase):
    def count_memory_ops(self, op, body, *more):
        """Of allocations, copies and frees."""
        text = f"func.func @f(%t: {T}, %i: index, %v: f32) -> f32 {{\n{body}\nreturn %x : f32 }}"
        done = compile_with([op, *more], text, "-p", "upstream")
        self.assertEqual(done.returncode, 0, done.stderr)
        return tuple(done.stdout.count(f"memref.{name}") for name in ["alloc", "copy", "dealloc"])

    def test_access_decides_what_a_conflict_costs(self):
        body = f'%u = "my.op"(%t) : ({T}) -> {T}\n%x = tensor.extract %t[%i] : {T}'
        for access, expected in [("read-write", (1, 1, 1)), ("write", (1, 0, 1)), ("read", (0, 0, 0))]:
            with self.subTest(access):
                op = build_model([{"access": access}], [{"destination": "o0"}], other_effects="observable")
                self.assertEqual(self.count_memory_ops(op, body), expected)

    def test_in_place_turns_a_conflict_into_an_error(self):
        text = f'func.func @f(%t: {T}) -> {T} {{ %u = "my.op"(%t) : ({T}) -> {T}\nreturn %t : {T} }}'
        done = compile_with([build_model([{"in_place": True}], [{"destination": "o0"}])], text, "-p", "upstream")
        self.assertEqual(done.returncode, 1)

    def test_elementwise_operands_share_a_buffer(self):
        body = f'%u = "my.op"(%t, %t) : ({T}, {T}) -> {T}\n%x = tensor.extract %u[%i] : {T}'
        for elementwise, expected in [(True, (0, 0, 0)), (False, (1, 0, 1))]:
            operands = [{"access": access, "elementwise": elementwise} for access in ["read", "write"]]
            self.assertEqual(self.count_memory_ops(build_model(operands, [{"destination": "o1"}]), body), expected)

    def test_who_owns_a_result(self):
        body = (
            f'%r = "my.op"() : () -> {T}\n%u = tensor.insert %v into %r[%i] : {T}\n' f"%x = tensor.extract %u[%i] : {T}"
        )
        for buffer, expected in [("new", (0, 0, 1)), ("stack", (0, 0, 0)), ("borrowed", (1, 1, 1))]:
            with self.subTest(buffer):
                self.assertEqual(self.count_memory_ops(build_model([], [{"buffer": buffer}]), body), expected)

    def test_contiguous_copies_a_strided_buffer(self):
        body = f'%x = "my.op"(%t) : ({T}) -> f32'
        for contiguous, expected in [(True, (1, 1, 1)), (False, (0, 0, 0))]:
            self.assertEqual(
                self.count_memory_ops(build_model([{"access": "read", "contiguous": contiguous}], [{}]), body), expected
            )

    def test_a_tile_is_updated_in_place(self):
        lists = " ".join(
            f"custom<DynamicIndexList>(${name}, $static_{name})" for name in ["offsets", "sizes", "strides"]
        )
        take = build_model(
            [{"access": "none"}],
            [{"view_of": "o0"}],
            name="my.take",
            slice="extract",
            syntax=f"$o0 {lists} attr-dict `:` type($o0) `to` type($r0)",
        )
        put = build_model(
            [{"access": "read"}, {}],
            [{"destination": "o1"}],
            name="my.put",
            slice="insert",
            syntax=f"$o0 `into` $o1 {lists} attr-dict `:` type($o0) `,` type($o1) (`->` type($r0)^)?",
        )
        body = (
            f"%s = my.take %t [%i] [2] [1] : {T} to tensor<2xf32>\n"
            "%u = tensor.insert %v into %s[%i] : tensor<2xf32>\n"
            f"%w = my.put %u into %t [%i] [2] [1] : tensor<2xf32>, {T} -> {T}\n%x = tensor.extract %w[%i] : {T}"
        )
        self.assertEqual(self.count_memory_ops(take, body, put), (0, 0, 0))

    def test_a_region_is_never_printed_where_it_would_read_as_attributes(self):
        op = build_model(regions=[{"name": "body", "terminator": "my.yield"}], syntax="attr-dict $body")
        printed = compile_with([YIELD, op], '"my.op"() ({ "my.yield"() : () -> () }) : () -> ()').stdout
        self.assertIn("my.op", printed)
        self.assertEqual(compile_with([YIELD, op], printed).stdout, printed)

    def test_other_effects_decide_whether_an_unused_op_stays(self):
        for effects, stays in [("none", False), ("observable", True), ("unknown", True)]:
            op = build_model([], [{}], other_effects=effects)
            done = compile_with([op], '%x = "my.op"() : () -> f32', "--canonicalize")
            self.assertEqual("my.op" in done.stdout, stays)


class WorkedExample(unittest.TestCase):
    """The example of docs/op-models.md, with its ops written out on buffers afterwards, runs on the checking heap."""

    MAIN = """
        func.func @main() {
          %gain = arith.constant 0.5 : f32
          call @echo(%gain) : (f32) -> ()
          return
        }"""
    LOWERINGS = {
        r"(%\w+) = dsp.capture : (.*)": r"\1 = memref.alloc() : \2 %eight = arith.constant 8.0 : f32 "
        r"linalg.fill ins(%eight : f32) outs(\1 : \2)",
        r"dsp.scale (%\w+) by (%\w+) into (%\w+) : (.*), (.*)": r"affine.for %i = 0 to 4 { "
        r"%x = affine.load \1[%i] : \4 %y = arith.mulf %x, \2 : f32 "
        r"affine.store %y, \3[%i] : \5 }",
        r"dsp.play (%\w+) : (.*)": r"affine.for %i = 3 to 4 { %x = affine.load \1[%i] : \2 vector.print %x : f32 }",
    }

    def test_it_plays_the_right_samples(self):
        for pipeline in ["upstream", "default", "compact"]:
            text = run_opt(
                "--op-models=dsp.json", "-p", pipeline, text=(EXAMPLES / "echo.mlir").read_text() + self.MAIN
            )
            for pattern, lowering in self.LOWERINGS.items():
                text = re.sub(pattern, lowering, text)
            with self.subTest(pipeline), tempfile.TemporaryDirectory() as directory:
                with open(f"{directory}/echo.mlir", "w") as file:
                    file.write("// EXPECT: 8 2\n" + text)
                subprocess.run(
                    [
                        sys.executable,
                        ROOT / "tests/run-programs",
                        "--opt",
                        BUILD / "bin/bufd-opt",
                        "--passes=--cse",
                        "--save",
                        directory,
                        file.name,
                    ],
                    check=True,
                )


if __name__ == "__main__":
    unittest.main()
