/* bufd-mark-donated-memory: finds the memrefs that a materialize_in_destination overwrites before any op can
 * observe them, and marks that op and their to_tensor with DONATED_MEMORY_ATTR. Later passes may then write
 * such a tensor like any other. A `restrict` materialization first gets a to_tensor, which its producer can
 * write. */
#include "core/dialects/bufferization/bufferization.h"
#include "core/dialects/memref/memref.h"
#include "core/ir/buffer_roots.h"
#include "core/passes/tensor/tensor_passes.h"
#include "core/passes/utils/aliasing_operand.h"
#include "core/support/union_find.h"

/* The conversions of one memref and its views. */
struct memref_uses {
    struct op *to_tensor, *materialization; /* the first of each */
    bool has_other_conversions;
};

struct donation_state {
    struct job *job;
    struct dependences dependences;
    struct map memrefs;        /* by the id of the view root: a struct memref_uses */
    struct union_find classes; /* of value ids: the tensors that may share a buffer */
    uint32_t *last_uses;       /* by class: the pre-order index of the last op that may write or forward it */
    uint32_t *op_indices;      /* by op id, in pre-order */
    VEC(struct block *) blocks; /* those with a materialization into a memref */
};

static bool is_materialization_to_memref(const struct op *op)
{
    return op_is(op, &bufferization_materialize_in_destination_op) && !op->result_count;
}

static struct memref_uses *get_memref_uses(struct donation_state *state, const struct value *memref)
{
    uint32_t id = buffer_find_view_root(memref)->id;
    struct memref_uses *uses = map_get(&state->memrefs, id);
    if (!uses) {
        uses = ARENA_NEW(&state->job->scratch, struct memref_uses);
        map_put(&state->job->scratch, &state->memrefs, id, uses);
    }
    return uses;
}

static bool is_function_entry(const struct block *block)
{
    return !block->previous && op_has_trait(block_get_parent_op(block), OP_FUNCTION);
}

static bool can_back_tensor(struct job *job, const struct type *memref)
{
    return !memref->space && !memref->unranked &&
           memref_get_strided_layout(job, memref, &(struct strided_layout){});
}

static void record_conversion(struct donation_state *state, struct op *op)
{
    bool is_to_tensor = op_is(op, &bufferization_to_tensor_op);
    struct memref_uses *uses = get_memref_uses(state, op_get_operand(op, is_to_tensor ? 0 : 1));
    /* No path leads back to an op of the entry block. */
    if (uses->materialization && is_function_entry(uses->materialization->block))
        return;
    struct op **first = is_to_tensor ? &uses->to_tensor : &uses->materialization;
    uses->has_other_conversions |= *first != nullptr;
    *first = *first ? *first : op;
}

static void record_conversions(struct donation_state *state, const struct op *root)
{
    struct job *job = state->job;
    struct map known_blocks = {};
    FOR_EACH_NESTED_OP (op, root) {
        job_poll(job);
        if (op_is(op, &bufferization_to_tensor_op))
            record_conversion(state, op);
        if (!is_materialization_to_memref(op))
            continue;
        const struct value *memref = op_get_operand(op, 1);
        const struct op *to_tensor = get_memref_uses(state, memref)->to_tensor;
        if (op_get_attr(op, "restrict") && can_back_tensor(job, memref->type) &&
            (!to_tensor || op_get_operand(to_tensor, 0) != memref)) {
            struct builder builder = builder_create_before(job, op);
            record_conversion(state, bufferization_build_destination_tensor(&builder, op)->op);
        }
        record_conversion(state, op);
        if (!map_get(&known_blocks, op->block->id))
            VEC_PUSH(&job->scratch, &state->blocks, op->block);
        map_put(&job->scratch, &known_blocks, op->block->id, op);
    }
}

/* ---- Tensor classes */

static void merge_classes(void *classes, const struct operand *, const struct value *source,
                          const struct value *target)
{
    union_find_merge(classes, source->id, target->id);
}

static void ignore_access(void *, const struct operand *, struct operand_behaviour)
{
}

/* Each result of a call may share the buffer of any operand. */
static void merge_call_values(struct donation_state *state, const struct op *call)
{
    const struct value *first = nullptr;
    for (uint32_t i = 0; i < call->result_count + call->operand_count; i++) {
        const struct value *value =
            i < call->result_count ? call->results[i] : op_get_operand(call, i - call->result_count);
        if (!type_is_tensor(value->type))
            continue;
        first = first ? first : value;
        union_find_merge(&state->classes, first->id, value->id);
    }
}

static void compute_last_uses(struct donation_state *state, const struct op *root)
{
    struct job *job = state->job;
    union_find_grow(&job->scratch, &state->classes, job->value_count);
    state->last_uses = ARENA_ARRAY(&job->scratch, uint32_t, job->value_count);
    state->op_indices = ARENA_ARRAY(&job->scratch, uint32_t, job->op_count);
    uint32_t value_count = job->value_count, index = 0;
    FOR_EACH_NESTED_OP (op, root) {
        job_poll(job);
        state->op_indices[op->id] = ++index;
        if (is_materialization_to_memref(op) || op_has_trait(op, OP_RETURN | OP_QUERY))
            continue;
        for (uint32_t i = 0; i < op->operand_count; i++)
            state->last_uses[op_get_operand(op, i)->id] = index;
        struct arena_mark mark = arena_get_mark(&job->scratch);
        if (op_has_trait(op, OP_CALL))
            merge_call_values(state, op);
        else
            visit_tensor_flows(
                &(struct tensor_flow_visitor){job, merge_classes, ignore_access, &state->classes}, op);
        arena_release(&job->scratch, mark);
    }
    for (uint32_t id = 0; id < value_count; id++) {
        uint32_t *last_use = &state->last_uses[union_find_get_root(&state->classes, id)];
        *last_use = state->last_uses[id] > *last_use ? state->last_uses[id] : *last_use;
    }
}

/* ---- Marking */

/* Whether `restrict` promises that no to_tensor of another memref overlaps the destination. */
static bool has_restricted_destination(struct donation_state *state, const struct op *materialization)
{
    const struct value *memref = op_get_operand(materialization, 1), *root = buffer_find_view_root(memref);
    const struct op *to_tensor = get_memref_uses(state, memref)->to_tensor;
    return (root->op ? buffer_is_allocation(root) : is_function_entry(root->block)) && to_tensor &&
           op_get_operand(to_tensor, 0) == memref && op_get_attr(to_tensor, "restrict");
}

static void try_mark_destination(struct donation_state *state, struct op *materialization)
{
    struct job *job = state->job;
    struct value *memref = op_get_operand(materialization, 1);
    const struct memref_uses *uses = get_memref_uses(state, memref);
    struct op *to_tensor = uses->to_tensor;
    uint32_t end = state->op_indices[materialization->id];
    if (uses->materialization != materialization || uses->has_other_conversions ||
        !can_back_tensor(job, memref->type) || to_tensor->block != materialization->block ||
        state->op_indices[to_tensor->id] > end ||
        state->last_uses[union_find_get_root(&state->classes, to_tensor->results[0]->id)] > end)
        return;
    /* The materialization states that the memory is writable. */
    op_set_attr(job, to_tensor, "writable", attr_get_unit(job));
    op_set_attr(job, to_tensor, DONATED_MEMORY_ATTR, attr_get_unit(job));
    op_set_attr(job, materialization, DONATED_MEMORY_ATTR, attr_get_unit(job));
}

/* Stops at the first other access to memory, since a later pass could move that access past a write to the
 * tensor. */
static void mark_block(struct donation_state *state, const struct block *block)
{
    if (block->previous || block->next)
        return;
    op_vec materializations = {};
    FOR_EACH_OP (op, block) {
        if (is_materialization_to_memref(op) && has_restricted_destination(state, op))
            VEC_PUSH(&state->job->scratch, &materializations, op);
        else if (!op_is(op, &bufferization_to_tensor_op) &&
                 dependence_may_access_memory(&state->dependences, op, op->next))
            break;
    }
    for (uint32_t i = 0; i < materializations.count; i++)
        try_mark_destination(state, materializations.items[i]);
}

static bool mark_donated_memory(struct job *job, struct op *root, const void *)
{
    if (!job_may_contain_op(job, &bufferization_materialize_in_destination_op))
        return true;
    struct donation_state state = {.job = job, .dependences = {.job = job}};
    record_conversions(&state, root);
    if (state.blocks.count)
        compute_last_uses(&state, root);
    for (uint32_t i = 0; i < state.blocks.count; i++)
        mark_block(&state, state.blocks.items[i]);
    return true;
}

const struct pass_def mark_donated_memory_pass = {
    .name = "bufd-mark-donated-memory",
    .summary = "Let tensors use a memref that a materialization overwrites before any op observes it",
    .run = mark_donated_memory,
};
