/* The fast path for long lists of decimal numbers. It converts eight digits at a time, with few
 * data-dependent branches. It stops at an unusual or invalid literal, which parse_number_bytes() then
 * handles. */
#include "core/ir/dense.h"
#include "core/ir/float.h"
#include "core/text/parser.h"

/* The maximum number of bytes that are read for one number. */
constexpr ptrdiff_t MAX_SCAN_LENGTH = 128;
constexpr size_t BATCH_SIZE = 1024;

#define EACH_BYTE(byte) (0x0101010101010101U * (byte))

/* Loads eight bytes from `at`, with each digit replaced by its value. */
static inline uint64_t load_digits(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word ^ EACH_BYTE('0');
}

/* Returns the top bit of each byte of `word` that is not a digit. */
static inline uint64_t get_non_digit_mask(uint64_t word)
{
    return ((word + EACH_BYTE(0x76)) | word) & EACH_BYTE(0x80);
}

/* For digits in the last bytes of `word`: joins pairs, then fours, then all eight. */
static inline uint64_t join_digits(uint64_t word)
{
    word = (word * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ffU;
    word = (word * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffffU;
    return word * (1 + ((uint64_t)10000 << 32)) >> 32;
}

/* Appends up to eight digits to `*number`, and returns their count. */
static inline unsigned scan_eight_digits(const char *at, uint64_t *number)
{
    static const uint32_t scales[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    uint64_t word = load_digits(at), non_digits = get_non_digit_mask(word);
    unsigned count = non_digits ? (unsigned)__builtin_ctzll(non_digits) / 8 : 8;
    /* Two shifts, since one by 64 would be undefined. */
    *number = *number * scales[count] + join_digits(word << (32 - 4 * count) << (32 - 4 * count));
    return count;
}

/* Appends up to 24 digits to `*number`. The second scan is unconditional, which is cheaper than a branch. */
static inline const char *scan_digits(const char *at, uint64_t *number)
{
    at += scan_eight_digits(at, number);
    at += scan_eight_digits(at, number);
    return char_is(*at, CHAR_DIGIT) ? at + scan_eight_digits(at, number) : at;
}

/* These two return the end of the number, or null. */
static inline const char *scan_integer(const char *at, const struct type *type, uint64_t *word)
{
    uint64_t negative = *at == '-', magnitude = 0, mask = UINT64_MAX >> (64 - type->width);
    const char *start = at + negative;
    /* The scan of the next number depends on the end of this one, so the end is computed independently of the
     * sign. */
    uint64_t digits = load_digits(at), non_digits = get_non_digit_mask(digits) >> 8;
    if (non_digits) {
        unsigned length = (unsigned)__builtin_ctzll(non_digits) / 8 + 1;
        magnitude = join_digits((digits & ~(negative * 0xff)) << (64 - 8 * length));
        at += length;
    } else {
        at = scan_digits(start, &magnitude);
    }
    uint64_t max_magnitude = type->signedness == UNSIGNED ? mask & (negative - 1) : mask / 2 + negative;
    *word = ((magnitude ^ -negative) + negative) & mask;
    return char_is(*start, CHAR_DIGIT) && at - start <= FLOAT_WORD_DIGITS && magnitude <= max_magnitude
               ? at
               : nullptr;
}

static inline uint64_t encode_float(enum float_kind kind, double value)
{
    if (kind != FLOAT_F32)
        return (uint64_t)float_from_double(kind, value);
    uint32_t bits;
    memcpy(&bits, &(float){(float)value}, sizeof bits);
    return bits;
}

static inline const char *scan_float(const char *at, const struct type *type, uint64_t *word)
{
    uint64_t negative = *at == '-', digits = 0;
    const char *start = at + negative, *point = start + 1;
    if (*point == '.' && char_is(*start, CHAR_DIGIT))
        digits = (uint64_t)(*start - '0');
    else if ((point = scan_digits(start, &digits)) == start || *point != '.')
        return nullptr;
    ptrdiff_t whole_digits = digits || point != start + 1 ? point - start : 0;
    at = scan_digits(point + 1, &digits);
    int64_t exponent = point + 1 - at;
    if (whole_digits - exponent > FLOAT_WORD_DIGITS)
        return nullptr;
    if ((*at | 0x20) == 'e' && (at[1] == '-' || at[1] == '+') && char_is(at[2], CHAR_DIGIT)) {
        int64_t sigil = ',' - at[1], size = at[2] - '0'; /* the comma lies between + and - */
        at += 3;
        if (char_is(*at, CHAR_DIGIT))
            size = 10 * size + (*at++ - '0');
        exponent += sigil * size;
    }
    double value;
    if (!float_from_decimal(digits, exponent, &value))
        return nullptr;
    *word = encode_float(type->float_kind, value * (1 - 2 * (int)negative));
    return at;
}

static inline __attribute__((always_inline)) size_t scan_batch(struct op_parser *parser, struct type type,
                                                               size_t size, char *bytes, bool is_float)
{
    const char *at = parser->cursor, *limit = parser->end;
    size_t count = 0;
    for (; count < BATCH_SIZE && limit - at > MAX_SCAN_LENGTH; count++) {
        uint64_t word;
        const char *end = is_float ? scan_float(at, &type, &word) : scan_integer(at, &type, &word);
        if (!end || *end != ',')
            break;
        memcpy(bytes + count * size, &word, sizeof word);
        at = end + 2;
        if (__builtin_expect(end[1] != ' ', 0))
            at--;
    }
    if (count)
        advance_to(parser, at);
    return count;
}

int64_t accept_plain_numbers(struct op_parser *parser, const struct type *type, struct buffer *bytes)
{
    if (type->width < 2 || type->width > 64)
        return 0;
    size_t size = dense_get_element_size(type), count;
    int64_t total = 0;
    do {
        char *destination = buffer_reserve(bytes, BATCH_SIZE * sizeof(uint64_t));
        count = type->kind == TYPE_FLOAT ? scan_batch(parser, *type, size, destination, true)
                                         : scan_batch(parser, *type, size, destination, false);
        bytes->length += count * size;
        total += (int64_t)count;
        if (count == BATCH_SIZE)
            job_check_limits(parser->job);
    } while (count == BATCH_SIZE);
    return total;
}
