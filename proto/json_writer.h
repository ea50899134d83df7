/* Streams compact JSON into a buffer. A reply can be far larger than its request, so no tree is built.
 *
 * The writer is stateless: the last byte written determines whether a comma is needed. `key` is the
 * member's name, which must need no escaping, or null for an array element. */
#ifndef BUFD_PROTO_JSON_WRITER_H
#define BUFD_PROTO_JSON_WRITER_H

#include "core/support/buffer.h"

/* Starts a value that the caller writes. */
[[gnu::always_inline]] static inline void put_key(struct buffer *out, const char *key)
{
    if (out->length) {
        char last = out->data[out->length - 1];
        if (last != '{' && last != '[' && last != ':')
            buffer_append_char(out, ',');
    }
    if (key) {
        size_t length = strlen(key);
        char *to = buffer_reserve(out, length + 3);
        out->length += length + 3;
        *to = '"';
        memcpy(to + 1, key, length + 1);
        to[length + 1] = '"';
        to[length + 2] = ':';
    }
}

static inline void open_object(struct buffer *out, const char *key)
{
    put_key(out, key);
    buffer_append_char(out, '{');
}

static inline void close_object(struct buffer *out)
{
    buffer_append_char(out, '}');
}

static inline void open_array(struct buffer *out, const char *key)
{
    put_key(out, key);
    buffer_append_char(out, '[');
}

static inline void close_array(struct buffer *out)
{
    buffer_append_char(out, ']');
}

static inline void put_null(struct buffer *out, const char *key)
{
    put_key(out, key);
    buffer_append_text(out, "null");
}

static inline void put_bool(struct buffer *out, const char *key, bool value)
{
    put_key(out, key);
    buffer_append_text(out, value ? "true" : "false");
}

static inline void put_number(struct buffer *out, const char *key, uint64_t value)
{
    /* Many parsers, including jansson, reject a document with an integer over 63 bits. */
    put_key(out, key);
    buffer_append_unsigned(out, value < INT64_MAX ? value : INT64_MAX);
}

/* Writes an invalid UTF-8 byte as in an MLIR string: a backslash and two hex digits. */
void buffer_append_json_string(struct buffer *out, struct str text);

static inline void put_str(struct buffer *out, const char *key, struct str value)
{
    put_key(out, key);
    buffer_append_json_string(out, value);
}

/* Writes nothing if `value` is null. */
static inline void put_text(struct buffer *out, const char *key, const char *value)
{
    if (value)
        put_str(out, key, str_from_text(value));
}

#endif
