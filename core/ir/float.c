/* Every format has a sign, a biased exponent and a fraction. They differ in how they encode infinities and
 * NaNs. */
#include "core/ir/dense.h"
#include "core/ir/float_format.h"

enum specials {
    SPECIALS_IEEE,           /* the highest exponent is for infinities and NaNs */
    SPECIALS_NAN_ALL_ONES,   /* no infinity; one NaN of each sign */
    SPECIALS_NAN_MINUS_ZERO, /* no infinity and no -0 */
    SPECIALS_NONE,           /* overflow saturates to the largest value */
};

static const struct format {
    const char *name;
    uint8_t exponent_bits, fraction_bits;
    int16_t bias;
    enum specials specials;
    bool stores_leading_bit;
    bool only_exponent; /* no sign, no zero and no subnormals */
} formats[FLOAT_KIND_COUNT] = {
    [FLOAT_F16] = {"f16", 5, 10, .bias = 15},
    [FLOAT_BF16] = {"bf16", 8, 7, .bias = 127},
    [FLOAT_TF32] = {"tf32", 8, 10, .bias = 127},
    [FLOAT_F32] = {"f32", 8, 23, .bias = 127},
    [FLOAT_F64] = {"f64", 11, 52, .bias = 1023},
    [FLOAT_F80] = {"f80", 15, 63, .bias = 16383, .stores_leading_bit = true},
    [FLOAT_F128] = {"f128", 15, 112, .bias = 16383},
    [FLOAT_F8E5M2] = {"f8E5M2", 5, 2, .bias = 15},
    [FLOAT_F8E4M3] = {"f8E4M3", 4, 3, .bias = 7},
    [FLOAT_F8E4M3FN] = {"f8E4M3FN", 4, 3, .bias = 7, .specials = SPECIALS_NAN_ALL_ONES},
    [FLOAT_F8E5M2FNUZ] = {"f8E5M2FNUZ", 5, 2, .bias = 16, .specials = SPECIALS_NAN_MINUS_ZERO},
    [FLOAT_F8E4M3FNUZ] = {"f8E4M3FNUZ", 4, 3, .bias = 8, .specials = SPECIALS_NAN_MINUS_ZERO},
    [FLOAT_F8E4M3B11FNUZ] = {"f8E4M3B11FNUZ", 4, 3, .bias = 11, .specials = SPECIALS_NAN_MINUS_ZERO},
    [FLOAT_F8E3M4] = {"f8E3M4", 3, 4, .bias = 3},
    [FLOAT_F8E8M0FNU] = {"f8E8M0FNU", 8, 0, .bias = 127, .specials = SPECIALS_NAN_ALL_ONES,
                         .only_exponent = true},
    [FLOAT_F6E2M3FN] = {"f6E2M3FN", 2, 3, .bias = 1, .specials = SPECIALS_NONE},
    [FLOAT_F6E3M2FN] = {"f6E3M2FN", 3, 2, .bias = 3, .specials = SPECIALS_NONE},
    [FLOAT_F4E2M1FN] = {"f4E2M1FN", 2, 1, .bias = 1, .specials = SPECIALS_NONE},
};

static float_bits get_low_bit_mask(uint32_t count)
{
    return ((float_bits)1 << count) - 1;
}

static uint32_t get_exponent_shift(const struct format *format)
{
    return format->fraction_bits + format->stores_leading_bit;
}

static uint32_t get_sign_shift(const struct format *format)
{
    return get_exponent_shift(format) + format->exponent_bits;
}

const char *float_kind_get_name(enum float_kind kind)
{
    return formats[kind].name;
}

uint32_t float_kind_get_precision(enum float_kind kind)
{
    return formats[kind].fraction_bits + 1U;
}

struct float_parts float_split(enum float_kind kind, float_bits bits)
{
    const struct format *format = &formats[kind];
    float_bits magnitude = bits & get_low_bit_mask(get_sign_shift(format)),
               fraction = bits & get_low_bit_mask(format->fraction_bits);
    int32_t biased = (int32_t)(magnitude >> get_exponent_shift(format));
    struct float_parts parts = {.negative = bits != magnitude};
    bool normal = biased || format->only_exponent;
    /* An f80 whose explicit integer bit contradicts its exponent is a NaN. */
    bool contradicts = format->stores_leading_bit && (bits >> format->fraction_bits & 1) != normal;
    if (format->specials == SPECIALS_IEEE && biased == (int32_t)get_low_bit_mask(format->exponent_bits))
        parts.class = fraction || contradicts ? FLOAT_NAN : FLOAT_INFINITE;
    else if (contradicts ||
             (format->specials == SPECIALS_NAN_ALL_ONES &&
              magnitude == get_low_bit_mask(get_sign_shift(format))) ||
             (format->specials == SPECIALS_NAN_MINUS_ZERO && parts.negative && !magnitude))
        parts.class = FLOAT_NAN;
    parts.significand = fraction | (float_bits)normal << format->fraction_bits;
    parts.exponent = (normal ? biased : 1) - format->bias - format->fraction_bits;
    return parts;
}

/* Drops `count` low bits, or adds bits if that is negative. */
static float_bits shift_and_round(float_bits bits, int32_t count)
{
    if (count <= 0)
        return bits << -count;
    if (count > 127)
        return 0;
    float_bits kept = bits >> count, dropped = bits & get_low_bit_mask((uint32_t)count),
               half = (float_bits)1 << (count - 1);
    return kept + (dropped > half || (dropped == half && (kept & 1)));
}

/* The concatenated exponent and fraction fields. They may overflow the format. */
static float_bits round_magnitude(const struct format *format, struct float_parts parts)
{
    if (!parts.significand)
        return 0;
    int32_t biased = parts.exponent + float_bits_get_length(parts.significand) - 1 + format->bias;
    int32_t lowest = format->only_exponent ? 0 : 1, highest = 1 << format->exponent_bits;
    if (biased >= highest)
        return (float_bits)highest << format->fraction_bits;
    if (biased < lowest)
        biased = lowest;
    int32_t unit = biased - format->bias - format->fraction_bits;
    /* The leading bit, and any carry out of the fraction, add to the exponent. */
    float_bits sum = ((float_bits)biased << format->fraction_bits) +
                     shift_and_round(parts.significand, unit - parts.exponent);
    float_bits leading = (float_bits)1 << format->fraction_bits;
    return sum < leading ? 0 : sum - leading;
}

float_bits float_join(enum float_kind kind, struct float_parts parts)
{
    const struct format *format = &formats[kind];
    float_bits all = get_low_bit_mask(format->exponent_bits + format->fraction_bits);
    float_bits sign = (float_bits)(parts.negative && !format->only_exponent) << get_sign_shift(format);
    float_bits magnitude = parts.class == FLOAT_FINITE ? round_magnitude(format, parts) : all + 1;
    float_bits fraction_mask = get_low_bit_mask(format->fraction_bits), infinity = all & ~fraction_mask;
    if (format->specials == SPECIALS_NAN_MINUS_ZERO && (magnitude > all || !magnitude))
        return magnitude ? all + 1 : 0;
    if (format->specials != SPECIALS_IEEE)
        return sign | (magnitude > all || (format->only_exponent && parts.negative) ? all : magnitude);
    if (magnitude >= infinity)
        magnitude = parts.class == FLOAT_NAN ? infinity | (fraction_mask + 1) >> 1 : infinity;
    if (format->stores_leading_bit && magnitude > fraction_mask)
        magnitude = (magnitude & ~fraction_mask) << 1 | (fraction_mask + 1) | (magnitude & fraction_mask);
    return sign | magnitude;
}

float_bits float_from_double(enum float_kind kind, double value)
{
    const struct format *format = &formats[kind];
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    if (kind == FLOAT_F64)
        return bits;
    /* Well inside a narrower format's range, rounding is one addition. */
    uint64_t rebiased = (bits & INT64_MAX) - ((uint64_t)(1023 - format->bias) << 52);
    if (format->fraction_bits >= 52 || format->only_exponent ||
        (rebiased >> 52) - 1 >= (1U << format->exponent_bits) - 3)
        return float_join(kind, float_split(FLOAT_F64, bits));
    uint32_t dropped = 52U - format->fraction_bits;
    rebiased += ((uint64_t)1 << (dropped - 1)) - 1 + (rebiased >> dropped & 1);
    return rebiased >> dropped | bits >> 63 << get_sign_shift(format);
}

double float_to_double(enum float_kind kind, float_bits bits)
{
    uint64_t word = (uint64_t)(kind == FLOAT_F64 ? bits : float_join(FLOAT_F64, float_split(kind, bits)));
    double value;
    memcpy(&value, &word, sizeof value);
    return value;
}

const struct attr *attr_float_from_bits(struct job *job, const struct type *type, float_bits bits)
{
    return number_from_bytes(job, type, &bits);
}

const struct attr *attr_get_float(struct job *job, const struct type *type, double value)
{
    return attr_float_from_bits(job, type, float_from_double(type->float_kind, value));
}

float_bits attr_get_float_bits(const struct attr *attr)
{
    float_bits bits = 0;
    number_to_bytes(attr, &bits);
    return bits;
}
