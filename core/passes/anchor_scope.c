#include "core/passes/anchor_scope.h"

#include "core/dialects/func/func.h"
#include "core/ir/builder.h"
#include "core/ir/symbol_uses.h"

/* Its effects are unknown, so no pass erases it. */
static const struct op_def placeholder_op = {.name = "bufd.symbol_references"};

struct reference_collector {
    struct job *job;
    attr_vec references;
};

static void collect_reference(void *data, struct op *symbol)
{
    struct reference_collector *collector = data;
    VEC_PUSH(&collector->job->scratch, &collector->references,
             attr_get_symbol_ref(collector->job, symbol_get_name(symbol)));
}

/* A global has nothing that a nested pass could change, and folds read it. */
static bool stays_attached(const struct op *op, enum pass_anchor anchor)
{
    if (op_has_trait(op, OP_SYMBOL) && !op->region_count)
        return true;
    return anchor == ANCHOR_FUNCTION ? op->def == &func_func_op : op_has_trait(op, OP_ISOLATED);
}

struct anchor_scope anchor_scope_enter(struct job *job, struct op *module, enum pass_anchor anchor)
{
    struct anchor_scope scope = {.body = op_get_body(module)};
    if (anchor == ANCHOR_MODULE)
        return scope;
    struct reference_collector collector = {.job = job};
    FOR_EACH_OP (op, scope.body) {
        job_poll(job);
        if (stays_attached(op, anchor))
            continue;
        VEC_PUSH(&job->scratch, &scope.detached, (struct detached_op){op, op->next});
        visit_symbol_uses(job, op, collect_reference, &collector);
    }
    /* The first lookup builds the symbol table, which must list the detached symbols too. */
    symbol_lookup(job, module, str_from_text("main"));
    for (uint32_t i = 0; i < scope.detached.count; i++)
        op_detach(scope.detached.items[i].op);
    if (collector.references.count) {
        struct named_attr references = make_named_attr(
            "references", attr_get_array(job, collector.references.items, collector.references.count));
        scope.placeholder =
            op_create(job, module->location,
                      &(struct op_spec){.def = &placeholder_op, .attrs = &references, .attr_count = 1});
        op_insert(scope.placeholder, scope.body, nullptr);
    }
    return scope;
}

void anchor_scope_leave(const struct anchor_scope *scope)
{
    if (scope->placeholder)
        op_erase(scope->placeholder);
    for (uint32_t i = scope->detached.count; i-- > 0;)
        op_insert(scope->detached.items[i].op, scope->body, scope->detached.items[i].next);
}
