#include "core/passes/utils/motion.h"

#include "core/dialects/linalg/linalg.h"
#include "core/ir/effects.h"
#include "core/passes/utils/aliasing_operand.h"

/* Whether `op` may move as a dependency. Moving a write to a shared tensor could create a read-after-write
 * conflict. */
static bool is_movable_dependency(struct job *job, const struct op *op)
{
    if (op->region_count && !op_is(op, &linalg_fill_op))
        return false;
    if (op->result_count != 1 || !type_is_tensor(op->results[0]->type) || op_is_empty_tensor(op))
        return true;
    struct aliasing_operand aliasing = get_aliasing_operand(job, op->results[0]);
    if (op_is_slice_insertion(op) || op_is(op, &linalg_fill_op))
        return aliasing.source &&
               (value_has_one_use(aliasing.source->value) || find_paired_extraction(aliasing.source->value));
    return aliasing_is_view(aliasing) || aliasing.kind == ALIASING_READ_ONLY;
}

static bool add_operands(struct motion *motion, const struct op *user, const struct op *moved)
{
    if (++motion->visit_count > 2 * MAX_MOVED_OP_COUNT || op_get_own_effects(user))
        return false;
    for (uint32_t i = 0; i < user->operand_count; i++) {
        const struct value *value = op_get_operand(user, i);
        if (value_get_block(value) == moved->block && !motion_add_value(motion, value))
            return false;
    }
    return true;
}

static bool will_precede_anchor(const struct motion *motion, const struct op *op)
{
    if (op->block != motion->anchor->block || op_is_before(op, motion->anchor))
        return true;
    for (uint32_t i = 0; i < motion->count; i++)
        if (motion->ops[i] == op)
            return true;
    return false;
}

bool motion_add_op(struct motion *motion, struct op *op)
{
    if (will_precede_anchor(motion, op))
        return true;
    if (op == motion->anchor || op->operand_count > MAX_MOVED_OP_COUNT ||
        !dependence_can_move_before(motion->dependences, op, motion->anchor))
        return false;
    for (const struct op *user = op; user; user = op_walk_next(user, op))
        if (!add_operands(motion, user, op))
            return false;
    if (motion->count == MAX_MOVED_OP_COUNT)
        return false;
    motion->ops[motion->count++] = op;
    return true;
}

bool motion_add_value(struct motion *motion, const struct value *value)
{
    struct op *op = value->op;
    if (!op || will_precede_anchor(motion, op))
        return true;
    return (motion->moves_any_dependency || is_movable_dependency(motion->dependences->job, op)) &&
           motion_add_op(motion, op);
}

void motion_apply(const struct motion *motion)
{
    for (uint32_t i = 0; i < motion->count; i++) {
        assert(motion->ops[i]->block == motion->anchor->block);
        dependence_move_before(motion->dependences, motion->ops[i], motion->anchor);
    }
}
