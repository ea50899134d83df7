#include "core/support/hex.h"

#define VECTOR_BYTES 16 /* vector_size does not accept a constexpr */
typedef uint8_t byte_vector __attribute__((vector_size(VECTOR_BYTES)));
typedef uint8_t half_byte_vector __attribute__((vector_size(VECTOR_BYTES / 2)));
typedef uint16_t uint16_vector __attribute__((vector_size(VECTOR_BYTES)));

static byte_vector load_vector(const char *offset)
{
    byte_vector bytes;
    memcpy(&bytes, offset, sizeof bytes);
    return bytes;
}

size_t hex_count_digits(struct str text)
{
    size_t offset = 0;
    for (; offset + VECTOR_BYTES <= text.length; offset += VECTOR_BYTES) {
        byte_vector bytes = load_vector(text.data + offset);
        byte_vector valid = (byte_vector)((byte_vector)(bytes - '0') < 10) |
                            (byte_vector)((byte_vector)((bytes | 0x20) - 'a') < 6);
        uint64_t halves[2];
        memcpy(halves, &valid, sizeof halves);
        if (~(halves[0] & halves[1]))
            break;
    }
    while (offset < text.length && is_hex_digit(text.data[offset]))
        offset++;
    return offset;
}

void hex_decode(const char *digits, size_t size, uint8_t *bytes)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(hex_decode_digit(digits[2 * i]) << 4 | hex_decode_digit(digits[2 * i + 1]));
}

void hex_encode(struct str bytes, struct buffer *out)
{
    char *digits = buffer_reserve(out, 2 * bytes.length);
    size_t offset = 0;
    for (; offset + sizeof(half_byte_vector) <= bytes.length; offset += sizeof(half_byte_vector)) {
        half_byte_vector chunk;
        memcpy(&chunk, bytes.data + offset, sizeof chunk);
        uint16_vector wide = __builtin_convertvector(chunk, uint16_vector);
        byte_vector values = (byte_vector)(wide >> 4 | (wide & 15) << 8);
        byte_vector encoded = values + '0' + ((byte_vector)(values > 9) & ('A' - '9' - 1));
        memcpy(digits + 2 * offset, &encoded, sizeof encoded);
    }
    for (; offset < bytes.length; offset++) {
        digits[2 * offset] = hex_encode_digit((uint8_t)bytes.data[offset] >> 4);
        digits[2 * offset + 1] = hex_encode_digit((uint8_t)bytes.data[offset]);
    }
    out->length += 2 * bytes.length;
}

void hex_copy(struct str digits, struct buffer *out)
{
    char *copy = buffer_reserve(out, digits.length);
    size_t offset = 0;
    for (; offset + VECTOR_BYTES <= digits.length; offset += VECTOR_BYTES) {
        byte_vector chunk = load_vector(digits.data + offset);
        chunk &= ~((byte_vector)(chunk >= 'a') & 0x20);
        memcpy(copy + offset, &chunk, sizeof chunk);
    }
    for (; offset < digits.length; offset++)
        copy[offset] = hex_encode_digit(hex_decode_digit(digits.data[offset]));
    out->length += digits.length;
}
