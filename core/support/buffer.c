#include "core/support/buffer.h"

#include <stdio.h>
#include <stdlib.h>

void buffer_init(struct buffer *buffer, struct budget *budget)
{
    *buffer = (struct buffer){.budget = budget};
}

static char *detach_data(struct buffer *buffer)
{
    char *data = buffer->data;
    if (data)
        budget_release(buffer->budget, buffer->capacity);
    buffer_init(buffer, buffer->budget);
    return data;
}

void buffer_destroy(struct buffer *buffer)
{
    free(detach_data(buffer));
}

char *buffer_take(struct buffer *buffer, size_t *length)
{
    *buffer_reserve(buffer, 0) = '\0';
    *length = buffer->length;
    return detach_data(buffer);
}

void buffer_grow(struct buffer *buffer, size_t byte_count)
{
    if (byte_count > SIZE_MAX / 4)
        budget_raise_exhausted(buffer->budget);
    size_t added = byte_count + buffer->capacity / 2 + 4096;
    budget_charge(buffer->budget, added);
    char *data = realloc(buffer->data, buffer->capacity + added);
    if (!data) {
        budget_release(buffer->budget, added);
        budget_raise_exhausted(buffer->budget);
    }
    buffer->data = data;
    buffer->capacity += added;
    advise_huge_pages(data, buffer->capacity);
}

void buffer_append_repeated(struct buffer *buffer, char c, size_t count)
{
    memset(buffer_reserve(buffer, count), c, count);
    buffer->length += count;
}

void buffer_append_unsigned(struct buffer *buffer, uint64_t number)
{
    size_t digits = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        digits++;
    char *cursor = buffer_reserve(buffer, digits) + digits;
    buffer->length += digits;
    do {
        *--cursor = (char)('0' + number % 10);
        number /= 10;
    } while (number);
}

void buffer_append_int(struct buffer *buffer, int64_t number)
{
    if (number < 0)
        buffer_append_char(buffer, '-');
    buffer_append_unsigned(buffer, number < 0 ? -(uint64_t)number : (uint64_t)number);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(nullptr, 0, format, arguments);
    va_end(arguments);
    if (length < 0)
        budget_raise_exhausted(buffer->budget);
    char *cursor = buffer_reserve(buffer, (size_t)length + 1);
    va_start(arguments, format);
    vsnprintf(cursor, (size_t)length + 1, format, arguments);
    va_end(arguments);
    buffer->length += (size_t)length;
}
