// Two allocations live at once, and either may be returned: they cannot both be the out-parameter.
// PASSES: --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map" --drop-equivalent-buffer-results --buffer-results-to-out-params=hoist-static-allocs --buffer-deallocation-pipeline
func.func private @either(%c: i1, %x: i32, %y: i32) -> tensor<2xi32> {
  %a = tensor.splat %x : tensor<2xi32>
  %b = tensor.splat %y : tensor<2xi32>
  cf.cond_br %c, ^first, ^second
^first:
  return %a : tensor<2xi32>
^second:
  return %b : tensor<2xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %true = arith.constant true
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %r = func.call @either(%true, %k1, %k2) : (i1, i32, i32) -> tensor<2xi32>
  %v = tensor.extract %r[%c0] : tensor<2xi32>
  vector.print %v : i32
  return
}

// EXPECT: 1
