#include "core/analysis/calls/call_graph.h"

#include "core/ir/symbols.h"
#include "core/support/scc.h"

/* Until they are ordered, functions are numbered from 1 in program order, and 0 stands for none. */
struct found_function {
    struct op *op;
    struct block *body;
    uint32_t id;
};

struct found_call {
    struct op *op;
    const struct op *scope;
    const struct attr *reference;
    uint32_t id, caller, callee;
};

/* Its arrays are in `job->lists`, and are released when the graph is complete. */
struct graph_builder {
    struct job *job;
    struct call_graph *graph;
    VEC(struct found_function) functions;
    VEC(struct found_call) calls;
};

static uint32_t *get_table_entry(const struct graph_builder *builder, const struct op *op)
{
    return &TABLE_AT(&builder->job->scratch, &builder->graph->by_op, op->id);
}

static uint32_t get_function_number(const struct graph_builder *builder, const struct op *function)
{
    return function ? *get_table_entry(builder, function) : 0;
}

static void find_functions_and_calls(struct graph_builder *builder, struct op *root)
{
    struct job *job = builder->job;
    bool has_calls = job->traits_seen & OP_CALL;
    for (struct op *op = root; op && (has_calls || builder->functions.count < job->function_count);
         op = op_walk_next(op, root)) {
        job_poll(job);
        if (op_has_trait(op, OP_FUNCTION)) {
            VEC_PUSH(&job->lists, &builder->functions,
                     (struct found_function){op, op->region_count ? op_get_body(op) : nullptr, op->id});
            *get_table_entry(builder, op) = builder->functions.count;
        } else if (op_has_trait(op, OP_CALL)) {
            VEC_PUSH(&job->lists, &builder->calls,
                     (struct found_call){
                         op, symbol_get_nearest_table(op), op_get_attr(op, "callee"), op->id,
                         get_function_number(builder, op_get_parent_with_trait(op, OP_FUNCTION)), 0});
        }
    }
}

static void resolve_calls(struct graph_builder *builder)
{
    struct found_call *calls = builder->calls.items;
    for (uint32_t i = 0; i < builder->calls.count; i++)
        calls[i].callee =
            get_function_number(builder, function_resolve(builder->job, calls[i].scope, calls[i].reference));
}

static struct scc_decomposition compute_components(const struct graph_builder *builder)
{
    struct arena *lists = &builder->job->lists;
    const struct found_call *calls = builder->calls.items;
    uint32_t count = builder->functions.count, *first_edge = ARENA_ARRAY(lists, uint32_t, (size_t)count + 2);
    uint32_t *targets = ARENA_ARRAY(lists, uint32_t, builder->calls.count);
    for (uint32_t i = 0; i < builder->calls.count; i++)
        if (calls[i].caller && calls[i].callee)
            first_edge[calls[i].caller + 1]++;
    for (uint32_t i = 1; i <= count; i++)
        first_edge[i + 1] += first_edge[i];
    /* This moves each function's start to its end, which is the start of the next. */
    for (uint32_t i = 0; i < builder->calls.count; i++)
        if (calls[i].caller && calls[i].callee)
            targets[first_edge[calls[i].caller]++] = calls[i].callee - 1;
    return scc_compute(lists, &(struct digraph){count, first_edge, targets});
}

/* Returns the new number for each old one. */
static const uint32_t *order_callees_first(struct graph_builder *builder)
{
    struct call_graph *graph = builder->graph;
    struct scc_decomposition components = compute_components(builder);
    graph->count = builder->functions.count;
    graph->nodes = ARENA_ARRAY(&builder->job->scratch, struct call_node, graph->count);
    uint32_t *numbers = ARENA_ARRAY(&builder->job->lists, uint32_t, (size_t)graph->count + 1);
    for (uint32_t i = 0; i < graph->count; i++) {
        uint32_t old = components.nodes[i], component = components.component_by_node[old];
        const struct found_function *found = &builder->functions.items[old];
        graph->nodes[i] = (struct call_node){.function = found->op,
                                             .body = found->body,
                                             .index = i,
                                             .component = component,
                                             .is_recursive = components.is_cyclic[component]};
        graph->by_op.items[found->id] = numbers[old + 1] = i + 1;
    }
    return numbers;
}

static void reserve_call_sites(struct arena *arena, call_site_vec *sites)
{
    sites->items = arena_allocate_uninitialized(arena, sites->capacity * sizeof *sites->items);
}

static void allocate_call_sites(struct graph_builder *builder, const uint32_t *numbers)
{
    struct call_graph *graph = builder->graph;
    for (uint32_t i = 0; i < builder->calls.count; i++) {
        const struct found_call *call = &builder->calls.items[i];
        if (call->caller)
            graph->nodes[numbers[call->caller] - 1].calls.capacity++;
        if (call->callee)
            graph->nodes[numbers[call->callee] - 1].callers.capacity++;
    }
    for (uint32_t i = 0; i < graph->count; i++) {
        reserve_call_sites(&builder->job->scratch, &graph->nodes[i].calls);
        reserve_call_sites(&builder->job->scratch, &graph->nodes[i].callers);
    }
}

static void link_calls(struct graph_builder *builder, const uint32_t *numbers)
{
    struct arena *scratch = &builder->job->scratch;
    struct call_graph *graph = builder->graph;
    allocate_call_sites(builder, numbers);
    for (uint32_t i = 0; i < builder->calls.count; i++) {
        const struct found_call *call = &builder->calls.items[i];
        struct call_site site = {call->op, call->caller ? &graph->nodes[numbers[call->caller] - 1] : nullptr,
                                 call->callee ? &graph->nodes[numbers[call->callee] - 1] : nullptr};
        TABLE_AT(scratch, &graph->by_op, call->id) = numbers[call->callee];
        assert(!site.caller || !site.callee || site.callee->component <= site.caller->component);
        if (site.caller)
            VEC_PUSH(scratch, &site.caller->calls, site);
        if (site.callee)
            VEC_PUSH(scratch, &site.callee->callers, site);
    }
}

struct call_graph *call_graph_build(struct job *job, struct op *root)
{
    struct graph_builder builder = {.job = job, .graph = ARENA_NEW(&job->scratch, struct call_graph)};
    struct arena_mark mark = arena_get_mark(&job->lists);
    if (job->traits_seen & OP_CALL)
        (void)TABLE_AT(&job->scratch, &builder.graph->by_op, job->op_count);
    find_functions_and_calls(&builder, root);
    resolve_calls(&builder);
    link_calls(&builder, order_callees_first(&builder));
    arena_release(&job->lists, mark);
    return builder.graph;
}
