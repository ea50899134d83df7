/* Function summaries. */
#ifndef BUFD_ANALYSIS_INPLACE_SUMMARY_H
#define BUFD_ANALYSIS_INPLACE_SUMMARY_H

#include "core/analysis/inplace/function_analysis.h"

/* Initializes `summary` to that of a function without effects. */
void summary_init(struct inplace *analysis, struct call_summary *summary, const struct op *function);
/* Assumes every access and aliasing. With `owns_results`, the function follows the calling convention, so
 * callers may write its results. */
void summary_set_conservative(struct call_summary *summary, const struct op *function, bool owns_results);
/* Adds the effects of the analysed function to `summary`. Returns whether that changed it. */
bool summary_update(struct function_analysis *state, struct call_summary *summary);
/* Returns the summary of a function or of a call's callee, or null if that is not under the root. */
struct call_summary *summary_lookup(const struct inplace *analysis, const struct op *op);
bool argument_is_read_only(const struct op *function, uint32_t argument);

#endif
