"""The entry point of the package."""

import os
from pathlib import Path

from .daemon import DaemonTransport
from .errors import JsonObject, raise_if_failed
from .library import SONAME, LibraryTransport
from .results import CompileResult, Explanation, read_compile_result, read_plain_result
from .transport import Transport

DEFAULT_TIMEOUT_SECONDS = 600.0
# Escaping the weights of a larger module as JSON would take longer than its compile.
MAX_JSON_MODULE_BYTES = 4 << 20


def encode_module(module: object) -> bytes:
    if isinstance(module, os.PathLike):
        return Path(module).read_bytes()
    if isinstance(module, (bytes, bytearray, memoryview)):
        return bytes(module)
    return str(module).encode(errors="surrogateescape")


def complete_options(module: object, options: dict[str, object]) -> dict[str, object]:
    defaults = {"filename": os.fspath(module)} if isinstance(module, os.PathLike) else {}
    return {**defaults, **{name: value for name, value in options.items() if value is not None}}


def read_token(path: str | None) -> str | None:
    return Path(path).read_text(encoding="utf-8-sig").partition("\n")[0].strip() if path else None


class Compiler:
    """Sends requests to a daemon if `server` names one, and otherwise to libbufd. Threads may share it.

    A module is MLIR text, MLIR bytecode, a path, or any object whose str() is MLIR. Keyword options are those of the
    HTTP API, such as pipeline="compact", output="bytecode" or op_models={...}.
    """

    def __init__(
        self,
        server: str | None = None,
        *,
        token: str | None = None,
        timeout: float = DEFAULT_TIMEOUT_SECONDS,
        library: str | os.PathLike[str] | None = None,
    ) -> None:
        """`server` is unix:PATH, HOST:PORT or a URL; the empty string selects libbufd.

        The defaults come from BUFD_SERVER, BUFD_TOKEN_FILE and BUFD_LIBRARY.
        """
        address = os.environ.get("BUFD_SERVER") if server is None else server
        self._transport: Transport
        if address:
            self._transport = DaemonTransport(address, token or read_token(os.environ.get("BUFD_TOKEN_FILE")), timeout)
        else:
            self._transport = LibraryTransport(os.fspath(library or os.environ.get("BUFD_LIBRARY") or SONAME))

    def compile(self, module: object, **options: object) -> CompileResult:
        """Raises CompileError if the module has errors."""
        body, options = encode_module(module), complete_options(module, options)
        output_form = options.get("output", "mlir")
        needs_json = output_form in ("json", "none") or options.keys() & {"explain", "check"}
        if len(body) > MAX_JSON_MODULE_BYTES and not needs_json:
            if reply := self._transport.compile_without_json(body, options):
                return read_plain_result(reply, output_form == "bytecode")
        return read_compile_result(self._send_request(body, options), output_form == "bytecode")

    def explain(self, module: object, **options: object) -> Explanation:
        """Ranks the module's copies, with the cause of each and the fixes that a trial compile has verified."""
        options = {"output": "none", "report": "none", **complete_options(module, options), "explain": "text"}
        reply = self._send_request(encode_module(module), options)
        return Explanation(reply["explanation"], reply["explanation_text"])

    def check(self, module: object, output: object = None, **options: object) -> JsonObject:
        """Tests that `output`, a module from any bufferizer, computes what `module` does; by default bufd's output.

        Returns what was checked. Raises ViolationError or UncheckedError unless the check passed.
        """
        body, options = encode_module(module), {"output": "none", **complete_options(module, options), "check": True}
        if output is not None:
            suffix = encode_module(output) or b"\n"  # a size of 0 would mean that there is no output
            body += suffix
            options["check_output_size"] = len(suffix)
        summary: JsonObject = self._send_request(body, options)["report"]["check"]
        return summary

    def _send_request(self, body: bytes, options: dict[str, object]) -> JsonObject:
        reply = self._transport.send_request(body, options)
        raise_if_failed(reply)
        return reply
