// Two restrict tensors are overlapping views of one byte buffer, and a third is a reshape of the first.
!m = memref<4xi32>
!t = tensor<4xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k7 = arith.constant 7 : i32
  %bytes = memref.alloc() : memref<32xi8>
  %a = memref.view %bytes[%c0][] : memref<32xi8> to !m
  %b = memref.view %bytes[%c8][] : memref<32xi8> to !m
  %square = memref.expand_shape %a [[0, 1]] output_shape [2, 2] : !m into memref<2x2xi32>
  linalg.fill ins(%k1 : i32) outs(%a : !m)
  linalg.fill ins(%k2 : i32) outs(%b : !m)
  %x = bufferization.to_tensor %a restrict writable : !m to !t
  %y = bufferization.to_tensor %b restrict : !m to !t
  %z = bufferization.to_tensor %square restrict : memref<2x2xi32> to tensor<2x2xi32>
  %filled = linalg.fill ins(%k7 : i32) outs(%x : !t) -> !t
  %u = tensor.extract %y[%c0] : !t
  %v = tensor.extract %z[%c0, %c0] : tensor<2x2xi32>
  %w = tensor.extract %filled[%c3] : !t
  vector.print %u : i32
  vector.print %v : i32
  vector.print %w : i32
  return
}
// EXPECT: 2
// EXPECT: 1
// EXPECT: 7
