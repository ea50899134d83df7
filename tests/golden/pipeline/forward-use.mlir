// RUN: --cse
%a = arith.addi %b, %b : i32
%b = arith.addi %a, %a : i32
