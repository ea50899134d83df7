"""MLIR bytecode through HTTP, batches and bufctl."""

import base64
import itertools
import json
import random
import subprocess
import unittest

import modules
from daemons import BIN, ROOT, ServiceTest

EXAMPLES = ROOT / "docs/examples"


def run_binary(program, *arguments, data=b""):
    return subprocess.run([BIN / program, *arguments], input=data, stdout=subprocess.PIPE, check=True).stdout


class Bytecode(ServiceTest):
    def setUp(self):
        super().setUp()
        self.bytecode = run_binary("bufd-opt", "--emit-bytecode", data=modules.build_conflict().encode())
        self.expected = run_binary("bufd-opt", "-p", "default", "--emit-bytecode", data=self.bytecode)

    def test_a_body_may_be_bytecode(self):
        reply = self.start().post(self.bytecode, "/v1/compile?output=bytecode")
        self.assertEqual((reply.headers["Content-Type"], reply.body), ("application/octet-stream", self.expected))

    def test_json_has_bytecode_in_base64(self):
        encoded = base64.b64encode(self.bytecode).decode()
        requests = [
            {"module": encoded, "output": "bytecode", "bytecode_version": 6},
            {"module": encoded[:40]},
            {"module": encoded + "!"},
        ]
        reply = self.start().post("\n".join(map(json.dumps, requests)), "/v1/batch")
        compiled, truncated, malformed = sorted(map(json.loads, reply.body.splitlines()), key=lambda item: item["item"])
        self.assertEqual(compiled["module"], base64.b64encode(self.expected).decode())
        self.assertEqual(truncated["diagnostics"][0]["code"], "bad-bytecode")
        self.assertIn(f"the byte 0x21 at offset {len(encoded)}", malformed["diagnostics"][0]["message"])

    def test_bufctl_reads_and_writes_bytecode(self):
        directory, daemon = self.make_directory(), self.start()
        (directory / "model.mlirbc").write_bytes(self.bytecode)
        for flags in ([], ["--server", daemon.url]):
            self.assertEqual(
                run_binary("bufctl", "compile", *flags, "--emit=bytecode", data=self.bytecode), self.expected
            )
            run_binary("bufctl", "batch", *flags, "--emit=bytecode", "-o", directory / "out", directory)
            self.assertEqual((directory / "out/model.mlirbc").read_bytes(), self.expected)

    def test_weights_pass_through_without_a_copy_in_the_job(self):
        size = 8 << 20
        text = f"""func.func @f() -> (tensor<{size}xi8>, tensor<{size}xi8>) {{
          %0 = arith.constant dense<"0x{random.Random(0).randbytes(size).hex()}"> : tensor<{size}xi8>
          %1 = arith.constant dense<"0x{random.Random(1).randbytes(size).hex()}"> : tensor<{size}xi8>
          return %0, %1 : tensor<{size}xi8>, tensor<{size}xi8>
        }}"""
        directory, daemon = self.make_directory(), self.start(job_memory_mb=7)
        model = directory / "model.mlirbc"
        model.write_bytes(run_binary("bufd-opt", "--emit-bytecode", data=text.encode()))
        expected = run_binary("bufd-opt", "-p", "default", "--emit-bytecode", model)
        for index, flags in enumerate((["--job-memory-mb=7"], ["--server", daemon.url])):
            run_binary("bufctl", "batch", *flags, "--emit=bytecode", "-o", directory / f"out/{index}", model)
            self.assertTrue(next((directory / f"out/{index}").rglob("*.mlirbc")).read_bytes() == expected)
            self.assertTrue(run_binary("bufctl", "compile", *flags, "--emit=bytecode", model) == expected)

    def test_either_module_of_a_check_may_be_bytecode(self):
        directory = self.make_directory()
        texts = (run_binary("bufd-opt", data=data) for data in (self.bytecode, self.expected))
        for name, data in zip(
            ("in.mlir", "out.mlir", "in.mlirbc", "out.mlirbc"), (*texts, self.bytecode, self.expected)
        ):
            (directory / name).write_bytes(data)
        for source, output in itertools.product(("in.mlir", "in.mlirbc"), ("out.mlir", "out.mlirbc")):
            self.assertIn(b": passed", run_binary("bufctl", "check", directory / source, directory / output))

    def test_json_has_the_output_of_a_check_in_base64(self):
        module, output = (base64.b64encode(data).decode() for data in (self.bytecode, self.expected))
        reply = self.start().post_json({"module": module, "check_output": output})
        self.assertEqual(reply.json["report"]["check"]["status"], "passed")

    def test_an_explanation_has_the_locations_of_the_ops(self):
        source = EXAMPLES / "update.mlir"
        text = run_binary("bufctl", "explain", data=run_binary("bufd-opt", "--emit-bytecode", source)).decode()
        self.assertIn(f"<stdin>: {source}:2:10: 32 B copied", text)
        self.assertIn(f"tensor.extract is still read here: {source}:3:10\n", text)
        self.assertNotIn("?", text)


if __name__ == "__main__":
    unittest.main()
