/* The in-place decision for each tensor operand. */
#ifndef BUFD_ANALYSIS_INPLACE_DECISIONS_H
#define BUFD_ANALYSIS_INPLACE_DECISIONS_H

#include "core/analysis/inplace/function_analysis.h"

/* Decides every tensor operand. Returns the first use that must be in place but cannot be, or null. */
[[nodiscard]] const struct tensor_use *decide_operands(struct function_analysis *state);

#endif
