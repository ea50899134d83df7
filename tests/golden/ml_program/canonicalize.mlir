// RUN: --canonicalize --allow-unregistered-dialect
// REFERENCE: valid

ml_program.global private mutable @state : i32

func.func @only_unused_loads_go(%next: i32) -> (i32, i32) {
  %unused = ml_program.global_load @state : i32
  %old = ml_program.global_load @state : i32
  ml_program.global_store @state = %next : i32
  %new = ml_program.global_load @state : i32
  return %old, %new : i32, i32
}
