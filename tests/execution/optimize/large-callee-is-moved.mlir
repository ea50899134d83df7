// A body too large to be copied is moved into its only caller, where its steps share one buffer.
// EXPECT: 67 1
// AT-MOST: default allocs=2
func.func private @steps(%v0: tensor<4xi32>, %x: tensor<4xi32>) -> tensor<4xi32> {
  %v1 = linalg.add ins(%v0, %x : tensor<4xi32>, tensor<4xi32>) outs(%v0 : tensor<4xi32>) -> tensor<4xi32>
  %v2 = linalg.add ins(%v1, %x : tensor<4xi32>, tensor<4xi32>) outs(%v1 : tensor<4xi32>) -> tensor<4xi32>
  %v3 = linalg.add ins(%v2, %x : tensor<4xi32>, tensor<4xi32>) outs(%v2 : tensor<4xi32>) -> tensor<4xi32>
  %v4 = linalg.add ins(%v3, %x : tensor<4xi32>, tensor<4xi32>) outs(%v3 : tensor<4xi32>) -> tensor<4xi32>
  %v5 = linalg.add ins(%v4, %x : tensor<4xi32>, tensor<4xi32>) outs(%v4 : tensor<4xi32>) -> tensor<4xi32>
  %v6 = linalg.add ins(%v5, %x : tensor<4xi32>, tensor<4xi32>) outs(%v5 : tensor<4xi32>) -> tensor<4xi32>
  %v7 = linalg.add ins(%v6, %x : tensor<4xi32>, tensor<4xi32>) outs(%v6 : tensor<4xi32>) -> tensor<4xi32>
  %v8 = linalg.add ins(%v7, %x : tensor<4xi32>, tensor<4xi32>) outs(%v7 : tensor<4xi32>) -> tensor<4xi32>
  %v9 = linalg.add ins(%v8, %x : tensor<4xi32>, tensor<4xi32>) outs(%v8 : tensor<4xi32>) -> tensor<4xi32>
  %v10 = linalg.add ins(%v9, %x : tensor<4xi32>, tensor<4xi32>) outs(%v9 : tensor<4xi32>) -> tensor<4xi32>
  %v11 = linalg.add ins(%v10, %x : tensor<4xi32>, tensor<4xi32>) outs(%v10 : tensor<4xi32>) -> tensor<4xi32>
  %v12 = linalg.add ins(%v11, %x : tensor<4xi32>, tensor<4xi32>) outs(%v11 : tensor<4xi32>) -> tensor<4xi32>
  %v13 = linalg.add ins(%v12, %x : tensor<4xi32>, tensor<4xi32>) outs(%v12 : tensor<4xi32>) -> tensor<4xi32>
  %v14 = linalg.add ins(%v13, %x : tensor<4xi32>, tensor<4xi32>) outs(%v13 : tensor<4xi32>) -> tensor<4xi32>
  %v15 = linalg.add ins(%v14, %x : tensor<4xi32>, tensor<4xi32>) outs(%v14 : tensor<4xi32>) -> tensor<4xi32>
  %v16 = linalg.add ins(%v15, %x : tensor<4xi32>, tensor<4xi32>) outs(%v15 : tensor<4xi32>) -> tensor<4xi32>
  %v17 = linalg.add ins(%v16, %x : tensor<4xi32>, tensor<4xi32>) outs(%v16 : tensor<4xi32>) -> tensor<4xi32>
  %v18 = linalg.add ins(%v17, %x : tensor<4xi32>, tensor<4xi32>) outs(%v17 : tensor<4xi32>) -> tensor<4xi32>
  %v19 = linalg.add ins(%v18, %x : tensor<4xi32>, tensor<4xi32>) outs(%v18 : tensor<4xi32>) -> tensor<4xi32>
  %v20 = linalg.add ins(%v19, %x : tensor<4xi32>, tensor<4xi32>) outs(%v19 : tensor<4xi32>) -> tensor<4xi32>
  %v21 = linalg.add ins(%v20, %x : tensor<4xi32>, tensor<4xi32>) outs(%v20 : tensor<4xi32>) -> tensor<4xi32>
  %v22 = linalg.add ins(%v21, %x : tensor<4xi32>, tensor<4xi32>) outs(%v21 : tensor<4xi32>) -> tensor<4xi32>
  %v23 = linalg.add ins(%v22, %x : tensor<4xi32>, tensor<4xi32>) outs(%v22 : tensor<4xi32>) -> tensor<4xi32>
  %v24 = linalg.add ins(%v23, %x : tensor<4xi32>, tensor<4xi32>) outs(%v23 : tensor<4xi32>) -> tensor<4xi32>
  %v25 = linalg.add ins(%v24, %x : tensor<4xi32>, tensor<4xi32>) outs(%v24 : tensor<4xi32>) -> tensor<4xi32>
  %v26 = linalg.add ins(%v25, %x : tensor<4xi32>, tensor<4xi32>) outs(%v25 : tensor<4xi32>) -> tensor<4xi32>
  %v27 = linalg.add ins(%v26, %x : tensor<4xi32>, tensor<4xi32>) outs(%v26 : tensor<4xi32>) -> tensor<4xi32>
  %v28 = linalg.add ins(%v27, %x : tensor<4xi32>, tensor<4xi32>) outs(%v27 : tensor<4xi32>) -> tensor<4xi32>
  %v29 = linalg.add ins(%v28, %x : tensor<4xi32>, tensor<4xi32>) outs(%v28 : tensor<4xi32>) -> tensor<4xi32>
  %v30 = linalg.add ins(%v29, %x : tensor<4xi32>, tensor<4xi32>) outs(%v29 : tensor<4xi32>) -> tensor<4xi32>
  %v31 = linalg.add ins(%v30, %x : tensor<4xi32>, tensor<4xi32>) outs(%v30 : tensor<4xi32>) -> tensor<4xi32>
  %v32 = linalg.add ins(%v31, %x : tensor<4xi32>, tensor<4xi32>) outs(%v31 : tensor<4xi32>) -> tensor<4xi32>
  %v33 = linalg.add ins(%v32, %x : tensor<4xi32>, tensor<4xi32>) outs(%v32 : tensor<4xi32>) -> tensor<4xi32>
  %v34 = linalg.add ins(%v33, %x : tensor<4xi32>, tensor<4xi32>) outs(%v33 : tensor<4xi32>) -> tensor<4xi32>
  %v35 = linalg.add ins(%v34, %x : tensor<4xi32>, tensor<4xi32>) outs(%v34 : tensor<4xi32>) -> tensor<4xi32>
  %v36 = linalg.add ins(%v35, %x : tensor<4xi32>, tensor<4xi32>) outs(%v35 : tensor<4xi32>) -> tensor<4xi32>
  %v37 = linalg.add ins(%v36, %x : tensor<4xi32>, tensor<4xi32>) outs(%v36 : tensor<4xi32>) -> tensor<4xi32>
  %v38 = linalg.add ins(%v37, %x : tensor<4xi32>, tensor<4xi32>) outs(%v37 : tensor<4xi32>) -> tensor<4xi32>
  %v39 = linalg.add ins(%v38, %x : tensor<4xi32>, tensor<4xi32>) outs(%v38 : tensor<4xi32>) -> tensor<4xi32>
  %v40 = linalg.add ins(%v39, %x : tensor<4xi32>, tensor<4xi32>) outs(%v39 : tensor<4xi32>) -> tensor<4xi32>
  %v41 = linalg.add ins(%v40, %x : tensor<4xi32>, tensor<4xi32>) outs(%v40 : tensor<4xi32>) -> tensor<4xi32>
  %v42 = linalg.add ins(%v41, %x : tensor<4xi32>, tensor<4xi32>) outs(%v41 : tensor<4xi32>) -> tensor<4xi32>
  %v43 = linalg.add ins(%v42, %x : tensor<4xi32>, tensor<4xi32>) outs(%v42 : tensor<4xi32>) -> tensor<4xi32>
  %v44 = linalg.add ins(%v43, %x : tensor<4xi32>, tensor<4xi32>) outs(%v43 : tensor<4xi32>) -> tensor<4xi32>
  %v45 = linalg.add ins(%v44, %x : tensor<4xi32>, tensor<4xi32>) outs(%v44 : tensor<4xi32>) -> tensor<4xi32>
  %v46 = linalg.add ins(%v45, %x : tensor<4xi32>, tensor<4xi32>) outs(%v45 : tensor<4xi32>) -> tensor<4xi32>
  %v47 = linalg.add ins(%v46, %x : tensor<4xi32>, tensor<4xi32>) outs(%v46 : tensor<4xi32>) -> tensor<4xi32>
  %v48 = linalg.add ins(%v47, %x : tensor<4xi32>, tensor<4xi32>) outs(%v47 : tensor<4xi32>) -> tensor<4xi32>
  %v49 = linalg.add ins(%v48, %x : tensor<4xi32>, tensor<4xi32>) outs(%v48 : tensor<4xi32>) -> tensor<4xi32>
  %v50 = linalg.add ins(%v49, %x : tensor<4xi32>, tensor<4xi32>) outs(%v49 : tensor<4xi32>) -> tensor<4xi32>
  %v51 = linalg.add ins(%v50, %x : tensor<4xi32>, tensor<4xi32>) outs(%v50 : tensor<4xi32>) -> tensor<4xi32>
  %v52 = linalg.add ins(%v51, %x : tensor<4xi32>, tensor<4xi32>) outs(%v51 : tensor<4xi32>) -> tensor<4xi32>
  %v53 = linalg.add ins(%v52, %x : tensor<4xi32>, tensor<4xi32>) outs(%v52 : tensor<4xi32>) -> tensor<4xi32>
  %v54 = linalg.add ins(%v53, %x : tensor<4xi32>, tensor<4xi32>) outs(%v53 : tensor<4xi32>) -> tensor<4xi32>
  %v55 = linalg.add ins(%v54, %x : tensor<4xi32>, tensor<4xi32>) outs(%v54 : tensor<4xi32>) -> tensor<4xi32>
  %v56 = linalg.add ins(%v55, %x : tensor<4xi32>, tensor<4xi32>) outs(%v55 : tensor<4xi32>) -> tensor<4xi32>
  %v57 = linalg.add ins(%v56, %x : tensor<4xi32>, tensor<4xi32>) outs(%v56 : tensor<4xi32>) -> tensor<4xi32>
  %v58 = linalg.add ins(%v57, %x : tensor<4xi32>, tensor<4xi32>) outs(%v57 : tensor<4xi32>) -> tensor<4xi32>
  %v59 = linalg.add ins(%v58, %x : tensor<4xi32>, tensor<4xi32>) outs(%v58 : tensor<4xi32>) -> tensor<4xi32>
  %v60 = linalg.add ins(%v59, %x : tensor<4xi32>, tensor<4xi32>) outs(%v59 : tensor<4xi32>) -> tensor<4xi32>
  %v61 = linalg.add ins(%v60, %x : tensor<4xi32>, tensor<4xi32>) outs(%v60 : tensor<4xi32>) -> tensor<4xi32>
  %v62 = linalg.add ins(%v61, %x : tensor<4xi32>, tensor<4xi32>) outs(%v61 : tensor<4xi32>) -> tensor<4xi32>
  %v63 = linalg.add ins(%v62, %x : tensor<4xi32>, tensor<4xi32>) outs(%v62 : tensor<4xi32>) -> tensor<4xi32>
  %v64 = linalg.add ins(%v63, %x : tensor<4xi32>, tensor<4xi32>) outs(%v63 : tensor<4xi32>) -> tensor<4xi32>
  %v65 = linalg.add ins(%v64, %x : tensor<4xi32>, tensor<4xi32>) outs(%v64 : tensor<4xi32>) -> tensor<4xi32>
  %v66 = linalg.add ins(%v65, %x : tensor<4xi32>, tensor<4xi32>) outs(%v65 : tensor<4xi32>) -> tensor<4xi32>
  return %v66 : tensor<4xi32>
}
func.func @main() {
  %one = arith.constant 1 : i32
  %i = arith.constant 3 : index
  %e = tensor.empty() : tensor<4xi32>
  %x = linalg.fill ins(%one : i32) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  %r = call @steps(%x, %x) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %a = tensor.extract %r[%i] : tensor<4xi32>
  %b = tensor.extract %x[%i] : tensor<4xi32>
  vector.print %a : i32
  vector.print %b : i32
  return
}
