// RUN: --allow-unregistered-dialect
// REFERENCE: same
"my.weights"() {a = dense_resource<second> : tensor<2xi8>, b = dense_resource<first> : tensor<1xi16>,
                c = dense_resource<__elided__> : tensor<9xf32>} : () -> ()
{-#
  dialect_resources: {builtin: {first: "0x02000000beef", unused: "0x0100000001", second: "0x010000000102"}},
  external_resources: {tool: {enabled: true, "a key": "text"}}
#-}
