/* Bulk hexadecimal conversion. It is vectorized, since constants can have gigabytes. */
#ifndef BUFD_SUPPORT_HEX_H
#define BUFD_SUPPORT_HEX_H

#include "core/support/buffer.h"

static inline bool is_hex_digit(char c)
{
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f');
}

static inline uint8_t hex_decode_digit(char digit)
{
    return (uint8_t)((digit & 15) + 9 * (digit >> 6));
}

static inline char hex_encode_digit(unsigned value)
{
    return "0123456789ABCDEF"[value & 15];
}

/* The length of the prefix of `text` that consists of hex digits. */
size_t hex_count_digits(struct str text);
/* Decodes 2 * `size` digits into `size` bytes. */
void hex_decode(const char *digits, size_t size, uint8_t *bytes);
/* Both append in upper case: the digits of `bytes`, and a copy of `digits`. */
void hex_encode(struct str bytes, struct buffer *out);
void hex_copy(struct str digits, struct buffer *out);

#endif
