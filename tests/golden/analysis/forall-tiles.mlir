// RUN: --one-shot-bufferize=bufferize-function-boundaries --canonicalize
// REFERENCE: valid
// A tile is accumulated in the shared output only if no other iteration inserts into it. Otherwise it is allocated.
func.func @unit_pitch_overlaps(%t: tensor<?xf32>, %x: f32, %n: index, %m: index) -> tensor<?xf32> {
  %r = scf.forall (%i) in (4) shared_outs(%shared = %t) -> tensor<?xf32> {
    %tile = tensor.extract_slice %shared[%i] [2] [1] : tensor<?xf32> to tensor<2xf32>
    %filled = linalg.fill ins(%x : f32) outs(%tile : tensor<2xf32>) -> tensor<2xf32>
    %sum = linalg.add ins(%filled, %filled : tensor<2xf32>, tensor<2xf32>) outs(%filled : tensor<2xf32>) -> tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %shared[%i] [2] [1] : tensor<2xf32> into tensor<?xf32>
    }
  }
  return %r : tensor<?xf32>
}
func.func @constant_pitch_is_exclusive(%t: tensor<?xf32>, %x: f32, %n: index, %m: index) -> tensor<?xf32> {
  %r = scf.forall (%i) in (4) shared_outs(%shared = %t) -> tensor<?xf32> {
    %o = affine.apply affine_map<(d0) -> (d0 * 2)>(%i)
    %tile = tensor.extract_slice %shared[%o] [2] [1] : tensor<?xf32> to tensor<2xf32>
    %filled = linalg.fill ins(%x : f32) outs(%tile : tensor<2xf32>) -> tensor<2xf32>
    %sum = linalg.add ins(%filled, %filled : tensor<2xf32>, tensor<2xf32>) outs(%filled : tensor<2xf32>) -> tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %shared[%o] [2] [1] : tensor<2xf32> into tensor<?xf32>
    }
  }
  return %r : tensor<?xf32>
}
func.func @step_is_exclusive(%t: tensor<?xf32>, %x: f32, %n: index, %m: index) -> tensor<?xf32> {
  %r = scf.forall (%i) = (0) to (%n) step (2) shared_outs(%shared = %t) -> tensor<?xf32> {
    %tile = tensor.extract_slice %shared[%i] [2] [1] : tensor<?xf32> to tensor<2xf32>
    %filled = linalg.fill ins(%x : f32) outs(%tile : tensor<2xf32>) -> tensor<2xf32>
    %sum = linalg.add ins(%filled, %filled : tensor<2xf32>, tensor<2xf32>) outs(%filled : tensor<2xf32>) -> tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %shared[%i] [2] [1] : tensor<2xf32> into tensor<?xf32>
    }
  }
  return %r : tensor<?xf32>
}
func.func @cyclic_is_exclusive(%t: tensor<?xf32>, %x: f32, %n: index, %m: index) -> tensor<?xf32> {
  %r = scf.forall (%i) in (4) shared_outs(%shared = %t) -> tensor<?xf32> {
    %tile = tensor.extract_slice %shared[%i] [2] [4] : tensor<?xf32> to tensor<2xf32>
    %filled = linalg.fill ins(%x : f32) outs(%tile : tensor<2xf32>) -> tensor<2xf32>
    %sum = linalg.add ins(%filled, %filled : tensor<2xf32>, tensor<2xf32>) outs(%filled : tensor<2xf32>) -> tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %shared[%i] [2] [4] : tensor<2xf32> into tensor<?xf32>
    }
  }
  return %r : tensor<?xf32>
}
func.func @cyclic_overlaps(%t: tensor<?xf32>, %x: f32, %n: index, %m: index) -> tensor<?xf32> {
  %r = scf.forall (%i) in (5) shared_outs(%shared = %t) -> tensor<?xf32> {
    %tile = tensor.extract_slice %shared[%i] [2] [4] : tensor<?xf32> to tensor<2xf32>
    %filled = linalg.fill ins(%x : f32) outs(%tile : tensor<2xf32>) -> tensor<2xf32>
    %sum = linalg.add ins(%filled, %filled : tensor<2xf32>, tensor<2xf32>) outs(%filled : tensor<2xf32>) -> tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %shared[%i] [2] [4] : tensor<2xf32> into tensor<?xf32>
    }
  }
  return %r : tensor<?xf32>
}
func.func @two_digits_are_exclusive(%t: tensor<?xf32>, %x: f32, %n: index, %m: index) -> tensor<?xf32> {
  %r = scf.forall (%i, %j) in (%n, 3) shared_outs(%shared = %t) -> tensor<?xf32> {
    %o = affine.apply affine_map<(d0, d1) -> (d0 * 6 + d1 * 2)>(%i, %j)
    %tile = tensor.extract_slice %shared[%o] [2] [1] : tensor<?xf32> to tensor<2xf32>
    %filled = linalg.fill ins(%x : f32) outs(%tile : tensor<2xf32>) -> tensor<2xf32>
    %sum = linalg.add ins(%filled, %filled : tensor<2xf32>, tensor<2xf32>) outs(%filled : tensor<2xf32>) -> tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %shared[%o] [2] [1] : tensor<2xf32> into tensor<?xf32>
    }
  }
  return %r : tensor<?xf32>
}
func.func @two_digits_overlap(%t: tensor<?xf32>, %x: f32, %n: index, %m: index) -> tensor<?xf32> {
  %r = scf.forall (%i, %j) in (%n, 4) shared_outs(%shared = %t) -> tensor<?xf32> {
    %o = affine.apply affine_map<(d0, d1) -> (d0 * 6 + d1 * 2)>(%i, %j)
    %tile = tensor.extract_slice %shared[%o] [2] [1] : tensor<?xf32> to tensor<2xf32>
    %filled = linalg.fill ins(%x : f32) outs(%tile : tensor<2xf32>) -> tensor<2xf32>
    %sum = linalg.add ins(%filled, %filled : tensor<2xf32>, tensor<2xf32>) outs(%filled : tensor<2xf32>) -> tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %shared[%o] [2] [1] : tensor<2xf32> into tensor<?xf32>
    }
  }
  return %r : tensor<?xf32>
}
func.func @unused_variable_overlaps(%t: tensor<?xf32>, %x: f32, %n: index, %m: index) -> tensor<?xf32> {
  %r = scf.forall (%i, %j) in (4, 2) shared_outs(%shared = %t) -> tensor<?xf32> {
    %o = affine.apply affine_map<(d0) -> (d0 * 2)>(%i)
    %tile = tensor.extract_slice %shared[%o] [2] [1] : tensor<?xf32> to tensor<2xf32>
    %filled = linalg.fill ins(%x : f32) outs(%tile : tensor<2xf32>) -> tensor<2xf32>
    %sum = linalg.add ins(%filled, %filled : tensor<2xf32>, tensor<2xf32>) outs(%filled : tensor<2xf32>) -> tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %shared[%o] [2] [1] : tensor<2xf32> into tensor<?xf32>
    }
  }
  return %r : tensor<?xf32>
}
func.func @dynamic_step_is_exclusive(%t: tensor<?xf32>, %x: f32, %n: index, %m: index) -> tensor<?xf32> {
  %r = scf.forall (%i) = (0) to (%n) step (%m) shared_outs(%shared = %t) -> tensor<?xf32> {
    %size = affine.min affine_map<(d0)[s0, s1] -> (s0 - d0, s1)>(%i)[%n, %m]
    %tile = tensor.extract_slice %shared[%i] [%size] [1] : tensor<?xf32> to tensor<?xf32>
    %filled = linalg.fill ins(%x : f32) outs(%tile : tensor<?xf32>) -> tensor<?xf32>
    %sum = linalg.add ins(%filled, %filled : tensor<?xf32>, tensor<?xf32>) outs(%filled : tensor<?xf32>) -> tensor<?xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %shared[%i] [%size] [1] : tensor<?xf32> into tensor<?xf32>
    }
  }
  return %r : tensor<?xf32>
}
func.func @dynamic_size_may_overlap(%t: tensor<?xf32>, %x: f32, %n: index, %m: index) -> tensor<?xf32> {
  %r = scf.forall (%i) = (0) to (%n) step (2) shared_outs(%shared = %t) -> tensor<?xf32> {
    %tile = tensor.extract_slice %shared[%i] [%m] [1] : tensor<?xf32> to tensor<?xf32>
    %filled = linalg.fill ins(%x : f32) outs(%tile : tensor<?xf32>) -> tensor<?xf32>
    %sum = linalg.add ins(%filled, %filled : tensor<?xf32>, tensor<?xf32>) outs(%filled : tensor<?xf32>) -> tensor<?xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %shared[%i] [%m] [1] : tensor<?xf32> into tensor<?xf32>
    }
  }
  return %r : tensor<?xf32>
}
func.func @thread_count_is_exclusive(%t: tensor<?xf32>, %x: f32, %n: index, %m: index) -> tensor<?xf32> {
  %r = scf.forall (%i) in (10) shared_outs(%shared = %t) -> tensor<?xf32> {
    %o = affine.apply affine_map<(d0)[s0] -> (d0 * (s0 ceildiv 10))>(%i)[%n]
    %rest = affine.min affine_map<(d0)[s0] -> (s0 - d0 * (s0 ceildiv 10), s0 ceildiv 10)>(%i)[%n]
    %size = affine.max affine_map<(d0) -> (0, d0)>(%rest)
    %tile = tensor.extract_slice %shared[%o] [%size] [1] : tensor<?xf32> to tensor<?xf32>
    %filled = linalg.fill ins(%x : f32) outs(%tile : tensor<?xf32>) -> tensor<?xf32>
    %sum = linalg.add ins(%filled, %filled : tensor<?xf32>, tensor<?xf32>) outs(%filled : tensor<?xf32>) -> tensor<?xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %shared[%o] [%size] [1] : tensor<?xf32> into tensor<?xf32>
    }
  }
  return %r : tensor<?xf32>
}
