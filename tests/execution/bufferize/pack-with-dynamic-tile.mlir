// A tile size that is known only at run time, with padding.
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

func.func private @round_trip(%t: tensor<?xi32>, %tile: index) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1 : i32
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  %rows = arith.ceildivui %n, %tile : index
  %tiles = tensor.empty(%rows, %tile) : tensor<?x?xi32>
  %p = linalg.pack %t padding_value(%pad : i32) inner_dims_pos = [0] inner_tiles = [%tile] into %tiles : tensor<?xi32> -> tensor<?x?xi32>
  %flat = tensor.collapse_shape %p [[0, 1]] : tensor<?x?xi32> into tensor<?xi32>
  func.call @show(%flat) : (tensor<?xi32>) -> ()
  %plain = tensor.empty(%n) : tensor<?xi32>
  %u = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [%tile] into %plain : tensor<?x?xi32> -> tensor<?xi32>
  func.call @show(%u) : (tensor<?xi32>) -> ()
  return
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %t = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %d = tensor.cast %t : tensor<4xi32> to tensor<?xi32>
  func.call @round_trip(%d, %c3) : (tensor<?xi32>, index) -> ()
  return
}

// EXPECT: 1 2 3 4 -1 -1
// EXPECT: 1 2 3 4
