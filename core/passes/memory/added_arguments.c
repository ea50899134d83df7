#include "core/passes/memory/added_arguments.h"

#include "core/ir/symbols.h"
#include "core/passes/utils/signature.h"

const struct type *type_get_byte_buffer(struct job *job, int64_t size, const struct attr *space)
{
    return type_get_memref(job, &size, 1, type_get_integer(job, 8), nullptr, space);
}

void function_update_inputs(struct job *job, struct op *function, const struct attr *const *added_attrs)
{
    const struct type *old = function_get_type(function);
    const struct block *entry = op_get_body(function);
    const struct type **inputs = ARENA_ARRAY(&job->scratch, const struct type *, entry->argument_count);
    attr_vec attrs = signature_get_attrs(job, function, "arg_attrs", entry->argument_count);
    for (uint32_t i = 0; i < entry->argument_count; i++) {
        inputs[i] = entry->arguments[i]->type;
        if (added_attrs && i >= old->input_count)
            attrs.items[i] = added_attrs[i - old->input_count];
    }
    function_set_type(job, function,
                      type_get_function(job, inputs, entry->argument_count, old->results, old->result_count));
    signature_set_attrs(job, function, "arg_attrs", attrs);
}

struct value *function_append_workspace(struct job *job, struct op *function, const struct type *type)
{
    struct value *workspace = block_add_argument(job, op_get_body(function), type);
    function_update_inputs(job, function, nullptr);
    signature_change_get(job, function)->has_workspace = true;
    return workspace;
}

void call_append_operands(struct job *job, struct op *call, struct value *const *operands, uint32_t count)
{
    op_append_operands(job, call, operands, count);
    if (op_get_attr(call, "arg_attrs"))
        signature_set_attrs(job, call, "arg_attrs",
                            signature_get_attrs(job, call, "arg_attrs", call->operand_count));
}

static struct value *build_call_input(struct builder *builder, const struct size_atom *input, void *call)
{
    return size_build_input(builder, input, op_get_operand(call, input->value->index));
}

struct size_builder size_builder_at_call(struct job *job, struct op *call)
{
    return (struct size_builder){
        .builder = builder_create_before(job, call), .build_input = build_call_input, .data = call};
}
