#include "core/text/scan.h"

#include "core/support/hex.h"

const char *scan_string_contents(const char *at, const char *end)
{
    for (;;) {
        at += strcspn(at, "\"\\\n\v\f");
        if (*at == '\\' &&
            ((at[1] && strchr("\"\\nt", at[1])) || (is_hex_digit(at[1]) && is_hex_digit(at[2]))))
            at += 2;
        else if (!*at && at != end)
            at++;
        else
            return at;
    }
}

static const char *scan_string(const char *quote, const char *end)
{
    const char *at = quote;
    do
        at = scan_string_contents(at + 1, end);
    while (*at == '\\');
    return *at == '"' ? at + 1 : at - (at[-1] == '\r');
}

static const char *scan_name(const char *sigil, const char *end)
{
    if (*sigil == '@')
        return sigil[1] == '"' ? scan_string(sigil + 1, end) : skip_class(sigil + 1, CHAR_WORD);
    const char *at = scan_prefixed_name(sigil);
    bool has_result_number = *sigil == '%' && at[0] == '#' && char_is(at[1], CHAR_DIGIT);
    return has_result_number ? skip_class(at + 1, CHAR_DIGIT) : at;
}

const char *scan_token(const char *at, const char *end, char *kind)
{
    *kind = *at;
    if (at == end)
        return at;
    if (char_is(*at, CHAR_WORD_START | CHAR_DIGIT)) {
        *kind = char_is(*at, CHAR_DIGIT) ? TOKEN_NUMBER : TOKEN_WORD;
        return skip_class(at, CHAR_WORD);
    }
    if (*at == '"')
        return scan_string(at, end);
    if (*at && strchr("%^@#!", *at)) {
        const char *name_end = scan_name(at, end);
        *kind = name_end == at + 1 ? TOKEN_OTHER : *at == '!' ? TOKEN_ALIAS : *at;
        return name_end;
    }
    do
        at++;
    while ((*at & 0xC0) == 0x80);
    return at;
}
