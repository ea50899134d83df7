/* Declarations that the files of the memref dialect share. */
#ifndef BUFD_DIALECTS_MEMREF_CALLBACKS_H
#define BUFD_DIALECTS_MEMREF_CALLBACKS_H

#include "core/dialects/memref/memref.h"
#include "core/dialects/utils/rules.h"

constexpr uint32_t RANKED_MEMREF = TYPES_IN_RANKED_MEMREF;
constexpr uint32_t ANY_MEMREF = TYPES_IN_MEMREF;

/* The results of extract_strided_metadata. The strides follow the sizes. */
enum { METADATA_BASE, METADATA_OFFSET, METADATA_SIZES };

extern const struct op_def *const memref_allocation_ops[], *const memref_access_ops[],
                                                               *const memref_view_ops[];

[[nodiscard]] bool memref_verify_same_space(struct job *job, const struct op *op);

bool memref_simplify_allocation(struct rewriter *rewriter, struct op *op);
bool memref_simplify_copy(struct rewriter *rewriter, struct op *op);
bool memref_simplify_dim(struct rewriter *rewriter, struct op *op);
bool memref_simplify_metadata(struct rewriter *rewriter, struct op *op);
bool memref_simplify_reinterpret_cast(struct rewriter *rewriter, struct op *op);
bool memref_simplify_subview(struct rewriter *rewriter, struct op *op);
bool memref_simplify_transpose(struct rewriter *rewriter, struct op *op);
/* Folds a memref.cast into an op that depends only on its operand's base allocation. */
bool memref_simplify_any_cast(struct rewriter *rewriter, struct op *op);

#endif
