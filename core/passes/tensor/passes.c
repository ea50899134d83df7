#include "core/passes/tensor/tensor_passes.h"

const struct pass_def *const tensor_passes[] = {
    &inline_calls_pass,
    &mark_donated_memory_pass,
    &forward_copies_pass,
    &fold_transposes_pass,
    &fuse_elementwise_pass,
    &recompute_pass,
    &interchange_loops_pass,
    &refill_pass,
    &allocate_late_pass,
    &decompose_pass,
    &write_in_destination_pass,
    &hoist_reads_pass,
    &choose_destinations_pass,
    &schedule_pass,
    &tile_pass,
    nullptr,
};
