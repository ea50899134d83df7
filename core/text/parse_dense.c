/* dense<...>, sparse<...>, dense_resource<...> and array<...>. The type follows the elements, so the parser
 * reads the type first, and then rewinds and converts each element directly to its stored form. */
#include "core/ir/dense.h"
#include "core/ir/wide.h"
#include "core/support/hex.h"
#include "core/text/parser.h"
#include "core/text/text.h"

/* The elements of one literal: numbers at the end of `job->text`, or strings. */
struct elements {
    const struct type *type;
    size_t size;  /* of each number */
    size_t start; /* in `job->text` */
    attr_vec strings;
    int_vec shape; /* of the nested lists; empty for a splat */
    position position;
};

static void parse_element(struct op_parser *parser, struct elements *elements)
{
    struct job *job = parser->job;
    if (!elements->size) {
        const struct attr *string = attr_get_string(job, parse_string(parser));
        VEC_PUSH(&job->scratch, &elements->strings, string);
        return;
    }
    uint8_t *bytes = (uint8_t *)buffer_reserve(&job->text, elements->size);
    job->text.length += elements->size;
    if (elements->type->kind != TYPE_COMPLEX) {
        parse_number_bytes(parser, elements->type, bytes);
        return;
    }
    parse_char(parser, '(');
    parse_number_bytes(parser, elements->type->element, bytes);
    parse_char(parser, ',');
    parse_number_bytes(parser, elements->type->element, bytes + elements->size / 2);
    parse_char(parser, ')');
}

/* The first list at each level sets its size; the descent to the first element sets the rank. */
static void parse_list(struct op_parser *parser, struct elements *elements, uint32_t level, bool is_first)
{
    position at = get_cursor_position(parser);
    if (is_first)
        VEC_PUSH(&parser->job->scratch, &elements->shape, 0);
    enter_nested(parser);
    parse_char(parser, '[');
    bool has_nested_lists = is_first ? *parser->cursor == '[' : level + 1 < elements->shape.count;
    int64_t count = 0;
    for (bool more = list_has_first(parser, ']'); more; more = list_has_next(parser, ']'), count++) {
        if (has_nested_lists)
            parse_list(parser, elements, level + 1, is_first && !count);
        else {
            count += accept_plain_numbers(parser, elements->type, &parser->job->text);
            parse_element(parser, elements);
        }
    }
    leave_nested(parser);
    if (is_first)
        elements->shape.items[level] = count;
    else if (elements->shape.items[level] != count)
        parse_error(parser, at, "expected %lld elements, as in the first list of dimension %u, found %lld",
                    (long long)elements->shape.items[level], level, (long long)count);
}

static struct elements start_elements(struct op_parser *parser, const struct type *element)
{
    struct elements elements = {.type = element,
                                .size = dense_get_element_size(element),
                                .start = parser->job->text.length,
                                .position = get_cursor_position(parser)};
    buffer_reserve(&parser->job->text, 0);
    return elements;
}

static struct elements parse_elements(struct op_parser *parser, const struct type *element)
{
    struct elements elements = start_elements(parser, element);
    if (*parser->cursor == '[')
        parse_list(parser, &elements, 0, true);
    else
        parse_element(parser, &elements);
    return elements;
}

/* A number, or a pair of these in parentheses. Returns how many numbers it has. */
static int64_t parse_nested_pairs(struct op_parser *parser, struct elements *elements)
{
    job_poll(parser->job);
    if (!accept_char(parser, '(')) {
        parse_element(parser, elements);
        return 1;
    }
    enter_nested(parser);
    int64_t count = parse_nested_pairs(parser, elements);
    parse_char(parser, ',');
    count += parse_nested_pairs(parser, elements);
    leave_nested(parser);
    parse_char(parser, ')');
    return count;
}

static const struct attr *build_dense(struct op_parser *parser, const struct elements *elements,
                                      const struct type *type)
{
    struct job *job = parser->job;
    const int_vec *shape = &elements->shape;
    if (shape->count &&
        (shape->count != type->rank || memcmp(shape->items, type->shape, type->rank * sizeof(int64_t)) != 0))
        parse_error(parser, elements->position,
                    "expected elements with the shape of '%s', found the shape of '%s'",
                    type_to_text(job, type),
                    type_to_text(job, type_get_tensor(job, shape->items, shape->count, type->element)));
    if (!elements->size)
        return shape->count ? attr_get_dense(job, type, elements->strings.items)
                            : attr_get_splat(job, type, elements->strings.items[0]);
    struct str bytes = {job->text.data + elements->start, job->text.length - elements->start};
    job->text.length = elements->start;
    return attr_get_dense_from_bytes(job, type, bytes);
}

/* As in MLIR, pairs of numbers that are not complex are flattened, and take the shape of `type`. */
static const struct attr *parse_flattened_pairs(struct op_parser *parser, const struct type *type)
{
    struct elements elements = start_elements(parser, type->element);
    int64_t count = parse_nested_pairs(parser, &elements);
    if (count != type_get_element_count(type))
        parse_error(parser, elements.position, "expected %lld elements for '%s', found %lld",
                    (long long)type_get_element_count(type), type_to_text(parser->job, type),
                    (long long)count);
    return build_dense(parser, &elements, type);
}

/* ---- Hex strings */

static bool peek_hex_string(const struct op_parser *parser)
{
    return parser->cursor[0] == '"' && parser->cursor[1] == '0' && parser->cursor[2] == 'x';
}

/* The digits of "0x...", or a null text if the string has anything else in it. */
static struct str scan_hex_string(const struct op_parser *parser)
{
    const char *digits = parser->cursor + 3;
    size_t length = hex_count_digits((struct str){digits, (size_t)(parser->end - digits)});
    return digits[length] == '"' && length % 2 == 0 ? (struct str){digits, length} : (struct str){};
}

[[noreturn]] static void reject_hex_size(struct op_parser *parser, struct str digits, const struct type *type)
{
    parse_error(parser, get_position_of(parser, digits.data),
                "expected hex data for one element or all %lld elements of '%s', found %zu bytes",
                (long long)type_get_element_count(type), type_to_text(parser->job, type), digits.length / 2);
}

/* MLIR packs eight i1 to a byte. */
static const struct attr *decode_packed_bits(struct op_parser *parser, struct str digits,
                                             const struct type *type)
{
    size_t count = (size_t)type_get_element_count(type), size = digits.length / 2;
    uint8_t *packed = arena_allocate_uninitialized(&parser->job->scratch, size);
    hex_decode(digits.data, size, packed);
    if (size == 1 && (packed[0] == 0 || packed[0] == 0xff))
        count = 1;
    else if (size != count / 8 + (count % 8 != 0))
        reject_hex_size(parser, digits, type);
    char *bytes = arena_allocate_uninitialized(&parser->job->scratch, count);
    for (size_t i = 0; i < count; i++)
        bytes[i] = (char)(packed[i / 8] >> i % 8 & 1);
    return attr_get_dense_from_bytes(parser->job, type, (struct str){bytes, count});
}

static const struct attr *decode_hex_elements(struct op_parser *parser, struct str digits,
                                              const struct type *type)
{
    struct job *job = parser->job;
    const struct type *element = type->element,
                      *part = element->kind == TYPE_COMPLEX ? element->element : element;
    if (part->width > MAX_CONSTANT_WIDTH)
        parse_error(parser, get_position_of(parser, digits.data),
                    "expected a constant of at most %d bits, found the type '%s'", (int)MAX_CONSTANT_WIDTH,
                    type_to_text(job, part));
    if (element->kind == TYPE_INTEGER && element->width == 1)
        return decode_packed_bits(parser, digits, type);
    size_t element_digit_count = 2 * dense_get_element_size(element),
           count = (size_t)type_get_element_count(type);
    if (digits.length != element_digit_count && digits.length != get_array_size(count, element_digit_count))
        reject_hex_size(parser, digits, type);
    if (bytes_are_periodic(digits, element_digit_count))
        digits.length = element_digit_count;
    if (digits.length / element_digit_count > MAX_LISTED_ELEMENT_COUNT)
        return attr_intern(
            job, &(struct attr){.kind = ATTR_DENSE, .type = type, .integer = DENSE_HEX, .text = digits});
    uint8_t *bytes = arena_allocate_uninitialized(&job->scratch, digits.length / 2);
    hex_decode(digits.data, digits.length / 2, bytes);
    return attr_get_dense_from_bytes(job, type, (struct str){(const char *)bytes, digits.length / 2});
}

/* ---- Attributes */

static const struct type *parse_elements_type(struct op_parser *parser, const struct type *type)
{
    if (!type)
        parse_char(parser, ':');
    position at = get_cursor_position(parser);
    if (!type)
        type = parse_type(parser);
    if (!type_is_shaped(type) || !type_has_static_shape(type))
        parse_error(parser, at, "expected a shaped type with a static shape for the elements, found '%s'",
                    type_to_text(parser->job, type));
    return type;
}

/* Moves past the `>` that ends a literal. */
static void skip_literal(struct op_parser *parser)
{
    for (;;) {
        const char *at = parser->cursor + strcspn(parser->cursor, ">\"/");
        if (*at == '>' || !*at) {
            parser->cursor = at;
            parse_char(parser, '>');
            return;
        }
        advance_to(parser, *at == '"' ? find_string_end(parser, at) : at + (at[1] != '/'));
    }
}

/* Parses the type after a literal, and rewinds to the literal. Stores the end of the type in `*resume`. */
static const struct type *parse_type_ahead(struct op_parser *parser, const struct type *type,
                                           const char **resume)
{
    const char *literal = parser->cursor;
    skip_literal(parser);
    type = parse_elements_type(parser, type);
    *resume = parser->previous_end;
    advance_to(parser, literal);
    return type;
}

static const struct attr *parse_typed_literal(struct op_parser *parser, const struct type *type)
{
    if (*parser->cursor == '"' && dense_get_element_size(type->element)) {
        struct str digits = peek_hex_string(parser) ? scan_hex_string(parser) : (struct str){};
        if (!digits.data)
            parse_error_expected(parser, "a string of 0x and pairs of hex digits");
        advance_to(parser, digits.data + digits.length + 1);
        return decode_hex_elements(parser, digits, type);
    }
    if (*parser->cursor == '(' && type->element->kind != TYPE_COMPLEX &&
        dense_get_element_size(type->element))
        return parse_flattened_pairs(parser, type);
    if (*parser->cursor != '>') {
        struct elements elements = parse_elements(parser, type->element);
        return build_dense(parser, &elements, type);
    }
    if (type_get_element_count(type) != 0)
        parse_error(parser, get_cursor_position(parser), "expected the elements of '%s', found '>'",
                    type_to_text(parser->job, type));
    return attr_get_dense(parser->job, type, nullptr);
}

const struct attr *parse_dense(struct op_parser *parser, const struct type *type)
{
    parse_char(parser, '<');
    /* Large constants are usually hex strings. This path scans them only once. */
    struct str digits = peek_hex_string(parser) ? scan_hex_string(parser) : (struct str){};
    if (digits.data) {
        advance_to(parser, digits.data + digits.length + 1);
        parse_char(parser, '>');
        type = parse_elements_type(parser, type);
        if (dense_get_element_size(type->element))
            return decode_hex_elements(parser, digits, type);
        return attr_get_splat(parser->job, type,
                              attr_get_string(parser->job, (struct str){digits.data - 2, digits.length + 2}));
    }
    const char *resume;
    type = parse_type_ahead(parser, type, &resume);
    const struct attr *dense = parse_typed_literal(parser, type);
    parse_char(parser, '>');
    advance_to(parser, resume);
    return dense;
}

static void check_sparse_indices(struct op_parser *parser, const struct attr *indices,
                                 const struct type *type, position at)
{
    const struct type *shape = indices->type;
    if (shape->rank == 2 ? shape->shape[1] != type->rank : shape->rank != 1 || type->rank != 1)
        parse_error(parser, at,
                    "expected a list of sparse indices with %u coordinates each, found the shape of '%s'",
                    type->rank, type_to_text(parser->job, shape));
    for (int64_t i = 0, count = type_get_element_count(shape); i < count; i++)
        if ((uint64_t)dense_get_integer(indices, i) >= (uint64_t)type->shape[i % type->rank])
            parse_error(parser, at,
                        "expected sparse index #%lld within the bounds of '%s', found %lld in dimension %lld",
                        (long long)(i / type->rank), type_to_text(parser->job, type),
                        (long long)dense_get_integer(indices, i), (long long)(i % type->rank));
}

const struct attr *parse_sparse(struct op_parser *parser, const struct type *type)
{
    struct job *job = parser->job;
    parse_char(parser, '<');
    const char *resume;
    type = parse_type_ahead(parser, type, &resume);
    position at = get_cursor_position(parser);
    const struct type *i64 = type_get_integer(job, 64);
    int64_t shape[] = {*parser->cursor != '>', type->rank};
    const struct attr *parts[2];
    if (shape[0]) {
        struct elements indices = parse_elements(parser, i64);
        int_vec given = indices.shape.count ? indices.shape : (int_vec){shape, 2, 2};
        parts[0] = build_dense(parser, &indices, type_get_tensor(job, given.items, given.count, i64));
        check_sparse_indices(parser, parts[0], type, at);
        parse_char(parser, ',');
    } else {
        parts[0] = attr_get_dense(job, type_get_tensor(job, shape, 2, i64), nullptr);
    }
    parts[1] = parse_typed_literal(parser, type_get_tensor(job, parts[0]->type->shape, 1, type->element));
    parse_char(parser, '>');
    advance_to(parser, resume);
    return attr_intern(job, &(struct attr){.kind = ATTR_SPARSE, .type = type, .items = parts, .count = 2});
}

const struct attr *parse_dense_resource(struct op_parser *parser, const struct type *type)
{
    parse_char(parser, '<');
    struct str key = parse_keyword_or_string(parser, "the name of a resource");
    parse_char(parser, '>');
    if (!type) {
        parse_char(parser, ':');
        type = parse_type_of_class(parser, TYPES_IN_SHAPED);
    }
    return attr_intern(parser->job, &(struct attr){.kind = ATTR_RESOURCE, .type = type, .text = key});
}

const struct attr *parse_array_numbers(struct op_parser *parser, const struct type *element, bool is_empty)
{
    struct job *job = parser->job;
    size_t size = dense_get_element_size(element), start = job->text.length;
    int_vec numbers = {};
    for (bool more = !is_empty; more; more = accept_char(parser, ',')) {
        uint8_t *bytes = (uint8_t *)buffer_reserve(&job->text, size);
        job_poll(job);
        parse_number_bytes(parser, element, bytes);
        job->text.length += element->width > 64 ? size : 0;
        VEC_PUSH(&job->scratch, &numbers, word_from_bytes(element, bytes));
    }
    struct attr key = {
        .kind = ATTR_DENSE_ARRAY, .type = element, .ints = numbers.items, .count = numbers.count};
    if (job->text.length != start)
        key.text = (struct str){job->text.data + start, job->text.length - start};
    job->text.length = start;
    return attr_intern(job, &key);
}

const struct attr *parse_dense_array(struct op_parser *parser)
{
    parse_char(parser, '<');
    position at = get_cursor_position(parser);
    const struct type *element = parse_type(parser);
    if (!element->width || (element->width % 8 && element->width != 1))
        parse_error(
            parser, at,
            "expected i1, or an integer or float type of whole bytes, as the array element type, found '%s'",
            type_to_text(parser->job, element));
    const struct attr *array = parse_array_numbers(parser, element, !accept_char(parser, ':'));
    parse_char(parser, '>');
    return array;
}
