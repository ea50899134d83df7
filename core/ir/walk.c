/* Non-recursive pre-order and post-order walks over nested ops. */
#include "core/ir/ir.h"

/* The first op in `block` or after it, within the same parent op. */
static struct op *find_first_op(const struct region *region, const struct block *block)
{
    const struct region *last = region->op->regions + region->op->region_count - 1;
    for (;; block = (++region)->first) {
        for (; block; block = block->next)
            if (block->first)
                return block->first;
        if (region == last)
            return nullptr;
    }
}

static struct op *get_first_nested_op(const struct op *op)
{
    return op->region_count ? prefetch_forward(find_first_op(op->regions, op->regions->first)) : nullptr;
}

static struct op *get_next_sibling(const struct op *op)
{
    return op->next ? prefetch_along_stride(op, op->next)
                    : prefetch_forward(find_first_op(op->block->region, op->block->next));
}

struct op *op_walk_skip(const struct op *op, const struct op *root)
{
    for (; op != root; op = op_get_parent(op)) {
        struct op *next = get_next_sibling(op);
        if (next)
            return next;
    }
    return nullptr;
}

struct op *op_walk_next_slow(const struct op *op, const struct op *root)
{
    struct op *inner = get_first_nested_op(op);
    return inner ? inner : op_walk_skip(op, root);
}

/* Reserves the job's op count for a top-level `root`, since growth by doubling would touch twice the
 * memory. */
static op_vec create_op_list(struct job *job, const struct op *root)
{
    op_vec ops = {};
    if (!root->block)
        VEC_RESERVE(&job->scratch, &ops, job->op_count);
    return ops;
}

op_vec op_collect_pre_order(struct job *job, const struct op *root)
{
    op_vec ops = create_op_list(job, root);
    FOR_EACH_NESTED_OP (op, root)
        VEC_PUSH(&job->scratch, &ops, op);
    return ops;
}

static struct op *find_first_leaf_op(struct op *op)
{
    for (struct op *inner; (inner = get_first_nested_op(op));)
        op = inner;
    return op;
}

op_vec op_collect_post_order(struct job *job, const struct op *root)
{
    op_vec ops = create_op_list(job, root);
    for (struct op *op = find_first_leaf_op((struct op *)root); op != root;) {
        VEC_PUSH(&job->scratch, &ops, op);
        struct op *next = get_next_sibling(op);
        op = next ? find_first_leaf_op(next) : op_get_parent(op);
    }
    return ops;
}
