// Canonicalization must not replace the copy by the tensor that is freed.
!t = tensor<4xi32>
!m = memref<4xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %k42 = arith.constant 42 : i32
  %m = memref.alloc() {bufferization.manual_deallocation} : !m
  linalg.fill ins(%k42 : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict : !m to !t
  %e = tensor.empty() : !t
  %copy = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%t : !t) outs(%e : !t) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> !t
  bufferization.dealloc_tensor %t : !t
  %copy_element = tensor.extract %copy[%c0] : !t
  vector.print %copy_element : i32
  return
}
// FIRST: --canonicalize --cse
// EXPECT: 42
