"""Finding test files, and reading the `// NAME: value` directives in them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path


def find_mlir_files(paths: Iterable[Path]) -> list[Path]:
    return [file for path in paths for file in (sorted(path.rglob("*.mlir")) if path.is_dir() else [path])]


def read_exactly(file: Path) -> str:
    return file.read_bytes().decode(errors="surrogateescape")


def has_directive(name: str, text: str) -> bool:
    return bool(re.search(rf"// {name}\b", text))


def read_directives(name: str, text: str) -> list[str]:
    return [value.strip() for value in re.findall(rf"// {name}:(.*)", text)]
