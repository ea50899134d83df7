/* Visits each function once, callees first, in program order. A factor that is known only at run time counts
 * as 1 and marks the statistic as unknown. The peak is exact if its lower and upper bounds are equal. If
 * any statistic is unknown, a second traversal adds formulas. */
#include "core/analysis/statistics/statistics.h"

#include "core/analysis/statistics/control_flow.h"
#include "core/analysis/statistics/dimensions.h"
#include "core/analysis/statistics/ops.h"
#include "core/ir/symbols.h"

/* The number of calls through which a record's formulas are rewritten in terms of a caller. */
constexpr uint32_t MAX_TRANSLATED_CALL_COUNT = 16;

static void measure_function(struct statistics_state *state, const struct call_node *node)
{
    struct report *report = &state->job->report;
    struct function_state *entry = &state->functions[node->index];
    state->node = node;
    const struct size_expr *zero = state->sizes ? size_from_constant(state->job, 0) : nullptr;
    state->live = (struct live_bytes){.max_heap = zero, .max_stack = zero};
    state->peak = (struct peak){.formula = zero};
    state->is_unbounded = false;
    state->results = ARENA_ARRAY(&state->job->scratch, const struct allocation *,
                                 function_get_type(node->function)->result_count);
    state->current = (struct function_statistics){.function = node->function,
                                                  .name = symbol_get_name(node->function),
                                                  .is_entry = !node->callers.count &&
                                                              !map_get(&report->inlined, node->function->id)};
    entry->copies.first = report->copies.count;
    entry->buffers.first = report->buffers.count;
    statistics_visit_region(state, node->function->regions, statistic_from_exact(1));
    entry->copies.count = report->copies.count - entry->copies.first;
    entry->buffers.count = report->buffers.count - entry->buffers.first;
    entry->exit = state->live;
    entry->is_unbounded = state->is_unbounded || state->peak.bytes == INT64_MAX;
    entry->results = node->body ? state->results : nullptr;
    state->current.peak_point = state->peak.point;
    /* After a free of unknown size, the upper bound may exceed the peak of every path. */
    bool is_loose = state->live.heap.min == INT64_MIN && state->live.min_peak != state->peak.bytes;
    state->current.statistics.peak_bytes = (struct statistic){
        .value = (uint64_t)state->peak.bytes,
        .unknown = entry->is_unbounded || is_loose,
        .is_bound = entry->is_unbounded ? state->peak.is_loose : state->live.min_peak != state->peak.bytes,
        .formula = entry->is_unbounded ? state->peak.formula : nullptr};

    for (uint32_t i = 0; i < entry->buffers.count; i++) {
        struct buffer_record *buffer = &report->buffers.items[entry->buffers.first + i];
        if (buffer->last_point == UINT32_MAX)
            buffer->last_point = state->current.point_count - 1;
        buffer->live_at_peak = buffer->first_point <= state->current.peak_point &&
                               state->current.peak_point <= buffer->last_point;
    }
    entry->statistics = state->current.statistics;
    if (op_get_body(node->function))
        VEC_PUSH(&state->job->arena, &report->functions, state->current);
}

/* If `condition` holds, makes `statistic` unknown and without a formula. */
static void drop_formula_if(struct statistic *statistic, bool condition)
{
    if (condition)
        *statistic = (struct statistic){.value = statistic->value, .unknown = true};
}

static void mark_unknown(struct memory_statistics *statistics, const struct memory_statistics *component)
{
    drop_formula_if(&statistics->allocs, component->allocs.value || component->allocs.unknown);
    drop_formula_if(&statistics->copies, component->copies.value || component->copies.unknown);
    drop_formula_if(&statistics->copied_bytes,
                    component->copied_bytes.value || component->copied_bytes.unknown);
    drop_formula_if(&statistics->peak_bytes, component->peak_bytes.value || component->peak_bytes.unknown);
}

/* Measures the functions of the component that starts at node `first`, and returns the index of the next
 * node. In a recursive component, each function may repeat the effects of any other an unknown number of
 * times. */
static uint32_t measure_component(struct statistics_state *state, uint32_t first)
{
    const struct call_node *nodes = state->graph->nodes;
    struct report *report = &state->job->report;
    uint32_t end = first, first_report_index = report->functions.count;
    struct memory_statistics sum = {};
    for (; end < state->graph->count && nodes[end].component == nodes[first].component; end++) {
        measure_function(state, &nodes[end]);
        statistics_add_totals(state->job, &sum, &state->functions[end].statistics, statistic_from_exact(1));
        statistic_add(state->job, &sum.peak_bytes, state->functions[end].statistics.peak_bytes);
    }
    for (uint32_t i = first; nodes[first].is_recursive && i < end; i++) {
        struct function_state *entry = &state->functions[i];
        mark_unknown(&entry->statistics, &sum);
        entry->is_unbounded |= entry->statistics.peak_bytes.unknown;
        report->functions.items[first_report_index + i - first].statistics = entry->statistics;
    }
    return end;
}

/* While a function has a single call site, its formulas can use the inputs of its caller. */
static void translate_to_callers(const struct statistics_state *state, const struct call_node *node,
                                 struct statistic *statistic)
{
    for (uint32_t i = 0; i < MAX_TRANSLATED_CALL_COUNT && node->callers.count == 1 &&
                         node->callers.items->caller && !node->is_recursive;
         i++) {
        statistics_translate_to_caller(state, node->callers.items->op, statistic);
        node = node->callers.items->caller;
    }
}

/* Callers were measured last, so the reverse order completes each caller's count before its callees'
 * counts. */
static void propagate_call_counts(struct statistics_state *state)
{
    for (uint32_t i = state->calls.count; i-- > 0;) {
        const struct call_edge *call = &state->calls.items[i];
        if (call->caller->component == call->callee->component)
            continue;
        struct statistic run_count = state->functions[call->caller->index].call_count;
        run_count = run_count.value || run_count.unknown ? run_count : statistic_from_exact(1);
        drop_formula_if(&run_count, call->caller->is_recursive);
        struct statistic execution_count = call->execution_count;
        translate_to_callers(state, call->caller, &execution_count);
        statistic_add(state->job, &state->functions[call->callee->index].call_count,
                      statistic_multiply(state->job, run_count, execution_count));
    }
}

static void finish_record(struct statistics_state *state, const struct call_node *node,
                          struct statistic *bytes, struct statistic *execution_count,
                          struct statistic run_count)
{
    translate_to_callers(state, node, bytes);
    translate_to_callers(state, node, execution_count);
    *execution_count = statistic_multiply(state->job, *execution_count, run_count);
}

static void finish_function(struct statistics_state *state, const struct call_node *node, bool is_entry)
{
    struct report *report = &state->job->report;
    struct function_state *entry = &state->functions[node->index];
    struct statistic run_count =
        entry->call_count.value || entry->call_count.unknown ? entry->call_count : statistic_from_exact(1);
    drop_formula_if(&run_count, node->is_recursive);
    for (uint32_t i = 0; i < entry->copies.count; i++) {
        struct copy_record *copy = &report->copies.items[entry->copies.first + i];
        finish_record(state, node, &copy->bytes, &copy->execution_count, run_count);
    }
    for (uint32_t i = 0; i < entry->buffers.count; i++) {
        struct buffer_record *buffer = &report->buffers.items[entry->buffers.first + i];
        finish_record(state, node, &buffer->bytes, &buffer->execution_count, run_count);
    }
    if (!is_entry)
        return;
    statistics_add_totals(state->job, &report->stats, &entry->statistics, statistic_from_exact(1));
    struct statistic *peak = &report->stats.peak_bytes, other = entry->statistics.peak_bytes;
    if (peak->formula || other.formula)
        peak->formula = size_max(state->job, statistic_get_formula(state->job, *peak),
                                 statistic_get_formula(state->job, other));
    peak->unknown |= other.unknown;
    peak->is_bound |= other.is_bound;
    peak->value = other.value > peak->value ? other.value : peak->value;
}

/* If no function outside a recursive component calls it, its last function counts as the entry point. */
static void finish_functions(struct statistics_state *state)
{
    const struct call_graph *graph = state->graph;
    bool called = false;
    for (uint32_t i = 0; i < graph->count; i++) {
        const struct call_node *node = &graph->nodes[i];
        for (uint32_t c = 0; c < node->callers.count; c++) {
            const struct call_node *caller = node->callers.items[c].caller;
            called |= caller && caller->component != node->component;
        }
        called |= map_get(&state->job->report.inlined, node->function->id) != nullptr;
        bool ends_group = i + 1 == graph->count || graph->nodes[i + 1].component != node->component;
        finish_function(state, node, ends_group && !called);
        called &= !ends_group;
    }
}

static bool has_tensor_type(const struct type *const *types, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (type_is_tensor(types[i]))
            return true;
    return false;
}

static bool defines_tensor(const struct op *op)
{
    const struct type *signature = op_has_trait(op, OP_FUNCTION) ? function_get_type(op) : nullptr;
    if (signature && (has_tensor_type(signature->inputs, signature->input_count) ||
                      has_tensor_type(signature->results, signature->result_count)))
        return true;
    for (uint32_t i = 0; i < op->region_count; i++)
        FOR_EACH_BLOCK (block, &op->regions[i])
            if (values_contain_tensor(block->arguments, block->argument_count))
                return true;
    return values_contain_tensor(op->results, op->result_count);
}

static bool contains_tensor(const struct op *module)
{
    FOR_EACH_NESTED_OP (op, module)
        if (defines_tensor(op))
            return true;
    return false;
}

static void measure_module(struct job *job, const struct call_graph *graph, struct size_analysis *sizes)
{
    struct report *report = &job->report;
    report->stats = (struct memory_statistics){};
    report->copies.count = report->buffers.count = report->functions.count = 0;
    struct statistics_state state = {.job = job, .graph = graph, .sizes = sizes};
    state.functions = ARENA_ARRAY(&job->scratch, struct function_state, graph->count);
    state.allocations = ARENA_ARRAY(&job->scratch, const struct allocation *, job->value_count);
    for (uint32_t i = 0; i < graph->count;)
        i = measure_component(&state, i);
    propagate_call_counts(&state);
    finish_functions(&state);
}

static bool has_unknown_statistic(const struct report *report)
{
    for (uint32_t i = 0; i < report->functions.count; i++) {
        const struct memory_statistics *cost = &report->functions.items[i].statistics;
        if (cost->allocs.unknown || cost->copied_bytes.unknown || cost->peak_bytes.unknown)
            return true;
    }
    return false;
}

bool report_compute_statistics(struct job *job, struct op *module)
{
    if (!(job->report.requested_sections &
          (REPORT_STATS | REPORT_COPIES | REPORT_BUFFERS | REPORT_FUNCTIONS)))
        return true;
    struct job_mark mark = job_get_mark(job);
    const struct call_graph *graph = call_graph_build(job, module);
    bool is_valid = true;
    measure_module(job, graph, nullptr);
    if ((job->report.dimensions_text && *job->report.dimensions_text) ||
        has_unknown_statistic(&job->report)) {
        struct size_analysis *sizes = size_analysis_create_for_complete_runs(job, module);
        is_valid = dimensions_bind(job, graph, sizes);
        measure_module(job, graph, sizes);
    }
    job->report.has_tensors = contains_tensor(module);
    job_release(job, mark);
    return is_valid;
}
