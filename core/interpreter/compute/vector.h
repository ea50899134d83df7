/* What the handlers of the vector dialect share. Every vector is row-major, so the displacement of an element
 * is its linear index. vscale is 1. */
#ifndef BUFD_INTERPRETER_COMPUTE_VECTOR_H
#define BUFD_INTERPRETER_COMPUTE_VECTOR_H

#include "core/interpreter/compute/compute.h"

extern const struct op_handler vector_shape_handlers[], vector_memory_handlers[], vector_mask_handlers[],
    vector_reduction_handlers[], affine_vector_handlers[];

/* Sets result `index` of `op` to a new vector of uninitialized elements, and returns it, borrowed. */
const struct shaped *vector_create_result(struct interpreter *interpreter, const struct op *op,
                                          uint32_t index);
/* Element `linear_index` of a vector, or the value itself if it is a scalar. */
struct scalar vector_get_element(struct interpreter *interpreter, const struct runtime_value *value,
                                 int64_t linear_index);
/* The mask of the vector.mask around `op`, or null. */
const struct shaped *vector_get_enclosing_mask(struct interpreter *interpreter, const struct op *op);
/* True if `mask` is null. The lane must be defined. */
bool vector_is_lane_enabled(struct interpreter *interpreter, const struct shaped *mask, int64_t lane);

#endif
