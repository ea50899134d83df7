// What an encoding could lose: odd names and bytes, wide numbers, forward uses, locations and resources.
module attributes {"my.\FF\00" = 1, "my.é" = "\FF\"\0A", my.wide = 340282366920938463463374607431768211455 : ui128} {
  %0:2 = "my.graph"(%late) <[1, 2]> {"\22quoted" = 0x7FC00001 : f32} : (i32) -> (i32, i32)
  %late = "my.\C3"(%0#1) <{kept = distinct[0]<unit>}> ({
  }, {
  ^entry:
    "my.jump"()[^second, ^second] : () -> ()
  ^second:
    "my.end"() {again = distinct[0]<unit>} : () -> () loc("a.py":1:2)
  }) : (i32) -> i32
  func.func @f(%x: i1 loc("name"("b.py":3:4))) -> tensor<2xi32> {
    cf.br ^define
  ^use:
    return %c : tensor<2xi32> loc(fused<"why">["c.py":5:6, "d.py":7:8])
  ^define:
    %c = arith.constant dense_resource<blob> : tensor<2xi32>
    cf.br ^use
  }
}
{-#
  dialect_resources: {builtin: {blob: "0x040000000100000002000000"}},
  external_resources: {tool: {flag: true, text: "x"}}
#-}
