#!/usr/bin/env python3
"""Writes programs that bufd and mlir-opt have each deallocated a part of, for tests/run-programs to execute.

In some, one tool compiles library.mlir and the other client.mlir. In the rest, the two run alternate passes.
"""

from __future__ import annotations

import argparse
import itertools
import re
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
PIPELINE = "--buffer-deallocation-pipeline"
STEPS = [
    "--ownership-based-buffer-deallocation",
    "--buffer-deallocation-simplification",
    "--bufferization-lower-deallocations",
]


def run_pass(tool: str, flag: str, text: str) -> str:
    return subprocess.run([tool, flag], input=text, text=True, stdout=subprocess.PIPE, check=True).stdout


def link_modules(library: str, client: str) -> str:
    """Joins two printed modules. The client's declarations are removed, and each keeps its own helper function."""
    client = re.sub(r"(?m)^ *func\.func private .*[^{\n]$", "", client).replace("@dealloc_helper", "@client_helper")
    return "\n".join(line for module in (library, client) for line in module.strip().splitlines()[1:-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bufd_opt")
    parser.add_argument("directory", type=Path)
    args = parser.parse_args()
    tools = {"bufd": args.bufd_opt, "mlir": "mlir-opt-22"}
    library, client = ((HERE / name).read_text() for name in ("library.mlir", "client.mlir"))
    programs = {
        f"{callee}-library": link_modules(
            run_pass(tools[callee], PIPELINE, library), run_pass(tools[caller], PIPELINE, client)
        )
        for callee, caller in itertools.permutations(tools)
    }
    whole = link_modules(*(run_pass(args.bufd_opt, "--cse", text) for text in (library, client)))
    for tool_names in itertools.product(tools, repeat=len(STEPS)):
        text = whole
        for tool_name, step in zip(tool_names, STEPS):
            text = run_pass(tools[tool_name], step, text)
        programs["-".join(tool_names)] = text
    programs["again-after-mlir"] = run_pass(args.bufd_opt, PIPELINE, run_pass(tools["mlir"], PIPELINE, whole))
    args.directory.mkdir(parents=True, exist_ok=True)
    for name, text in programs.items():
        (args.directory / f"{name}.mlir").write_text(f"{text}\n// PASSES: --cse\n{client[client.index('// EXPECT'):]}")


if __name__ == "__main__":
    main()
