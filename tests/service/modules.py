"""Modules for the service tests. Each takes a number, which makes it distinct."""

import functools
import json


def build_conflict(number=0):
    """One write that needs a copy."""
    return f"""func.func @f{number}(%t: tensor<8xf32>, %v: f32, %i: index) -> (tensor<8xf32>, f32) {{
  %new = tensor.insert %v into %t[%i] : tensor<8xf32>
  %old = tensor.extract %t[%i] : tensor<8xf32>
  return %new, %old : tensor<8xf32>, f32
}}
"""


def build_invalid(number=0):
    """An error at line 2, column 10."""
    return f"func.func @f{number}() -> f32 {{\n  return %missing{number} : f32\n}}\n"


def build_twenty_ops(number=0):
    """Twenty ops, with a loop, slices and a conflict."""
    return f"""func.func @f{number}(%a: tensor<16xf32>, %b: tensor<16xf32>, %i: index) -> (tensor<16xf32>, f32) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant {number + 2} : index
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<16xf32>
  %filled = linalg.fill ins(%zero : f32) outs(%empty : tensor<16xf32>) -> tensor<16xf32>
  %sum = scf.for %k = %c0 to %n step %c1 iter_args(%acc = %filled) -> tensor<16xf32> {{
    %x = tensor.extract %a[%i] : tensor<16xf32>
    %y = tensor.extract %acc[%i] : tensor<16xf32>
    %z = arith.addf %x, %y : f32
    %next = tensor.insert %z into %acc[%i] : tensor<16xf32>
    scf.yield %next : tensor<16xf32>
  }}
  %part = tensor.extract_slice %sum[4] [8] [1] : tensor<16xf32> to tensor<8xf32>
  %out = tensor.insert_slice %part into %b[0] [8] [1] : tensor<8xf32> into tensor<16xf32>
  %old = tensor.extract %b[%i] : tensor<16xf32>
  %new = tensor.extract %out[%i] : tensor<16xf32>
  %change = arith.subf %new, %old : f32
  return %out, %change : tensor<16xf32>, f32
}}
"""


def build_chain(length, number=0):
    """A run of inserts, about 60 bytes each."""
    lines = [f"func.func @f{number}(%t0: tensor<8xf32>, %v: f32, %i: index) -> tensor<8xf32> {{"]
    lines += [f"  %t{k + 1} = tensor.insert %v into %t{k}[%i] : tensor<8xf32>" for k in range(length)]
    return "\n".join(lines + [f"  return %t{length} : tensor<8xf32>", "}\n"])


def build_nested(depth):
    return "module {" * depth + "}" * depth


@functools.cache
def build_slow_request(number=0):
    """A JSON request that keeps a worker far longer than any test needs it. Tests end it by disconnecting."""
    pipeline = "builtin.module(" + ",".join(["canonicalize"] * 1000) + ")"
    return json.dumps({"module": build_chain(100000, number), "pipeline": pipeline, "verify_each": True})


CUSTOM_OP = """func.func @f(%t: tensor<8xf32>, %i: index) -> f32 {
  "demo.touch"(%t) : (tensor<8xf32>) -> ()
  %old = tensor.extract %t[%i] : tensor<8xf32>
  return %old : f32
}
"""


def build_op_models(access):
    """CUSTOM_OP needs a copy if its op writes."""
    return json.dumps({"version": 1, "ops": [{"name": "demo.touch", "operands": [{"name": "t", "access": access}]}]})
