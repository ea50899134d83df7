/* bufd-schedule: orders the ops of each block for the least peak memory and the fewest copies. It tries
 * several heuristics and a bounded exact search, and keeps the source order unless the cost model prefers
 * another. */
#include "core/passes/tensor/schedule.h"

#include "core/analysis/cached_analyses.h"
#include "core/analysis/sizes/sizes.h"
#include "core/ir/region_branch.h"
#include "core/passes/tensor/tensor_passes.h"

constexpr uint64_t BASE_SEARCH_STEP_COUNT = 1024;
constexpr uint64_t SEARCH_STEP_COUNT_PER_OP = 1;
/* For a large block, a peak within 1/64 of the lower bound is not worth the compile time to improve. */
constexpr int64_t TOLERANCE_DIVISOR = 64;

struct schedule {
    const uint32_t *order; /* null for the source order */
    struct memory_cost cost;
};

/* No order has a lower peak: each node needs its operands and its inner buffers, and the results that cannot
 * reuse an operand. */
static int64_t get_peak_lower_bound(const struct memory_graph *memory)
{
    int64_t bound = 0;
    for (uint32_t index = 0; index < memory->nodes.count; index++) {
        const struct memory_node *node = &memory->nodes.items[index];
        int64_t bytes = 0;
        bool may_reuse = false;
        for (uint32_t i = node->uses.first; i < node->uses.first + node->uses.count; i++) {
            struct version_use use = memory->uses.items[i];
            const struct tensor_version *version = &memory->versions.items[use.version];
            bytes += memory->versions.items[version->origin].kind == VERSION_LOCAL ? version->bytes : 0;
            may_reuse |= use.kind != USE_READ || use.reusing_version != NO_INDEX;
        }
        for (uint32_t i = 0; !may_reuse && i < node->results.count; i++)
            bytes += memory->versions.items[memory->results.items[node->results.first + i]].bytes;
        bound = bytes + node->inner.peak_bytes > bound ? bytes + node->inner.peak_bytes : bound;
    }
    return bound;
}

/* Neither statistic may rise above the source order's. Within that, a byte copied weighs as much as a byte of
 * the peak. */
static void keep_if_better(struct schedule *best, struct schedule candidate, struct memory_cost source)
{
    if (memory_cost_is_better(candidate.cost, source) &&
        candidate.cost.peak_bytes - best->cost.peak_bytes <
            best->cost.copied_bytes - candidate.cost.copied_bytes)
        *best = candidate;
}

/* The order of `graph` with the least peak that is found, starting from `best`. It stops at `target_bytes`.
 */
static struct schedule minimize_peak(const struct precedence_graph *graph, struct schedule best,
                                     int64_t target_bytes)
{
    struct arena *arena = &graph->memory->job->scratch;
    uint32_t *order = ARENA_ARRAY(arena, uint32_t, graph->node_count);
    for (enum schedule_heuristic heuristic = 0; heuristic < SCHEDULE_HEURISTIC_COUNT; heuristic++) {
        if (best.cost.peak_bytes <= target_bytes)
            return best;
        struct memory_cost cost = schedule_run_heuristic(graph, heuristic, best.cost.peak_bytes - 1, order);
        if (cost.peak_bytes < best.cost.peak_bytes) {
            best = (struct schedule){order, cost};
            order = ARENA_ARRAY(arena, uint32_t, graph->node_count);
        }
    }
    if (best.cost.peak_bytes <= target_bytes)
        return best;
    memcpy(order, best.order, graph->node_count * sizeof *order);
    schedule_search_windows(graph, order,
                            BASE_SEARCH_STEP_COUNT + SEARCH_STEP_COUNT_PER_OP * graph->node_count);
    struct memory_cost cost = memory_graph_measure(graph->memory, order, nullptr);
    return cost.peak_bytes < best.cost.peak_bytes ? (struct schedule){order, cost} : best;
}

static struct memory_cost schedule_block(void *data, const struct memory_graph *memory)
{
    struct dependences *dependences = data;
    struct memory_cost source = memory_graph_measure(memory, nullptr, nullptr);
    int64_t target_bytes = get_peak_lower_bound(memory);
    if (memory->nodes.count > SEARCH_WINDOW_SIZE)
        target_bytes += target_bytes / TOLERANCE_DIVISOR;
    bool has_conflict = source.copied_bytes && has_read_after_update(memory);
    if ((source.peak_bytes <= target_bytes && !has_conflict) || !block_get_terminator(memory->block))
        return source;
    struct schedule best = {nullptr, source};
    struct precedence_graph graph = precedence_graph_build(dependences, memory);
    if (has_conflict) {
        struct precedence_graph reads_first = precedence_graph_order_reads_first(&graph);
        struct schedule start = {reads_first.base_order,
                                 memory_graph_measure(memory, reads_first.base_order, nullptr)};
        if (start.cost.copied_bytes < source.copied_bytes)
            keep_if_better(&best, minimize_peak(&reads_first, start, target_bytes), source);
    }
    if (best.cost.peak_bytes - target_bytes > source.copied_bytes - best.cost.copied_bytes)
        keep_if_better(
            &best, minimize_peak(&graph, (struct schedule){graph.base_order, source}, target_bytes), source);
    /* The dependence analysis has indexed no block, and the terminator is last in every order. */
    struct op *terminator = memory->block->last;
    for (uint32_t i = 0; best.order && i + 1 < memory->nodes.count; i++)
        op_insert_before(memory->nodes.items[best.order[i]].op, terminator);
    return best.cost;
}

static bool schedule_ops(struct job *job, struct op *root, const void *)
{
    struct dependences dependences = dependence_analyze(job, root);
    const struct call_graph *graph = analysis_get_call_graph(job, root);
    struct cost_model model = {.job = job,
                               .sizes = analysis_get_sizes(job, root),
                               .visit_graph = schedule_block,
                               .data = &dependences};
    for (uint32_t i = 0; i < graph->count; i++)
        if (graph->nodes[i].body)
            cost_model_measure_function(&model, call_graph_forward_to_body(graph, i));
    return true;
}

const struct pass_def schedule_pass = {
    .name = "bufd-schedule",
    .summary = "Order the ops on tensors for the least peak memory and the fewest copies",
    .run = schedule_ops,
    .preserved_analyses = ANALYSIS_STORAGE | ANALYSIS_SIZES,
};
