/* Arbitrary-width integers, as little-endian bytes. */
#ifndef BUFD_IR_WIDE_H
#define BUFD_IR_WIDE_H

#include "core/ir/attr.h"
#include "core/support/buffer.h"

/* Wider integer types can be named, but can have no constants: decimal conversion is quadratic. */
constexpr uint32_t MAX_CONSTANT_WIDTH = 1 << 16;

/* Parses `digits`, in decimal or with a 0x prefix, into `bytes`. False if the number needs more than `width`
 * bits. */
[[nodiscard]] bool wide_from_text(struct str digits, uint32_t width, uint8_t *bytes);
void wide_negate(uint8_t *bytes, uint32_t width);
bool wide_is_negative(const uint8_t *bytes, uint32_t width);
void wide_print(const uint8_t *bytes, uint32_t width, bool is_signed, struct buffer *out);

/* An ATTR_INTEGER of any width in decimal, without its type. */
void attr_integer_print(const struct attr *integer, struct buffer *out);

#endif
