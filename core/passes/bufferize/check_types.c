/* Rejects the tensor types that no memref can represent. */
#include "core/passes/bufferize/conversion.h"

#include "core/ir/symbols.h"
#include "core/text/text.h"

/* Of the types of MLIR's own dialects, only !ptr.ptr implements MemRefElementTypeInterface. A type of another
 * dialect may implement it too. */
static bool is_memref_element(const struct type *element)
{
    if (element->kind != TYPE_OPAQUE)
        return true;
    struct str dialect = {element->source_text.data + 1, 0};
    while (dialect.length + 1 < element->source_text.length && !strchr(".<", dialect.data[dialect.length]))
        dialect.length++;
    return !text_is_upstream_dialect(dialect) || str_starts_with(element->source_text, "!ptr.ptr");
}

static bool check_type(struct job *job, const struct op *op, const struct type *type)
{
    if (!type_is_tensor(type))
        return true;
    if (!is_memref_element(type->element))
        return bufferize_error(
            job, op, "'%s' is not a valid memref element type; convert '%s' to its storage type first",
            type_to_text(job, type->element), type_to_text(job, type));
    const struct attr *encoding = type->encoding;
    if (encoding && encoding->kind == ATTR_OPAQUE && str_starts_with(encoding->text, "#sparse_tensor"))
        return bufferize_error(job, op, "'%s' is sparse, but a memref is dense; run MLIR's sparsifier first",
                               type_to_text(job, type));
    return true;
}

static bool check_values(struct job *job, const struct op *op, struct value *const *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!check_type(job, op, values[i]->type))
            return false;
    return true;
}

static bool check_signature(struct job *job, const struct op *function)
{
    const struct type *type = function_get_type(function);
    for (uint32_t i = 0; i < type->input_count + type->result_count; i++)
        if (!check_type(job, function,
                        i < type->input_count ? type->inputs[i] : type->results[i - type->input_count]))
            return false;
    return true;
}

bool check_tensor_types(struct job *job, const struct op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!check_type(job, op, op_get_operand(op, i)->type))
            return false;
    if (op_has_trait(op, OP_FUNCTION) && !check_signature(job, op))
        return false;
    for (uint32_t r = 0; r < op->region_count; r++)
        FOR_EACH_BLOCK (block, &op->regions[r])
            if (!check_values(job, op, block->arguments, block->argument_count))
                return false;
    const struct attr *global_type = op_has_trait(op, OP_SYMBOL) ? op_get_attr(op, "type") : nullptr;
    if (global_type && global_type->kind == ATTR_TYPE && !check_type(job, op, global_type->type))
        return false;
    return check_values(job, op, op->results, op->result_count);
}
