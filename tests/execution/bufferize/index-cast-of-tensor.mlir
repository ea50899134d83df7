// The elements change their size, and the result is written while the source is still read.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k7 = arith.constant 7 : i32
  %k8 = arith.constant 8 : i32
  %narrow = tensor.from_elements %k7, %k8 : tensor<2xi32>
  %wide = arith.index_cast %narrow : tensor<2xi32> to tensor<2xindex>
  %changed = tensor.insert %c0 into %wide[%c0] : tensor<2xindex>
  %a = tensor.extract %changed[%c1] : tensor<2xindex>
  vector.print %a : index
  %b = tensor.extract %narrow[%c0] : tensor<2xi32>
  vector.print %b : i32
  return
}

// EXPECT: 8 7
