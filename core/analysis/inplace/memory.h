/* Writes to globals and memrefs, and pins on the buffers that memrefs expose. */
#ifndef BUFD_ANALYSIS_INPLACE_MEMORY_H
#define BUFD_ANALYSIS_INPLACE_MEMORY_H

#include "core/analysis/inplace/function_analysis.h"

/* Records which globals and memrefs the op may write. `callee` is null unless it is a call with a summary. */
void memory_record_writes(struct function_analysis *state, struct op_info *info, enum memory_binding binding,
                          const struct call_summary *callee);
/* Returns the interval in which `use` pins its buffer. Sets `escapes` if the pin outlives the function. */
struct interval memory_get_pin_interval(struct function_analysis *state, const struct tensor_use *use,
                                        bool *escapes);
/* Returns a pin from `start` to the end of the function, which covers later iterations of every enclosing
 * loop. */
struct interval memory_get_unbounded_pin(const struct function_analysis *state, const struct tensor_use *use,
                                         const struct op_info *start);
/* Whether the op may write, free or store this memref operand. */
bool memory_is_changed_by(const struct operand *operand);

/* Whether `op` has unknown effects and a result of an opaque type, which may represent asynchronous work. */
bool op_may_return_token(const struct op *op);

#endif
