/* Syntax that starts with `#` or `!`: aliases, and the attributes and types of dialects. Those of
 * unregistered dialects are stored as text. */
#include "core/ir/float.h"
#include "core/text/parser.h"
#include "core/text/text.h"

/* ---- Aliases
 *
 * The printer expands most aliases, and an alias may use another several times, so the output can be
 * exponentially larger than the input. The parser sums the expanded sizes of all uses, and rejects a total
 * above a limit that is linear in the input size. */

constexpr uint64_t BASE_EXPANSION_LIMIT = 128 << 20;
constexpr uint64_t BASE_ALIAS_SIZE_LIMIT = 4 << 20;
constexpr uint64_t EXPANSION_PER_BYTE = 64;

struct alias {
    const void *item;
    uint64_t size; /* in bytes, with nested aliases expanded */
};

[[noreturn]] static void reject_expansion(struct op_parser *parser, position at, uint64_t size,
                                          uint64_t limit)
{
    diag_error(parser->job, location_from_position(at), "alias-limit",
               "expected aliases to expand to at most %llu bytes, found %llu", (unsigned long long)limit,
               (unsigned long long)size);
    parser_fail(parser);
}

static const void *use_alias(struct op_parser *parser, struct str name, position at)
{
    const struct alias *alias = str_map_get(&parser->aliases, name);
    if (!alias)
        return nullptr;
    uint64_t limit = BASE_EXPANSION_LIMIT + EXPANSION_PER_BYTE * (uint64_t)(parser->end - parser->start);
    parser->expanded_bytes += alias->size;
    if (parser->expanded_bytes > limit)
        reject_expansion(parser, at, parser->expanded_bytes, limit);
    return alias->item;
}

const struct attr *use_attr_alias(struct op_parser *parser, struct str name, position at)
{
    return use_alias(parser, name, at);
}

void parse_alias_definition(struct op_parser *parser)
{
    struct job *job = parser->job;
    position at = get_cursor_position(parser);
    struct str name = peek_prefixed_name(parser);
    if (memchr(name.data, '.', name.length))
        parse_error(parser, at,
                    "expected an alias name without '.', which is reserved for dialects, found %s",
                    parser_quote(parser, name));
    if (str_map_get(&parser->aliases, name))
        parse_error(parser, at, "redefinition of the alias '%.*s'", STR_ARG(name));
    consume_token(parser, name);
    parse_char(parser, '=');

    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct alias *alias = ARENA_NEW(&job->arena, struct alias);
    const char *start = parser->cursor;
    uint64_t before = parser->expanded_bytes,
             limit = BASE_ALIAS_SIZE_LIMIT + 2 * (uint64_t)(parser->end - parser->start);
    alias->item = *name.data == '!' ? (const void *)parse_type(parser) : parse_attr(parser);
    alias->size = (uint64_t)(parser->previous_end - start) + parser->expanded_bytes - before;
    if (alias->size > limit)
        reject_expansion(parser, at, alias->size, limit);
    *str_map_get_or_insert(&job->arena, &parser->aliases, name) = alias;
    arena_release(&job->scratch, mark);
}

/* ---- Other dialects. Their text is built at the end of `job->text`. */

/* The printer assigns new aliases, so an alias inside an opaque body is replaced by its definition. */
static const char *copy_name_in_body(struct op_parser *parser, const char *at)
{
    struct job *job = parser->job;
    struct str name = {at, (size_t)(skip_class(at + 1, CHAR_NAME) - at)};
    if (name.data[name.length - 1] == '-' && name.data[name.length] == '>')
        name.length--;
    const void *item =
        at[name.length] == '<' ? nullptr : use_alias(parser, name, get_position_of(parser, at));
    if (!item)
        buffer_append(&job->text, name);
    else if (*at == '!')
        text_print_type(job, item, &job->text);
    else
        text_print_attr(job, item, &job->text);
    return at + name.length;
}

/* Copies the text from the bracket at `open` through its closing bracket, and returns the address after
 * it. */
static const char *copy_brackets(struct op_parser *parser, const char *open)
{
    struct buffer *text = &parser->job->text;
    char close = *open == '(' ? ')' : *open == '<' ? '>' : *open == '[' ? ']' : '}';
    enter_nested(parser);
    buffer_append_char(text, *open);
    const char *at = open + 1;
    while (*at != close) {
        const char *end = at + strcspn(at, "<>()[]{}\"#!-");
        /* In -> and in an integer set's >= and <=, angle brackets are not brackets. */
        if (end == at &&
            ((at[0] == '-' && at[1] == '>') || (close == ')' && (*at == '>' || *at == '<') && at[1] == '=')))
            end = at + 2;
        else if (end == at && (*at == '-' || *at == '"'))
            end = *at == '"' ? find_string_end(parser, at) : at + 1;
        if (end != at) {
            buffer_append(text, (struct str){at, (size_t)(end - at)});
            at = end;
        } else if (*at == '#' || *at == '!') {
            at = copy_name_in_body(parser, at);
        } else if (*at && strchr("<([{", *at)) {
            at = copy_brackets(parser, at);
        } else {
            parse_error(parser, get_position_of(parser, open), "expected '%c' to close this '%c', found %s",
                        close, *open, describe_token(parser, at));
        }
    }
    buffer_append_char(text, close);
    leave_nested(parser);
    return at + 1;
}

/* Whether MLIR writes #dialect<body> as #dialect.body. */
static bool has_short_form(struct str body)
{
    size_t name = 0;
    while (name < body.length && char_is(body.data[name], CHAR_WORD) && body.data[name] != '$')
        name++;
    if (!name || !char_is(*body.data, CHAR_WORD_START) || *body.data == '_')
        return false;
    return name == body.length || (body.data[name] == '<' && body.data[body.length - 1] == '>');
}

/* The text lasts until the scratch arena is released. */
static struct str parse_opaque_text(struct op_parser *parser, struct str name)
{
    struct job *job = parser->job;
    size_t start = job->text.length;
    const char *end = name.data + name.length;
    buffer_append(&job->text, name);
    advance_to(parser, *end == '<' ? copy_brackets(parser, end) : end);
    char *text = job->text.data + start;
    size_t length = job->text.length - start;
    job->text.length = start;
    if (!memchr(name.data, '.', name.length) &&
        has_short_form((struct str){text + name.length + 1, length - name.length - 2})) {
        text[name.length] = '.';
        length--;
    }
    return arena_copy_str(&job->scratch, (struct str){text, length});
}

static bool is_alias_name(struct str name)
{
    return name.data[name.length] != '<' && !memchr(name.data, '.', name.length);
}

static const void *parse_alias_use(struct op_parser *parser, struct str name)
{
    const void *item = use_alias(parser, name, get_cursor_position(parser));
    if (!item)
        parse_error(parser, get_cursor_position(parser), "undefined alias '%.*s'", STR_ARG(name));
    consume_token(parser, name);
    return item;
}

const struct type *parse_prefixed_type(struct op_parser *parser)
{
    struct str name = peek_prefixed_name(parser);
    if (is_alias_name(name))
        return parse_alias_use(parser, name);
    return type_intern(parser->job,
                       &(struct type){.kind = TYPE_OPAQUE, .source_text = parse_opaque_text(parser, name)});
}

/* ---- Attributes of registered dialects */

/* `name` is dialect.mnemonic, or the dialect alone before <mnemonic ...>. */
static const struct enum_def *find_enum(struct op_parser *parser, struct str name)
{
    const char *dot = memchr(name.data, '.', name.length), *after = name.data + name.length;
    struct str prefix = {name.data, dot ? (size_t)(dot - name.data) : name.length};
    const char *first = dot ? dot + 1 : after + 1;
    struct str mnemonic = {first, (size_t)((dot ? after : skip_class(first, CHAR_WORD)) - first)};
    const struct dialect *const *dialect = parser->job->context->dialects;
    while (*dialect && !((*dialect)->enums && str_equal_text(prefix, (*dialect)->name)))
        dialect++;
    for (const struct enum_def *const *candidate = *dialect ? (*dialect)->enums : nullptr;
         candidate && *candidate; candidate++)
        if (str_equal_text(mnemonic, (*candidate)->name + prefix.length + 1))
            return *candidate;
    return nullptr;
}

static const struct attr *parse_enum_attr(struct op_parser *parser, struct str name,
                                          const struct enum_def *enumeration)
{
    consume_token(parser, name);
    parse_char(parser, '<');
    bool names_inside = !memchr(name.data, '.', name.length);
    if (names_inside)
        parse_keyword(parser);
    bool has_inner_brackets = names_inside && accept_char(parser, '<');
    const struct attr *attr = parse_enum_value(parser, enumeration);
    if (has_inner_brackets)
        parse_char(parser, '>');
    parse_char(parser, '>');
    return attr;
}

/* #complex.number<:f32 1.0, 0.0>, which implies its type. */
static void parse_complex_number(struct op_parser *parser, struct str name, struct attr *key)
{
    struct job *job = parser->job;
    consume_token(parser, name);
    parse_char(parser, '<');
    parse_char(parser, ':');
    const struct type *element = parse_type_of_class(parser, TYPES_IN_SCALAR | TYPES_OF_FLOAT);
    char parts[2][FLOAT_TEXT_SIZE];
    for (int i = 0; i < 2; i++) {
        float_bits bits = attr_get_float_bits(parse_number_attr(parser, element));
        parts[i][float_to_text(element->float_kind, bits, parts[i])] = '\0';
        parse_char(parser, i ? '>' : ',');
    }
    key->text = str_from_text(arena_printf(&job->scratch, "#complex.number<:%s %s, %s>",
                                           float_kind_get_name(element->float_kind), parts[0], parts[1]));
    key->type = type_intern(job, &(struct type){.kind = TYPE_COMPLEX, .element = element});
}

const struct attr *parse_prefixed_attr(struct op_parser *parser, const struct type *type)
{
    struct str name = peek_prefixed_name(parser);
    if (is_alias_name(name))
        return parse_alias_use(parser, name);
    const struct enum_def *enumeration = find_enum(parser, (struct str){name.data + 1, name.length - 1});
    if (enumeration)
        return parse_enum_attr(parser, name, enumeration);

    struct attr key = {.kind = ATTR_OPAQUE};
    if (str_equal_text(name, "#complex.number"))
        parse_complex_number(parser, name, &key);
    else
        key.text = parse_opaque_text(parser, name);
    /* MLIR reads a body after this name, and drops it. */
    if (str_equal_text(name, "#ml_program.extern"))
        key.text = name;
    if (!type && accept_char(parser, ':'))
        type = parse_type(parser);
    if (!key.type && type && type->kind != TYPE_NONE)
        key.type = type;
    return attr_intern(parser->job, &key);
}
