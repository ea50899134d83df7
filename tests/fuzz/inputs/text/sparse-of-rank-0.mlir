"a.b"() {a = sparse<[[]], [1]> : tensor<i8>} : () -> ()
