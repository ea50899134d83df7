// Each iteration of a parallel loop passes the tensor of its own buffer to the loop's terminator.
// FIRST: --buffer-deallocation-pipeline
!m = memref<4xi32>
func.func private @make(%i: index) -> !m {
  %x = arith.index_cast %i : index to i32
  %m = memref.alloc() : !m
  linalg.fill ins(%x : i32) outs(%m : !m)
  return %m : !m
}
func.func private @print_first(%m: !m) {
  %c0 = arith.constant 0 : index
  %v = memref.load %m[%c0] : !m
  vector.print %v : i32
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %last = arith.constant 11 : index
  %empty = tensor.empty() : tensor<12xi32>
  %all = scf.forall (%i) in (3) shared_outs(%out = %empty) -> tensor<12xi32> {
    %m = func.call @make(%i) : (index) -> !m
    %t = bufferization.to_tensor %m restrict : !m to tensor<4xi32>
    %offset = affine.apply affine_map<(d) -> (d * 4)>(%i)
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %out[%offset] [4] [1] : tensor<4xi32> into tensor<12xi32>
    }
  }
  %v = tensor.extract %all[%last] : tensor<12xi32>
  vector.print %v : i32
  return
}
// EXPECT: 2
