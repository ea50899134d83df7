/* A handle is a non-memref value that may refer to a buffer: a tensor after partial bufferization, or a
 * value of an opaque type, such as a descriptor from an unrealized cast or the token of an unknown op. A
 * value derived from a handle may also be one. This file adds handles to the buffer flow graph. */
#include "core/analysis/buffers/graph_builder.h"
#include "core/ir/effects.h"

struct handle_search {
    struct graph_builder *builder;
    struct map auxiliary_nodes; /* by op id */
    value_vec pending;
};

static bool is_handle(const struct value *value)
{
    return type_is_tensor(value->type) || value->type->kind == TYPE_OPAQUE;
}

bool op_has_handle_result(const struct op *op)
{
    for (uint32_t i = 0; i < op->result_count; i++)
        if (is_handle(op->results[i]))
            return true;
    return false;
}

static void add_derived_handles(struct handle_search *search, struct buffer_node *auxiliary_node,
                                struct value *const *values, uint32_t count)
{
    struct graph_builder *builder = search->builder;
    for (uint32_t i = 0; i < count; i++) {
        struct value *value = values[i];
        struct buffer_node *node = builder->flow->nodes_by_value[value->id];
        if (!node && is_handle(value)) {
            node = graph_add_node(builder, value, value_get_block(value), NODE_OTHER, 0);
            node->definition_point = auxiliary_node->definition_point;
            VEC_PUSH(&builder->job->scratch, &search->pending, value);
        }
        if (node && node->kind == NODE_OTHER && node->value == value)
            graph_add_edge(builder, auxiliary_node, node);
    }
}

static struct buffer_node *get_auxiliary_node(struct handle_search *search, const struct op *op)
{
    struct buffer_node *auxiliary_node = map_get(&search->auxiliary_nodes, op->id);
    if (auxiliary_node)
        return auxiliary_node;
    auxiliary_node = graph_add_auxiliary_node(search->builder, op);
    map_put(&search->builder->job->scratch, &search->auxiliary_nodes, op->id, auxiliary_node);
    add_derived_handles(search, auxiliary_node, op->results, op->result_count);
    for (uint32_t r = 0; r < op->region_count; r++)
        if (op->regions[r].first)
            add_derived_handles(search, auxiliary_node, op->regions[r].first->arguments,
                                op->regions[r].first->argument_count);
    for (uint32_t s = 0; s < op->successor_count; s++)
        add_derived_handles(search, auxiliary_node, op_get_successor(op, s)->arguments,
                            op_get_successor(op, s)->argument_count);
    return auxiliary_node;
}

/* A recursive call is visited before the flags of its callee's parameters are known. */
static void record_returned_handle(const struct graph_builder *builder, struct buffer_node *node,
                                   const struct op *exit)
{
    const struct call_node *function = call_graph_get_node(builder->graph, op_get_parent(exit));
    if (function->is_recursive || !op_has_trait(exit, OP_RETURN))
        graph_record_escape(node, exit);
    node->flags |= BUFFER_FLAG_HANDLE_RETURNED;
    node->escaping_op = exit;
}

static void visit_handle_use(struct handle_search *search, struct buffer_node *node,
                             const struct operand *use)
{
    struct op *user = use->op;
    graph_record_use(search->builder, node, user);
    graph_record_asynchronous_uses(search->builder, node, user);
    const struct op *parent = op_get_parent(user);
    bool leaves_region = !user->successor_count && user == block_get_terminator(user->block);
    if (leaves_region && op_has_trait(parent, OP_FUNCTION))
        record_returned_handle(search->builder, node, user);
    else
        graph_add_edge(search->builder, node, get_auxiliary_node(search, leaves_region ? parent : user));
    const struct value_group *group = operand_get_group(use);
    if (!op_has_trait(user, OP_EFFECTS_LISTED) || (group && (group->effects & EFFECT_EXPOSE)))
        graph_record_address_taken(search->builder, node);
}

void graph_add_handles(struct graph_builder *builder)
{
    struct handle_search search = {.builder = builder};
    builder->flow->has_handles |= builder->handle_sources.count != 0;
    while (builder->handle_sources.count || search.pending.count) {
        job_poll(builder->job);
        if (builder->handle_sources.count) {
            struct handle_source source = VEC_POP(&builder->handle_sources);
            graph_add_edge(builder, source.node, get_auxiliary_node(&search, source.op));
            continue;
        }
        struct value *handle = VEC_POP(&search.pending);
        FOR_EACH_USE (use, handle)
            visit_handle_use(&search, builder->flow->nodes_by_value[handle->id], use);
    }
}
