/* optimize-allocation-liveness: moves each memref.dealloc up within its block, to directly after the last op
 * that may use the buffer or an alias of it. */
#include "core/analysis/buffers/lifetime.h"
#include "core/dialects/memref/memref.h"
#include "core/ir/effects.h"
#include "core/ir/region_branch.h"
#include "core/passes/memory/memory_passes.h"

/* The later of the ancestors of `a` and `b` in `block`. Either op may be null or outside `block`. */
static struct op *get_later_in_block(const struct block *block, struct op *a, struct op *b)
{
    a = op_find_ancestor_in_block(a, block);
    b = op_find_ancestor_in_block(b, block);
    return !a || (b && op_is_before(a, b)) ? b : a;
}

/* The parent of `free` if it is a conditional that contains only `first` and `free`; otherwise null. */
static struct op *get_free_guard(const struct op *free, const struct op *first)
{
    struct op *guard = op_get_parent(free);
    if (!op_has_exclusive_regions(guard) || guard->result_count || op_get_own_effects(guard) ||
        first != free->block->first || (first != free && first->next != free) ||
        free->next != free->block->last)
        return nullptr;
    for (uint32_t r = 0; r < guard->region_count; r++)
        if (guard->regions[r].first && (guard->regions[r].first != free->block || free->block->next))
            return nullptr;
    return guard;
}

static void hoist_free(const struct buffer_lifetimes *lifetimes, struct op *free)
{
    const struct buffer_flow *flow = lifetimes->flow;
    struct value *buffer = op_get_operand(free, 0);
    uint32_t last = buffer_get_last_use(lifetimes, buffer_flow_get_node(flow, buffer));
    if (last >= flow->op_points[free->id].first)
        return;
    struct op *view = buffer->op;
    if (!view || view->block != free->block || view->operand_count != 1 || !op_only_feeds_free(view))
        view = nullptr;
    struct op *first = view ? view : free, *guard = get_free_guard(free, first),
              *moved = guard ? guard : free;
    struct block *block = moved->block;
    struct op *anchor =
        get_later_in_block(block, buffer_get_user_at(lifetimes, last), op_get_operand(first, 0)->op);
    for (uint32_t i = 0; guard && i < guard->operand_count; i++)
        anchor = get_later_in_block(block, anchor, op_get_operand(guard, i)->op);
    op_insert(moved, block, anchor ? anchor->next : block->first);
    if (view && !guard)
        op_insert_before(view, free);
}

static bool optimize_liveness(struct job *job, struct op *root, const void *)
{
    const struct buffer_flow *flow = buffer_flow_build(job, root, nullptr, nullptr);
    const struct buffer_lifetimes *lifetimes = buffer_lifetimes_build(flow);
    /* In reverse, so that frees with the same insertion point keep their order. */
    for (uint32_t i = flow->frees.count; i-- > 0;)
        if (flow->frees.items[i]->op->def == &memref_dealloc_op)
            hoist_free(lifetimes, flow->frees.items[i]->op);
    return true;
}

const struct pass_def optimize_allocation_liveness_pass = {
    .name = "optimize-allocation-liveness",
    .summary = "Move each free up to just after the last use of its buffer",
    .run = optimize_liveness,
};
