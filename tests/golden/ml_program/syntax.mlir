// RUN: --allow-unregistered-dialect
// RUN: --allow-unregistered-dialect --mlir-print-op-generic
// REFERENCE: same

ml_program.global private @table(dense<4> : tensor<4xi32>) : tensor<?xi32>
ml_program.global nested @weights(#ml_program.extern<tensor<4xi32>>) : tensor<4xi32>
ml_program.global public mutable @state : tensor<4xi32> {note}

ml_program.func private @declared(i32) -> i32

ml_program.func @step(%next: tensor<4xi32> {some.note}) -> (tensor<4xi32>, tensor<?xi32>) {
  %old = ml_program.global_load @state : tensor<4xi32>
  %fixed = ml_program.global_load_const @table : tensor<?xi32> {note}
  ml_program.global_store @state = %next : tensor<4xi32>
  ml_program.return %old, %fixed : tensor<4xi32>, tensor<?xi32>
}

ml_program.subgraph @graph() -> tensor<4xi32> {
  %start = ml_program.token
  %stored = ml_program.global_store_graph @state = %value ordering(%start, %loaded -> !ml_program.token) : tensor<4xi32>
  %value, %loaded = ml_program.global_load_graph @state ordering(() -> !ml_program.token) : tensor<4xi32>
  ml_program.output %value : tensor<4xi32>
}
