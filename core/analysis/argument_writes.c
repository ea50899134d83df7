/* Follows each argument forward through views, region branches and calls. Every value is visited once: a
 * search that reaches a value of an earlier search reuses that search's result. */
#include "core/analysis/argument_writes.h"

#include "core/analysis/buffers/lifetime.h"
#include "core/analysis/calls/call_graph.h"
#include "core/ir/effects.h"
#include "core/ir/region_branch.h"
#include "core/ir/symbols.h"

struct argument_usage {
    bool is_written, is_returned;
};

struct write_search {
    struct job *job;
    const struct call_graph *graph;
    const struct call_node *function;
    struct argument_usage *current;
    const struct argument_usage **usages; /* by value id: of the argument whose search reached it first */
    value_vec pending;
};

static void visit_values(struct write_search *search, struct value *const *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!(values[i]->type->classes & (TYPES_IN_MEMREF | TYPES_IN_TENSOR)))
            continue;
        const struct argument_usage *known = search->usages[values[i]->id];
        if (known) {
            search->current->is_written |= known->is_written;
            search->current->is_returned |= known->is_returned;
        } else {
            search->usages[values[i]->id] = search->current;
            VEC_PUSH(&search->job->scratch, &search->pending, values[i]);
        }
    }
}

/* Returns whether the edge forwards `use`. */
static bool follow_branch(struct write_search *search, struct successor_operands edge,
                          const struct operand *use)
{
    uint32_t index = operand_get_index(use) - edge.operands.first;
    if (index >= edge.operands.count)
        return false;
    if (edge.inputs)
        visit_values(search, &edge.inputs[index], 1);
    if (edge.exit_inputs)
        visit_values(search, &edge.exit_inputs[index], 1);
    return true;
}

static bool follow_terminator(struct write_search *search, const struct operand *use)
{
    for (uint32_t i = 0; i < use->op->successor_count; i++)
        if (follow_branch(search, branch_get_successor_operands(use->op, i), use))
            return true;
    return !use->op->successor_count &&
           follow_branch(search, terminator_get_successor_operands(use->op), use);
}

static void follow_call(struct write_search *search, const struct operand *use)
{
    const struct call_node *callee = call_graph_get_node(search->graph, use->op);
    struct argument_usage usage = {true, true};
    if (callee && callee->body && callee->index < search->function->index)
        usage = *search->usages[callee->body->arguments[operand_get_index(use)]->id];
    search->current->is_written |= usage.is_written;
    if (usage.is_returned)
        visit_values(search, use->op->results, use->op->result_count);
}

static void follow_use(struct write_search *search, const struct operand *use)
{
    const struct op *op = use->op;
    if (op_has_trait(op, OP_RETURN)) {
        search->current->is_returned = true;
    } else if (op_has_trait(op, OP_CALL)) {
        follow_call(search, use);
    } else if (op_has_trait(op, OP_TERMINATOR)) {
        search->current->is_written |= !follow_terminator(search, use);
    } else if (!op_is_loop_like(op) || !follow_branch(search, loop_get_entry_operands(op), use)) {
        /* An op that is still on tensors may write its operand once it is bufferized. */
        search->current->is_written |=
            type_is_tensor(use->value->type) ||
            (operand_get_effects(use) & (EFFECT_WRITE | EFFECT_ESCAPE | EFFECT_EXPOSE));
        for (uint32_t i = 0; i < op->result_count; i++)
            if (!buffer_is_allocation(op->results[i]))
                visit_values(search, &op->results[i], 1);
    }
}

static void search_function(struct write_search *search, const struct call_node *node)
{
    search->function = node;
    for (uint32_t i = 0; i < node->body->argument_count; i++) {
        search->current = ARENA_NEW(&search->job->scratch, struct argument_usage);
        visit_values(search, &node->body->arguments[i], 1);
        while (search->pending.count) {
            job_poll(search->job);
            const struct value *value = VEC_POP(&search->pending);
            FOR_EACH_USE (use, value)
                follow_use(search, use);
        }
    }
}

static uint64_t get_function_key(struct str name, struct location location)
{
    return hash_bytes(location.position, name.data, name.length);
}

static void update_summary(const struct write_search *search, const struct block *body,
                           struct function_summary *summary)
{
    struct argument_summary *arguments =
        arena_copy(&search->job->arena, summary->arguments, summary->argument_count * sizeof *arguments);
    for (uint32_t i = 0; i < summary->argument_count; i++) {
        const struct value *value =
            arguments[i].index < body->argument_count ? body->arguments[arguments[i].index] : nullptr;
        if (value && type_is_memref(value->type))
            arguments[i].written &= search->usages[value->id]->is_written;
    }
    summary->arguments = arguments;
}

void report_refine_argument_writes(struct job *job, struct op *module)
{
    if (!job->report.summaries.count)
        return;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct write_search search = {
        .job = job,
        .graph = call_graph_build(job, module),
        .usages = ARENA_ARRAY(&job->scratch, const struct argument_usage *, job->value_count)};
    struct map bodies = {};
    for (uint32_t i = 0; i < search.graph->count; i++) {
        const struct call_node *node = &search.graph->nodes[i];
        if (!node->body)
            continue;
        search_function(&search, node);
        map_put(&job->scratch, &bodies,
                get_function_key(symbol_get_name(node->function), node->function->location), node->body);
    }
    for (uint32_t i = 0; i < job->report.summaries.count; i++) {
        struct function_summary *summary = &job->report.summaries.items[i];
        const struct block *body = map_get(&bodies, get_function_key(summary->name, summary->location));
        if (body && summary->argument_count)
            update_summary(&search, body, summary);
    }
    arena_release(&job->scratch, mark);
}
