/* The rewrites of the vector ops, which accept a buffer wherever they accept a tensor. */
#include "core/passes/bufferize/rewrite/dialect_rewrites.h"

#include "core/dialects/vector/buffer_models.h"
#include "core/dialects/vector/vector.h"

/* The masked op no longer has a tensor result, so this erases the corresponding result of the vector.mask. */
static bool rewrite_yield(struct bufferizer *bufferizer, struct op *op)
{
    struct op *mask = op_get_parent(op);
    bool *dropped = ARENA_ARRAY(&bufferizer->job->scratch, bool, op->operand_count);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        dropped[i] = type_is_memref(op_get_operand(op, i)->type);
        if (dropped[i])
            bufferizer_replace(bufferizer, mask->results[i], op_get_operand(op, i));
    }
    op_erase_operands(bufferizer->job, op, dropped);
    op_erase_results(mask, dropped);
    return true;
}

const struct op_rewrite vector_rewrites[] = {
    {&vector_scatter_buffer, .rewrite = bufferize_in_destination_style},
    {&vector_transfer_write_buffer, .rewrite = bufferize_in_destination_style},
    {&vector_yield_buffer, .rewrite = rewrite_yield},
    {},
};
