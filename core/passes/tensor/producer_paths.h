/* Finds the operands at which the computation of a tensor starts, so that it can start in a destination. */
#ifndef BUFD_PASSES_TENSOR_PRODUCER_PATHS_H
#define BUFD_PASSES_TENSOR_PRODUCER_PATHS_H

#include "core/passes/utils/aliasing_operand.h"

/* A use-def path from the source to the earliest operand whose contents are not read. */
struct producer_path {
    struct operand *root;
    struct op *extraction;  /* extracts a slice of the root's tensor.empty, and must keep aliasing it */
    op_vec reshapes;        /* in order from the source to the root */
    operand_vec inputs;     /* of the element-wise ops on the path; each becomes its op's destination */
    value_vec loop_results; /* of the for-like ops on the path */
};

struct producer_search {
    struct dependences *dependences;
    const struct alias_chains *chains;
    struct operand *source;
    /* The tensor that the source replaces entirely; null for a slice. It must be dead at each root. */
    struct value *whole_destination;
    bool crosses_elementwise;        /* so that no element-wise op on the path needs a buffer */
    VEC(struct producer_path) paths; /* the result: one for each branch that computes the source */
};

/* Returns false unless the source can start in its destination on every branch. */
[[nodiscard]] bool find_producer_paths(struct producer_search *search);

/* The first op that accesses the destination once `path` starts in it. */
static inline struct op *path_get_first_op(const struct producer_path *path)
{
    return path->extraction ? path->extraction : path->root->op;
}

/* Whether all users of `tensor` only read it, and support a strided layout. Unless `last` is null, none of
 * them may follow that op. */
bool has_only_read_uses(const struct alias_chains *chains, const struct value *tensor, const struct op *last);

#endif
