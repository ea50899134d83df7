/* Passes that move allocations and frees. docs/deallocation.md describes them. */
#ifndef BUFD_PASSES_MEMORY_MEMORY_PASSES_H
#define BUFD_PASSES_MEMORY_MEMORY_PASSES_H

#include "core/passes/pass.h"

struct promotion_options {
    int64_t max_bytes, max_rank;
};

extern const struct pass_def expand_strided_metadata_pass;
extern const struct pass_def optimize_allocation_liveness_pass, buffer_hoisting_pass,
    buffer_loop_hoisting_pass, promote_to_stack_pass;
/* The first runs before deallocation. The others run after it, where an allocation and its free delimit a
 * live range. */
extern const struct pass_def swap_buffers_pass, pack_arena_pass, reuse_buffers_pass;
/* It runs in place of deallocation. */
extern const struct pass_def workspace_pass;

/* The passes of this directory; ends in null. */
extern const struct pass_def *const memory_passes[];

/* An option of bufd-pack-arena, and of the pipelines that run it. */
#define EXHAUSTIVE_OPTION(offset)                                                                            \
    {"exhaustive", OPTION_BOOL, offset, nullptr, nullptr, "Search for the smallest arena"}

#endif
