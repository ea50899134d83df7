/* Tasks in the buffer flow graph. Each task has an auxiliary node with an edge from every buffer that it
 * uses. The scope level of that node is the level at which the task completes. */
#include "core/analysis/buffers/graph_builder.h"
#include "core/ir/effects.h"

uint32_t buffer_flow_get_completion_level(struct buffer_flow *flow, const struct op *task)
{
    if (!flow->completions)
        flow->completions = task_completions_build(flow->job, flow->call_graph);
    return task_get_completion_level(flow->completions, task);
}

static struct buffer_node *get_task_node(struct graph_builder *builder, struct op *task)
{
    struct buffer_node *auxiliary_node = map_get(&builder->task_nodes, task->id);
    if (auxiliary_node)
        return auxiliary_node;
    auxiliary_node = graph_add_auxiliary_node(builder, task);
    map_put(&builder->job->scratch, &builder->task_nodes, task->id, auxiliary_node);
    graph_record_use(builder, auxiliary_node, task);
    auxiliary_node->flags |= BUFFER_FLAG_EXPOSED;
    builder->flow->has_handles = true;
    uint32_t level = buffer_flow_get_completion_level(builder->flow, task);
    const struct op *function = op_get_parent_with_trait(task, OP_FUNCTION);
    if (level > SCOPE_LEVEL_CALLER) {
        auxiliary_node->task_level = level;
        return auxiliary_node;
    }
    /* A recursive call is visited before the flags of its callee's parameters are known. */
    bool is_returned =
        level == SCOPE_LEVEL_CALLER && !call_graph_get_node(builder->graph, function)->is_recursive;
    auxiliary_node->task_level = SCOPE_LEVEL_CALLER;
    auxiliary_node->flags |=
        is_returned ? BUFFER_FLAG_TASK_RETURNED : BUFFER_FLAG_ESCAPES | BUFFER_FLAG_TASK_PENDING;
    auxiliary_node->escaping_op = task;
    return auxiliary_node;
}

void graph_record_task_use(struct graph_builder *builder, struct buffer_node *node, struct op *task)
{
    graph_add_edge(builder, node, get_task_node(builder, task));
}

void graph_record_asynchronous_uses(struct graph_builder *builder, struct buffer_node *node, struct op *user)
{
    if (op_is_task(user))
        graph_record_task_use(builder, node, user);
    for (struct op *op = op_get_parent(user);
         !op_has_trait(op, OP_FUNCTION) && builder->flow->op_points[op->id].first > node->definition_point;
         op = op_get_parent(op)) {
        if (op_is_task(op)) {
            graph_record_task_use(builder, node, op);
        } else if (op_runs_regions_asynchronously(op)) {
            node->flags |= BUFFER_FLAG_EXPOSED;
            if (op_has_handle_result(op))
                VEC_PUSH(&builder->job->scratch, &builder->handle_sources, (struct handle_source){node, op});
        }
    }
}
