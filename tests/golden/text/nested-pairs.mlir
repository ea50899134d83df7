// RUN:
// REFERENCE: same
%0 = arith.constant dense<((5, 6), (7, 8))> : tensor<2x2xi32>
%1 = arith.constant dense<(1.0, (2.0, 3.0))> : vector<3xf32>
%2 = arith.constant dense<(4, 4)> : tensor<2xi8>
