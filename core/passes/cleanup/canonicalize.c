/* Runs the ops' `canonicalize` callbacks to a fixed point. Dead ops, constants and the shape of
 * control-flow graphs are the same for every dialect, so they are handled here. */
#include "core/analysis/cached_analyses.h"
#include "core/dialects/bufferization/bufferization.h"
#include "core/dialects/scf/scf.h"
#include "core/ir/cfg.h"
#include "core/ir/effects.h"
#include "core/passes/cleanup/cleanup.h"
#include "core/passes/cleanup/simplify_cfg.h"

#include <errno.h>
#include <stdlib.h>

enum region_simplify { REGIONS_DISABLED, REGIONS_NORMAL, REGIONS_AGGRESSIVE };

struct canonicalize_options {
    struct str max_iterations, max_rewrites; /* text, since -1 means no limit */
    struct str_list disabled_patterns, enabled_patterns;
    int region_simplify;
    bool top_down, test_convergence;
};

/* The constants of one isolated op are adjacent, at the start of its body. */
struct constant_pool {
    struct op *last;
};

struct canonicalizer {
    struct job *job;
    struct rewriter rewriter;
    struct tensor_storage storage; /* only if a tensor may be freed */
    struct map constants;          /* by the ids of the isolated op and of the value */
    struct map pools;              /* by the id of the isolated op */
    VEC(uint8_t) visits;           /* by op id, for ops with many operands and results */
    op_vec branching;              /* the ops that may have a region of several blocks */
};

static struct constant_pool *get_constant_pool(struct canonicalizer *state, const struct op *scope)
{
    struct constant_pool *pool = map_get(&state->pools, scope->id);
    if (!pool) {
        pool = ARENA_NEW(&state->job->scratch, struct constant_pool);
        map_put(&state->job->scratch, &state->pools, scope->id, pool);
    }
    return pool;
}

static void pool_constant(struct canonicalizer *state, struct op *op)
{
    /* An unregistered op may be isolated from above. */
    struct op *scope = op_get_parent_with_trait(op, OP_ISOLATED | OP_UNREGISTERED);
    const struct attr *value = op_get_attr(op, "value");
    if (!scope || scope->region_count != 1 || !value || op->attr_count != 1)
        return;
    uint64_t key = map_make_key(scope->id, value->id);
    struct op *existing = map_get(&state->constants, key);
    if (existing && !existing->erased) {
        if (existing != op && existing->def == op->def && existing->results[0]->type == op->results[0]->type)
            rewriter_replace(&state->rewriter, op, existing->results[0]);
        return;
    }
    map_put(&state->job->scratch, &state->constants, key, op);
    struct constant_pool *pool = get_constant_pool(state, scope);
    if (pool->last && !pool->last->erased)
        op_insert_after(op, pool->last);
    else
        op_insert(op, op_get_body(scope), op_get_body(scope)->first);
    pool->last = op;
}

static bool canonicalize_op(struct canonicalizer *state, struct op *op)
{
    struct job *job = state->job;
    /* A fold could replace a copy by a tensor that is freed before the copy is read. */
    if (state->storage.constraints && (storage_get_op_constraints(&state->storage, op) & STORAGE_FREED))
        return false;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    state->rewriter.builder = builder_create_before(job, op);
    state->rewriter.builder.cause = op->cause;
    bool changed = op->def->canonicalize(&state->rewriter, op);
    arena_release(&job->scratch, mark);
    return changed;
}

/* Counts a visit. A fold may propagate through a loop's iter_args one at a time, and each visit takes time
 * linear in their number, so the visits of an op with many operands and results are limited. */
static bool has_reached_visit_limit(struct canonicalizer *state, const struct op *op)
{
    constexpr uint32_t MIN_LIMITED_VALUE_COUNT = 256;
    constexpr uint8_t MAX_VISIT_COUNT = 16;
    if (op->operand_count + op->result_count < MIN_LIMITED_VALUE_COUNT)
        return false;
    uint8_t *visits = &TABLE_AT(&state->job->scratch, &state->visits, op->id);
    return *visits == MAX_VISIT_COUNT || ++*visits == MAX_VISIT_COUNT;
}

static void visit_op(struct canonicalizer *state, struct op *op)
{
    state->rewriter.is_in_worklist.items[op->id] = false;
    if (op->erased || !op->block)
        return;
    job_poll(state->job);
    if (op_is_trivially_dead(op) && !storage_materializes_in_memory(&state->storage, op)) {
        rewriter_erase(&state->rewriter, op);
    } else if (op_has_trait(op, OP_CONSTANT)) {
        pool_constant(state, op);
    } else if (op->def->canonicalize && !has_reached_visit_limit(state, op) && canonicalize_op(state, op)) {
        rewriter_add_to_worklist(&state->rewriter, op);
    }
}

/* Swaps `list` with `spare` first, since a visit appends to `list`. */
static void visit_all(struct canonicalizer *state, op_vec *list, op_vec *spare)
{
    op_vec batch = *list;
    *list = *spare;
    list->count = 0;
    for (uint32_t i = 0; i < batch.count; i++)
        visit_op(state, VEC_FORWARD(&batch, i));
    *spare = batch;
}

static void drain_worklists(struct canonicalizer *state)
{
    struct rewriter *rewriter = &state->rewriter;
    op_vec spare = {};
    while (rewriter->worklist.count || rewriter->deferred_worklist.count)
        visit_all(state, rewriter->worklist.count ? &rewriter->worklist : &rewriter->deferred_worklist,
                  &spare);
}

static bool has_several_blocks(const struct op *op)
{
    for (uint32_t i = 0; i < op->region_count; i++)
        if (op->regions[i].first != op->regions[i].last)
            return true;
    return false;
}

static void visit_ops_in_pre_order(struct canonicalizer *state, struct op *root)
{
    struct job *job = state->job;
    op_vec ops = op_collect_pre_order(job, root);
    /* An op that this walk has not visited yet need not be added to the worklist. */
    TABLE_AT(&job->lists, &state->rewriter.is_in_worklist, job->op_count) = false;
    memset(state->rewriter.is_in_worklist.items, true, job->op_count);
    for (uint32_t i = 0; i < ops.count; i++) {
        if (has_several_blocks(VEC_FORWARD(&ops, i)))
            VEC_PUSH(&job->scratch, &state->branching, ops.items[i]);
        visit_op(state, ops.items[i]);
    }
}

static bool simplify_regions(struct canonicalizer *state, bool thorough)
{
    bool changed = false;
    for (uint32_t i = 0; i < state->branching.count; i++) {
        struct op *op = state->branching.items[i];
        for (uint32_t r = 0; !op->erased && r < op->region_count; r++)
            changed |= simplify_cfg(&state->rewriter, &op->regions[r], thorough);
    }
    return changed;
}

/* Returns false unless `text` is an integer of at least -1. */
static bool parse_limit(struct str text, int64_t *limit)
{
    char *end;
    errno = 0;
    *limit = strtoll(text.data, &end, 0);
    return text.length && !*end && !errno && *limit >= -1;
}

static bool check_limit(struct job *job, const char *option, struct str text)
{
    int64_t limit;
    return parse_limit(text, &limit) ||
           diag_error(
               job, location_from_position(0), "pipeline",
               "option '%s' of 'canonicalize' takes a non-negative integer, or -1 for no limit, not '%.*s'",
               option, STR_ARG(text));
}

static bool check_options(struct job *job, const void *data)
{
    const struct canonicalize_options *options = data;
    return check_limit(job, "max-iterations", options->max_iterations) &&
           check_limit(job, "max-num-rewrites", options->max_rewrites);
}

static bool run_canonicalize(struct job *job, struct op *root, const void *data)
{
    const struct canonicalize_options *options = data;
    struct canonicalizer state = {.job = job, .rewriter.builder.job = job};
    if (storage_affects_cleanup(job))
        state.storage = analysis_get_storage(job, root);
    int64_t max_iterations;
    parse_limit(options->max_iterations, &max_iterations);
    job->rewriter = &state.rewriter;
    visit_ops_in_pre_order(&state, root);
    /* Passes rely on there being no unreachable block, so region simplification comes last. */
    for (int64_t iteration = 1;; iteration++) {
        drain_worklists(&state);
        if (!simplify_regions(&state, options->region_simplify != REGIONS_DISABLED) ||
            (max_iterations != -1 && iteration >= max_iterations))
            break;
    }
    job->rewriter = nullptr;
    scf_erase_undefined_loops(job, root); /* a fold may have made a step constant */
    return true;
}

static const char *const region_choices[] = {"disabled", "normal", "aggressive", nullptr};

static const struct pass_option option_table[] = {
    {"max-iterations", OPTION_STRING, offsetof(struct canonicalize_options, max_iterations), "10", nullptr,
     "The maximum number of iterations of folding and simplifying control flow; -1 for no limit"},
    {"max-num-rewrites", OPTION_STRING, offsetof(struct canonicalize_options, max_rewrites), "-1", nullptr,
     "Accepted for compatibility with mlir-opt; rewrites are not counted"},
    {"region-simplify", OPTION_CHOICE, offsetof(struct canonicalize_options, region_simplify), "normal",
     region_choices, "With 'disabled', control flow loses only its unreachable blocks"},
    {"top-down", OPTION_BOOL, offsetof(struct canonicalize_options, top_down), "true", nullptr,
     "Accepted for compatibility with mlir-opt; the order is always top-down"},
    {"test-convergence", OPTION_BOOL, offsetof(struct canonicalize_options, test_convergence), nullptr,
     nullptr, "Accepted for compatibility with mlir-opt; folding always runs to a fixed point"},
    {"disable-patterns", OPTION_LIST, offsetof(struct canonicalize_options, disabled_patterns), nullptr,
     nullptr, "Accepted for compatibility with mlir-opt; folds have no labels, so all of them apply"},
    {"enable-patterns", OPTION_LIST, offsetof(struct canonicalize_options, enabled_patterns), nullptr,
     nullptr, "Accepted for compatibility with mlir-opt; folds have no labels, so all of them apply"},
    {},
};

const struct pass_def canonicalize_pass = {
    .name = "canonicalize",
    .class_name = "Canonicalizer",
    .summary = "Apply the folds that matter around bufferization, and remove dead code",
    .options = option_table,
    .options_size = sizeof(struct canonicalize_options),
    .run = run_canonicalize,
    .check_options = check_options,
};
