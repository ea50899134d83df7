/* Classifies ops on tensors by their buffer models, so that a pass treats an op model like the built-in op
 * with the same behaviour. Each `op` may be null. */
#ifndef BUFD_PASSES_UTILS_OP_CLASSES_H
#define BUFD_PASSES_UTILS_OP_CLASSES_H

#include "core/ir/buffer_model.h"

/* `op` has no effects, and its only result is a slice, reshape or cast of operand 0, its only tensor operand.
 */
bool op_is_tensor_view(const struct op *op);
/* A tensor view whose result is the slice that op_get_slice() describes, as for tensor.extract_slice. */
bool op_is_slice_extraction(const struct op *op);
/* `op` writes the tensor operand 0 into a slice of operand 1 and has no other effect, as tensor.insert_slice
 * and tensor.parallel_insert_slice do. Only the parallel form has no result. */
bool op_is_slice_insertion(const struct op *op);
/* False only if the job has no op for which op_is_slice_insertion() is true. */
bool job_may_contain_slice_insertion(const struct job *job);
/* `op` only creates a tensor with undefined contents, and a tensor.empty can replace it. */
bool op_is_empty_tensor(const struct op *op);

/* The behaviour that the buffer model declares for `operand`. It is zero, the conservative value, if the
 * model has none or computes it for each op. */
struct operand_behaviour operand_get_declared_behaviour(const struct operand *operand);

#endif
