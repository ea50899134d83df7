/* Affine expressions, maps and sets. Their variables are either declared ahead, as in (d0)[s0] -> ..., or are
 * values that are gathered as they appear, as in [%i + symbol(%n)]. */
#include "core/text/parser.h"

struct affine_parser {
    struct op_parser *parser;
    struct str_map declared;
    value_ref_vec *dims, *symbols; /* Null if the variables are declared */
};

static const struct affine_expr *parse_sum(struct affine_parser *affine);

static const struct affine_expr *build_binary(struct affine_parser *affine, enum affine_kind kind,
                                              const struct affine_expr *left, const struct affine_expr *right)
{
    const struct affine_expr *expr = affine_get_binary(affine->parser->job, kind, left, right);
    check_depth(affine->parser, expr->depth);
    return expr;
}

static const struct affine_expr *build_negation(struct affine_parser *affine, const struct affine_expr *expr)
{
    return build_binary(affine, AFFINE_MUL, expr, affine_get_constant(affine->parser->job, -1));
}

/* Returns the index of `ref` in `list`, or `list->count` if it is absent. */
static uint32_t find_value(struct job *job, const value_ref_vec *list, struct value_ref ref)
{
    uint32_t i = 0;
    for (; i < list->count &&
           !(list->items[i].number == ref.number && str_equal(list->items[i].name, ref.name));
         i++)
        job_poll(job);
    return i;
}

static const struct affine_expr *parse_value(struct affine_parser *affine, bool is_symbol)
{
    struct job *job = affine->parser->job;
    if (!affine->dims)
        parse_error_expected(affine->parser, "a declared dimension or symbol");
    struct value_ref ref = parse_value_ref(affine->parser);
    uint32_t dim = find_value(job, affine->dims, ref), symbol = find_value(job, affine->symbols, ref);
    if (dim == affine->dims->count && symbol == affine->symbols->count)
        VEC_PUSH(&job->scratch, is_symbol ? affine->symbols : affine->dims, ref);
    return dim < affine->dims->count ? affine_get_dim(job, dim) : affine_get_symbol(job, symbol);
}

static const struct affine_expr *parse_variable(struct affine_parser *affine)
{
    struct op_parser *parser = affine->parser;
    if (affine->dims && accept_token(parser, "symbol")) {
        parse_char(parser, '(');
        const struct affine_expr *symbol = parse_value(affine, true);
        parse_char(parser, ')');
        return symbol;
    }
    struct str name = peek_keyword(parser);
    if (!name.length || affine->dims)
        parse_error_expected(parser, "an affine expression");
    const struct affine_expr *variable = str_map_get(&affine->declared, name);
    if (!variable)
        parse_error(parser, get_cursor_position(parser), "use of undeclared identifier '%.*s'",
                    STR_ARG(name));
    consume_token(parser, name);
    return variable;
}

static const struct affine_expr *parse_factor(struct affine_parser *affine)
{
    struct op_parser *parser = affine->parser;
    char first = *parser->cursor;
    if (char_is(first, CHAR_DIGIT) || (first == '-' && char_is(parser->cursor[1], CHAR_DIGIT)))
        return affine_get_constant(parser->job, parse_integer(parser));
    if (first == '%')
        return parse_value(affine, false);
    if (first != '(' && first != '-')
        return parse_variable(affine);
    enter_nested(parser);
    advance_to(parser, parser->cursor + 1);
    const struct affine_expr *expr =
        first == '-' ? build_negation(affine, parse_factor(affine)) : parse_sum(affine);
    if (first == '(')
        parse_char(parser, ')');
    leave_nested(parser);
    return expr;
}

/* AFFINE_ADD if none is next. */
static enum affine_kind accept_product_operator(struct op_parser *parser)
{
    if (accept_char(parser, '*'))
        return AFFINE_MUL;
    if (accept_token(parser, "floordiv"))
        return AFFINE_FLOOR_DIV;
    if (accept_token(parser, "ceildiv"))
        return AFFINE_CEIL_DIV;
    return accept_token(parser, "mod") ? AFFINE_MOD : AFFINE_ADD;
}

static const struct affine_expr *parse_product(struct affine_parser *affine)
{
    struct op_parser *parser = affine->parser;
    const char *start = parser->cursor;
    const struct affine_expr *left = parse_factor(affine);
    for (;;) {
        position at = get_cursor_position(parser);
        enum affine_kind kind = accept_product_operator(parser);
        if (kind == AFFINE_ADD)
            return left;
        const struct affine_expr *right = parse_factor(affine);
        if (right->has_dims && (kind != AFFINE_MUL || left->has_dims))
            parse_error(parser, at, "non-affine expression: expected %s without dimensions, found %s",
                        kind == AFFINE_MUL ? "one factor" : "a divisor", parser_quote_since(parser, start));
        left = build_binary(affine, kind, left, right);
    }
}

static const struct affine_expr *parse_sum(struct affine_parser *affine)
{
    const struct affine_expr *sum = parse_product(affine);
    for (;;) {
        bool subtracts = accept_token(affine->parser, "-");
        if (!subtracts && !accept_char(affine->parser, '+'))
            return sum;
        const struct affine_expr *term = parse_product(affine);
        sum = build_binary(affine, AFFINE_ADD, sum, subtracts ? build_negation(affine, term) : term);
    }
}

/* Returns an expression that is 0 (for an equality) or non-negative exactly when the constraint is true. */
static const struct affine_expr *parse_constraint(struct affine_parser *affine, bool *is_equality)
{
    struct op_parser *parser = affine->parser;
    const struct affine_expr *left = parse_sum(affine);
    char relation = *parser->cursor;
    if (relation != '>' && relation != '<' && relation != '=')
        parse_error_expected(parser, "'>=', '<=' or '=='");
    advance_to(parser, parser->cursor + 1);
    parse_char(parser, '=');
    const struct affine_expr *right = parse_sum(affine);
    *is_equality = relation == '=';
    return relation == '<' ? build_binary(affine, AFFINE_ADD, right, build_negation(affine, left))
                           : build_binary(affine, AFFINE_ADD, left, build_negation(affine, right));
}

/* After the opening bracket. */
static void parse_results(struct affine_parser *affine, bool is_set, struct affine_map *map)
{
    struct op_parser *parser = affine->parser;
    struct arena *scratch = &parser->job->scratch;
    VEC(const struct affine_expr *) results = {};
    VEC(bool) equalities = {};
    for (bool more = list_has_first(parser, ')'); more; more = list_has_next(parser, ')')) {
        bool is_equality = false;
        const struct affine_expr *result =
            is_set ? parse_constraint(affine, &is_equality) : parse_sum(affine);
        VEC_PUSH(scratch, &results, result);
        VEC_PUSH(scratch, &equalities, is_equality);
    }
    if (is_set && !results.count) {
        VEC_PUSH(scratch, &results, affine_get_constant(parser->job, 0));
        VEC_PUSH(scratch, &equalities, true);
    }
    map->results = results.items;
    map->result_count = results.count;
    map->is_equality = is_set ? equalities.items : nullptr;
}

static uint32_t declare_variables(struct affine_parser *affine, char close,
                                  const struct affine_expr *(*get_variable)(struct job *job, uint32_t index))
{
    struct op_parser *parser = affine->parser;
    uint32_t count = 0;
    for (bool more = list_has_first(parser, close); more; more = list_has_next(parser, close)) {
        position at = get_cursor_position(parser);
        struct str name = parse_keyword(parser);
        void **variable = str_map_get_or_insert(&parser->job->scratch, &affine->declared, name);
        if (*variable)
            parse_error(parser, at, "redefinition of identifier '%.*s'", STR_ARG(name));
        *variable = (void *)get_variable(parser->job, count++);
    }
    return count;
}

const struct attr *parse_affine_attr(struct op_parser *parser, bool is_set)
{
    struct affine_parser affine = {.parser = parser};
    struct affine_map map = {};
    parse_char(parser, '<');
    parse_char(parser, '(');
    map.dim_count = declare_variables(&affine, ')', affine_get_dim);
    if (accept_char(parser, '['))
        map.symbol_count = declare_variables(&affine, ']', affine_get_symbol);
    parse_token(parser, is_set ? ":" : "->");
    parse_char(parser, '(');
    parse_results(&affine, is_set, &map);
    parse_char(parser, '>');
    return attr_get_affine_map(parser->job, affine_map_intern(parser->job, &map));
}

const struct affine_expr *parse_affine_expr_of_values(struct op_parser *parser, value_ref_vec *dims,
                                                      value_ref_vec *symbols)
{
    op_cache_cancel_recording(parser->op_cache); /* equal names become one dimension or symbol */
    return parse_sum(&(struct affine_parser){.parser = parser, .dims = dims, .symbols = symbols});
}
