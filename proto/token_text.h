/* The contents of a token file, as the daemon and its clients both read them. */
#ifndef BUFD_PROTO_TOKEN_TEXT_H
#define BUFD_PROTO_TOKEN_TEXT_H

#include "core/support/str.h"

#include <ctype.h>

static inline struct str skip_byte_order_mark(struct str text)
{
    return str_starts_with(text, "\xEF\xBB\xBF") ? (struct str){text.data + 3, text.length - 3} : text;
}

/* Returns the first line of `file_text`, without a UTF-8 byte-order mark or surrounding blanks. */
static inline struct str get_token_text(struct str file_text)
{
    struct str text = skip_byte_order_mark(file_text);
    size_t start = 0, end = 0;
    while (end < text.length && text.data[end] != '\r' && text.data[end] != '\n')
        end++;
    while (start < end && isblank((unsigned char)text.data[start]))
        start++;
    while (end > start && isblank((unsigned char)text.data[end - 1]))
        end--;
    return (struct str){text.data + start, end - start};
}

#endif
