/* The counterpart of MLIR's PatternRewriter. A `canonicalize` callback changes the IR through it, so that
 * affected ops return to the worklist. Ops created with `builder` are added automatically. */
#ifndef BUFD_IR_REWRITER_H
#define BUFD_IR_REWRITER_H

#include "core/ir/builder.h"

struct rewriter {
    struct builder builder; /* inserts before the op being canonicalized */
    /* Allocated in `job.lists`, since scratch memory is released after each callback. An op that is expensive
     * to canonicalize is deferred until `worklist` is empty, so that many small changes revisit it only
     * once. */
    op_vec worklist, deferred_worklist;
    VEC(bool) is_in_worklist; /* by op id */
};

/* Does nothing if `op` is null or already in a worklist. */
void rewriter_add_to_worklist(struct rewriter *rewriter, struct op *op);
/* After changing an op in place: revisits it and its users. */
void rewriter_notify_modified(struct rewriter *rewriter, struct op *op);
void rewriter_set_operand(struct rewriter *rewriter, struct operand *operand, struct value *value);
void rewriter_replace_uses(struct rewriter *rewriter, struct value *old, struct value *replacement);

/* These return true, for `return rewriter_replace(...)`. */
bool rewriter_erase(struct rewriter *rewriter, struct op *op);
bool rewriter_replace(struct rewriter *rewriter, struct op *op, struct value *replacement);
bool rewriter_replace_all(struct rewriter *rewriter, struct op *op, struct value *const *replacements);

#endif
