ml_program.global private @g(dense<4> : tensor<4xi8>) : tensor<2xi8>
