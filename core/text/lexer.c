/* Tokens, syntax errors, and the parse cache. */
#include "core/support/hex.h"
#include "core/text/parser.h"

#include <assert.h>

#define LETTER (CHAR_WORD_START | CHAR_WORD | CHAR_NAME)

const uint8_t char_classes[256] = {
    ['0' ... '9'] = CHAR_DIGIT | CHAR_WORD | CHAR_NAME,
    ['a' ... 'z'] = LETTER,
    ['A' ... 'Z'] = LETTER,
    ['_'] = LETTER,
    ['$'] = CHAR_WORD | CHAR_NAME,
    ['.'] = CHAR_WORD | CHAR_NAME,
    ['-'] = CHAR_NAME,
    ['\0'] = CHAR_SPACE_START,
    [' '] = CHAR_SPACE_START,
    ['\t'] = CHAR_SPACE_START,
    ['\n'] = CHAR_SPACE_START,
    ['\r'] = CHAR_SPACE_START,
    ['/'] = CHAR_SPACE_START,
};

void parser_init(struct op_parser *parser, struct job *job, struct str text)
{
    *parser = (struct op_parser){
        .job = job,
        .cursor = text.data,
        .start = text.data,
        .end = text.data + text.length,
        .nesting_limit = job->limits.nesting ? job->limits.nesting : DEFAULT_NESTING_LIMIT,
    };
}

const void *parser_run(struct op_parser *parser, const void *(*rule)(struct op_parser *parser))
{
    struct job *job = parser->job;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    size_t text_length = job->text.length;
    const void *volatile result = nullptr;
    jmp_buf escape;
    parser->error_handler = &escape;
    if (setjmp(escape) == 0) {
        advance_to(parser, parser->cursor);
        result = rule(parser);
    }
    parser->error_handler = nullptr;
    job->text.length = text_length;
    arena_release(&job->scratch, mark);
    return result;
}

static const void *reject_trailing_text(struct op_parser *parser)
{
    parse_error_expected(parser, "the end of the input");
}

const void *parse_fragment(struct job *job, struct str text, position at,
                           const void *(*rule)(struct op_parser *parser))
{
    struct op_parser parser;
    parser_init(&parser, job, text);
    parser.is_fragment = true;
    parser.fragment_position = at;
    const void *result = parser_run(&parser, rule);
    return result && parser.cursor != parser.end ? parser_run(&parser, reject_trailing_text) : result;
}

struct job *parser_get_job(const struct op_parser *parser)
{
    return parser->job;
}

position parser_get_position(const struct op_parser *parser)
{
    return get_cursor_position(parser);
}

/* ---- Errors */

void parser_fail(struct op_parser *parser)
{
    assert(parser->error_handler);
    longjmp(*parser->error_handler, 1);
}

void parse_error(struct op_parser *parser, position at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(&parser->job->arena, format, arguments);
    va_end(arguments);
    diag_add(parser->job, SEVERITY_ERROR, location_from_position(at), "syntax", message);
    parser_fail(parser);
}

const char *parser_quote(struct op_parser *parser, struct str text)
{
    constexpr size_t MAX_QUOTED_LENGTH = 40;
    size_t length = 0;
    while (length < text.length && length < MAX_QUOTED_LENGTH && text.data[length] >= ' ' &&
           text.data[length] <= '~')
        length++;
    return arena_printf(&parser->job->arena, "'%.*s%s'", (int)length, text.data,
                        length < text.length ? "..." : "");
}

const char *parser_quote_since(struct op_parser *parser, const char *start)
{
    assert(start <= parser->previous_end);
    return parser_quote(parser, (struct str){start, (size_t)(parser->previous_end - start)});
}

const char *describe_token(struct op_parser *parser, const char *at)
{
    if (at == parser->end)
        return "the end of the input";
    if (*at == '\n' || *at == '\r')
        return "the end of the line";
    if (*at < ' ' || *at > '~')
        return arena_printf(&parser->job->arena, "the byte 0x%02X", (uint8_t)*at);
    char kind;
    return parser_quote(parser, (struct str){at, (size_t)(scan_token(at, parser->end, &kind) - at)});
}

void parse_error_expected(struct op_parser *parser, const char *what)
{
    /* A token that is missing at the end of a line is reported on that line, not on the next. */
    const char *gap = parser->previous_end;
    bool on_next_line = gap != parser->start && memchr(gap, '\n', (size_t)(parser->cursor - gap));
    position at = get_position_of(parser, on_next_line && parser->op ? gap : parser->cursor);
    parse_error(parser, at, "expected %s, found %s", what, describe_token(parser, parser->cursor));
}

void parse_error_at_cursor(struct op_parser *parser, const char *what)
{
    parse_error(parser, get_cursor_position(parser), "expected %s, found %s", what,
                describe_token(parser, parser->cursor));
}

void parse_error_expected_char(struct op_parser *parser, char expected)
{
    parse_error_expected(parser, (const char[]){'\'', expected, '\'', '\0'});
}

void parse_error_missing_name(struct op_parser *parser)
{
    parse_error(parser, get_cursor_position(parser), "expected a name after '%c', found %s", *parser->cursor,
                describe_token(parser, parser->cursor + 1));
}

void parse_error_too_deep(struct op_parser *parser, position at)
{
    diag_error(parser->job, location_from_position(at), "nesting-limit",
               "expected a nesting depth of at most %u, found a deeper level", parser->nesting_limit);
    parser_fail(parser);
}

/* ---- Tokens */

void skip_space(struct op_parser *parser)
{
    parser->cursor = scan_space(parser->cursor, parser->end);
}

char peek_char(const struct op_parser *parser)
{
    return *parser->cursor == '{' && !peek_brace(parser) ? '\0' : *parser->cursor;
}

/* Returns the end of `token` if it is next, and otherwise null. */
static inline const char *match_token(const struct op_parser *parser, const char *token)
{
    assert(parser->cursor);
    const char *at = parser->cursor;
    char first = *token;
    for (; *token; token++, at++)
        if (*at != *token)
            return nullptr;
    if (char_is(first, CHAR_WORD_START))
        return char_is(*at, CHAR_WORD) ? nullptr : at;
    bool starts_longer =
        at == parser->cursor + 1 && ((first == '-' && *at == '>') || (first == '{' && !peek_brace(parser)));
    return starts_longer ? nullptr : at;
}

bool peek_token(const struct op_parser *parser, const char *token)
{
    return match_token(parser, token) != nullptr;
}

bool accept_token(struct op_parser *parser, const char *token)
{
    const char *end = match_token(parser, token);
    if (end)
        advance_to(parser, end);
    return end != nullptr;
}

void parse_token(struct op_parser *parser, const char *token)
{
    if (!accept_token(parser, token))
        parse_error_expected(parser, arena_printf(&parser->job->arena, "'%s'", token));
}

struct str parse_keyword(struct op_parser *parser)
{
    struct str keyword = peek_keyword(parser);
    if (!keyword.length)
        parse_error_expected(parser, "a keyword");
    consume_token(parser, keyword);
    return keyword;
}

const char *find_string_end(struct op_parser *parser, const char *quote)
{
    const char *at = scan_string_contents(quote + 1, parser->end);
    if (*at == '\\')
        parse_error(parser, get_position_of(parser, at),
                    "unknown escape in a string: expected \\n, \\t, \\\", \\\\ or two hex digits, found %s",
                    parser_quote(parser, (struct str){at, at + 1 == parser->end ? 1 : 2}));
    if (*at != '"')
        parse_error(parser, get_position_of(parser, quote), "expected '\"' to close the string %s, found %s",
                    parser_quote(parser, (struct str){quote, (size_t)(at - quote) - (at[-1] == '\r')}),
                    describe_token(parser, at));
    return at + 1;
}

static struct str unescape_string(struct arena *arena, struct str text)
{
    char *bytes = arena_allocate_uninitialized(arena, text.length);
    size_t length = 0;
    for (const char *at = text.data, *end = at + text.length; at < end; at++) {
        char c = *at;
        if (c == '\\') {
            c = *++at;
            if (is_hex_digit(c))
                c = (char)(hex_decode_digit(c) << 4 | hex_decode_digit(*++at));
            else if (c == 'n' || c == 't')
                c = c == 'n' ? '\n' : '\t';
        }
        bytes[length++] = c;
    }
    return (struct str){bytes, length};
}

struct str parse_string(struct op_parser *parser)
{
    const char *quote = parser->cursor;
    if (*quote != '"')
        parse_error_expected(parser, "a string");
    const char *end = find_string_end(parser, quote);
    advance_to(parser, end);
    struct str text = {quote + 1, (size_t)(end - quote - 2)};
    return memchr(text.data, '\\', text.length) ? unescape_string(&parser->job->arena, text) : text;
}

struct str parse_keyword_or_string(struct op_parser *parser, const char *what)
{
    if (*parser->cursor == '"')
        return parse_string(parser);
    if (!char_is(*parser->cursor, CHAR_WORD_START))
        parse_error_expected(parser, what);
    return parse_keyword(parser);
}

/* ---- The parse cache */

constexpr ptrdiff_t MAX_KEY_LENGTH = 512;

struct parse_cache_entry *parse_cache_find_slot(struct op_parser *parser, char close)
{
    if (!parser->cache)
        return nullptr;
    const char *at = parser->cursor,
               *limit = parser->end - at < MAX_KEY_LENGTH ? parser->end : at + MAX_KEY_LENGTH;
    const char *key_end = memchr(at, close, (size_t)(limit - at));
    /* Nested arrays often have the same first element, so the key extends to "]]". */
    while (key_end && close == ']' && at[1] == '[' && key_end[-1] != ']')
        key_end = memchr(key_end + 1, close, (size_t)(limit - key_end - 1));
    return key_end ? &parser->cache[hash_bytes(0, at, (size_t)(key_end - at)) & parser->cache_mask] : nullptr;
}

const void *parse_cache_accept(struct op_parser *parser, const struct parse_cache_entry *slot)
{
    if (!slot || !slot->item || slot->length > (size_t)(parser->end - parser->cursor) ||
        memcmp(parser->cursor, slot->text, slot->length) != 0)
        return nullptr;
    advance_to(parser, parser->cursor + slot->length);
    return slot->item;
}

void parse_cache_store(struct op_parser *parser, struct parse_cache_entry *slot, const char *start,
                       uint64_t expansion, const void *item)
{
    if (slot && parser->expanded_bytes - expansion <= MAX_CACHED_EXPANSION)
        *slot = (struct parse_cache_entry){start, item, (size_t)(parser->previous_end - start)};
}
