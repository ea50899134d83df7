/* The order in which ops are decided. Earlier ops are more likely to be in place, so the order determines
 * where the copies go. All heuristics follow the textual order of the IR, not the program points. */
#include "core/analysis/inplace/decision_order.h"

#include "core/analysis/inplace/tensors.h"

enum walk_order { PRE_ORDER, POST_ORDER };

/* A nested function has no op_info, because it is analysed separately. */
static void collect_nested_ops(const struct function_analysis *state, const struct op *parent,
                               enum walk_order walk, index_vec *infos)
{
    for (uint32_t i = 0; i < parent->region_count; i++) {
        FOR_EACH_BLOCK (block, &parent->regions[i]) {
            FOR_EACH_OP (op, block) {
                struct op_numbering entry = state->analysis->op_numberings[op->id];
                if (entry.index && walk == PRE_ORDER)
                    infos->items[infos->count++] = entry.index;
                if (entry.has_relevant_regions)
                    collect_nested_ops(state, op, walk, infos);
                if (entry.index && walk == POST_ORDER)
                    infos->items[infos->count++] = entry.index;
            }
        }
    }
}

static index_vec collect_ops(const struct function_analysis *state, enum walk_order walk)
{
    index_vec infos = {};
    VEC_RESERVE(state->arena, &infos, state->op_count);
    if (walk == PRE_ORDER || state->has_branches) {
        collect_nested_ops(state, state->root, walk, &infos);
    } else {
        infos.count = state->ops_by_end.count;
        memcpy(infos.items, state->ops_by_end.items, infos.count * sizeof *infos.items);
    }
    return infos;
}

static void swap_ops(index_vec *infos, uint32_t a, uint32_t b)
{
    uint32_t index = infos->items[a];
    infos->items[a] = infos->items[b];
    infos->items[b] = index;
}

static void reverse_ops(index_vec *infos)
{
    for (uint32_t first = 0, end = infos->count; first + 1 < end; first++, end--)
        swap_ops(infos, first, end - 1);
}

static void shuffle_ops(index_vec *infos, uint64_t seed)
{
    for (uint32_t count = infos->count; count > 1; count--)
        swap_ops(infos, count - 1, hash_word(hash_word(0, seed), count) % count);
}

static bool visit_op(struct function_analysis *state, index_vec *order, struct op_info *info)
{
    if (!info || info->is_visited)
        return false;
    info->is_visited = true;
    VEC_PUSH(state->arena, order, (uint32_t)(info - state->ops));
    return true;
}

/* The last source becomes the top of `pending`. */
static void push_sources(struct function_analysis *state, index_vec *pending, struct tensor_info *tensor)
{
    const struct tensor_info *leader = tensor_get_group_leader(state, tensor);
    FOR_EACH_SOURCE_OF (source, state, leader)
        VEC_PUSH(state->arena, pending, 0);
    uint32_t index = pending->count;
    FOR_EACH_SOURCE_OF (source, state, leader)
        pending->items[--index] = source->tensor;
}

/* Walks backward from the operands of `terminator` through the ops whose results may alias them. */
static void visit_producers(struct function_analysis *state, index_vec *order, index_vec *pending,
                            const struct op_info *terminator)
{
    const struct region *region = terminator->op->block->region;
    uint32_t region_open = state->analysis->block_infos[region->first->id]->begin;
    FOR_EACH_TENSOR_USE (use, terminator)
        VEC_PUSH(state->arena, pending, use->tensor);
    while (pending->count) {
        struct tensor_info *tensor = get_tensor(state, VEC_POP(pending));
        struct op_info *producer = tensor->value->op ? op_info_lookup(state, tensor->value->op) : nullptr;
        if (visit_op(state, order, producer) && producer->begin > region_open)
            push_sources(state, pending, tensor);
    }
}

static index_vec order_from_terminators(struct function_analysis *state)
{
    index_vec order = {}, infos = collect_ops(state, POST_ORDER);
    index_vec pending = {};
    for (uint32_t i = 0; i < infos.count; i++) {
        struct op_info *info = &state->ops[infos.items[i]];
        if (op_has_trait(info->op, OP_TERMINATOR) && !info->op->successor_count &&
            visit_op(state, &order, info))
            visit_producers(state, &order, &pending, info);
    }
    infos = collect_ops(state, PRE_ORDER);
    while (infos.count)
        visit_op(state, &order, &state->ops[VEC_POP(&infos)]);
    return order;
}

index_vec compute_decision_order(struct function_analysis *state)
{
    const struct inplace_options *options = &state->analysis->options;
    if (options->heuristic == HEURISTIC_BOTTOM_UP_FROM_TERMINATORS)
        return order_from_terminators(state);
    index_vec infos = collect_ops(state, POST_ORDER);
    if (options->heuristic == HEURISTIC_BOTTOM_UP)
        reverse_ops(&infos);
    else if (options->heuristic == HEURISTIC_FUZZER)
        shuffle_ops(&infos, options->fuzzer_seed);
    return infos;
}
