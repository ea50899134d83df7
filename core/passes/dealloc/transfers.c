/* Finds the ownership transfers and the owners that each releases. A single-block region releases all its
 * owners at its end. In a multi-block region, an edge releases the owners whose live range it leaves. */
#include "core/dialects/ub/ub.h"
#include "core/passes/dealloc/dealloc_groups.h"

struct transfer_scanner {
    struct ownership_analysis *analysis;
    struct dealloc_group_builder *group_builder;
    owner_vec released;
    /* The live owners of a multi-block region. `by_start` is in block order and may contain expired
     * owners. `by_end` is a min-heap on `live_range_end`. */
    owner_vec by_start, by_end;
};

static bool needs_release(const struct owner *owner)
{
    return owner->can_own && !owner->is_moved;
}

static void release_owner(struct transfer_scanner *scanner, struct owner *owner)
{
    VEC_PUSH(&scanner->analysis->job->scratch, &scanner->released, owner);
}

static void record_transfer(struct transfer_scanner *scanner, struct ownership_transfer transfer,
                            struct successor_operands branch)
{
    analyze_transfer(scanner->group_builder, transfer, branch, scanner->released);
    scanner->released.count = 0;
}

static void scan_region_exit(struct transfer_scanner *scanner, struct block *block)
{
    struct op *terminator = block_get_terminator(block);
    struct successor_operands branch = {};
    if (terminator && op_has_trait(terminator, OP_RETURN))
        branch.operands.count = terminator->operand_count;
    else if (terminator)
        branch = terminator_get_successor_operands(terminator);
    record_transfer(scanner,
                    (struct ownership_transfer){.kind = TRANSFER_BLOCK_END, .block = block, .op = terminator},
                    branch);
}

static void scan_single_block(struct transfer_scanner *scanner, struct block *block)
{
    const owner_vec *moved = map_get(&scanner->analysis->moved_owners, block_get_parent_op(block)->id);
    for (uint32_t i = 0; moved && i < moved->count; i++)
        release_owner(scanner, moved->items[i]);
    for (struct owner *owner = scanner->analysis->block_owners[block->id]; owner;
         owner = owner->next_in_block)
        if (needs_release(owner))
            release_owner(scanner, owner);
    scan_region_exit(scanner, block);
}

static void scan_loop_entry(struct transfer_scanner *scanner, struct op *loop)
{
    struct successor_operands branch = loop_get_entry_operands(loop);
    for (uint32_t i = 0; i < branch.operands.count; i++) {
        struct owner *init = get_owner(scanner->analysis, op_get_operand(loop, branch.operands.first + i));
        if (init && init->is_moved &&
            init->node->last_use == scanner->analysis->flow->op_points[loop->id].first)
            release_owner(scanner, init);
    }
    record_transfer(
        scanner, (struct ownership_transfer){.kind = TRANSFER_LOOP_ENTRY, .block = loop->block, .op = loop},
        branch);
}

/* ---- Multi-block regions */

static void add_live_owner(struct transfer_scanner *scanner, struct owner *owner)
{
    struct arena *scratch = &scanner->analysis->job->scratch;
    assert(needs_release(owner));
    VEC_PUSH(scratch, &scanner->by_start, owner);
    VEC_PUSH(scratch, &scanner->by_end, owner);
    struct owner **heap = scanner->by_end.items;
    uint32_t at = scanner->by_end.count - 1;
    for (; at && heap[(at - 1) / 2]->live_range_end > owner->live_range_end; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = owner;
}

static void remove_expired_owners(struct transfer_scanner *scanner, uint32_t block_index)
{
    owner_vec *heap = &scanner->by_end;
    while (heap->count && heap->items[0]->live_range_end < block_index) {
        struct owner *last = VEC_POP(heap);
        uint32_t at = 0;
        for (uint32_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
            child += child + 1 < heap->count &&
                     heap->items[child + 1]->live_range_end < heap->items[child]->live_range_end;
            if (heap->items[child]->live_range_end >= last->live_range_end)
                break;
            heap->items[at] = heap->items[child];
        }
        heap->items[at] = last;
    }
}

static void release_owners_ending_before(struct transfer_scanner *scanner, uint32_t target, size_t at)
{
    if (at >= scanner->by_end.count || scanner->by_end.items[at]->live_range_end >= target)
        return;
    release_owner(scanner, scanner->by_end.items[at]);
    release_owners_ending_before(scanner, target, 2 * at + 1);
    release_owners_ending_before(scanner, target, 2 * at + 2);
}

/* Releases the live owners defined at a block index >= `target`. Removes the expired ones, so that each is
 * skipped only once. */
static void release_owners_starting_from(struct transfer_scanner *scanner, uint32_t target,
                                         uint32_t block_index)
{
    const struct block_position *blocks = scanner->analysis->flow->blocks;
    owner_vec *live = &scanner->by_start;
    uint32_t end = live->count;
    while (live->count && blocks[VEC_LAST(live)->node->block->id].block_index >= target)
        live->count--;
    for (uint32_t i = live->count; i < end; i++) {
        if (live->items[i]->live_range_end >= block_index) {
            release_owner(scanner, live->items[i]);
            live->items[live->count++] = live->items[i];
        }
    }
}

/* Returns whether `owner` dies on every outgoing edge and is forwarded on none, so that one free suffices. */
static bool ends_with_block(const struct owner *owner, uint32_t block_index)
{
    return owner->live_range_end == block_index &&
           (!owner->may_leave_scope || (!owner->may_be_borrowed && !owner->node->targets));
}

static void scan_block(struct transfer_scanner *scanner, struct block *block, uint32_t block_index)
{
    struct op *last = block->last;
    bool branches = last && last->successor_count;
    assert(scanner->released.count == 0);
    remove_expired_owners(scanner, block_index);
    for (struct owner *owner = scanner->analysis->block_owners[block->id]; owner;
         owner = owner->next_in_block) {
        if (needs_release(owner) && branches && ends_with_block(owner, block_index))
            release_owner(scanner, owner);
        else if (needs_release(owner))
            add_live_owner(scanner, owner);
    }
    if (op_is(last, &ub_unreachable_op))
        return;
    if (!branches) {
        release_owners_starting_from(scanner, 0, block_index);
        scan_region_exit(scanner, block);
        return;
    }
    struct ownership_transfer transfer = {.kind = TRANSFER_BLOCK_END, .block = block, .op = last};
    record_transfer(scanner, transfer, (struct successor_operands){});
    transfer.kind = TRANSFER_EDGE;
    for (; transfer.successor < last->successor_count; transfer.successor++) {
        const struct block *successor = op_get_successor(last, transfer.successor);
        uint32_t target = scanner->analysis->flow->blocks[successor->id].block_index;
        transfer.operand_count = successor->argument_count;
        if (target > block_index)
            release_owners_ending_before(scanner, target, 0);
        else
            release_owners_starting_from(scanner, target, block_index);
        record_transfer(scanner, transfer, branch_get_successor_operands(last, transfer.successor));
    }
}

void analyze_transfers(struct ownership_analysis *analysis)
{
    struct transfer_scanner scanner = {.analysis = analysis,
                                       .group_builder = dealloc_group_builder_create(analysis)};
    for (uint32_t i = 0; i < analysis->flow->scopes.count; i++) {
        struct op *scope = VEC_FORWARD(&analysis->flow->scopes, i);
        if (op_is_loop_like(scope))
            scan_loop_entry(&scanner, scope);
        for (uint32_t r = 0; r < scope->region_count; r++) {
            struct block *entry = scope->regions[r].first;
            const struct block_order *order = entry ? analysis->flow->blocks[entry->id].order : nullptr;
            if (entry && !order)
                scan_single_block(&scanner, entry);
            scanner.by_start.count = scanner.by_end.count = 0;
            for (uint32_t block_index = 0; order && block_index < order->count; block_index++)
                scan_block(&scanner, block_order_get_block(order, block_index), block_index);
        }
    }
}
