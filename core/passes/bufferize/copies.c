/* Inserts each copy that the analysis requires as an op on tensors, so that the later stages need no special
 * case for copies. The pass rewrites all of these ops. */
#include "core/passes/bufferize/conversion.h"

#include "core/passes/bufferize/rewrite/buffers.h"

static const struct op_def copy_op;

static bool rewrite_copy(struct bufferizer *bufferizer, struct op *op)
{
    struct value *source = op_get_operand(op, 0), *result = op->results[0];
    if (!result->first_use) {
        op_erase(op);
        return true;
    }
    struct value *buffer = buffer_allocate_like(bufferizer, source, result->type, op->cause);
    if (op_is(op, &copy_op))
        buffer_copy(bufferizer, source, buffer, op->cause);
    return bufferizer_replace_op(bufferizer, op, buffer);
}

static const struct op_rewrite copy_rewrite = {
    .rewrite = rewrite_copy,
    .get_result_type = get_new_buffer_type_in_operand_space,
};
static const struct buffer_model copy_model = {.rewrite = &copy_rewrite};

static const struct op_def copy_op = {.name = "bufd.copy", .buffer = &copy_model};
static const struct op_def allocate_like_op = {.name = "bufd.allocate_like", .buffer = &copy_model};

static struct op *build_copy(struct builder builder, struct value *source, const struct tensor_copy *copy)
{
    builder.cause = copy->cause;
    struct op *op = build_simple_op(&builder, copy->needs_contents ? &copy_op : &allocate_like_op, &source, 1,
                                    source->type);
    value_inherit_name(op->results[0], source);
    return op;
}

void insert_copies(struct job *job, struct tensor_copies copies)
{
    /* These come first, because their operands may be out of place too. */
    for (uint32_t i = 0; i < copies.count; i++) {
        const struct tensor_copy *copy = &copies.items[i];
        if (copy->operand && copy->result)
            operand_set(
                copy->operand,
                build_copy(builder_create_after(job, copy->result->op), copy->result, copy)->results[0]);
    }
    for (uint32_t i = 0; i < copies.count; i++) {
        job_poll(job);
        const struct tensor_copy *copy = &copies.items[i];
        assert(copy->operand || copy->result);
        if (!copy->result) {
            // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a copy has an operand or a result
            struct builder builder = bufferizer_create_builder_before(job, copy->operand->op);
            operand_set(copy->operand, build_copy(builder, copy->operand->value, copy)->results[0]);
        } else if (!copy->operand) {
            struct op *op = build_copy(builder_create_after(job, copy->result->op), copy->result, copy);
            value_replace_uses_except(copy->result, op->results[0], op);
        }
    }
}
