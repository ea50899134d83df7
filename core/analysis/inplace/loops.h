/* Loop-carried tensors. */
#ifndef BUFD_ANALYSIS_INPLACE_LOOPS_H
#define BUFD_ANALYSIS_INPLACE_LOOPS_H

#include "core/analysis/inplace/function_analysis.h"

/* The values that are tied to one loop-carried index. Each may be null. */
struct iter_arg {
    struct tensor_info *argument; /* of the region that contains the terminator */
    struct tensor_use *init_use;
    struct tensor_info *result;
};

/* Returns the loop op whose region `info` terminates, or null. */
struct op_info *loops_get_terminated_loop(const struct op_info *info);
struct iter_arg loops_get_iter_arg(const struct function_analysis *state, const struct tensor_use *yielded);
/* Sets `equivalent` of each tensor. Returns the first yield that is not equivalent to its iter_arg, or
 * null. */
[[nodiscard]] const struct tensor_use *loops_compute_equivalence(struct function_analysis *state);
void loops_add_protective_copies(struct function_analysis *state);

#endif
