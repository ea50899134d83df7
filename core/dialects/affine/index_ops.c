/* The affine ops that compute indices. */
#include "core/dialects/affine/affine.h"
#include "core/dialects/affine/maps.h"
#include "core/dialects/arith/arith.h"

static const struct value_group index_result[] = {{.name = "result", .types = TYPES_INDEX}, {0}};

/* ---- apply, min and max */

static void parse_evaluation(struct op_parser *parser)
{
    position at = parser_get_position(parser);
    const struct attr *map = parse_attr(parser);
    if (map->kind != ATTR_AFFINE_MAP)
        parse_error(parser, at, "expected an affine map, but got '%s'",
                    attr_to_text(parser_get_job(parser), map));
    parser_set_attr(parser, "map", map);
    parse_map_operands(parser, 0, map->map);
    accept_attr_dict(parser);
}

static void print_evaluation(struct op_printer *printer, const struct op *op)
{
    print_text(printer, " ");
    print_applied_map(printer, op, "map", 0);
    print_attr_dict(printer, op, ELIDE("map"));
}

static bool verify_evaluation(struct job *job, const struct op *op)
{
    uint32_t results = op_get_affine_map(op, "map")->result_count;
    if (op->def == &affine_apply_op && results != 1)
        return op_error(job, op, "mapping must produce one value, but it produces %u", results);
    if (!results)
        return op_error(job, op, "affine map expect at least one result, but it has 0");
    return verify_map_operand_count(job, op, "map", 0) &&
           (op->def != &affine_apply_op || verify_applied_symbols(job, op, op_get_affine_map(op, "map")));
}

static bool simplify_evaluation(struct rewriter *rewriter, struct op *op)
{
    const struct affine_map *map = op_get_affine_map(op, "map");
    int64_t constant = map_get_constant_extremum(map, op->def == &affine_max_op);
    if (constant != DYNAMIC)
        return rewriter_replace(rewriter, op, build_index_constant(&rewriter->builder, constant));
    const struct affine_expr *first = map->results[0];
    bool is_input = first->kind == AFFINE_DIM || first->kind == AFFINE_SYMBOL;
    for (uint32_t i = 1; i < map->result_count; i++)
        is_input &= map->results[i] == first;
    if (!is_input)
        return simplify_map_operands(rewriter, op, "map", 0);
    return rewriter_replace(
        rewriter, op, op_get_operand(op, first->value + (first->kind == AFFINE_SYMBOL ? map->dim_count : 0)));
}

/* Returns result `index` of the map of `op`, with the symbols converted to trailing dimensions. */
static const struct affine_expr *get_map_result(struct job *job, const struct op *op, uint32_t index)
{
    const struct affine_map *map = op_get_affine_map(op, "map");
    const struct affine_expr **symbols =
        ARENA_ARRAY(&job->scratch, const struct affine_expr *, map->symbol_count);
    for (uint32_t i = 0; i < map->symbol_count; i++)
        symbols[i] = affine_get_dim(job, map->dim_count + i);
    return affine_substitute(job, map->results[index], nullptr, symbols);
}

static const struct affine_expr *get_apply_expr(struct job *job, const struct op *op)
{
    return get_map_result(job, op, 0);
}

static struct index_extremum get_extremum(struct job *job, const struct op *op)
{
    uint32_t count = op_get_affine_map(op, "map")->result_count;
    const struct affine_expr **candidates = ARENA_ARRAY(&job->scratch, const struct affine_expr *, count);
    for (uint32_t i = 0; i < count; i++)
        candidates[i] = get_map_result(job, op, i);
    return (struct index_extremum){candidates, count, op->def == &affine_max_op};
}

static bool has_only_positive_divisors(const struct affine_expr *expr)
{
    if (!expr->left)
        return true;
    bool divides = expr->kind != AFFINE_ADD && expr->kind != AFFINE_MUL;
    if (divides && (expr->right->kind != AFFINE_CONSTANT || expr->right->value <= 0))
        return false;
    return has_only_positive_divisors(expr->left) && has_only_positive_divisors(expr->right);
}

static bool is_evaluation_speculatable(const struct op *op)
{
    const struct affine_map *map = op_get_affine_map(op, "map");
    for (uint32_t i = 0; i < map->result_count; i++)
        if (!has_only_positive_divisors(map->results[i]))
            return false;
    return true;
}

#define MAP_EVALUATION_OP(op_name, expr, extremum)                                                           \
    {.name = (op_name),                                                                                      \
     .traits = OP_EFFECTS_LISTED,                                                                            \
     .operands = OPERANDS(INDEX_VALUES("mapOperands")),                                                      \
     .results = index_result,                                                                                \
     .attrs = ATTRS({.name = "map", .accepts = ATTRS_AFFINE_MAP}),                                           \
     .parse = parse_evaluation,                                                                              \
     .print = print_evaluation,                                                                              \
     .verify = verify_evaluation,                                                                            \
     .is_speculatable = is_evaluation_speculatable,                                                          \
     .get_index_expr = (expr),                                                                               \
     .get_extremum = (extremum),                                                                             \
     .canonicalize = simplify_evaluation}

const struct op_def affine_apply_op = MAP_EVALUATION_OP("affine.apply", get_apply_expr, nullptr);
const struct op_def affine_min_op = MAP_EVALUATION_OP("affine.min", nullptr, get_extremum);
const struct op_def affine_max_op = MAP_EVALUATION_OP("affine.max", nullptr, get_extremum);

/* ---- Linearization and delinearization */

/* The basis has a size for each of the `index_count` indices, or for all but the outermost. */
static bool verify_basis(struct job *job, const struct op *op, uint32_t index_count)
{
    const struct attr *basis = op_get_attr(op, "static_basis");
    if (index_count != basis->count && index_count != basis->count + 1)
        return op_error(
            job, op,
            "needs an index for each basis element, and at most one more, but got %u indices for %u elements",
            index_count, basis->count);
    uint32_t dynamic = 0;
    for (uint32_t i = 0; i < basis->count; i++)
        dynamic += basis->ints[i] == DYNAMIC;
    return dynamic == op_get_operand_group(op, 1).count ||
           op_error(job, op, "needs an operand for each dynamic basis element: expected %u, but got %u",
                    dynamic, op_get_operand_group(op, 1).count);
}

static bool verify_delinearize(struct job *job, const struct op *op)
{
    const struct attr *basis = op_get_attr(op, "static_basis");
    for (uint32_t i = 0; i < basis->count; i++)
        if (basis->ints[i] != DYNAMIC && basis->ints[i] <= 0)
            return op_error(job, op, "no basis element may be statically non-positive: element #%u is %lld",
                            i, (long long)basis->ints[i]);
    return verify_basis(job, op, op->result_count);
}

const struct op_def affine_delinearize_op = {
    .name = "affine.delinearize_index",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({.name = "linear_index", .types = TYPES_INDEX}, INDEX_VALUES("dynamic_basis")),
    .results = RESULTS(INDEX_VALUES("multi_index")),
    .attrs = ATTRS({.name = "static_basis", .accepts = ATTRS_DENSE_I64}),
    .assembly_format =
        "$linear_index `into` custom<ParenIndexList>($dynamic_basis, $static_basis) attr-dict `:` "
        "type($multi_index)",
    .verify = verify_delinearize,
};

static bool verify_linearize(struct job *job, const struct op *op)
{
    return verify_basis(job, op, op_get_operand_group(op, 0).count);
}

/* The generic form writes "disjoint" as a unit attribute if it is set, and as false otherwise. */
static void upgrade_disjoint_attr(struct job *job, struct op *op)
{
    const struct attr *disjoint = op_get_attr(op, "disjoint");
    if (disjoint && disjoint->kind == ATTR_INTEGER)
        op_set_attr(job, op, "disjoint", disjoint->integer ? attr_get_unit(job) : nullptr);
}

const struct op_def affine_linearize_op = {
    .name = "affine.linearize_index",
    .traits = OP_EFFECTS_LISTED | OP_OPERAND_SEGMENTS,
    .operands = OPERANDS(INDEX_VALUES("multi_index"), INDEX_VALUES("dynamic_basis")),
    .results = index_result,
    .attrs = ATTRS({.name = "static_basis", .accepts = ATTRS_DENSE_I64},
                   {.name = "disjoint", .accepts = ATTRS_UNIT, .default_text = "false"}),
    .assembly_format = "(`disjoint` $disjoint^)? ` ` `[` $multi_index `]` `by` "
                       "custom<ParenIndexList>($dynamic_basis, $static_basis) attr-dict `:` type($result)",
    .upgrade = upgrade_disjoint_attr,
    .verify = verify_linearize,
};

const struct op_def *const affine_index_ops[] = {
    &affine_apply_op, &affine_min_op, &affine_max_op, &affine_delinearize_op, &affine_linearize_op, nullptr,
};
