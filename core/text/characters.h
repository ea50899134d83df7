/* The classes of bytes in MLIR text. */
#ifndef BUFD_TEXT_CHARACTERS_H
#define BUFD_TEXT_CHARACTERS_H

#include "core/support/str.h"

#include <stdint.h>

enum char_class : uint8_t {
    CHAR_DIGIT = 1 << 0,
    CHAR_WORD_START = 1 << 1,  /* of a keyword: a letter or _ */
    CHAR_WORD = 1 << 2,        /* CHAR_WORD_START, a digit, $ or . */
    CHAR_NAME = 1 << 3,        /* after % ^ # or !: CHAR_WORD or - */
    CHAR_SPACE_START = 1 << 4, /* white space, NUL, or the / of a comment */
};

extern const uint8_t char_classes[256];

static inline bool char_is(char c, unsigned classes)
{
    return char_classes[(uint8_t)c] & classes;
}

/* Returns the first byte at or after `at` that is in none of `classes`. The text must contain one. */
static inline const char *skip_class(const char *at, unsigned classes)
{
    while (char_is(*at, classes))
        at++;
    return at;
}

/* Whether `text` is a bare identifier, which needs no quotes. */
static inline bool is_keyword(struct str text)
{
    unsigned shared = text.length && char_is(*text.data, CHAR_WORD_START) ? CHAR_WORD : 0;
    for (size_t i = 1; i < text.length; i++)
        shared &= char_classes[(uint8_t)text.data[i]];
    return shared;
}

#endif
