/* An allocation in a parallel loop has one slot for each iteration.
 *
 * An allocation that its loop carries to later iterations has one slot more than there are block arguments
 * that may hold it. Each memref that it may reach gets an index value with the id of the slot that it views,
 * which is forwarded through the same loops and branches. The allocation takes the first slot whose id none
 * of those block arguments has. */
#include "core/dialects/arith/arith.h"
#include "core/dialects/memref/memref.h"
#include "core/dialects/scf/scf.h"
#include "core/ir/effects.h"
#include "core/passes/memory/allocations.h"
#include "core/passes/memory/workspace/workspace.h"

constexpr uint32_t MAX_CARRIER_COUNT = 64;

/* ---- Planning */

/* A bound of the number of iterations in one dimension of a parallel loop, or null. */
static const struct size_expr *bound_trip_count(const struct slot_assigner *assigner,
                                                const struct loop_bounds *bounds, uint32_t dim)
{
    struct job *job = assigner->job;
    const struct size_expr *extent =
        size_subtract(job, size_get_fold_result(assigner->sizes, bounds->upper[dim]),
                      size_get_fold_result(assigner->sizes, bounds->lower[dim]));
    const struct size_expr *step =
        size_get_lower_bound(job, size_get_fold_result(assigner->sizes, bounds->steps[dim]));
    const struct size_expr *one = size_from_constant(job, 1);
    return size_ceil_div(job, size_clamp(job, size_get_upper_bound(job, extent)),
                         step ? size_max(job, step, one) : one);
}

static bool plan_parallel_loops(struct slot_assigner *assigner, struct op *op, struct slot_plan *plan)
{
    struct job *job = assigner->job;
    for (struct op *parent = op_get_parent(op); !op_has_trait(parent, OP_FUNCTION);
         parent = op_get_parent(parent)) {
        if (op_is_sequential_loop(parent) ||
            (op_has_exclusive_regions(parent) && !op_has_trait(parent, OP_ISOLATED | OP_PARALLEL) &&
             !op_runs_regions_asynchronously(parent)))
            continue;
        if (!op_is(parent, &scf_forall_op) && !op_is(parent, &scf_parallel_op))
            return workspace_report_error(
                job, op,
                arena_printf(&job->scratch, "it is in a region of '%s', whose executions may be concurrent",
                             parent->def->name));
        struct loop_bounds bounds = scf_get_loop_bounds(job, parent);
        for (uint32_t dim = 0; dim < bounds.rank; dim++)
            plan->count =
                size_multiply(job, plan->count, size_clamp(job, bound_trip_count(assigner, &bounds, dim)));
        if (!plan->count)
            return workspace_report_error(
                job, op,
                arena_printf(&job->scratch,
                             "each iteration of '%s' needs a buffer, but the trip count has no bound that is "
                             "known on entry",
                             parent->def->name));
        VEC_PUSH(&job->scratch, &plan->parallel_loops, parent);
    }
    return true;
}

static void find_carriers(struct slot_assigner *assigner, const struct op *op, struct slot_plan *plan)
{
    struct job *job = assigner->job;
    node_vec pending = {};
    for (uint32_t i = 0; i < op->result_count; i++)
        if (type_is_memref(op->results[i]->type))
            VEC_PUSH(&job->scratch, &pending, buffer_flow_get_node(assigner->flow, op->results[i]));
    while (pending.count) {
        const struct buffer_node *node = VEC_POP(&pending);
        job_poll(job);
        if (map_get(&assigner->carried_nodes, node->index) == op)
            continue;
        map_put(&job->scratch, &assigner->carried_nodes, node->index, op);
        if (node->value && node->value->block && value_dominates(job, node->value, op))
            VEC_PUSH(&job->scratch, &plan->carriers, node->value);
        FOR_EACH_TARGET (edge, node)
            VEC_PUSH(&job->scratch, &pending, edge->target);
    }
}

bool slots_plan(struct slot_assigner *assigner, struct op *op, bool is_carried, struct slot_plan *plan)
{
    struct job *job = assigner->job;
    if (is_carried)
        find_carriers(assigner, op, plan);
    if (plan->carriers.count > MAX_CARRIER_COUNT)
        return workspace_report_error(
            job, op,
            arena_printf(&job->scratch, "%u loop-carried values may hold its buffer; the limit is %u",
                         plan->carriers.count, MAX_CARRIER_COUNT));
    plan->count = size_from_constant(job, plan->carriers.count + 1);
    plan->first_id = assigner->id_count;
    assigner->id_count += plan->carriers.count + 1;
    return plan_parallel_loops(assigner, op, plan);
}

/* ---- Slot ids */

/* Adds an index beside `root`, which control flow defines. Its inputs are added by forward_id(). */
static struct value *add_slot_id(struct slot_assigner *assigner, struct value *root)
{
    struct job *job = assigner->job;
    const struct type *index = type_get_index(job);
    struct op *op = root->op ? root->op : block_get_parent_op(root->block);
    bool is_successor = root->block && root->block->previous;
    VEC_PUSH(&job->scratch, &assigner->pending, root);
    if (is_successor || (op_is_while_like(op) && root->block == op_get_body(op)))
        return block_add_argument(job, root->block, index);
    if (op_is_loop_like(op)) {
        struct block *block = op->regions[op_is_while_like(op)].first;
        uint32_t first_argument = block->argument_count - op->result_count;
        uint32_t result_index = root->op ? root->index : root->index - first_argument;
        struct value *result = op_add_result(job, op, index),
                     *argument = block_add_argument(job, block, index);
        map_put(&job->scratch, &assigner->slot_ids, op->results[result_index]->id, result);
        map_put(&job->scratch, &assigner->slot_ids, block->arguments[first_argument + result_index]->id,
                argument);
        return root->op ? result : argument;
    }
    if (root->op && op_has_exclusive_regions(op))
        return op_add_result(job, op, index);
    if (!root->op || result_get_buffer_source(root) != BUFFER_SELECT)
        return assigner->no_slot;
    struct builder builder = builder_create_before(job, op);
    return build_simple_op(&builder, &arith_select_op,
                           VALUES(op_get_operand(op, 0), assigner->no_slot, assigner->no_slot), index)
        ->results[0];
}

static struct value *get_slot_id(struct slot_assigner *assigner, const struct value *buffer)
{
    struct value *root = buffer_find_view_root(buffer);
    struct value *id = map_get(&assigner->slot_ids, root->id);
    if (id)
        return id;
    const struct buffer_node *node = buffer_flow_get_node(assigner->flow, root);
    if (!node || !map_get(&assigner->carried_nodes, node->index) || op_is(root->op, &memref_alloc_op))
        return assigner->no_slot;
    id = add_slot_id(assigner, root);
    map_put(&assigner->job->scratch, &assigner->slot_ids, root->id, id);
    return id;
}

static void append_slot_id(struct slot_assigner *assigner, struct op *op, uint32_t operand_index)
{
    struct value *id = get_slot_id(assigner, op_get_operand(op, operand_index));
    op_append_operands(assigner->job, op, &id, 1);
}

/* Appends the id of operand `index` to each terminator that leaves `region`. */
static void append_to_exits(struct slot_assigner *assigner, const struct region *region, uint32_t index)
{
    FOR_EACH_BLOCK (block, region)
        if (!block->last->successor_count && !terminator_is_unreachable(block->last))
            append_slot_id(assigner, block->last, index);
}

static void forward_to_successor(struct slot_assigner *assigner, const struct value *argument)
{
    struct job *job = assigner->job;
    const struct cfg_node *node = cfg_get_node(region_get_cfg(job, argument->block->region), argument->block);
    for (uint32_t i = 0; i < node->predecessor_count; i++) {
        struct op *branch = node->predecessors[i].from->branch;
        uint32_t successor = node->predecessors[i].successor;
        struct range range = branch->def->branch->get_operands(branch, successor);
        struct value *id = get_slot_id(assigner, op_get_operand(branch, range.first + argument->index));
        value_vec operands = {};
        for (uint32_t k = 0; k < range.count; k++)
            VEC_PUSH(&job->scratch, &operands, op_get_operand(branch, range.first + k));
        VEC_PUSH(&job->scratch, &operands, id);
        branch->def->branch->set_operands(job, branch, successor, operands.items, operands.count);
    }
}

/* Adds the inputs of the id of `root`. Operands are appended in the order in which the ids were added. */
static bool forward_id(struct slot_assigner *assigner, const struct value *root)
{
    struct op *op = root->op ? root->op : block_get_parent_op(root->block);
    struct value *id = map_get(&assigner->slot_ids, root->id);
    if (id == assigner->no_slot)
        return workspace_report_error(assigner->job, op,
                                      "it may forward a buffer that a loop allocates and carries");
    if (root->block && root->block->previous) {
        forward_to_successor(assigner, root);
    } else if (op_is_for_like(op)) {
        const struct block *body = op_get_body(op);
        uint32_t first_argument = body->argument_count - op->result_count;
        uint32_t index = root->op ? root->index : root->index - first_argument;
        append_slot_id(assigner, op, op->operand_count - body->last->operand_count + index);
        append_to_exits(assigner, op->regions, index);
    } else if (op_is_while_like(op) && root->block == op_get_body(op)) {
        append_slot_id(assigner, op, root->index);
        append_to_exits(assigner, &op->regions[SCF_AFTER], root->index);
    } else if (op_is_while_like(op)) {
        append_to_exits(assigner, &op->regions[SCF_BEFORE], root->index + 1);
    } else if (op_has_exclusive_regions(op)) {
        for (uint32_t i = 0; i < op->region_count; i++)
            append_to_exits(assigner, &op->regions[i], root->index);
    } else {
        for (uint32_t i = 1; i <= 2; i++)
            operand_set(&id->op->operands[i], get_slot_id(assigner, op_get_operand(op, i)));
    }
    return true;
}

bool slots_forward_ids(struct slot_assigner *assigner)
{
    for (uint32_t i = 0; i < assigner->pending.count; i++) {
        job_poll(assigner->job);
        if (!forward_id(assigner, assigner->pending.items[i]))
            return false;
    }
    return true;
}

/* The first id of `plan` that no carrier has. */
static struct value *build_free_id(struct slot_assigner *assigner, struct builder *builder,
                                   const struct slot_plan *plan)
{
    struct value *id = build_index_constant(builder, plan->first_id + plan->carriers.count);
    for (uint32_t slot = plan->carriers.count; slot-- > 0;) {
        struct value *candidate = build_index_constant(builder, plan->first_id + slot), *is_free = nullptr;
        for (uint32_t i = 0; i < plan->carriers.count; i++) {
            struct value *differs =
                build_cmpi(builder, CMP_NE, get_slot_id(assigner, plan->carriers.items[i]), candidate);
            is_free = is_free ? build_andi(builder, is_free, differs) : differs;
        }
        id = build_select(builder, is_free, candidate, id);
    }
    return id;
}

struct value *slots_build_index(struct slot_assigner *assigner, struct size_builder *sizes, struct op *op,
                                const struct slot_plan *plan)
{
    struct job *job = assigner->job;
    struct builder builder = builder_create_before(job, op);
    struct value *index = nullptr;
    if (plan->carriers.count) {
        if (!assigner->no_slot)
            assigner->no_slot = size_builder_build(sizes, size_from_constant(job, -1));
        struct value *id = build_free_id(assigner, &builder, plan);
        index = build_subi(&builder, id, build_index_constant(&builder, plan->first_id));
        for (uint32_t i = 0; i < op->result_count; i++) {
            const struct buffer_node *node = type_is_memref(op->results[i]->type)
                                                 ? buffer_flow_get_node(assigner->flow, op->results[i])
                                                 : nullptr;
            if (node && !node->sources && node->value == op->results[i])
                map_put(&job->scratch, &assigner->slot_ids, op->results[i]->id, id);
        }
    }
    for (uint32_t i = 0; i < plan->parallel_loops.count; i++) {
        const struct op *loop = plan->parallel_loops.items[i];
        struct loop_bounds bounds = scf_get_loop_bounds(job, loop);
        for (uint32_t dim = 0; dim < bounds.rank; dim++) {
            struct value *distance = build_subi(&builder, op_get_body(loop)->arguments[dim],
                                                build_index_value(&builder, bounds.lower[dim]));
            struct value *iteration = build_binary(&builder, &arith_divsi_op, distance,
                                                   build_index_value(&builder, bounds.steps[dim]));
            struct value *count =
                index ? size_builder_build(sizes, bound_trip_count(assigner, &bounds, dim)) : nullptr;
            index = index ? build_addi(&builder, build_muli(&builder, index, count), iteration) : iteration;
        }
    }
    return index;
}
