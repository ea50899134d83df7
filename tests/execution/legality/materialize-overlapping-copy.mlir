// The source and the destination are overlapping views of %m, so the intermediate copy must stay.
// EXPECT: 1
// EXPECT: 1
// EXPECT: 2
// EXPECT: 3
#id = affine_map<(d0) -> (d0)>
func.func @shift(%m: memref<4x2xi32>) {
  %t = bufferization.to_tensor %m restrict : memref<4x2xi32> to tensor<4x2xi32>
  %s = tensor.extract_slice %t[0, 0] [3, 1] [1, 1] : tensor<4x2xi32> to tensor<3xi32>
  %e = tensor.empty() : tensor<3xi32>
  %c = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%s : tensor<3xi32>) outs(%e : tensor<3xi32>) {
  ^bb0(%a: i32, %b: i32):
    linalg.yield %a : i32
  } -> tensor<3xi32>
  %d = memref.subview %m[1, 0] [3, 1] [1, 1] : memref<4x2xi32> to memref<3xi32, strided<[2], offset: 2>>
  bufferization.materialize_in_destination %c in writable %d : (tensor<3xi32>, memref<3xi32, strided<[2], offset: 2>>) -> ()
  return
}
memref.global "private" @data : memref<4x2xi32> = dense<[[1, 0], [2, 0], [3, 0], [4, 0]]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %m = memref.get_global @data : memref<4x2xi32>
  func.call @shift(%m) : (memref<4x2xi32>) -> ()
  scf.for %i = %c0 to %c4 step %c1 {
    %v = memref.load %m[%i, %c0] : memref<4x2xi32>
    vector.print %v : i32
  }
  return
}
