// The ops of the vector dialect. mlir-runner gives the expected output.
!row = vector<4xi32>
!matrix = vector<3x4xi32>
!buffer = memref<3x4xi32>

func.func @rearrange(%m: !matrix, %row: !row, %one: index) {
  %0 = vector.transpose %m, [1, 0] : !matrix to vector<4x3xi32>
  vector.print %0 : vector<4x3xi32>
  %1 = vector.shape_cast %m : !matrix to vector<3x1x4xi32>
  %2 = vector.broadcast %1 : vector<3x1x4xi32> to vector<2x3x2x4xi32>
  vector.print %2 : vector<2x3x2x4xi32>
  %3 = vector.bitcast %row : !row to vector<16xi8>
  vector.print %3 : vector<16xi8>
  %4 = vector.bitcast %row : !row to vector<2xi64>
  vector.print %4 : vector<2xi64>
  %5 = vector.insert %row, %m[1] : !row into !matrix
  %6 = vector.shuffle %m, %5 [4, 0, 2] : !matrix, !matrix
  vector.print %6 : !matrix
  %7 = vector.interleave %m, %6 : !matrix -> vector<3x8xi32>
  vector.print %7 : vector<3x8xi32>
  %even, %odd = vector.deinterleave %row : !row -> vector<2xi32>
  vector.print %even : vector<2xi32>
  vector.print %odd : vector<2xi32>
  %8 = vector.extract_strided_slice %m {offsets = [1, 2], sizes = [2, 2], strides = [1, 1]} : !matrix to vector<2x2xi32>
  vector.print %8 : vector<2x2xi32>
  %9 = vector.insert_strided_slice %odd, %m {offsets = [2, 1], strides = [1]} : vector<2xi32> into !matrix
  vector.print %9 : !matrix
  %10 = vector.extract %m[2, %one] : i32 from !matrix
  %11:4 = vector.to_elements %row : !row
  %12 = vector.from_elements %10, %11#3, %11#0 : vector<3xi32>
  vector.print %12 : vector<3xi32>
  %13 = vector.broadcast %10 : i32 to vector<i32>
  vector.print %13 : vector<i32>
  %14 = vector.step : vector<3xindex>
  vector.print %14 : vector<3xindex>
  vector.print punctuation <open>
  vector.print %10 : i32 punctuation <comma>
  vector.print %10 : i32 punctuation <no_punctuation>
  vector.print punctuation <close>
  vector.print str "text\n"
  return
}

func.func @reduce(%m: !matrix, %row: !row, %mask: vector<4xi1>) {
  %0 = vector.reduction <mul>, %row : !row into i32
  vector.print %0 : i32
  %1 = vector.mask %mask { vector.reduction <minsi>, %row : !row into i32 } : vector<4xi1> -> i32
  vector.print %1 : i32
  %2 = vector.reduction <xor>, %row, %0 : !row into i32
  vector.print %2 : i32
  %3 = vector.multi_reduction <maxui>, %m, %row [0] : !matrix to !row
  vector.print %3 : !row
  %column = arith.constant dense<[2, -3, 5]> : vector<3xi32>
  %4 = vector.outerproduct %column, %row, %m : vector<3xi32>, !row
  vector.print %4 : !matrix
  %5 = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
                        iterator_types = ["parallel", "reduction"]} %m, %row, %column : !matrix, !row into vector<3xi32>
  vector.print %5 : vector<3xi32>
  %floats = arith.constant dense<[0.1, 1.0e8, -1.0e8, 0.7]> : vector<4xf32>
  %6 = vector.reduction <add>, %floats : vector<4xf32> into f32
  vector.print %6 : f32
  %7 = vector.fma %floats, %floats, %floats : vector<4xf32>
  vector.print %7 : vector<4xf32>
  %8 = arith.select %mask, %7, %floats : vector<4xi1>, vector<4xf32>
  vector.print %8 : vector<4xf32>
  return
}

func.func @print_buffer(%buffer: !buffer) {
  %c0 = arith.constant 0 : index
  %padding = arith.constant 0 : i32
  %m = vector.transfer_read %buffer[%c0, %c0], %padding : !buffer, !matrix
  vector.print %m : !matrix
  return
}

func.func @access(%m: !matrix, %row: !row, %mask: vector<4xi1>, %c1: index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %padding = arith.constant -99 : i32
  %buffer = memref.alloca() : !buffer
  vector.transfer_write %m, %buffer[%c0, %c0] : !matrix, !buffer
  %pair = vector.load %buffer[%c2, %c1] : !buffer, vector<2xi32>
  vector.store %pair, %buffer[%c0, %c2] : !buffer, vector<2xi32>
  %0 = vector.transfer_read %buffer[%c1, %c2], %padding : !buffer, !matrix
  vector.print %0 : !matrix
  %corner = vector.create_mask %c2, %c1 : vector<3x2xi1>
  vector.print %corner : vector<3x2xi1>
  %1 = vector.transfer_read %buffer[%c0, %c1], %padding, %corner {permutation_map = affine_map<(i, j) -> (j, i)>}
      : !buffer, vector<2x3xi32>
  vector.print %1 : vector<2x3xi32>
  %2 = vector.transfer_read %buffer[%c1, %c1], %padding
      {in_bounds = [false, true], permutation_map = affine_map<(i, j) -> (i, 0)>} : !buffer, !matrix
  vector.print %2 : !matrix
  %3 = vector.maskedload %buffer[%c1, %c0], %mask, %row : !buffer, vector<4xi1>, !row into !row
  vector.print %3 : !row
  %4 = vector.expandload %buffer[%c1, %c0], %mask, %row : !buffer, vector<4xi1>, !row into !row
  vector.print %4 : !row
  %offsets = arith.constant dense<[6, 100, -2, 1]> : !row
  %5 = vector.gather %buffer[%c1, %c1][%offsets], %mask, %row : !buffer, !row, vector<4xi1>, !row into !row
  vector.print %5 : !row
  %6 = affine.vector_load %buffer[1, 1] : !buffer, vector<2xi32>
  affine.vector_store %6, %buffer[2, 0] : !buffer, vector<2xi32>
  vector.scatter %buffer[%c1, %c1][%offsets], %mask, %row : !buffer, !row, vector<4xi1>, !row
  func.call @print_buffer(%buffer) : (!buffer) -> ()
  vector.compressstore %buffer[%c0, %c0], %mask, %row : !buffer, vector<4xi1>, !row
  vector.maskedstore %buffer[%c2, %c0], %mask, %5 : !buffer, vector<4xi1>, !row
  func.call @print_buffer(%buffer) : (!buffer) -> ()
  vector.transfer_write %1, %buffer[%c1, %c2] {permutation_map = affine_map<(i, j) -> (j, i)>} : vector<2x3xi32>, !buffer
  vector.mask %mask { vector.transfer_write %row, %buffer[%c0, %c1] : !row, !buffer } : vector<4xi1>
  func.call @print_buffer(%buffer) : (!buffer) -> ()
  %whole = vector.type_cast %buffer : !buffer to memref<!matrix>
  %7 = memref.load %whole[] : memref<!matrix>
  vector.print %7 : !matrix
  return
}

func.func @main() {
  %m = arith.constant dense<[[1, 2, 3, 4], [5, -6, 7, 8], [9, 10, 11, 12]]> : !matrix
  %row = arith.constant dense<[300, -21, 22, 23]> : !row
  %mask = arith.constant dense<[true, false, true, true]> : vector<4xi1>
  %c1 = arith.constant 1 : index
  func.call @rearrange(%m, %row, %c1) : (!matrix, !row, index) -> ()
  func.call @reduce(%m, %row, %mask) : (!matrix, !row, vector<4xi1>) -> ()
  func.call @access(%m, %row, %mask, %c1) : (!matrix, !row, vector<4xi1>, index) -> ()
  return
}
