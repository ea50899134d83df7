/* The bits above the width, in the last byte, are always zero. */
#include "core/ir/wide.h"

#include "core/support/hex.h"

static uint32_t get_byte_count(uint32_t width)
{
    return (width + 7) / 8;
}

bool wide_from_text(struct str digits, uint32_t width, uint8_t *bytes)
{
    bool hex = str_starts_with(digits, "0x");
    uint32_t size = get_byte_count(width), used = 0;
    memset(bytes, 0, size);
    for (size_t at = hex ? 2 : 0; at < digits.length;) {
        uint64_t carry = 0, factor = 1;
        for (; at < digits.length && factor < (uint64_t)1 << 48; at++) {
            carry = carry * (hex ? 16 : 10) + hex_decode_digit(digits.data[at]);
            factor *= hex ? 16 : 10;
        }
        uint32_t i = 0;
        for (; i < size && (i < used || carry); i++, carry >>= 8)
            bytes[i] = (uint8_t)(carry += bytes[i] * factor);
        used = i;
        if (carry)
            return false;
    }
    return width % 8 == 0 || bytes[size - 1] >> width % 8 == 0;
}

void wide_negate(uint8_t *bytes, uint32_t width)
{
    unsigned carry = 1;
    for (uint32_t i = 0; i < get_byte_count(width); i++, carry >>= 8)
        bytes[i] = (uint8_t)(carry += (uint8_t)~bytes[i]);
    if (width % 8)
        bytes[width / 8] &= (1U << width % 8) - 1;
}

bool wide_is_negative(const uint8_t *bytes, uint32_t width)
{
    return width && bytes[(width - 1) / 8] >> (width - 1) % 8 & 1;
}

void wide_print(const uint8_t *bytes, uint32_t width, bool is_signed, struct buffer *out)
{
    assert(width <= MAX_CONSTANT_WIDTH);
    constexpr int STEP_DIGITS = 16;
    constexpr uint64_t step = 10000000000000000;
    uint8_t quotient[MAX_CONSTANT_WIDTH / 8];
    uint32_t size = get_byte_count(width);
    memcpy(quotient, bytes, size);
    if (is_signed && wide_is_negative(quotient, width)) {
        buffer_append_char(out, '-');
        wide_negate(quotient, width);
    }
    size_t capacity = width / 3 + STEP_DIGITS;
    char *start = buffer_reserve(out, capacity), *at = start + capacity;
    do {
        uint64_t remainder = 0;
        for (uint32_t i = size; i--; remainder %= step) {
            remainder = remainder << 8 | quotient[i];
            quotient[i] = (uint8_t)(remainder / step);
        }
        while (size && !quotient[size - 1])
            size--;
        for (int i = 0; i < STEP_DIGITS && (size || remainder || i == 0); i++, remainder /= 10)
            *--at = (char)('0' + remainder % 10);
    } while (size);
    size_t length = (size_t)(start + capacity - at);
    memmove(start, at, length);
    out->length += length;
}

void attr_integer_print(const struct attr *integer, struct buffer *out)
{
    bool is_signed = integer->type->signedness != UNSIGNED;
    if (integer->type->width > 64)
        wide_print((const uint8_t *)integer->text.data, integer->type->width, is_signed, out);
    else if (is_signed)
        buffer_append_int(out, integer->integer);
    else
        buffer_append_unsigned(out, (uint64_t)integer->integer);
}
