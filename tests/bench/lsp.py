"""Drives bufd-lsp as an editor does, and times it. As a script: lsp.py BUFD-LSP FILE [FLAG]..."""

import dataclasses
import json
import pathlib
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

Message = dict[str, Any]


class Editor:
    """One connection to a language server. Messages that nobody has waited for yet stay in `backlog`."""

    def __init__(self, program: pathlib.Path, flags: Sequence[str] = ()) -> None:
        self.process = subprocess.Popen([str(program), *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self.backlog: list[Message] = []
        self.last_id = 0
        self.version = 0

    def write(self, data: bytes) -> None:
        self.input.write(data)
        self.input.flush()

    def send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode()
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def receive(self) -> Message:
        header = self.output.readline()
        if not header:
            raise EOFError(f"the server exited with {self.process.wait()}")
        self.output.readline()
        message: Message = json.loads(self.output.read(int(header.split(b":")[1])))
        return message

    def wait_for(self, is_requested: Callable[[Message], object]) -> Message:
        while not any(map(is_requested, self.backlog)):
            self.backlog.append(self.receive())
        message = next(filter(is_requested, self.backlog))
        self.backlog.remove(message)
        return message

    def send_request(self, method: str, params: object = None) -> int:
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        return self.last_id

    def wait_for_response(self, request_id: object) -> Message:
        return self.wait_for(lambda message: "method" not in message and message["id"] == request_id)

    def call(self, method: str, params: object = None) -> Any:
        response = self.wait_for_response(self.send_request(method, params))
        if "error" in response:
            raise RuntimeError(response["error"])
        return response["result"]

    def initialize(self, **capabilities: object) -> Any:
        result = self.call("initialize", {"processId": None, "capabilities": capabilities})
        self.send(method="initialized", params={})
        return result

    def open(self, uri: str, text: str) -> None:
        self.version += 1
        document = {"uri": uri, "languageId": "mlir", "version": self.version, "text": text}
        self.send(method="textDocument/didOpen", params={"textDocument": document})

    def change(self, uri: str, *changes: object) -> None:
        self.version += 1
        self.send(
            method="textDocument/didChange",
            params={"textDocument": {"uri": uri, "version": self.version}, "contentChanges": changes},
        )

    def wait_for_diagnostics(self) -> Any:
        """Those of the latest version."""
        return self.wait_for(lambda message: message.get("params", {}).get("version") == self.version)["params"][
            "diagnostics"
        ]

    def close(self) -> int:
        """Returns the server's exit code."""
        with self.process:
            self.call("shutdown")
            self.send(method="exit")
        return self.process.returncode


@dataclasses.dataclass(frozen=True)
class EditorTimes:
    """Wall-clock seconds, each the median over the edits. Hints and hover are the first after an edit."""

    diagnostics: float
    inlay_hints: float
    hover: float


def measure_editing(program: pathlib.Path, text: str, flags: Sequence[str] = (), edits: int = 21) -> EditorTimes:
    """Types into the first line of `text`, which must compile. No two versions are alike, so no cache helps."""
    uri = "file:///benchmark.mlir"
    text = f"// {time.time_ns()}\n{text}"
    before_value = text[: text.rindex("%")].split("\n")
    last_value = {"line": len(before_value) - 1, "character": len(before_value[-1].encode())}
    screen = {"start": {"line": 0, "character": 0}, "end": {"line": 100, "character": 0}}
    cursor = {"line": 0, "character": len("//")}

    editor = Editor(program, flags)
    editor.initialize(general={"positionEncodings": ["utf-8"]})
    editor.open(uri, text)
    errors = [found["message"] for found in editor.wait_for_diagnostics() if found["severity"] == 1]

    def type_character() -> None:
        editor.change(uri, {"range": {"start": cursor, "end": cursor}, "text": "x"})
        editor.wait_for_diagnostics()

    steps: list[Callable[[], object]] = [
        type_character,
        lambda: editor.call("textDocument/inlayHint", {"textDocument": {"uri": uri}, "range": screen}),
        lambda: editor.call("textDocument/hover", {"textDocument": {"uri": uri}, "position": last_value}),
    ]
    samples: list[list[float]] = [[] for _ in steps]
    for _ in range(0 if errors else edits):
        for step, seconds in zip(steps, samples):
            start = time.perf_counter()
            step()
            seconds.append(time.perf_counter() - start)
    editor.close()
    if errors:
        raise RuntimeError(f"the file does not compile: {errors[0]}")
    return EditorTimes(*(statistics.median(seconds) for seconds in samples))


if __name__ == "__main__":
    times = measure_editing(pathlib.Path(sys.argv[1]), pathlib.Path(sys.argv[2]).read_text(), sys.argv[3:])
    for name, median in dataclasses.asdict(times).items():
        print(f"{name:12} {median * 1000:7.1f} ms")
