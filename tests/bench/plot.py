"""Draws the factors in a table, such as "1.2 ms (30×)", as an SVG bar chart."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree

from .table import Row

COLORS = ("#b4c3dc", "#4f7fe0", "#17753f")
LABEL_WIDTH, BAR_WIDTH, BAR_HEIGHT, LINE_HEIGHT = 150, 480, 12, 22


def draw_factors(title: str, table: Sequence[Row]) -> str:
    """One group of bars for each row that has a factor, and one color for each column."""
    headers, *rows = table
    groups = {
        row[0]: {
            header: found[1] for header, cell in zip(headers, row) if (found := re.search(r"\(([\d.,]+)×\)", cell))
        }
        for row in rows
    }
    groups = {name: factors for name, factors in groups.items() if factors}
    series = [header for header in headers if any(header in factors for factors in groups.values())]
    maximum = max([1.0] + [float(text.replace(",", "")) for factors in groups.values() for text in factors.values()])
    group_height = (len(series) + 1) * BAR_HEIGHT
    width, height = LABEL_WIDTH + BAR_WIDTH + 60, 3 * LINE_HEIGHT + len(groups) * group_height
    svg = ElementTree.Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": "sans-serif"})
    svg.attrib |= {"width": str(width), "height": str(height), "font-size": "11"}

    def add_element(tag: str, text: str = "", **attributes: object) -> None:
        ElementTree.SubElement(svg, tag, {name: str(value) for name, value in attributes.items()}).text = text

    add_element("rect", width=width, height=height, fill="white")
    add_element("text", title, x=8, y=LINE_HEIGHT - 6)
    for index, name in enumerate(series):
        x = LABEL_WIDTH + index * BAR_WIDTH // len(series)
        add_element(
            "rect", x=x, y=LINE_HEIGHT + 5, width=BAR_HEIGHT, height=BAR_HEIGHT, fill=COLORS[index % len(COLORS)]
        )
        add_element("text", name, x=x + BAR_HEIGHT + 4, y=LINE_HEIGHT + 15)
    for group_index, (name, factors) in enumerate(groups.items()):
        top = 5 * LINE_HEIGHT // 2 + group_index * group_height
        add_element("text", name, x=8, y=top + BAR_HEIGHT - 2)
        for header, text in factors.items():
            index = series.index(header)
            y, length = top + index * BAR_HEIGHT, round(BAR_WIDTH * float(text.replace(",", "")) / maximum)
            add_element(
                "rect", x=LABEL_WIDTH, y=y, width=length, height=BAR_HEIGHT - 1, fill=COLORS[index % len(COLORS)]
            )
            add_element("text", f"{text}×", x=LABEL_WIDTH + length + 4, y=y + BAR_HEIGHT - 2)
    return ElementTree.tostring(svg, encoding="unicode") + "\n"
