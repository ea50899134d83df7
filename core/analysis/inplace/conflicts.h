/* Queries for read-after-write conflicts. */
#ifndef BUFD_ANALYSIS_INPLACE_CONFLICTS_H
#define BUFD_ANALYSIS_INPLACE_CONFLICTS_H

#include "core/analysis/inplace/function_analysis.h"

/* Each gap splits the interval of a read in two. */
constexpr uint32_t MAX_GAP_COUNT = 8;
/* The intervals of a read, two for a write, two for a free, and one for a pin. */
constexpr uint32_t MAX_INTERVAL_COUNT_PER_USE = MAX_GAP_COUNT + 1 + 2 + 2 + 1;

/* Whether `use` needs the contents of its tensor, or needs its buffer while some op may free it. */
static inline bool use_has_read_intervals(const struct function_analysis *state, const struct tensor_use *use)
{
    return (use->reads && use_get_tensor(state, use)->definition) || use->frees ||
           (use->writes && state->has_free);
}

/* A free needs its buffer to be allocated, even if the contents are undefined. */
static inline tensor_index use_get_expected_definition(const struct function_analysis *state,
                                                       const struct tensor_use *read)
{
    tensor_index definition = use_get_tensor(state, read)->definition;
    return definition ? definition : read->tensor;
}

/* Returns the points at which a write could conflict with `read`, including the gaps. */
static inline struct point_range use_get_read_range(const struct function_analysis *state,
                                                    const struct tensor_use *read)
{
    uint32_t first = get_tensor(state, use_get_expected_definition(state, read))->point;
    const struct loop_info *loop = find_outermost_loop_after(read->owner->block_info->loop, first);
    uint32_t last = loop ? loop->end : read->owner->end;
    return (struct point_range){first > last ? 0 : first, last};
}

/* `write` writes at both ends of the result. An op writes at its `end` point. The interval of a nested read
 * extends that far only if the op is a loop, so any other op with regions also writes at its `begin` point.
 */
static inline struct point_range use_get_write_range(const struct tensor_use *write)
{
    const struct op_info *info = write->owner;
    return (struct point_range){info->is_repetitive ? info->end : info->begin, info->end};
}

void conflicts_add_read(const struct function_analysis *state, struct interval_allocator *allocator,
                        struct interval_tree *set, const struct tensor_use *read);
void conflicts_add_write(struct interval_allocator *allocator, struct interval_tree *set,
                         const struct tensor_use *write);
/* Sets the pair limit for a query whose smaller side has about `size` intervals. */
void conflicts_begin_query(struct function_analysis *state, uint32_t size);
/* These return true and fill `found` if a write conflicts with a read or a pin. */
bool conflicts_find_between(struct function_analysis *state, struct interval_tree reads,
                            struct interval_tree writes, struct out_of_place_reason *found);
bool conflicts_find_for_write(struct function_analysis *state, struct interval_tree reads,
                              const struct tensor_use *write, struct out_of_place_reason *found);
bool conflicts_find_for_pin(struct function_analysis *state, const struct interval *pin,
                            struct interval_tree writes, struct out_of_place_reason *found);

#endif
