/* The builtin types. */
#include "core/ir/float.h"
#include "core/text/parser.h"
#include "core/text/text.h"

#include <stdckdint.h>

constexpr uint32_t MAX_INTEGER_WIDTH = (1 << 24) - 1;

/* ---- Scalars */

/* Returns the start of the width in i32, si8 or ui64, or null for any other `keyword`. */
static const char *find_integer_width_digits(struct str keyword)
{
    const char *at = keyword.data + (*keyword.data == 's' || *keyword.data == 'u');
    if (*at++ != 'i' || !char_is(*at, CHAR_DIGIT))
        return nullptr;
    return skip_class(at, CHAR_DIGIT) == keyword.data + keyword.length ? at : nullptr;
}

static const struct type *get_integer_type(struct op_parser *parser, struct str keyword, const char *digits)
{
    uint32_t width = 0;
    for (; char_is(*digits, CHAR_DIGIT); digits++)
        if ((width = 10 * width + (uint32_t)(*digits - '0')) > MAX_INTEGER_WIDTH)
            parse_error(parser, get_cursor_position(parser),
                        "expected an integer type of at most %u bits, found %s", MAX_INTEGER_WIDTH,
                        parser_quote(parser, keyword));
    if (*keyword.data == 'i' && width < COUNT_OF(parser->integer_types))
        return parser_get_integer_type(parser, width);
    enum signedness signedness = *keyword.data == 'i' ? SIGNLESS : *keyword.data == 's' ? SIGNED : UNSIGNED;
    return type_intern(parser->job,
                       &(struct type){.kind = TYPE_INTEGER, .width = width, .signedness = signedness});
}

/* Returns FLOAT_KIND_COUNT if `keyword` is not a float type. */
static enum float_kind find_float_kind(struct str keyword)
{
    enum float_kind kind =
        str_starts_with(keyword, "f") || str_equal_text(keyword, "bf16") || str_equal_text(keyword, "tf32")
            ? 0
            : FLOAT_KIND_COUNT;
    while (kind < FLOAT_KIND_COUNT && !str_equal_text(keyword, float_kind_get_name(kind)))
        kind++;
    return kind;
}

/* Returns null if `keyword` is not a scalar type. */
static const struct type *find_scalar_type(struct op_parser *parser, struct str keyword)
{
    if (str_equal_text(keyword, "index"))
        return parser_get_index_type(parser);
    const char *digits = find_integer_width_digits(keyword);
    if (digits)
        return get_integer_type(parser, keyword, digits);
    enum float_kind kind = find_float_kind(keyword);
    if (kind == FLOAT_KIND_COUNT)
        return str_equal_text(keyword, "none") ? type_intern(parser->job, &(struct type){.kind = TYPE_NONE})
                                               : nullptr;
    if (!parser->float_types[kind])
        parser->float_types[kind] = type_get_float(parser->job, kind);
    return parser->float_types[kind];
}

/* ---- Containers. Each rule parses the text between `<` and `>` into `key`. */

static int64_t parse_size(struct op_parser *parser)
{
    if (accept_char(parser, '?'))
        return DYNAMIC;
    const char *at = parser->cursor;
    if (!char_is(*at, CHAR_DIGIT))
        parse_error_expected(parser, "a size");
    int64_t size = 0;
    for (; char_is(*at, CHAR_DIGIT); at++)
        if (ckd_mul(&size, size, 10) || ckd_add(&size, size, *at - '0'))
            parse_error(
                parser, get_cursor_position(parser), "expected a size that fits in 64 bits, found %s",
                parser_quote(parser, (struct str){parser->cursor,
                                                  (size_t)(skip_class(at, CHAR_DIGIT) - parser->cursor)}));
    advance_to(parser, at);
    return size;
}

/* Ops such as tensor.pad need memory that is quadratic in the rank. */
constexpr uint32_t MAX_RANK = 256;

static void check_rank(struct op_parser *parser, position at, uint32_t rank)
{
    if (rank > MAX_RANK)
        parse_error(parser, at, "this shape has rank %u; expected at most %u", rank, MAX_RANK);
}

static void parse_shape(struct op_parser *parser, struct type *key)
{
    if (accept_char(parser, '*')) {
        key->unranked = true;
        parse_char(parser, 'x');
        return;
    }
    position shape_position = get_cursor_position(parser);
    int_vec shape = {};
    while (*parser->cursor == '?' || char_is(*parser->cursor, CHAR_DIGIT)) {
        int64_t size = parse_size(parser);
        VEC_PUSH(&parser->job->scratch, &shape, size);
        parse_char(parser, 'x');
    }
    check_rank(parser, shape_position, shape.count);
    key->shape = shape.items;
    key->rank = shape.count;
}

#define KIND(kind) (1U << (kind))
#define NUMBER_KINDS (KIND(TYPE_INTEGER) | KIND(TYPE_INDEX) | KIND(TYPE_FLOAT))

static const struct type *parse_element(struct op_parser *parser, const char *container, unsigned kinds,
                                        const char *expected)
{
    position at = get_cursor_position(parser);
    const struct type *element = parse_type(parser);
    if (!(KIND(element->kind) & kinds))
        parse_error(parser, at, "invalid %s element type '%s'; expected %s type", container,
                    type_to_text(parser->job, element), expected);
    return element;
}

static void parse_tensor(struct op_parser *parser, struct type *key)
{
    parse_shape(parser, key);
    key->element = parse_element(parser, "tensor",
                                 NUMBER_KINDS | KIND(TYPE_COMPLEX) | KIND(TYPE_VECTOR) | KIND(TYPE_OPAQUE),
                                 "an integer, index, float, complex, vector or dialect");
    if (!accept_char(parser, ','))
        return;
    if (key->unranked)
        parse_error_at_cursor(parser, "no encoding for an unranked tensor");
    key->encoding = parse_attr(parser);
}

[[noreturn]] static void reject_attr(struct op_parser *parser, position at, const char *expected,
                                     const struct attr *attr)
{
    parse_error(parser, at, "expected %s, found %s", expected,
                parser_quote(parser, str_from_text(attr_to_text(parser->job, attr))));
}

static void set_layout(struct op_parser *parser, struct type *key, const struct attr *layout, position at)
{
    if (key->unranked)
        reject_attr(parser, at, "no layout for an unranked memref", layout);
    if (key->space || key->layout)
        reject_attr(parser, at, "at most one layout, before the memory space", layout);
    uint32_t rank = layout->kind == ATTR_STRIDED      ? layout->count
                    : layout->kind == ATTR_AFFINE_MAP ? layout->map->dim_count
                                                      : key->rank;
    if (rank != key->rank)
        parse_error(parser, at, "expected a layout of rank %u, the rank of the memref, found rank %u",
                    key->rank, rank);
    key->layout = layout;
}

static void parse_memref(struct op_parser *parser, struct type *key)
{
    parse_shape(parser, key);
    key->element = parse_element(parser, "memref",
                                 NUMBER_KINDS | KIND(TYPE_COMPLEX) | KIND(TYPE_VECTOR) | KIND(TYPE_MEMREF) |
                                     KIND(TYPE_OPAQUE),
                                 "an integer, index, float, complex, vector, memref or dialect");
    while (accept_char(parser, ',')) {
        position at = get_cursor_position(parser);
        const struct attr *attr = parse_attr(parser);
        /* Another dialect's attribute is a layout only if a memory space follows it. */
        if (attr->kind == ATTR_STRIDED || attr->kind == ATTR_AFFINE_MAP ||
            (attr->kind == ATTR_OPAQUE && *parser->cursor == ','))
            set_layout(parser, key, attr, at);
        else if (key->space)
            reject_attr(parser, at, "at most one memory space", attr);
        else if (KIND(attr->kind) & (KIND(ATTR_INTEGER) | KIND(ATTR_STRING) | KIND(ATTR_DICTIONARY) |
                                     KIND(ATTR_OPAQUE) | KIND(ATTR_ENUM)))
            key->space = attr;
        else
            reject_attr(parser, at, "an integer, string, dictionary or dialect attribute as the memory space",
                        attr);
    }
}

static void parse_vector(struct op_parser *parser, struct type *key)
{
    position shape_position = get_cursor_position(parser);
    int_vec shape = {};
    VEC(bool) scalable = {};
    while (*parser->cursor == '[' || *parser->cursor == '?' || char_is(*parser->cursor, CHAR_DIGIT)) {
        bool is_scalable = accept_char(parser, '[');
        position at = get_cursor_position(parser);
        int64_t size = parse_size(parser);
        if (size <= 0)
            parse_error(parser, at, "expected a positive constant as a vector size, found '%s'",
                        size ? "?" : "0");
        if (is_scalable)
            parse_char(parser, ']');
        parse_char(parser, 'x');
        VEC_PUSH(&parser->job->scratch, &shape, size);
        VEC_PUSH(&parser->job->scratch, &scalable, is_scalable);
    }
    check_rank(parser, shape_position, shape.count);
    key->shape = shape.items;
    key->scalable = scalable.items;
    key->rank = shape.count;
    key->element = parse_element(parser, "vector", NUMBER_KINDS | KIND(TYPE_OPAQUE),
                                 "an integer, index, float or dialect");
}

static void parse_complex(struct op_parser *parser, struct type *key)
{
    key->element =
        parse_element(parser, "complex", KIND(TYPE_INTEGER) | KIND(TYPE_FLOAT), "an integer or float");
}

static void parse_tuple(struct op_parser *parser, struct type *key)
{
    type_vec members = *parser->cursor == '>' ? (type_vec){} : parse_type_list(parser);
    key->inputs = members.items;
    key->input_count = members.count;
}

static const struct container {
    struct str keyword;
    enum type_kind kind;
    void (*parse)(struct op_parser *parser, struct type *key);
} containers[] = {
    {{"tensor", 6}, TYPE_TENSOR, parse_tensor}, {{"memref", 6}, TYPE_MEMREF, parse_memref},
    {{"vector", 6}, TYPE_VECTOR, parse_vector}, {{"complex", 7}, TYPE_COMPLEX, parse_complex},
    {{"tuple", 5}, TYPE_TUPLE, parse_tuple},
};

static const struct container *find_container(struct str keyword)
{
    for (size_t i = 0; i < COUNT_OF(containers); i++)
        if (str_equal(keyword, containers[i].keyword))
            return &containers[i];
    return nullptr;
}

static const struct type *parse_container(struct op_parser *parser, const struct container *container,
                                          struct parse_cache_entry *slot)
{
    const char *start = parser->cursor;
    uint64_t expansion = parser->expanded_bytes;
    struct type key = {.kind = container->kind};
    enter_nested(parser);
    advance_to(parser, start + container->keyword.length);
    parse_char(parser, '<');
    container->parse(parser, &key);
    parse_char(parser, '>');
    leave_nested(parser);
    const struct type *type = type_intern(parser->job, &key);
    check_depth(parser, type->depth);
    parse_cache_store(parser, slot, start, expansion, type);
    return type;
}

/* ---- Lists and functions */

static void append_types(struct op_parser *parser, type_vec *types)
{
    do {
        const struct type *type = parse_type(parser);
        VEC_PUSH(&parser->job->scratch, types, type);
    } while (accept_char(parser, ','));
}

type_vec parse_type_list(struct op_parser *parser)
{
    type_vec types = {};
    append_types(parser, &types);
    return types;
}

static void append_types_in_parentheses(struct op_parser *parser, type_vec *types)
{
    parse_char(parser, '(');
    if (*parser->cursor != ')')
        append_types(parser, types);
    parse_char(parser, ')');
}

static void append_result_types(struct op_parser *parser, type_vec *types)
{
    if (*parser->cursor == '(') {
        append_types_in_parentheses(parser, types);
        return;
    }
    const struct type *type = parse_type(parser);
    VEC_PUSH(&parser->job->scratch, types, type);
}

type_vec accept_arrow_types(struct op_parser *parser)
{
    type_vec types = {};
    if (accept_token(parser, "->"))
        append_result_types(parser, &types);
    return types;
}

void parse_signature(struct op_parser *parser, type_vec *inputs, type_vec *results)
{
    if (*parser->cursor == '!') {
        position at = get_cursor_position(parser);
        const struct type *type = parse_type(parser);
        if (type->kind != TYPE_FUNCTION)
            parse_error(parser, at, "expected a function type, found '%s'", type_to_text(parser->job, type));
        *inputs = (type_vec){(const struct type **)type->inputs, type->input_count, type->input_count};
        *results = (type_vec){(const struct type **)type->results, type->result_count, type->result_count};
        return;
    }
    append_types_in_parentheses(parser, inputs);
    parse_token(parser, "->");
    append_result_types(parser, results);
}

static const struct type *parse_function_type(struct op_parser *parser)
{
    type_vec inputs = {0}, results = {};
    enter_nested(parser);
    parse_signature(parser, &inputs, &results);
    leave_nested(parser);
    const struct type *type =
        type_get_function(parser->job, inputs.items, inputs.count, results.items, results.count);
    check_depth(parser, type->depth);
    return type;
}

bool peek_type(const struct op_parser *parser)
{
    struct str keyword = peek_keyword(parser);
    if (!keyword.length)
        return *parser->cursor == '(' || *parser->cursor == '!';
    return str_equal_text(keyword, "f32") || find_container(keyword) || find_integer_width_digits(keyword) ||
           str_equal_text(keyword, "index") || find_float_kind(keyword) != FLOAT_KIND_COUNT ||
           str_equal_text(keyword, "none");
}

const struct type *parse_type(struct op_parser *parser)
{
    char first = *parser->cursor;
    if (first == 'f' && parser->float_types[FLOAT_F32] && accept_token(parser, "f32"))
        return parser->float_types[FLOAT_F32];
    if (first == '!')
        return parse_prefixed_type(parser);
    if (first == '(')
        return parse_function_type(parser);
    struct parse_cache_entry *slot =
        first == 't' || first == 'm' || first == 'v' ? parse_cache_find_slot(parser, '>') : nullptr;
    const struct type *type = parse_cache_accept(parser, slot);
    if (type)
        return type;
    struct str keyword = peek_keyword(parser);
    type = find_scalar_type(parser, keyword);
    if (type) {
        consume_token(parser, keyword);
        return type;
    }
    const struct container *container = find_container(keyword);
    if (!container)
        parse_error_expected(parser, "a type");
    return parse_container(parser, container, slot);
}

const struct type *parse_type_of_class(struct op_parser *parser, uint32_t constraint)
{
    position at = get_cursor_position(parser);
    const struct type *type = parse_type(parser);
    if (!type_matches(type, constraint))
        parse_error(parser, at, "expected %s, found '%s'", type_class_to_text(parser->job, constraint),
                    type_to_text(parser->job, type));
    return type;
}

static const void *parse_type_fragment(struct op_parser *parser)
{
    return parse_type(parser);
}

const struct type *text_parse_type(struct job *job, struct str text, position at)
{
    return parse_fragment(job, text, at, parse_type_fragment);
}
