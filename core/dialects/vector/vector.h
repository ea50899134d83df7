/* The vector dialect. Operands and attributes are named and ordered as in MLIR. */
#ifndef BUFD_DIALECTS_VECTOR_VECTOR_H
#define BUFD_DIALECTS_VECTOR_VECTOR_H

#include "core/ir/ir.h"

extern const struct op_def vector_gather_op, vector_mask_op, vector_scatter_op, vector_transfer_read_op,
    vector_transfer_write_op, vector_yield_op;

/* The operands and attributes that transfer_read and transfer_write share. */
struct transfer {
    struct operand *base;
    struct range indices;
    struct value *mask; /* the operand, or null; a vector.mask around the op masks it too */
    const struct type *vector;
    const struct affine_map *permutation;
};

struct transfer vector_get_transfer(const struct op *op);
/* Whether `op` has a mask operand, or its parent is a vector.mask. */
bool vector_transfer_is_masked(const struct op *op);

#endif
