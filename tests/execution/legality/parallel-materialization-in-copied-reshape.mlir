// The reshape copies the strided buffer. Each iteration must write only its own tile back.
func.func @fill_tiles(%buffer: memref<3x2xi32, strided<[4, 1], offset: 1>>) attributes {no_inline} {
  %tensor = bufferization.to_tensor %buffer restrict writable : memref<3x2xi32, strided<[4, 1], offset: 1>> to tensor<3x2xi32>
  %flat = tensor.collapse_shape %tensor [[0, 1]] : tensor<3x2xi32> into tensor<6xi32>
  %result = scf.forall (%i) in (2) shared_outs(%shared = %flat) -> tensor<6xi32> {
    %offset = affine.apply affine_map<(i) -> (i * 3)>(%i)
    %tile = tensor.extract_slice %shared[%offset] [3] [1] : tensor<6xi32> to tensor<3xi32>
    %values = tensor.generate {
    ^bb0(%k: index):
      %index = arith.addi %offset, %k : index
      %value = arith.index_cast %index : index to i32
      tensor.yield %value : i32
    } : tensor<3xi32>
    %written = bufferization.materialize_in_destination %values in %tile : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %written into %shared[%offset] [3] [1] : tensor<3xi32> into tensor<6xi32>
    }
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  %whole = memref.alloc() : memref<3x4xi32>
  linalg.fill ins(%nine : i32) outs(%whole : memref<3x4xi32>)
  %view = memref.subview %whole[0, 1] [3, 2] [1, 1] : memref<3x4xi32> to memref<3x2xi32, strided<[4, 1], offset: 1>>
  call @fill_tiles(%view) : (memref<3x2xi32, strided<[4, 1], offset: 1>>) -> ()
  %flat = memref.collapse_shape %whole [[0, 1]] : memref<3x4xi32> into memref<12xi32>
  %c1 = arith.constant 1 : index
  %c12 = arith.constant 12 : index
  scf.for %i = %c0 to %c12 step %c1 {
    %value = memref.load %flat[%i] : memref<12xi32>
    vector.print %value : i32
  }
  return
}
// EXPECT: 9 0 1 9 9 2 3 9 9 4 5 9
