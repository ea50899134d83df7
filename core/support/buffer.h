/* A growable byte buffer on the heap, charged to a budget. */
#ifndef BUFD_SUPPORT_BUFFER_H
#define BUFD_SUPPORT_BUFFER_H

#include "core/support/arena.h"

struct buffer {
    char *data;
    size_t length, capacity;
    struct budget *budget;
};

void buffer_init(struct buffer *buffer, struct budget *budget);
void buffer_destroy(struct buffer *buffer);
/* Transfers ownership of the bytes to the caller, who calls free(), and empties the buffer. A NUL follows the
 * `*length` bytes. */
char *buffer_take(struct buffer *buffer, size_t *length);
void buffer_grow(struct buffer *buffer, size_t byte_count);

/* Reserves `byte_count` bytes at the end and returns their address. The caller then increases `length`. */
static inline char *buffer_reserve(struct buffer *buffer, size_t byte_count)
{
    if (byte_count >= buffer->capacity - buffer->length)
        buffer_grow(buffer, byte_count);
    return buffer->data + buffer->length;
}

static inline void buffer_append(struct buffer *buffer, struct str text)
{
    if (text.length)
        memcpy(buffer_reserve(buffer, text.length), text.data, text.length);
    buffer->length += text.length;
}

static inline void buffer_append_text(struct buffer *buffer, const char *text)
{
    buffer_append(buffer, str_from_text(text));
}

static inline void buffer_append_char(struct buffer *buffer, char c)
{
    *buffer_reserve(buffer, 1) = c;
    buffer->length++;
}

static inline struct str buffer_as_str(const struct buffer *buffer)
{
    return (struct str){buffer->data, buffer->length};
}

void buffer_append_repeated(struct buffer *buffer, char c, size_t count);
void buffer_append_unsigned(struct buffer *buffer, uint64_t number);
void buffer_append_int(struct buffer *buffer, int64_t number);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
