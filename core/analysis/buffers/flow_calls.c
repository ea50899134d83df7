/* Calls in the buffer flow graph. A function summary records which results and parameters may share an
 * allocation, and each call instantiates it for its own results and operands. */
#include "core/analysis/buffers/graph_builder.h"
#include "core/ir/symbols.h"

/* A function summary has one entry for each parameter, followed by one for each result. */
struct summary_entry {
    uint32_t alias_group;       /* the index of the first entry that may have the same allocation */
    uint32_t same_as;           /* of a result: the first result that always has the same new allocation */
    unsigned provenance;        /* of a result */
    bool is_exposed, is_device; /* of a result */
};

/* Caches what a call site needs, which avoids cache misses on the callee's IR. */
struct callee_info {
    const struct summary_entry *summary; /* null until the function has been visited */
    struct buffer_node **parameters;     /* by argument index; null for non-memrefs */
    bool returns_owned_buffers;
    bool returns_descriptor; /* an opaque handle of a buffer that is no argument */
};

static bool function_returns_owned(const struct graph_builder *builder, const struct op *function)
{
    return !function || !function->region_count || !op_get_body(function) ||
           (builder->returns_owned && builder->returns_owned(builder->callback_data, function));
}

void graph_initialize_callees(struct graph_builder *builder)
{
    builder->callees = ARENA_ARRAY(&builder->job->scratch, struct callee_info, builder->graph->count);
    for (uint32_t i = 0; i < builder->graph->count; i++)
        builder->callees[i].returns_owned_buffers =
            function_returns_owned(builder, call_graph_forward(builder->graph, i));
}

/* `op` is a function or a call. Returns null if the function is not nested in the root op. */
static struct callee_info *get_callee_info(const struct graph_builder *builder, const struct op *op)
{
    const struct call_node *node = call_graph_get_node(builder->graph, op);
    return node ? &builder->callees[node - builder->graph->nodes] : nullptr;
}

static bool results_are_equivalent(const struct buffer_flow *flow, op_vec returns, uint32_t a, uint32_t b)
{
    for (uint32_t i = 0; i < returns.count; i++)
        if (buffer_flow_get_node(flow, op_get_operand(returns.items[i], a)) !=
            buffer_flow_get_node(flow, op_get_operand(returns.items[i], b)))
            return false;
    return true;
}

static uint32_t find_first_entry_in_class(struct graph_builder *builder, struct map *first_entries,
                                          const struct summary_entry *summary, const struct value *value,
                                          uint32_t entry_index)
{
    uint32_t key = buffer_flow_get_class(builder->flow, buffer_flow_get_node(builder->flow, value));
    const struct summary_entry *first = map_get(first_entries, key);
    if (first)
        return (uint32_t)(first - summary);
    map_put(&builder->job->scratch, first_entries, key, &summary[entry_index]);
    return entry_index;
}

/* Merges the classes of all values that are returned at the same result index. */
static void merge_returned_classes(struct buffer_flow *flow, op_vec returns, struct summary_entry *results)
{
    for (uint32_t r = 0; r < returns.count; r++) {
        for (uint32_t i = 0; i < returns.items[r]->operand_count; i++) {
            if (!type_is_memref(op_get_operand(returns.items[r], i)->type))
                continue;
            const struct buffer_node *node = buffer_flow_get_node(flow, op_get_operand(returns.items[r], i));
            results[i].provenance |= node->provenance;
            results[i].is_exposed |= (node->flags & BUFFER_FLAG_EXPOSED) != 0;
            union_find_merge(&flow->classes, node->index,
                             buffer_flow_get_node(flow, op_get_operand(returns.items[0], i))->index);
        }
    }
}

static bool returns_descriptor(const struct buffer_flow *flow, op_vec returns)
{
    for (uint32_t r = 0; flow->has_handles && r < returns.count; r++) {
        for (uint32_t i = 0; i < returns.items[r]->operand_count; i++) {
            const struct value *value = op_get_operand(returns.items[r], i);
            const struct buffer_node *node = buffer_flow_get_node(flow, value);
            if (node && value->type->kind == TYPE_OPAQUE && (node->provenance & ~PROVENANCE_PARAMETER))
                return true;
        }
    }
    return false;
}

void graph_summarize_function(struct graph_builder *builder, const struct op *function)
{
    struct job *job = builder->job;
    op_vec returns = function_get_returns(job, function);
    const struct block *entry = op_get_body(function);
    uint32_t parameter_count = entry->argument_count, results = function_get_type(function)->result_count;
    struct summary_entry *summary =
        ARENA_ARRAY(&job->scratch, struct summary_entry, (size_t)parameter_count + results);
    struct callee_info *callee = get_callee_info(builder, function);
    callee->summary = summary;
    callee->returns_descriptor = returns_descriptor(builder->flow, returns);
    builder->returns_descriptors |= callee->returns_descriptor;
    callee->parameters = ARENA_ARRAY(&job->scratch, struct buffer_node *, parameter_count);
    for (uint32_t i = 0; i < parameter_count; i++)
        if (type_is_memref(entry->arguments[i]->type))
            callee->parameters[i] = buffer_flow_get_node(builder->flow, entry->arguments[i]);
    merge_returned_classes(builder->flow, returns, summary + parameter_count);
    struct map first_entries = {};
    for (uint32_t i = 0; i < parameter_count + results; i++) {
        struct summary_entry *current = &summary[i];
        const struct value *value = i < parameter_count ? entry->arguments[i]
                                    : returns.count ? op_get_operand(returns.items[0], i - parameter_count)
                                                    : nullptr;
        current->alias_group = current->same_as = i;
        current->is_device = current->provenance == PROVENANCE_DEVICE &&
                             !call_graph_get_node(builder->graph, function)->is_recursive;
        if (current->is_device)
            map_put(&job->scratch, &builder->flow->device_results,
                    map_make_key(function->id, i - parameter_count), function);
        if (value && type_is_memref(value->type))
            current->alias_group = find_first_entry_in_class(builder, &first_entries, summary, value, i);
        if (current->alias_group >= parameter_count && current->provenance == PROVENANCE_HEAP &&
            results_are_equivalent(builder->flow, returns, current->alias_group - parameter_count,
                                   i - parameter_count))
            current->same_as = current->alias_group;
        builder->flow->has_repeated_results |= current->same_as != i;
    }
}

/* The nodes that the summary entries of one alias group share at one call. */
struct call_alias_group {
    struct buffer_node *auxiliary_node; /* the target of the group's operands */
    struct buffer_node *first_result;
};

/* Without a summary, as in recursion, all parameters and results may alias. */
static struct summary_entry get_summary_entry(const struct summary_entry *summary, uint32_t index)
{
    return summary ? summary[index]
                   : (struct summary_entry){
                         0, index, PROVENANCE_HEAP | PROVENANCE_PARAMETER | PROVENANCE_UNKNOWN, false, false};
}

static void add_call_operand_edges(struct graph_builder *builder, const struct op *call,
                                   const struct summary_entry *summary, const struct call_alias_group *groups)
{
    for (uint32_t i = 0; i < call->operand_count; i++) {
        struct buffer_node *auxiliary_node = groups[get_summary_entry(summary, i).alias_group].auxiliary_node;
        if (auxiliary_node && type_is_memref(op_get_operand(call, i)->type))
            graph_add_edge(builder, graph_get_node(builder, op_get_operand(call, i)), auxiliary_node);
    }
}

static void add_call_result(struct graph_builder *builder, struct value *result, struct summary_entry entry,
                            bool is_new, struct call_alias_group *group)
{
    const struct op *call = result->op;
    if (is_new && entry.is_device) {
        graph_add_node(builder, result, call->block, NODE_OTHER, PROVENANCE_DEVICE);
        return;
    }
    unsigned provenance = is_new ? PROVENANCE_HEAP : entry.provenance & ~(unsigned)PROVENANCE_PARAMETER;
    bool is_heap = is_new || (!builder->returns_owned && entry.provenance == PROVENANCE_HEAP);
    struct buffer_node *node =
        graph_add_node(builder, result, call->block, is_heap ? NODE_HEAP : NODE_CALL_RESULT, provenance);
    if (entry.is_exposed)
        node->flags |= BUFFER_FLAG_EXPOSED;
    if ((entry.provenance & PROVENANCE_HEAP) && group->first_result)
        node->first_aliasing_result = group->first_result->first_aliasing_result = group->first_result;
    else if (entry.provenance & PROVENANCE_HEAP)
        group->first_result = node;
    if (is_new || !(entry.provenance & PROVENANCE_PARAMETER))
        return;
    if (!group->auxiliary_node)
        group->auxiliary_node = graph_add_auxiliary_node(builder, call);
    graph_add_edge(builder, group->auxiliary_node, node);
}

/* A function whose body is not in the graph may keep the address of any buffer that it is passed. */
static void record_retained_operands(struct graph_builder *builder, struct op *call,
                                     const struct callee_info *callee)
{
    bool is_external = !callee || !call_graph_get_node(builder->graph, call)->body;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (!type_is_memref(op_get_operand(call, i)->type))
            continue;
        const struct buffer_node *parameter =
            !is_external && callee->summary ? callee->parameters[i] : nullptr;
        if (is_external || (parameter && (parameter->flags & BUFFER_FLAG_EXPOSED)))
            graph_record_address_taken(builder, graph_get_node(builder, op_get_operand(call, i)));
        if (is_external)
            graph_record_possible_store(graph_get_node(builder, op_get_operand(call, i)), call);
        if (parameter && (parameter->flags & BUFFER_FLAG_HANDLE_RETURNED))
            VEC_PUSH(&builder->job->scratch, &builder->handle_sources,
                     (struct handle_source){graph_get_node(builder, op_get_operand(call, i)), call});
        if (parameter && (parameter->flags & BUFFER_FLAG_TASK_RETURNED))
            graph_record_task_use(builder, graph_get_node(builder, op_get_operand(call, i)), call);
    }
}

void graph_add_call(struct graph_builder *builder, struct op *call)
{
    struct job *job = builder->job;
    VEC_PUSH(&job->scratch, &builder->flow->calls, call);
    const struct callee_info *callee = get_callee_info(builder, call);
    bool is_new =
        callee ? callee->returns_owned_buffers : function_returns_owned(builder, call_get_callee(job, call));
    const struct summary_entry *summary = callee ? callee->summary : nullptr;
    struct call_alias_group *groups =
        ARENA_ARRAY(&job->scratch, struct call_alias_group, (size_t)call->operand_count + call->result_count);
    for (uint32_t i = 0; i < call->result_count; i++) {
        struct value *result = call->results[i];
        if (!type_is_memref(result->type))
            continue;
        struct summary_entry entry = get_summary_entry(summary, call->operand_count + i);
        uint32_t same_as = entry.same_as - call->operand_count;
        if (same_as != i)
            builder->flow->nodes_by_value[result->id] = graph_get_node(builder, call->results[same_as]);
        else
            add_call_result(builder, result, entry, is_new, &groups[entry.alias_group]);
    }
    add_call_operand_edges(builder, call, summary, groups);
    record_retained_operands(builder, call, callee);
}

void graph_add_returned_descriptors(struct graph_builder *builder, const struct op *call)
{
    const struct callee_info *callee = get_callee_info(builder, call);
    if (!callee || !callee->returns_descriptor)
        return;
    struct buffer_node *buffers = graph_add_auxiliary_node(builder, call);
    buffers->provenance = PROVENANCE_UNOWNED;
    VEC_PUSH(&builder->job->scratch, &builder->handle_sources, (struct handle_source){buffers, call});
}

static void connect_call(struct graph_builder *builder, const struct op *call,
                         const struct callee_info *callee)
{
    for (uint32_t i = 0; callee && callee->summary && i < call->operand_count; i++) {
        struct buffer_node *parameter = callee->parameters[i];
        if (!parameter)
            continue;
        struct flow_edge *edge = ARENA_NEW(&builder->job->scratch, struct flow_edge);
        *edge = (struct flow_edge){.source = buffer_flow_get_node(builder->flow, op_get_operand(call, i)),
                                   .target = parameter,
                                   .next_source = parameter->callers};
        parameter->callers = edge;
    }
}

void graph_connect_calls(struct graph_builder *builder)
{
    for (uint32_t i = 0; i < builder->flow->calls.count; i++) {
        const struct op *call = VEC_FORWARD(&builder->flow->calls, i);
        connect_call(builder, call, get_callee_info(builder, call));
    }
    for (uint32_t i = 0; i < builder->async_calls.count; i++) {
        const struct op *call = builder->async_calls.items[i];
        connect_call(builder, call, get_callee_info(builder, async_call_get_callee(builder->job, call)));
    }
}
