/* The tensor dialect. Operands and attributes are named and ordered as in MLIR. Builders return the result.
 */
#ifndef BUFD_DIALECTS_TENSOR_TENSOR_H
#define BUFD_DIALECTS_TENSOR_TENSOR_H

#include "core/dialects/utils/shapes.h"

extern const struct op_def tensor_bitcast_op, tensor_cast_op, tensor_collapse_shape_op, tensor_concat_op,
    tensor_dim_op, tensor_empty_op, tensor_expand_shape_op, tensor_extract_op, tensor_extract_slice_op,
    tensor_from_elements_op, tensor_gather_op, tensor_generate_op, tensor_insert_op, tensor_insert_slice_op,
    tensor_pad_op, tensor_parallel_insert_slice_op, tensor_rank_op, tensor_reshape_op, tensor_scatter_op,
    tensor_splat_op, tensor_yield_op;

bool tensor_are_cast_compatible(const struct type *from, const struct type *to);
/* `dropped` may be null; see slice_get_dropped_dims(). */
const struct type *tensor_infer_slice_type(struct job *job, const struct type *source,
                                           const struct slice *slice, const bool *dropped);

/* One for each dimension; in the scratch arena. */
struct fold_result *tensor_pad_get_low(struct job *job, const struct op *pad);
struct fold_result *tensor_pad_get_high(struct job *job, const struct op *pad);
/* The value that the body of `pad` yields, if it is a constant or is defined outside the body; otherwise
 * null. A constant may be defined inside the body. */
struct value *tensor_pad_get_constant_value(const struct op *pad);

/* `sizes` has one value for each dynamic dimension of `type`. */
struct value *tensor_build_empty(struct builder *builder, const struct type *type,
                                 struct value *const *sizes);
struct value *tensor_build_dim(struct builder *builder, struct value *source, struct value *index);
/* `source` itself if it has that type. */
struct value *tensor_build_cast(struct builder *builder, struct value *source, const struct type *type);
/* A null `type` keeps every dimension. */
struct value *tensor_build_extract_slice(struct builder *builder, struct value *source,
                                         const struct slice *slice, const struct type *type);
struct value *tensor_build_insert_slice(struct builder *builder, struct value *source, struct value *dest,
                                        const struct slice *slice);
/* `sizes` has one entry for each dimension of the result. */
struct value *tensor_build_expand_shape(struct builder *builder, struct value *source,
                                        const struct attr *groups, const struct fold_result *sizes,
                                        uint32_t rank);
struct value *tensor_build_collapse_shape(struct builder *builder, struct value *source,
                                          const struct attr *groups);

#endif
