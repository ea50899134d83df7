"""What a successful request returns."""

import base64
import json
from dataclasses import dataclass, field

from .errors import Diagnostic, JsonObject, read_diagnostics
from .plot import draw_lifetimes
from .transport import PlainReply


@dataclass(frozen=True)
class CompileResult:
    """`module` is text, bytes for output="bytecode", a dictionary for "json", and None for "none"."""

    module: str | bytes | JsonObject | None = field(repr=False)
    report: JsonObject = field(repr=False)
    diagnostics: tuple[Diagnostic, ...]

    @property
    def text(self) -> str:
        if not isinstance(self.module, str):
            raise TypeError(f"expected text output, but the module is {type(self.module).__name__}")
        return self.module

    @property
    def stats(self) -> JsonObject:
        """`allocs`, `copies`, `copied_bytes` and `peak_bytes`; each is None if it depends on the run."""
        stats: JsonObject = self.report["stats"]
        return stats

    def plot_lifetimes(self, function: str | None = None) -> str:
        """Returns an SVG image of one function's buffers, by default of the function with the highest peak."""
        return draw_lifetimes(self.report, function)

    def _repr_svg_(self) -> str | None:
        """Notebooks call this to display the result."""
        return self.plot_lifetimes() if self.report.get("buffers") and self.report.get("functions") else None

    def __str__(self) -> str:
        return self.module if isinstance(self.module, str) else repr(self)


@dataclass(frozen=True)
class Explanation:
    """`document` is what `bufctl explain --format json` prints, and `text` what `bufctl explain` prints."""

    document: JsonObject = field(repr=False)
    text: str

    def __str__(self) -> str:
        return self.text


def read_compile_result(reply: JsonObject, is_bytecode: bool) -> CompileResult:
    module = base64.b64decode(reply["module"]) if is_bytecode else reply.get("module")
    return CompileResult(module, reply.get("report") or {}, read_diagnostics(reply["diagnostics"]))


def read_plain_result(reply: PlainReply, is_bytecode: bool) -> CompileResult:
    module: str | bytes = reply.output if is_bytecode else reply.output.decode(errors="surrogateescape")
    return CompileResult(module, json.loads(reply.report or "{}"), ())
