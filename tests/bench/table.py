"""Markdown tables, and number formatting."""

import math
import re
from collections.abc import Iterator, Sequence

Row = Sequence[str]
Table = Iterator[Row]  # the column headers, then each row as it is measured


def format_number(number: float) -> str:
    """At least three significant digits."""
    decimals = max(0, 2 - math.floor(math.log10(number))) if number else 0
    return f"{number:,.{decimals}f}"


def format_duration(seconds: float) -> str:
    return f"{format_number(seconds)} s" if seconds >= 1 else f"{format_number(seconds * 1e3)} ms"


def format_size(count: int) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if count >= scale:
            return f"{format_number(count / scale)} {unit}"
    return f"{count} B"


def format_ratio(ratio: float) -> str:
    return f"{format_number(ratio)}×"


def format_with_gain(seconds: float, reference: float) -> str:
    return f"{format_duration(seconds)} ({format_ratio(reference / seconds)})"


def format_markdown(table: Table) -> Iterator[str]:
    for number, row in enumerate(table):
        yield f"| {' | '.join(row)} |"
        if number == 0:
            yield "|---" * len(row) + "|"


def replace_table(page: str, title: str, lines: Sequence[str]) -> str:
    """The page, with these lines as the only table under the heading, and the last thing there."""
    found = re.search(rf"(?ms)^## {re.escape(title)}\n.*?(?=\n^## |\Z)", page)
    if not found:
        raise ValueError(f"the page has no heading '## {title}'")
    prose = re.sub(r"(?m)^\|.*\n?", "", found[0]).rstrip()
    return "\n".join([page[: found.start()] + prose, "", *lines, page[found.end() :]])
