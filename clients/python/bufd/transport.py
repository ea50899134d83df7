"""The interface that the library and the daemon both implement."""

import json
from collections.abc import Mapping
from typing import NamedTuple, Protocol

from .errors import JsonObject


class PlainReply(NamedTuple):
    output: bytes
    report: bytes


class Transport(Protocol):
    def compile_without_json(self, module: bytes, options: Mapping[str, object]) -> PlainReply | None:
        """Avoids escaping the output as JSON. Returns None after a diagnostic, which only a JSON reply describes."""

    def send_request(self, module: bytes, options: Mapping[str, object]) -> JsonObject:
        """Returns the JSON reply of POST /v1/compile."""


def format_option(value: object) -> str:
    """The value as in a query string."""
    if isinstance(value, str):
        return value
    if isinstance(value, (list, tuple)) and all(isinstance(item, (str, int)) for item in value):
        return ",".join(map(str, value))
    return json.dumps(value)
