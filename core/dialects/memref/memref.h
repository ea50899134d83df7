/* The memref dialect. Operands and attributes are named and ordered as in MLIR. */
#ifndef BUFD_DIALECTS_MEMREF_MEMREF_H
#define BUFD_DIALECTS_MEMREF_MEMREF_H

#include "core/dialects/utils/shapes.h"

extern const struct op_def memref_atomic_rmw_op, memref_generic_atomic_rmw_op;
extern const struct op_def memref_alloc_op, memref_alloca_op, memref_alloca_scope_op,
    memref_alloca_scope_return_op, memref_assume_alignment_op, memref_cast_op, memref_collapse_shape_op,
    memref_copy_op, memref_dealloc_op, memref_dim_op, memref_distinct_objects_op, memref_expand_shape_op,
    memref_extract_aligned_pointer_as_index_op, memref_extract_strided_metadata_op, memref_get_global_op,
    memref_global_op, memref_load_op, memref_memory_space_cast_op, memref_rank_op, memref_realloc_op,
    memref_reinterpret_cast_op, memref_reshape_op, memref_store_op, memref_subview_op, memref_transpose_op,
    memref_view_op;

/* The kinds of atomic_rmw, which affine.parallel shares. Its values are plain i64 attributes. */
extern const struct enum_def memref_atomic_kind;
constexpr int64_t MEMREF_ATOMIC_ASSIGN = 3;
/* Verifies that the atomic kind `chosen` can combine values of `type`. */
[[nodiscard]] bool memref_verify_atomic_kind(struct job *job, const struct op *op, const struct attr *chosen,
                                             const struct type *type);

/* ---- Type inference. A function that returns a type returns null if the layout of `source` does not permit
 * the view. */

/* Whether a memref.cast from `from` to `to` is valid. */
bool memref_are_cast_compatible(struct job *job, const struct type *from, const struct type *to);
/* Whether that cast is valid and cannot fail at run time: no offset or stride is dynamic in `from` and static
 * in `to`. */
bool memref_cast_keeps_layout(struct job *job, const struct type *from, const struct type *to);

/* `dropped` may be null; see slice_get_dropped_dims(). */
const struct type *memref_infer_subview_type(struct job *job, const struct type *source,
                                             const struct slice *slice, const bool *dropped);
const struct type *memref_infer_expanded_type(struct job *job, const struct type *source,
                                              const struct attr *groups, const int64_t *shape, uint32_t rank);
const struct type *memref_infer_collapsed_type(struct job *job, const struct type *source,
                                               const struct attr *groups);
/* The type alone proves that each group is contiguous. */
bool memref_collapse_is_guaranteed(struct job *job, const struct type *source, const struct attr *groups);
/* Dimension i of the result is dimension `permutation[i]` of the source. */
const struct type *memref_infer_transposed_type(struct job *job, const struct type *source,
                                                const int64_t *permutation);

/* Whether `a` and `b` provably view the same elements of one buffer, in the same order. */
bool memref_is_same_view(struct job *job, const struct value *a, const struct value *b);

/* ---- Builders */

/* `sizes` has one value for each dynamic dimension of `type`. An `alignment` of 0 is left out. */
struct value *memref_build_alloc(struct builder *builder, const struct type *type, struct value *const *sizes,
                                 int64_t alignment);
struct value *memref_build_alloca(struct builder *builder, const struct type *type,
                                  struct value *const *sizes, int64_t alignment);
struct op *memref_build_dealloc(struct builder *builder, struct value *buffer);
struct op *memref_build_copy(struct builder *builder, struct value *source, struct value *target);
/* `source` itself if it has that type. */
struct value *memref_build_cast(struct builder *builder, struct value *source, const struct type *type);
/* A null `type` keeps every dimension. */
struct value *memref_build_subview(struct builder *builder, struct value *source, const struct slice *slice,
                                   const struct type *type);
/* `sizes` is as for an allocation. */
struct value *memref_build_view(struct builder *builder, struct value *source, struct value *byte_shift,
                                const struct type *type, struct value *const *sizes);
/* `sizes` and `strides` have one entry for each dimension of `type`. */
struct value *memref_build_reinterpret_cast(struct builder *builder, struct value *source,
                                            const struct type *type, struct fold_result offset,
                                            const struct fold_result *sizes,
                                            const struct fold_result *strides);
struct value *memref_build_reshape(struct builder *builder, struct value *source, struct value *shape,
                                   const struct type *type);
struct value *memref_build_dim(struct builder *builder, struct value *source, struct value *index);
/* `indices` has one value for each dimension. */
struct value *memref_build_load(struct builder *builder, struct value *buffer, struct value *const *indices);
struct op *memref_build_store(struct builder *builder, struct value *value, struct value *buffer,
                              struct value *const *indices);

struct memref_global {
    struct str name;
    const struct attr *visibility; /* a string, or null for public */
    const struct type *type;
    const struct attr *initial_value; /* elements; unit for uninitialized; null for external */
    bool constant;
    int64_t alignment;
};

/* Whether `value` is elements of the shape and element type of `type`. */
bool memref_can_initialize(const struct type *type, const struct attr *value);
/* The caller passes the op to symbol_declare(). */
struct op *memref_build_global(struct builder *builder, const struct memref_global *global);
struct value *memref_build_get_global(struct builder *builder, struct str name, const struct type *type);
/* Its results are the base buffer, the offset, the sizes and the strides. */
struct op *memref_build_extract_strided_metadata(struct builder *builder, struct value *source);
struct value *memref_build_extract_aligned_pointer_as_index(struct builder *builder, struct value *source);

#endif
