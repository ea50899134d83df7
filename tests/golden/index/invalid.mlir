// RUN: --split-input-file

func.func @f(%n: index) {
  %0 = index.casts %n : index to index
  return
}

// -----

func.func @f(%n: index) {
  %0 = index.cmp less(%n, %n)
  return
}
