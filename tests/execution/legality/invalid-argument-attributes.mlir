// The first declaration has an unknown bufferization.access value, the second bufferization.writable without a body.
// MUST-REJECT
func.func private @read_input(tensor<2xi32> {bufferization.access = "readonly"})
func.func private @write_output(tensor<2xi32> {bufferization.writable = true})
func.func @call_reader(%t: tensor<2xi32>) -> tensor<2xi32> {
  func.call @read_input(%t) : (tensor<2xi32>) -> ()
  return %t : tensor<2xi32>
}
