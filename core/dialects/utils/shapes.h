/* Utilities that the tensor and memref ops share: slices, reshapes and dynamic sizes.
 *
 * A reshape's `groups` is its "reassociation" attribute, such as [[0, 1], [2]]: for each dimension of the
 * collapsed type, the corresponding range of expanded dimensions. */
#ifndef BUFD_DIALECTS_UTILS_SHAPES_H
#define BUFD_DIALECTS_UTILS_SHAPES_H

#include "core/ir/builder.h"
#include "core/ir/shape_interface.h"

/* The constants of a list, with DYNAMIC for its values; in the scratch arena. */
int64_t *fold_results_get_static_values(struct job *job, const struct fold_result *list, uint32_t count);
/* Offsets 0 and strides 1; in the scratch arena. */
struct slice slice_from_sizes(struct job *job, struct fold_result *sizes, uint32_t rank);
/* For extract_slice, insert_slice, parallel_insert_slice and subview: for each dimension of the sliced value,
 * whether the rank-reduced type drops it. In the scratch arena. */
bool *slice_get_dropped_dims(struct job *job, const struct op *op);

const struct attr *reshape_make_reassociation(struct job *job, const uint32_t *group_sizes,
                                              uint32_t group_count);
struct range reshape_get_group(const struct attr *groups, uint32_t index);
/* In the scratch arena. */
int64_t *reshape_get_collapsed_shape(struct job *job, const struct type *expanded, const struct attr *groups);
/* The result's sizes, for either expand_shape; in the scratch arena. */
struct fold_result *expand_shape_get_sizes(struct job *job, const struct op *op);

/* The sizes of a ranked `type` whose dynamic ones are the operands from `first_operand` on, as for
 * tensor.empty and memref.alloc. In the scratch arena. */
struct fold_result *op_get_result_sizes(struct job *job, const struct op *op, uint32_t first_operand);

/* These take a ranked tensor or memref, and build a `dim` op only for a size that is not already available as
 * a constant or a value. */
struct fold_result shaped_build_size(struct builder *builder, struct value *shaped, uint32_t dim);
/* Every size, or only the dynamic ones; in the scratch arena. */
struct fold_result *shaped_build_sizes(struct builder *builder, struct value *shaped);
value_vec shaped_build_dynamic_sizes(struct builder *builder, struct value *shaped);

#endif
