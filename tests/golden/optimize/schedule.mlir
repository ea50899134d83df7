// RUN: --bufd-schedule
// REFERENCE: valid

// Each large tensor is reduced before the next one is created.
func.func @branches(%s: f32, %i: index) -> (f32, f32) {
  %a = tensor.splat %s : tensor<1024xf32>
  %b = tensor.splat %s : tensor<1024xf32>
  %x = tensor.extract %a[%i] : tensor<1024xf32>
  %y = tensor.extract %b[%i] : tensor<1024xf32>
  return %x, %y : f32, f32
}

// The read of the old contents moves before the update, which then needs no copy.
func.func @read_before_update(%t: tensor<8xf32>, %s: f32, %i: index) -> (tensor<8xf32>, f32) {
  %new = tensor.insert %s into %t[%i] : tensor<8xf32>
  %j = arith.addi %i, %i : index
  %old = tensor.extract %t[%j] : tensor<8xf32>
  return %new, %old : tensor<8xf32>, f32
}

// An extraction may be undefined, so it stays below the assertion.
func.func @assertion(%s: f32, %i: index, %is_valid: i1) -> (f32, f32) {
  %a = tensor.splat %s : tensor<1024xf32>
  cf.assert %is_valid, "index out of bounds"
  %b = tensor.splat %s : tensor<1024xf32>
  %x = tensor.extract %a[%i] : tensor<1024xf32>
  %y = tensor.extract %b[%i] : tensor<1024xf32>
  return %x, %y : f32, f32
}

// Restrict arguments are disjoint, so the first product is stored before the second is computed.
func.func @disjoint_arguments(%first: memref<8x8xf32>, %second: memref<8x8xf32>, %zeros: tensor<8x8xf32> {bufferization.writable = false}) {
  %a = bufferization.to_tensor %first restrict : memref<8x8xf32> to tensor<8x8xf32>
  %b = bufferization.to_tensor %second restrict : memref<8x8xf32> to tensor<8x8xf32>
  %x = linalg.matmul ins(%a, %a : tensor<8x8xf32>, tensor<8x8xf32>) outs(%zeros : tensor<8x8xf32>) -> tensor<8x8xf32>
  %y = linalg.matmul ins(%b, %b : tensor<8x8xf32>, tensor<8x8xf32>) outs(%zeros : tensor<8x8xf32>) -> tensor<8x8xf32>
  bufferization.materialize_in_destination %x in writable %first : (tensor<8x8xf32>, memref<8x8xf32>) -> ()
  bufferization.materialize_in_destination %y in writable %second : (tensor<8x8xf32>, memref<8x8xf32>) -> ()
  return
}

// Here %first may overlap %second, so the order stays.
func.func @overlapping_arguments(%first: memref<8x8xf32>, %second: memref<8x8xf32>, %zeros: tensor<8x8xf32> {bufferization.writable = false}, %a: tensor<8x8xf32>) {
  %b = bufferization.to_tensor %second restrict : memref<8x8xf32> to tensor<8x8xf32>
  %x = linalg.matmul ins(%a, %a : tensor<8x8xf32>, tensor<8x8xf32>) outs(%zeros : tensor<8x8xf32>) -> tensor<8x8xf32>
  %y = linalg.matmul ins(%b, %b : tensor<8x8xf32>, tensor<8x8xf32>) outs(%zeros : tensor<8x8xf32>) -> tensor<8x8xf32>
  bufferization.materialize_in_destination %x in writable %first : (tensor<8x8xf32>, memref<8x8xf32>) -> ()
  bufferization.materialize_in_destination %y in writable %second : (tensor<8x8xf32>, memref<8x8xf32>) -> ()
  return
}
