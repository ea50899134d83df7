/* The dynamic dimensions of an op's results, from its operands. */
#include "core/analysis/sizes/state.h"
#include "core/ir/buffer_model.h"
#include "core/ir/shape_interface.h"

/* Null unless `source` is a tensor or memref with the rank of `result`. */
static const struct size_expr *get_matching_dim(struct size_analysis *sizes, const struct value *source,
                                                const struct value *result, uint32_t dim)
{
    bool matches = source && (type_is_tensor(source->type) || type_is_memref(source->type)) &&
                   !source->type->unranked && source->type->rank == result->type->rank;
    return matches ? size_get_dim(sizes, source, dim) : nullptr;
}

static const struct size_expr *compute_collapsed_dim(struct size_analysis *sizes, const struct op *op,
                                                     uint32_t dim)
{
    const struct attr *group = op_get_attr(op, "reassociation")->items[dim];
    const struct size_expr *product = size_from_constant(sizes->job, 1);
    for (uint32_t i = 0; i < group->count; i++)
        product = size_multiply(sizes->job, product,
                                size_get_dim(sizes, op_get_operand(op, 0), group->items[i]->integer));
    return product;
}

static const struct size_expr *compute_padded_dim(struct size_analysis *sizes, const struct op *op,
                                                  uint32_t dim)
{
    const struct size_expr *sum = size_get_dim(sizes, op_get_operand(op, 0), dim);
    for (uint32_t group = 1; group <= 2; group++) {
        const struct fold_result *padding =
            op_get_fold_results(sizes->job, op, op_get_attr(op, group == 1 ? "static_low" : "static_high"),
                                op_get_operand_group(op, group).first);
        sum = size_add(sizes->job, sum, size_get_fold_result(sizes, padding[dim]));
    }
    return sum;
}

static const struct size_expr *compute_concatenated_dim(struct size_analysis *sizes, const struct op *op,
                                                        uint32_t dim)
{
    const struct size_expr *sum = size_get_dim(sizes, op_get_operand(op, 0), dim);
    for (uint32_t i = 1; op_get_attr(op, "dim")->integer == dim && i < op->operand_count; i++)
        sum = size_add(sizes->job, sum, size_get_dim(sizes, op_get_operand(op, i), dim));
    return sum;
}

static const struct size_expr *compute_allocated_dim(struct size_analysis *sizes, const struct value *result,
                                                     uint32_t dim)
{
    struct range copy = op_get_operand_group(result->op, 1);
    if (copy.count)
        return size_get_dim(sizes, op_get_operand(result->op, copy.first), dim);
    uint32_t operand = 0;
    for (uint32_t i = 0; i < dim; i++)
        operand += result->type->shape[i] == DYNAMIC;
    return size_get_integer(sizes, op_get_operand(result->op, operand));
}

/* A reshape keeps the element count, which determines a single dynamic dimension. */
static const struct size_expr *compute_reshaped_dim(struct size_analysis *sizes, const struct value *result,
                                                    uint32_t dim)
{
    struct job *job = sizes->job;
    const struct op *op = result->op;
    const struct size_expr *element = size_get_element(sizes, op_get_operand(op, 1), dim, op);
    const struct value *source = op_get_operand(op, 0);
    if (element || source->type->unranked || type_count_dynamic_dims(result->type) != 1)
        return element;
    const struct size_expr *count = size_from_constant(job, 1);
    int64_t divisor = 1;
    for (uint32_t i = 0; i < source->type->rank; i++)
        count = size_multiply(job, count, size_get_dim(sizes, source, i));
    for (uint32_t i = 0; i < result->type->rank; i++)
        divisor = i == dim ? divisor : dynamic_mul(divisor, result->type->shape[i]);
    return divisor ? size_floor_div(job, count, size_from_constant(job, divisor)) : nullptr;
}

/* The operand whose buffer `result` is, element for element, according to the buffer model. */
static const struct value *find_equivalent_operand(struct job *job, const struct value *result)
{
    const struct op *op = result->op;
    if (!op->def->buffer || !type_is_tensor(result->type) || op_has_trait(op, OP_CALL) || op->region_count)
        return nullptr;
    struct op_behaviour behaviour = {
        .operands = ARENA_ARRAY(&job->scratch, struct operand_behaviour, op->operand_count)};
    op_get_buffer_behaviour(job, op, &behaviour);
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_tensor(op_get_operand(op, i)->type) && behaviour.operands[i].alias == ALIAS_EQUIVALENT &&
            behaviour.operands[i].result == result->index)
            return op_get_operand(op, i);
    return nullptr;
}

static const struct size_expr *compute_dim_by_interface(struct size_analysis *sizes,
                                                        const struct value *result, uint32_t dim)
{
    const struct op *op = result->op;
    const struct shape_interface *shape = op->def->shape;
    if (op_has_shape_kind(op, SHAPE_OP_COLLAPSE))
        return compute_collapsed_dim(sizes, op, dim);
    if (shape && shape->get_result_sizes) {
        const struct fold_result *result_sizes = shape->get_result_sizes(sizes->job, op);
        return result_sizes ? size_get_fold_result(sizes, result_sizes[dim]) : nullptr;
    }
    if (shape && shape->get_shape_source)
        return get_matching_dim(sizes, shape->get_shape_source(result), result, dim);
    for (uint32_t i = 0; op_has_trait(op, OP_ELEMENTWISE) && i < op->operand_count; i++)
        if (type_is_tensor(op_get_operand(op, i)->type))
            return get_matching_dim(sizes, op_get_operand(op, i), result, dim);
    return get_matching_dim(sizes, find_equivalent_operand(sizes->job, result), result, dim);
}

const struct size_expr *size_compute_dim(struct size_analysis *sizes, const struct value *result,
                                         uint32_t dim)
{
    const struct op *op = result->op;
    switch (size_get_rule(sizes, op)->rule) {
    case RULE_SAME_SHAPE:
    case RULE_INTEGER_CAST:
        return get_matching_dim(sizes, op_get_operand(op, 0), result, dim);
    case RULE_SELECT: {
        const struct size_expr *if_true = size_get_dim(sizes, op_get_operand(op, 1), dim);
        return size_join(sizes, result, dim, if_true, size_get_dim(sizes, op_get_operand(op, 2), dim));
    }
    case RULE_ALLOC_TENSOR:
        return compute_allocated_dim(sizes, result, dim);
    case RULE_PAD:
        return compute_padded_dim(sizes, op, dim);
    case RULE_CONCAT:
        return compute_concatenated_dim(sizes, op, dim);
    case RULE_RESHAPE:
        return compute_reshaped_dim(sizes, result, dim);
    case RULE_TRANSPOSE:
        return size_get_dim(sizes, op_get_operand(op, 0),
                            op_get_attr(op, "permutation")->map->results[dim]->value);
    case RULE_SCF_FORALL:
        return size_get_dim(sizes, op_get_operand(op, op->operand_count - op->result_count + result->index),
                            dim);
    default:
        return compute_dim_by_interface(sizes, result, dim);
    }
}
