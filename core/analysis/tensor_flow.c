#include "core/analysis/tensor_flow.h"

#include "core/ir/region_branch.h"
#include "core/ir/symbols.h"

bool is_read_only_tensor(const struct value *tensor)
{
    if (tensor->op)
        return op_has_trait(tensor->op, OP_CONSTANT);
    const struct op *owner = block_get_parent_op(tensor->block);
    if (!op_has_trait(owner, OP_FUNCTION) || tensor->block != op_get_body(owner))
        return false;
    const struct attr *writable = function_get_argument_attr(owner, tensor->index, "bufferization.writable");
    return writable && writable->kind == ATTR_INTEGER && !writable->integer;
}

bool affine_map_is_identity_for_shape(const struct affine_map *map, const struct type *type)
{
    for (uint32_t i = 0; i < map->result_count; i++) {
        const struct affine_expr *index = map->results[i];
        if (index->kind == AFFINE_DIM
                ? index->value != i
                : index->kind != AFFINE_CONSTANT || index->value != 0 || type->shape[i] != 1)
            return false;
    }
    return map->result_count == map->dim_count;
}

static void visit_flow(const struct tensor_flow_visitor *visitor, const struct operand *operand,
                       const struct value *source, const struct value *target)
{
    if (visitor->visit_flow && target && type_is_tensor(source->type) && type_is_tensor(target->type))
        visitor->visit_flow(visitor->data, operand, source, target);
}

static void visit_branch(const struct tensor_flow_visitor *visitor, const struct op *op,
                         struct successor_operands edge)
{
    for (uint32_t i = 0; i < edge.operands.count; i++) {
        const struct operand *operand = &op->operands[edge.operands.first + i];
        visit_flow(visitor, operand, operand->value, edge.inputs[i]);
        if (edge.exit_inputs)
            visit_flow(visitor, operand, operand->value, edge.exit_inputs[i]);
    }
}

static void chain_values(const struct tensor_flow_visitor *visitor, struct value *const *values,
                         uint32_t count, const struct value **first)
{
    for (uint32_t i = 0; i < count; i++) {
        if (*first)
            visit_flow(visitor, nullptr, *first, values[i]);
        else if (type_is_tensor(values[i]->type))
            *first = values[i];
    }
}

/* Returns one tensor that `op` defines or branches to, and adds flows from it to all the others; null if
 * there is none. An operand that may alias any of them then needs only one flow. */
static const struct value *chain_outputs(const struct tensor_flow_visitor *visitor, const struct op *op)
{
    const struct value *first = nullptr;
    chain_values(visitor, op->results, op->result_count, &first);
    for (uint32_t i = 0; i < op->region_count; i++)
        if (op->regions[i].first)
            chain_values(visitor, op->regions[i].first->arguments, op->regions[i].first->argument_count,
                         &first);
    for (uint32_t i = 0; i < op->successor_count; i++)
        chain_values(visitor, op_get_successor(op, i)->arguments, op_get_successor(op, i)->argument_count,
                     &first);
    const struct op *parent = op_get_parent(op);
    if (op == block_get_terminator(op->block) && op_has_unknown_region_flow(parent))
        chain_values(visitor, parent->results, parent->result_count, &first);
    return first;
}

/* Returns false unless `op` only forwards its operands. */
static bool visit_control_flow(const struct tensor_flow_visitor *visitor, const struct op *op)
{
    if (op_has_trait(op, OP_CALL)) {
        const struct op *callee = call_get_callee(visitor->job, op);
        if (!callee || !op_get_body(callee))
            return false;
        visit_branch(
            visitor, op,
            (struct successor_operands){{0, op->operand_count}, op_get_body(callee)->arguments, nullptr});
    } else if (op_is_loop_like(op) || (op->def->buffer && op->def->buffer->shared_outputs)) {
        visit_branch(visitor, op, loop_get_entry_operands(op));
    } else if (op->def->branch) {
        for (uint32_t i = 0; i < op->successor_count; i++)
            visit_branch(visitor, op, branch_get_successor_operands(op, i));
    } else if (op_has_trait(op, OP_TERMINATOR) && !op->successor_count &&
               op_is_region_branch(op_get_parent(op))) {
        visit_branch(visitor, op, terminator_get_successor_operands(op));
    } else {
        return op_has_trait(op, OP_RETURN);
    }
    return true;
}

struct op_behaviour visit_tensor_flows(const struct tensor_flow_visitor *visitor, const struct op *op)
{
    struct op_behaviour behaviour = {};
    if (!op_has_tensor_values(op) || visit_control_flow(visitor, op))
        return behaviour;
    behaviour.operands = ARENA_ARRAY(&visitor->job->scratch, struct operand_behaviour, op->operand_count);
    op_get_buffer_behaviour(visitor->job, op, &behaviour);
    const struct value *any_output = nullptr;
    bool is_chained = false;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct operand *operand = &op->operands[i];
        struct operand_behaviour operand_model = behaviour.operands[i];
        if (!type_is_tensor(operand->value->type))
            continue;
        visitor->visit_access(visitor->data, operand, operand_model);
        if (operand_model.alias == ALIAS_ANY) {
            any_output = is_chained ? any_output : chain_outputs(visitor, op);
            is_chained = true;
            visit_flow(visitor, operand, operand->value, any_output);
        } else if (operand_model.alias != ALIAS_NONE && operand_model.result < op->result_count) {
            visit_flow(visitor, operand, operand->value, op->results[operand_model.result]);
        }
    }
    return behaviour;
}
