/* Composes the affine maps through which linalg ops access their operands. */
#ifndef BUFD_PASSES_TENSOR_ACCESS_MAPS_H
#define BUFD_PASSES_TENSOR_ACCESS_MAPS_H

#include "core/ir/ir.h"

/* Returns `access` with dimension i replaced by `dims[i]`. */
const struct affine_map *substitute_dims(struct job *job, const struct affine_map *access,
                                         const struct affine_expr *const *dims, uint32_t dim_count);
/* Returns the results of the inverse map, in the scratch arena. */
const struct affine_expr *const *invert_permutation(struct job *job, const struct affine_map *permutation);
/* Whether `access` preserves the order of the elements, and only adds or drops dimensions of size 1. */
bool preserves_element_order(const struct affine_map *access, const struct type *input,
                             const struct type *result);
/* Composes `access` with the view `op`. Returns null unless `op` only adds or drops dimensions of size 1, or
 * `access` reads a single element. */
const struct affine_map *compose_with_view(struct job *job, const struct affine_map *access,
                                           const struct op *op);

#endif
