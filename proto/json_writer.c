#include "proto/json_writer.h"

#include "proto/json_text.h"

/* Capacity is reserved one slice at a time, so that a long string does not reserve six times its size. */
constexpr size_t SLICE_BYTES = 1024;
constexpr size_t MAX_ESCAPE_LENGTH = 6;

static char *put_escape(char *to, unsigned char byte)
{
    static const char letters[256] = {['"'] = '"', ['\\'] = '\\', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
    static const char digits[] = "0123456789ABCDEF";
    *to++ = '\\';
    if (letters[byte]) {
        *to++ = letters[byte];
        return to;
    }
    to = byte < ' ' ? mempcpy(to, "u00", 3) : mempcpy(to, "\\", 1);
    *to++ = digits[byte >> 4];
    *to++ = digits[byte & 15];
    return to;
}

[[gnu::noinline]] static void append_escaped(struct buffer *out, struct str text)
{
    for (size_t done = 0; done < text.length;) {
        size_t slice = text.length - done < SLICE_BYTES ? text.length - done : SLICE_BYTES;
        size_t stop = done + slice;
        char *to = buffer_reserve(out, slice * MAX_ESCAPE_LENGTH);
        while (done < stop) {
            size_t size = json_copy_plain(to, text.data + done, stop - done);
            to += size;
            done += size;
            if (done == stop)
                break;
            size = utf8_get_sequence_size(text.data + done, text.length - done);
            to = size ? mempcpy(to, text.data + done, size) : put_escape(to, text.data[done]);
            done += size ? size : 1;
        }
        out->length = to - out->data;
    }
}

void buffer_append_json_string(struct buffer *out, struct str text)
{
    char *to = buffer_reserve(out, text.length + text.length / 16 + 2);
    *to = '"';
    size_t plain_size = json_copy_plain(to + 1, text.data, text.length);
    out->length += 1 + plain_size;
    if (plain_size < text.length)
        append_escaped(out, (struct str){text.data + plain_size, text.length - plain_size});
    buffer_append_char(out, '"');
}
