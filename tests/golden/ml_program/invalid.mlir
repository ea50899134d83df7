// RUN: --split-input-file

ml_program.global private @g : i32

// -----

ml_program.global @g(1 : i32) : i32

// -----

func.func @f() {
  %0 = ml_program.global_load @missing : i32
  return
}

// -----

ml_program.global private mutable @g : i32
func.func @f(%i: i32) {
  %0 = ml_program.global_load @g : f32
  return
}

// -----

ml_program.global private mutable @g : i32
func.func @f(%i: i32) {
  %0 = ml_program.global_load_const @g : i32
  return
}

// -----

ml_program.global private @g(1 : i32) : i32
func.func @f(%i: i32) {
  ml_program.global_store @g = %i : i32
  return
}

// -----

func.func @f() {
  %0 = "ml_program.token"() : () -> i32
  return
}

// -----

ml_program.func @f() -> i32 {
  ml_program.return
}
