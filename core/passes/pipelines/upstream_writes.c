/* Marks each tensor from which an in-place write is reached without a copy and without a return. */
#include "core/passes/pipelines/upstream_writes.h"

#include "core/analysis/storage.h"
#include "core/analysis/tensor_flow.h"
#include "core/dialects/linalg/linalg.h"
#include "core/ir/symbols.h"
#include "core/passes/utils/aliasing_operand.h"

struct flow_edge {
    uint32_t source; /* a value id */
    uint32_t next;   /* 1 more than the index of the next edge with the same target; 0 for none */
};

struct upstream_writes {
    struct job *job;
    struct op *module;
    const struct inplace *analysis;
    struct tensor_storage storage;
    struct map copied;     /* by the address of an operand or a result */
    uint32_t *first_edges; /* by the id of the target, in the form of `flow_edge.next` */
    VEC(struct flow_edge) edges;
    bool *is_written; /* by value id; null until a query needs it */
    index_vec pending;
};

struct upstream_writes *upstream_writes_create(struct job *job, struct op *module,
                                               const struct inplace *analysis)
{
    struct upstream_writes *writes = ARENA_NEW(&job->scratch, struct upstream_writes);
    *writes = (struct upstream_writes){.job = job, .module = module, .analysis = analysis};
    return writes;
}

static bool is_in_place(const struct upstream_writes *writes, const struct operand *operand)
{
    return !map_get(&writes->copied, (uintptr_t)operand) &&
           !map_get(&writes->copied, (uintptr_t)operand->value);
}

static void mark_written(struct upstream_writes *writes, uint32_t value_id)
{
    if (!writes->is_written[value_id])
        VEC_PUSH(&writes->job->scratch, &writes->pending, value_id);
    writes->is_written[value_id] = true;
}

static void add_edge(void *data, const struct operand *operand, const struct value *source,
                     const struct value *target)
{
    struct upstream_writes *writes = data;
    if (operand && !is_in_place(writes, operand))
        return;
    VEC_PUSH(&writes->job->scratch, &writes->edges,
             (struct flow_edge){source->id, writes->first_edges[target->id]});
    writes->first_edges[target->id] = writes->edges.count;
}

static void add_access(void *data, const struct operand *operand, struct operand_behaviour behaviour)
{
    if (access_writes(behaviour.access) && is_in_place(data, operand))
        mark_written(data, operand->value->id);
}

static void find_writes(struct upstream_writes *writes)
{
    struct job *job = writes->job;
    if (writes->is_written)
        return;
    writes->storage = storage_analyze(job, writes->module);
    writes->is_written = ARENA_ARRAY(&job->scratch, bool, job->value_count);
    writes->first_edges = ARENA_ARRAY(&job->scratch, uint32_t, job->value_count);
    writes->copied = index_tensor_copies(job, writes->analysis);
    struct tensor_flow_visitor visitor = {job, add_edge, add_access, writes};
    FOR_EACH_NESTED_OP (op, writes->module) {
        job_poll(job);
        visit_tensor_flows(&visitor, op);
    }
    while (writes->pending.count)
        for (uint32_t edge = writes->first_edges[VEC_POP(&writes->pending)]; edge;
             edge = writes->edges.items[edge - 1].next)
            mark_written(writes, writes->edges.items[edge - 1].source);
}

bool upstream_may_write(struct upstream_writes *writes, const struct value *tensor)
{
    if (!(writes->job->traits_seen & OP_CALL))
        return true;
    find_writes(writes);
    return writes->is_written[tensor->id] ||
           (storage_get_constraints(&writes->storage, tensor) & STORAGE_FIXED_DESTINATION);
}

bool upstream_caller_may_require_write(struct upstream_writes *writes, const struct value *result)
{
    const struct op *function = op_get_parent_with_trait(result->op, OP_FUNCTION);
    if (!function || !(writes->job->traits_seen & OP_CALL))
        return false;
    find_writes(writes);
    if (!(storage_get_constraints(&writes->storage, result) & STORAGE_FIXED_DESTINATION))
        return false;
    op_vec returns = function_get_returns(writes->job, function);
    for (uint32_t r = 0; r < returns.count; r++) {
        for (uint32_t i = 0; i < returns.items[r]->operand_count; i++) {
            job_poll(writes->job);
            const struct value *returned = op_get_operand(returns.items[r], i);
            if (type_is_tensor(returned->type) && inplace_may_alias(writes->analysis, returned, result))
                return true;
        }
    }
    return false;
}

bool upstream_writes_clone_of_memory(struct upstream_writes *writes, const struct value *result)
{
    find_writes(writes);
    unsigned constraints = storage_get_constraints(&writes->storage, result);
    return writes->is_written[result->id] && !result->type->unranked &&
           (constraints & (STORAGE_WRITABLE_MEMORY | STORAGE_FIXED_DESTINATION)) == STORAGE_WRITABLE_MEMORY;
}

/* The behaviour of an operand that its op accesses itself, or the conservative default. */
static struct operand_behaviour get_access(struct job *job, const struct operand *use)
{
    constexpr uint32_t MAX_OPERAND_COUNT = 64;
    const struct op *op = use->op;
    if (op_has_trait(op, OP_RETURN) ||
        (linalg_is_structured(op) && operand_get_index(use) < linalg_get_inputs(op).count))
        return (struct operand_behaviour){.access = ACCESS_READ, .alias = ALIAS_NONE};
    if (op->operand_count > MAX_OPERAND_COUNT || op->successor_count ||
        op_has_trait(op, OP_CALL | OP_TERMINATOR))
        return (struct operand_behaviour){};
    struct operand_behaviour operands[MAX_OPERAND_COUNT];
    op_get_buffer_behaviour(job, op, &(struct op_behaviour){.operands = operands});
    return operands[operand_get_index(use)];
}

enum write_prediction upstream_predict_write(struct job *job, const struct value *argument)
{
    const struct op *function = block_get_parent_op(argument->block);
    if (function_get_argument_attr(function, argument->index, "bufferization.access"))
        return WRITE_UNKNOWN;
    if (is_read_only_tensor(argument))
        return WRITE_NEVER;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    enum write_prediction prediction = WRITE_NEVER;
    operand_vec uses = collect_uses_through_views(job, argument);
    for (uint32_t i = 0; i < uses.count && prediction == WRITE_NEVER; i++) {
        const struct operand *use = uses.items[i];
        struct operand_behaviour behaviour = get_access(job, use);
        /* A write has no conflict if it runs once, and no other use or result shares its buffer. */
        bool is_isolated = use->value == argument && value_has_one_use(argument) &&
                           use->op->block == argument->block && !use->op->region_count;
        if (behaviour.alias != ALIAS_NONE)
            prediction = WRITE_UNKNOWN;
        else if (access_writes(behaviour.access))
            prediction = is_isolated ? WRITE_ALWAYS : WRITE_UNKNOWN;
    }
    arena_release(&job->scratch, mark);
    return prediction;
}

struct map index_tensor_copies(struct job *job, const struct inplace *analysis)
{
    struct map copied = {};
    struct tensor_copies copies = inplace_get_copies(analysis);
    for (uint32_t i = 0; i < copies.count; i++) {
        const struct tensor_copy *copy = &copies.items[i];
        map_put(&job->scratch, &copied, copy->operand ? (uintptr_t)copy->operand : (uintptr_t)copy->result,
                copy);
    }
    return copied;
}
