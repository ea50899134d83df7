/* Wraps each element-wise op on ranked tensors in a linalg.generic. The op itself moves into the body. */
#include "core/dialects/arith/arith.h"
#include "core/dialects/linalg/linalg.h"
#include "core/dialects/tensor/tensor.h"
#include "core/passes/bufferize/bufferize.h"

/* The first tensor operand of `op`. Null unless all shaped operands and all results are ranked tensors. */
static struct value *find_shaped_operand(const struct op *op)
{
    struct value *first = nullptr;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct type *type = op_get_operand(op, i)->type;
        if (!type_is_shaped(type))
            continue;
        if (!type_is_tensor(type) || type->unranked)
            return nullptr;
        first = first ? first : op_get_operand(op, i);
    }
    for (uint32_t i = 0; i < op->result_count; i++)
        if (!type_matches(op->results[i]->type, TYPES_IN_RANKED_TENSOR))
            return nullptr;
    return first;
}

/* Prefers an operand with the type of `result`: the op then runs in place if this is that operand's last use.
 */
static struct value *get_or_create_destination(struct builder *builder, const struct value *result,
                                               struct value *shaped)
{
    const struct op *op = result->op;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (op_get_operand(op, i)->type == result->type)
            return op_get_operand(op, i);
    struct value **sizes = ARENA_ARRAY(&builder->job->scratch, struct value *, result->type->rank);
    for (uint32_t d = 0, count = 0; d < result->type->rank; d++)
        if (result->type->shape[d] == DYNAMIC)
            sizes[count++] = build_index_value(builder, shaped_build_size(builder, shaped, d));
    return tensor_build_empty(builder, result->type, sizes);
}

static struct op *build_loop_nest(struct builder *builder, const struct op *op, struct value *shaped)
{
    struct job *job = builder->job;
    uint32_t rank = shaped->type->rank, count = op->operand_count + op->result_count;
    struct value **operands = ARENA_ARRAY(&job->scratch, struct value *, count);
    const struct affine_map **maps = ARENA_ARRAY(&job->scratch, const struct affine_map *, count);
    for (uint32_t i = 0; i < count; i++) {
        operands[i] = i < op->operand_count
                          ? op_get_operand(op, i)
                          : get_or_create_destination(builder, op->results[i - op->operand_count], shaped);
        maps[i] = type_is_tensor(operands[i]->type) ? affine_map_get_identity(job, rank)
                                                    : affine_map_from_dims(job, rank, nullptr, 0);
    }
    return linalg_build_generic(builder, operands, op->operand_count, op->result_count,
                                &(struct linalg_loops){.count = rank, .maps = maps});
}

static void wrap_in_generic(struct job *job, struct op *op, struct value *shaped)
{
    struct builder builder = builder_create_before(job, op);
    struct op *generic = build_loop_nest(&builder, op, shaped);
    struct block *body = op_get_body(generic);
    for (uint32_t i = 0; i < op->result_count; i++) {
        value_replace_uses(op->results[i], generic->results[i]);
        value_inherit_name(generic->results[i], op->results[i]);
        op->results[i]->type = op->results[i]->type->element;
    }
    for (uint32_t i = 0; i < op->operand_count; i++)
        operand_set(&op->operands[i], body->arguments[i]);
    op_insert(op, body, nullptr);
    builder = builder_create_at_end(&builder, body);
    linalg_build_yield(&builder, op->results, op->result_count);
}

static bool run_elementwise_to_linalg(struct job *job, struct op *root, const void *)
{
    op_vec ops = op_collect_pre_order(job, root);
    struct arena_mark mark = arena_get_mark(&job->scratch);
    for (uint32_t i = 0; i < ops.count; i++) {
        job_poll(job);
        struct op *op = ops.items[i];
        struct value *shaped =
            op_has_trait(op, OP_ELEMENTWISE) && op->result_count ? find_shaped_operand(op) : nullptr;
        if (!shaped)
            continue;
        wrap_in_generic(job, op, shaped);
        arena_release(&job->scratch, mark);
    }
    return true;
}

const struct pass_def convert_elementwise_to_linalg_pass = {
    .name = "convert-elementwise-to-linalg",
    .summary = "Turn element-wise ops on tensors into linalg.generic",
    .run = run_elementwise_to_linalg,
};
