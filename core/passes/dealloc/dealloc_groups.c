#include "core/passes/dealloc/dealloc_groups.h"

#include <stdlib.h>

/* Up to this many forwarded values of one alias group are matched with each set of co-owners
 * separately. */
constexpr uint32_t MAX_BORROWER_COUNT = 8;
/* The maximum number of edges visited to find the owners that one forwarded value may borrow from. */
constexpr uint32_t MAX_SEARCH_EDGE_COUNT = 64;

/* A forwarded value that may have the allocation of another owner. */
struct borrower {
    const struct owner *owner;
    uint32_t forwarded_index; /* in `ownership_analysis.forwarded`; unused for a tensor */
};

struct borrow_masks {
    uint32_t transfer_id;
    uint8_t visited, borrows_from_co_owners; /* one bit for each borrower of the group */
};

struct dealloc_group_builder {
    struct ownership_analysis *analysis;
    uint32_t transfer_id; /* of the current transfer, starting at 1 */
    owner_vec borrowed_owners;
    VEC(struct borrower) borrowers;
    struct borrow_masks *masks; /* by node index */
};

struct dealloc_group_builder *dealloc_group_builder_create(struct ownership_analysis *analysis)
{
    struct dealloc_group_builder *builder = ARENA_NEW(&analysis->job->scratch, struct dealloc_group_builder);
    builder->analysis = analysis;
    builder->masks = ARENA_ARRAY(&analysis->job->scratch, struct borrow_masks, analysis->flow->nodes.count);
    return builder;
}

static bool is_handle(const struct owner *owner)
{
    return !type_is_memref(owner->node->value->type);
}

/* ---- Forwarded values */

static struct owner *get_receiver(const struct ownership_analysis *analysis, const struct op *op,
                                  struct successor_operands branch, uint32_t index)
{
    if (branch.inputs) {
        struct owner *receiver = get_owner(analysis, branch.inputs[index]);
        return receiver && receiver->node->value == branch.inputs[index] && receiver->can_own ? receiver
                                                                                              : nullptr;
    }
    struct owner *results = map_get(&analysis->function_results, op_get_parent(op)->id);
    return results ? &results[index] : nullptr;
}

static void collect_forwarded_buffers(struct dealloc_group_builder *builder,
                                      struct ownership_transfer *transfer, struct successor_operands branch)
{
    struct ownership_analysis *analysis = builder->analysis;
    struct arena *scratch = &analysis->job->scratch;
    transfer->forwarded.first = analysis->forwarded.count;
    builder->borrowers.count = 0;
    for (uint32_t i = 0; i < branch.operands.count; i++) {
        struct owner *source = get_owner(analysis, op_get_operand(transfer->op, branch.operands.first + i));
        if (!source)
            continue;
        struct forwarded_buffer forwarded = {.source = source,
                                             .receiver = get_receiver(analysis, transfer->op, branch, i),
                                             .operand_index = branch.operands.first + i,
                                             .is_moved = source->released_at == builder->transfer_id};
        if (!is_handle(source) && !forwarded.receiver && branch.inputs)
            continue;
        source->forwarded_at = builder->transfer_id;
        if (source->node->block->region == transfer->block->region &&
            (source->node->provenance & PROVENANCE_HEAP) && !node_is_fresh(source->node))
            VEC_PUSH(scratch, &builder->borrowers, (struct borrower){source, analysis->forwarded.count});
        if (!is_handle(source))
            VEC_PUSH(scratch, &analysis->forwarded, forwarded);
    }
    transfer->forwarded.count = analysis->forwarded.count - transfer->forwarded.first;
}

/* ---- Borrow search */

static struct borrow_masks *get_borrow_masks(const struct dealloc_group_builder *builder,
                                             const struct owner *owner)
{
    struct borrow_masks *masks = &builder->masks[owner->node->index];
    if (masks->transfer_id != builder->transfer_id)
        *masks = (struct borrow_masks){.transfer_id = builder->transfer_id};
    return masks;
}

/* Sets `bit` on the co-owner sets in the scope of `start` that it may borrow from. Returns false if the
 * search exceeds MAX_SEARCH_EDGE_COUNT. */
static bool mark_borrow_sources(const struct dealloc_group_builder *builder, const struct buffer_node *start,
                                uint8_t bit)
{
    const struct ownership_analysis *analysis = builder->analysis;
    uint32_t depth = buffer_flow_get_depth(analysis->flow, start), count = 0,
             remaining_edge_count = MAX_SEARCH_EDGE_COUNT;
    const struct buffer_node *pending[MAX_SEARCH_EDGE_COUNT + 1];
    pending[count++] = start;
    while (count) {
        const struct buffer_node *node = pending[--count];
        const struct owner *owner = &analysis->owners[node->index];
        if (!(node->provenance & PROVENANCE_HEAP) || buffer_flow_get_depth(analysis->flow, node) < depth)
            continue;
        bool is_sibling = node->block->region == start->block->region;
        if (is_sibling && (get_borrow_masks(builder, owner)->visited & bit))
            continue;
        if (is_sibling) {
            get_borrow_masks(builder, owner)->visited |= bit;
            get_borrow_masks(builder, get_first_co_owner(owner))->borrows_from_co_owners |= bit;
        }
        if (is_sibling && node->value && !node->value->op && !node->block->previous)
            continue;
        FOR_EACH_SOURCE (edge, node) {
            if (!remaining_edge_count--)
                return false;
            assert(count <= MAX_SEARCH_EDGE_COUNT);
            pending[count++] = edge->source;
        }
    }
    return true;
}

/* ---- Dealloc groups */

static void warn_about_leak(struct ownership_analysis *analysis, struct owner *const *owners, uint32_t count,
                            const char *reason)
{
    for (uint32_t i = 0; i < count; i++)
        if (owners[i]->node->kind == NODE_HEAP)
            diag_warning(analysis->job, owners[i]->node->value->op->location, "buffer-escapes",
                         "the buffer that '%s' allocates is not freed automatically, because %s",
                         owners[i]->node->value->op->def->name, reason);
}

/* `borrowers` may have the allocation of one of `owners`. */
static void add_dealloc_group(struct ownership_analysis *analysis, struct owner *const *owners,
                              uint32_t count, const struct borrower *borrowers, uint32_t borrower_count)
{
    struct arena *scratch = &analysis->job->scratch;
    for (uint32_t i = 0; i < borrower_count; i++) {
        if (is_handle(borrowers[i].owner)) {
            warn_about_leak(analysis, owners, count, "a tensor that may alias it outlives its block");
            return;
        }
    }
    VEC_PUSH(scratch, &analysis->dealloc_groups,
             (struct dealloc_group){{analysis->group_owners.count, count},
                                    {analysis->retained.count, borrower_count}});
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(scratch, &analysis->group_owners, owners[i]);
    for (uint32_t i = 0; i < borrower_count; i++)
        VEC_PUSH(scratch, &analysis->retained, borrowers[i].forwarded_index);
}

static void group_by_co_owners(struct dealloc_group_builder *builder, struct owner *const *owners,
                               uint32_t count, const struct borrower *borrowers, uint32_t borrower_count)
{
    static_assert(MAX_BORROWER_COUNT <= UINT8_WIDTH, "borrow_masks has one bit for each borrower");
    assert(borrower_count <= MAX_BORROWER_COUNT);
    unsigned unknown_mask = 0;
    for (uint32_t b = 0; b < borrower_count; b++)
        if (!mark_borrow_sources(builder, borrowers[b].owner->node, (uint8_t)(1U << b)))
            unknown_mask |= 1U << b;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const struct owner *first_co_owner = get_first_co_owner(owners[first]);
        while (end < count && get_first_co_owner(owners[end]) == first_co_owner)
            end++;
        unsigned borrower_mask =
            unknown_mask | get_borrow_masks(builder, first_co_owner)->borrows_from_co_owners;
        struct borrower matching[MAX_BORROWER_COUNT];
        uint32_t match_count = 0;
        for (uint32_t b = 0; b < borrower_count; b++) {
            const struct owner *borrower = borrowers[b].owner;
            if ((borrower_mask >> b & 1) &&
                (borrower->node->definition_point >= first_co_owner->node->definition_point ||
                 is_handle(borrower)))
                matching[match_count++] = borrowers[b];
        }
        add_dealloc_group(builder->analysis, owners + first, end - first, matching, match_count);
    }
}

static int compare_numbers(uint64_t left, uint64_t right)
{
    return (left > right) - (left < right);
}

static int compare_owners(const void *a, const void *b)
{
    const struct owner *left = *(struct owner *const *)a, *right = *(struct owner *const *)b;
    int order = compare_numbers(map_make_key(left->alias_group, get_first_co_owner(left)->node->index),
                                map_make_key(right->alias_group, get_first_co_owner(right)->node->index));
    return order ? order : compare_numbers(left->node->index, right->node->index);
}

static int compare_borrowers(const void *a, const void *b)
{
    const struct borrower *left = a, *right = b;
    return compare_numbers(map_make_key(left->owner->alias_group, left->forwarded_index),
                           map_make_key(right->owner->alias_group, right->forwarded_index));
}

static void group_borrowed_owners(struct dealloc_group_builder *builder)
{
    owner_vec borrowed = builder->borrowed_owners;
    struct borrower *borrowers = builder->borrowers.items;
    uint32_t borrower_count = builder->borrowers.count, from = 0;
    qsort(borrowed.items, borrowed.count, sizeof *borrowed.items, compare_owners);
    qsort(borrowers, borrower_count, sizeof *borrowers, compare_borrowers);
    for (uint32_t first = 0, end = 0; first < borrowed.count; first = end) {
        uint32_t group = borrowed.items[first]->alias_group;
        while (end < borrowed.count && borrowed.items[end]->alias_group == group)
            end++;
        while (from < borrower_count && borrowers[from].owner->alias_group < group)
            from++;
        uint32_t count = 0;
        while (from + count < borrower_count && borrowers[from + count].owner->alias_group == group)
            count++;
        if (count <= MAX_BORROWER_COUNT)
            group_by_co_owners(builder, borrowed.items + first, end - first, borrowers + from, count);
        else
            add_dealloc_group(builder->analysis, borrowed.items + first, end - first, borrowers + from,
                              count);
    }
}

void analyze_transfer(struct dealloc_group_builder *builder, struct ownership_transfer transfer,
                      struct successor_operands branch, owner_vec released)
{
    struct ownership_analysis *analysis = builder->analysis;
    struct arena *scratch = &analysis->job->scratch;
    builder->transfer_id++;
    for (uint32_t i = 0; i < released.count; i++)
        released.items[i]->released_at = builder->transfer_id;
    VEC_RESERVE(scratch, &builder->borrowers, 1);
    collect_forwarded_buffers(builder, &transfer, branch);
    transfer.dealloc_groups.first = analysis->dealloc_groups.count;
    builder->borrowed_owners.count = 0;
    for (uint32_t i = 0; i < released.count; i++) {
        struct owner *owner = released.items[i];
        job_poll(analysis->job);
        assert(owner->can_own);
        if (owner->forwarded_at == builder->transfer_id)
            continue;
        if (owner->outlives_block)
            warn_about_leak(analysis, &owner, 1, "the terminator of its block uses it");
        else if (owner->first_co_owner || (owner->may_be_borrowed && owner->may_leave_scope))
            VEC_PUSH(scratch, &builder->borrowed_owners, owner);
        else
            add_dealloc_group(analysis, &owner, 1, nullptr, 0);
    }
    if (builder->borrowed_owners.count)
        group_borrowed_owners(builder);
    transfer.dealloc_groups.count = analysis->dealloc_groups.count - transfer.dealloc_groups.first;
    if (transfer.forwarded.count || transfer.dealloc_groups.count)
        VEC_PUSH(scratch, &analysis->transfers, transfer);
}
