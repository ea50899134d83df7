#include "core/analysis/storage.h"

#include "core/analysis/buffers/lifetime.h"
#include "core/analysis/calls/call_graph.h"
#include "core/analysis/tensor_flow.h"
#include "core/ir/buffer_model.h"
#include "core/ir/effects.h"
#include "core/ir/shape_interface.h"
#include "core/ir/storage_traits.h"
#include "core/ir/symbols.h"

struct classifier {
    struct job *job;
    struct union_find classes; /* of value ids */
    uint8_t *constraints;      /* by value id */
    op_vec copying_ops;        /* whose new buffer is in the memory space of an operand */
    value_vec sources;         /* the arguments of public functions, and the memory-backed tensors */
    bool has_memory_spaces;
};

static void join_classes(void *data, const struct operand *, const struct value *source,
                         const struct value *target)
{
    struct classifier *classifier = data;
    union_find_merge(&classifier->classes, source->id, target->id);
}

static void constrain_operand(void *data, const struct operand *operand, struct operand_behaviour behaviour)
{
    struct classifier *classifier = data;
    struct job *job = classifier->job;
    uint8_t *constraints = &classifier->constraints[operand->value->id];
    if (behaviour.must_be_in_place && (access_writes(behaviour.access) || behaviour.alias != ALIAS_NONE))
        *constraints |= STORAGE_FIXED_DESTINATION;
    if (behaviour.frees)
        *constraints |= STORAGE_FREED;
    if (op_accesses_by_layout(operand->op) &&
        operand_rejects_layout(job, operand,
                               type_convert_to_fully_dynamic_buffer(job, operand->value->type, nullptr)))
        *constraints |= STORAGE_CONTIGUOUS;
}

static void constrain_op(struct classifier *classifier, const struct op *op, unsigned constraints)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_tensor(op_get_operand(op, i)->type))
            classifier->constraints[op_get_operand(op, i)->id] |= constraints;
    for (uint32_t i = 0; i < op->result_count; i++)
        if (type_is_tensor(op->results[i]->type))
            classifier->constraints[op->results[i]->id] |= constraints;
    classifier->has_memory_spaces |= (constraints & STORAGE_MEMORY_SPACE) != 0;
}

bool op_is_donated_memory(const struct op *op)
{
    return op && op->def->buffer && op->def->buffer->binding == BINDING_FROM_BUFFER &&
           op_get_attr(op, DONATED_MEMORY_ATTR);
}

static unsigned get_binding_constraints(const struct op *op, const struct op_behaviour *behaviour)
{
    switch (behaviour->binding) {
    case BINDING_FROM_BUFFER:
    case BINDING_FROM_RESTRICT_BUFFER:
        return (behaviour->source == TENSOR_READ_ONLY || op_is_donated_memory(op) ? STORAGE_READ_ONLY_MEMORY
                                                                                  : STORAGE_WRITABLE_MEMORY) |
               (op_get_operand(op, 0)->type->space ? STORAGE_MEMORY_SPACE : 0);
    case BINDING_LOADS_GLOBAL:
        return STORAGE_READ_ONLY_MEMORY;
    case BINDING_TO_BUFFER:
        return STORAGE_EXPOSED;
    default:
        return op->result_count && op_get_attr(op, "memory_space") ? STORAGE_MEMORY_SPACE : 0;
    }
}

/* Returns false unless `op` is a structured op that only joins its one result with its init. That case is the
 * most frequent, and needs no buffer behaviour. */
static bool try_join_result_with_init(struct classifier *classifier, const struct op *op)
{
    if (!op->def->shape || !op->def->shape->get_indexing_maps || op->result_count != 1 ||
        op_get_attr(op, "memory_space"))
        return false;
    const struct value *init = op_get_operand(op, op->operand_count - 1);
    if (!type_is_tensor(init->type) || !type_is_tensor(op->results[0]->type))
        return false;
    join_classes(classifier, nullptr, init, op->results[0]);
    return true;
}

/* Such as a static tensor.empty, which neither constrains nor joins anything. */
static bool is_plain_allocation(const struct op *op)
{
    const struct buffer_model *model = op->def->buffer;
    return !op->operand_count && !op->attr_count && model && !model->refine && model->binding == BINDING_NONE;
}

static void classify_tensor_values(struct classifier *classifier, struct op *op, const struct op *task)
{
    struct job *job = classifier->job;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct op_behaviour behaviour = visit_tensor_flows(
        &(struct tensor_flow_visitor){job, join_classes, constrain_operand, classifier}, op);
    bool shares_buffer = false;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct value *value = op_get_operand(op, i);
        if (!type_is_tensor(value->type))
            continue;
        shares_buffer |= !behaviour.operands || behaviour.operands[i].alias != ALIAS_NONE;
        if (task && !op_contains(task, block_get_parent_op(value_get_block(value))))
            classifier->constraints[value->id] |= STORAGE_ASYNCHRONOUS;
    }
    arena_release(&job->scratch, mark);
    if (behaviour.operands) {
        constrain_op(classifier, op, get_binding_constraints(op, &behaviour));
        if (behaviour.binding != BINDING_NONE && values_contain_tensor(op->results, op->result_count))
            VEC_PUSH(&job->scratch, &classifier->sources, op->results[0]);
        if (!shares_buffer && op->operand_count && values_contain_tensor(op->results, op->result_count))
            VEC_PUSH(&job->scratch, &classifier->copying_ops, op);
    }
}

/* `task` is the innermost op around `op` that runs its regions asynchronously, or null. */
static void classify_op(struct classifier *classifier, struct op *op, const struct op *task)
{
    struct job *job = classifier->job;
    job_poll(job);
    if (task || (!is_plain_allocation(op) && !try_join_result_with_init(classifier, op)))
        classify_tensor_values(classifier, op, task);
    if (op_has_trait(op, OP_FUNCTION) && op_get_body(op) && symbol_is_public(op))
        for (uint32_t i = 0; i < op_get_body(op)->argument_count; i++)
            VEC_PUSH(&job->scratch, &classifier->sources, op_get_body(op)->arguments[i]);
    if (op->region_count && op_runs_regions_asynchronously(op)) {
        task = op;
        constrain_op(classifier, op, STORAGE_ASYNCHRONOUS);
    }
    for (uint32_t i = 0; i < op->region_count; i++)
        FOR_EACH_BLOCK (block, &op->regions[i])
            FOR_EACH_OP (inner, block)
                if (inner->region_count || op_has_tensor_values(inner))
                    classify_op(classifier, inner, task);
}

static void join_results_with_calls(struct classifier *classifier, const struct call_node *node)
{
    op_vec returns = function_get_returns(classifier->job, node->function);
    for (uint32_t result = 0; returns.count && result < returns.items[0]->operand_count; result++) {
        const struct value *returned = op_get_operand(returns.items[0], result);
        if (!type_is_tensor(returned->type))
            continue;
        for (uint32_t i = 1; i < returns.count; i++)
            join_classes(classifier, nullptr, returned, op_get_operand(returns.items[i], result));
        for (uint32_t i = 0; i < node->callers.count; i++)
            join_classes(classifier, nullptr, returned, node->callers.items[i].op->results[result]);
    }
}

static void join_copies_with_sources(struct classifier *classifier)
{
    for (uint32_t i = 0; i < classifier->copying_ops.count; i++) {
        const struct op *op = classifier->copying_ops.items[i];
        for (uint32_t index = 0; index < op->operand_count; index++)
            if (type_is_tensor(op_get_operand(op, index)->type))
                join_classes(classifier, nullptr, op_get_operand(op, index), op->results[0]);
    }
}

static void propagate_constraints(struct classifier *classifier, uint32_t value_count, unsigned mask)
{
    uint8_t *constraints = classifier->constraints;
    for (uint32_t id = 0; id < value_count; id++)
        if (constraints[id] & mask)
            constraints[union_find_get_root(&classifier->classes, id)] |= constraints[id] & mask;
    /* A parent precedes its children, so it already has the constraints of the root. */
    const uint32_t *parents = classifier->classes.parents.items;
    for (uint32_t id = 0; id < value_count; id++)
        constraints[id] |= constraints[parents[id]] & mask;
}

static const struct value SEVERAL_SOURCES = {};

static struct map index_sources(const struct classifier *classifier)
{
    struct map sources = {};
    for (uint32_t i = 0; i < classifier->sources.count; i++) {
        const struct value *source = classifier->sources.items[i];
        uint32_t root = union_find_get_root(&classifier->classes, source->id);
        if (classifier->constraints[source->id])
            map_put(&classifier->job->scratch, &sources, root,
                    map_get(&sources, root) ? &SEVERAL_SOURCES : source);
    }
    return sources;
}

struct tensor_storage storage_analyze(struct job *job, struct op *root)
{
    if (!job->has_storage_constraints && !job->op_models)
        return (struct tensor_storage){};
    uint32_t value_count = job->value_count;
    struct classifier classifier = {.job = job,
                                    .constraints = ARENA_ARRAY(&job->scratch, uint8_t, value_count)};
    union_find_grow(&job->scratch, &classifier.classes, value_count);
    classify_op(&classifier, root, nullptr);
    if (job->traits_seen & OP_CALL) {
        const struct call_graph *graph = call_graph_build(job, root);
        for (uint32_t i = 0; i < graph->count; i++)
            if (graph->nodes[i].body && graph->nodes[i].callers.count)
                join_results_with_calls(&classifier, &graph->nodes[i]);
    }
    propagate_constraints(&classifier, value_count, UINT8_MAX);
    if (classifier.has_memory_spaces) {
        join_copies_with_sources(&classifier);
        propagate_constraints(&classifier, value_count, STORAGE_MEMORY_SPACE);
    }
    return (struct tensor_storage){classifier.constraints, value_count, classifier.classes,
                                   index_sources(&classifier)};
}

unsigned storage_get_constraints(const struct tensor_storage *storage, const struct value *tensor)
{
    if (!storage->constraints)
        return 0;
    while (tensor->id >= storage->value_count) {
        if (!tensor->op || !tensor->op->operand_count || !type_is_tensor(tensor->type))
            return 0;
        tensor = op_get_operand(tensor->op, 0);
    }
    return storage->constraints[tensor->id];
}

static bool is_restricted_argument(const struct value *memref)
{
    constexpr uint32_t MAX_USE_COUNT = 32;
    if (memref->op || memref->block->previous ||
        !op_has_trait(block_get_parent_op(memref->block), OP_FUNCTION))
        return false;
    uint32_t use_count = 0;
    for (const struct operand *use = memref->first_use; use && use_count++ < MAX_USE_COUNT;
         use = use->next_use) {
        const struct buffer_model *model = use->op->def->buffer;
        if (use->op->block == memref->block && model && model->binding == BINDING_FROM_BUFFER &&
            op_get_attr(use->op, "restrict"))
            return true;
    }
    return false;
}

const struct value *storage_get_disjoint_argument(const struct tensor_storage *storage,
                                                  const struct value *value)
{
    constexpr unsigned LOCAL_CONSTRAINTS =
        STORAGE_WRITABLE_MEMORY | STORAGE_READ_ONLY_MEMORY | STORAGE_FIXED_DESTINATION | STORAGE_CONTIGUOUS;
    if (type_is_tensor(value->type)) {
        if (value->id >= storage->value_count || (storage->constraints[value->id] & ~LOCAL_CONSTRAINTS))
            return nullptr;
        const struct value *source =
            map_get(&storage->sources, union_find_get_root(&storage->classes, value->id));
        if (!source || source == &SEVERAL_SOURCES)
            return nullptr;
        if (!source->op)
            return source;
        if (source->op->erased || !source->op->operand_count)
            return nullptr;
        value = op_get_operand(source->op, 0);
    }
    value = buffer_find_view_root(value);
    return type_is_memref(value->type) && is_restricted_argument(value) ? value : nullptr;
}

unsigned storage_get_op_constraints(const struct tensor_storage *storage, const struct op *op)
{
    unsigned constraints = 0;
    for (uint32_t i = 0; storage->constraints && i < op->operand_count; i++)
        constraints |= storage_get_constraints(storage, op_get_operand(op, i));
    for (uint32_t i = 0; storage->constraints && i < op->result_count; i++)
        constraints |= storage_get_constraints(storage, op->results[i]);
    return constraints;
}

bool storage_materializes_in_memory(const struct tensor_storage *storage, const struct op *op)
{
    for (const struct op *inner = op; storage->constraints && inner; inner = op_walk_next(inner, op))
        if (inner->def->buffer && inner->def->buffer->subset == SUBSET_INSERT_WHOLE && inner->result_count &&
            (storage_get_constraints(storage, inner->results[0]) & STORAGE_WRITABLE_MEMORY))
            return true;
    return false;
}
