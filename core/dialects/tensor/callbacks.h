/* The verifiers and canonicalizers that the op definitions of the tensor dialect refer to. */
#ifndef BUFD_DIALECTS_TENSOR_CALLBACKS_H
#define BUFD_DIALECTS_TENSOR_CALLBACKS_H

#include "core/dialects/tensor/tensor.h"
#include "core/dialects/utils/rules.h"

[[nodiscard]] bool tensor_verify_bitcast(struct job *job, const struct op *op);
[[nodiscard]] bool tensor_verify_cast(struct job *job, const struct op *op);
[[nodiscard]] bool tensor_verify_concat(struct job *job, const struct op *op);
[[nodiscard]] bool tensor_verify_empty(struct job *job, const struct op *op);
[[nodiscard]] bool tensor_verify_extract_slice(struct job *job, const struct op *op);
[[nodiscard]] bool tensor_verify_from_elements(struct job *job, const struct op *op);
[[nodiscard]] bool tensor_verify_gather(struct job *job, const struct op *op);
[[nodiscard]] bool tensor_verify_generate(struct job *job, const struct op *op);
[[nodiscard]] bool tensor_verify_insert_slice(struct job *job, const struct op *op);
[[nodiscard]] bool tensor_verify_pad(struct job *job, const struct op *op);
[[nodiscard]] bool tensor_verify_scatter(struct job *job, const struct op *op);
[[nodiscard]] bool tensor_verify_splat(struct job *job, const struct op *op);

bool tensor_simplify_dim(struct rewriter *rewriter, struct op *op);
bool tensor_simplify_extract(struct rewriter *rewriter, struct op *op);
bool tensor_simplify_extract_slice(struct rewriter *rewriter, struct op *op);
bool tensor_simplify_insert_slice(struct rewriter *rewriter, struct op *op);

#endif
