/* The definition, extent and reads of each tensor. */
#ifndef BUFD_ANALYSIS_INPLACE_TENSORS_H
#define BUFD_ANALYSIS_INPLACE_TENSORS_H

#include "core/analysis/inplace/function_analysis.h"

/* `value` must be a tensor. A tensor that is used before its definition, as across a back edge, has the
 * conservative facts that this sets. */
static inline struct tensor_info *tensor_get_or_create(struct function_analysis *state, struct value *value)
{
    tensor_index index = state->analysis->tensor_numbers[value->id] - state->tensor_number_offset;
    struct tensor_info *tensor = get_tensor(state, index);
    if (!tensor->value) {
        tensor->value = value;
        tensor->definition = tensor->extent = tensor->equivalent = index;
    }
    return tensor;
}

void tensor_set_read_only(struct tensor_info *tensor, unsigned class_flags);
/* These two derive the contents and the extent of `tensor` from its sources. */
void tensor_define_argument(struct function_analysis *state, struct tensor_info *tensor, uint32_t point,
                            bool is_whole);
void tensor_define_result(struct function_analysis *state, struct tensor_info *tensor,
                          const struct op_info *info);
void tensor_join_group(struct function_analysis *state, struct tensor_info *tensor,
                       struct tensor_info *first);
/* Returns another value of the op of `tensor` that it may alias regardless of decisions, or `tensor`. */
struct tensor_info *tensor_get_group_leader(const struct function_analysis *state,
                                            struct tensor_info *tensor);
/* Marks the sources of `tensor`, which is read, as read, transitively. */
void tensor_propagate_read(struct function_analysis *state, struct tensor_info *tensor);

/* Marks `use` and its tensor as read. Returns the tensor if its sources must be marked too, or null. */
static inline struct tensor_info *use_mark_read(const struct function_analysis *state, struct tensor_use *use)
{
    struct tensor_info *tensor = use_get_tensor(state, use);
    bool was_read = tensor->is_read;
    use->reads = tensor->is_read = true;
    return !was_read && (tensor->has_unwritten_source || tensor->forwards_init) ? tensor : nullptr;
}

#endif
