/* Integer and float literals. The value of a literal depends on its type, which may follow it. */
#include "core/ir/dense.h"
#include "core/ir/float.h"
#include "core/ir/wide.h"
#include "core/support/hex.h"
#include "core/text/parser.h"
#include "core/text/text.h"

#include <assert.h>
#include <stdckdint.h>

static inline const char *scan_integer(const char *at, struct literal *literal)
{
    unsigned base = literal->is_hex ? 16 : 10;
    uint64_t magnitude = 0;
    for (at += literal->is_hex ? 2 : 0; literal->is_hex ? is_hex_digit(*at) : char_is(*at, CHAR_DIGIT);
         at++) {
        literal->overflows |= ckd_mul(&magnitude, magnitude, base);
        literal->overflows |= ckd_add(&magnitude, magnitude, hex_decode_digit(*at));
    }
    literal->magnitude = magnitude;
    return at;
}

static inline struct literal parse_literal(struct op_parser *parser)
{
    struct literal literal = {.negative = *parser->cursor == '-'};
    /* No branch on the sign, which in a list of weights cannot be predicted. */
    const char *start = parser->cursor + literal.negative;
    if (!char_is(*start, CHAR_DIGIT)) {
        advance_to(parser, start);
        start = parser->cursor;
        if (!char_is(*start, CHAR_DIGIT))
            parse_error_expected(parser, "a number");
    }
    literal.is_hex = start[0] == '0' && start[1] == 'x' && is_hex_digit(start[2]);
    const char *end = scan_integer(start, &literal);
    if (*end == '.' && !literal.is_hex) {
        end = start;
        literal.is_float = true;
        literal.value = float_scan(&end);
    }
    literal.digits = (struct str){start, (size_t)(end - start)};
    advance_to(parser, end);
    return literal;
}

[[noreturn]] static void reject_literal(struct op_parser *parser, const struct literal *literal,
                                        const char *expected, const struct type *type)
{
    const char *text =
        arena_printf(&parser->job->scratch, "%s%.*s", literal->negative ? "-" : "", STR_ARG(literal->digits));
    parse_error(parser, get_position_of(parser, literal->digits.data), "expected %s '%s', found %s", expected,
                type_to_text(parser->job, type), parser_quote(parser, str_from_text(text)));
}

[[noreturn]] static void reject_range(struct op_parser *parser, const struct literal *literal,
                                      const struct type *type)
{
    reject_literal(parser, literal, "a constant in the range of", type);
}

static bool must_be_signed(const struct type *type)
{
    return type->signedness == SIGNED || type->kind == TYPE_INDEX;
}

static void store_wide_integer(struct op_parser *parser, const struct literal *literal,
                               const struct type *type, uint8_t *bytes)
{
    if (type->width > MAX_CONSTANT_WIDTH)
        parse_error(parser, get_position_of(parser, literal->digits.data),
                    "expected a constant of at most %d bits, found the type '%s'", (int)MAX_CONSTANT_WIDTH,
                    type_to_text(parser->job, type));
    job_check_limits(parser->job);
    if (!wide_from_text(literal->digits, type->width, bytes))
        reject_range(parser, literal, type);
    bool negative = literal->negative && (literal->magnitude || literal->overflows);
    if (negative)
        wide_negate(bytes, type->width);
    if ((negative || must_be_signed(type)) && wide_is_negative(bytes, type->width) != negative)
        reject_range(parser, literal, type);
}

/* Stores the low `width` bits of `word`. The common widths take a single store. */
static inline void store_word(uint8_t *bytes, uint64_t word, uint32_t width)
{
    assert(width <= 64);
    if (width == 32)
        memcpy(bytes, &word, 4);
    else if (width == 64)
        memcpy(bytes, &word, 8);
    else if (width <= 8)
        *bytes = (uint8_t)word;
    else
        memcpy(bytes, &word, (width + 7) / 8);
}

static inline void store_integer(struct op_parser *parser, const struct literal *literal,
                                 const struct type *type, uint8_t *bytes)
{
    if (literal->is_float)
        reject_literal(parser, literal, "an integer literal for the type", type);
    if (type->signedness == UNSIGNED && literal->negative)
        reject_literal(parser, literal, "a non-negative literal for the type", type);
    if (type->width > 64) {
        store_wide_integer(parser, literal, type, bytes);
        return;
    }
    uint64_t mask = type->width == 64 ? UINT64_MAX : ((uint64_t)1 << type->width) - 1;
    uint64_t max_magnitude = literal->negative ? mask - mask / 2 : must_be_signed(type) ? mask / 2 : mask;
    if (literal->overflows || literal->magnitude > max_magnitude)
        reject_range(parser, literal, type);
    store_word(bytes, (literal->negative ? -literal->magnitude : literal->magnitude) & mask, type->width);
}

static void store_bit_pattern(struct op_parser *parser, const struct literal *literal,
                              const struct type *type, uint8_t *bytes)
{
    if (!literal->is_hex)
        reject_literal(parser, literal, "a literal with a decimal point, as in 1.0, for the type", type);
    if (literal->negative)
        reject_literal(parser, literal, "a bit pattern without a minus sign for the type", type);
    if (!wide_from_text(literal->digits, type->width, bytes))
        reject_range(parser, literal, type);
}

static inline void store_number(struct op_parser *parser, const struct literal *literal,
                                const struct type *type, uint8_t *bytes)
{
    if (type->kind != TYPE_FLOAT) {
        store_integer(parser, literal, type, bytes);
    } else if (!literal->is_float) {
        store_bit_pattern(parser, literal, type, bytes);
    } else {
        float_bits bits = float_from_double(type->float_kind, literal->value * (1 - 2 * literal->negative));
        if (type->width > 64)
            memcpy(bytes, &bits, type->width / 8);
        else
            store_word(bytes, (uint64_t)bits, type->width);
    }
}

void parse_number_bytes(struct op_parser *parser, const struct type *type, uint8_t *bytes)
{
    if (type->width == 1 && type->kind == TYPE_INTEGER &&
        (*parser->cursor == 't' || *parser->cursor == 'f')) {
        *bytes = *parser->cursor == 't';
        parse_token(parser, *bytes ? "true" : "false");
        return;
    }
    struct literal literal = parse_literal(parser);
    store_number(parser, &literal, type, bytes);
}

struct literal parse_number_literal(struct op_parser *parser)
{
    return parse_literal(parser);
}

const struct attr *convert_literal(struct op_parser *parser, struct literal literal, const struct type *type)
{
    struct job *job = parser->job;
    if (!type)
        type = literal.is_float ? type_get_float(job, FLOAT_F64) : parser_get_integer_type(parser, 64);
    if (type->kind != TYPE_INTEGER && type->kind != TYPE_INDEX && type->kind != TYPE_FLOAT)
        parse_error(parser, get_position_of(parser, literal.digits.data),
                    "expected an integer, index or float type for a number, found '%s'",
                    type_to_text(job, type));
    uint8_t *bytes = arena_allocate_uninitialized(&job->scratch, dense_get_element_size(type));
    store_number(parser, &literal, type, bytes);
    return number_from_bytes(job, type, bytes);
}

int64_t parse_integer(struct op_parser *parser)
{
    constexpr int MAX_SAFE_DIGIT_COUNT = 18;
    const char *at = parser->cursor;
    int64_t value = 0;
    for (; char_is(*at, CHAR_DIGIT) && at - parser->cursor < MAX_SAFE_DIGIT_COUNT; at++)
        value = 10 * value + (*at - '0');
    if (at != parser->cursor && !char_is(*at, CHAR_WORD)) {
        advance_to(parser, at);
        return value;
    }
    if (*parser->cursor != '-' && !char_is(*parser->cursor, CHAR_DIGIT))
        parse_error_expected(parser, "an integer");
    const char *start = parser->cursor;
    struct literal literal = parse_literal(parser);
    if (literal.is_float || literal.overflows || literal.magnitude > (uint64_t)INT64_MAX + literal.negative)
        parse_error(parser, get_position_of(parser, literal.digits.data),
                    "expected an integer that fits in 64 bits, found %s", parser_quote_since(parser, start));
    return (int64_t)(literal.negative ? -literal.magnitude : literal.magnitude);
}
