// RUN: --allow-unregistered-dialect
// RUN: --allow-unregistered-dialect --mlir-print-op-generic
// REFERENCE: same

func.func @constants() {
  %0 = arith.constant true
  %1 = arith.constant false
  %2 = arith.constant 7 : index
  %3 = arith.constant -7 : index
  %4 = arith.constant 200 : i8
  %5 = arith.constant 9 : i64
  %6 = arith.constant 36893488147419103232 : i128
  %7 = arith.constant 1.5 : f16
  %8 = arith.constant 2.5 : f64
  %9 = arith.constant {note} 3 : i32
  %10 = arith.constant dense<[1, 2]> : tensor<2xi32>
  %11 = arith.constant dense<0.0> : vector<[4]xf32>
  %12 = arith.constant dense<1> : memref<2xi8>
  %13 = vector.vscale
  %14 = arith.muli %13, %2 : index
  return
}

func.func @integers(%a: i32, %v: vector<2xindex>, %t: tensor<?xi8>) {
  %0 = arith.addi %a, %a : i32
  %1 = arith.subi %a, %a : i32
  %2 = arith.muli %a, %a : i32
  %3 = arith.shli %a, %a : i32
  %4 = arith.shrsi %a, %a : i32
  %5 = arith.shrui %a, %a : i32
  %6 = arith.divsi %a, %a : i32
  %7 = arith.divui %a, %a : i32
  %8 = arith.ceildivsi %a, %a : i32
  %9 = arith.ceildivui %a, %a : i32
  %10 = arith.floordivsi %a, %a : i32
  %11 = arith.remsi %a, %a : i32
  %12 = arith.remui %a, %a : i32
  %13 = arith.andi %a, %a : i32
  %14 = arith.ori %a, %a : i32
  %15 = arith.xori %a, %a : i32
  %16 = arith.maxsi %a, %a : i32
  %17 = arith.maxui %a, %a : i32
  %18 = arith.minsi %a, %a : i32
  %19 = arith.minui %a, %a : i32
  %20 = arith.addi %v, %v overflow<nsw, nuw> {note} : vector<2xindex>
  %21 = arith.shli %t, %t overflow<nuw> : tensor<?xi8>
  %22 = arith.muli %a, %a overflow<none> : i32
  %23 = arith.divsi %a, %a exact : i32
  %24:2 = arith.addui_extended %t, %t : tensor<?xi8>, tensor<?xi1>
  %25:2 = arith.mulsi_extended %a, %a : i32
  %26:2 = arith.mului_extended %a, %a : i32
  return
}

func.func @floats(%a: f32, %t: tensor<*xf64>) {
  %0 = arith.addf %a, %a : f32
  %1 = arith.subf %a, %a : f32
  %2 = arith.mulf %a, %a : f32
  %3 = arith.divf %a, %a : f32
  %4 = arith.remf %a, %a : f32
  %5 = arith.maximumf %a, %a : f32
  %6 = arith.minimumf %a, %a : f32
  %7 = arith.maxnumf %a, %a : f32
  %8 = arith.minnumf %a, %a : f32
  %9 = arith.negf %t fastmath<fast> : tensor<*xf64>
  %10 = arith.addf %a, %a fastmath<ninf,nnan> : f32
  return
}

func.func @casts(%i: i16, %x: index, %f: f32, %s: f8E8M0FNU, %h: f16, %m: memref<2xi32>) {
  %0 = arith.extsi %i : i16 to i32
  %1 = arith.extui %i : i16 to i64
  %2 = arith.trunci %i overflow<nsw> : i16 to i1
  %3 = arith.index_cast %x : index to i8
  %4 = arith.index_castui %i : i16 to index
  %5 = arith.index_cast %m : memref<2xi32> to memref<2xindex>
  %6 = arith.sitofp %i : i16 to f32
  %7 = arith.uitofp %i : i16 to f32
  %8 = arith.fptosi %f : f32 to i8
  %9 = arith.fptoui %f : f32 to i8
  %10 = arith.bitcast %f : f32 to i32
  %11 = arith.extf %f : f32 to f64
  %12 = arith.extf %f fastmath<none> : f32 to f64
  %13 = arith.truncf %f : f32 to bf16
  %14 = arith.truncf %f toward_zero fastmath<contract> : f32 to f16
  %15 = arith.scaling_extf %h, %s : f16, f8E8M0FNU to f32
  %16 = arith.scaling_truncf %f, %s upward : f32, f8E8M0FNU to f16
  return
}

func.func @choices(%i: index, %f: tensor<2xf32>, %c: i1, %mask: tensor<2xi1>, %m: memref<f32>) {
  %0 = arith.cmpi eq, %i, %i : index
  %1 = arith.cmpi ne, %i, %i : index
  %2 = arith.cmpi slt, %i, %i : index
  %3 = arith.cmpi sle, %i, %i : index
  %4 = arith.cmpi sgt, %i, %i : index
  %5 = arith.cmpi sge, %i, %i : index
  %6 = arith.cmpi ult, %i, %i : index
  %7 = arith.cmpi ule, %i, %i : index
  %8 = arith.cmpi ugt, %i, %i : index
  %9 = arith.cmpi uge, %i, %i : index
  %10 = arith.cmpf false, %f, %f : tensor<2xf32>
  %11 = arith.cmpf oeq, %f, %f : tensor<2xf32>
  %12 = arith.cmpf ogt, %f, %f : tensor<2xf32>
  %13 = arith.cmpf oge, %f, %f : tensor<2xf32>
  %14 = arith.cmpf olt, %f, %f : tensor<2xf32>
  %15 = arith.cmpf ole, %f, %f : tensor<2xf32>
  %16 = arith.cmpf one, %f, %f : tensor<2xf32>
  %17 = arith.cmpf ord, %f, %f : tensor<2xf32>
  %18 = arith.cmpf ueq, %f, %f : tensor<2xf32>
  %19 = arith.cmpf ugt, %f, %f : tensor<2xf32>
  %20 = arith.cmpf uge, %f, %f : tensor<2xf32>
  %21 = arith.cmpf ult, %f, %f : tensor<2xf32>
  %22 = arith.cmpf ule, %f, %f : tensor<2xf32>
  %23 = arith.cmpf une, %f, %f : tensor<2xf32>
  %24 = arith.cmpf uno, %f, %f : tensor<2xf32>
  %25 = arith.cmpf true, %f, %f : tensor<2xf32>
  %26 = arith.cmpf olt, %f, %f fastmath<nnan> : tensor<2xf32>
  %27 = arith.select %c, %m, %m : memref<f32>
  %28 = arith.select %c, %f, %f {note} : tensor<2xf32>
  %29 = arith.select %mask, %f, %f : tensor<2xi1>, tensor<2xf32>
  return
}
