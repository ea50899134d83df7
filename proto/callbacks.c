#include "proto/callbacks.h"

#include "core/dialects/func/func.h"
#include "core/dialects/memref/memref.h"
#include "core/ir/data_layout.h"
#include "core/ir/symbols.h"
#include "core/ir/verify.h"
#include "core/passes/pass.h"
#include "core/text/generic.h"
#include "core/text/text.h"
#include "proto/include/bufd.h"

static const char diagnostic_code[] = "callback";

bool callbacks_prepare(struct job *job, struct op *module)
{
    return pass_run(job, pass_find(str_from_text("convert-bufferization-to-memref")), module, nullptr);
}

static bufd_site describe_site(struct job *job, const struct op *op)
{
    bool is_copy = op_is(op, &memref_copy_op);
    const struct type *type = op->result_count ? op->results[0]->type : op_get_operand(op, is_copy)->type;
    const struct attr *alignment = op_get_attr(op, "alignment");
    /* A dealloc often takes the base buffer, whose type does not give the size. */
    int64_t bytes = op_is(op, &memref_dealloc_op) ? DYNAMIC : data_layout_get_buffer_size(type);
    struct source_location source_location = source_get_location(job, op->location.position);
    return (bufd_site){
        .type = type_to_text(job, type),
        .source_type = is_copy ? type_to_text(job, op_get_operand(op, 0)->type) : nullptr,
        .bytes = bytes == DYNAMIC ? -1 : bytes,
        .alignment = alignment ? alignment->integer : 0,
        .cause = op->cause ? cause_kind_get_name(op->cause->kind) : nullptr,
        .line = source_location.line,
        .column = source_location.column,
    };
}

static const struct type *get_call_type(struct job *job, const struct op *op)
{
    const struct type **inputs = ARENA_ARRAY(&job->scratch, const struct type *, op->operand_count);
    for (uint32_t i = 0; i < op->operand_count; i++)
        inputs[i] = op_get_operand(op, i)->type;
    return type_get_function(job, inputs, op->operand_count,
                             op->result_count ? &op->results[0]->type : nullptr, op->result_count);
}

/* The verifier reports an existing function `name` of another type. */
static void convert_to_call(struct job *job, struct op *op, struct str name)
{
    if (!symbol_lookup(job, op, name)) {
        struct builder builder = builder_create_before(job, op);
        builder = builder_at_start(&builder, op_get_body(op_get_parent_with_trait(op, OP_SYMBOL_TABLE)));
        block_erase(op_get_body(build_func_func(&builder, name, get_call_type(job, op), true)));
    }
    op_set_def(job, op, &func_call_op);
    op_set_attr(job, op, "callee", attr_get_symbol_ref(job, name));
}

static bool convert_to_op(struct job *job, struct op *op, const bufd_replacement *replacement)
{
    position at = op->location.position;
    const struct op_def *def =
        generic_find_op(job, arena_copy_str(&job->arena, str_from_text(replacement->op)), at);
    /* An op such as gpu.memcpy keeps the site's operands, so its built-in definition does not apply. */
    def = def ? job_get_op_def(job, str_from_text(def->name)) : nullptr;
    if (!def)
        return false;
    op_set_def(job, op, def);
    if (!replacement->attributes)
        return true;
    const struct attr *attrs =
        text_parse_attr(job, arena_copy_str(&job->arena, str_from_text(replacement->attributes)), at);
    if (!attrs)
        return false;
    if (attrs->kind != ATTR_DICTIONARY)
        return diag_error(job, op->location, diagnostic_code,
                          "a callback's attributes must be a dictionary, but got '%s'",
                          replacement->attributes);
    for (uint32_t i = 0; i < attrs->count; i++)
        op_set_attr(job, op, arena_copy_str(&job->arena, attrs->entries[i].name).data,
                    attrs->entries[i].value);
    return true;
}

static bool apply_replacement(struct job *job, struct op *op, bufd_replacement replacement)
{
    if (replacement.op && replacement.function)
        return diag_error(job, op->location, diagnostic_code,
                          "a callback must name an op or a function, not both; got op '%s' and function '%s'",
                          replacement.op, replacement.function);
    if (!replacement.op && !replacement.function)
        return true;
    op_set_attrs(job, op, nullptr, 0);
    if (replacement.op)
        return convert_to_op(job, op, &replacement);
    convert_to_call(job, op, arena_copy_str(&job->arena, str_from_text(replacement.function)));
    return true;
}

bool callbacks_apply(struct job *job, struct op *module, const struct bufd_callbacks *callbacks)
{
    FOR_EACH_NESTED_OP (op, module) {
        bufd_callback callback = op_is(op, &memref_alloc_op)     ? callbacks->allocate
                                 : op_is(op, &memref_dealloc_op) ? callbacks->free
                                 : op_is(op, &memref_copy_op)    ? callbacks->copy
                                                                 : nullptr;
        if (!callback)
            continue;
        bufd_site site = describe_site(job, op);
        if (!apply_replacement(job, op, callback(callbacks->context, &site)))
            return false;
    }
    if (verify_op_recursively(job, module))
        return true;
    diag_note(job, location_from_position(0), "a callback chose this op");
    return false;
}
