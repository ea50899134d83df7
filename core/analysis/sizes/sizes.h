/* The sizes of tensors and memrefs, and the values of integers, as expressions over the inputs of their
 * function: the dynamic dimensions of its arguments, and its integer arguments. What cannot be computed from
 * those is a SIZE_UNKNOWN atom, so two sizes that come from one loaded value still compare equal. An
 * expression mentions only values that dominate the value that it describes.
 *
 * The analysis assumes what the lowering does: the operands of a structured op or a copy agree in shape, and
 * arithmetic on sizes does not wrap. It follows values that are created after it has run, except for the
 * arguments and results of new control flow and calls, which are unknown. */
#ifndef BUFD_ANALYSIS_SIZES_SIZES_H
#define BUFD_ANALYSIS_SIZES_SIZES_H

#include "core/analysis/sizes/expr.h"
#include "core/ir/slice.h"

struct size_analysis;

/* The analysis of the functions in `root`, cached as ANALYSIS_SIZES. It walks nothing if the job has no
 * dynamic shape. Not for use inside the `compute` of another cached analysis. */
struct size_analysis *analysis_get_sizes(struct job *job, struct op *root);
/* An analysis in `job->lists` that holds only for executions that run to completion: it also uses the shape
 * constraints that follow an assertion or a call. It is for statistics, not for transformations. */
struct size_analysis *size_analysis_create_for_complete_runs(struct job *job, struct op *root);

/* Dimension `dim` of a ranked tensor or memref. Never null. */
const struct size_expr *size_get_dim(struct size_analysis *sizes, const struct value *shaped, uint32_t dim);
/* The signed value of an index or integer. Never null. */
const struct size_expr *size_get_integer(struct size_analysis *sizes, const struct value *integer);
const struct size_expr *size_get_fold_result(struct size_analysis *sizes, struct fold_result index);
/* The bytes of all elements of a tensor or memref. A dimension that may be negative where the value is not
 * computed counts as max(dimension, 0). Null if the type is unranked or its element size is unknown. */
const struct size_expr *size_get_bytes(struct size_analysis *sizes, const struct value *shaped);
/* Whether both are ranked, with the same rank and provably equal dimensions. */
bool size_have_equal_shapes(struct size_analysis *sizes, const struct value *a, const struct value *b);
/* How often the body of a counted loop of scf or affine runs; null for any other op. */
const struct size_expr *size_get_trip_count(struct size_analysis *sizes, const struct op *loop);
/* Rewrites `expr`, over the inputs of the callee of `call`, in terms of the caller. Null if `expr` is not
 * known on entry to the callee. */
const struct size_expr *size_translate_to_caller(struct size_analysis *sizes, const struct op *call,
                                                 const struct size_expr *expr);

#endif
