/* Shared by the JSON reader and writer: finds whitespace, and the bytes of a string that need escaping or
 * UTF-8 validation. */
#ifndef BUFD_PROTO_JSON_TEXT_H
#define BUFD_PROTO_JSON_TEXT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline bool json_is_space(char byte)
{
    return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

static inline const char *json_skip_space(const char *cursor, const char *end)
{
    while (cursor < end && json_is_space(*cursor))
        cursor++;
    return cursor;
}

/* `start` is just inside a string. Returns its closing quote, or `end`. */
static inline const char *json_find_closing_quote(const char *start, const char *end)
{
    for (const char *quote = start; (quote = memchr(quote, '"', end - quote)); quote++) {
        const char *escapes = quote;
        while (escapes > start && escapes[-1] == '\\')
            escapes--;
        if ((quote - escapes) % 2 == 0)
            return quote;
    }
    return end;
}

/* Whether the string whose closing quote precedes `cursor` is a key. */
static inline bool json_is_key_end(const char *cursor, const char *end)
{
    cursor = json_skip_space(cursor, end);
    return cursor < end && *cursor == ':';
}

typedef signed char json_chunk __attribute__((vector_size(16)));

/* Returns the index of the first byte that is not plain, or the size of a chunk. Plain bytes are printable
 * ASCII, except the quote and the backslash. */
static inline size_t json_find_special(json_chunk bytes)
{
    json_chunk special = (bytes < ' ') | (bytes == '"') | (bytes == '\\');
    uint64_t halves[2];
    memcpy(halves, &special, sizeof halves);
    if (!(halves[0] | halves[1]))
        return sizeof bytes;
    uint64_t half = halves[0] ? halves[0] : halves[1];
    int bit_index = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? __builtin_ctzll(half) : __builtin_clzll(half);
    return (halves[0] ? 0 : 8) + bit_index / 8;
}

/* Copies `size` bytes, which is from `part_size` to twice that, as two overlapping parts. Returns whether
 * all are plain. */
static inline bool json_copy_short(char *to, const char *from, size_t size, size_t part_size)
{
    uint64_t first = 0x2020202020202020, last = first;
    memcpy(&first, from, part_size);
    memcpy(&last, from + size - part_size, part_size);
    memcpy(to, &first, part_size);
    memcpy(to + size - part_size, &last, part_size);
    typedef uint64_t word_pair __attribute__((vector_size(16)));
    return json_find_special((json_chunk)(word_pair){first, last}) == sizeof(json_chunk);
}

/* Copies the leading plain bytes, and returns their count. It may write up to `size` bytes to `to`. */
static inline size_t json_copy_plain(char *to, const char *from, size_t size)
{
    size_t done = 0;
    for (json_chunk bytes; done + sizeof bytes <= size; done += sizeof bytes) {
        memcpy(&bytes, from + done, sizeof bytes);
        memcpy(to + done, &bytes, sizeof bytes);
        size_t index = json_find_special(bytes);
        if (index < sizeof bytes)
            return done + index;
    }
    size_t rest = size - done;
    if (rest >= 8 ? json_copy_short(to + done, from + done, rest, 8)
                  : rest >= 4 && json_copy_short(to + done, from + done, rest, 4))
        return size;
    for (; done < size && (signed char)from[done] >= ' ' && from[done] != '"' && from[done] != '\\'; done++)
        to[done] = from[done];
    return done;
}

/* The size of the well-formed multi-byte UTF-8 sequence that `text` starts with, or 0. */
static inline size_t utf8_get_sequence_size(const char *text, size_t size)
{
    const unsigned char *bytes = (const unsigned char *)text;
    size_t length = bytes[0] < 0xC2 ? 0 : bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : bytes[0] < 0xF5 ? 4 : 0;
    if (!length || length > size)
        return 0;
    /* The second byte's range rules out overlong forms, surrogates and values past U+10FFFF. */
    unsigned lowest = bytes[0] == 0xE0 ? 0xA0 : bytes[0] == 0xF0 ? 0x90 : 0x80;
    unsigned highest = bytes[0] == 0xED ? 0x9F : bytes[0] == 0xF4 ? 0x8F : 0xBF;
    if (bytes[1] < lowest || bytes[1] > highest)
        return 0;
    for (size_t i = 2; i < length; i++)
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
    return length;
}

#endif
