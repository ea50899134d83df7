/* Confines a pass to the ops that its pipeline anchor, such as `func.func(...)`, selects. */
#ifndef BUFD_PASSES_ANCHOR_SCOPE_H
#define BUFD_PASSES_ANCHOR_SCOPE_H

#include "core/ir/ir.h"

/* Which of the ops directly in a module a pass may change. */
enum pass_anchor {
    ANCHOR_MODULE,   /* all */
    ANCHOR_FUNCTION, /* func.func */
    ANCHOR_ANY,      /* those that are isolated from above */
    ANCHOR_NONE,     /* none: the pipeline nests an anchor under func.func */
};

struct detached_op {
    struct op *op, *next;
};

/* A pass sizes its tables by the whole job, so one run per function would take quadratic time. It runs once
 * on the module instead, while the ops that its anchor excludes are detached. */
struct anchor_scope {
    struct block *body;
    VEC(struct detached_op) detached;
    struct op *placeholder; /* keeps the symbol references of the detached ops; null if they have none */
};

/* The result is allocated in the scratch arena. Detached symbols still resolve. */
struct anchor_scope anchor_scope_enter(struct job *job, struct op *module, enum pass_anchor anchor);
void anchor_scope_leave(const struct anchor_scope *scope);

#endif
