/* Passes that rewrite a program on tensors so that One-Shot Bufferize finds fewer conflicts. They query
 * core/analysis/dependence.h for what may move, and core/analysis/storage.h for what may change its buffer.
 */
#ifndef BUFD_PASSES_TENSOR_TENSOR_PASSES_H
#define BUFD_PASSES_TENSOR_TENSOR_PASSES_H

#include "core/passes/layout_option.h"
#include "core/passes/pass.h"

/* Of bufd-write-in-destination. */
struct write_in_destination_options {
    int boundary_layout; /* enum layout_option */
};

#define BOUNDARY_LAYOUT_OPTION                                                                               \
    {"function-boundary-type-conversion",                                                                    \
     OPTION_CHOICE,                                                                                          \
     offsetof(struct write_in_destination_options, boundary_layout),                                         \
     "infer-layout-map",                                                                                     \
     layout_choices,                                                                                         \
     "The layout of buffers in function signatures"}

extern const struct pass_def inline_calls_pass, forward_copies_pass, fold_transposes_pass, refill_pass,
    decompose_pass, write_in_destination_pass, hoist_reads_pass, choose_destinations_pass, schedule_pass;
extern const struct pass_def mark_donated_memory_pass;
/* This one also runs on buffers. */
extern const struct pass_def allocate_late_pass;
extern const struct pass_def fuse_elementwise_pass, recompute_pass, interchange_loops_pass, tile_pass;

/* The passes of this directory; ends in null. */
extern const struct pass_def *const tensor_passes[];

#endif
