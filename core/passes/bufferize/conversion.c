/* Runs each op's rewrite. A tensor value is either retyped in place or mapped to another value, its buffer.
 * Each user substitutes the mapped buffers when it is rewritten, so no operand is updated twice. */
#include "core/passes/bufferize/conversion.h"

#include "core/analysis/buffers/lifetime.h"
#include "core/dialects/bufferization/bufferization.h"
#include "core/dialects/memref/memref.h"
#include "core/ir/verify.h"
#include "core/passes/bufferize/rewrite/buffers.h"
#include "core/passes/bufferize/rewrite/dialect_rewrites.h"

/* A `value` that still has a tensor type is defined by an op that is not bufferized. */
static struct value *get_or_create_buffer(struct conversion *conversion, struct value *value)
{
    if (value->id >= conversion->value_count)
        return value;
    struct tensor_state *state = &conversion->bufferizer.tensors[value->id];
    if (!state->buffer && type_is_tensor(value->type)) {
        struct builder builder = builder_create_after_definition(conversion->job, value);
        state->buffer = build_to_buffer(&builder, value, state->type, false);
        value_inherit_name(state->buffer, value);
        bufferizer_erase_if_unused(&conversion->bufferizer, state->buffer->op);
    }
    return state->buffer ? state->buffer : value;
}

static void substitute_operand_buffers(struct conversion *conversion, struct op *op)
{
    struct bufferizer *bufferizer = &conversion->bufferizer;
    bufferizer->original_operands =
        arena_allocate_uninitialized(&conversion->job->scratch, op->operand_count * sizeof(struct value *));
    for (uint32_t i = 0; i < op->operand_count; i++) {
        struct value *original = bufferizer->original_operands[i] = op_get_operand(op, i);
        struct value *buffer = get_or_create_buffer(conversion, original);
        if (buffer != original)
            operand_set(&op->operands[i], buffer);
    }
}

static void copy_rejected_layouts(struct conversion *conversion, struct op *op)
{
    struct bufferizer *bufferizer = &conversion->bufferizer;
    struct job *job = conversion->job;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        struct operand *operand = &op->operands[i];
        struct value *original = operand->value;
        if (!type_is_memref(original->type) || !operand_rejects_layout(job, operand, original->type))
            continue;
        struct value *copy =
            buffer_duplicate(bufferizer, original, type_replace_layout(job, original->type, nullptr),
                             bufferizer_create_operand_cause(bufferizer, CAUSE_LAYOUT, operand));
        map_put(&job->lists, &conversion->layout_copies, buffer_find_view_root(copy)->id,
                arena_copy(&job->lists, &(struct layout_copy){original, copy}, sizeof(struct layout_copy)));
        operand_set(operand, copy);
    }
}

static inline bool retype_values(struct conversion *conversion, struct value *const *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!type_is_tensor(values[i]->type) || !conversion->values.items[values[i]->id].converted)
            continue;
        const struct type *type = get_or_assign_buffer_type(conversion, values[i]);
        if (!type)
            return false;
        values[i]->type = type;
    }
    return true;
}

static bool retype_definitions(struct conversion *conversion, const struct op *op)
{
    for (uint32_t r = 0; r < op->region_count && !skips_regions(conversion, op); r++)
        FOR_EACH_BLOCK (block, &op->regions[r])
            if (!retype_values(conversion, block->arguments, block->argument_count))
                return false;
    return retype_values(conversion, op->results, op->result_count);
}

/* Advances `next_edge` past the edges that start at this op. */
static bool rewrite_op(struct conversion *conversion, struct op *op, uint32_t *next_edge)
{
    struct bufferizer *bufferizer = &conversion->bufferizer;
    const struct buffer_model *model = op->def->buffer;
    assert(model);
    bufferizer->builder = bufferizer_create_builder_before(conversion->job, op);
    substitute_operand_buffers(conversion, op);
    if (model->rejects_layout)
        copy_rejected_layouts(conversion, op);
    if (model->subset == SUBSET_INSERT_WHOLE && op->result_count && conversion->layout_copies.count &&
        !write_back_destination(conversion, op))
        return false;
    for (; *next_edge < conversion->edges.count; ++*next_edge) {
        const struct type_edge *edge = &conversion->edges.items[*next_edge];
        if (edge->operand->op != op)
            break;
        if (!buffer_convert_operand(bufferizer, edge->operand, bufferizer->tensors[edge->target->id].type,
                                    true))
            return false;
    }
    if (!retype_definitions(conversion, op) || (op_has_trait(op, OP_CALL) && !convert_call(conversion, op)))
        return false;
    const struct op_rewrite *rewrite = bufferizer_get_rewrite(bufferizer, op);
    return !rewrite->rewrite || rewrite->rewrite(bufferizer, op);
}

static bool rewrite_ops(struct conversion *conversion, struct range op_range)
{
    if (!infer_buffer_types(conversion, op_range))
        return false;
    struct job *job = conversion->job;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    uint32_t next_edge = 0;
    for (uint32_t i = op_range.first; i < op_range.first + op_range.count; i++) {
        job_poll(job);
        if (!rewrite_op(conversion, VEC_FORWARD(&conversion->worklist, i), &next_edge))
            return false;
        arena_release(&job->scratch, mark);
    }
    assert(next_edge == conversion->edges.count);
    return true;
}

static void erase_unused_ops(op_vec *removable)
{
    while (removable->count) {
        struct op *op = VEC_POP(removable);
        if (!op_has_used_result(op))
            op_erase(op);
    }
}

/* Returns the worklist range of each function, then that of the rest of the module; null after an error. */
static struct range *build_worklist(struct conversion *conversion, struct op *root,
                                    const struct call_graph *graph)
{
    struct job *job = conversion->job;
    struct range *parts = ARENA_ARRAY(&job->scratch, struct range, (size_t)graph->count + 1);
    (void)TABLE_AT(&job->scratch, &conversion->values, job->value_count);
    VEC_RESERVE(&job->scratch, &conversion->worklist, job->op_count);
    for (uint32_t i = 0; i <= graph->count; i++) {
        parts[i].first = conversion->worklist.count;
        if (!collect_ops(conversion, i < graph->count ? call_graph_forward_to_body(graph, i) : root))
            return nullptr;
        parts[i].count = conversion->worklist.count - parts[i].first;
    }
    conversion->value_count = job->value_count;
    (void)TABLE_AT(&job->scratch, &conversion->values, job->value_count);
    conversion->bufferizer.tensors = ARENA_ARRAY(&job->scratch, struct tensor_state, job->value_count);
    conversion->derives_from_operands = ARENA_ARRAY(&job->scratch, bool, job->op_count);
    return parts;
}

const struct range *conversion_start(struct conversion *conversion, struct job *job, struct op *root,
                                     const struct inplace *analysis, struct op_filter *filter,
                                     const struct buffer_settings *settings)
{
    *conversion = (struct conversion){
        .bufferizer = {.job = job, .settings = *settings},
        .job = job,
        .options = filter->options,
        .filter = filter,
        .analysis = analysis,
    };
    register_dialect_rewrites(&conversion->bufferizer);
    const struct call_graph *graph = inplace_get_call_graph(analysis);
    insert_copies(job, inplace_get_copies(analysis));
    const struct range *parts = build_worklist(conversion, root, graph);
    for (uint32_t i = 0; parts && i < graph->count; i++)
        if (conversion_includes(conversion, call_graph_forward(graph, i)) &&
            !convert_signature(conversion, graph->nodes[i].function))
            return nullptr;
    return parts;
}

bool convert_to_buffers(struct job *job, struct op *root, const struct inplace *analysis,
                        struct op_filter *filter, const struct buffer_settings *settings)
{
    struct conversion conversion;
    const struct range *parts = conversion_start(&conversion, job, root, analysis, filter, settings);
    if (!parts)
        return false;
    const struct call_graph *graph = inplace_get_call_graph(analysis);
    for (uint32_t i = 0; i <= graph->count; i++) {
        if (!rewrite_ops(&conversion, parts[i]))
            return false;
        if (i < graph->count && conversion_includes(&conversion, graph->nodes[i].function) &&
            !finish_function(&conversion, &graph->nodes[i]))
            return false;
    }
    erase_unused_ops(&conversion.bufferizer.removable);
    return verify_strict_bodies(job, root);
}
