/* Predicts the layout that bufferization gives a destination, to tell which reshapes of it are views. */
#ifndef BUFD_PASSES_TENSOR_DESTINATION_LAYOUTS_H
#define BUFD_PASSES_TENSOR_DESTINATION_LAYOUTS_H

#include "core/passes/utils/aliasing_operand.h"

struct layout_predictor {
    struct job *job;
    const struct alias_chains *chains;
    bool has_strided_arguments;
    const struct type **predicted_types; /* by value id, for the tensors that `chains` covers */
};

/* Whether the inverses of `reshapes`, applied in order, are views of `destination`, or of the slice of it
 * that `insertion` writes unless that is null. A collapse is a view only if its dimensions are contiguous. */
bool layout_can_invert_reshapes(const struct layout_predictor *predictor, op_vec reshapes,
                                struct value *destination, const struct op *insertion);
/* `reshape` is a tensor.expand_shape or tensor.collapse_shape with static shapes. */
struct value *build_inverse_reshape(struct builder *builder, const struct op *reshape, struct value *tensor);

#endif
