// RUN: --split-input-file
gpu.module @name {
  "gpu.func"() <{function_type = () -> ()}> ({
    "gpu.return"() : () -> ()
  }) {sym_name = 1} : () -> ()
}

// -----

gpu.module @signature {
  "gpu.func"() <{function_type = (f32) -> ()}> ({
  ^bb0(%x: i32):
    "gpu.return"() : () -> ()
  }) {sym_name = "kernel"} : () -> ()
}

// -----

gpu.module @attributions {
  "gpu.func"() <{function_type = () -> ()}> ({
    "gpu.return"() : () -> ()
  }) {sym_name = "kernel", workgroup_attributions = 2} : () -> ()
}

// -----

func.func @dependency(%token: !async.token) {
  "gpu.wait"(%token) : (!async.token) -> ()
  return
}
