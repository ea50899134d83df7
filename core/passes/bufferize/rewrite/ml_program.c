/* A global tensor becomes a memref.global. A load is that buffer itself, and a store copies into it. */
#include "core/passes/bufferize/rewrite/dialect_rewrites.h"

#include "core/dialects/memref/memref.h"
#include "core/dialects/ml_program/buffer_models.h"
#include "core/ir/symbols.h"
#include "core/passes/bufferize/rewrite/buffers.h"
#include "core/text/text.h"

static bool global_is_tensor(const struct op *op)
{
    return type_is_tensor(op_get_attr(op, "type")->type);
}

/* Returns null after reporting an error. */
static const struct type *get_global_buffer_type(struct bufferizer *bufferizer, const struct op *global)
{
    const struct type *type = op_get_attr(global, "type")->type;
    if (!type_has_static_shape(type)) {
        bufferize_error(bufferizer->job, global, "a global requires a static shape, but the type is '%s'",
                        type_to_text(bufferizer->job, type));
        return nullptr;
    }
    if (type_is_memref(type))
        return type;
    const struct type *buffer = bufferizer_get_allocation_type(bufferizer, type);
    return buffer ? buffer : type_convert_to_memref(bufferizer->job, type, nullptr, nullptr);
}

/* Modifies `op` in place, because the symbol table points to it. */
static bool rewrite_global(struct bufferizer *bufferizer, struct op *op)
{
    struct job *job = bufferizer->job;
    const struct type *type = get_global_buffer_type(bufferizer, op);
    if (!type)
        return false;
    const struct attr *value = op_get_attr(op, "value");
    bool is_extern =
        value && value->kind == ATTR_OPAQUE && str_starts_with(value->text, "#ml_program.extern");
    if (value && !is_extern && !memref_can_initialize(type, value))
        return bufferize_error(
            job, op,
            "its initial value must be an elements attribute with the shape and element type of '%s'",
            type_to_text(job, type));
    op_set_def(job, op, &memref_global_op);
    op_set_attr(job, op, "type", attr_get_type_attr(job, type));
    op_set_attr(job, op, "initial_value", is_extern ? nullptr : value ? value : attr_get_unit(job));
    op_set_attr(job, op, "constant", op_get_attr(op, "is_mutable") ? nullptr : attr_get_unit(job));
    op_set_attr(job, op, "value", nullptr);
    op_set_attr(job, op, "is_mutable", nullptr);
    return true;
}

/* Returns null after reporting an error. */
static struct value *build_global_buffer(struct bufferizer *bufferizer, const struct op *user)
{
    const struct attr *reference = op_get_attr(user, "global");
    if (reference->count) {
        bufferize_error(bufferizer->job, user,
                        "%s is in another module, but memref.get_global requires a global of the same module",
                        attr_to_text(bufferizer->job, reference));
        return nullptr;
    }
    const struct op *global = symbol_lookup(bufferizer->job, user, reference->text);
    if (!global) {
        bufferize_error(bufferizer->job, user, "expected the global @%.*s in the same module",
                        STR_ARG(reference->text));
        return nullptr;
    }
    const struct type *type = get_global_buffer_type(bufferizer, global);
    return type ? memref_build_get_global(&bufferizer->builder, reference->text, type) : nullptr;
}

static bool rewrite_load(struct bufferizer *bufferizer, struct op *op)
{
    struct value *buffer = build_global_buffer(bufferizer, op);
    return buffer && bufferizer_replace_op(bufferizer, op, buffer);
}

static bool rewrite_store(struct bufferizer *bufferizer, struct op *op)
{
    struct value *buffer = build_global_buffer(bufferizer, op);
    if (!buffer)
        return false;
    buffer_copy(bufferizer, op_get_operand(op, 0), buffer,
                bufferizer_create_operand_cause(bufferizer, CAUSE_GLOBAL, &op->operands[0]));
    op_erase(op);
    return true;
}

const struct op_rewrite ml_program_rewrites[] = {
    {&ml_program_global_buffer, .rewrite = rewrite_global, .has_tensor_semantics = global_is_tensor},
    {&ml_program_global_load_buffer, .rewrite = rewrite_load, .get_result_type = get_new_buffer_type},
    {&ml_program_global_store_buffer, .rewrite = rewrite_store},
    {},
};
