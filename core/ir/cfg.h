/* The control-flow graph of one region, with its dominator tree. */
#ifndef BUFD_IR_CFG_H
#define BUFD_IR_CFG_H

#include "core/ir/ir.h"

struct cfg_edge {
    struct cfg_node *from;
    uint32_t successor; /* the index in `from`'s branch */
};

struct cfg_node {
    struct block *block;
    struct op *branch; /* the block's last op, if that has successors */
    uint32_t index;    /* in `cfg.nodes` */
    bool reachable;
    bool has_opaque_edge;          /* a predecessor's branch has unknown successor operands */
    struct cfg_edge *predecessors; /* unreachable ones too */
    struct cfg_node **successors;
    uint32_t predecessor_count, successor_count;
    struct cfg_node *dominator;          /* null for the entry and for unreachable blocks */
    uint32_t subtree_begin, subtree_end; /* its dominator subtree, as a half-open pre-order range */
};

struct cfg {
    struct cfg_node *nodes; /* the reachable blocks in reverse post-order, then the others */
    uint32_t count, reachable_count;
    block_vec exits; /* the blocks without successors, in the order of the region */
    bool has_cycle;  /* among the reachable blocks */
};

/* Built in near-linear time, and cached until the region's blocks or edges change. A graph that was returned
 * earlier remains unchanged. */
const struct cfg *region_get_cfg(struct job *job, const struct region *region);

/* `cfg` must be the most recent graph of the region of `block`. */
static inline const struct cfg_node *cfg_get_node(const struct cfg *cfg, const struct block *block)
{
    assert(block->cfg_index < cfg->count);
    return &cfg->nodes[block->cfg_index];
}

/* Iterator: returns the node at `index`, and prefetches the ops of later nodes. */
static inline const struct cfg_node *cfg_iterate_node(const struct cfg *cfg, uint32_t index)
{
    assert(index < cfg->count);
    if (index + 2 * PREFETCH_DISTANCE_ITEMS < cfg->count)
        prefetch_blocks(cfg->nodes[index + PREFETCH_DISTANCE_ITEMS].block,
                        cfg->nodes[index + 2 * PREFETCH_DISTANCE_ITEMS].block);
    return &cfg->nodes[index];
}

/* The same, but prefetches only block arguments. */
static inline const struct cfg_node *cfg_iterate_node_arguments(const struct cfg *cfg, uint32_t index)
{
    if (index + 2 * PREFETCH_DISTANCE_ITEMS < cfg->count) {
        prefetch_lines(cfg->nodes[index + 2 * PREFETCH_DISTANCE_ITEMS].block, 0, 2);
        prefetch_lines(cfg->nodes[index + PREFETCH_DISTANCE_ITEMS].block->arguments, 0, 3);
    }
    return &cfg->nodes[index];
}

/* Iterator: returns the incoming edge at `index`, and prefetches the branches of later edges. */
static inline struct cfg_edge cfg_iterate_predecessor(const struct cfg_node *node, uint32_t index)
{
    assert(index < node->predecessor_count);
    if (index + PREFETCH_DISTANCE_ITEMS < node->predecessor_count)
        prefetch_lines(node->predecessors[index + PREFETCH_DISTANCE_ITEMS].from->branch,
                       (intptr_t)-3 * CACHE_LINE_BYTES, 7);
    return node->predecessors[index];
}

/* A block dominates itself, and every block dominates an unreachable one. */
static inline bool cfg_dominates(const struct cfg_node *a, const struct cfg_node *b)
{
    return !b->reachable ||
           (a->reachable && a->subtree_begin <= b->subtree_begin && b->subtree_begin < a->subtree_end);
}

/* Erases the blocks of `region` that are unreachable from its entry block. */
void region_erase_unreachable(struct job *job, struct region *region);

/* Whether `a` properly dominates `b`, which may be in a nested region. */
bool op_dominates(struct job *job, const struct op *a, const struct op *b);
/* Whether the definition of `value` properly dominates `op`. */
bool value_dominates(struct job *job, const struct value *value, const struct op *op);

#endif
