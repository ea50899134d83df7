/* Declarations that the files of the vector dialect share. */
#ifndef BUFD_DIALECTS_VECTOR_COMMON_H
#define BUFD_DIALECTS_VECTOR_COMMON_H

#include "core/dialects/utils/rules.h"
#include "core/dialects/vector/vector.h"

constexpr uint32_t VECTOR = TYPES_IN_VECTOR;
constexpr uint32_t MASK = TYPES_IN_VECTOR | TYPES_OF_BOOL;

extern const struct enum_def vector_kind_enum, vector_iterator_enum, vector_punctuation_enum;
extern const struct op_def *const vector_compute_ops[],
    *const vector_shape_ops[], *const vector_memory_ops[], *const vector_mask_ops[];

/* A size, which the hardware multiplies by vscale if it is scalable. */
struct vector_dim {
    int64_t size;
    bool scalable;
};

/* A scalar counts as rank 0. */
static inline uint32_t vector_get_rank(const struct type *type)
{
    return type->kind == TYPE_VECTOR ? type->rank : 0;
}

static inline struct vector_dim vector_get_dim(const struct type *vector, uint32_t dim)
{
    return (struct vector_dim){vector->shape[dim], vector->scalable && vector->scalable[dim]};
}

static inline bool vector_dims_equal(struct vector_dim a, struct vector_dim b)
{
    return a.size == b.size && a.scalable == b.scalable;
}

/* The dimensions of `type`, in the scratch arena, with capacity for one more. */
struct vector_dim *vector_get_dims(struct job *job, const struct type *type);
const struct type *vector_type_from_dims(struct job *job, const struct vector_dim *dims, uint32_t rank,
                                         const struct type *element);
/* Verifies that `type` is the vector of `dims` and `element`. For rank 0, `element` itself is also valid. */
[[nodiscard]] bool verify_vector_of_dims(struct job *job, const struct op *op, const struct type *type,
                                         const struct vector_dim *dims, uint32_t rank,
                                         const struct type *element);

/* Names each result after its result group. */
void vector_name_results_by_group(struct namer *namer, const struct op *op);

#endif
