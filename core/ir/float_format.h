/* The layout of each floating-point format, and the decomposition of values into fields. */
#ifndef BUFD_IR_FLOAT_FORMAT_H
#define BUFD_IR_FLOAT_FORMAT_H

#include "core/ir/float.h"

enum float_class { FLOAT_FINITE, FLOAT_INFINITE, FLOAT_NAN };

/* A finite value is significand * 2^exponent. */
struct float_parts {
    enum float_class class;
    bool negative;
    int32_t exponent;
    float_bits significand;
};

/* The bits of its significand, the leading one included. */
uint32_t float_kind_get_precision(enum float_kind kind);
struct float_parts float_split(enum float_kind kind, float_bits bits);
/* Rounds to the nearest value, and ties to even. */
float_bits float_join(enum float_kind kind, struct float_parts parts);

static inline int32_t float_bits_get_length(float_bits bits)
{
    uint64_t high = (uint64_t)(bits >> 64), low = (uint64_t)bits;
    return high ? 128 - __builtin_clzll(high) : low ? 64 - __builtin_clzll(low) : 0;
}

#endif
