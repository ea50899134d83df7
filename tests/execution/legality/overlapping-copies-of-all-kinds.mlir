// A tensor is materialized in an overlapping part of its own memref: transposed, reversed and shifted.
memref.global "private" @square : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>
memref.global "private" @line : memref<8xi32> = dense<[1, 0, 2, 0, 3, 0, 4, 0]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %m = memref.get_global @square : memref<2x2xi32>
  %t = bufferization.to_tensor %m restrict : memref<2x2xi32> to tensor<2x2xi32>
  %e = tensor.empty() : tensor<2x2xi32>
  %p = linalg.transpose ins(%t : tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) permutation = [1, 0]
  bufferization.materialize_in_destination %p in writable %m : (tensor<2x2xi32>, memref<2x2xi32>) -> ()
  %a = memref.load %m[%c1, %c0] : memref<2x2xi32>
  vector.print %a : i32
  %t2 = bufferization.to_tensor %m restrict : memref<2x2xi32> to tensor<2x2xi32>
  %mt = memref.transpose %m (i, j) -> (j, i) : memref<2x2xi32> to memref<2x2xi32, strided<[1, 2]>>
  bufferization.materialize_in_destination %t2 in writable %mt : (tensor<2x2xi32>, memref<2x2xi32, strided<[1, 2]>>) -> ()
  %b = memref.load %m[%c0, %c1] : memref<2x2xi32>
  %b2 = memref.load %m[%c1, %c0] : memref<2x2xi32>
  vector.print %b : i32
  vector.print %b2 : i32
  %l = memref.get_global @line : memref<8xi32>
  %u = bufferization.to_tensor %l restrict writable : memref<8xi32> to tensor<8xi32>
  %src = tensor.extract_slice %u[0] [3] [2] : tensor<8xi32> to tensor<3xi32>
  %cp = bufferization.alloc_tensor() copy(%src) : tensor<3xi32>
  %r = tensor.insert_slice %cp into %u[2] [3] [2] : tensor<3xi32> into tensor<8xi32>
  %c = tensor.extract %r[%c6] : tensor<8xi32>
  vector.print %c : i32
  return
}
// EXPECT: 2
// EXPECT: 2
// EXPECT: 3
// EXPECT: 3
