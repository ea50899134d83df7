#include "core/passes/bufferize/rewrite/bufferizer.h"

const struct op_rewrite *bufferizer_get_rewrite(const struct bufferizer *bufferizer, const struct op *op)
{
    static const struct op_rewrite no_rewrite = {};
    const struct buffer_model *model = op->def->buffer;
    if (!model)
        return &no_rewrite;
    const struct op_rewrite *rewrite =
        model->rewrite ? model->rewrite : map_get(&bufferizer->rewrites, (uintptr_t)model);
    return rewrite ? rewrite : &no_rewrite;
}

bool bufferize_as_view(struct bufferizer *bufferizer, struct op *op)
{
    const struct op_def *buffer_op = bufferizer_get_rewrite(bufferizer, op)->buffer_op;
    if (buffer_op)
        op_set_def(bufferizer->job, op, buffer_op);
    return true;
}

bool bufferize_in_destination_style(struct bufferizer *bufferizer, struct op *op)
{
    bool *dropped = arena_allocate_uninitialized(&bufferizer->job->scratch, op->result_count);
    for (uint32_t i = 0; i < op->result_count; i++) {
        const struct operand *destination = bufferizer_get_source(bufferizer, op->results[i]);
        if (destination)
            bufferizer_replace(bufferizer, op->results[i], destination->value);
        dropped[i] = destination != nullptr;
    }
    op_erase_results(op, dropped);
    return bufferize_as_view(bufferizer, op);
}

const struct type *bufferizer_get_allocation_type(struct bufferizer *bufferizer, const struct type *tensor)
{
    const struct buffer_settings *settings = &bufferizer->settings;
    if (settings->must_infer_space)
        return nullptr;
    struct job *job = bufferizer->job;
    const struct type **known = &TABLE_AT(&job->arena, &bufferizer->allocation_types, tensor->id);
    if (!*known) {
        bool encoded = settings->space_from_encoding && tensor->encoding;
        *known = type_convert_to_memref(job, tensor, nullptr,
                                        encoded ? tensor->encoding : settings->default_space);
    }
    return *known;
}

const struct type *bufferizer_get_operand_type(struct bufferizer *bufferizer, const struct operand *operand)
{
    const struct type *type = bufferizer->tensors[operand->value->id].type;
    if (operand_rejects_layout(bufferizer->job, operand, type))
        return type_replace_layout(bufferizer->job, type, nullptr);
    return type;
}

const struct type *get_new_buffer_type(struct bufferizer *bufferizer, const struct value *result)
{
    return bufferizer_get_allocation_type(bufferizer, result->type);
}

const struct type *get_new_buffer_type_in_operand_space(struct bufferizer *bufferizer,
                                                        const struct value *result)
{
    const struct type *operand_type = bufferizer_get_operand_type(bufferizer, &result->op->operands[0]);
    return type_convert_to_memref(bufferizer->job, result->type, nullptr, operand_type->space);
}

const struct type *type_as_cast_buffer(struct job *job, const struct type *shaped, const struct type *buffer)
{
    if (shaped->unranked || buffer->unranked || shaped->rank != buffer->rank)
        return type_convert_to_fully_dynamic_buffer(job, shaped, buffer->space);
    return type_convert_to_memref(job, shaped, buffer->layout, buffer->space);
}

void bufferizer_replace(struct bufferizer *bufferizer, const struct value *tensor, struct value *buffer)
{
    assert(type_is_memref(buffer->type));
    bufferizer->tensors[tensor->id].buffer = buffer;
    value_inherit_name(buffer, tensor);
}

bool bufferizer_replace_op(struct bufferizer *bufferizer, struct op *op, struct value *buffer)
{
    assert(op->result_count == 1);
    bufferizer_replace(bufferizer, op->results[0], buffer);
    op_erase(op);
    return true;
}

void bufferizer_erase_if_unused(struct bufferizer *bufferizer, struct op *op)
{
    VEC_PUSH(&bufferizer->job->lists, &bufferizer->removable, op);
}

const struct cause *bufferizer_create_cause(struct bufferizer *bufferizer, enum cause_kind kind,
                                            const struct op *op)
{
    /* The pass that created the op on tensors may have recorded a cause. */
    return op->cause ? op->cause : cause_create(bufferizer->job, kind, site_from_op(op));
}

const struct cause *bufferizer_create_operand_cause(struct bufferizer *bufferizer, enum cause_kind kind,
                                                    const struct operand *operand)
{
    struct site site = site_from_op(operand->op);
    site.value = value_get_name(bufferizer->original_operands[operand_get_index(operand)]);
    return cause_create(bufferizer->job, kind, site);
}

bool bufferize_error(struct job *job, const struct op *op, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *reason = arena_vprintf(&job->arena, format, arguments);
    va_end(arguments);
    return diag_error(job, op->location, "not-bufferizable", "cannot bufferize '%s': %s", op->def->name,
                      reason);
}
