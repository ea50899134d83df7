/* Folds of tensor.cast and memref.cast. A cast that only erases static sizes or strides moves towards the
 * users of its result, until a user can absorb it. */
#include "core/dialects/utils/rules.h"
#include "core/ir/effects.h"

static bool only_erases_static_sizes(const int64_t *from, const int64_t *to, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (to[i] != from[i] && to[i] != DYNAMIC)
            return false;
    return true;
}

static bool cast_only_erases_static_info(struct job *job, const struct op *cast)
{
    const struct type *from = op_get_operand_type(cast, 0), *to = op_get_result_type(cast);
    if (from->unranked || to->unranked)
        return !from->unranked;
    if (!only_erases_static_sizes(from->shape, to->shape, from->rank) || from->encoding != to->encoding)
        return false;
    return !type_is_memref(from) || cast->def->shape->cast_keeps_layout(job, from, to);
}

struct value *get_foldable_cast_source(struct job *job, const struct value *value)
{
    if (!op_has_shape_kind(value->op, SHAPE_OP_CAST))
        return nullptr;
    struct value *source = op_get_operand(value->op, 0);
    return cast_only_erases_static_info(job, value->op) ? source : nullptr;
}

void add_producers_to_worklist(struct rewriter *rewriter, const struct op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        rewriter_add_to_worklist(rewriter, op_get_operand(op, i)->op);
}

void refine_result(struct rewriter *rewriter, struct value *result, const struct type *type)
{
    const struct type *old = result->type;
    assert(old->kind == type->kind && old->element == type->element);
    rewriter_notify_modified(rewriter, result->op);
    if (type == old)
        return;
    result->type = type;
    struct builder after = builder_create_after(rewriter->builder.job, result->op);
    const struct op_def *cast_op =
        job_find_op(after.job, str_from_text(type_is_tensor(type) ? "tensor.cast" : "memref.cast"));
    struct value *cast = build_simple_op(&after, cast_op, &result, 1, old)->results[0];
    value_inherit_name(cast, result);
    value_replace_uses_except(result, cast, cast->op);
}

bool simplify_cast(struct rewriter *rewriter, struct op *op)
{
    struct value *source = op_get_operand(op, 0);
    const struct type *type = op_get_result_type(op);
    if (source->type == type)
        return rewriter_replace(rewriter, op, source);
    if (!op_is(source->op, op->def))
        return false;
    struct value *first = op_get_operand(source->op, 0);
    if (first->type == type)
        return rewriter_replace(rewriter, op, first);
    if (!op->def->shape->are_cast_compatible(rewriter->builder.job, first->type, type))
        return false;
    rewriter_set_operand(rewriter, &op->operands[0], first);
    rewriter_notify_modified(rewriter, op);
    return true;
}

bool simplify_accessed_casts(struct rewriter *rewriter, struct op *op)
{
    bool changed = false;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        struct operand *operand = &op->operands[i];
        struct value *source = get_foldable_cast_source(rewriter->builder.job, operand->value);
        if (source && (operand_get_effects(operand) & (EFFECT_READ | EFFECT_WRITE))) {
            rewriter_set_operand(rewriter, operand, source);
            changed = true;
        }
    }
    return changed;
}
