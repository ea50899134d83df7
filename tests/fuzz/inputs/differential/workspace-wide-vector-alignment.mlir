// PIPELINE: bufd-compact{workspace}
// misaligned: requires an alignment of 128, but the address is at offset 0 of an allocation with an alignment of 64
module {
  func.func @entry(%arg0: tensor<2x2x2xi32>, %arg1: tensor<4xi32>) {
    %c23 = arith.constant 23 : index
    %alloc = memref.alloc() : memref<24xvector<32xi32>>
    %cst = arith.constant dense<77> : vector<32xi32>
    memref.store %cst, %alloc[%c23] : memref<24xvector<32xi32>>
    %0 = memref.load %alloc[%c23] : memref<24xvector<32xi32>>
    vector.print %0 : vector<32xi32>
    return
  }
}
