/* The parser's state and its token functions. There is no token stream: `cursor` points to the first byte of
 * the next token, and each grammar rule consumes the bytes that it expects. The text ends in NUL, which no
 * rule consumes, so scanning needs no bounds checks. Errors unwind to parser_run(). */
#ifndef BUFD_TEXT_PARSER_H
#define BUFD_TEXT_PARSER_H

#include "core/text/op_cache.h"
#include "core/text/scan.h"
#include "core/text/syntax.h"

#include <assert.h>

/* An entry of the parse cache: a type or attribute, and its source text. */
struct parse_cache_entry {
    const char *text;
    const void *item;
    size_t length;
};

/* A name in scope, bound to `count` consecutive results or to one block argument. */
struct binding {
    struct value *value;
    uint64_t prefix_bytes;
    uint32_t hash, length, count;
    uint32_t next; /* the earlier binding in its bucket, plus 1 */
};

struct value_scope {
    VEC(struct binding) bindings; /* a stack: leaving a region pops its names */
    uint32_t *buckets;
    uint32_t bucket_count;
    struct str_map forward_by_name;
    VEC(struct forward_use *) forward_uses;
    uint32_t unresolved_count;
};

struct op_parser {
    struct job *job;
    const char *cursor, *start, *end;
    const char *previous_end; /* of the last token */
    bool is_fragment;
    position fragment_position;
    jmp_buf *error_handler;
    uint32_t depth, region_depth, nesting_limit;

    struct parse_cache_entry *cache; /* Null in a fragment */
    uint32_t cache_mask;
    struct op_cache *op_cache; /* Null in a fragment */
    const struct type *index_type, *float_types[FLOAT_KIND_COUNT], *integer_types[65];

    struct str_map aliases;
    uint64_t expanded_bytes; /* the total size of the alias uses so far, when expanded */
    struct map distinct_attrs;
    bool has_deferred_locations;

    struct value_scope values;
    struct block_scope *blocks;
    struct op_state *op;
    const char *default_dialect;
    struct set op_names;
};

/* ---- Running */

void parser_init(struct op_parser *parser, struct job *job, struct str text);
/* Returns the result of `rule`, or null after a syntax error. */
[[nodiscard]] const void *parser_run(struct op_parser *parser, const void *(*rule)(struct op_parser *parser));
/* Runs `rule` on all of `text`, and reports errors at `at`. */
[[nodiscard]] const void *parse_fragment(struct job *job, struct str text, position at,
                                         const void *(*rule)(struct op_parser *parser));
/* Like parse_error_at_cursor(), but inside an op it reports the end of the previous token's line if the next
 * token is on a later line. */
[[noreturn]] void parse_error_expected(struct op_parser *parser, const char *what);

[[noreturn]] void parse_error_expected_char(struct op_parser *parser, char expected);

/* Describes the token that starts at `at`, for the "found" part of a diagnostic. */
const char *describe_token(struct op_parser *parser, const char *at);
/* Returns `text` in quotes for a diagnostic. It is truncated if it is long or has a non-printable byte. */
const char *parser_quote(struct op_parser *parser, struct str text);
/* The same for the source text from `start` to the end of the last token. */
const char *parser_quote_since(struct op_parser *parser, const char *start);

static inline position get_position_of(const struct op_parser *parser, const char *at)
{
    // NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): `at` points into the input
    return parser->is_fragment ? parser->fragment_position : (position)(at - parser->start + 1);
}

static inline position get_cursor_position(const struct op_parser *parser)
{
    return get_position_of(parser, parser->cursor);
}

/* Reports that no name follows the sigil at the cursor. */
[[noreturn]] void parse_error_missing_name(struct op_parser *parser);
[[noreturn]] void parse_error_too_deep(struct op_parser *parser, position at);

static inline void check_depth(struct op_parser *parser, uint32_t depth)
{
    if (depth > parser->nesting_limit)
        parse_error_too_deep(parser, get_cursor_position(parser));
}

static inline void enter_nested(struct op_parser *parser)
{
    job_poll(parser->job);
    check_depth(parser, parser->depth++);
}

static inline void leave_nested(struct op_parser *parser)
{
    assert(parser->depth > 0);
    parser->depth--;
}

/* ---- Tokens */

void skip_space(struct op_parser *parser);

/* Consumes the token that ends at `end`, and the white space after it. */
static inline void advance_to(struct op_parser *parser, const char *end)
{
    assert(end >= parser->start && end <= parser->end);
    parser->previous_end = end;
    parser->cursor = end + (*end == ' ');
    if (char_is(*parser->cursor, CHAR_SPACE_START))
        skip_space(parser);
}

static inline bool accept_char(struct op_parser *parser, char c)
{
    if (*parser->cursor != c)
        return false;
    advance_to(parser, parser->cursor + 1);
    return true;
}

static inline void parse_char(struct op_parser *parser, char c)
{
    if (!accept_char(parser, c))
        parse_error_expected_char(parser, c);
}

/* A `{` that does not open the resource section. */
static inline bool peek_brace(const struct op_parser *parser)
{
    return parser->cursor[0] == '{' && !(parser->cursor[1] == '-' && parser->cursor[2] == '#');
}

/* Iterate over a comma-separated list, after its opening bracket: `for (bool more = list_has_first(); more;
 * more = list_has_next())`. Both consume the bracket `close` when they return false. */
static inline bool list_has_first(struct op_parser *parser, char close)
{
    return !accept_char(parser, close);
}

static inline bool list_has_next(struct op_parser *parser, char close)
{
    job_poll(parser->job);
    if (accept_char(parser, ','))
        return true;
    parse_char(parser, close);
    return false;
}

/* Empty if no keyword is next. */
static inline struct str peek_keyword(const struct op_parser *parser)
{
    const char *at = parser->cursor;
    return (struct str){at, char_is(*at, CHAR_WORD_START) ? (size_t)(skip_class(at, CHAR_WORD) - at) : 0};
}

static inline void consume_token(struct op_parser *parser, struct str token)
{
    advance_to(parser, token.data + token.length);
}

/* Returns %name, ^name, #name or !name, including the sigil, without consuming it. */
static inline struct str peek_prefixed_name(struct op_parser *parser)
{
    const char *sigil = parser->cursor;
    const char *end = scan_prefixed_name(sigil);
    if (end == sigil + 1)
        parse_error_missing_name(parser);
    return (struct str){sigil, (size_t)(end - sigil)};
}

/* Returns the address after the closing quote of the string that starts at `quote`. */
const char *find_string_end(struct op_parser *parser, const char *quote);
/* Returns the unescaped string, which is valid for the lifetime of the job. */
struct str parse_string(struct op_parser *parser);
struct str parse_keyword_or_string(struct op_parser *parser, const char *what);

/* A cache hit skips the accounting of alias expansion, so text whose aliases expand to more is not cached. */
constexpr uint64_t MAX_CACHED_EXPANSION = 4096;

/* Modules repeat a few types and attributes many times, so the parser caches them by source text. Returns the
 * slot for the text from the cursor to the next `close`, or null if that text is not cacheable. */
struct parse_cache_entry *parse_cache_find_slot(struct op_parser *parser, char close);
/* On a cache hit in `slot`, consumes the text and returns its type or attribute. Otherwise returns null. */
const void *parse_cache_accept(struct op_parser *parser, const struct parse_cache_entry *slot);
/* Caches `item` for the text from `start` to the last token. `expansion` is `expanded_bytes` at `start`. */
void parse_cache_store(struct op_parser *parser, struct parse_cache_entry *slot, const char *start,
                       uint64_t expansion, const void *item);

/* ---- Types and attributes */

static inline const struct type *parser_get_index_type(struct op_parser *parser)
{
    return parser->index_type ? parser->index_type : (parser->index_type = type_get_index(parser->job));
}

static inline bool peek_visibility(const struct op_parser *parser)
{
    return peek_token(parser, "public") || peek_token(parser, "private") || peek_token(parser, "nested");
}

/* Signless, of at most 64 bits. */
static inline const struct type *parser_get_integer_type(struct op_parser *parser, uint32_t width)
{
    assert(width < COUNT_OF(parser->integer_types));
    const struct type **type = &parser->integer_types[width];
    return *type ? *type : (*type = type_get_integer(parser->job, width));
}

bool peek_type(const struct op_parser *parser);
/* (inputs) -> results, without interning it. */
void parse_signature(struct op_parser *parser, type_vec *inputs, type_vec *results);
const struct attr *parse_dictionary(struct op_parser *parser);
/* Test for and parse the syntax that the format element `$name` has for the attribute `def`. */
bool peek_declared_attr(const struct op_parser *parser, const struct attr_def *def);
const struct attr *parse_attr_as(struct op_parser *parser, const struct attr_def *def);
/* Parses a case of `enumeration`, or a list of its flags, without the enclosing brackets. */
const struct attr *parse_enum_value(struct op_parser *parser, const struct enum_def *enumeration);

/* A number as it is written, before its type is known. */
struct literal {
    struct str digits;
    uint64_t magnitude; /* of an integer, unless it `overflows` */
    double value;       /* of a float */
    bool negative, is_float, is_hex, overflows;
};

struct literal parse_number_literal(struct op_parser *parser);
/* Converts `literal` to an attribute of `type`. A null `type` means i64 or f64. */
const struct attr *convert_literal(struct op_parser *parser, struct literal literal, const struct type *type);
/* A number, with its `: type` unless `type` is given. */
const struct attr *parse_number_attr(struct op_parser *parser, const struct type *type);
/* Reads a number, true or false into the stored form of an integer, index or float type. */
void parse_number_bytes(struct op_parser *parser, const struct type *type, uint8_t *bytes);

/* The fast path for lists: appends the stored form of each simple decimal literal that a comma follows to
 * `bytes`, and returns their count. */
int64_t accept_plain_numbers(struct op_parser *parser, const struct type *type, struct buffer *bytes);
/* Numbers with commas, as an ATTR_DENSE_ARRAY. */
const struct attr *parse_array_numbers(struct op_parser *parser, const struct type *element, bool is_empty);

/* Each starts after its keyword. `type` is null if it is to be read. */
const struct attr *parse_dense(struct op_parser *parser, const struct type *type);
const struct attr *parse_sparse(struct op_parser *parser, const struct type *type);
const struct attr *parse_dense_resource(struct op_parser *parser, const struct type *type);
const struct attr *parse_dense_array(struct op_parser *parser);
const struct attr *parse_affine_attr(struct op_parser *parser, bool is_set);
const struct attr *parse_location(struct op_parser *parser);

/* Parses an optional loc(...) after an op or an argument. For an alias that is defined later, it returns a
 * placeholder, which resolve_deferred_locations() replaces. */
const struct attr *accept_trailing_location(struct op_parser *parser);
void resolve_deferred_locations(struct op_parser *parser, struct op *root);

/* Parse an alias, or a type or attribute of a dialect. These start with `!` or `#`. */
const struct type *parse_prefixed_type(struct op_parser *parser);
const struct attr *parse_prefixed_attr(struct op_parser *parser, const struct type *type);
void parse_alias_definition(struct op_parser *parser);
/* Null if `name`, with its `#`, is not defined. */
const struct attr *use_attr_alias(struct op_parser *parser, struct str name, position at);

void parse_resource_section(struct op_parser *parser);

/* ---- Names of values and blocks */

struct block_reference {
    struct block *block;
    struct str name;
};

struct block_scope {
    struct block_scope *outer;
    uint32_t outer_bindings;
    struct str entry_name; /* not in `labels`, since most regions have no other label */
    struct block *entry;
    struct str_map labels;
    VEC(struct block_reference) referenced; /* the blocks that were used before their definition */
};

void scope_enter(struct op_parser *parser, struct block_scope *scope);
void scope_leave(struct op_parser *parser);
/* Binds `name` to `count` consecutive values. */
void scope_define(struct op_parser *parser, struct value_ref name, struct value *const *values,
                  uint32_t count);
/* Returns the value that `ref` names, which must have `type`, or a placeholder if it is not defined yet. */
struct value *scope_use(struct op_parser *parser, struct value_ref ref, const struct type *type);
/* Returns result `number` of `name`, which is in the source text, or null if it is not defined. */
struct value *scope_find(struct op_parser *parser, struct str name, uint32_t number);
void scope_check_all_defined(struct op_parser *parser);
/* Both parse ^name. parse_block_label() returns the block to define, which is `entry` unless that is null. */
struct block *parse_block_use(struct op_parser *parser);
struct block *parse_block_label(struct op_parser *parser, struct block *entry);

#endif
