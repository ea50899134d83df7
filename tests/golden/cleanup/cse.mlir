// RUN: --cse
// REFERENCE: same
func.func @reads(%m: memref<4xi32>, %i: index, %c: i1) -> (i32, i32, i32) {
  %a = memref.load %m[%i] : memref<4xi32>
  %b = memref.load %m[%i] : memref<4xi32>
  %x = arith.addi %a, %a : i32
  %y = arith.addi %b, %a : i32
  memref.store %y, %m[%i] : memref<4xi32>
  %d = memref.load %m[%i] : memref<4xi32>
  cf.cond_br %c, ^left, ^right
^left:
  %p = arith.muli %x, %d : i32
  %same = arith.addi %a, %b : i32
  return %p, %same, %d : i32, i32, i32
^right:
  %q = arith.muli %x, %d : i32
  return %q, %y, %d : i32, i32, i32
}

func.func @bodies(%n: index) -> (tensor<4xindex>, tensor<4xindex>, tensor<4xindex>) {
  %a = tensor.generate { ^bb0(%i: index): tensor.yield %i : index } : tensor<4xindex>
  %b = tensor.generate { ^bb0(%i: index): tensor.yield %i : index } : tensor<4xindex>
  %c = tensor.generate { ^bb0(%i: index): tensor.yield %n : index } : tensor<4xindex>
  return %a, %b, %c : tensor<4xindex>, tensor<4xindex>, tensor<4xindex>
}
