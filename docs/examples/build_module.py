"""Prints update.mlir in the JSON encoding."""

import json

TENSOR = "tensor<8xf32>"


def build_values(**types: str) -> list[dict[str, str]]:
    return [{"name": f"%{name}", "type": type_} for name, type_ in types.items()]


body = {
    "arguments": build_values(t=TENSOR, v="f32", i="index"),
    "ops": [
        {"name": "tensor.insert", "operands": ["%v", "%t", "%i"], "results": build_values(new=TENSOR)},
        {"name": "tensor.extract", "operands": ["%t", "%i"], "results": build_values(old="f32")},
        {"name": "func.return", "operands": ["%new", "%old"]},
    ],
}
function = {
    "name": "func.func",
    "properties": {"sym_name": '"update"', "function_type": f"({TENSOR}, f32, index) -> ({TENSOR}, f32)"},
    "regions": [[body]],
}
print(json.dumps({"version": 1, "ops": [function]}))
