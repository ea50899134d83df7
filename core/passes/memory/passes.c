#include "core/passes/memory/memory_passes.h"

const struct pass_def *const memory_passes[] = {
    &optimize_allocation_liveness_pass,
    &buffer_hoisting_pass,
    &buffer_loop_hoisting_pass,
    &promote_to_stack_pass,
    &swap_buffers_pass,
    &pack_arena_pass,
    &reuse_buffers_pass,
    &workspace_pass,
    &expand_strided_metadata_pass,
    nullptr,
};
