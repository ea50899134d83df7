// RUN: --allow-unregistered-dialect
// RUN: --allow-unregistered-dialect --mlir-print-op-generic
// REFERENCE: same

func.func @all(%a: index, %i: si32) {
  %0 = index.add %a, %a
  %1 = index.sub %a, %a
  %2 = index.mul %a, %a
  %3 = index.divs %a, %a
  %4 = index.divu %a, %a
  %5 = index.ceildivs %a, %a
  %6 = index.ceildivu %a, %a
  %7 = index.floordivs %a, %a
  %8 = index.rems %a, %a
  %9 = index.remu %a, %a
  %10 = index.maxs %a, %a
  %11 = index.maxu %a, %a
  %12 = index.mins %a, %a
  %13 = index.minu %a, %a
  %14 = index.shl %a, %a
  %15 = index.shrs %a, %a
  %16 = index.shru %a, %a
  %17 = index.and %a, %a
  %18 = index.or %a, %a
  %19 = index.xor %a, %a
  %20 = index.casts %i : si32 to index
  %21 = index.castu %a : index to i8
  %22 = index.cmp ule(%a, %a)
  %23 = index.sizeof
  %24 = index.constant -5
  %25 = index.constant {note} 5
  %26 = index.bool.constant false
  return
}
