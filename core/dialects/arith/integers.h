/* Integer arithmetic at compile time, on bit patterns of 1 to 64 bits. */
#ifndef BUFD_DIALECTS_ARITH_INTEGERS_H
#define BUFD_DIALECTS_ARITH_INTEGERS_H

#include "core/dialects/arith/arith.h"

enum int_operation {
    INT_ADD,
    INT_SUB,
    INT_MUL,
    INT_AND,
    INT_OR,
    INT_XOR,
    INT_MAX_SIGNED,
    INT_MAX_UNSIGNED,
    INT_MIN_SIGNED,
    INT_MIN_UNSIGNED,
    INT_SHIFT_LEFT,
    INT_SHIFT_RIGHT_SIGNED,
    INT_SHIFT_RIGHT_UNSIGNED,
    INT_DIV_SIGNED,
    INT_DIV_UNSIGNED,
    INT_CEIL_DIV_SIGNED,
    INT_CEIL_DIV_UNSIGNED,
    INT_FLOOR_DIV_SIGNED,
    INT_REM_SIGNED,
    INT_REM_UNSIGNED,
};

/* Extend the low `width` bits of `value` to 64 bits. */
static inline uint64_t int_zero_extend(int64_t value, uint32_t width)
{
    return width < 64 ? (uint64_t)value & (((uint64_t)1 << width) - 1) : (uint64_t)value;
}

static inline int64_t int_sign_extend(int64_t value, uint32_t width)
{
    uint64_t sign = int_zero_extend(-1, width) / 2 + 1;
    return (int64_t)((int_zero_extend(value, width) ^ sign) - sign);
}

/* Stores the sign-extended result in `*result`. Returns false if it is undefined: for a division by zero, a
 * division that overflows, or a shift by `width` or more. */
[[nodiscard]] bool int_evaluate(enum int_operation operation, uint32_t width, int64_t left, int64_t right,
                                int64_t *result);
bool int_compare(enum int_predicate predicate, uint32_t width, int64_t left, int64_t right);

#endif
