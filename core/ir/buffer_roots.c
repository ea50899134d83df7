#include "core/ir/buffer_roots.h"

#include "core/ir/effects.h"

struct value *op_find_first_memref_operand(const struct op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_memref(op_get_operand(op, i)->type))
            return op_get_operand(op, i);
    return nullptr;
}

struct value *buffer_find_view_root(const struct value *buffer)
{
    struct value *root = (struct value *)buffer;
    for (struct value *viewed; root->op && result_get_buffer_source(root) == BUFFER_VIEW &&
                               (viewed = op_find_first_memref_operand(root->op));)
        root = viewed;
    return root;
}

bool op_shifts_address(const struct op *op)
{
    return strcmp(op->def->name, "memref.view") == 0;
}

bool buffer_is_allocation(const struct value *root)
{
    enum buffer_source source = root->op ? result_get_buffer_source(root) : BUFFER_UNKNOWN;
    return source == BUFFER_HEAP || source == BUFFER_STACK;
}

static bool is_function_argument(const struct value *root)
{
    return root->block && !root->block->previous &&
           op_has_trait(block_get_parent_op(root->block), OP_FUNCTION);
}

bool buffer_values_may_alias(const struct value *a, const struct value *b)
{
    a = buffer_find_view_root(a);
    b = buffer_find_view_root(b);
    if (a == b)
        return true;
    /* An op that does not list its effects may return one new buffer twice. */
    if (buffer_is_allocation(a) && buffer_is_allocation(b))
        return a->op == b->op && !op_has_trait(a->op, OP_EFFECTS_LISTED);
    return !(buffer_is_allocation(a) && is_function_argument(b)) &&
           !(is_function_argument(a) && buffer_is_allocation(b));
}
