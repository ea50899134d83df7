/* Runs the analysis over the functions, callees first, and implements the queries on its results. */
#include "core/analysis/inplace/inplace.h"

#include "core/analysis/inplace/decisions.h"
#include "core/analysis/inplace/loops.h"
#include "core/analysis/inplace/memory_backed.h"
#include "core/analysis/inplace/program_order.h"
#include "core/analysis/inplace/results.h"
#include "core/analysis/inplace/summary.h"

/* If one function of a recursive component needs more iterations, the component gets conservative
 * summaries. */
constexpr uint32_t MAX_FIXPOINT_ITERATION_COUNT = 16;

enum analysis_mode { MODE_SUMMARY_ONLY, MODE_FINAL };

struct analysis_status {
    bool ok, summary_changed;
};

static bool should_skip_analysis(const struct inplace *analysis, const struct op *root)
{
    const struct inplace_options *options = &analysis->options;
    return options->copy_before_write || (options->is_unanalysed && op_has_trait(root, OP_FUNCTION) &&
                                          options->is_unanalysed(root, options->data));
}

static bool commit_results(struct function_analysis *state, const struct tensor_use *rejected,
                           const struct tensor_use *yielded)
{
    /* A write to a copy would not reach the memref. */
    if (rejected &&
        (!state->skips_analysis || memory_backed_is_writable_memref(state, use_get_tensor(state, rejected))))
        return report_required_use_error(state, rejected);
    if (yielded && !state->skips_analysis && !state->analysis->options.allow_return_allocs_from_loops)
        return report_loop_yield_error(state, yielded);
    results_record(state);
    return true;
}

static bool has_known_body(const struct inplace *analysis, const struct op *op)
{
    return op_has_trait(op, OP_FUNCTION) && op_get_body(op) && op_is_known(analysis, op);
}

static struct analysis_status analyze_body(struct inplace *analysis, struct op *root, enum analysis_mode mode)
{
    struct job *job = analysis->job;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct function_analysis state = {.analysis = analysis,
                                      .job = job,
                                      .arena = &job->scratch,
                                      .intervals = {.arena = &job->scratch},
                                      .root = root,
                                      .skips_analysis = should_skip_analysis(analysis, root)};
    program_order_build(&state);
    const struct tensor_use *rejected = decide_operands(&state);
    const struct tensor_use *yielded = loops_compute_equivalence(&state);
    memory_backed_add_protective_copies(&state);
    loops_add_protective_copies(&state);
    struct analysis_status status = {};
    if (has_known_body(analysis, root))
        status.summary_changed = summary_update(&state, summary_lookup(analysis, root));
    status.ok = mode == MODE_SUMMARY_ONLY || commit_results(&state, rejected, yielded);
    arena_release(&job->scratch, mark);
    return status;
}

/* ---- Recursion */

/* Functions are queued by iteration count. The lowest count goes first, so that a function with many callees
 * is analysed again only after their summaries have converged. */
struct fixpoint_worklist {
    struct range component; /* of call nodes */
    index_vec queues[MAX_FIXPOINT_ITERATION_COUNT];
    uint32_t sorted_queue_count; /* how many of `queues` have been sorted */
    uint32_t *iteration_counts;
    bool *is_queued;
};

/* Returns false if `node` has reached MAX_FIXPOINT_ITERATION_COUNT. */
static bool enqueue_function(struct job *job, struct fixpoint_worklist *worklist, uint32_t node)
{
    uint32_t member = node - worklist->component.first;
    if (member >= worklist->component.count || worklist->is_queued[member])
        return true;
    if (worklist->iteration_counts[member] == MAX_FIXPOINT_ITERATION_COUNT)
        return false;
    worklist->is_queued[member] = true;
    VEC_PUSH(&job->scratch, &worklist->queues[worklist->iteration_counts[member]], node);
    worklist->iteration_counts[member]++;
    return true;
}

/* Restores the callees-first order, which also keeps memory accesses sequential. */
static void sort_queue(struct fixpoint_worklist *worklist, uint32_t count)
{
    index_vec *queue = &worklist->queues[count];
    queue->count = 0;
    for (uint32_t member = worklist->component.count; member-- > 0;)
        if (worklist->is_queued[member] && worklist->iteration_counts[member] == count + 1)
            queue->items[queue->count++] = worklist->component.first + member;
    worklist->sorted_queue_count = count + 1;
}

static const struct call_node *dequeue_function(const struct inplace *analysis,
                                                struct fixpoint_worklist *worklist)
{
    for (uint32_t count = 0; count < MAX_FIXPOINT_ITERATION_COUNT; count++) {
        index_vec *queue = &worklist->queues[count];
        if (!queue->count)
            continue;
        if (count >= worklist->sorted_queue_count)
            sort_queue(worklist, count);
        uint32_t node = VEC_POP(queue);

        worklist->is_queued[node - worklist->component.first] = false;
        return &analysis->graph->nodes[node];
    }
    return nullptr;
}

/* Grows the summaries, starting from empty ones, until none changes. Returns false at the iteration limit. */
static bool iterate_to_fixpoint(struct inplace *analysis, struct range component)
{
    struct job *job = analysis->job;
    struct fixpoint_worklist worklist = {.component = component,
                                         .iteration_counts =
                                             ARENA_ARRAY(&job->scratch, uint32_t, component.count),
                                         .is_queued = ARENA_ARRAY(&job->scratch, bool, component.count)};
    for (uint32_t i = component.count; i-- > 0;)
        enqueue_function(job, &worklist, component.first + i);
    for (const struct call_node *node; (node = dequeue_function(analysis, &worklist));) {
        if (!has_known_body(analysis, node->function) ||
            !analyze_body(analysis, node->function, MODE_SUMMARY_ONLY).summary_changed)
            continue;
        for (uint32_t i = 0; i < node->callers.count; i++) {
            const struct call_node *caller = node->callers.items[i].caller;
            if (caller && !enqueue_function(job, &worklist, (uint32_t)(caller - analysis->graph->nodes)))
                return false;
        }
    }
    return true;
}

static bool analyze_component(struct inplace *analysis, struct range component)
{
    const struct call_node *nodes = analysis->graph->nodes + component.first;
    if (nodes[0].is_recursive && !iterate_to_fixpoint(analysis, component))
        for (uint32_t i = 0; i < component.count; i++)
            summary_set_conservative(&analysis->summaries[component.first + i], nodes[i].function, false);
    for (uint32_t i = 0; i < component.count; i++)
        if (nodes[i].body &&
            !analyze_body(analysis, call_graph_forward_to_body(analysis->graph, component.first + i),
                          MODE_FINAL)
                 .ok)
            return false;
    for (uint32_t i = 0; i < component.count; i++)
        analysis->summaries[component.first + i].is_final = true;
    return true;
}

static bool analyze_functions(struct inplace *analysis)
{
    const struct call_graph *graph = analysis->graph;
    for (uint32_t i = 0; i < graph->count; i++) {
        summary_init(analysis, &analysis->summaries[i], call_graph_forward(graph, i));
        if (!has_known_body(analysis, graph->nodes[i].function))
            summary_set_conservative(&analysis->summaries[i], graph->nodes[i].function, true);
    }
    for (uint32_t first = 0, end = 0; first < graph->count; first = end) {
        while (end < graph->count && graph->nodes[end].component == graph->nodes[first].component)
            end++;
        if (!analyze_component(analysis, (struct range){first, end - first}))
            return false;
    }
    return true;
}

struct inplace *inplace_analyze(struct job *job, struct op *root, const struct inplace_options *options)
{
    struct arena *arena = &job->scratch;
    struct inplace *analysis = ARENA_NEW(arena, struct inplace);
    struct call_graph *graph = call_graph_build(job, root);
    *analysis = (struct inplace){
        .job = job,
        .root = root,
        .options = *options,
        .graph = graph,
        .summaries = ARENA_ARRAY(arena, struct call_summary, graph->count),
        .tensor_numbers = ARENA_ARRAY(arena, uint32_t, job->value_count),
        .op_numberings = ARENA_ARRAY(arena, struct op_numbering, job->op_count),
        .block_infos = ARENA_ARRAY(arena, struct block_info *, job->block_count),
        .aliases =
            options->discards_aliases ? nullptr : ARENA_ARRAY(arena, struct value_aliases, job->value_count),
        .value_count = job->value_count,
        .op_count = job->op_count,
    };
    if (!analyze_functions(analysis) ||
        (!op_has_trait(root, OP_FUNCTION) && !analyze_body(analysis, root, MODE_FINAL).ok))
        return nullptr;
    results_report_summaries(analysis);
    return analysis;
}

/* ---- Queries */

struct tensor_copies inplace_get_copies(const struct inplace *analysis)
{
    return (struct tensor_copies){analysis->copies.items, analysis->copies.count};
}

bool inplace_may_alias(const struct inplace *analysis, const struct value *a, const struct value *b)
{
    return a->id >= analysis->value_count || b->id >= analysis->value_count ||
           analysis->aliases[a->id].class_id == analysis->aliases[b->id].class_id;
}

bool inplace_is_written(const struct inplace *analysis, const struct value *tensor)
{
    return tensor->id < analysis->value_count && analysis->aliases[tensor->id].is_written;
}

bool inplace_has_tensorless_regions(const struct inplace *analysis, const struct op *op)
{
    return op->id < analysis->op_count && analysis->op_numberings[op->id].index &&
           !analysis->op_numberings[op->id].has_nested_tensors;
}

struct argument_effects inplace_get_argument_effects(const struct inplace *analysis,
                                                     const struct op *function, uint32_t argument)
{
    unsigned flags = summary_get_argument(summary_lookup(analysis, function), argument)->flags;
    return (struct argument_effects){flags & SIGNATURE_READ, flags & SIGNATURE_WRITTEN};
}

int32_t inplace_get_equivalent_argument(const struct inplace *analysis, const struct op *function,
                                        uint32_t result)
{
    return summary_lookup(analysis, function)->entries[result].equivalent;
}

const struct call_graph *inplace_get_call_graph(const struct inplace *analysis)
{
    return analysis->graph;
}
