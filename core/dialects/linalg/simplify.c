/* Folds of structured ops. */
#include "core/dialects/linalg/structured.h"
#include "core/dialects/memref/memref.h"
#include "core/dialects/tensor/tensor.h"

/* The operand whose element the body yields unchanged for its only output, or null. */
static const struct operand *get_forwarded_operand(const struct op *op)
{
    const struct block *body = op_get_body(op);
    if (body) {
        const struct op *yield = body->first;
        if (yield->next || yield->operand_count != 1 || op_get_operand(yield, 0)->block != body)
            return nullptr;
        return &op->operands[op_get_operand(yield, 0)->index];
    }
    enum payload_kind payload = structured_get_def(op)->payload;
    return payload == PAYLOAD_FORWARD || payload == PAYLOAD_CAST ? op->operands : nullptr;
}

/* The operand that the op copies, element for element, into its output; or null. */
static struct value *get_copied_value(struct job *job, const struct op *op)
{
    const struct operand *source = get_forwarded_operand(op);
    if (!source)
        return nullptr;
    const struct type *from = source->value->type, *to = op_get_operand_type(op, op->operand_count - 1);
    if (from->kind != to->kind || from->element != to->element || !type_shapes_are_compatible(from, to))
        return nullptr;
    struct linalg_loops loops = linalg_get_loops(job, op);
    const struct affine_map *map = loops.maps[op->operand_count - 1];
    return loops.maps[operand_get_index(source)] == map && affine_map_is_permutation(map) ? source->value
                                                                                          : nullptr;
}

static bool fold_identity(struct rewriter *rewriter, struct op *op)
{
    struct job *job = rewriter->builder.job;
    struct value *source = get_copied_value(job, op);
    if (!source)
        return false;
    struct value *init = op_get_operand(op, op->operand_count - 1);
    if (!op->result_count)
        return memref_is_same_view(job, source, init) && rewriter_erase(rewriter, op);
    /* linalg.copy explicitly requests a copy of a tensor, and a different encoding may imply a conversion. */
    if ((op_is(op, &linalg_copy_op) && source != init) || source->type->encoding != init->type->encoding)
        return false;
    return rewriter_replace(rewriter, op, tensor_build_cast(&rewriter->builder, source, init->type));
}

/* An output without elements cannot be written, so a valid op runs no iteration. */
static bool has_no_iterations(const struct op *op)
{
    return !op->result_count && linalg_get_inits(op).count &&
           has_no_elements(op_get_operand_type(op, op->operand_count - 1));
}

static void swap_operands(struct op *op, struct value **others)
{
    for (uint32_t i = 0; i < op->operand_count; i++) {
        if (!others[i])
            continue;
        struct value *old = op_get_operand(op, i);
        operand_set(&op->operands[i], others[i]);
        others[i] = old;
    }
}

/* The more static types of the casts' operands may fail verification, so the change is reverted in that case.
 */
static bool fold_casts(struct rewriter *rewriter, struct op *op)
{
    struct job *job = rewriter->builder.job;
    uint32_t first = 0;
    while (first < op->operand_count && !get_foldable_cast_source(job, op_get_operand(op, first)))
        first++;
    if (first == op->operand_count)
        return false;
    struct value **others = ARENA_ARRAY(&job->scratch, struct value *, op->operand_count);
    for (uint32_t i = first; i < op->operand_count; i++)
        others[i] = get_foldable_cast_source(job, op_get_operand(op, i));
    swap_operands(op, others);
    if (structured_check_shapes(job, op)) {
        swap_operands(op, others);
        return false;
    }
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (others[i])
            rewriter_add_to_worklist(rewriter, others[i]->op);
    for (uint32_t i = 0; i < op->result_count; i++)
        refine_result(rewriter, op->results[i],
                      op_get_operand_type(op, op->operand_count - op->result_count + i));
    return true;
}

bool structured_simplify(struct rewriter *rewriter, struct op *op)
{
    if (has_no_iterations(op))
        return rewriter_erase(rewriter, op);
    return fold_identity(rewriter, op) || fold_casts(rewriter, op);
}

/* Dynamic sizes may disagree, and the implied body of a named op may divide integers. */
bool is_structured_speculatable(const struct op *op)
{
    if (!op->result_count || !has_only_static_shapes(op))
        return false;
    return op_get_body(op) || get_forwarded_operand(op) ||
           type_matches(op_get_result_type(op), TYPES_IN_TENSOR | TYPES_OF_FLOAT);
}
