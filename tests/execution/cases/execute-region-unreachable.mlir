// A block that ends in ub.unreachable yields nothing to the results of its scf.execute_region.
// EXPECT: 2 7 1 5 9
func.func @select_values(%valid: i1, %first: i1, %t: tensor<4xi32>, %x: i32) -> (i32, tensor<4xi32>, i32) {
  %c0 = arith.constant 0 : index
  %r:4 = scf.execute_region -> (i32, tensor<4xi32>, i32, memref<4xi32>) {
    %m = memref.alloc() : memref<4xi32>
    memref.store %x, %m[%c0] : memref<4xi32>
    cf.cond_br %valid, ^choose, ^invalid
  ^invalid:
    ub.unreachable
  ^choose:
    cf.cond_br %first, ^write, ^keep
  ^write:
    %u = tensor.insert %x into %t[%c0] : tensor<4xi32>
    scf.yield %x, %u, %x, %m : i32, tensor<4xi32>, i32, memref<4xi32>
  ^keep:
    scf.yield %x, %t, %x, %m : i32, tensor<4xi32>, i32, memref<4xi32>
  }
  %loaded = memref.load %r#3[%c0] : memref<4xi32>
  return %r#0, %r#1, %loaded : i32, tensor<4xi32>, i32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %true = arith.constant true
  %false = arith.constant false
  %two = arith.constant 2 : i32
  %five = arith.constant 5 : i32
  %nine = arith.constant 9 : i32
  %t = arith.constant dense<[7, 1, 1, 1]> : tensor<4xi32>
  %a:3 = call @select_values(%true, %false, %t, %two) : (i1, i1, tensor<4xi32>, i32) -> (i32, tensor<4xi32>, i32)
  vector.print %a#0 : i32
  %0 = tensor.extract %a#1[%c0] : tensor<4xi32>
  vector.print %0 : i32
  %c1 = arith.constant 1 : index
  %b:3 = call @select_values(%true, %true, %t, %five) : (i1, i1, tensor<4xi32>, i32) -> (i32, tensor<4xi32>, i32)
  %1 = tensor.extract %b#1[%c1] : tensor<4xi32>
  vector.print %1 : i32
  %2 = tensor.extract %b#1[%c0] : tensor<4xi32>
  vector.print %2 : i32
  %c:3 = call @select_values(%true, %true, %t, %nine) : (i1, i1, tensor<4xi32>, i32) -> (i32, tensor<4xi32>, i32)
  vector.print %c#2 : i32
  return
}
