// A buffer that an external function has seen lives to the end of its block. putenv retains its argument.
// EXPECT: 1
func.func private @putenv(memref<4xi8>) -> i32
func.func private @getenv(memref<2xi8>) -> index
memref.global "private" constant @entry : memref<4xi8> = dense<[81, 61, 49, 0]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %letter = arith.constant 81 : i8
  %nul = arith.constant 0 : i8
  %name = memref.alloca() : memref<2xi8>
  memref.store %letter, %name[%c0] : memref<2xi8>
  memref.store %nul, %name[%c1] : memref<2xi8>
  %text = memref.get_global @entry : memref<4xi8>
  %buffer = memref.alloc() : memref<4xi8>
  memref.copy %text, %buffer : memref<4xi8> to memref<4xi8>
  %status = func.call @putenv(%buffer) : (memref<4xi8>) -> i32
  %value = func.call @getenv(%name) : (memref<2xi8>) -> index
  %found = arith.cmpi ne, %value, %c0 : index
  vector.print %found : i1
  return
}
