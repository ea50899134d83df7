"""Diagnostics, and the exceptions that carry them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

JsonObject = dict[str, Any]


@dataclass(frozen=True)
class Diagnostic:
    """`line` and `column` start at 1 and are None without a position. `loc` is the op's own `loc(...)`."""

    severity: str
    message: str
    code: str | None = None
    line: int | None = None
    column: int | None = None
    loc: str | None = None
    notes: tuple[Diagnostic, ...] = ()
    rendered: str = ""

    def __str__(self) -> str:
        return self.rendered.rstrip("\n") or f"{self.severity}: {self.message}"


def read_diagnostics(records: Sequence[JsonObject]) -> tuple[Diagnostic, ...]:
    return tuple(
        Diagnostic(
            severity=record.get("severity", "note"),
            message=record["message"],
            code=record.get("code"),
            line=record.get("line"),
            column=record.get("column"),
            loc=record.get("loc"),
            notes=read_diagnostics(record.get("notes", ())),
            rendered=record.get("rendered", ""),
        )
        for record in records
    )


class BufdError(Exception):
    """The base of all errors. Its text is the diagnostics as bufd-opt prints them."""

    def __init__(self, diagnostics: Sequence[Diagnostic], report: JsonObject | None = None) -> None:
        super().__init__(diagnostics, report)
        self.diagnostics = tuple(diagnostics)
        self.report = report or {}

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class CompileError(BufdError):
    """The module has errors."""


class UsageError(BufdError):
    """An option, the pipeline or an op model is invalid."""


class ServiceError(BufdError):
    """The library or the daemon is unavailable, or the job exceeded a limit."""


class ViolationError(BufdError):
    """A check found that the output is wrong."""


class UncheckedError(BufdError):
    """A check found no violation, but could not finish."""


def create_service_error(message: str, code: str | None = None) -> ServiceError:
    return ServiceError([Diagnostic("error", message, code)])


def raise_if_failed(reply: JsonObject) -> None:
    if reply["ok"]:
        return
    report = reply.get("report") or {}
    error_types = {
        "rejected": ViolationError if "check" in report else CompileError,
        "malformed": UsageError,
        "unchecked": UncheckedError,
    }
    raise error_types.get(reply["error"], ServiceError)(read_diagnostics(reply["diagnostics"]), report)
