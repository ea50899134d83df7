/* The affine dialect: loops, conditions and memory accesses whose indices are affine maps. */
#ifndef BUFD_DIALECTS_AFFINE_AFFINE_H
#define BUFD_DIALECTS_AFFINE_AFFINE_H

#include "core/ir/builder.h"
#include "core/ir/slice.h"

/* affine.for is a for-like op (see core/ir/region_branch.h), and affine.if has the regions of scf.if. The
 * operands of affine.apply, affine.min and affine.max are the dimensions and then the symbols of "map". */
extern const struct op_def affine_for_op, affine_if_op, affine_parallel_op, affine_yield_op, affine_apply_op,
    affine_min_op, affine_max_op, affine_load_op, affine_store_op;

#endif
