/* What the handlers of the ops that compute values share. */
#ifndef BUFD_INTERPRETER_COMPUTE_COMPUTE_H
#define BUFD_INTERPRETER_COMPUTE_COMPUTE_H

#include "core/interpreter/compute/scalar.h"

extern const struct op_handler elementwise_handlers[], affine_index_handlers[], linalg_data_handlers[],
    linalg_structured_handlers[], vector_print_handlers[];

/* Zeroed, and released after the current op. */
static inline int64_t *allocate_indices(struct interpreter *interpreter, size_t count)
{
    return ARENA_ARRAY(&interpreter->job->scratch, int64_t, count);
}

/* The value of an op that is a scalar or complex constant, or else null. */
const struct attr *get_constant_attr(const struct op *op);
/* Executes an op that has a `struct scalar_definition`, on scalars, vectors or tensors. */
void execute_elementwise(struct interpreter *interpreter, const struct op *op);
/* Raises undefined behavior on overflow or a divisor that is not positive. */
int64_t evaluate_affine_expr(struct interpreter *interpreter, const struct affine_expr *expr,
                             const int64_t *dims, const int64_t *symbols);
/* Raises VIOLATION_SHAPE_MISMATCH unless the two have the same sizes. */
void require_equal_sizes(struct interpreter *interpreter, const struct shaped *a, const struct shaped *b);
/* Raises EXECUTION_UNSUPPORTED unless scalar_supports_type(). */
void require_supported_type(struct interpreter *interpreter, const struct type *type);

static inline bool has_elements(const struct shaped *shaped)
{
    return shaped_get_element_count(shaped) > 0;
}

static inline bool advance_element(int64_t *indices, const struct shaped *shaped)
{
    return advance_indices(indices, shaped->sizes, shaped->rank);
}

#endif
