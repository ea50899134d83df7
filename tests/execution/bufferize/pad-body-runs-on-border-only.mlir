// A pad's body divides by zero for an index in the interior, where it must not run.
func.func private @show(%t: tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %v = tensor.extract %t[%i] : tensor<?xi32>
    vector.print %v : i32
  }
  return
}

func.func private @frame(%t: tensor<?xi32>, %low: index) -> tensor<?xi32> {
  %k60 = arith.constant 60 : i32
  %p = tensor.pad %t low[%low] high[2] {
  ^bb0(%i: index):
    %distance = arith.subi %i, %low : index
    %d = arith.index_cast %distance : index to i32
    %v = arith.divsi %k60, %d : i32
    tensor.yield %v : i32
  } : tensor<?xi32> to tensor<?xi32>
  return %p : tensor<?xi32>
}

func.func @main() {
  %c2 = arith.constant 2 : index
  %t = arith.constant dense<[7, 8]> : tensor<2xi32>
  %d = tensor.cast %t : tensor<2xi32> to tensor<?xi32>
  %p = func.call @frame(%d, %c2) : (tensor<?xi32>, index) -> tensor<?xi32>
  func.call @show(%p) : (tensor<?xi32>) -> ()
  return
}

// EXPECT: -30 -60 7 8 30 20
