/* Tensors whose buffer is a global or a memref. */
#ifndef BUFD_ANALYSIS_INPLACE_MEMORY_BACKED_H
#define BUFD_ANALYSIS_INPLACE_MEMORY_BACKED_H

#include "core/analysis/inplace/function_analysis.h"

void memory_backed_add_tensor(struct function_analysis *state, struct memory_backed_tensor backed);
void memory_backed_add_protective_copies(struct function_analysis *state);
/* Whether `tensor` may alias the result of a writable to_tensor. */
bool memory_backed_is_writable_memref(struct function_analysis *state, struct tensor_info *tensor);

#endif
