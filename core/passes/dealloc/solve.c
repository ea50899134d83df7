/* Computes which owners always own their buffer, which never do, and which need a run-time flag. Each
 * starts with an empty state and inherits the states of the owners that transfer to it. A loop that owns
 * its initial value and yields an owned value therefore needs no flag. */
#include "core/ir/symbols.h"
#include "core/passes/dealloc/ownership_analysis.h"

static void add_dependent(struct ownership_analysis *analysis, struct owner *source, struct owner *owner,
                          unsigned states)
{
    struct state_dependent *dependent =
        arena_allocate_uninitialized(&analysis->job->scratch, sizeof *dependent);
    *dependent = (struct state_dependent){owner, source->dependents, states};
    source->dependents = dependent;
}

static void connect_receiver(struct ownership_analysis *analysis, struct owner *receiver,
                             struct owner *source, bool moves)
{
    if (moves)
        add_dependent(analysis, source, receiver, NEEDS_FLAG);
    else
        receiver->states |= MAY_BORROW;
}

static void connect_node(struct ownership_analysis *analysis, struct owner *owner)
{
    const struct buffer_node *node = owner->node;
    if (node->kind == NODE_HEAP)
        owner->states = MAY_OWN;
    if (node->kind == NODE_CALL_RESULT) {
        const struct op *callee = call_get_callee(analysis->job, node->value->op);
        struct owner *results = map_get(&analysis->function_results, callee->id);
        assert(results && "only a function with dynamic ownership has call-result nodes");
        add_dependent(analysis, &results[node->value->index], owner, NEEDS_FLAG);
    }
    FOR_EACH_SOURCE (edge, node) {
        struct owner *source = &analysis->owners[edge->source->index];
        if (edge->is_exit)
            connect_receiver(analysis, owner, source, source->can_own);
        else if (node->kind == NODE_SELECT)
            connect_receiver(analysis, owner, source, source->is_moved);
    }
}

static void connect_comparison(struct ownership_analysis *analysis, const struct dealloc_group *group)
{
    struct owner *any = ARENA_NEW(&analysis->job->scratch, struct owner);
    for (uint32_t i = 0; i < group->owners.count; i++)
        add_dependent(analysis, analysis->group_owners.items[group->owners.first + i], any, MAY_OWN);
    for (uint32_t i = 0; i < group->retained.count; i++) {
        const struct forwarded_buffer *forwarded =
            &analysis->forwarded.items[analysis->retained.items[group->retained.first + i]];
        if (forwarded->receiver)
            add_dependent(analysis, any, forwarded->receiver, MAY_OWN);
    }
}

static void propagate_states(struct ownership_analysis *analysis, struct owner *start, owner_vec *pending)
{
    VEC_PUSH(&analysis->job->scratch, pending, start);
    while (pending->count) {
        const struct owner *owner = VEC_POP(pending);
        for (const struct state_dependent *dependent = owner->dependents; dependent;
             dependent = dependent->next) {
            unsigned gained = owner->states & dependent->state_mask & ~dependent->owner->states;
            dependent->owner->states |= gained;
            if (gained)
                VEC_PUSH(&analysis->job->scratch, pending, dependent->owner);
        }
    }
}

void solve_ownership(struct ownership_analysis *analysis)
{
    for (uint32_t i = 0; i < analysis->flow->nodes.count; i++)
        if (analysis->owners[i].can_own)
            connect_node(analysis, &analysis->owners[i]);
    for (uint32_t i = 0; i < analysis->forwarded.count; i++) {
        const struct forwarded_buffer *forwarded = &analysis->forwarded.items[i];
        if (forwarded->receiver)
            connect_receiver(analysis, forwarded->receiver, forwarded->source, forwarded->is_moved);
    }
    for (uint32_t i = 0; i < analysis->dealloc_groups.count; i++)
        if (analysis->dealloc_groups.items[i].retained.count)
            connect_comparison(analysis, &analysis->dealloc_groups.items[i]);
    owner_vec pending = {};
    for (uint32_t i = 0; i < analysis->flow->nodes.count; i++)
        propagate_states(analysis, &analysis->owners[i], &pending);
    for (uint32_t i = 0; i < analysis->dynamic_functions.count; i++) {
        const struct op *function = analysis->dynamic_functions.items[i];
        struct owner *results = map_get(&analysis->function_results, function->id);
        for (uint32_t r = 0; r < function_get_type(function)->result_count; r++)
            propagate_states(analysis, &results[r], &pending);
    }
}
