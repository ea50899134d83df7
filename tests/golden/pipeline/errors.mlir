// RUN: --pass-pipeline='builtin.module(canonicalise)'
// RUN: --pass-pipeline='builtin.module(convert-linalg-to-loops)'
// RUN: --pass-pipeline='builtin.module(canonicalize{max-iteration=2})'
// RUN: --pass-pipeline='builtin.module(canonicalize{region-simplify=some})'
// RUN: --pass-pipeline='builtin.module(func.func(bufd-default))'
// RUN: --pass-pipeline='builtin.module(cse'
// EXIT: 2
