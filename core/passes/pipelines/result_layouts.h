/* Predicts from the in-place analysis which layout bufferization will infer for a function's result, in the
 * common cases.
 */
#ifndef BUFD_PASSES_PIPELINES_RESULT_LAYOUTS_H
#define BUFD_PASSES_PIPELINES_RESULT_LAYOUTS_H

#include "core/analysis/inplace/inplace.h"

/* Where several buffers merge, the layout with the greatest value applies. */
enum result_layout { RESULT_CONTIGUOUS, RESULT_FULLY_DYNAMIC, RESULT_UNKNOWN };

struct layout_inference;

/* In the scratch arena. All queries on one instance together take linear time. If `analysis` is null, a
 * layout is known only if it is the same under all in-place decisions. */
struct layout_inference *layout_inference_create(struct job *job, struct op *module,
                                                 const struct inplace *analysis);
enum result_layout infer_result_layout(struct layout_inference *inference, const struct op *function,
                                       uint32_t result);

#endif
