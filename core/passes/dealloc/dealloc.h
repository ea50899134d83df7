/* Passes that free buffers. docs/deallocation.md describes them and the function ABI. */
#ifndef BUFD_PASSES_DEALLOC_DEALLOC_H
#define BUFD_PASSES_DEALLOC_DEALLOC_H

#include "core/ir/builder.h"
#include "core/passes/pass.h"

/* The options of the ownership pass and of the pipeline. */
struct ownership_options {
    bool private_function_dynamic_ownership;
};

struct expand_realloc_options {
    bool emit_deallocs;
};

extern const struct pass_def expand_realloc_pass, simplify_deallocations_pass, lower_deallocations_pass,
    bufferization_to_memref_pass;

/* Builds a copy of `source` with type `type` from memref ops, attributed to `builder->cause`. */
struct value *build_buffer_copy(struct builder *builder, struct value *source, const struct type *type);

#endif
