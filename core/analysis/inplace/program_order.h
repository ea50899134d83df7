/* The numbering of a function's ops and blocks. */
#ifndef BUFD_ANALYSIS_INPLACE_PROGRAM_ORDER_H
#define BUFD_ANALYSIS_INPLACE_PROGRAM_ORDER_H

#include "core/analysis/inplace/function_analysis.h"

void program_order_build(struct function_analysis *state);

#endif
