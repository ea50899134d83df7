#include "core/ir/rewriter.h"

constexpr uint32_t MAX_CHEAP_OPERAND_COUNT = 8;

void rewriter_add_to_worklist(struct rewriter *rewriter, struct op *op)
{
    struct arena *arena = &rewriter->builder.job->lists;
    if (!op || TABLE_AT(arena, &rewriter->is_in_worklist, op->id))
        return;
    rewriter->is_in_worklist.items[op->id] = true;
    bool is_costly = op->region_count || op->operand_count > MAX_CHEAP_OPERAND_COUNT ||
                     (op->result_count && type_is_memref(op->results[0]->type));
    op_vec *list = is_costly ? &rewriter->deferred_worklist : &rewriter->worklist;
    VEC_PUSH(arena, list, op);
}

/* A change to a terminator's operands may enable a pattern on its parent op. */
static void revisit_user(struct rewriter *rewriter, struct op *user)
{
    rewriter_add_to_worklist(rewriter, user);
    if (op_has_trait(user, OP_TERMINATOR))
        rewriter_add_to_worklist(rewriter, op_get_parent(user));
}

static void revisit_users(struct rewriter *rewriter, const struct value *value)
{
    FOR_EACH_USE (use, value)
        revisit_user(rewriter, use->op);
}

/* A value that loses a use may now be dead. */
static void revisit_definition(struct rewriter *rewriter, const struct value *value)
{
    if (value)
        rewriter_add_to_worklist(rewriter, value->op ? value->op : block_get_parent_op(value->block));
}

static void revisit_operands(struct rewriter *rewriter, const struct op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        revisit_definition(rewriter, op_get_operand(op, i));
}

void rewriter_notify_modified(struct rewriter *rewriter, struct op *op)
{
    revisit_user(rewriter, op);
    for (uint32_t i = 0; i < op->result_count; i++)
        revisit_users(rewriter, op->results[i]);
}

void rewriter_set_operand(struct rewriter *rewriter, struct operand *operand, struct value *value)
{
    revisit_definition(rewriter, operand->value);
    operand_set(operand, value);
    revisit_user(rewriter, operand->op);
}

void rewriter_replace_uses(struct rewriter *rewriter, struct value *old, struct value *replacement)
{
    revisit_users(rewriter, old);
    revisit_definition(rewriter, old);
    value_replace_uses(old, replacement);
}

bool rewriter_erase(struct rewriter *rewriter, struct op *op)
{
    if (rewriter->builder.before == op)
        rewriter->builder.before = op->next;
    /* The parent may have lost its last effect, or the last op of a region. */
    struct op *parent = op_get_parent(op);
    if (parent && !op_has_trait(parent, OP_ISOLATED))
        rewriter_add_to_worklist(rewriter, parent);
    revisit_operands(rewriter, op);
    FOR_EACH_NESTED_OP (inner, op)
        revisit_operands(rewriter, inner);
    op_erase(op);
    return true;
}

bool rewriter_replace(struct rewriter *rewriter, struct op *op, struct value *replacement)
{
    return rewriter_replace_all(rewriter, op, &replacement);
}

bool rewriter_replace_all(struct rewriter *rewriter, struct op *op, struct value *const *replacements)
{
    for (uint32_t i = 0; i < op->result_count; i++) {
        if (!op->results[i]->first_use)
            continue;
        value_inherit_name(replacements[i], op->results[i]);
        rewriter_replace_uses(rewriter, op->results[i], replacements[i]);
    }
    return rewriter_erase(rewriter, op);
}
