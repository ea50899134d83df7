"""Compressed request and response bodies."""

import gzip
import http.server
import json
import subprocess
import threading

from daemons import ServiceTest, compile_locally, run_program

MB = 2**20
MODULE = "".join(f"func.func private @function_{index}(tensor<{index}xf32>)\n" for index in range(40000)).encode()


def compress_body(coding: str, data: bytes) -> bytes:
    if coding == "gzip":
        return gzip.compress(data, 1)
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


def decompress_body(coding: str, data: bytes) -> bytes:
    if coding == "gzip":
        return gzip.decompress(data)
    return subprocess.run(["zstd", "-dc"], input=data, capture_output=True, check=True).stdout


class Compression(ServiceTest):
    def test_each_coding_gives_the_plain_result_and_shares_its_cache_entry(self):
        daemon = self.start()
        expected = daemon.post(MODULE)
        self.assertIsNone(expected.headers.get("Content-Encoding"))
        for coding in ("zstd", "gzip"):
            two_frames = compress_body(coding, MODULE[:1000]) + compress_body(coding, MODULE[1000:])
            reply = daemon.post(two_frames, headers={"Content-Encoding": coding, "Accept-Encoding": coding})
            self.assertEqual((reply.headers["X-Bufd-Cache"], reply.headers["Content-Encoding"]), ("hit", coding))
            self.assertEqual(decompress_body(coding, reply.body), expected.body)

    def test_quality_values_select_the_coding(self):
        daemon = self.start()
        for accepted, expected in (("gzip, zstd", "zstd"), ("zstd;q=0.5, gzip", "gzip"), ("gzip;q=0, br", None)):
            reply = daemon.post(MODULE, headers={"Accept-Encoding": accepted})
            self.assertEqual(reply.headers.get("Content-Encoding"), expected)

    def test_a_batch_is_compressed_in_both_directions(self):
        daemon = self.start()
        lines = "".join(json.dumps({"id": index, "module": "module {}"}) + "\n" for index in range(50)).encode()
        for coding in ("zstd", "gzip"):
            headers = {"Content-Encoding": coding, "Accept-Encoding": coding}
            reply = daemon.post(compress_body(coding, lines), "/v1/batch", headers=headers)
            ids = [json.loads(line)["id"] for line in decompress_body(coding, reply.body).splitlines()]
            self.assertEqual(sorted(ids), list(range(50)))

    def test_the_decompressed_size_has_the_same_limit(self):
        daemon = self.start(max_body_mb=3)
        for coding in ("zstd", "gzip"):
            headers = {"Content-Encoding": coding}
            self.assertEqual(
                daemon.post(compress_body(coding, b"module {}".ljust(3 * MB)), headers=headers).status, 200
            )
            reply = daemon.post(compress_body(coding, b"module {}".ljust(3 * MB + 1)), headers=headers)
            self.assert_rejected_with(reply, 413, "max_body_mb is 3")
        self.assertEqual(daemon.get_metric("bufd_memory_used_bytes"), 0)

    def test_an_invalid_stream_is_rejected(self):
        daemon = self.start()
        for coding in ("zstd", "gzip"):
            valid = compress_body(coding, MODULE)
            for body in (valid[:-1], valid[: len(valid) // 2], valid + b"trailing bytes", b"module {}"):
                reply = daemon.post(body, headers={"Content-Encoding": coding})
                self.assert_rejected_with(reply, 400, f"not valid {coding} near offset")
        self.assert_rejected_with(daemon.post("x", headers={"Content-Encoding": "gzip, zstd"}), 415, "gzip, zstd")
        self.assert_serves(daemon)

    def test_bufctl_compresses_over_tcp(self):
        daemon = self.start()
        path = self.make_directory() / "model.mlir"
        path.write_bytes(MODULE)
        result = run_program("bufctl", "compile", "--server", f"127.0.0.1:{daemon.port}", path)
        self.assertEqual(result.stdout, compile_locally(MODULE.decode()))
        self.assertLess(daemon.get_metric("bufd_received_bytes_total"), len(MODULE) / 4)

    def test_bufctl_sends_plain_bytes_after_status_415(self):
        codings = []

        class Handler(http.server.BaseHTTPRequestHandler):
            def log_message(self, *_):
                pass

            def do_POST(self):
                codings.append(self.headers["Content-Encoding"])
                body = self.rfile.read(int(self.headers["Content-Length"]))
                self.send_response(415 if codings[-1] else 200)
                self.send_header("Content-Type", "application/x-bufd-parts")
                self.send_header("X-Bufd-Parts", f"{len(body)},0,0")
                self.end_headers()
                self.wfile.write(body)

        server = self.enterContext(http.server.HTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.shutdown)
        path = self.make_directory() / "model.mlir"
        path.write_bytes(MODULE)
        result = run_program("bufctl", "compile", "--server", f"127.0.0.1:{server.server_port}", path)
        self.assertEqual((codings, result.stdout), (["zstd", None], MODULE.decode()))
