// Each iteration sees the initial value of the shared output, whatever the other iterations have inserted.
func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %initial = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %reversed = scf.forall (%i) in (4) shared_outs(%shared = %initial) -> tensor<4xi32> {
    %opposite = affine.apply affine_map<(i) -> (3 - i)>(%i)
    %element = tensor.extract %shared[%opposite] : tensor<4xi32>
    %tile = tensor.from_elements %element : tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tile into %shared[%i] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  }
  // Two iterations compute each tile.
  %doubled = scf.forall (%i, %j) in (4, 2) shared_outs(%shared = %reversed) -> tensor<4xi32> {
    %tile = tensor.extract_slice %shared[%i] [1] [1] : tensor<4xi32> to tensor<1xi32>
    %sum = linalg.add ins(%tile, %tile : tensor<1xi32>, tensor<1xi32>) outs(%tile : tensor<1xi32>) -> tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %shared[%i] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  }
  %all = vector.transfer_read %doubled[%c0], %zero : tensor<4xi32>, vector<4xi32>
  %first = vector.extract %all[0] : i32 from vector<4xi32>
  %last = vector.extract %all[3] : i32 from vector<4xi32>
  // EXPECT: 8 2
  vector.print %first : i32
  vector.print %last : i32
  return
}
