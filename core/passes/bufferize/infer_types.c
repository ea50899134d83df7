/* Infers the type of every buffer in a function before any op is rewritten.
 *
 * One pass in program order assigns each value a type. At a merge point (an iter_arg, a block argument, or
 * the result of a region branch or a select), the first incoming value sets the type, and any different
 * layout widens it to the fully dynamic layout. If a back edge widens a value, only its users are revisited.
 * A merge point widens at most once, so the time is linear. The first incoming value also sets the memory
 * space; values in other memory spaces are copied. */
#include "core/passes/bufferize/conversion.h"

#include "core/ir/region_branch.h"
#include "core/ir/symbols.h"
#include "core/text/text.h"

static struct tensor_state *get_tensor_state(struct conversion *conversion, const struct value *value)
{
    assert(value->id < conversion->value_count);
    return &conversion->bufferizer.tensors[value->id];
}

static void set_type(struct conversion *conversion, struct value *value, const struct type *type)
{
    struct tensor_state *state = get_tensor_state(conversion, value);
    if (state->type && state->type != type)
        VEC_PUSH(&conversion->job->lists, &conversion->widened, value);
    state->type = type;
}

static bool report_unknown_space(struct conversion *conversion, const struct value *tensor)
{
    return diag_error(
        conversion->job, site_from_value(tensor).location, "not-bufferizable",
        "could not infer memory space for '%s', and must-infer-memory-space forbids the default",
        type_to_text(conversion->job, tensor->type));
}

const struct type *assign_default_buffer_type(struct conversion *conversion, const struct value *tensor)
{
    struct tensor_state *state = get_tensor_state(conversion, tensor);
    state->type = bufferizer_get_allocation_type(&conversion->bufferizer, tensor->type);
    if (!state->type)
        report_unknown_space(conversion, tensor);
    else if (conversion->options->unknown_layout != LAYOUT_IDENTITY)
        state->type = type_convert_to_fully_dynamic_buffer(conversion->job, tensor->type, state->type->space);
    return state->type;
}

/* ---- Merge points */

static void propagate_edge_type(struct conversion *conversion, const struct type_edge *edge)
{
    struct job *job = conversion->job;
    const struct type *incoming = bufferizer_get_operand_type(&conversion->bufferizer, edge->operand);
    const struct type *current = get_tensor_state(conversion, edge->target)->type;
    assert(type_is_memref(incoming));
    if (current && incoming->space != current->space)
        incoming = type_convert_to_memref(job, current, nullptr, current->space);
    if (current && incoming != current)
        incoming = type_convert_to_fully_dynamic_buffer(job, current, current->space);
    set_type(conversion, edge->target, incoming);
}

static void add_edge(struct conversion *conversion, struct operand *operand, struct value *target)
{
    if (!type_is_tensor(target->type))
        return;
    struct tensor_state *from = get_tensor_state(conversion, operand->value);
    VEC_PUSH(&conversion->job->lists, &conversion->edges,
             (struct type_edge){operand, target, from->first_edge});
    from->first_edge = conversion->edges.count;
    conversion->values.items[target->id].merged = true;
    propagate_edge_type(conversion, &VEC_LAST(&conversion->edges));
}

static void add_successor_edges(struct conversion *conversion, struct op *op,
                                struct successor_operands forwarded)
{
    struct range operands = forwarded.operands;
    assert(operands.first + operands.count <= op->operand_count);
    for (uint32_t i = 0; i < operands.count; i++)
        add_edge(conversion, &op->operands[operands.first + i], forwarded.inputs[i]);
    for (uint32_t i = 0; forwarded.exit_inputs && i < operands.count; i++)
        add_edge(conversion, &op->operands[operands.first + i], forwarded.exit_inputs[i]);
}

/* ---- Result types that derive from operand types */

static void record_group_aliases(struct conversion *conversion, struct op *op, uint32_t group)
{
    const struct operand_behaviour *behaviour = &op->def->buffer->operand_groups[group];
    struct range range = op_get_operand_group(op, group);
    for (uint32_t i = range.first, next = behaviour->result; i < range.first + range.count; i++) {
        if (!type_is_tensor(op_get_operand(op, i)->type) || next >= op->result_count)
            continue;
        struct value *result = op->results[next++];
        if (behaviour->alias == ALIAS_SELECT) {
            add_edge(conversion, &op->operands[i], result);
        } else {
            get_tensor_state(conversion, result)->source = i + 1;
            conversion->values.items[result->id].keeps_layout = behaviour->alias == ALIAS_EQUIVALENT;
        }
    }
}

static void record_operand_aliases(struct conversion *conversion, struct op *op)
{
    const struct buffer_model *model = op->def->buffer;
    for (uint32_t group = 0; group < model->operand_group_count; group++)
        if (model->operand_groups[group].alias != ALIAS_ANY &&
            model->operand_groups[group].alias != ALIAS_NONE)
            record_group_aliases(conversion, op, group);
}

static const struct type *derive_result_type(struct conversion *conversion, const struct value *result)
{
    struct bufferizer *bufferizer = &conversion->bufferizer;
    const struct op_rewrite *rewrite = bufferizer_get_rewrite(bufferizer, result->op);
    if (rewrite->get_result_type)
        return rewrite->get_result_type(bufferizer, result);
    if (op_has_trait(result->op, OP_CALL))
        return get_call_result_type(conversion, result);
    const struct operand *source = bufferizer_get_source(bufferizer, result);
    if (!source) {
        const struct type *type = bufferizer_get_allocation_type(bufferizer, result->type);
        bool is_new = result->op->def->buffer->source != TENSOR_READ_ONLY;
        return is_new || !type ? type
                               : type_convert_to_fully_dynamic_buffer(conversion->job, type, type->space);
    }
    const struct type *shared = bufferizer_get_operand_type(bufferizer, source);
    if (!conversion->values.items[result->id].keeps_layout)
        return type_convert_to_fully_dynamic_buffer(conversion->job, result->type, shared->space);
    return source->value->type == result->type ? shared
                                               : type_as_cast_buffer(conversion->job, result->type, shared);
}

static inline bool derive_result_types(struct conversion *conversion, const struct op *op)
{
    for (uint32_t i = 0; i < op->result_count; i++) {
        struct value *result = op->results[i];
        if (!type_is_tensor(result->type) || conversion->values.items[result->id].merged)
            continue;
        const struct type *type = derive_result_type(conversion, result);
        if (!type)
            return report_unknown_space(conversion, result);
        set_type(conversion, result, type);
    }
    return true;
}

/* ---- Worklist traversal */

static void assign_argument_types(struct conversion *conversion, const struct op *function)
{
    const struct block *entry = op_get_body(function);
    const struct type *signature = function_get_type(function);
    for (uint32_t i = 0; entry && i < entry->argument_count; i++)
        if (type_is_tensor(entry->arguments[i]->type))
            set_type(conversion, entry->arguments[i], signature->inputs[i]);
}

static bool infer_op_types(struct conversion *conversion, struct op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_tensor(op_get_operand(op, i)->type) &&
            !get_or_assign_buffer_type(conversion, op_get_operand(op, i)))
            return false;
    if (op_has_trait(op, OP_FUNCTION)) {
        assign_argument_types(conversion, op);
    } else if (op->successor_count) {
        for (uint32_t i = 0; i < op->successor_count; i++)
            add_successor_edges(conversion, op, branch_get_successor_operands(op, i));
    } else if (op_has_trait(op, OP_TERMINATOR)) {
        add_successor_edges(conversion, op, terminator_get_successor_operands(op));
    } else if (op_is_loop_like(op) || op->def->buffer->shared_outputs) {
        add_successor_edges(conversion, op, loop_get_entry_operands(op));
    } else if (!op_has_exclusive_regions(op) && op->result_count) {
        record_operand_aliases(conversion, op);
        conversion->derives_from_operands[op->id] = !op_has_trait(op, OP_CALL);
        return derive_result_types(conversion, op);
    }
    return true;
}

static bool propagate_widened_types(struct conversion *conversion)
{
    while (conversion->widened.count) {
        job_poll(conversion->job);
        const struct value *value = VEC_POP(&conversion->widened);
        for (uint32_t at = get_tensor_state(conversion, value)->first_edge; at;
             at = conversion->edges.items[at - 1].next)
            propagate_edge_type(conversion, &conversion->edges.items[at - 1]);
        FOR_EACH_USE (use, value)
            if (conversion->derives_from_operands[use->op->id] && !derive_result_types(conversion, use->op))
                return false;
    }
    return true;
}

bool infer_buffer_types(struct conversion *conversion, struct range op_range)
{
    struct job *job = conversion->job;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    assert(!conversion->widened.count);
    conversion->edges.count = 0;
    for (uint32_t i = op_range.first; i < op_range.first + op_range.count; i++) {
        job_poll(job);
        if (!infer_op_types(conversion, VEC_FORWARD(&conversion->worklist, i)) ||
            !propagate_widened_types(conversion))
            return false;
        arena_release(&job->scratch, mark);
    }
    return true;
}
