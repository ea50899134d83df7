/* Slices of tensors, in a form in which they can be proved equal or disjoint. */
#ifndef BUFD_ANALYSIS_INPLACE_SUBSETS_H
#define BUFD_ANALYSIS_INPLACE_SUBSETS_H

#include "core/analysis/inplace/function_analysis.h"

/* Marks the uses of an op that extracts or inserts, and finds its slice. */
void subset_describe_op(struct function_analysis *state, struct op_info *info);
/* Returns the innermost subset that contains both `a` and `b`, or 0. Either may be 0. */
subset_index subset_find_common_ancestor(struct function_analysis *state, subset_index a, subset_index b);

/* Slice operands can differ between loop iterations, so these two proofs use only values that are defined
 * before the point `invariant_before`. */
bool subset_contains(struct function_analysis *state, subset_index outer, subset_index inner,
                     uint32_t invariant_before);
bool subsets_are_disjoint(struct function_analysis *state, subset_index a, subset_index b,
                          uint32_t invariant_before);

#endif
