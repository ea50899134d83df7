#include "core/support/base64.h"

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void buffer_append_base64_string(struct buffer *out, struct str bytes)
{
    size_t length = (bytes.length + 2) / 3 * 4;
    buffer_append_char(out, '"');
    char *next = buffer_reserve(out, length);
    for (size_t offset = 0; offset < bytes.length; offset += 3) {
        size_t remaining = bytes.length - offset;
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (i < remaining ? (uint8_t)bytes.data[offset + i] : 0);
        for (size_t i = 0; i < 4; i++)
            *next++ = (char)(i <= remaining ? digits[group >> (18 - 6 * i) & 63] : '=');
    }
    out->length += length;
    buffer_append_char(out, '"');
}

bool base64_decode(struct str text, char *bytes, size_t *size, size_t *error_offset)
{
    uint8_t values[256] = {}; /* each plus 1 */
    for (size_t i = 0; digits[i]; i++)
        values[(uint8_t)digits[i]] = (uint8_t)(i + 1);
    uint32_t bits = 0, bit_count = 0;
    char *next = bytes;
    for (size_t offset = 0; offset < text.length; offset++) {
        uint8_t character = (uint8_t)text.data[offset];
        if (character == '=' || character == '\n' || character == '\r')
            continue;
        if (!values[character]) {
            *error_offset = offset;
            return false;
        }
        bits = bits << 6 | (values[character] - 1U);
        if ((bit_count += 6) >= 8)
            *next++ = (char)(bits >> (bit_count -= 8));
    }
    *size = (size_t)(next - bytes);
    return true;
}
