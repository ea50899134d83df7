/* How the result of an op on tensors or memrefs derives its sizes from the operands. The folds that the
 * tensor and memref dialects share query this interface, so they depend on neither dialect. */
#ifndef BUFD_IR_SHAPE_INTERFACE_H
#define BUFD_IR_SHAPE_INTERFACE_H

#include "core/ir/slice.h"

/* The source is operand 0 in each case. */
enum shape_op_kind : uint8_t {
    SHAPE_OP_OTHER,
    SHAPE_OP_CAST,
    SHAPE_OP_DIM,
    SHAPE_OP_EXPAND,
    SHAPE_OP_COLLAPSE,
    SHAPE_OP_EXTRACT_SLICE,
};

/* Every callback may be null, unless `kind` requires it. */
struct shape_interface {
    enum shape_op_kind kind;
    /* The sizes of result 0, in the scratch arena, or null if the operands do not determine them. */
    struct fold_result *(*get_result_sizes)(struct job *job, const struct op *op);
    /* The operand that has the same sizes as `result`, or null. */
    struct value *(*get_shape_source)(const struct value *result);
    /* For a structured op: the map from its loops to the indices of each operand, in the scratch arena. */
    const struct affine_map *const *(*get_indexing_maps)(struct job *job, const struct op *op);
    /* Required by SHAPE_OP_CAST: whether a cast from `source` to `target` is valid. */
    bool (*are_cast_compatible)(struct job *job, const struct type *source, const struct type *target);
    /* Required by a SHAPE_OP_CAST on memrefs: whether every `source` buffer has the layout of `target`. */
    bool (*cast_keeps_layout)(struct job *job, const struct type *source, const struct type *target);
    /* For a rank-reducing SHAPE_OP_EXTRACT_SLICE whose sizes alone are ambiguous: a mask of the dropped
     * dimensions, in the scratch arena, or null. */
    bool *(*get_dropped_dims)(struct job *job, const struct op *op);
};

/* `op` may be null. */
static inline bool op_has_shape_kind(const struct op *op, enum shape_op_kind kind)
{
    return op && op->def->shape && op->def->shape->kind == kind;
}

#endif
