/* The builtin attributes, and the abbreviated syntax of the attributes that an op declares. */
#include "core/text/parser.h"
#include "core/text/text.h"

static const struct attr *parse_array(struct op_parser *parser)
{
    attr_vec items = {};
    parse_char(parser, '[');
    for (bool more = list_has_first(parser, ']'); more; more = list_has_next(parser, ']')) {
        const struct attr *item = parse_attr(parser);
        VEC_PUSH(&parser->job->scratch, &items, item);
    }
    return attr_get_array(parser->job, items.items, items.count);
}

static const struct attr *parse_entries(struct op_parser *parser)
{
    struct job *job = parser->job;
    position at = get_cursor_position(parser);
    named_attr_vec entries = {};
    parse_char(parser, '{');
    for (bool more = list_has_first(parser, '}'); more; more = list_has_next(parser, '}')) {
        position name_at = get_cursor_position(parser);
        struct named_attr entry = {.name = parse_keyword_or_string(parser, "the name of an attribute")};
        if (!entry.name.length)
            parse_error(parser, name_at, "expected a non-empty attribute name, found '\"\"'");
        entry.value = accept_char(parser, '=') ? parse_attr(parser) : attr_get_unit(job);
        VEC_PUSH(&job->scratch, &entries, entry);
    }
    const struct attr *dictionary = attr_get_dictionary(job, entries.items, entries.count);
    for (uint32_t i = 1; i < entries.count; i++)
        if (str_equal(entries.items[i - 1].name, entries.items[i].name))
            parse_error(parser, at, "duplicate key '%.*s' in a dictionary", STR_ARG(entries.items[i].name));
    return dictionary;
}

/* Runs `rule` through the parse cache. Its text must end in `close`, and be independent of its context. */
static const struct attr *parse_cached(struct op_parser *parser, char close,
                                       const struct attr *(*rule)(struct op_parser *parser))
{
    struct parse_cache_entry *slot = parse_cache_find_slot(parser, close);
    const struct attr *attr = parse_cache_accept(parser, slot);
    if (attr)
        return attr;
    const char *start = parser->cursor;
    uint64_t expansion = parser->expanded_bytes;
    attr = rule(parser);
    parse_cache_store(parser, slot, start, expansion, attr);
    return attr;
}

const struct attr *parse_dictionary(struct op_parser *parser)
{
    if (!peek_brace(parser))
        parse_error_expected_char(parser, '{');
    return parse_cached(parser, '}', parse_entries);
}

static struct str parse_at_name(struct op_parser *parser)
{
    if (*parser->cursor != '@' || (parser->cursor[1] != '"' && !char_is(parser->cursor[1], CHAR_WORD_START)))
        parse_error_expected(parser, "a symbol name such as @main");
    parser->cursor++;
    return parse_keyword_or_string(parser, "a symbol name");
}

const struct attr *parse_symbol_name(struct op_parser *parser)
{
    return attr_get_string(parser->job, parse_at_name(parser));
}

static const struct attr *parse_symbol_reference(struct op_parser *parser)
{
    struct str root = parse_at_name(parser);
    attr_vec nested = {};
    while (accept_token(parser, "::")) {
        const struct attr *next = attr_get_symbol_ref(parser->job, parse_at_name(parser));
        VEC_PUSH(&parser->job->scratch, &nested, next);
    }
    struct attr key = {.kind = ATTR_SYMBOL, .text = root, .items = nested.items, .count = nested.count};
    return attr_intern(parser->job, &key);
}

static const struct attr *parse_typed_string(struct op_parser *parser, const struct type *type)
{
    struct str text = parse_string(parser);
    if (!type && accept_char(parser, ':'))
        type = parse_type(parser);
    struct attr key = {
        .kind = ATTR_STRING, .text = text, .type = type && type->kind != TYPE_NONE ? type : nullptr};
    return attr_intern(parser->job, &key);
}

const struct attr *parse_number_attr(struct op_parser *parser, const struct type *type)
{
    struct literal literal = parse_number_literal(parser);
    if (!type && accept_char(parser, ':'))
        type = parse_type(parser);
    return convert_literal(parser, literal, type);
}

static int64_t parse_stride(struct op_parser *parser)
{
    return accept_char(parser, '?') ? DYNAMIC : parse_integer(parser);
}

static const struct attr *parse_strided(struct op_parser *parser)
{
    int_vec strides = {};
    int64_t offset = 0;
    parse_char(parser, '<');
    parse_char(parser, '[');
    for (bool more = list_has_first(parser, ']'); more; more = list_has_next(parser, ']')) {
        int64_t stride = parse_stride(parser);
        VEC_PUSH(&parser->job->scratch, &strides, stride);
    }
    if (accept_char(parser, ',')) {
        parse_token(parser, "offset");
        parse_char(parser, ':');
        offset = parse_stride(parser);
    }
    parse_char(parser, '>');
    return attr_get_strided(parser->job, strides.items, strides.count, offset);
}

static const struct attr *parse_distinct(struct op_parser *parser)
{
    struct job *job = parser->job;
    parse_char(parser, '[');
    position at = get_cursor_position(parser);
    int64_t id = parse_integer(parser);
    parse_char(parser, ']');
    parse_char(parser, '<');
    const struct attr *referent = *parser->cursor == '>' ? attr_get_unit(job) : parse_attr(parser);
    parse_char(parser, '>');
    const struct attr *attr = attr_intern(
        job, &(struct attr){.kind = ATTR_DISTINCT, .integer = id, .items = &referent, .count = 1});
    const struct attr *previous = map_get(&parser->distinct_attrs, (uint64_t)id);
    if (previous && previous != attr)
        parse_error(parser, at, "expected distinct[%lld] to refer to %s, as it did before, found %s",
                    (long long)id, parser_quote(parser, str_from_text(attr_to_text(job, previous->items[0]))),
                    parser_quote(parser, str_from_text(attr_to_text(job, referent))));
    map_put(&job->arena, &parser->distinct_attrs, (uint64_t)id, attr);
    return attr;
}

static const struct attr *parse_affine_map(struct op_parser *parser)
{
    parse_keyword(parser);
    return parse_affine_attr(parser, false);
}

static const struct attr *parse_keyword_attr(struct op_parser *parser, const struct type *type)
{
    struct job *job = parser->job;
    if (peek_token(parser, "affine_map"))
        return parse_cached(parser, '\n', parse_affine_map);
    if (accept_token(parser, "dense"))
        return parse_dense(parser, type);
    if (accept_token(parser, "array"))
        return parse_dense_array(parser);
    if (accept_token(parser, "strided"))
        return parse_strided(parser);
    if (accept_token(parser, "true"))
        return attr_get_bool(job, true);
    if (accept_token(parser, "false"))
        return attr_get_bool(job, false);
    if (accept_token(parser, "unit"))
        return attr_get_unit(job);
    if (accept_token(parser, "loc"))
        return parse_location(parser);
    if (accept_token(parser, "affine_set"))
        return parse_affine_attr(parser, true);
    if (accept_token(parser, "dense_resource"))
        return parse_dense_resource(parser, type);
    if (accept_token(parser, "sparse"))
        return parse_sparse(parser, type);
    if (accept_token(parser, "distinct"))
        return parse_distinct(parser);
    if (!peek_type(parser))
        parse_error_expected(parser, "an attribute");
    return attr_get_type_attr(job, parse_type(parser));
}

static const struct attr *parse_any_attr(struct op_parser *parser, const struct type *type)
{
    switch (*parser->cursor) {
    case '#':
        return parse_prefixed_attr(parser, type);
    case '[':
        return parse_cached(parser, ']', parse_array);
    case '{':
        return parse_dictionary(parser);
    case '"':
        return parse_typed_string(parser, type);
    case '@':
        return parse_symbol_reference(parser);
    default:
        if (*parser->cursor == '-' || char_is(*parser->cursor, CHAR_DIGIT))
            return parse_number_attr(parser, type);
        return parse_keyword_attr(parser, type);
    }
}

const struct attr *parse_attr_of_type(struct op_parser *parser, const struct type *type)
{
    enter_nested(parser);
    const struct attr *attr = parse_any_attr(parser, type);
    leave_nested(parser);
    check_depth(parser, attr->depth);
    return attr;
}

const struct attr *parse_attr(struct op_parser *parser)
{
    return parse_attr_of_type(parser, nullptr);
}

static const void *parse_attr_fragment(struct op_parser *parser)
{
    return parse_attr(parser);
}

const struct attr *text_parse_attr(struct job *job, struct str text, position at)
{
    return parse_fragment(job, text, at, parse_attr_fragment);
}

/* ---- Declared attributes */

static const struct enum_case *find_case(const struct enum_def *enumeration, struct str name)
{
    for (const struct enum_case *enum_case = enumeration->cases; enum_case->name; enum_case++)
        if (str_equal_text(name, enum_case->name))
            return enum_case;
    return nullptr;
}

[[noreturn]] static void reject_case(struct op_parser *parser, const struct enum_def *enumeration,
                                     struct str name, position at)
{
    const char *cases = "";
    for (const struct enum_case *enum_case = enumeration->cases; enum_case->name; enum_case++)
        cases = arena_printf(&parser->job->scratch, "%s%s%s", cases, *cases ? ", " : "", enum_case->name);
    parse_error(parser, at, "expected one of [%s], found %s", cases, parser_quote(parser, name));
}

const struct attr *parse_enum_value(struct op_parser *parser, const struct enum_def *enumeration)
{
    uint64_t value = 0;
    do {
        position at = get_cursor_position(parser);
        struct str name = parse_keyword_or_string(parser, "a keyword");
        const struct enum_case *found = find_case(enumeration, name);
        if (!found)
            reject_case(parser, enumeration, name, at);
        value |= found->value;
    } while (enumeration->separator && (accept_char(parser, ',') || accept_char(parser, '|')));
    return attr_get_enum(parser->job, enumeration, value);
}

static const struct attr *parse_declared_enum(struct op_parser *parser, const struct enum_def *enumeration)
{
    if (*parser->cursor == '#')
        return parse_attr_of_type(parser, type_get_bool(parser->job));
    if (!enumeration->name || enumeration->bare)
        return parse_enum_value(parser, enumeration);
    parse_char(parser, '<');
    const struct attr *attr = parse_enum_value(parser, enumeration);
    parse_char(parser, '>');
    return attr;
}

static const struct attr *parse_declared_array(struct op_parser *parser, uint32_t width)
{
    if (!accept_char(parser, '['))
        return parse_attr(parser);
    const struct attr *array =
        parse_array_numbers(parser, parser_get_integer_type(parser, width), *parser->cursor == ']');
    parse_char(parser, ']');
    return array;
}

const struct attr *parse_attr_as(struct op_parser *parser, const struct attr_def *def)
{
    struct job *job = parser->job;
    switch (def->accepts) {
    case ATTRS_BOOL:
        return parse_attr_of_type(parser, type_get_bool(job));
    case ATTRS_I32:
    case ATTRS_I64:
        return parse_attr_of_type(parser,
                                  parser_get_integer_type(parser, def->accepts == ATTRS_I32 ? 32 : 64));
    case ATTRS_INDEX:
        return parse_attr_of_type(parser, type_get_index(job));
    case ATTRS_STRING:
        return *parser->cursor == '"' ? attr_get_string(job, parse_string(parser)) : parse_attr(parser);
    case ATTRS_SYMBOL_NAME:
        return parse_symbol_name(parser);
    case ATTRS_DENSE_BOOL:
        return parse_declared_array(parser, 1);
    case ATTRS_DENSE_I32:
        return parse_declared_array(parser, 32);
    case ATTRS_DENSE_I64:
        return parse_declared_array(parser, 64);
    case ATTRS_ENUM:
        return parse_declared_enum(parser, def->enumeration);
    default:
        return parse_attr(parser);
    }
}

static bool peek_any_attr(const struct op_parser *parser)
{
    static const char *const keywords[] = {"affine_map",     "affine_set", "array", "dense",
                                           "dense_resource", "distinct",   "false", "sparse",
                                           "strided",        "true",       "unit"};
    char next = peek_char(parser);
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (peek_token(parser, keywords[i]))
            return true;
    return (next && strchr("#[\"@", next)) || char_is(parser->cursor[next == '-'], CHAR_DIGIT) ||
           peek_type(parser);
}

bool peek_declared_attr(const struct op_parser *parser, const struct attr_def *def)
{
    char next = *parser->cursor;
    switch (def->accepts) {
    case ATTRS_SYMBOL_NAME:
    case ATTRS_SYMBOL:
    case ATTRS_FLAT_SYMBOL:
        return next == '@';
    case ATTRS_STRING:
        return next == '"';
    case ATTRS_ENUM:
        if (def->enumeration->name && !def->enumeration->bare)
            return next == '<' ||
                   (next == '#' && str_starts_with((struct str){parser->cursor + 1,
                                                                (size_t)(parser->end - parser->cursor - 1)},
                                                   def->enumeration->name));
        return find_case(def->enumeration, peek_keyword(parser)) != nullptr;
    default:
        return peek_any_attr(parser);
    }
}
