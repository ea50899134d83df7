"""Checks that the report's formulas equal the executed peak and bytes copied, at five sizes.

usage: formulas.py BUFD-OPT BUFCTL
"""

import json
import re
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from runner.execute import execute_programs  # noqa: E402
from runner.results import ALIGNMENT_PADDING  # noqa: E402

SIZES = [0, 1, 2, 7, 40]
BOUNDARY = "function-boundary-type-conversion=identity-layout-map"
PIPELINES = [
    f"one-shot-bufferize{{bufferize-function-boundaries {BOUNDARY}}},buffer-deallocation-pipeline",
    f"bufd-default{{{BOUNDARY}}}",
    f"bufd-compact{{{BOUNDARY}}}",
]
FUNCTIONS = {"floordiv": lambda a, b: a // b, "ceildiv": lambda a, b: -(-a // b), "mod": lambda a, b: a % b}
TEMPLATE = """!t = tensor<?x?xf32>
func.func private @twice(%t: !t) -> !t attributes {no_inline} {
  %r = tensor.concat dim(0) %t, %t : (!t, !t) -> !t
  return %r : !t
}
func.func @kernel(%a: tensor<?x256xf32>) -> !t {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c256 = arith.constant 256 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %a, %c0 : tensor<?x256xf32>
  %x = tensor.cast %a : tensor<?x256xf32> to !t
  %y = func.call @twice(%x) : (!t) -> !t
  BODY
  return %r : !t
}"""
BODIES = {
    "attention": """
  %e = tensor.empty(%c256, %n) : !t
  %k = linalg.transpose ins(%x : !t) outs(%e : !t) permutation = [1, 0]
  %rows = tensor.dim %y, %c0 : !t
  %e1 = tensor.empty(%rows, %n) : !t
  %f = linalg.fill ins(%zero : f32) outs(%e1 : !t) -> !t
  %s = linalg.matmul ins(%y, %k : !t, !t) outs(%f : !t) -> !t
  %e2 = tensor.empty(%rows, %c256) : !t
  %g = linalg.fill ins(%zero : f32) outs(%e2 : !t) -> !t
  %r = linalg.matmul ins(%s, %x : !t, !t) outs(%g : !t) -> !t""",
    "slice and pad": """
  %third = arith.ceildivui %n, %c3 : index
  %s = tensor.extract_slice %y[0, 0] [%third, %c256] [1, 1] : !t to !t
  %r = tensor.pad %s low[4, 0] high[%n, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : !t to !t""",
    "loop": """
  %r = scf.for %i = %c0 to %n step %c3 iter_args(%t = %y) -> !t {
    %w = tensor.concat dim(0) %t, %x : (!t, !t) -> !t
    %s = tensor.extract_slice %w[1, 0] [%n, %c256] [1, 1] : !t to !t
    %u = tensor.insert_slice %s into %t[0, 0] [%n, %c256] [1, 1] : !t into !t
    scf.yield %u : !t
  }""",
}
COPY = re.compile(r"(?:memref\.copy |linalg\.copy ins\()(%[\w#]+)(?:, %[\w#]+)? : (memref<.*?>)(?: to |\) outs).*")


def instrument_copy(match: re.Match[str]) -> str:
    """Prints the two dimensions of what an op copies."""
    name = f"%copied{match.start()}"
    return match[0] + "".join(
        f"\n{name}_i{dim} = arith.constant {dim} : index"
        f"\n{name}_{dim} = memref.dim {match[1]}, {name}_i{dim} : {match[2]}"
        f"\nvector.print {name}_{dim} : index"
        for dim in (0, 1)
    )


def add_main(compiled: str, size: int) -> str:
    signature = re.search(r"func\.func @kernel\(%\w+: (.*)\) -> (.*) \{", compiled)
    assert signature, compiled
    main = f"""func.func @main() {{
      %n = arith.constant {size} : index
      %a = memref.alloca(%n) : memref<?x256xf32>
      %r = func.call @kernel(%a) : ({signature[1]}) -> {signature[2]}
      return
    }}"""
    return COPY.sub(instrument_copy, compiled).rstrip().removesuffix("}") + main + "\n}\n"


def run_command(command: list[str], text: str) -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def main(opt: str, bufctl: str) -> int:
    cases, programs = [], []
    for name, body in BODIES.items():
        source = TEMPLATE.replace("BODY", body)
        for passes in PIPELINES:
            pipeline = f"builtin.module({passes})"
            compiled = run_command([opt, f"--pass-pipeline={pipeline}"], source)
            for size in SIZES:
                command = [bufctl, "explain", "--format=json", "-p", pipeline, f"--dimensions=n:%a[0]={size}"]
                cases.append((f"{name}, {passes}, n={size}", size, json.loads(run_command(command, source))["stats"]))
                programs.append(add_main(compiled, size))
    fault_count = 0
    for (label, size, stats), execution in zip(cases, execute_programs(programs)):
        assert not execution.failure, f"{label}: {execution.failure}"
        dims = list(map(int, execution.printed))
        executed = {
            "peak_bytes": (execution.heap["peak"], ALIGNMENT_PADDING * execution.heap["allocs"]),
            "copied_bytes": (sum(4 * rows * columns for rows, columns in zip(dims[::2], dims[1::2])), 0),
        }
        for key, (actual, padding) in executed.items():
            formula = stats.get(f"{key}_formula", str(stats[key]))
            value = eval(formula, {"n": size, **FUNCTIONS})
            if value is None or value != stats[key] or not value <= actual <= value + padding:
                print(f"{label}: {key} is {stats[key]}, from {formula}, but the execution gives {actual}")
                fault_count += 1
    return 1 if fault_count else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
