/* The iteration space of a structured linalg op, and the elements of its operands that each iteration
 * accesses. */
#ifndef BUFD_INTERPRETER_COMPUTE_LOOP_NEST_H
#define BUFD_INTERPRETER_COMPUTE_LOOP_NEST_H

#include "core/interpreter/handler.h"

struct operand_access {
    const struct shaped *shaped; /* null if the operand is one element */
    const struct affine_map *map;
    bool is_linear;       /* only then are the next two set */
    int64_t displacement; /* at the current iteration */
    int64_t *steps;       /* of `displacement`, by loop */
};

struct loop_nest {
    uint32_t loop_count, operand_count;
    int64_t iteration_count;         /* saturates at INT64_MAX */
    int64_t *sizes, *indices;        /* by loop; a nest without loops has one entry, of size 1 */
    struct operand_access *accesses; /* by operand */
};

/* Derives the loops' sizes from `accesses`, in which `shaped` and `map` are set. Raises a violation if the
 * operands' sizes disagree or a linear map leaves its operand. The arrays are in the scratch arena. */
struct loop_nest loop_nest_create(struct interpreter *interpreter, uint32_t loop_count,
                                  struct operand_access *accesses, uint32_t operand_count);
/* Advances the first `loop_count` loops in row-major order. Returns false after their last iteration. */
bool loop_nest_advance(struct loop_nest *nest, uint32_t loop_count);
/* The displacement of the element at `indices`, for a map that is not linear. */
int64_t loop_nest_locate(struct interpreter *interpreter, const struct operand_access *access,
                         const int64_t *indices);

#endif
