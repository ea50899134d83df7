/* Ordering, insertion, erasure and ancestors of ops. */
#include "core/ir/ir.h"

/* The difference in `order` between adjacent ops after renumbering, which leaves gaps for insertions. */
constexpr uint64_t ORDER_STRIDE = (uint64_t)1 << 32;

bool op_has_used_result(const struct op *op)
{
    for (uint32_t i = 0; i < op->result_count; i++)
        if (op->results[i]->first_use)
            return true;
    return false;
}

/* Assigns `order` to an inserted op. If its neighbors leave no gap, relabels the shortest run of n ops that
 * spans more than n * n labels, in amortized O(log n) time (Dietz and Sleator's order maintenance). */
static void assign_order(struct op *op)
{
    uint64_t low = op->previous ? op->previous->order : 0, count = 2;
    struct op *end = op->next;
    for (; end && end->order - low <= count * count; end = end->next)
        count++;
    uint64_t step = end ? (end->order - low) / count : ORDER_STRIDE;
    for (; op != end; op = op->next)
        op->order = low += step;
}

bool op_is_before(const struct op *a, const struct op *b)
{
    assert(a->block && a->block == b->block);
    struct block *block = a->block;
    if (!block->ordered) {
        uint64_t order = 0;
        FOR_EACH_OP (op, block)
            op->order = order += ORDER_STRIDE;
        block->ordered = true;
    }
    return a->order < b->order;
}

static void invalidate_cfg(const struct op *op)
{
    if (op->successor_count && op->block && op->block->region)
        op->block->region->cfg = nullptr;
}

void op_set_successor(struct op *op, uint32_t index, struct block *successor)
{
    assert(index < op->successor_count);
    ((struct block **)op_get_successors(op))[index] = successor;
    invalidate_cfg(op);
}

void op_detach(struct op *op)
{
    struct block *block = op->block;
    if (!block)
        return;
    assert((op->previous ? op->previous->next : block->first) == op);
    assert((op->next ? op->next->previous : block->last) == op);
    invalidate_cfg(op);
    *(op->previous ? &op->previous->next : &block->first) = op->next;
    *(op->next ? &op->next->previous : &block->last) = op->previous;
    op->block = nullptr;
    op->previous = op->next = nullptr;
}

void op_insert(struct op *op, struct block *block, struct op *before)
{
    assert(block && !op->erased);
    assert(!before || before->block == block);
    if (before == op)
        return;
    op_detach(op);
    op->block = block;
    op->next = before;
    op->previous = before ? before->previous : block->last;
    *(op->previous ? &op->previous->next : &block->first) = op;
    *(before ? &before->previous : &block->last) = op;
    invalidate_cfg(op);
    if (!before)
        op->order = (op->previous ? op->previous->order : 0) + ORDER_STRIDE;
    else if (block->ordered)
        assign_order(op);
}

void op_insert_before(struct op *op, struct op *anchor)
{
    op_insert(op, anchor->block, anchor);
}

void op_insert_after(struct op *op, struct op *anchor)
{
    if (op != anchor)
        op_insert(op, anchor->block, anchor->next);
}

static void mark_erased(struct op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        operand_set(&op->operands[i], nullptr);
    op->erased = true;
}

void op_erase(struct op *op)
{
    FOR_EACH_NESTED_OP (inner, op)
        mark_erased(inner);
    mark_erased(op);
    op_detach(op);
}

void op_replace(struct op *op, struct value *const *values)
{
    for (uint32_t i = 0; i < op->result_count; i++)
        value_replace_uses(op->results[i], values[i]);
    op_erase(op);
}

struct op *op_get_parent_with_trait(const struct op *op, uint32_t traits)
{
    struct op *outer = op_get_parent(op);
    while (outer && !op_has_trait(outer, traits))
        outer = op_get_parent(outer);
    return outer;
}

bool op_contains(const struct op *outer, const struct op *inner)
{
    while (inner && inner != outer)
        inner = op_get_parent(inner);
    return inner != nullptr;
}

struct op *op_find_ancestor_in_block(const struct op *op, const struct block *block)
{
    while (op && op->block != block)
        op = op_get_parent(op);
    return (struct op *)op;
}

struct op *op_find_ancestor_in_region(const struct op *op, const struct region *region)
{
    while (op && !(op->block && op->block->region == region))
        op = op_get_parent(op);
    return (struct op *)op;
}
