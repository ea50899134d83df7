#include "core/text/repeated_regions.h"

constexpr uint32_t MAX_OP_COUNT = 32;

/* Returns 0 unless `block` is short and its ops are described by their signatures and operands. */
static uint64_t hash_block(const struct block *block)
{
    uint64_t hash = block->argument_count;
    uint32_t op_count = 0;
    for (const struct op *op = block->first; op; op = op->next) {
        if (op->region_count || op->successor_count || ++op_count > MAX_OP_COUNT)
            return 0;
        hash = hash_pointer(hash + (uintptr_t)op->attrs, op->def);
        for (uint32_t i = 0; i < op->operand_count; i++) {
            const struct value *value = op_get_operand(op, i);
            hash = 31 * hash + (uintptr_t)value->type +
                   (value_get_block(value) == block ? value->index : value->id);
        }
    }
    return hash;
}

static bool have_equal_types(struct value *const *a, struct value *const *b, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (a[i]->type != b[i]->type)
            return false;
    return true;
}

/* Corresponding ops have the same `order`, so that identifies the op that defines a value in its block. */
static bool are_corresponding_operands(const struct operand *a, const struct operand *b)
{
    const struct value *left = a->value, *right = b->value;
    if (value_get_block(left) != a->op->block || value_get_block(right) != b->op->block)
        return left == right;
    return left->index == right->index &&
           (left->op && right->op ? left->op->order == right->op->order : left->op == right->op);
}

static bool are_corresponding_ops(const struct op *a, const struct op *b)
{
    if (a->def != b->def || a->attrs != b->attrs || a->order != b->order ||
        a->operand_count != b->operand_count || a->result_count != b->result_count)
        return false;
    for (uint32_t i = 0; i < a->operand_count; i++)
        if (!are_corresponding_operands(&a->operands[i], &b->operands[i]))
            return false;
    return have_equal_types(a->results, b->results, a->result_count);
}

static const struct attr *get_segment_sizes_attr(const struct op *op)
{
    return op->attrs ? op_get_attr_array(op)->segment_sizes : nullptr;
}

/* The regions of ops in one block start from the same name counters, and have the same indentation. */
static bool are_equal_regions(const struct region *a, const struct region *b)
{
    const struct block *left = a->first, *right = b->first;
    if (a->op->block != b->op->block || a->op->def != b->op->def ||
        get_segment_sizes_attr(a->op) != get_segment_sizes_attr(b->op) ||
        left->argument_count != right->argument_count ||
        !have_equal_types(left->arguments, right->arguments, left->argument_count))
        return false;
    const struct op *op = left->first, *other = right->first;
    for (; op && other; op = op->next, other = other->next)
        if (!are_corresponding_ops(op, other))
            return false;
    return op == other;
}

const struct region *find_equal_region(struct arena *arena, struct map *seen, const struct region *region)
{
    const struct op *op = region->op;
    const struct block *block = region->first;
    bool is_candidate = op_has_trait(op, OP_FIXED_REGION_SYNTAX) && op->region_count == 1 &&
                        block == region->last && block->ordered;
    uint64_t hash = is_candidate ? hash_block(block) : 0;
    if (!hash)
        return region;
    hash = hash_pointer(hash + (uintptr_t)get_segment_sizes_attr(op), op->block);
    const struct region *earlier = map_get(seen, hash);
    if (!earlier)
        map_put(arena, seen, hash, region);
    return earlier && are_equal_regions(earlier, region) ? earlier : region;
}
