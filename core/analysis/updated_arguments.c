/* Each value gets an origin by forward propagation over the edges that pass a whole buffer on. An origin
 * changes at most three times, so the time is linear. */
#include "core/analysis/updated_arguments.h"

#include "core/analysis/tensor_flow.h"
#include "core/ir/shape_interface.h"
#include "core/ir/symbols.h"

/* All zero while no edge has reached the value. */
struct origin {
    struct value *argument;
    bool is_reshaped; /* its dynamic sizes may differ from the argument's */
    bool is_other;    /* on some path it is not that argument's buffer */
};

struct edge {
    const struct value *target;
    struct origin added; /* the flags that the edge sets */
    const struct edge *next;
};

struct node {
    struct origin origin;
    const struct edge *edges;
    bool is_target;
};

struct updated_arguments {
    struct job *job;
    const struct call_graph *graph;
    struct node *nodes;      /* by value id */
    struct origin **results; /* by call node index; null until the function is analyzed */
    VEC(const struct value *) worklist;
    struct origin added; /* for the edges of the operand that is being visited */
};

static bool merge_origin(struct origin *into, struct origin from)
{
    struct origin old = *into;
    into->is_other |= from.is_other || (old.argument && from.argument && old.argument != from.argument);
    into->is_reshaped |= from.is_reshaped;
    into->argument = old.argument ? old.argument : from.argument;
    return old.argument != into->argument || old.is_other != into->is_other ||
           old.is_reshaped != into->is_reshaped;
}

static void add_edge(struct updated_arguments *analysis, const struct value *source,
                     const struct value *target, struct origin added)
{
    struct arena *scratch = &analysis->job->scratch;
    struct node *node = &analysis->nodes[source->id];
    if (!node->edges)
        VEC_PUSH(scratch, &analysis->worklist, source);
    node->edges = arena_copy(scratch, &(struct edge){target, added, node->edges}, sizeof(struct edge));
    analysis->nodes[target->id].is_target = true;
}

static void visit_access(void *data, const struct operand *, struct operand_behaviour behaviour)
{
    struct updated_arguments *analysis = data;
    analysis->added =
        (struct origin){.is_reshaped = behaviour.alias == ALIAS_RESHAPE,
                        .is_other = behaviour.alias == ALIAS_ANY || behaviour.alias == ALIAS_VIEW};
}

static void visit_flow(void *data, const struct operand *, const struct value *source,
                       const struct value *target)
{
    struct updated_arguments *analysis = data;
    add_edge(analysis, source, target, analysis->added);
}

static void add_call_edges(struct updated_arguments *analysis, const struct op *call)
{
    const struct call_node *callee = call_graph_get_node(analysis->graph, call);
    const struct origin *results = callee ? analysis->results[callee->index] : nullptr;
    for (uint32_t i = 0; results && i < call->result_count; i++)
        if (results[i].argument && !results[i].is_other)
            add_edge(analysis, op_get_operand(call, results[i].argument->index), call->results[i],
                     (struct origin){.is_reshaped = results[i].is_reshaped});
}

/* A program can also update a tensor through its memref: to_buffer, stores, and then to_tensor. */
static bool passes_whole_memref(const struct op *op)
{
    enum memory_binding binding = op->def->buffer ? op->def->buffer->binding : BINDING_NONE;
    return binding == BINDING_TO_BUFFER || binding == BINDING_FROM_BUFFER ||
           binding == BINDING_FROM_RESTRICT_BUFFER ||
           (op_has_shape_kind(op, SHAPE_OP_CAST) && type_is_memref(op->results[0]->type));
}

static void add_function_edges(struct updated_arguments *analysis, const struct op *function)
{
    const struct tensor_flow_visitor visitor = {analysis->job, visit_flow, visit_access, analysis};
    for (struct op *op = op_walk_next(function, function); op;
         op = op_has_trait(op, OP_ISOLATED) ? op_walk_skip(op, function) : op_walk_next(op, function)) {
        job_poll(analysis->job);
        analysis->added = (struct origin){};
        if (op_has_trait(op, OP_CALL))
            add_call_edges(analysis, op);
        else if (passes_whole_memref(op))
            add_edge(analysis, op_get_operand(op, 0), op->results[0], analysis->added);
        else
            visit_tensor_flows(&visitor, op);
    }
}

static struct origin get_origin(const struct updated_arguments *analysis, const struct call_node *function,
                                const struct value *value)
{
    if (value->block == function->body)
        return (struct origin){.argument = function->body->arguments[value->index]};
    const struct node *node = &analysis->nodes[value->id];
    return node->is_target ? node->origin : (struct origin){.is_other = true};
}

static void analyze_function(struct updated_arguments *analysis, const struct call_node *function)
{
    struct job *job = analysis->job;
    add_function_edges(analysis, function->function);
    while (analysis->worklist.count) {
        job_poll(job);
        const struct value *source = VEC_POP(&analysis->worklist);
        for (const struct edge *edge = analysis->nodes[source->id].edges; edge; edge = edge->next) {
            struct origin origin = get_origin(analysis, function, source);
            merge_origin(&origin, edge->added);
            if (merge_origin(&analysis->nodes[edge->target->id].origin, origin))
                VEC_PUSH(&job->scratch, &analysis->worklist, edge->target);
        }
    }
    uint32_t result_count = function_get_type(function->function)->result_count;
    struct origin *results = ARENA_ARRAY(&job->scratch, struct origin, result_count);
    op_vec returns = function_get_returns(job, function->function);
    for (uint32_t r = 0; r < returns.count; r++)
        for (uint32_t i = 0; i < result_count; i++)
            merge_origin(&results[i], get_origin(analysis, function, op_get_operand(returns.items[r], i)));
    analysis->results[function->index] = results;
}

struct updated_arguments *updated_arguments_analyze(struct job *job, const struct call_graph *graph)
{
    struct updated_arguments *analysis = ARENA_NEW(&job->scratch, struct updated_arguments);
    *analysis =
        (struct updated_arguments){.job = job,
                                   .graph = graph,
                                   .nodes = ARENA_ARRAY(&job->scratch, struct node, job->value_count),
                                   .results = ARENA_ARRAY(&job->scratch, struct origin *, graph->count)};
    for (uint32_t i = 0; i < graph->count; i++)
        if (graph->nodes[i].body)
            analyze_function(analysis, &graph->nodes[i]);
    return analysis;
}

struct value *updated_arguments_get(const struct updated_arguments *analysis, const struct call_node *node,
                                    uint32_t result_index)
{
    struct origin origin = analysis->results[node->index][result_index];
    const struct type *type = function_get_type(node->function)->results[result_index];
    bool is_update = origin.argument && !origin.is_other && origin.argument->type == type &&
                     type_is_tensor(type) && (!origin.is_reshaped || type_has_static_shape(type));
    return is_update ? origin.argument : nullptr;
}
