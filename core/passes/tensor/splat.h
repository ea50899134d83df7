/* Detects splat tensors, whose elements are all equal, including those that a loop fills tile by tile. */
#ifndef BUFD_PASSES_TENSOR_SPLAT_H
#define BUFD_PASSES_TENSOR_SPLAT_H

#include "core/ir/builder.h"

/* Every defined element equals `value` or `constant`. If both are null, all elements are undefined. */
struct splat {
    struct value *value; /* dominates every use of the tensor */
    const struct attr *constant;
};

/* Returns whether `tensor` is a splat, and sets `splat` if so. Visits a bounded number of ops. */
[[nodiscard]] bool match_splat(struct job *job, const struct value *tensor, struct splat *splat);

static inline bool splat_is_defined(struct splat splat)
{
    return splat.value || splat.constant;
}

struct value *build_splat_element(struct builder *builder, struct splat splat);

/* A linalg op that only moves the elements of its one input: a copy, a transpose or a broadcast. */
bool only_moves_elements(const struct op *op);

#endif
