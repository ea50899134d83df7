"""No client loses or corrupts a file, whatever the syntax of its paths and the state of its descriptors."""

import itertools
import json
import os
import pathlib
import signal
import subprocess

import modules
from daemons import BIN, TOKEN, ServiceTest, compile_locally, run_program, wait_until

BYTE_ORDER_MARK = b"\xef\xbb\xbf"
COMPILE_COMMANDS = ["bufd-opt -p default", "bufctl compile"]
OUTPUT_OPTIONS = [
    *(f"{command} {flags}" for command in COMPILE_COMMANDS for flags in ("-o", "--emit=none --report")),
    "bufctl explain -o",
]


class FileTest(ServiceTest):
    def setUp(self) -> None:
        self.directory: pathlib.Path = self.make_directory()
        self.write_file("models/a.mlir", modules.build_conflict(1))
        self.write_file("ops.json", modules.build_op_models("read"))

    def write_file(self, name: str, contents: str | bytes) -> pathlib.Path:
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def read_file(self, name: str) -> str:
        return (self.directory / name).read_text()

    def read_tree(self) -> dict[pathlib.Path, bytes]:
        return {path: path.read_bytes() for path in self.directory.rglob("*") if path.is_file()}

    def run_shell(self, command: str, expected_status: int = 0) -> subprocess.CompletedProcess[str]:
        result = subprocess.run(
            ["bash", "-c", command],
            cwd=self.directory,
            capture_output=True,
            text=True,
            stdin=subprocess.DEVNULL,
            env={**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}"},
        )
        self.assertEqual(result.returncode, expected_status, f"{command}\n{result.stderr}")
        return result

    def assert_rejected(self, command: str, message: str) -> None:
        with self.subTest(command):
            tree = self.read_tree()
            self.assertIn(message, self.run_shell(command, 2).stderr)
            self.assertEqual(self.read_tree(), tree)


class Collisions(FileTest):
    def test_no_syntax_of_the_output_directory_overwrites_inputs(self) -> None:
        (self.directory / "link").symlink_to("models")
        (self.directory / "dangling").symlink_to("absent/../models")
        for output in ["build/../models", "a/b/../.././models/", "link", "build/../link", "dangling", "$PWD/x/../link"]:
            self.assert_rejected(f"bufctl batch -o {output} models", "would overwrite the input models/a.mlir")

    def test_links_in_the_output_tree(self) -> None:
        for name in ("in/x/a.mlir", "in/y/a.mlir"):
            self.write_file(name, modules.build_conflict())
        for command in [
            "mkdir -p out/x; ln -s x out/y",
            "mkdir out; ln -s x out/y",
            "mkdir -p out/x out/y; ln -s ../x/a.mlir out/y/a.mlir",
            "mkdir -p out/x out/y; ln -s ../x/a.mlir.report.json out/y/a.mlir",
        ]:
            self.run_shell(f"rm -rf out; {command}")
            self.assert_rejected("bufctl batch --reports -o out in", "would both be written")

    def test_hard_links_are_separate_outputs(self) -> None:
        self.run_shell("mkdir out; ln models/a.mlir out/a.mlir; bufctl batch -o out models")
        self.assertEqual(self.read_file("models/a.mlir"), modules.build_conflict(1))
        self.assertEqual(self.read_file("out/a.mlir"), compile_locally(modules.build_conflict(1)))
        self.run_shell("ln models/a.mlir copy")
        self.assert_rejected("bufctl batch -o x/../models models", "would overwrite")

    def test_an_output_directory_among_the_inputs_is_skipped(self) -> None:
        for _ in range(2):
            self.assertIn("1 compiled", self.run_shell("bufctl batch -o absent/../models/out models").stderr)

    def test_only_the_compiled_module_may_replace_its_input(self) -> None:
        for command in [*(f"{command} --report" for command in COMPILE_COMMANDS), "bufctl explain -o"]:
            self.assert_rejected(f"{command} ./models/a.mlir models/a.mlir", "would overwrite the input")
            self.assert_rejected(f"{command} models/a.mlir <models/a.mlir", "would overwrite the input <stdin>")
        for command in COMPILE_COMMANDS:
            self.write_file("b.mlir", modules.build_conflict())
            self.run_shell(f"{command} b.mlir -o b.mlir")
            self.assertEqual(self.read_file("b.mlir"), compile_locally(modules.build_conflict()))

    def test_files_that_flags_name_are_inputs(self) -> None:
        self.write_file("ops.mlir", modules.build_conflict())
        self.write_file("token", TOKEN)
        self.write_file("flags", "models/a.mlir")
        for command in [*(f"{option} ./ops.json" for option in OUTPUT_OPTIONS), "bufctl batch --emit=json -o ."]:
            self.assert_rejected(f"{command} --op-models ops.json ops.mlir", "would overwrite the input ops.json")
        self.assert_rejected("bufctl compile --token-file token -o token ops.mlir", "would overwrite the input token")
        self.assert_rejected("bufd-opt @flags -o flags", "would overwrite the input flags")

    def test_the_module_and_the_report_need_separate_files(self) -> None:
        self.write_file("log", "old")
        for command, flags in itertools.product(COMPILE_COMMANDS, ["-o out --report ./out", "--report log >>log"]):
            self.assert_rejected(f"{command} models/a.mlir {flags}", "would both be written")


class Outputs(FileTest):
    def test_emit_none_writes_no_module(self) -> None:
        self.write_file("out/a.mlir", "old")
        for command in [
            *(f"{command} models/a.mlir -o out/a.mlir" for command in COMPILE_COMMANDS),
            "bufctl batch -o out models",
            "bufctl batch --reports -o out models",
        ]:
            self.run_shell(f"{command} --emit none")
            self.assertEqual(self.read_file("out/a.mlir"), "old", command)
        self.assertEqual(json.loads(self.read_file("out/a.mlir.report.json"))["stats"]["allocs"], 1)

    def test_a_dangling_link_stays_and_its_target_is_created(self) -> None:
        for option in OUTPUT_OPTIONS:
            expected = self.run_shell(f"{option} - models/a.mlir").stdout
            self.run_shell(
                f"rm -rf out; mkdir out; ln -s next out/link; ln -s target out/next; "
                f"{option} out/link models/a.mlir; test -L out/link -a -L out/next"
            )
            self.assertEqual(self.read_file("out/target"), expected, option)
        self.run_shell("ln -s new/target out/a.mlir; bufctl batch -o out models; test -L out/a.mlir")
        self.assertEqual(self.read_file("out/new/target"), compile_locally(modules.build_conflict(1)))
        self.run_shell("ln -s loop loop; bufd-opt models/a.mlir -o loop", 3)

    def test_a_descriptor_is_appended_to(self) -> None:
        (self.directory / "link").symlink_to("/dev/stdout")
        for option in OUTPUT_OPTIONS:
            expected = self.run_shell(f"{option} - models/a.mlir").stdout
            for output in [
                "/dev/fd/1 >>log",
                "/proc/self/fd/1 >>log",
                "/dev/fd/7 7>>log",
                "link >>log",
                "/dev//stderr 2>>log",
                "/proc/$$/fd/8",
            ]:
                self.run_shell(f"echo before >log; exec 8>>log; {option} {output} models/a.mlir && echo after >>log")
                self.assertEqual(self.read_file("log"), f"before\n{expected}after\n", f"{option} {output}")

    def test_closed_descriptors_put_no_diagnostics_in_outputs(self) -> None:
        for number in range(400):
            self.write_file(f"in/{number}.mlir", modules.build_invalid() if number % 2 else modules.build_conflict())
        expected = compile_locally(modules.build_conflict())
        for redirection in ["2>&-", "<&- >&- 2>&-"]:
            self.run_shell(f"rm -rf out; bufctl batch -j16 -o out in {redirection}", 1)
            self.assertEqual([path.read_text() for path in (self.directory / "out").iterdir()], [expected] * 200)

    def test_a_closed_descriptor_is_never_an_empty_input_or_a_written_output(self) -> None:
        for command in [*COMPILE_COMMANDS, "bufctl explain"]:
            self.assertIn("cannot read", self.run_shell(f"{command} <&-", 1).stderr)
            self.assertIn("cannot write", self.run_shell(f"{command} models/a.mlir >&-", 3).stderr)


class Inputs(FileTest):
    def test_an_input_that_is_truncated_while_mapped_fails_alone(self) -> None:
        text = modules.build_chain(100000)
        for program, *flags in [
            ["bufd-opt", "-p", "default", "-o", "out.mlir"],
            ["bufctl", "explain"],
            ["bufctl", "batch", "-j1", "-o", "out", "models"],
        ]:
            path = self.write_file("large.mlir", text)
            process = self.enterContext(
                subprocess.Popen(
                    [BIN / program, *flags, "large.mlir"], cwd=self.directory, stderr=subprocess.PIPE, text=True
                )
            )

            def truncate_if_mapped() -> bool:
                process.send_signal(signal.SIGSTOP)
                is_mapped = "large.mlir" in pathlib.Path(f"/proc/{process.pid}/maps").read_text()
                if is_mapped:
                    os.truncate(path, 0)
                process.send_signal(signal.SIGCONT)
                return is_mapped

            wait_until(truncate_if_mapped)
            self.assertIn("the file changed while it was being read", process.communicate()[1])
            self.assertEqual(process.returncode, 1)
        self.assertEqual([path.name for path in self.directory.glob("out*/*")], ["a.mlir"])
        self.assertFalse((self.directory / "out.mlir").exists())

    def test_mapped_inputs_around_a_page_boundary(self) -> None:
        for size, command in itertools.product([2**20 - 1, 2**20, 2**20 + 1], COMPILE_COMMANDS):
            self.write_file("padded.mlir", modules.build_conflict().strip().rjust(size))
            self.assertEqual(self.run_shell(f"{command} padded.mlir").stdout, compile_locally(modules.build_conflict()))

    def test_an_input_of_4_gib_is_rejected_unread(self) -> None:
        os.truncate(self.write_file("sparse.mlir", ""), 2**32)
        for command in COMPILE_COMMANDS:
            self.assertIn("smaller than 4 GiB", self.run_shell(f"{command} sparse.mlir", 1).stderr)

    def test_byte_order_marks_and_crlf(self) -> None:
        daemon = self.start(token=TOKEN)
        expected = compile_locally(modules.CUSTOM_OP, "--op-models", self.directory / "ops.json")
        for name, text in [
            ("custom.mlir", modules.CUSTOM_OP),
            ("ops.json", modules.build_op_models("read")),
            ("token", f" {TOKEN} \n"),
            ("flags", "--op-models\nops.json\ncustom.mlir\n"),
        ]:
            self.write_file(name, BYTE_ORDER_MARK + text.replace("\n", "\r\n").encode())
        for command in [
            "bufd-opt -p default @flags",
            f"bufctl compile -s {daemon.url} --token-file token --op-models ops.json custom.mlir",
        ]:
            self.assertEqual(self.run_shell(command).stdout, expected)
        self.assertEqual(run_program("bufd-lsp", "--op-models", self.directory / "ops.json", input="").stderr, "")

    def test_unusable_files_are_named(self) -> None:
        self.write_file("empty", "")
        self.write_file("utf16", "--cse".encode("utf-16-le"))
        self.assert_rejected("bufd-opt @utf16", "UTF-16")
        self.assert_rejected("bufctl status -s unix:absent --token-file utf16", "UTF-16")
        self.assert_rejected("bufctl status -s unix:absent --token-file empty", "empty:1: expected a token")
        for command in ["bufctl compile", "bufd-lsp"]:
            self.assert_rejected(f"{command} --op-models ops.json --op-models empty", "empty:1:0: invalid JSON")
