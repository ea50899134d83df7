// RUN: --allow-unregistered-dialect
// REFERENCE: same
"my.maps"() {
  constants = affine_map<() -> (2 + 3 * 4, -7 floordiv 2, -7 ceildiv 2, -7 mod 2, 1 floordiv 0)>,
  order = affine_map<(i, j)[n] -> (1 + i, n + i, j + i, 2 * n * i, i + 1 + j)>,
  terms = affine_map<(i, j) -> (i + i, i * 3 - i * 3, i - j * 2, -(i + j), i - (j + 1), i + (j + i))>,
  divisions = affine_map<(i, j) -> ((i * 8 + j) floordiv 4, (i * 8) ceildiv 2, (i * 8 + j) mod 4, i mod 8 mod 2)>,
  remainders = affine_map<(i, j)[n] -> (i - (i floordiv 4) * 4, i - (i floordiv n) * n, j + i - (i floordiv 2) * 2)>,
  sets = [affine_set<(i)[n] : (i >= 0, i <= n - 1, i mod 2 == 1)>, affine_set<(i) : ()>]
} : () -> ()
