// Appending one row copies the whole cache, because the cache is read-only.
// Change `false` to `true` and only the row is copied.
!cache = tensor<2048x128xf16>

func.func @append(%cache: !cache {bufferization.writable = false},
                  %row: tensor<128xf16>, %position: index) -> f16 {
  %c0 = arith.constant 0 : index
  %longer = tensor.insert_slice %row into %cache[%position, 0] [1, 128] [1, 1]
              : tensor<128xf16> into !cache
  %first = tensor.extract %longer[%c0, %c0] : !cache
  return %first : f16
}
