#include "core/dialects/utils/tokens.h"

#include "core/ir/op_def.h"
#include "core/text/text.h"

static bool has_dialect_type(const struct value *value, const char *type_text)
{
    return value->type->kind == TYPE_OPAQUE && str_equal_text(value->type->source_text, type_text);
}

bool verify_token_types(struct job *job, const struct op *op, const struct value *result,
                        const char *type_text)
{
    for (uint32_t i = 0; i < op_get_operand_group(op, 0).count; i++)
        if (!has_dialect_type(op_get_operand(op, i), type_text))
            return op_error(job, op, "dependency #%u has type '%s', expected '%s'", i,
                            type_to_text(job, op_get_operand(op, i)->type), type_text);
    return !result || has_dialect_type(result, type_text) ||
           op_error(job, op, "result #%u has type '%s', expected '%s'", result->index,
                    type_to_text(job, result->type), type_text);
}
