#include "core/passes/pass_manager.h"

#include "core/ir/cfg.h"
#include "core/ir/verify.h"

struct pass_manager {
    struct job *job;
    struct op *top_module;
    struct pass_manager_options options;
};

/* Passes follow uses back to definitions, and an unreachable block may contain a cycle of those. No pass
 * creates such a block, so one walk of the whole module establishes the precondition for all later passes. */
static void erase_unreachable_blocks(const struct pass_manager *manager, const struct pipeline_entry *entry,
                                     struct op *module)
{
    struct job *job = manager->job;
    if (!job->has_unreachable_blocks)
        return;
    for (struct op *op = module; op; op = op_walk_next(op, module))
        for (uint32_t i = 0; i < op->region_count; i++)
            region_erase_unreachable(job, &op->regions[i]);
    analysis_cache_invalidate(job, 0);
    job->has_unreachable_blocks = module != manager->top_module || entry->anchor != ANCHOR_MODULE;
}

static bool invoke_pass(struct job *job, const struct pipeline_entry *entry, struct op *module)
{
    struct module_pass_state *state = pass_get_module_state(job, module);
    struct pass_wrapper wrapper = state->wrapper;
    state->is_nested = entry->anchor != ANCHOR_MODULE;
    if (wrapper.pass != entry->pass)
        return entry->pass->run(job, module, entry->options);
    state->wrapper = (struct pass_wrapper){};
    return wrapper.run(job, module, entry->options, wrapper.data);
}

static bool run_in_anchor_scope(const struct pass_manager *manager, const struct pipeline_entry *entry,
                                struct op *module)
{
    struct job *job = manager->job;
    struct job_mark mark = job_get_mark(job);
    /* An analysis of a module whose other ops are detached is not valid outside that scope. */
    bool is_whole_module = entry->anchor == ANCHOR_MODULE;
    if (!is_whole_module)
        analysis_cache_invalidate(job, 0);
    struct anchor_scope scope = anchor_scope_enter(job, module, entry->anchor);
    erase_unreachable_blocks(manager, entry, module);
    bool succeeded = invoke_pass(job, entry, module);
    anchor_scope_leave(&scope);
    analysis_cache_invalidate(job, is_whole_module ? entry->pass->preserved_analyses : 0);
    job_release(job, mark);
    return succeeded;
}

static bool verify_after_pass(struct job *job, const struct pass_def *pass, const struct op *module)
{
    struct job_mark mark = job_get_mark(job);
    bool is_valid = verify_strict_bodies(job, module) && verify_op_recursively(job, module);
    job_release(job, mark);
    if (!is_valid)
        diag_note(job, location_from_position(0), "the module failed to verify after the pass '%s'",
                  pass->name);
    return is_valid;
}

static bool run_pass(const struct pass_manager *manager, const struct pipeline_entry *entry,
                     struct op *module)
{
    struct job *job = manager->job;
    const struct pass_instrumentation *instrumentation = manager->options.instrumentation;
    assert(entry->pass->run && "the parser expands pass pipelines");
    job_check_limits(job);
    if (instrumentation)
        instrumentation->run_before_pass(instrumentation->data, entry->pass, module);
    uint64_t start_time = clock_get_nanoseconds();
    bool succeeded = run_in_anchor_scope(manager, entry, module);
    VEC_PUSH(&job->arena, &job->report.pass_times,
             (struct pass_time){entry->pass->name, clock_get_nanoseconds() - start_time});
    succeeded = succeeded && (!manager->options.verify_each || verify_after_pass(job, entry->pass, module));
    if (instrumentation)
        instrumentation->run_after_pass(instrumentation->data, entry->pass, module,
                                        succeeded ? PASS_SUCCEEDED : PASS_FAILED);
    return succeeded;
}

static bool run_entries(const struct pass_manager *manager, const struct pipeline *pipeline,
                        struct op *module, uint32_t module_depth);

static bool run_entry(const struct pass_manager *manager, const struct pipeline_entry *entry,
                      struct op *module, uint32_t module_depth)
{
    assert(module_depth <= entry->module_depth);
    if (module_depth < entry->module_depth) {
        FOR_EACH_OP (nested, op_get_body(module))
            if (nested->def == module->def && !run_entry(manager, entry, nested, module_depth + 1))
                return false;
        return true;
    }
    if (entry->condition)
        return !entry->condition->evaluate(manager->job, module) ||
               run_entries(manager, entry->body, module, module_depth);
    return entry->anchor == ANCHOR_NONE || run_pass(manager, entry, module);
}

static bool run_entries(const struct pass_manager *manager, const struct pipeline *pipeline,
                        struct op *module, uint32_t module_depth)
{
    for (uint32_t i = 0; i < pipeline->entries.count; i++)
        if (!run_entry(manager, &pipeline->entries.items[i], module, module_depth))
            return false;
    return true;
}

bool pass_manager_run(struct job *job, const struct pipeline *pipeline, struct op *module,
                      struct pass_manager_options options)
{
    if (pipeline->entries.count && job->unsupported)
        return diag_error(job, job->unsupported->location, "unsupported", "passes need %s",
                          job->unsupported_reason);
    if (!run_entries(&(struct pass_manager){job, module, options}, pipeline, module, 0))
        return false;
    analysis_cache_invalidate(job, 0);
    if (pipeline->entries.count && !verify_strict_bodies(job, module))
        return false;
    budget_trim(&job->budget); /* frees memory for the output */
    return true;
}
