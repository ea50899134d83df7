// A loaded global is carried through a cf loop whose next iteration stores to the global.
ml_program.global private mutable @g(dense<5> : tensor<2xi32>) : tensor<2xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %k0 = arith.constant 0 : i32
  %first = tensor.splat %k0 : tensor<2xi32>
  cf.br ^trip(%c0, %first : index, tensor<2xi32>)
^trip(%i: index, %before: tensor<2xi32>):
  %n = arith.index_cast %i : index to i32
  %next = tensor.splat %n : tensor<2xi32>
  ml_program.global_store @g = %next : tensor<2xi32>
  %p1 = tensor.extract %before[%c0] : tensor<2xi32>
  vector.print %p1 : i32
  %now = ml_program.global_load @g : tensor<2xi32>
  %j = arith.addi %i, %c1 : index
  %more = arith.cmpi ult, %j, %c3 : index
  cf.cond_br %more, ^trip(%j, %now : index, tensor<2xi32>), ^done
^done:
  return
}
// EXPECT: 0
// EXPECT: 0
// EXPECT: 1
