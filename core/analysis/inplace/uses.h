/* The accesses and alias edges of each op's tensor operands. */
#ifndef BUFD_ANALYSIS_INPLACE_USES_H
#define BUFD_ANALYSIS_INPLACE_USES_H

#include "core/analysis/inplace/function_analysis.h"

/* Call these in order for each op: before its regions, at the start of each of its blocks, and after its
 * regions. */
void uses_describe_operands(struct function_analysis *state, struct op_info *info, bool has_memref_operand);
void uses_describe_arguments(struct function_analysis *state, const struct block_info *block_info);
void uses_describe_results(struct function_analysis *state, struct op_info *info);

#endif
