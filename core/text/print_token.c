/* The tokens of the output that contain no type or attribute: text, strings, value names and line breaks. */
#include "core/support/hex.h"
#include "core/text/characters.h"
#include "core/text/print_cache.h"

#include <assert.h>

struct job *printer_get_job(const struct op_printer *printer)
{
    return printer->job;
}

void print_str(struct op_printer *printer, struct str text)
{
    put_str(printer, text);
}

void print_newline(struct op_printer *printer, uint32_t extra)
{
    constexpr size_t FAST_INDENT_WIDTH = 16;
    size_t spaces = (size_t)printer->indent + extra;
    char *at = buffer_reserve(printer->out, spaces + FAST_INDENT_WIDTH + 1);
    *at++ = '\n';
    memset(at, ' ', FAST_INDENT_WIDTH);
    if (spaces > FAST_INDENT_WIDTH)
        memset(at, ' ', spaces);
    printer->out->length += spaces + 1;
}

void print_indent(struct op_printer *printer, int change)
{
    assert(change >= 0 || printer->indent >= (uint32_t)-change);
    printer->indent += (uint32_t)change;
}

void put_string(struct buffer *out, struct str text)
{
    char *start = buffer_reserve(out, 3 * text.length + 2), *at = start;
    *at++ = '"';
    for (size_t i = 0; i < text.length; i++) {
        uint8_t c = (uint8_t)text.data[i];
        if (c == '\\') {
            *at++ = '\\';
        } else if (c < ' ' || c > '~' || c == '"') {
            *at++ = '\\';
            *at++ = hex_encode_digit(c >> 4);
            c = (uint8_t)hex_encode_digit(c);
        }
        *at++ = (char)c;
    }
    *at++ = '"';
    out->length += (size_t)(at - start);
}

void put_keyword_or_string(struct buffer *out, struct str text)
{
    if (is_keyword(text))
        buffer_append(out, text);
    else
        put_string(out, text);
}

void print_symbol_name(struct op_printer *printer, struct str name)
{
    put_char(printer, '@');
    put_keyword_or_string(printer->out, name);
}

void print_value(struct op_printer *printer, const struct value *value)
{
    if (printer->recording)
        print_cache_record_value(printer, value);
    put_value_name(printer, value);
    if (printer->recording)
        printer->recording->text_start = printer->out->length;
}
