/* Preserves the ABI that the `upstream` pipeline gives public functions: which arguments may be written, and
 * the layouts of results. */
#ifndef BUFD_PASSES_PIPELINES_PUBLIC_ABI_H
#define BUFD_PASSES_PIPELINES_PUBLIC_ABI_H

#include "core/passes/bufferize/bufferize.h"

/* The options of one-shot-bufferize on which the ABI depends. */
struct abi_options {
    int boundary_layout, unknown_layout; /* enum layout_option */
    int64_t alignment;
    bool allow_unknown_ops, donates_arguments;
};

#define ABI_OPTION(option_name, option_kind, base, field)                                                    \
    .name = (option_name), .kind = (option_kind), .offset = (base) + offsetof(struct abi_options, field)

/* The rows of an option table, for a struct abi_options at the offset `base` of the options structure. */
#define ABI_OPTIONS(base)                                                                                    \
    {ABI_OPTION("function-boundary-type-conversion", OPTION_CHOICE, base, boundary_layout),                  \
     .default_text = "infer-layout-map", .choices = layout_choices,                                          \
     .help = "The layout of buffers in function signatures"},                                                \
        {ABI_OPTION("unknown-type-conversion", OPTION_CHOICE, base, unknown_layout),                         \
         .default_text = "fully-dynamic-layout-map", .choices = layout_choices,                              \
         .help = "The layout of buffers that come from unknown ops"},                                        \
        {ABI_OPTION("buffer-alignment", OPTION_INT, base, alignment), .default_text = "64",                  \
         .help = "The alignment of new buffers"},                                                            \
        {ABI_OPTION("donate-arguments", OPTION_BOOL, base, donates_arguments),                               \
         .help = "Write results to the arguments that they update, and drop them from the signature"},       \
        {ABI_OPTION("allow-unknown-ops", OPTION_BOOL, base, allow_unknown_ops),                              \
         .help = "Leave unknown ops on tensors, between to_tensor and to_buffer"}

/* Records the ABI, and makes the next one-shot-bufferize on the module keep it. Until then, the arguments
 * that must not be written are marked `bufferization.writable = false`, for the passes on tensors. */
extern const struct pass_def preserve_abi_pass;

#endif
