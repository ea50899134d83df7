/* Verifies the operands of affine maps. A symbol is invariant during an execution of its function. A
 * dimension may also depend on the induction variables of affine loops.
 *
 * No pass relies on this check, so it accepts the op when in doubt: an unregistered op may be pure or
 * start an affine scope. A search visits at most MAX_VISITED_OPERAND_COUNT operands, which keeps the time
 * linear. */
#include "core/dialects/affine/affine.h"
#include "core/dialects/affine/maps.h"
#include "core/ir/effects.h"

constexpr uint32_t MAX_VISITED_OPERAND_COUNT = 32;

struct operand_search {
    const struct op *user;
    uint32_t visited_count;
};

static bool may_open_scope(const struct op *op)
{
    return !op || op_has_trait(op, OP_AFFINE_SCOPE | OP_ISOLATED | OP_UNREGISTERED);
}

/* Whether it is defined at the top of the user's scope, or outside it. */
static bool is_top_level(const struct operand_search *search, const struct value *value)
{
    const struct op *defining_scope = block_get_parent_op(value_get_block(value)),
                    *ancestor = op_get_parent(search->user);
    while (ancestor != defining_scope && !may_open_scope(ancestor))
        ancestor = op_get_parent(ancestor);
    return may_open_scope(ancestor);
}

static bool all_operands_satisfy(struct operand_search *search, const struct op *op,
                                 bool (*predicate)(struct operand_search *search, const struct value *value))
{
    for (uint32_t i = 0; i < op->operand_count && search->visited_count < MAX_VISITED_OPERAND_COUNT; i++) {
        search->visited_count++;
        if (op_get_operand(op, i)->type->kind != TYPE_INDEX || !predicate(search, op_get_operand(op, i)))
            return false;
    }
    return true;
}

static bool is_symbol(struct operand_search *search, const struct value *value)
{
    const struct op *op = value->op;
    if (is_top_level(search, value) || (op && op_has_trait(op, OP_QUERY | OP_UNREGISTERED)))
        return true;
    return op && !op_get_own_effects(op) && all_operands_satisfy(search, op, is_symbol);
}

static bool is_dimension(struct operand_search *search, const struct value *value)
{
    const struct op *op = value->op, *loop = block_get_parent_op(value->block);
    if ((op_is(loop, &affine_for_op) && value->index == 0) || op_is(loop, &affine_parallel_op))
        return true;
    if (op_is(op, &affine_apply_op) || op_is(op, &affine_delinearize_op) || op_is(op, &affine_linearize_op))
        return all_operands_satisfy(search, op, is_dimension);
    return is_symbol(search, value);
}

bool verify_dims_and_symbols(struct job *job, const struct op *op, const struct affine_map *map,
                             uint32_t first)
{
    for (uint32_t i = 0; i < map_get_input_count(map); i++) {
        const struct value *input = op_get_operand(op, first + i);
        if (!(i < map->dim_count ? is_dimension : is_symbol)(&(struct operand_search){op, 0}, input))
            return op_error(
                job, op,
                "operand cannot be used as a %s: operand #%u must be invariant in its affine scope%s",
                i < map->dim_count ? "dimension id" : "symbol", first + i,
                i < map->dim_count ? ", or an affine function of induction variables" : "");
    }
    return true;
}

bool verify_applied_symbols(struct job *job, const struct op *op, const struct affine_map *map)
{
    for (uint32_t i = map->dim_count; i < op->operand_count; i++) {
        struct operand_search as_dimension = {op, 0};
        if (!is_symbol(&(struct operand_search){op, 0}, op_get_operand(op, i)) &&
            is_dimension(&as_dimension, op_get_operand(op, i)) &&
            as_dimension.visited_count < MAX_VISITED_OPERAND_COUNT)
            return op_error(job, op,
                            "dimensional operand cannot be used as a symbol: operand #%u must be invariant "
                            "in its affine scope",
                            i);
    }
    return true;
}
