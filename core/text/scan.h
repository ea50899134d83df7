/* Scanners that find the end of each kind of MLIR token. The parser calls the one that its grammar expects,
 * and scan_token() selects one from the text alone. The text has a NUL at `end`, and may have others before
 * it. */
#ifndef BUFD_TEXT_SCAN_H
#define BUFD_TEXT_SCAN_H

#include "core/text/characters.h"

/* Returns the first byte at or after `at` that is neither white space nor part of a comment. */
static inline const char *scan_space(const char *at, const char *end)
{
    for (;;) {
        at += *at == '\n';
        while (*at == ' ')
            at++;
        if (!char_is(*at, CHAR_SPACE_START))
            return at;
        while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r' || (!*at && at != end))
            at++;
        if (at[0] != '/' || at[1] != '/')
            return at;
        do
            at += 1 + strcspn(at + 1, "\n\r");
        while (!*at && at != end);
    }
}

/* Returns the end of the name after `sigil`, which is one of % ^ # and !. */
static inline const char *scan_prefixed_name(const char *sigil)
{
    return skip_class(sigil + 1, char_is(sigil[1], CHAR_DIGIT) ? CHAR_DIGIT : CHAR_NAME);
}

/* Scans the contents of a string from `at`. Returns its closing quote, the backslash of an unknown escape, or
 * the end of its line or of the text. */
const char *scan_string_contents(const char *at, const char *end);

/* Any other kind is the first byte of the punctuation itself. */
enum {
    TOKEN_END = '\0',
    TOKEN_WORD = 'a',
    TOKEN_NUMBER = '0',
    TOKEN_STRING = '"',
    TOKEN_VALUE = '%', /* includes a result number, as in %r#1 */
    TOKEN_BLOCK = '^',
    TOKEN_SYMBOL = '@',
    TOKEN_ALIAS = '#', /* or a type's, with `!` */
    TOKEN_OTHER = '~',
};

/* Returns the end of the token that starts at `at`, and sets `*kind`. It knows no grammar and accepts any
 * text: a string that is not closed ends with its line. */
const char *scan_token(const char *at, const char *end, char *kind);

#endif
