"""Writes programs with many live buffers and as many exits, and checks that their frees grow linearly.

usage: many_exits.py BUFD_OPT OUTPUT_DIRECTORY
"""

import subprocess
import sys
from pathlib import Path

BUFFER = "memref<1xi32>"


def build_program(count: int, repeats: bool) -> str:
    """Allocates `count` buffers, then passes `count` branches with different destinations."""
    lines = [
        "func.func private @run(%stop: index, %allocate: i1) {",
        "%c0 = arith.constant 0 : index",
        "%c1 = arith.constant 1 : index",
        "%sum0 = arith.constant 0 : i32",
        "%k3 = arith.constant 3 : i32",
        "cf.br ^head(%c0 : index)",
        "^head(%iteration: index):",
        "cf.cond_br %allocate, ^allocate, ^exit0",
        "^allocate:",
    ]
    for i in range(count):
        lines += [f"%m{i} = memref.alloc() : {BUFFER}", f"memref.store %k3, %m{i}[%c0] : {BUFFER}"]
    lines.append("cf.br ^test0")
    for i in range(count):
        lines += [
            f"^test{i}:",
            f"%index{i} = arith.constant {i} : index",
            f"%stop{i} = arith.cmpi eq, %stop, %index{i} : index",
            f"cf.cond_br %stop{i}, ^exit{i}, ^test{i + 1}",
        ]
    lines.append(f"^test{count}:")
    for i in range(count):
        lines += [f"%v{i} = memref.load %m{i}[%c0] : {BUFFER}", f"%sum{i + 1} = arith.addi %sum{i}, %v{i} : i32"]
    lines += [f"vector.print %sum{count} : i32", f"cf.br ^exit{count}"]
    for i in range(count):
        lines += [f"^exit{i}:", "func.call @do_nothing() : () -> ()", f"cf.br ^exit{i + 1}"]
    lines += [
        f"^exit{count}:",
        "%again = arith.cmpi eq, %iteration, %c0 : index",
        "cf.cond_br %again, ^head(%c1 : index), ^end" if repeats else "cf.br ^end",
        "^end:",
        "return",
        "}",
        "func.func private @do_nothing() {",
        "return",
        "}",
        "func.func @main() {",
        "%true = arith.constant true",
        "%false = arith.constant false",
        "%early = arith.constant 3 : index",
        f"%never = arith.constant {count} : index",
    ]
    lines += [
        f"func.call @run({arguments}) : (index, i1) -> ()"
        for arguments in ("%early, %true", "%never, %true", "%never, %false")
    ]
    return "\n".join([*lines, "return", "}", *[f"// EXPECT: {3 * count}"] * (1 + repeats), ""])


def main() -> None:
    compiler, output_directory = sys.argv[1], Path(sys.argv[2])
    output_directory.mkdir(parents=True, exist_ok=True)
    for repeats in (False, True):
        (output_directory / f"repeats-{repeats}.mlir").write_text(build_program(40, repeats))
        count = 200
        output = subprocess.run(
            [compiler, "--buffer-deallocation-pipeline"],
            input=build_program(count, repeats),
            capture_output=True,
            text=True,
            check=True,
        ).stdout
        free_count = output.count("memref.dealloc")
        if not count <= free_count <= 2 * count:
            sys.exit(f"{free_count} frees for {count} buffers; expected one or two for each")


if __name__ == "__main__":
    main()
