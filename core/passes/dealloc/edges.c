/* Control-flow graph transformations that create insertion points for frees.
 *
 * A live buffer is freed on each edge that leaves its live range, so the number of frees is the product of
 * the buffer and edge counts. To keep it linear, edges with a common target are first merged along the
 * dominator tree, like the cleanup labels at the end of a C function. */

#include "core/analysis/buffers/lifetime.h"
#include "core/dialects/cf/cf.h"
#include "core/ir/cfg.h"
#include "core/passes/dealloc/utils.h"

#include <stdlib.h>

/* Edges are merged only if both the edge count and the buffer count exceed this. */
constexpr uint32_t MAX_UNMERGED_COUNT = 16;

/* A new block that takes the first `count` arguments of `target`, and passes them to it. */
static struct block *add_forwarding_block(struct job *job, struct location location, struct block *target,
                                          uint32_t count, struct block *before)
{
    struct block *block = block_create(job);
    block_insert(block, target->region, before);
    for (uint32_t i = 0; i < count; i++)
        block_add_argument(job, block, target->arguments[i]->type);
    struct builder builder = {.job = job, .block = block, .location = location};
    build_cf_br(&builder, target, block->arguments, count);
    return block;
}

struct op *split_edge(struct job *job, struct op *terminator, uint32_t successor, uint32_t operand_count)
{
    struct block *target = op_get_successor(terminator, successor), *next = terminator->block->next;
    const struct branch_def *branch = terminator->def->branch;
    bool takes_operands = branch && edges_are_cheap_to_edit(terminator);
    struct block *block =
        add_forwarding_block(job, terminator->location, target, takes_operands ? 0 : operand_count, next);
    if (takes_operands && operand_count) {
        op_append_operands(
            job, block->last,
            op_get_operand_values(job, terminator, branch->get_operands(terminator, successor)),
            operand_count);
        branch->set_operands(job, terminator, successor, nullptr, 0);
    }
    op_set_successor(terminator, successor, block);
    return block->last;
}

/* ---- Edge merging */

static bool is_used_elsewhere(const struct buffer_flow *flow, const struct value *value,
                              const struct block *block)
{
    if (!type_is_memref(value->type))
        return false;
    const struct buffer_node *node = buffer_flow_get_node(flow, value);
    if (node && (node->targets || buffer_has_untracked_uses(node)))
        return true;
    FOR_EACH_USE (use, value)
        if (use->op->block != block)
            return true;
    return false;
}

static bool has_many_buffers(const struct buffer_flow *flow, const struct region *region)
{
    uint32_t count = 0;
    FOR_EACH_BLOCK (block, region) {
        for (uint32_t i = 0; block->previous && i < block->argument_count; i++)
            count += is_used_elsewhere(flow, block->arguments[i], block);
        FOR_EACH_OP (op, block)
            for (uint32_t i = 0; i < op->result_count; i++)
                count += is_used_elsewhere(flow, op->results[i], block);
    }
    return count > MAX_UNMERGED_COUNT;
}

static bool leaves_region(const struct op *op)
{
    return op && !op->successor_count && !op->region_count &&
           (op_has_trait(op, OP_RETURN) ||
            (op_has_trait(op, OP_TERMINATOR) && op_is_region_branch(op_get_parent(op))));
}

static void merge_exits(struct job *job, struct region *region)
{
    op_vec exits = {};
    FOR_EACH_BLOCK (block, region)
        if (leaves_region(block->last))
            VEC_PUSH(&job->scratch, &exits, block->last);
    if (exits.count <= MAX_UNMERGED_COUNT)
        return;
    struct op *kept = exits.items[0];
    struct block *exit = region_add_block(job, region);
    for (uint32_t i = 0; i < exits.count; i++) {
        struct op *op = exits.items[i];
        struct builder builder = builder_create_before(job, op);
        build_cf_br(&builder, exit, op_get_operand_values(job, op, (struct range){0, op->operand_count}),
                    op->operand_count);
        if (op != kept)
            op_erase(op);
    }
    op_insert(kept, exit, nullptr);
    for (uint32_t i = 0; i < kept->operand_count; i++)
        operand_set(&kept->operands[i], block_add_argument(job, exit, op_get_operand(kept, i)->type));
}

/* Edges that have been merged so far, and the nearest block that dominates them all. */
struct edge_set {
    const struct cfg_node *dominator;
    struct op *branch; /* the branch that still goes to the destination */
    uint32_t successor;
    struct block *merge_block; /* the block that holds `end`, if it merges edges at `top` */
};

struct edge_merger {
    struct job *job;
    struct block *target;
    struct location location;
    VEC(struct edge_set) edge_sets; /* each `top` dominates the next */
};

/* Redirects the edge of `from` to the merge block of `into`, which is created if necessary. */
static void merge_edge_sets(struct edge_merger *merger, struct edge_set *into, struct edge_set from)
{
    if (!into->merge_block) {
        into->merge_block = add_forwarding_block(merger->job, merger->location, merger->target,
                                                 merger->target->argument_count, nullptr);
        op_set_successor(into->branch, into->successor, into->merge_block);
        into->branch = into->merge_block->last;
        into->successor = 0;
    }
    op_set_successor(from.branch, from.successor, into->merge_block);
}

/* Merges the edge sets below the nearest common dominator of `next` and the last set into one set there. */
static void merge_up_to_common_dominator(struct edge_merger *merger, const struct cfg_node *next)
{
    struct edge_set last = VEC_POP(&merger->edge_sets);
    const struct cfg_node *common = last.dominator;
    while (!cfg_dominates(common, next))
        common = common->dominator;
    while (merger->edge_sets.count && cfg_dominates(common, VEC_LAST(&merger->edge_sets).dominator)) {
        merge_edge_sets(merger, &VEC_LAST(&merger->edge_sets), last);
        last = VEC_POP(&merger->edge_sets);
    }
    if (last.dominator != common)
        last = (struct edge_set){.dominator = common, .branch = last.branch, .successor = last.successor};
    VEC_PUSH(&merger->job->scratch, &merger->edge_sets, last);
}

static int compare_edges(const void *a, const void *b)
{
    const struct cfg_edge *left = a, *right = b;
    uint64_t first = map_make_key(left->from->subtree_begin, left->successor),
             second = map_make_key(right->from->subtree_begin, right->successor);
    return (first > second) - (first < second);
}

static void merge_edges_to_target(struct job *job, struct block *target, const struct cfg_edge *edges,
                                  uint32_t count)
{
    if (count <= MAX_UNMERGED_COUNT)
        return;
    struct edge_merger merger = {.job = job, .target = target, .location = edges->from->branch->location};
    for (uint32_t i = 0; i < count; i++) {
        struct edge_set edge_set = {edges[i].from, edges[i].from->branch, edges[i].successor, nullptr};
        job_poll(job);
        if (i)
            merge_up_to_common_dominator(&merger, edge_set.dominator);
        VEC_PUSH(&job->scratch, &merger.edge_sets, edge_set);
    }
    merge_up_to_common_dominator(&merger, merger.edge_sets.items[0].dominator);
}

bool should_merge_edges(const struct buffer_flow *flow, const struct block_order *order)
{
    uint32_t exits = 0;
    bool has_many_predecessors = false;
    for (uint32_t i = 0; i < order->count; i++) {
        exits += !order->nodes[i]->successor_count && leaves_region(order->nodes[i]->block->last);
        has_many_predecessors |= order->nodes[i]->predecessor_count > MAX_UNMERGED_COUNT;
    }
    return (has_many_predecessors || exits > MAX_UNMERGED_COUNT) &&
           has_many_buffers(flow, order->nodes[0]->block->region);
}

void merge_exit_edges(struct job *job, struct region *region)
{
    struct arena_mark mark = arena_get_mark(&job->scratch);
    merge_exits(job, region);
    const struct cfg *cfg = region_get_cfg(job, region);
    for (uint32_t i = 0; i < cfg->reachable_count; i++) {
        const struct cfg_node *node = &cfg->nodes[i];
        uint32_t count = node->predecessor_count, forward = 0;
        if (count <= MAX_UNMERGED_COUNT)
            continue;
        struct cfg_edge *edges = arena_copy(&job->scratch, node->predecessors, count * sizeof *edges);
        qsort(edges, count, sizeof *edges, compare_edges);
        while (forward < count && edges[forward].from->subtree_begin < node->subtree_begin)
            forward++;
        merge_edges_to_target(job, node->block, edges, forward);
        merge_edges_to_target(job, node->block, edges + forward, count - forward);
    }
    arena_release(&job->scratch, mark);
}
