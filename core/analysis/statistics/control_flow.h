/* The traversal of a function for its statistics. */
#ifndef BUFD_ANALYSIS_STATISTICS_CONTROL_FLOW_H
#define BUFD_ANALYSIS_STATISTICS_CONTROL_FLOW_H

#include "core/analysis/statistics/state.h"

/* Records every op of `region`, and sets `state->live` to the bounds over all its exits. */
void statistics_visit_region(struct statistics_state *state, const struct region *region,
                             struct statistic execution_count);

#endif
