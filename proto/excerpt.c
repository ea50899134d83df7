#include "proto/excerpt.h"

/* A line can hold megabytes of weights, so a long one is shown only around the column. */
constexpr size_t EXCERPT_BYTES = 400;
constexpr size_t TAB_WIDTH = 8;

static bool is_utf8_continuation(char byte)
{
    return (byte & 0xC0) == 0x80;
}

struct str abbreviate_text(struct arena *arena, struct str text, size_t max_length)
{
    if (text.length <= max_length)
        return text;
    size_t head_length = (max_length - strlen("...")) / 2, tail_start = text.length - head_length;
    while (head_length && is_utf8_continuation(text.data[head_length]))
        head_length--;
    while (tail_start < text.length && is_utf8_continuation(text.data[tail_start]))
        tail_start++;
    size_t length = head_length + strlen("...") + text.length - tail_start;
    char *copy = arena_allocate(arena, length + 1);
    memcpy(stpcpy(mempcpy(copy, text.data, head_length), "..."), text.data + tail_start,
           text.length - tail_start);
    return (struct str){copy, length};
}

void buffer_append_printable(struct buffer *out, struct str text)
{
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = text.data[i];
        if ((byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7F)
            buffer_printf(out, "\\%02X", byte);
        else
            buffer_append_char(out, (char)byte);
    }
}

size_t buffer_append_excerpt(struct buffer *out, struct source_location source_location)
{
    struct str line = source_location.line_text;
    size_t caret = source_location.column - 1 < line.length ? source_location.column - 1 : line.length;
    size_t start = line.length > EXCERPT_BYTES && caret > EXCERPT_BYTES / 2 ? caret - EXCERPT_BYTES / 2 : 0;
    size_t stop = line.length - start > EXCERPT_BYTES ? start + EXCERPT_BYTES : line.length;
    while (start && start < caret && is_utf8_continuation(line.data[start]))
        start++;
    while (stop < line.length && stop > caret && is_utf8_continuation(line.data[stop]))
        stop--;
    buffer_append_text(out, start ? "..." : "");
    size_t width = start ? 3 : 0;
    size_t indent = width;
    for (size_t i = start; i < stop; i++) {
        unsigned char byte = line.data[i];
        size_t count = byte == '\t' ? TAB_WIDTH - width % TAB_WIDTH : 1;
        buffer_append_repeated(out, byte < ' ' || byte == 0x7F ? ' ' : (char)byte, count);
        width += is_utf8_continuation((char)byte) ? 0 : count;
        if (i < caret)
            indent = width;
    }
    buffer_append_text(out, stop < line.length ? "...\n" : "\n");
    return indent;
}
