/* A backward search from the result, through in-place operands, to the definitions of its buffers. A new
 * buffer is contiguous, and an argument has a fully dynamic layout. */
#include "core/passes/pipelines/result_layouts.h"

#include "core/analysis/calls/call_graph.h"
#include "core/dialects/arith/arith.h"
#include "core/dialects/bufferization/bufferization.h"
#include "core/ir/region_branch.h"
#include "core/ir/symbols.h"
#include "core/passes/pipelines/upstream_writes.h"
#include "core/passes/utils/aliasing_operand.h"

struct layout_inference {
    struct job *job;
    const struct op *module;
    const struct call_graph *graph;
    bool has_decisions;
    struct map copied; /* by the address of an operand or a result */
    operand_vec
        *sources; /* by value id: the successor operands that are forwarded to it; null until it is needed */
    uint32_t *visited; /* by value id: the last search that visited it */
    uint32_t search;
    uint64_t budget;
    value_vec pending;
};

struct layout_inference *layout_inference_create(struct job *job, struct op *module,
                                                 const struct inplace *analysis)
{
    struct layout_inference *inference = ARENA_NEW(&job->scratch, struct layout_inference);
    *inference = (struct layout_inference){
        .job = job,
        .module = module,
        .graph = analysis ? inplace_get_call_graph(analysis) : call_graph_build(job, module),
        .has_decisions = analysis != nullptr,
        .copied = analysis ? index_tensor_copies(job, analysis) : (struct map){},
        .visited = ARENA_ARRAY(&job->scratch, uint32_t, job->value_count),
        .budget = 8 * ((uint64_t)job->value_count + job->op_count)};
    return inference;
}

static void record_successor_operands(struct layout_inference *inference, const struct op *op,
                                      struct successor_operands edge)
{
    for (uint32_t i = 0; i < edge.operands.count; i++)
        if (type_is_tensor(edge.inputs[i]->type))
            VEC_PUSH(&inference->job->scratch, &inference->sources[edge.inputs[i]->id],
                     &op->operands[edge.operands.first + i]);
}

static void find_sources(struct layout_inference *inference)
{
    inference->sources = ARENA_ARRAY(&inference->job->scratch, operand_vec, inference->job->value_count);
    FOR_EACH_NESTED_OP (op, inference->module) {
        const struct op *parent = op_get_parent(op);
        for (uint32_t i = 0; op->def->branch && i < op->successor_count; i++)
            record_successor_operands(inference, op, branch_get_successor_operands(op, i));
        if (op_is_for_like(op))
            record_successor_operands(inference, op, loop_get_entry_operands(op));
        if (op_has_trait(op, OP_TERMINATOR) && !op->successor_count &&
            (op_is_for_like(parent) || op_has_exclusive_regions(parent)))
            record_successor_operands(inference, op, terminator_get_successor_operands(op));
    }
}

static void follow_value(struct layout_inference *inference, struct value *tensor)
{
    inference->budget -= inference->budget != 0;
    if (inference->visited[tensor->id] != inference->search &&
        !map_get(&inference->copied, (uintptr_t)tensor))
        VEC_PUSH(&inference->job->scratch, &inference->pending, tensor);
    inference->visited[tensor->id] = inference->search;
}

static void follow_operand(struct layout_inference *inference, const struct operand *operand)
{
    if (!map_get(&inference->copied, (uintptr_t)operand))
        follow_value(inference, operand->value);
}

/* These functions queue the sources of a value, and return the layout that the value itself contributes. */

static enum result_layout follow_returns(struct layout_inference *inference, const struct op *function,
                                         uint32_t result)
{
    const struct call_node *node = call_graph_get_node(inference->graph, function);
    if (!node || !node->body)
        return RESULT_UNKNOWN;
    if (node->is_recursive) /* its results keep fully dynamic layouts */
        return RESULT_FULLY_DYNAMIC;
    FOR_EACH_BLOCK (block, &function->regions[0]) {
        inference->budget -= inference->budget != 0;
        if (op_has_trait(block->last, OP_RETURN))
            follow_operand(inference, &block->last->operands[result]);
    }
    return RESULT_CONTIGUOUS;
}

static enum result_layout follow_predecessors(struct layout_inference *inference, const struct value *tensor)
{
    if (!inference->sources)
        find_sources(inference);
    operand_vec sources = inference->sources[tensor->id];
    for (uint32_t i = 0; i < sources.count; i++)
        follow_operand(inference, sources.items[i]);
    return sources.count ? RESULT_CONTIGUOUS : RESULT_UNKNOWN;
}

static enum result_layout follow_argument(struct layout_inference *inference, const struct value *tensor)
{
    const struct op *owner = block_get_parent_op(tensor->block);
    if (!op_has_trait(owner, OP_FUNCTION) || tensor->block->previous)
        return follow_predecessors(inference, tensor);
    return function_get_argument_attr(owner, tensor->index, "bufferization.buffer_layout")
               ? RESULT_UNKNOWN
               : RESULT_FULLY_DYNAMIC;
}

static enum result_layout follow_result(struct layout_inference *inference, const struct value *tensor,
                                        bool *reshapes)
{
    const struct op *op = tensor->op;
    if (op_has_trait(op, OP_CALL))
        return follow_returns(inference, call_get_callee(inference->job, op), tensor->index);
    if (op_has_exclusive_regions(op))
        return follow_predecessors(inference, tensor);
    if (op_is(op, &bufferization_to_tensor_op))
        return op_get_operand(op, 0)->type->layout ? RESULT_UNKNOWN : RESULT_CONTIGUOUS;
    struct aliasing_operand link = get_aliasing_operand(inference->job, tensor);
    *reshapes |= link.kind == ALIASING_RESHAPE;
    if (op_is_for_like(op)) {
        follow_value(inference, loop_get_tied_iter_arg(op, tensor->index));
    } else if (op_is(op, &arith_select_op)) {
        follow_operand(inference, &op->operands[1]);
        follow_operand(inference, &op->operands[2]);
    } else if (link.source && link.kind != ALIASING_SLICE) {
        follow_operand(inference, link.source);
    } else if (link.kind != ALIASING_NEW && !op_has_trait(op, OP_CONSTANT)) {
        return RESULT_UNKNOWN;
    }
    return RESULT_CONTIGUOUS;
}

enum result_layout infer_result_layout(struct layout_inference *inference, const struct op *function,
                                       uint32_t result)
{
    inference->search++;
    inference->pending.count = 0;
    bool reshapes = false, calls = false;
    enum result_layout layout = follow_returns(inference, function, result);
    while (inference->pending.count && inference->budget && layout != RESULT_UNKNOWN) {
        const struct value *tensor = VEC_POP(&inference->pending);
        calls |= tensor->op && op_has_trait(tensor->op, OP_CALL);
        enum result_layout contribution =
            tensor->op ? follow_result(inference, tensor, &reshapes) : follow_argument(inference, tensor);
        layout = contribution > layout ? contribution : layout;
    }
    /* A reshape of an argument may copy it, and a cast that is inlined may change the result's shape. */
    bool is_uncertain = inference->pending.count || (reshapes && (calls || layout != RESULT_CONTIGUOUS));
    /* A copy only shortens the search, so a contiguous result stays contiguous under any decisions. */
    is_uncertain |= !inference->has_decisions && layout != RESULT_CONTIGUOUS;
    return is_uncertain ? RESULT_UNKNOWN : layout;
}
