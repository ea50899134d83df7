/* The payload of a task can be freed only after the task has completed. If the program does not await the
 * task on every path, as when it selects one of two values, the task's block awaits it at its end. That
 * cannot deadlock if the task waits for nothing and always returns. */
#include "core/analysis/dependence.h"
#include "core/dialects/async/async.h"
#include "core/passes/dealloc/free_code.h"

/* Returns whether an op of another dialect, or an external function, may take over a result of `task`. */
static bool has_unknown_user(const struct buffer_flow *flow, const struct op *task)
{
    for (uint32_t i = 0; i < task->result_count; i++) {
        FOR_EACH_USE (use, task->results[i]) {
            const struct call_node *callee = call_graph_get_node(flow->call_graph, use->op);
            if (op_has_trait(use->op, OP_UNREGISTERED) ||
                (op_has_trait(use->op, OP_CALL) && !(callee && callee->body)))
                return true;
        }
    }
    return false;
}

static bool can_join(struct buffer_flow *flow, struct dependences *dependences, const struct op *task)
{
    const struct block *body = op_get_body(task);
    return !task->operand_count && buffer_flow_get_completion_level(flow, task) == SCOPE_LEVEL_UNBOUNDED &&
           !has_unknown_user(flow, task) && dependence_always_reaches(dependences, body->first, body->last);
}

bool join_tasks_with_payloads(struct buffer_flow *flow)
{
    struct job *job = flow->job;
    struct dependences dependences = {.job = job};
    op_vec tasks = {};
    for (uint32_t i = 0; flow->has_escapes && i < flow->scopes.count; i++) {
        struct op *task = flow->scopes.items[i];
        const struct op *yield = op_is(task, &async_execute_op) ? op_get_body(task)->last : nullptr;
        bool yields_heap_buffer = false;
        for (uint32_t o = 0; yield && o < yield->operand_count; o++) {
            const struct buffer_node *node = buffer_flow_get_node(flow, op_get_operand(yield, o));
            yields_heap_buffer |=
                node && (node->flags & BUFFER_FLAG_STORED) && (node->provenance & PROVENANCE_HEAP);
        }
        if (yields_heap_buffer && can_join(flow, &dependences, task))
            VEC_PUSH(&job->scratch, &tasks, task);
    }
    for (uint32_t i = 0; i < tasks.count; i++) {
        struct builder builder = builder_create_at_exit(job, tasks.items[i]->block, tasks.items[i]);
        build_simple_op(&builder, &async_await_op, tasks.items[i]->results, 1, nullptr);
    }
    return tasks.count != 0;
}
