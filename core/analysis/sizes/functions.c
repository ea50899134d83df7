/* Follows sizes through branches, loops and calls. A walk assumes that each loop-carried size keeps its
 * initial value, and is repeated without the assumptions that a back edge refutes. If the shape constraints
 * then unify any inputs, the function is analysed once more. */
#include "core/analysis/calls/call_graph.h"
#include "core/analysis/sizes/state.h"
#include "core/ir/cfg.h"
#include "core/ir/effects.h"
#include "core/ir/region_branch.h"
#include "core/ir/symbols.h"

/* After this many refuted walks, nothing is assumed about loops. */
constexpr uint32_t MAX_OPTIMISTIC_WALK_COUNT = 4;

struct function_walk {
    struct size_analysis *sizes;
    struct function_sizes *summary;
    struct map varying_slots; /* by value id and slot: loop-carried sizes that change */
    bool is_optimistic, is_refuted, collects_constraints;
};

static void visit_region(struct function_walk *walk, const struct region *region, bool always_executes);

static bool has_slots(const struct size_analysis *sizes, const struct value *value)
{
    return value->id < sizes->values.capacity && sizes->values.items[value->id];
}

/* Null unless `source` has the slots of `target`. */
static const struct size_expr *get_forwarded_slot(struct size_analysis *sizes, const struct value *source,
                                                  const struct value *target, uint32_t slot)
{
    bool matches = source->type->kind == target->type->kind && !source->type->unranked &&
                   source->type->rank == target->type->rank;
    return matches ? size_get_slots(sizes, source)[slot] : nullptr;
}

/* Merges `source` into `target`, whose uses have not been visited. */
static void forward_value(struct function_walk *walk, const struct value *source, const struct value *target,
                          bool is_loop_carried)
{
    struct size_analysis *sizes = walk->sizes;
    struct job *job = sizes->job;
    bool is_first = !has_slots(sizes, target);
    const struct size_expr **slots =
        is_first ? size_create_slots(sizes, target) : sizes->values.items[target->id];
    for (uint32_t i = 0; i < size_get_slot_count(target); i++) {
        if (target->type->rank && target->type->shape[i] != DYNAMIC)
            continue;
        const struct size_expr *expr = get_forwarded_slot(sizes, source, target, i);
        const struct size_atom *unknown = expr ? expr->properties.unknown : nullptr;
        if (!expr || (is_loop_carried &&
                      (!walk->is_optimistic || map_get(&walk->varying_slots, map_make_key(target->id, i))))) {
            slots[i] = size_create_unknown(sizes, target, i, SIZE_DEPENDS_ON_ITERATION, nullptr, nullptr);
            continue;
        }
        if (unknown && unknown->region_depth > size_get_region_depth(target)) {
            bool has_bounds = target->type->rank || target->type->kind == TYPE_INDEX;
            expr = size_create_unknown(sizes, target, i, unknown->reason,
                                       has_bounds ? size_get_lower_bound(job, expr) : nullptr,
                                       has_bounds ? size_get_upper_bound(job, expr) : nullptr);
        }
        slots[i] = is_first ? expr : size_join(sizes, target, i, slots[i], expr);
    }
}

static void forward_operands(struct function_walk *walk, const struct op *op, struct range operands,
                             struct value *const *targets, bool is_loop_carried)
{
    for (uint32_t i = 0; targets && i < operands.count; i++)
        if (size_tracks_type(targets[i]->type))
            forward_value(walk, op_get_operand(op, operands.first + i), targets[i], is_loop_carried);
}

/* Checks the assumption that a back edge passes the sizes that its targets already have. */
static void check_back_edge(struct function_walk *walk, const struct op *op, struct successor_operands edge)
{
    struct size_analysis *sizes = walk->sizes;
    for (uint32_t i = 0; walk->is_optimistic && i < edge.operands.count; i++) {
        const struct value *source = op_get_operand(op, edge.operands.first + i), *target = edge.inputs[i];
        for (uint32_t slot = 0; size_tracks_type(target->type) && slot < size_get_slot_count(target);
             slot++) {
            uint64_t key = map_make_key(target->id, slot);
            if (!map_get(&walk->varying_slots, key) &&
                get_forwarded_slot(sizes, source, target, slot) != size_get_slots(sizes, target)[slot]) {
                map_put(sizes->arena, &walk->varying_slots, key, target);
                walk->is_refuted = true;
            }
        }
    }
}

/* Whether a block that is not earlier in reverse post-order branches to
 * `node`. */
static bool is_loop_header(const struct cfg_node *node)
{
    for (uint32_t i = 0; i < node->predecessor_count; i++)
        if (node->predecessors[i].from->reachable && node->predecessors[i].from->index >= node->index)
            return true;
    return false;
}

static void visit_predecessors(struct function_walk *walk, const struct cfg_node *node)
{
    bool is_loop_carried = is_loop_header(node);
    for (uint32_t i = 0; !node->has_opaque_edge && i < node->predecessor_count; i++) {
        const struct cfg_edge *predecessor = &node->predecessors[i];
        if (predecessor->from->index >= node->index)
            continue;
        struct successor_operands edge =
            branch_get_successor_operands(predecessor->from->branch, predecessor->successor);
        forward_operands(walk, predecessor->from->branch, edge.operands, edge.inputs, is_loop_carried);
    }
}

static void visit_exit(struct function_walk *walk, struct op *terminator)
{
    const struct op *parent = op_get_parent(terminator);
    if (op_has_trait(terminator, OP_RETURN) && op_has_trait(parent, OP_FUNCTION))
        VEC_PUSH(walk->sizes->arena, &walk->summary->returns, terminator);
    struct successor_operands edge = terminator_get_successor_operands(terminator);
    if (op_has_exclusive_regions(parent) || region_is_while_condition(terminator->block->region)) {
        forward_operands(walk, terminator, edge.operands, edge.inputs, false);
        forward_operands(walk, terminator, edge.operands, edge.exit_inputs, false);
        return;
    }
    check_back_edge(walk, terminator, edge);
    for (uint32_t i = 0; edge.exit_inputs && i < edge.operands.count; i++)
        if (size_tracks_type(edge.exit_inputs[i]->type))
            forward_value(walk, edge.inputs[i], edge.exit_inputs[i], false);
}

static void visit_call_result(struct size_analysis *sizes, const struct function_sizes *callee,
                              const struct value *result)
{
    struct job *job = sizes->job;
    const struct size_expr **slots = size_create_slots(sizes, result);
    for (uint32_t slot = 0; slot < size_get_slot_count(result); slot++) {
        if (slots[slot])
            continue;
        /* A callee with several returns is rare, and visiting them for each call would be quadratic. */
        const struct size_expr *returned =
            get_forwarded_slot(sizes, op_get_operand(callee->returns.items[0], result->index), result, slot);
        slots[slot] = size_translate_to_caller(sizes, result->op, returned);
        if (slots[slot])
            continue;
        const struct size_atom *unknown = returned ? returned->properties.unknown : nullptr;
        const struct size_expr *upper = result->type->rank ? size_get_upper_bound(job, returned) : nullptr;
        slots[slot] =
            size_create_unknown(sizes, result, slot, unknown ? unknown->reason : SIZE_DEPENDS_ON_CALL,
                                nullptr, size_translate_to_caller(sizes, result->op, upper));
    }
}

static void visit_op(struct function_walk *walk, const struct op *op, bool always_executes)
{
    struct size_analysis *sizes = walk->sizes;
    job_poll(sizes->job);
    const struct op *function = op_has_trait(op, OP_CALL) ? call_get_callee(sizes->job, op) : nullptr;
    const struct function_sizes *callee = function ? map_get(&sizes->functions, function->id) : nullptr;
    if (op_is_loop_like(op)) {
        struct successor_operands entry = loop_get_entry_operands(op);
        forward_operands(walk, op, entry.operands, entry.inputs, true);
    }
    for (uint32_t i = 0; i < op->region_count && !op_has_definition_regions(op); i++)
        visit_region(walk, &op->regions[i], false);
    for (uint32_t i = 0; i < op->result_count; i++) {
        const struct value *result = op->results[i];
        if (!size_tracks_type(result->type))
            continue;
        if (callee && callee->returns.count == 1)
            visit_call_result(sizes, callee, result);
        else if (result->type->kind != TYPE_INTEGER || !op_has_payload_regions(op_get_parent(op)))
            size_get_slots(sizes, result);
    }
    if (!walk->collects_constraints || walk->summary->may_not_return)
        return;
    if (always_executes)
        size_collect_constraints(sizes, op, &walk->summary->constraints);
    if (!sizes->assumes_completion)
        walk->summary->may_not_return = callee ? callee->may_not_return : op_itself_may_not_return(op);
}

static void visit_block(struct function_walk *walk, const struct block *block, bool always_executes)
{
    FOR_EACH_OP (op, block)
        visit_op(walk, op, always_executes);
    struct op *terminator = block_get_terminator(block);
    if (terminator && !terminator->successor_count)
        visit_exit(walk, terminator);
}

static void visit_region(struct function_walk *walk, const struct region *region, bool always_executes)
{
    if (!region->first || !region->first->next) {
        if (region->first)
            visit_block(walk, region->first, always_executes);
        return;
    }
    const struct cfg *cfg = region_get_cfg(walk->sizes->job, region);
    for (uint32_t i = 0; i < cfg->reachable_count; i++) {
        const struct cfg_node *node = cfg_iterate_node(cfg, i);
        visit_predecessors(walk, node);
        visit_block(walk, node->block, always_executes && !i);
        for (uint32_t k = 0; k < node->successor_count; k++)
            if (node->successors[k]->index <= i && !node->successors[k]->has_opaque_edge)
                check_back_edge(walk, node->branch, branch_get_successor_operands(node->branch, k));
    }
    walk->summary->may_not_return |= cfg->has_cycle && !walk->sizes->assumes_completion;
}

static void clear_computed_values(struct size_analysis *sizes)
{
    while (sizes->computed_values.count)
        sizes->values.items[VEC_POP(&sizes->computed_values)->id] = nullptr;
}

static void walk_until_stable(struct size_analysis *sizes, const struct op *function,
                              struct function_sizes *summary, bool collects_constraints)
{
    struct function_walk walk = {
        .sizes = sizes, .summary = summary, .collects_constraints = collects_constraints};
    for (uint32_t walk_count = 0; !walk_count || walk.is_refuted; walk_count++) {
        clear_computed_values(sizes);
        summary->returns.count = 0;
        if (collects_constraints) {
            summary->constraints.count = 0;
            summary->may_not_return = false;
        }
        walk.is_optimistic = walk_count < MAX_OPTIMISTIC_WALK_COUNT;
        walk.is_refuted = false;
        visit_region(&walk, function->regions, true);
    }
}

static void analyze_function(struct size_analysis *sizes, const struct op *function)
{
    struct function_sizes *summary = ARENA_NEW(sizes->arena, struct function_sizes);
    walk_until_stable(sizes, function, summary, true);
    size_unify_inputs(sizes, &summary->constraints);
    if (summary->constraints.count)
        walk_until_stable(sizes, function, summary, false);
    for (uint32_t i = 0; summary->returns.count == 1 && i < summary->returns.items[0]->operand_count; i++)
        if (size_tracks_type(op_get_operand(summary->returns.items[0], i)->type))
            size_get_slots(sizes, op_get_operand(summary->returns.items[0], i));
    sizes->computed_values.count = 0;
    map_put(sizes->arena, &sizes->functions, function->id, summary);
}

void size_analyze_functions(struct size_analysis *sizes, struct op *root)
{
    struct job *job = sizes->job;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    TABLE_AT(sizes->arena, &sizes->values, job->value_count) = nullptr;
    const struct call_graph *graph = call_graph_build(job, root);
    for (uint32_t i = 0; i < graph->count; i++)
        if (graph->nodes[i].body)
            analyze_function(sizes, graph->nodes[i].function);
    arena_release(&job->scratch, mark);
}
