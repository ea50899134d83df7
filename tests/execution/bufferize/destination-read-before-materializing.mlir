// The destination's old contents are read, or may stay, so the computation cannot start in it.
// FIRST: --eliminate-empty-tensors
func.func private @read_between(%m: memref<2xi32>, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %empty = tensor.empty() : tensor<2xi32>
  %filled = linalg.fill ins(%x : i32) outs(%empty : tensor<2xi32>) -> tensor<2xi32>
  %old = memref.load %m[%c0] : memref<2xi32>
  bufferization.materialize_in_destination %filled in restrict writable %m : (tensor<2xi32>, memref<2xi32>) -> ()
  return %old : i32
}

func.func private @perhaps(%m: memref<2xi32>, %x: i32, %c: i1) {
  %empty = tensor.empty() : tensor<2xi32>
  %filled = linalg.fill ins(%x : i32) outs(%empty : tensor<2xi32>) -> tensor<2xi32>
  scf.if %c {
    bufferization.materialize_in_destination %filled in restrict writable %m : (tensor<2xi32>, memref<2xi32>) -> ()
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %false = arith.constant false
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %m = memref.alloc() : memref<2xi32>
  linalg.fill ins(%k1 : i32) outs(%m : memref<2xi32>)
  %old = func.call @read_between(%m, %k2) : (memref<2xi32>, i32) -> i32
  vector.print %old : i32
  func.call @perhaps(%m, %k3, %false) : (memref<2xi32>, i32, i1) -> ()
  %now = memref.load %m[%c0] : memref<2xi32>
  vector.print %now : i32
  return
}

// EXPECT: 1 2
