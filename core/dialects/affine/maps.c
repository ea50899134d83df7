#include "core/dialects/affine/maps.h"

#include "core/ir/slice.h"

void parse_map_operands(struct op_parser *parser, uint32_t group, const struct affine_map *map)
{
    position at = parser_get_position(parser);
    parse_token(parser, "(");
    uint32_t count = parse_operand_list(parser, group);
    parse_token(parser, ")");
    if (accept_token(parser, "[")) {
        count += parse_operand_list(parser, group);
        parse_token(parser, "]");
    }
    if (count != map_get_input_count(map))
        parse_error(parser, at, "expected operands for %u dimensions and %u symbols, but got %u operands",
                    map->dim_count, map->symbol_count, count);
}

void print_applied_map(struct op_printer *printer, const struct op *op, const char *name,
                       uint32_t first_operand)
{
    const struct attr *attr = op_get_attr(op, name);
    print_format(printer, "%a(", attr);
    print_operands(printer, op, (struct range){first_operand, attr->map->dim_count});
    print_text(printer, ")");
    if (attr->map->symbol_count) {
        print_text(printer, "[");
        print_operands(printer, op,
                       (struct range){first_operand + attr->map->dim_count, attr->map->symbol_count});
        print_text(printer, "]");
    }
}

bool verify_map_operand_count(struct job *job, const struct op *op, const char *name, uint32_t group)
{
    uint32_t inputs = map_get_input_count(op_get_affine_map(op, name));
    return op_get_operand_group(op, group).count == inputs ||
           op_error(job, op, "needs %u operands for the dimensions and symbols of '%s', but got %u", inputs,
                    name, op_get_operand_group(op, group).count);
}

bool verify_map_operands(struct job *job, const struct op *op, const char *name, uint32_t group)
{
    return verify_map_operand_count(job, op, name, group) &&
           verify_dims_and_symbols(job, op, op_get_affine_map(op, name),
                                   op_get_operand_group(op, group).first);
}

static void mark_inputs(const struct affine_expr *expr, uint32_t dim_count, bool *used)
{
    if (expr->left) {
        mark_inputs(expr->left, dim_count, used);
        mark_inputs(expr->right, dim_count, used);
    } else if (expr->kind != AFFINE_CONSTANT) {
        used[expr->value + (expr->kind == AFFINE_SYMBOL ? dim_count : 0)] = true;
    }
}

/* The inputs of a map that is being rebuilt. Dimensions are all added before any symbol. */
struct map_inputs {
    struct job *job;
    struct affine_map map;
    value_vec values;
    struct map seen; /* by kind and value id */
};

static const struct affine_expr *get_or_add_input(struct map_inputs *inputs, struct value *value,
                                                  bool is_symbol)
{
    struct job *job = inputs->job;
    int64_t constant = fold_result_get_constant(fold_result_from_value(value));
    if (constant != DYNAMIC)
        return affine_get_constant(job, constant);
    const struct affine_expr *expr = map_get(&inputs->seen, map_make_key(is_symbol, value->id));
    if (!expr) {
        expr = is_symbol ? affine_get_symbol(job, inputs->map.symbol_count++)
                         : affine_get_dim(job, inputs->map.dim_count++);
        map_put(&job->scratch, &inputs->seen, map_make_key(is_symbol, value->id), expr);
        VEC_PUSH(&job->scratch, &inputs->values, value);
    }
    return expr;
}

bool simplify_map_operands(struct rewriter *rewriter, struct op *op, const char *name, uint32_t group)
{
    struct job *job = rewriter->builder.job;
    struct attr key = *op_get_attr(op, name);
    const struct affine_map *old = key.map;
    struct range operands = op_get_operand_group(op, group);
    assert(operands.count == map_get_input_count(old));
    bool *used = ARENA_ARRAY(&job->scratch, bool, operands.count);
    for (uint32_t i = 0; i < old->result_count; i++)
        mark_inputs(old->results[i], old->dim_count, used);

    struct map_inputs inputs = {.job = job,
                                .map = {.result_count = old->result_count, .is_equality = old->is_equality}};
    const struct affine_expr **renamed =
        ARENA_ARRAY(&job->scratch, const struct affine_expr *, operands.count);
    for (uint32_t i = 0; i < operands.count; i++)
        if (used[i])
            renamed[i] =
                get_or_add_input(&inputs, op_get_operand(op, operands.first + i), i >= old->dim_count);
    if (inputs.values.count == operands.count)
        return false;

    const struct affine_expr **results =
        ARENA_ARRAY(&job->scratch, const struct affine_expr *, old->result_count);
    for (uint32_t i = 0; i < old->result_count; i++)
        results[i] = affine_substitute(job, old->results[i], renamed, renamed + old->dim_count);
    inputs.map.results = results;
    key.map = affine_map_intern(job, &inputs.map);
    op_set_attr(job, op, name, attr_intern(job, &key));
    for (uint32_t i = 0; i < operands.count; i++)
        rewriter_set_operand(rewriter, &op->operands[operands.first + i], nullptr);
    op_set_operand_group(job, op, group, inputs.values.items, inputs.values.count);
    return true;
}

int64_t map_get_constant_extremum(const struct affine_map *map, bool is_maximum)
{
    int64_t extremum = DYNAMIC;
    for (uint32_t i = 0; i < map->result_count; i++) {
        if (map->results[i]->kind != AFFINE_CONSTANT)
            return DYNAMIC;
        if (!i || (map->results[i]->value > extremum) == is_maximum)
            extremum = map->results[i]->value;
    }
    return extremum;
}
