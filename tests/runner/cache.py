"""Disk cache of the output of MLIR's tools, keyed by a hash of all their inputs."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

DIRECTORY = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "bufd-tests"


def compute_key(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


@contextlib.contextmanager
def open_database() -> Iterator[sqlite3.Connection]:
    DIRECTORY.mkdir(parents=True, exist_ok=True)
    with contextlib.closing(sqlite3.connect(DIRECTORY / "outputs.sqlite", timeout=120)) as connection, connection:
        connection.execute("PRAGMA synchronous = OFF")
        connection.execute("CREATE TABLE IF NOT EXISTS outputs (key TEXT PRIMARY KEY, value TEXT)")
        yield connection


def load_entry(keys: list[str]) -> dict[str, Any]:
    with open_database() as connection:
        query = "SELECT key, value FROM outputs WHERE key IN (SELECT value FROM json_each(?))"
        return {key: json.loads(value) for key, value in connection.execute(query, [json.dumps(keys)])}


def store_entry(responses: Mapping[str, object]) -> None:
    with open_database() as connection:
        connection.executemany("REPLACE INTO outputs VALUES (?, ?)", [(k, json.dumps(v)) for k, v in responses.items()])
