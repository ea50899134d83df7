/* Adds arguments through which callers pass memory to a function. */
#ifndef BUFD_PASSES_MEMORY_ADDED_ARGUMENTS_H
#define BUFD_PASSES_MEMORY_ADDED_ARGUMENTS_H

#include "core/passes/utils/size_builder.h"

/* A one-dimensional memref of i8. `size` may be DYNAMIC, and `space` null. */
const struct type *type_get_byte_buffer(struct job *job, int64_t size, const struct attr *space);

/* Updates the type and the `arg_attrs` of `function`, after arguments were added to its entry block.
 * `added_attrs` has a dictionary or null for each of those, or is null. */
void function_update_inputs(struct job *job, struct op *function, const struct attr *const *added_attrs);
/* Appends a workspace of type `type` to the arguments of `function`, and records it for the report. */
struct value *function_append_workspace(struct job *job, struct op *function, const struct type *type);
void call_append_operands(struct job *job, struct op *call, struct value *const *operands, uint32_t count);

/* Builds sizes that are expressions over the inputs of the callee, before `call` and from its operands. */
struct size_builder size_builder_at_call(struct job *job, struct op *call);

#endif
