/* Orders the blocks of a region such that every loop, including an irreducible one, is a contiguous range
 * that starts with its header. Only the edges from inside a loop to its header go backward. */
#ifndef BUFD_ANALYSIS_INPLACE_BLOCK_ORDER_H
#define BUFD_ANALYSIS_INPLACE_BLOCK_ORDER_H

#include "core/ir/cfg.h"

struct ordered_block {
    const struct cfg_node *node;
    uint32_t loop_size;  /* the block count of the loop that it heads; 0 if it is not a header */
    bool has_side_entry; /* that loop can be entered at another block too */
};

/* Returns `cfg->count` entries in the scratch arena. The unreachable blocks come last. */
struct ordered_block *order_blocks(struct job *job, const struct cfg *cfg);

#endif
