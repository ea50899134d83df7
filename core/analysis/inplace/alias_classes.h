/* Classes of tensors that may share a buffer. */
#ifndef BUFD_ANALYSIS_INPLACE_ALIAS_CLASSES_H
#define BUFD_ANALYSIS_INPLACE_ALIAS_CLASSES_H

#include "core/analysis/inplace/conflicts.h"

/* Up to this `size`, the intervals of a class are rebuilt for each query instead of being stored. */
constexpr uint32_t MAX_SMALL_CLASS_SIZE = 16;

/* Storage for the intervals of a small class. */
struct interval_buffer {
    struct class_intervals intervals;
    struct interval nodes[MAX_SMALL_CLASS_SIZE * MAX_INTERVAL_COUNT_PER_USE];
};

struct alias_class *alias_class_create(struct function_analysis *state, struct tensor_info *tensor);

/* The result is valid until the next merge. */
static inline struct alias_class *alias_class_get(struct function_analysis *state, struct tensor_info *tensor)
{
    return tensor->class ? tensor->class : alias_class_create(state, tensor);
}

static inline struct alias_class *use_get_class(struct function_analysis *state, const struct tensor_use *use)
{
    return alias_class_get(state, use_get_tensor(state, use));
}

/* Returns the leader of the class of `tensor`, without creating a class. */
static inline tensor_index alias_class_get_leader(const struct function_analysis *state,
                                                  const struct tensor_info *tensor)
{
    return tensor->class ? tensor->class->leader : tensor_get_index(state, tensor);
}

/* Builds the intervals of `class` unless it has them. It then keeps them up to date. */
const struct class_intervals *alias_class_get_intervals(struct function_analysis *state,
                                                        struct alias_class *class);
/* The same, but the intervals of a small class are built in `buffer`. */
const struct class_intervals *alias_class_get_temporary_intervals(struct function_analysis *state,
                                                                  struct alias_class *class,
                                                                  struct interval_buffer *buffer);
/* Returns a read-only member of `a` or `b`, or 0. */
tensor_index alias_class_select_read_only(const struct function_analysis *state, const struct alias_class *a,
                                          const struct alias_class *b);

/* Adds the write, the free and the pin of `use` to the class of its tensor. `pin` is null if it has none. */
void alias_class_commit_use(struct function_analysis *state, struct tensor_use *use,
                            const struct interval *pin);
/* Adds a pin that does not depend on a decision. */
void alias_class_add_pin(struct function_analysis *state, struct alias_class *class, struct interval pin);
void alias_class_merge(struct function_analysis *state, struct tensor_info *a, struct tensor_info *b);

#endif
