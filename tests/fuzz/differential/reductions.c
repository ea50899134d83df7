/* Deterministic edits that make a program smaller. */
#include "tests/fuzz/differential/mutations.h"

#include "core/ir/builder.h"
#include "core/ir/effects.h"
#include "core/ir/symbols.h"

static bool is_symbol_used(const struct op *module, const struct op *symbol, struct job *job)
{
    const struct attr *reference = attr_get_symbol_ref(job, symbol_get_name(symbol));
    FOR_EACH_NESTED_OP (op, module)
        for (uint32_t i = 0; i < op->attr_count; i++)
            if (op->attrs[i].value == reference && !op_contains(symbol, op))
                return true;
    return false;
}

void erase_dead_code(struct job *job, struct op *module)
{
    bool has_main = symbol_lookup(job, module, str_from_text("main"));
    op_vec ops = op_collect_pre_order(job, module);
    for (uint32_t i = ops.count; i-- > 0;) {
        struct op *op = ops.items[i];
        if (op->erased)
            continue;
        bool is_removable_symbol = op_get_parent(op) == module && op_has_trait(op, OP_SYMBOL) &&
                                   (has_main || !symbol_is_public(op)) &&
                                   !str_equal_text(symbol_get_name(op), "main");
        if (is_removable_symbol ? !is_symbol_used(module, op, job) : op_is_trivially_dead(op))
            op_erase(op);
    }
}

/* The operands of `user` are preferred. */
static struct value *find_replacement(struct job *job, const struct op *user, const struct type *type,
                                      uint32_t skipped_count)
{
    for (uint32_t i = user->operand_count; i-- > 0;)
        if (op_get_operand(user, i)->type == type && !is_undefined_tensor(op_get_operand(user, i)) &&
            !skipped_count--)
            return op_get_operand(user, i);
    value_vec visible = collect_visible_values(job, user);
    for (uint32_t i = visible.count; i-- > 0;)
        if (visible.items[i]->type == type && !is_undefined_tensor(visible.items[i]) && !skipped_count--)
            return visible.items[i];
    return nullptr;
}

static bool bypass_op(struct job *job, struct op *op, uint32_t skipped_count)
{
    if (op_has_trait(op, OP_TERMINATOR) || (skipped_count && !op_has_used_result(op)))
        return false;
    struct value **replacements = ARENA_ARRAY(&job->arena, struct value *, op->result_count);
    for (uint32_t i = 0; i < op->result_count; i++) {
        replacements[i] = find_replacement(job, op, op->results[i]->type, skipped_count);
        if (op->results[i]->first_use && !replacements[i])
            return false;
    }
    for (uint32_t i = 0; i < op->result_count; i++)
        if (replacements[i])
            value_replace_uses(op->results[i], replacements[i]);
    op_erase(op);
    return true;
}

/* Erases `op` and its transitive users, unless one is a terminator. */
static bool erase_with_users(struct job *job, struct op *op)
{
    op_vec ops = {};
    VEC_PUSH(&job->arena, &ops, op);
    for (uint32_t next = 0; next < ops.count; next++) {
        const struct op *definition = ops.items[next];
        if (op_has_trait(definition, OP_TERMINATOR))
            return false;
        for (uint32_t i = 0; i < definition->result_count; i++)
            FOR_EACH_USE (use, definition->results[i])
                if (!memmem(ops.items, ops.count * sizeof op, &use->op, sizeof op))
                    VEC_PUSH(&job->arena, &ops, use->op);
    }
    for (uint32_t i = 0; i < ops.count; i++)
        if (!ops.items[i]->erased)
            op_erase(ops.items[i]);
    return true;
}

/* Replaces `op` by one execution of `region`. The last block arguments become the last operands, and an
 * induction variable becomes the first operand. */
static bool inline_region(struct job *job, struct op *op, const struct region *region)
{
    struct block *body = region->first;
    struct op *yield = body && !body->next ? body->last : nullptr;
    if (!yield || yield->operand_count != op->result_count || yield->region_count ||
        body->argument_count > op->operand_count)
        return false;
    struct value **replacements = ARENA_ARRAY(&job->arena, struct value *, body->argument_count);
    for (uint32_t i = 0; i < body->argument_count; i++) {
        bool is_induction_variable = i == 0 && body->argument_count > op->result_count;
        replacements[i] =
            op_get_operand(op, is_induction_variable ? 0 : op->operand_count - body->argument_count + i);
        if (replacements[i]->type != body->arguments[i]->type)
            return false;
    }
    for (uint32_t i = 0; i < op->result_count; i++)
        if (op_get_operand(yield, i)->type != op->results[i]->type)
            return false;
    for (uint32_t i = 0; i < body->argument_count; i++)
        value_replace_uses(body->arguments[i], replacements[i]);
    block_move_ops(body, op->block, op);
    op_replace(op, op_get_operand_values(job, yield, (struct range){0, yield->operand_count}));
    op_erase(yield);
    return true;
}

static bool drop_last_result(struct job *job, struct op *terminator)
{
    struct op *function = op_get_parent(terminator);
    if (!op_has_trait(terminator, OP_RETURN) || !terminator->operand_count ||
        is_symbol_used(op_get_parent(function), function, job))
        return false;
    const struct type *type = function_get_type(function);
    op_splice_operands(job, terminator, (struct range){terminator->operand_count - 1, 1}, nullptr, 0);
    function_set_type(
        job, function,
        type_get_function(job, type->inputs, type->input_count, type->results, type->result_count - 1));
    return true;
}

bool reduce_at_op(struct job *job, struct op *op, uint32_t variant)
{
    if (!op_get_parent_with_trait(op, OP_FUNCTION))
        return false;
    switch (variant) {
    case 0:
        return op_has_used_result(op) ? erase_with_users(job, op) : drop_last_result(job, op);
    case 1:
    case 2:
    case 3:
        return bypass_op(job, op, variant - 1);
    case 4:
    case 5:
        return variant - 4 < op->region_count && inline_region(job, op, &op->regions[variant - 4]);
    default:
        const struct op *callee = op_has_trait(op, OP_CALL) ? call_get_callee(job, op) : nullptr;
        if (!callee || op_contains(callee, op))
            return false;
        struct op *copy =
            build_clone(&(struct builder){job, op->block, op, op->location, nullptr}, callee, nullptr);
        bool is_inlined = inline_region(job, op, copy->regions);
        op_erase(copy);
        return is_inlined;
    }
}
