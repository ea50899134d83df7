/* The heuristics that order the in-place decisions. */
#ifndef BUFD_ANALYSIS_INPLACE_DECISION_ORDER_H
#define BUFD_ANALYSIS_INPLACE_DECISION_ORDER_H

#include "core/analysis/inplace/function_analysis.h"

/* Returns the indices of all ops of the function, in the order of the configured heuristic. */
index_vec compute_decision_order(struct function_analysis *state);

#endif
