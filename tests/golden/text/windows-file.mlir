// café: a byte-order mark, CRLF, tabs and no final newline
// RUN:
func.func @f(%x:	f32) -> f32 attributes {my.name = "é"} {
	return %x : f32 // ✓
}