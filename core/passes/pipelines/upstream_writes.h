/* Which buffers the `upstream` pipeline really writes. Its in-place analysis lets a call return its operand,
 * but deallocation then clones that result, so later writes never reach the operand. */
#ifndef BUFD_PASSES_PIPELINES_UPSTREAM_WRITES_H
#define BUFD_PASSES_PIPELINES_UPSTREAM_WRITES_H

#include "core/analysis/inplace/inplace.h"

/* In the scratch arena. `analysis` has the options of `upstream`. */
struct upstream_writes *upstream_writes_create(struct job *job, struct op *module,
                                               const struct inplace *analysis);
/* False if only a clone of `tensor` is written. True for a destination that the program names explicitly. */
bool upstream_may_write(struct upstream_writes *writes, const struct value *tensor);
/* Whether the function returns `result`, and a caller may use it as a destination that must be in place. */
bool upstream_caller_may_require_write(struct upstream_writes *writes, const struct value *result);
/* Whether `result`, of a call, is written while it may be the memref of a writable to_tensor. */
bool upstream_writes_clone_of_memory(struct upstream_writes *writes, const struct value *result);

/* The copies of `analysis` by the address of their operand or result, in the scratch arena. */
struct map index_tensor_copies(struct job *job, const struct inplace *analysis);

enum write_prediction { WRITE_NEVER, WRITE_ALWAYS, WRITE_UNKNOWN };

/* Whether `upstream` writes a tensor argument of a function, if its uses tell that without the analysis. The
 * module must have no op models. */
enum write_prediction upstream_predict_write(struct job *job, const struct value *argument);

#endif
