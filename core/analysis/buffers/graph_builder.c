/* Adds nodes, edges and uses to the buffer flow graph. */
#include "core/analysis/buffers/graph_builder.h"

struct buffer_node *graph_add_node(struct graph_builder *builder, struct value *value, struct block *block,
                                   enum node_kind kind, unsigned provenance)
{
    struct buffer_flow *flow = builder->flow;
    struct buffer_node *node = arena_allocate_uninitialized(&builder->job->scratch, sizeof *node);
    *node = (struct buffer_node){.value = value,
                                 .block = block,
                                 .index = flow->nodes.count,
                                 .definition_point = builder->point,
                                 .kind = kind,
                                 .provenance = (uint8_t)provenance};
    VEC_PUSH(&builder->job->scratch, &flow->nodes, node);
    if (value)
        flow->nodes_by_value[value->id] = node;
    return node;
}

struct buffer_node *graph_add_auxiliary_node(struct graph_builder *builder, const struct op *op)
{
    struct buffer_node *auxiliary_node = graph_add_node(builder, nullptr, op->block, NODE_OTHER, 0);
    auxiliary_node->definition_point = builder->flow->op_points[op->id].first;
    return auxiliary_node;
}

struct buffer_node *node_find_representative(struct buffer_node *node)
{
    struct buffer_node *end = node;
    while (end->replacement)
        end = end->replacement;
    while (node != end) {
        struct buffer_node *next = node->replacement;
        node->replacement = end;
        node = next;
    }
    return end;
}

struct buffer_node *graph_get_node(struct graph_builder *builder, struct value *buffer)
{
    struct buffer_node *node = builder->flow->nodes_by_value[buffer->id];
    /* Only a function that is not isolated can see a value that has no node. */
    return node ? node_find_representative(node)
                : graph_add_node(builder, buffer, value_get_block(buffer), NODE_OTHER, PROVENANCE_UNKNOWN);
}

/* `source` may still be replaced by an equivalent node, so finalize_nodes() links the edge into its
 * targets. */
struct flow_edge *graph_add_edge(struct graph_builder *builder, struct buffer_node *source,
                                 struct buffer_node *target)
{
    assert(source && target);
    struct flow_edge *edge = arena_allocate_uninitialized(&builder->job->scratch, sizeof *edge);
    *edge = (struct flow_edge){.source = source, .target = target, .next_source = target->sources};
    return target->sources = edge;
}

void graph_record_use(struct graph_builder *builder, struct buffer_node *node, struct op *user)
{
    uint32_t point = builder->flow->op_points[user->id].first;
    if (point >= node->last_use) {
        node->last_use = point;
        node->last_user = user;
    }
}

void graph_record_escape(struct buffer_node *node, const struct op *op)
{
    node->flags |= BUFFER_FLAG_ESCAPES | BUFFER_FLAG_UNBOUNDED;
    node->escaping_op = op;
}

void graph_record_store(struct buffer_node *node, const struct op *op)
{
    node->flags |= BUFFER_FLAG_ESCAPES | BUFFER_FLAG_STORED;
    if (!node->escaping_op)
        node->escaping_op = op;
}

void graph_record_possible_store(struct buffer_node *node, const struct op *op)
{
    for (uint32_t i = 0; node->value && i < op->operand_count; i++) {
        const struct type *type = op_get_operand(op, i)->type;
        if (type_is_container(type) && type->element->element == node->value->type->element)
            graph_record_store(node, op);
    }
}

void graph_record_address_taken(struct graph_builder *builder, struct buffer_node *node)
{
    node->flags |=
        builder->opaque_depth ? BUFFER_FLAG_EXPOSED : BUFFER_FLAG_EXPOSED | BUFFER_FLAG_ADDRESS_TAKEN;
}
