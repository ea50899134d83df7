/* The `canonicalize` callbacks of the bufferization dialect. */
#ifndef BUFD_DIALECTS_BUFFERIZATION_SIMPLIFY_H
#define BUFD_DIALECTS_BUFFERIZATION_SIMPLIFY_H

#include "core/ir/rewriter.h"

bool simplify_to_tensor(struct rewriter *rewriter, struct op *op);
bool simplify_to_buffer(struct rewriter *rewriter, struct op *op);
bool simplify_alloc_tensor(struct rewriter *rewriter, struct op *op);
bool simplify_clone(struct rewriter *rewriter, struct op *op);
/* Applies only the folds that need no alias analysis; see buffer-deallocation-simplification for the others.
 */
bool simplify_dealloc(struct rewriter *rewriter, struct op *op);

#endif
