/* Asynchronous regions and parallel loops. */
#ifndef BUFD_ANALYSIS_INPLACE_CONCURRENCY_H
#define BUFD_ANALYSIS_INPLACE_CONCURRENCY_H

#include "core/analysis/inplace/function_analysis.h"
#include "core/ir/effects.h"

/* False only if no asynchronous region contains or receives a use of `info`. */
static inline bool concurrency_may_be_asynchronous(const struct op_info *info)
{
    return info->block_info->async_ancestor || !info->is_known ||
           (info->op->region_count && op_runs_regions_asynchronously(info->op));
}

/* Records the uses of `info` that an asynchronous region contains or receives, and those that a memref pins.
 */
void concurrency_record_uses(struct function_analysis *state, const struct op_info *info);
/* Whether a tensor that is defined in `loop` is still pinned after it. Call it after the regions are
 * numbered. */
bool concurrency_pins_outlive_loop(struct function_analysis *state, const struct op_info *loop);
/* Pins the buffer of each recorded use until its region is known to have completed. */
void concurrency_add_pins(struct function_analysis *state);
/* Sets CLASS_HAS_OVERLAPPING_TILES on a shared output unless each of its tiles belongs to one iteration. */
void concurrency_check_shared_output(struct function_analysis *state, struct tensor_info *argument);
/* Returns the class flags that `write`, which is in a parallel region, causes if it is in place. */
unsigned concurrency_get_write_flags(const struct function_analysis *state, const struct tensor_use *write);

#endif
