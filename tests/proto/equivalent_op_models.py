"""Replaces bufd-opt, but compiles with modelled equivalents of the built-in ops, and lowers them afterwards.

A program that then runs right, on a clean heap, shows that the passes treat op models like built-in ops.
"""

import itertools
import json
import re
import sys
from pathlib import Path

from tools import run_opt, run_program

MODELLED_OPS = {
    "tensor.insert",
    "tensor.extract",
    "tensor.empty",
    "tensor.extract_slice",
    "tensor.insert_slice",
    "scf.if",
    "scf.for",
    "scf.while",
}
RENAMED = {
    "modelled.store": "memref.store",
    "modelled.extract": "memref.load",
    "modelled.if": "scf.if",
    "modelled.for": "scf.for",
    "modelled.while": "scf.while",
    "modelled.yield": "scf.yield",
    "modelled.condition": "scf.condition",
}
fresh = (f"%modelled{n}" for n in itertools.count())


def list_blocks(op):
    return [block for region in op.get("regions", []) for block in region]


def replace_with_modelled_op(op):
    if op["name"] in MODELLED_OPS:
        for modelled in [op, *(block["ops"][-1] for block in list_blocks(op))]:
            modelled["name"] = "modelled." + modelled["name"].partition(".")[2]
    for block in list_blocks(op):
        for inner in block["ops"]:
            replace_with_modelled_op(inner)


def parse_numbers(array):
    return re.findall(r"-?\d+", array.partition(":")[2])


def format_dynamic_layout_type(shape_and_element, space):
    rank = len(re.match(r"((?:\d+|\?)x)*", shape_and_element)[0].split("x")) - 1
    return f"memref<{shape_and_element}, strided<[{', '.join('?' * rank)}], offset: ?>{space}>"


def split_type(type_):
    return re.fullmatch(r"memref<(.*?)(?:, strided<.*?>)?(, \d+(?: : i64)?)?>", type_).groups("")


def build_subview(op, whole, lists, part_type, result, types):
    """Through fully dynamic layouts, which memref.subview can always infer."""
    cast = next(fresh)
    properties = dict(op["properties"])
    properties[
        "operandSegmentSizes"
    ] = f"array<i32: 1, {', '.join(parse_numbers(properties['operandSegmentSizes'])[-3:])}>"
    whole_shape, space = split_type(types[whole])
    return [
        {
            "name": "memref.cast",
            "operands": [whole],
            "results": [{"name": cast, "type": format_dynamic_layout_type(whole_shape, space)}],
        },
        {
            "name": "memref.subview",
            "operands": [cast, *lists],
            "properties": properties,
            "results": [{"name": result, "type": format_dynamic_layout_type(split_type(part_type)[0], space)}],
        },
    ]


def build_lowered_ops(op, types):
    operands = op.get("operands", [])
    if op["name"] == "modelled.empty":
        sizes = f"array<i32: {len(operands)}, 0>"
        return [{**op, "name": "memref.alloc", "properties": {"operandSegmentSizes": sizes}}]
    if op["name"] == "modelled.extract_slice":
        result = op["results"][0]
        return build_subview(op, operands[0], operands[1:], result["type"], result["name"], types)
    if op["name"] == "modelled.insert_slice":
        view = next(fresh)
        return [
            *build_subview(op, operands[1], operands[2:], types[operands[0]], view, types),
            {"name": "memref.copy", "operands": [operands[0], view]},
        ]
    return [{**op, "name": RENAMED.get(op["name"], op["name"])}]


def lower_op(op, outer_types):
    types = dict(outer_types)
    for block in list_blocks(op):
        results = [result for inner in block["ops"] for result in inner.get("results", [])]
        types.update((value["name"], value["type"]) for value in block.get("arguments", []) + results)
    for block in list_blocks(op):
        for inner in block["ops"]:
            lower_op(inner, types)
        block["ops"] = [new for inner in block["ops"] for new in build_lowered_ops(inner, types)]


def main():
    module = json.loads(run_opt("--allow-unregistered-dialect", "--emit=json", text=sys.stdin.read()))
    replace_with_modelled_op(module["ops"][0])
    models = Path(__file__).resolve().with_suffix(".json")
    done = run_program(
        "bufd-opt", f"--op-models={models}", "--input=json", "--emit=json", *sys.argv[1:], text=json.dumps(module)
    )
    sys.stderr.write(done.stderr)
    if done.returncode == 0:
        module = json.loads(done.stdout)
        lower_op(module["ops"][0], {})
        print(run_opt("--allow-unregistered-dialect", "--input=json", text=json.dumps(module)))
    return done.returncode


if __name__ == "__main__":
    sys.exit(main())
