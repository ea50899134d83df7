/* Mutations of tokens and lines, for MLIR text, JSON and pipelines. Replacing every occurrence of a token
 * changes the shapes, element types or layouts of a whole program consistently. */
#include "tests/fuzz/mutate.h"

#include "proto/json_node.h"

#include <ctype.h>

enum token_kind {
    NUMBER,
    DIMENSION,
    ELEMENT,
    CONTAINER,
    SHAPED_TYPE,
    TYPE_END,
    NAME,
    WORD,
    LINE,
    KIND_COUNT
};

typedef VEC(struct str) token_vec;

static const char *const *const edge_cases[KIND_COUNT] = {
    [NUMBER] = NAMES("0", "1", "2", "3", "-1", "64", "2147483648", "4294967296", "4611686018427387904",
                     "9223372036854775807", "-9223372036854775807", "-9223372036854775808"),
    [DIMENSION] =
        NAMES("", "0x", "1x", "?x", "?x", "*x", "2x", "1x?x", "[4]x", "4294967296x", "9223372036854775807x"),
    [ELEMENT] =
        NAMES("i0", "i1", "i4", "i8", "si32", "ui64", "i64", "i128", "index", "bf16", "f80", "complex<f32>",
              "vector<2xf32>", "vector<[4]xf32>", "memref<2xf32>", "tensor<2xf32>", "!a.b"),
    [CONTAINER] = NAMES("tensor", "memref", "vector"),
    [TYPE_END] = NAMES(", 1>", ", \"a\">", ", #a.b>", ", strided<[?], offset: ?>>", ", strided<[-2]>>",
                       ", strided<[?, 1], offset: 3>>", ", affine_map<(d0) -> (d0 floordiv 2)>>"),
};

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '.' || c == '-';
}

static const char *skip_word(const char *at, const char *end)
{
    while (at < end && is_word_character(*at))
        at++;
    return at;
}

static const char *skip_digits(const char *at, const char *end)
{
    while (at < end && isdigit((unsigned char)*at))
        at++;
    return at;
}

/* Past the `>` that closes the first `<`. */
static const char *skip_angles(const char *at, const char *end)
{
    for (int depth = 0; at < end; at++) {
        depth += *at == '<';
        if (*at == '>' && at[-1] != '-' && --depth == 0)
            return at + 1;
    }
    return end;
}

static void add_token(struct job *job, token_vec *tokens, const char *start, const char *end)
{
    VEC_PUSH(&job->scratch, tokens, (struct str){start, (size_t)(end - start)});
}

/* Returns the end of the word. */
static const char *add_word(struct job *job, token_vec *tokens, const char *at, const char *end)
{
    const char *after = skip_word(at, end);
    struct str word = {at, (size_t)(after - at)};
    bool is_element = str_equal_text(word, "index") ||
                      (word.length > 1 && (*at == 'i' || *at == 'f') && skip_digits(at + 1, end) == after);
    bool is_container = find_name_index(edge_cases[CONTAINER], word) >= 0 && after < end && *after == '<';
    add_token(job, &tokens[is_element ? ELEMENT : is_container ? CONTAINER : WORD], at, after);
    if (is_container)
        add_token(job, &tokens[SHAPED_TYPE], at, skip_angles(after, end));
    return after;
}

/* Sorts the tokens by kind. Those of different kinds may overlap. */
static token_vec *scan_tokens(struct job *job, struct str text)
{
    token_vec *tokens = ARENA_ARRAY(&job->scratch, token_vec, KIND_COUNT);
    const char *end = text.data + text.length, *line = text.data;
    for (const char *at = text.data, *next; at < end; at = next) {
        next = skip_digits(at + 1, end);
        bool is_number = isdigit((unsigned char)*at) || (*at == '-' && next > at + 1);
        if ((is_number || *at == '?') && next < end && *next == 'x')
            add_token(job, &tokens[DIMENSION], at, ++next);
        else if (is_number)
            add_token(job, &tokens[NUMBER], at, next);
        else if (*at == '%' || *at == '^' || *at == '@' || *at == '$')
            add_token(job, &tokens[NAME], at, next = skip_word(at + 1, end));
        else if (isalpha((unsigned char)*at))
            next = add_word(job, tokens, at, end);
        else
            next = at + 1;
        if (*at == '\n') {
            add_token(job, &tokens[LINE], line, next);
            line = next;
        }
    }
    tokens[TYPE_END] = tokens[SHAPED_TYPE];
    return tokens;
}

static struct str choose_token(token_vec tokens, uint64_t *random)
{
    return tokens.count ? tokens.items[choose_index(random, tokens.count)] : str_from_text("");
}

static struct str choose_replacement(struct job *job, struct str old, enum token_kind kind, token_vec others,
                                     uint64_t *random)
{
    struct str other = choose_token(others, random);
    if (kind == LINE)
        return choose_index(random, 2)
                   ? str_from_text(arena_printf(&job->arena, "%.*s%.*s", STR_ARG(other), STR_ARG(old)))
                   : str_from_text("");
    if (!edge_cases[kind] || (kind != TYPE_END && choose_index(random, 4) == 0))
        return other;
    size_t count = 1;
    while (edge_cases[kind][count])
        count++;
    int kept = kind == TYPE_END ? (int)old.length - 1 : 0;
    return str_from_text(
        arena_printf(&job->arena, "%.*s%s", kept, old.data, edge_cases[kind][choose_index(random, count)]));
}

void mutate_tokens(struct job *job, struct str text, struct str donor, uint64_t *random, struct buffer *out)
{
    const token_vec *all = scan_tokens(job, text);
    enum token_kind kind = choose_index(random, KIND_COUNT);
    if (!all[kind].count)
        kind = WORD;
    token_vec tokens = all[kind];
    const char *copied = text.data;
    struct str old = choose_token(tokens, random);
    struct str replacement = choose_replacement(job, old, kind, scan_tokens(job, donor)[kind], random);
    bool everywhere = kind < NAME ? choose_index(random, 5) != 0 : choose_index(random, 8) == 0;
    for (uint32_t i = 0; i < tokens.count; i++) {
        struct str token = tokens.items[i];
        if (token.data < copied || !(everywhere ? str_equal(token, old) : token.data == old.data))
            continue;
        buffer_append(out, (struct str){copied, (size_t)(token.data - copied)});
        buffer_append(out, replacement);
        copied = token.data + token.length;
    }
    buffer_append(out, (struct str){copied, (size_t)(text.data + text.length - copied)});
}
