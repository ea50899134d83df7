// RUN:
%0 = arith.constant dense<((5, 6), (7, 8))> : tensor<3xi32>
