/* The allocations, frees and copies of a single op. */
#ifndef BUFD_ANALYSIS_STATISTICS_OPS_H
#define BUFD_ANALYSIS_STATISTICS_OPS_H

#include "core/analysis/statistics/state.h"

extern const struct allocation UNKNOWN_ALLOCATION;

const struct allocation *statistics_get_allocation(const struct statistics_state *state,
                                                   const struct value *buffer);
const struct allocation *statistics_create_allocation(struct statistics_state *state, struct allocation key);
/* Merges `other` into `*slot`, and returns whether a known size became unknown. */
bool statistics_join_allocation(struct statistics_state *state, const struct allocation **slot,
                                const struct allocation *other);
/* Rewrites the formula of `statistic`, over the inputs of the callee of `call`, in terms of the caller. */
void statistics_translate_to_caller(const struct statistics_state *state, const struct op *call,
                                    struct statistic *statistic);
/* Records `op` without its regions. `execution_count` is per call of its function. */
void statistics_record_op(struct statistics_state *state, const struct op *op,
                          struct statistic execution_count);

#endif
