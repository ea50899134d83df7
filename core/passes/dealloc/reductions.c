/* scf.reduce ends the body of its loop, so no free can follow it. A parallel loop that reduces buffers, or
 * whose reductions use a buffer of its body, therefore becomes a nest of scf.for. */
#include "core/dialects/scf/scf.h"
#include "core/passes/dealloc/utils.h"

static bool uses_buffer_of_body(const struct buffer_flow *flow, const struct op *op, const struct block *body)
{
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct buffer_node *node = buffer_flow_get_node(flow, op_get_operand(op, i));
        if (node && node->block == body && (node->provenance & PROVENANCE_HEAP))
            return true;
    }
    return false;
}

static bool reduces_with_buffers(const struct buffer_flow *flow, const struct op *loop)
{
    for (uint32_t i = 0; i < loop->result_count; i++)
        if (type_is_memref(loop->results[i]->type))
            return true;
    FOR_EACH_NESTED_OP (op, op_get_body(loop)->last)
        if (uses_buffer_of_body(flow, op, op_get_body(loop)))
            return true;
    return false;
}

/* Moves one region of `reduce` to the end of `target`, and returns the value that it gives. */
static struct value *inline_reduction(struct op *reduce, uint32_t index, struct value *accumulator,
                                      struct block *target)
{
    struct block *block = reduce->regions[index].first;
    value_replace_uses(block->arguments[0], accumulator);
    value_replace_uses(block->arguments[1], op_get_operand(reduce, index));
    struct value *result = op_get_operand(block->last, 0);
    op_erase(block->last);
    block_move_ops(block, target, nullptr);
    return result;
}

static void serialize_parallel_loop(struct job *job, struct op *parallel)
{
    struct block *body = op_get_body(parallel);
    struct op *reduce = body->last, *outermost = nullptr;
    uint32_t rank = body->argument_count, count = parallel->result_count;
    struct value **carried =
        op_get_operand_values(job, parallel, op_get_operand_group(parallel, SCF_GROUP_INITS));
    struct builder builder = builder_create_before(job, parallel);
    for (uint32_t d = 0; d < rank; d++) {
        struct op *loop = build_scf_for(&builder, op_get_operand(parallel, SCF_GROUP_LOWER * rank + d),
                                        op_get_operand(parallel, SCF_GROUP_UPPER * rank + d),
                                        op_get_operand(parallel, SCF_GROUP_STEP * rank + d), carried, count);
        if (outermost)
            build_scf_yield(&builder, loop->results, count);
        else
            outermost = loop;
        value_replace_uses(body->arguments[d], op_get_body(loop)->arguments[0]);
        for (uint32_t i = 0; i < count; i++)
            carried[i] = loop_get_tied_iter_arg(loop, i);
        builder = builder_create_at_end(&builder, op_get_body(loop));
    }
    block_move_ops(body, builder.block, nullptr);
    for (uint32_t i = 0; i < count; i++)
        carried[i] = inline_reduction(reduce, i, carried[i], builder.block);
    op_erase(reduce);
    build_scf_yield(&builder, carried, count);
    if (outermost)
        op_replace(parallel, outermost->results);
}

bool serialize_reductions(const struct buffer_flow *flow)
{
    op_vec loops = {};
    for (uint32_t i = 0; i < flow->scopes.count; i++)
        if (op_is(flow->scopes.items[i], &scf_parallel_op) &&
            reduces_with_buffers(flow, flow->scopes.items[i]))
            VEC_PUSH(&flow->job->scratch, &loops, flow->scopes.items[i]);
    for (uint32_t i = 0; i < loops.count; i++)
        serialize_parallel_loop(flow->job, loops.items[i]);
    return loops.count != 0;
}
