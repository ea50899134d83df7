/* The floating-point formats, and exact conversion between their bit patterns and decimal text. */
#ifndef BUFD_IR_FLOAT_H
#define BUFD_IR_FLOAT_H

#include "core/ir/attr.h"

__extension__ typedef unsigned __int128 float_bits;

/* Such as "bf16". */
const char *float_kind_get_name(enum float_kind kind);

/* Both round to the nearest value, and ties to even. */
float_bits float_from_double(enum float_kind kind, double value);
double float_to_double(enum float_kind kind, float_bits bits);

constexpr size_t FLOAT_TEXT_SIZE = 64;
constexpr int FLOAT_WORD_DIGITS = 19;

/* Formats the value as MLIR does, in decimal or else as a hexadecimal bit pattern. Returns the length. */
size_t float_to_text(enum float_kind kind, float_bits bits, char text[FLOAT_TEXT_SIZE]);
/* Reads digits.digits[e[+-]digits], and moves `*text` past it. */
double float_scan(const char **text);
/* digits * 10^exponent, correctly rounded. False if `exponent` is outside the range of this fast path. */
[[nodiscard]] bool float_from_decimal(uint64_t digits, int64_t exponent, double *value);

const struct attr *attr_get_float(struct job *job, const struct type *type, double value);
const struct attr *attr_float_from_bits(struct job *job, const struct type *type, float_bits bits);
float_bits attr_get_float_bits(const struct attr *attr);

#endif
