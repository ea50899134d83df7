/* Assigns program points to the ops and blocks of a function, and creates the uses of each op. */
#include "core/analysis/inplace/program_order.h"

#include "core/analysis/inplace/block_order.h"
#include "core/analysis/inplace/uses.h"
#include "core/ir/effects.h"
#include "core/ir/region_branch.h"

/* ---- The counting walk, which finds the relevant ops and the exact sizes of the arrays */

struct element_counts {
    uint32_t op_count, use_count, subset_count;
    uint32_t definition_count; /* of the ops and blocks that define a tensor */
};

static inline void number_tensor(struct function_analysis *state, const struct value *value)
{
    struct inplace *analysis = state->analysis;
    if (analysis->tensor_numbers[value->id] <= state->tensor_number_offset)
        analysis->tensor_numbers[value->id] = ++analysis->last_tensor_number;
}

/* Returns whether there is a tensor among `values`. */
static inline bool number_tensors(struct function_analysis *state, struct value *const *values,
                                  uint32_t count)
{
    bool has_tensor = false;
    for (uint32_t i = 0; i < count; i++) {
        if (type_is_tensor(values[i]->type)) {
            number_tensor(state, values[i]);
            has_tensor = true;
        }
    }
    return has_tensor;
}

static bool count_regions(struct function_analysis *state, const struct op *op,
                          struct element_counts *counts);

/* Returns an entry with index 0 if `op` has no tensors, no memory effects and no regions. */
static inline struct op_numbering count_op(struct function_analysis *state, const struct op *op,
                                           struct element_counts *counts)
{
    if (op_has_trait(op, OP_FUNCTION)) /* it is analysed separately */
        return (struct op_numbering){};
    uint32_t operand_classes = 0;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct value *value = op_get_operand(op, i);
        operand_classes |= value->type->classes;
        if (value->type->classes & TYPES_IN_TENSOR) {
            number_tensor(state, value);
            counts->use_count++;
        }
    }
    bool has_tensor_result = number_tensors(state, op->results, op->result_count);
    if (!has_tensor_result && !(operand_classes & (TYPES_IN_TENSOR | TYPES_IN_MEMREF)) && !op->region_count &&
        (op_has_trait(op, OP_EFFECTS_LISTED) ||
         (op_has_trait(op, OP_TERMINATOR) && (!op->successor_count || op->def->branch))))
        return (struct op_numbering){};
    counts->definition_count += has_tensor_result;
    counts->subset_count += op->def->buffer && op->def->buffer->subset != SUBSET_NONE;
    struct op_numbering entry = {.index = counts->op_count++,
                                 .has_memref_operand = operand_classes & TYPES_IN_MEMREF};
    if (op->region_count) {
        uint32_t use_count = counts->use_count, definition_count = counts->definition_count;
        entry.has_relevant_regions = count_regions(state, op, counts);
        entry.has_nested_tensors =
            counts->use_count != use_count || counts->definition_count != definition_count;
    }
    return entry;
}

/* Returns whether the regions need program points. Most are the scalar bodies of linalg ops, which do not. */
static bool count_regions(struct function_analysis *state, const struct op *op, struct element_counts *counts)
{
    uint32_t op_count = counts->op_count, definition_count = counts->definition_count;
    for (uint32_t i = 0; i < op->region_count; i++) {
        FOR_EACH_BLOCK (block, &op->regions[i]) {
            state->analysis->block_infos[block->id] = nullptr;
            counts->definition_count += number_tensors(state, block->arguments, block->argument_count);
            FOR_EACH_OP (inner, block)
                state->analysis->op_numberings[inner->id] = count_op(state, inner, counts);
        }
    }
    return counts->op_count != op_count || counts->definition_count != definition_count;
}

static void allocate_arrays(struct function_analysis *state)
{
    struct element_counts counts = {.op_count = 1, .use_count = 1, .subset_count = 1};
    state->tensor_number_offset = state->analysis->last_tensor_number;
    count_regions(state, state->root, &counts);
    if (counts.op_count >> INDEX_BIT_COUNT)
        budget_raise_exhausted(&state->job->budget);
    state->op_count = counts.op_count;
    state->tensor_count = state->analysis->last_tensor_number - state->tensor_number_offset + 1;
    state->use_count = state->subset_count = 1;
    state->ops = ARENA_ARRAY(state->arena, struct op_info, state->op_count);
    state->tensors = ARENA_ARRAY(state->arena, struct tensor_info, state->tensor_count);
    state->uses = arena_allocate_uninitialized(state->arena, counts.use_count * sizeof *state->uses);
    state->subsets = arena_allocate_uninitialized(state->arena, counts.subset_count * sizeof *state->subsets);
    VEC_RESERVE(state->arena, &state->ops_by_end, state->op_count);
    VEC_RESERVE(state->arena, &state->tensors_by_point, state->tensor_count);
}

/* ---- Program points */

static void add_region(struct function_analysis *state, const struct region *region,
                       struct block_info inherited);

static struct loop_info *create_loop(struct function_analysis *state, struct loop_info *parent,
                                     uint32_t point)
{
    assert(!parent || parent->begin < point);
    struct loop_info *loop = ARENA_NEW(state->arena, struct loop_info);
    *loop = (struct loop_info){.parent = parent, .skip_ancestor = parent ? parent : loop, .begin = point};
    if (parent) {
        const struct loop_info *ancestor = parent->skip_ancestor;
        loop->depth = parent->depth + 1;
        if (parent->depth - ancestor->depth == ancestor->depth - ancestor->skip_ancestor->depth)
            loop->skip_ancestor = ancestor->skip_ancestor;
    }
    return loop;
}

static bool runs_at_most_once(const struct op *op)
{
    int64_t trip_count = op->def->get_trip_count ? op->def->get_trip_count(op) : DYNAMIC;
    return trip_count == 0 || trip_count == 1;
}

static void add_regions(struct function_analysis *state, struct op_info *info)
{
    const struct op *op = info->op;

    bool is_single = op_has_trait(op, OP_PARALLEL) && runs_at_most_once(op);
    info->is_repetitive = op_has_repetitive_regions(op) && !is_single;
    struct block_info inherited = {
        .parent = info,
        .async_ancestor = op_runs_regions_asynchronously(op) ? info : info->block_info->async_ancestor,
        .loop = info->is_repetitive ? create_loop(state, info->block_info->loop, info->begin)
                                    : info->block_info->loop,
        .parallel_begin =
            op_has_trait(op, OP_PARALLEL) && !is_single ? info->begin : info->block_info->parallel_begin,
        .gap_begin = op_has_exclusive_regions(op) ? info->begin : UINT32_MAX,
        .gap_loop = info->block_info->loop,
        .outer_gap = info->block_info->gap,
    };
    for (uint32_t i = 0; i < op->region_count; i++)
        add_region(state, &op->regions[i], inherited);
    info->end = ++state->last_point;
    if (info->is_repetitive)
        inherited.loop->end = info->end;
}

static void add_op(struct function_analysis *state, struct block_info *block_info, struct op *op,
                   struct op_numbering entry)
{
    struct op_info *info = &state->ops[entry.index];
    info->op = op;
    info->block_info = block_info;
    info->begin = info->end = ++state->last_point;
    info->is_known = op_is_known(state->analysis, op);

    uses_describe_operands(state, info, entry.has_memref_operand);
    if (entry.has_relevant_regions)
        add_regions(state, info);
    uses_describe_results(state, info);
    state->ops_by_end.items[state->ops_by_end.count++] = entry.index;
}

/* `inherited` has the fields that the block takes from its parent op and its dominators. */
static void add_block(struct function_analysis *state, const struct block *block, struct block_info inherited)
{
    struct block_info *block_info = arena_copy(state->arena, &inherited, sizeof inherited);
    block_info->block = block;
    block_info->begin = ++state->last_point;
    block_info->gap = state->last_write_point > block_info->gap_begin ? block_info : block_info->outer_gap;
    state->analysis->block_infos[block->id] = block_info;
    uses_describe_arguments(state, block_info);
    FOR_EACH_OP (op, block) {
        job_poll(state->job);
        struct op_numbering entry = state->analysis->op_numberings[op->id];
        if (entry.index)
            add_op(state, block_info, op, entry);
    }
    block_info->end = ++state->last_point;
}

/* Returns the last point from which control reaches `node` without a back edge of `loop`, which contains
 * it. */
static uint32_t get_last_predecessor_point(const struct function_analysis *state, const struct cfg_node *node,
                                           const struct loop_info *loop)
{
    uint32_t last = 0;
    for (uint32_t i = 0; i < node->predecessor_count; i++) {
        const struct block_info *from = state->analysis->block_infos[node->predecessors[i].from->block->id];
        if (!from)
            continue;
        const struct loop_info *left = find_outermost_loop_after(from->loop, loop ? loop->begin : 0);
        uint32_t point = left ? left->end : from->end;
        last = point > last ? point : last;
    }
    return last;
}

static void add_blocks(struct function_analysis *state, const struct region *region,
                       struct block_info inherited)
{
    const struct cfg *cfg = region_get_cfg(state->job, region);
    const struct ordered_block *order = order_blocks(state->job, cfg);
    const struct block_info *outer_gap = inherited.outer_gap;
    index_vec loop_ends = {};
    state->has_branches = true;
    for (uint32_t i = 0; i < cfg->count; i++) {
        const struct cfg_node *node = order[i].node;

        inherited.cfg = node;
        if (i > 0) {
            bool has_gap = node->reachable && !order[i].has_side_entry;
            inherited.gap_begin =
                has_gap ? get_last_predecessor_point(state, node, inherited.loop) : UINT32_MAX;
            inherited.gap_loop = inherited.loop;
            inherited.outer_gap =
                node->dominator ? state->analysis->block_infos[node->dominator->block->id]->gap : outer_gap;
        }
        if (order[i].loop_size) {
            inherited.loop = create_loop(state, inherited.loop, ++state->last_point);
            VEC_PUSH(state->arena, &loop_ends, i + order[i].loop_size - 1);
        }
        add_block(state, node->block, inherited);
        for (; loop_ends.count && VEC_LAST(&loop_ends) == i; loop_ends.count--) {
            inherited.loop->end = state->last_point;
            inherited.loop = inherited.loop->parent;
        }
    }
}

static void add_region(struct function_analysis *state, const struct region *region,
                       struct block_info inherited)
{
    if (region->first != region->last)
        add_blocks(state, region, inherited);
    else if (region->first)
        add_block(state, region->first, inherited);
}

void program_order_build(struct function_analysis *state)
{
    allocate_arrays(state);
    for (uint32_t i = 0; i < state->root->region_count; i++)
        add_region(state, &state->root->regions[i], (struct block_info){.gap_begin = UINT32_MAX});
}
