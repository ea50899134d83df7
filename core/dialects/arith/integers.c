#include "core/dialects/arith/integers.h"

#include <assert.h>

static bool evaluate_shift(enum int_operation operation, uint32_t width, int64_t value, uint64_t count,
                           uint64_t *bits)
{
    if (count >= width)
        return false;
    if (operation == INT_SHIFT_LEFT)
        *bits = (uint64_t)value << count;
    else if (operation == INT_SHIFT_RIGHT_UNSIGNED || value >= 0)
        *bits = int_zero_extend(value, width) >> count;
    else
        *bits = ~(~(uint64_t)value >> count);
    return true;
}

static bool divide_unsigned(enum int_operation operation, uint64_t left, uint64_t right, uint64_t *bits)
{
    if (!right)
        return false;
    if (operation == INT_REM_UNSIGNED)
        *bits = left % right;
    else
        *bits = left / right + (operation == INT_CEIL_DIV_UNSIGNED && left % right);
    return true;
}

static bool divide_signed(enum int_operation operation, uint32_t width, int64_t left, int64_t right,
                          uint64_t *bits)
{
    bool is_lowest = int_zero_extend(left, width) == (uint64_t)1 << (width - 1);
    if (!right || (is_lowest && right == -1))
        return false;
    int64_t quotient = left / right, remainder = left % right;
    bool is_negative = (left < 0) != (right < 0);
    quotient += operation == INT_CEIL_DIV_SIGNED && remainder && !is_negative;
    quotient -= operation == INT_FLOOR_DIV_SIGNED && remainder && is_negative;
    *bits = (uint64_t)(operation == INT_REM_SIGNED ? remainder : quotient);
    return true;
}

/* `left` and `right` are sign-extended. The bits of `*bits` above `width` are unspecified. */
static bool evaluate_bits(enum int_operation operation, uint32_t width, int64_t left, int64_t right,
                          uint64_t *bits)
{
    uint64_t a = int_zero_extend(left, width), b = int_zero_extend(right, width);
    switch (operation) {
    case INT_ADD:
        *bits = a + b;
        return true;
    case INT_SUB:
        *bits = a - b;
        return true;
    case INT_MUL:
        *bits = a * b;
        return true;
    case INT_AND:
        *bits = a & b;
        return true;
    case INT_OR:
        *bits = a | b;
        return true;
    case INT_XOR:
        *bits = a ^ b;
        return true;
    case INT_MAX_SIGNED:
    case INT_MIN_SIGNED:
        *bits = (left > right) == (operation == INT_MAX_SIGNED) ? a : b;
        return true;
    case INT_MAX_UNSIGNED:
    case INT_MIN_UNSIGNED:
        *bits = (a > b) == (operation == INT_MAX_UNSIGNED) ? a : b;
        return true;
    case INT_SHIFT_LEFT:
    case INT_SHIFT_RIGHT_SIGNED:
    case INT_SHIFT_RIGHT_UNSIGNED:
        return evaluate_shift(operation, width, left, b, bits);
    case INT_DIV_UNSIGNED:
    case INT_CEIL_DIV_UNSIGNED:
    case INT_REM_UNSIGNED:
        return divide_unsigned(operation, a, b, bits);
    default:
        return divide_signed(operation, width, left, right, bits);
    }
}

bool int_evaluate(enum int_operation operation, uint32_t width, int64_t left, int64_t right, int64_t *result)
{
    assert(width >= 1 && width <= 64);
    uint64_t bits;
    if (!evaluate_bits(operation, width, int_sign_extend(left, width), int_sign_extend(right, width), &bits))
        return false;
    *result = int_sign_extend((int64_t)bits, width);
    return true;
}

bool int_compare(enum int_predicate predicate, uint32_t width, int64_t left, int64_t right)
{
    assert(width >= 1 && width <= 64);
    bool equal = int_zero_extend(left, width) == int_zero_extend(right, width);
    bool less = predicate >= CMP_ULT ? int_zero_extend(left, width) < int_zero_extend(right, width)
                                     : int_sign_extend(left, width) < int_sign_extend(right, width);
    switch (predicate) {
    case CMP_EQ:
        return equal;
    case CMP_NE:
        return !equal;
    case CMP_SLT:
    case CMP_ULT:
        return less;
    case CMP_SLE:
    case CMP_ULE:
        return less || equal;
    case CMP_SGT:
    case CMP_UGT:
        return !less && !equal;
    default:
        return !less;
    }
}
