/* Erases the private functions and globals that are not reachable from a public symbol. */
#include "core/ir/symbol_uses.h"
#include "core/passes/cleanup/cleanup.h"

struct symbol_liveness {
    struct job *job;
    const struct op *module;
    bool *reached; /* by op id */
    op_vec pending;
};

static void mark_live(struct symbol_liveness *liveness, struct op *op)
{
    if (op->block != op_get_body(liveness->module) || liveness->reached[op->id])
        return;
    liveness->reached[op->id] = true;
    VEC_PUSH(&liveness->job->scratch, &liveness->pending, op);
}

static void mark_used(void *liveness, struct op *symbol)
{
    mark_live(liveness, symbol);
}

static bool run_symbol_dce(struct job *job, struct op *root, const void *)
{
    struct symbol_liveness liveness = {job, root, ARENA_ARRAY(&job->scratch, bool, job->op_count), {}};
    FOR_EACH_OP (op, op_get_body(root))
        if (!op_has_trait(op, OP_SYMBOL) || symbol_is_public(op))
            mark_live(&liveness, op);
    while (liveness.pending.count)
        visit_symbol_uses(job, VEC_POP(&liveness.pending), mark_used, &liveness);
    FOR_EACH_OP_SAFE (op, op_get_body(root))
        if (!liveness.reached[op->id])
            op_erase(op);
    return true;
}

const struct pass_def symbol_dce_pass = {
    .name = "symbol-dce",
    .class_name = "SymbolDCE",
    .summary = "Erase private functions and globals that nothing uses",
    .run = run_symbol_dce,
    .needs_module = true,
};
