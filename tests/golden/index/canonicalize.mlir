// RUN: --canonicalize --allow-unregistered-dialect
// REFERENCE: valid

// A fold must hold whether an index has 32 or 64 bits.
func.func @widths() {
  %six = index.constant 6
  %four = index.constant 4
  %big = index.constant 4294967296
  %0 = index.ceildivs %six, %four
  "use"(%0) : (index) -> ()
  %1 = index.add %big, %four
  "use"(%1) : (index) -> ()
  %2 = index.divu %big, %four
  "use"(%2) : (index) -> ()
  %3 = index.cmp slt(%four, %six)
  "use"(%3) : (i1) -> ()
  %4 = index.cmp slt(%four, %big)
  "use"(%4) : (i1) -> ()
  %5 = index.casts %six : index to i16
  "use"(%5) : (i16) -> ()
  %6 = index.casts %big : index to i64
  "use"(%6) : (i64) -> ()
  return
}
