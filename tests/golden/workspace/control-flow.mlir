// RUN: --split-input-file --bufd-compact="workspace function-boundary-type-conversion=identity-layout-map"
// REFERENCE: valid

// A dynamic temporary, and a result that holds another one until it is written.
func.func @products(%a: tensor<?x4xf32>, %w: tensor<4x4xf32>) -> tensor<?x4xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %a, %c0 : tensor<?x4xf32>
  %empty = tensor.empty(%n) : tensor<?x4xf32>
  %fill = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  %b = linalg.matmul ins(%a, %w : tensor<?x4xf32>, tensor<4x4xf32>) outs(%fill : tensor<?x4xf32>) -> tensor<?x4xf32>
  %c = linalg.matmul ins(%b, %w : tensor<?x4xf32>, tensor<4x4xf32>) outs(%fill : tensor<?x4xf32>) -> tensor<?x4xf32>
  %d = linalg.matmul ins(%c, %w : tensor<?x4xf32>, tensor<4x4xf32>) outs(%fill : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %d : tensor<?x4xf32>
}

// -----

// A while loop keeps either its buffer or a new one.
func.func @conditional_update(%a: tensor<4x4xf32>, %flags: tensor<5xi1>) -> tensor<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %r:2 = scf.while (%i = %c0, %t = %a) : (index, tensor<4x4xf32>) -> (index, tensor<4x4xf32>) {
    %more = arith.cmpi slt, %i, %c5 : index
    scf.condition(%more) %i, %t : index, tensor<4x4xf32>
  } do {
  ^bb0(%i: index, %t: tensor<4x4xf32>):
    %flag = tensor.extract %flags[%i] : tensor<5xi1>
    %u = scf.if %flag -> tensor<4x4xf32> {
      %p = linalg.matmul ins(%t, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
      scf.yield %p : tensor<4x4xf32>
    } else {
      scf.yield %t : tensor<4x4xf32>
    }
    %next = arith.addi %i, %c1 : index
    scf.yield %next, %u : index, tensor<4x4xf32>
  }
  return %r#1 : tensor<4x4xf32>
}

// -----

// A loop of branches carries the last two allocations.
func.func @fibonacci(%first: memref<i32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  cf.br ^loop(%c0, %first, %first : index, memref<i32>, memref<i32>)
^loop(%i: index, %a: memref<i32>, %b: memref<i32>):
  %c = memref.alloc() : memref<i32>
  %zero = arith.constant 0 : i32
  memref.store %zero, %c[] : memref<i32>
  %x = memref.load %a[] : memref<i32>
  %y = memref.load %b[] : memref<i32>
  %sum = arith.addi %x, %y : i32
  memref.store %sum, %c[] : memref<i32>
  %next = arith.addi %i, %c1 : index
  %more = arith.cmpi slt, %next, %c7 : index
  cf.cond_br %more, ^loop(%next, %b, %c : index, memref<i32>, memref<i32>), ^exit
^exit:
  return %sum : i32
}

// -----

// Each parallel iteration has its own part of the workspace, which it passes to a callee.
func.func private @square(%x: i32) -> i32 attributes {no_inline} {
  %cell = memref.alloc() : memref<i32>
  memref.store %x, %cell[] : memref<i32>
  %y = memref.load %cell[] : memref<i32>
  memref.dealloc %cell : memref<i32>
  %z = arith.muli %x, %y : i32
  return %z : i32
}
func.func @squares(%values: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %values, %c0 : memref<?xi32>
  scf.forall (%i) in (%n) {
    %x = memref.load %values[%i] : memref<?xi32>
    %y = func.call @square(%x) : (i32) -> i32
    memref.store %y, %values[%i] : memref<?xi32>
  }
  return
}

// -----

// A size that depends on an integer argument: the generated functions take the arguments.
func.func @repeat(%x: f32, %count: index) -> tensor<?xf32> {
  %r = tensor.splat %x[%count] : tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// An alignment above the workspace's 64 bytes is established at run time.
func.func @aligned(%x: f32) -> f32 {
  %m = memref.alloc() {alignment = 256} : memref<f32>
  %aligned = memref.assume_alignment %m, 256 : memref<f32>
  memref.store %x, %aligned[] : memref<f32>
  %y = memref.load %aligned[] : memref<f32>
  return %y : f32
}
