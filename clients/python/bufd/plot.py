"""Draws a function's buffers against program order as SVG. Live buffers are stacked up to the memory in use."""

from collections.abc import Iterator
from operator import itemgetter
from xml.etree import ElementTree

from .errors import JsonObject

WIDTH, HEIGHT, MARGIN = 720, 220, 24
PEAK_COLOR, OTHER_COLOR, ARENA_COLOR = "#4f7fe0", "#b4c3dc", "#e4ebf8"


def get_size(record: JsonObject, name: str) -> int:
    """A size that depends on the run is drawn with each unknown factor as 1."""
    return int(record[name] if record[name] is not None else record.get(f"{name}_known", 0))


def is_arena(buffer: JsonObject) -> bool:
    return bool(buffer["cause"]["kind"] == "arena" and buffer["storage"] != "arena")


def stack_buffers(buffers: list[JsonObject], points: list[int]) -> Iterator[tuple[int, int, int]]:
    """Yields (buffer index, column, base) for each buffer that is live at each column's program point."""
    live: list[int] = []
    next_index = 0
    for column, point in enumerate(points):
        while next_index < len(buffers) and buffers[next_index]["first"] <= point:
            live.append(next_index)
            next_index += 1
        live = [index for index in live if buffers[index]["last"] >= point]
        top = arena_top = 0
        for index in live:
            size = get_size(buffers[index], "bytes")
            if buffers[index]["storage"] == "arena":
                yield index, column, arena_top
                arena_top += size
            else:
                yield index, column, top
                arena_top = top if is_arena(buffers[index]) else arena_top
                top += size


def find_function(report: JsonObject, name: str | None) -> JsonObject:
    functions: list[JsonObject] = report.get("functions", [])
    matches = [function for function in functions if name in (None, function["name"])]
    if not matches or "buffers" not in report:
        raise ValueError(f"expected the report sections 'functions' and 'buffers', with the function {name or ''!r}")
    return max(matches, key=lambda function: get_size(function["stats"], "peak_bytes"))


def draw_lifetimes(report: JsonObject, function_name: str | None) -> str:
    function = find_function(report, function_name)
    buffers: list[JsonObject] = sorted(
        (each for each in report["buffers"] if each["function"] == function["name"]), key=itemgetter("first")
    )
    point_count = function["steps"]
    column_count = max(min(point_count, WIDTH), 1)
    points = [column * point_count // column_count for column in range(column_count)]
    if point_count > column_count:
        points[function["peak_step"] * column_count // point_count] = function["peak_step"]

    runs: dict[int, list[list[int]]] = {}  # by buffer index: [first column, end column, base]
    top = 1
    for index, column, base in stack_buffers(buffers, points):
        top = max(top, base + get_size(buffers[index], "bytes"))
        own_runs = runs.setdefault(index, [])
        if own_runs and own_runs[-1][2] == base:
            own_runs[-1][1] = column + 1
        else:
            own_runs.append([column, column + 1, base])

    svg = ElementTree.Element(
        "svg", xmlns="http://www.w3.org/2000/svg", width=str(WIDTH), height=str(HEIGHT + 2 * MARGIN)
    )
    x_scale, y_scale = WIDTH / column_count, HEIGHT / top
    for index, own_runs in sorted(runs.items()):
        buffer = buffers[index]
        size = get_size(buffer, "bytes")
        outline = "".join(
            f"M{first * x_scale:.1f} {MARGIN + HEIGHT - base * y_scale:.1f}"
            f"H{end * x_scale:.1f}v{-size * y_scale:.1f}H{first * x_scale:.1f}z"
            for first, end, base in own_runs
        )
        color = ARENA_COLOR if is_arena(buffer) else PEAK_COLOR if buffer["live_at_peak"] else OTHER_COLOR
        path = ElementTree.SubElement(
            svg, "path", {"d": outline, "fill": color, "stroke": "white", "stroke-width": "0.3"}
        )
        ElementTree.SubElement(path, "title").text = f"{buffer.get('type', '')}: {buffer['cause']['message']}"
    peak = function["stats"]["peak_bytes"]
    title = f"@{function['name']}: " + ("the peak depends on the run" if peak is None else f"peak {peak:,} bytes")
    for y, text in (MARGIN - 8, title), (HEIGHT + 2 * MARGIN - 8, f"program order, {point_count:,} ops"):
        attributes = {"y": str(y), "fill": "gray", "font-family": "sans-serif", "font-size": "12"}
        ElementTree.SubElement(svg, "text", attributes).text = text
    return ElementTree.tostring(svg, encoding="unicode")
