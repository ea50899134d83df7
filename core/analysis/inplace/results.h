/* The results that outlive the analysis of a function. */
#ifndef BUFD_ANALYSIS_INPLACE_RESULTS_H
#define BUFD_ANALYSIS_INPLACE_RESULTS_H

#include "core/analysis/inplace/function_analysis.h"

/* Stores the function's decisions and copies in `state->analysis`, and adds them to the report. */
void results_record(struct function_analysis *state);
void results_report_summaries(const struct inplace *analysis);
/* These emit an error and return false. */
bool report_required_use_error(struct function_analysis *state, const struct tensor_use *use);
bool report_loop_yield_error(struct function_analysis *state, const struct tensor_use *use);

#endif
