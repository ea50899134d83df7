/* Simplifications for the region-branch ops of any dialect. */
#ifndef BUFD_DIALECTS_SCF_FORWARDING_H
#define BUFD_DIALECTS_SCF_FORWARDING_H

#include "core/ir/rewriter.h"

/* Removes the results and block arguments of a region-branch op that are invariant, duplicate or dead, and
 * moves tensor casts out of its regions. Returns whether it changed the op. */
bool simplify_forwarding(struct rewriter *rewriter, struct op *op);

/* Calls op_erase_operands(), and adds the ops that define the erased operands to the worklist. */
void erase_operands_and_notify(struct rewriter *rewriter, struct op *op, const bool *erased);

/* Moves all ops of `block` except its terminator before `op`. `arguments` replace the block arguments. */
void inline_block(struct rewriter *rewriter, struct op *op, struct block *block,
                  struct value *const *arguments);
/* Inlines `block`, and replaces `op` by the terminator's operands. If `block` is null, only erases `op`.
 * Returns true. */
bool replace_with_block(struct rewriter *rewriter, struct op *op, struct block *block,
                        struct value *const *arguments);
/* Replaces a loop with no iterations by its inits. Returns true. */
bool replace_with_inits(struct rewriter *rewriter, struct op *loop);
/* Inlines a for-like op with one iteration, whose induction variable is `start`. Returns true. */
bool replace_with_iteration(struct rewriter *rewriter, struct op *loop, struct value *start);
/* For an op with the regions of scf.if: removes an else block that does nothing. */
bool erase_empty_else(struct rewriter *rewriter, struct op *op);

#endif
