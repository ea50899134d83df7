/* Conversion of floats to and from decimal. MLIR prints six digits if they round-trip, otherwise the format's
 * full precision, and a bit pattern if that text would parse as an integer. */
#include "core/ir/float_format.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- Reading */

static double scan_with_strtod(const char *text)
{
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    double value = strtod_l(text, nullptr, c_locale);
    freelocale(c_locale);
    return value;
}

constexpr int EXACT_POWERS_OF_TEN = 22;
constexpr int WORD_POWERS_OF_FIVE = 27;

#define FOUR_POWERS(base, first)                                                                             \
    (first), (first) * (base), (first) * (base) * (base), (first) * (base) * (base) * (base)

static const uint64_t powers_of_five[WORD_POWERS_OF_FIVE + 1] = {FOUR_POWERS(5U, 1ULL),
                                                                 FOUR_POWERS(5U, 625ULL),
                                                                 FOUR_POWERS(5U, 390625ULL),
                                                                 FOUR_POWERS(5U, 244140625ULL),
                                                                 FOUR_POWERS(5U, 152587890625ULL),
                                                                 FOUR_POWERS(5U, 95367431640625ULL),
                                                                 FOUR_POWERS(5U, 59604644775390625ULL)};

static double get_power_of_two(int64_t exponent)
{
    uint64_t bits = (uint64_t)(1023 + exponent) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

/* Uses integer arithmetic with a sticky bit for the remainder, so the conversion rounds only once. */
static double scale_wide(uint64_t digits, int64_t exponent)
{
    uint64_t five = powers_of_five[labs(exponent)];
    if (exponent >= 0)
        return (double)((float_bits)digits * five) * get_power_of_two(exponent);
    int32_t shift = 62 + float_bits_get_length(five) - float_bits_get_length(digits);
    float_bits dividend = (float_bits)digits << shift;
    uint64_t quotient = (uint64_t)(dividend / five);
    return (double)(int64_t)(quotient | ((float_bits)quotient * five != dividend)) *
           get_power_of_two(exponent - shift);
}

bool float_from_decimal(uint64_t digits, int64_t exponent, double *value)
{
    static const double tens[] = {FOUR_POWERS(10, 1e0),  FOUR_POWERS(10, 1e4),  FOUR_POWERS(10, 1e8),
                                  FOUR_POWERS(10, 1e12), FOUR_POWERS(10, 1e16), FOUR_POWERS(10, 1e20)};
    if (labs(exponent) > WORD_POWERS_OF_FIVE)
        return false;
    /* If both factors are exact doubles, a single operation rounds correctly. */
    if (digits >> 53 || labs(exponent) > EXACT_POWERS_OF_TEN)
        *value = scale_wide(digits, exponent);
    else if (exponent < 0)
        *value = (double)(int64_t)digits / tens[-exponent];
    else
        *value = (double)(int64_t)digits * tens[exponent];
    return true;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static int64_t scan_exponent(const char **text)
{
    const char *cursor = *text;
    if ((*cursor | 0x20) != 'e')
        return 0;
    bool negative = cursor[1] == '-';
    cursor += 1 + (negative || cursor[1] == '+');
    int64_t exponent = 0;
    for (; is_digit(*cursor); *text = ++cursor)
        if (exponent < INT32_MAX)
            exponent = 10 * exponent + (*cursor - '0');
    return negative ? -exponent : exponent;
}

double float_scan(const char **text)
{
    const char *start = *text, *cursor = start;
    uint64_t digits = 0;
    for (; is_digit(*cursor); cursor++)
        digits = 10 * digits + (uint64_t)(*cursor - '0');
    const char *fraction = ++cursor;
    for (; is_digit(*cursor); cursor++)
        digits = 10 * digits + (uint64_t)(*cursor - '0');
    *text = cursor;
    int64_t exponent = scan_exponent(text) - (cursor - fraction);

    double value;
    bool fits = cursor - start - 1 <= FLOAT_WORD_DIGITS;
    return fits && float_from_decimal(digits, exponent, &value) ? value : scan_with_strtod(start);
}

/* ---- Printing */

/* Only values that a double represents exactly are printed in decimal. The longest is 2^53 * 5^1074. */
constexpr int MAX_LIMB_COUNT = 82;
constexpr int MAX_DIGIT_COUNT = 800;
constexpr int SHORT_DIGIT_COUNT = 6;
constexpr int MAX_ZERO_PADDING = 3;

struct big_integer {
    uint32_t limbs[MAX_LIMB_COUNT];
    uint32_t count;
};

/* digits * 10^exponent */
struct decimal {
    const char *digits;
    int32_t count, exponent;
};

/* The exact decimal expansion of a value, and the bit length of its digits as one integer. */
struct expansion {
    struct decimal exact;
    int32_t bits;
    char storage[MAX_DIGIT_COUNT];
};

static void big_multiply(struct big_integer *big, uint32_t factor)
{
    uint64_t carry = 0;
    for (uint32_t i = 0; i < big->count; i++, carry >>= 32)
        big->limbs[i] = (uint32_t)(carry += (uint64_t)big->limbs[i] * factor);
    assert(!carry || big->count < MAX_LIMB_COUNT);
    if (carry)
        big->limbs[big->count++] = (uint32_t)carry;
}

static uint32_t big_take_nine_digits(struct big_integer *big)
{
    uint64_t remainder = 0;
    for (uint32_t i = big->count; i--; remainder %= 1000000000) {
        remainder = remainder << 32 | big->limbs[i];
        big->limbs[i] = (uint32_t)(remainder / 1000000000);
    }
    big->count -= !big->limbs[big->count - 1];
    return (uint32_t)remainder;
}

static void expand_to_decimal(struct float_parts parts, struct expansion *expansion)
{
    int32_t zeros = __builtin_ctzll((uint64_t)parts.significand), exponent = parts.exponent + zeros;
    uint64_t odd = (uint64_t)parts.significand >> zeros;
    struct big_integer big;
    big.limbs[0] = (uint32_t)odd;
    big.limbs[1] = (uint32_t)(odd >> 32);
    big.count = big.limbs[1] ? 2 : 1;
    for (int32_t left = abs(exponent); left > 0; left -= 13) {
        int32_t step = left < 13 ? left : 13;
        big_multiply(&big, exponent < 0 ? (uint32_t)powers_of_five[step] : 1U << step);
    }
    expansion->bits = 32 * (int32_t)big.count - __builtin_clz(big.limbs[big.count - 1]);
    char *end = expansion->storage + MAX_DIGIT_COUNT, *cursor = end;
    while (big.count) {
        uint32_t nine = big_take_nine_digits(&big);
        for (int i = 0; i < 9 && (nine || big.count); i++, nine /= 10)
            *--cursor = (char)('0' + nine % 10);
    }
    expansion->exact = (struct decimal){cursor, (int32_t)(end - cursor), exponent < 0 ? exponent : 0};
}

/* MLIR first truncates the digits that the bit length shows to be in excess, and then rounds half up. This
 * does the same, so that the output is identical. 196/59 approximates log2(10). */
static struct decimal round_to_precision(const struct expansion *expansion, int32_t precision, char *digits)
{
    struct decimal exact = expansion->exact;
    int32_t surplus_bits = expansion->bits - (precision * 196 + 58) / 59;
    int32_t left = exact.count - (surplus_bits > 0 ? surplus_bits * 59 / 196 : 0);
    int32_t count = left < precision ? left : precision;
    memcpy(digits, exact.digits, (size_t)count);
    bool round_up = left > precision && exact.digits[precision] >= '5';
    while (count && digits[count - 1] == (round_up ? '9' : '0'))
        count--;
    int32_t exponent = exact.exponent + exact.count - count;
    if (!count)
        return (struct decimal){"1", 1, exponent};
    digits[count - 1] = (char)(digits[count - 1] + round_up);
    return (struct decimal){digits, count, exponent};
}

static char *write_digits(char *cursor, const char *digits, int32_t count)
{
    return mempcpy(cursor, digits, (size_t)count);
}

static char *write_zeros(char *cursor, int32_t count)
{
    for (; count > 0; count--)
        *cursor++ = '0';
    return cursor;
}

/* 1.500000e+02 in the short style, and 1.5E+2 in the other. */
static char *write_scientific(char *cursor, struct decimal number, bool short_style)
{
    *cursor++ = number.digits[0];
    *cursor++ = '.';
    cursor = write_digits(cursor, number.digits + 1, number.count - 1);
    cursor = write_zeros(cursor, (short_style ? SHORT_DIGIT_COUNT + 1 : 2) - number.count);
    int32_t exponent = number.exponent + number.count - 1, size = abs(exponent);
    *cursor++ = short_style ? 'e' : 'E';
    *cursor++ = exponent < 0 ? '-' : '+';
    if (size >= 100)
        *cursor++ = (char)('0' + size / 100);
    if (size >= 10 || short_style)
        *cursor++ = (char)('0' + size / 10 % 10);
    *cursor++ = (char)('0' + size % 10);
    return cursor;
}

/* Null if it would look like an integer. */
static char *write_full_precision(char *cursor, struct decimal number, int32_t precision)
{
    int32_t integer_digit_count = number.exponent + number.count;
    if (number.exponent >= 0)
        return number.exponent > MAX_ZERO_PADDING || integer_digit_count > precision
                   ? write_scientific(cursor, number, false)
                   : nullptr;
    if (1 - integer_digit_count > MAX_ZERO_PADDING)
        return write_scientific(cursor, number, false);
    if (integer_digit_count <= 0)
        return write_digits(write_zeros(write_digits(cursor, "0.", 2), -integer_digit_count), number.digits,
                            number.count);
    cursor = write_digits(write_digits(cursor, number.digits, integer_digit_count), ".", 1);
    return write_digits(cursor, number.digits + integer_digit_count, number.count - integer_digit_count);
}

/* MLIR checks the six-digit text at the format's own precision, so in a wide format it must be exact. */
static bool is_round_trip_exact(enum float_kind kind, double value, const char *text,
                                const struct expansion *expansion)
{
    if (float_kind_get_precision(kind) <= float_kind_get_precision(FLOAT_F64))
        return float_from_double(kind, float_scan(&text)) == float_from_double(kind, value);
    for (int32_t i = SHORT_DIGIT_COUNT; i < expansion->exact.count; i++)
        if (expansion->exact.digits[i] != '0')
            return false;
    return true;
}

/* For a value that is not negative. */
static char *write_decimal(char *cursor, enum float_kind kind, double value)
{
    if (value == 0)
        return write_scientific(cursor, (struct decimal){"0", 1, 0}, true);
    struct expansion expansion;
    expand_to_decimal(float_split(FLOAT_F64, float_from_double(FLOAT_F64, value)), &expansion);
    char digits[FLOAT_TEXT_SIZE];
    char *end = write_scientific(cursor, round_to_precision(&expansion, SHORT_DIGIT_COUNT, digits), true);
    *end = '\0';
    if (is_round_trip_exact(kind, value, cursor, &expansion))
        return end;
    int32_t precision = 2 + (int32_t)float_kind_get_precision(kind) * 59 / 196;
    return write_full_precision(cursor, round_to_precision(&expansion, precision, digits), precision);
}

size_t float_to_text(enum float_kind kind, float_bits bits, char text[FLOAT_TEXT_SIZE])
{
    struct float_parts parts = float_split(kind, bits);
    double value = float_to_double(kind, bits);
    /* Decimals are read through a double, so a value that a double cannot hold keeps its bit pattern. */
    if (parts.class == FLOAT_FINITE && float_from_double(kind, value) == bits) {
        text[0] = '-';
        char *end = write_decimal(text + parts.negative, kind, parts.negative ? -value : value);
        if (end)
            return (size_t)(end - text);
    }
    unsigned long long high = (uint64_t)(bits >> 64), low = (uint64_t)bits;
    return (size_t)(high ? snprintf(text, FLOAT_TEXT_SIZE, "0x%llX%016llX", high, low)
                         : snprintf(text, FLOAT_TEXT_SIZE, "0x%llX", low));
}
