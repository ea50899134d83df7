/* The ops that create and apply masks. */
#include "core/dialects/vector/vector.h"
#include "core/interpreter/compute/vector.h"

const struct shaped *vector_get_enclosing_mask(struct interpreter *interpreter, const struct op *op)
{
    const struct op *parent = op_get_parent(op);
    return op_is(parent, &vector_mask_op) ? interpreter_get_shaped(interpreter, parent, 0) : nullptr;
}

bool vector_is_lane_enabled(struct interpreter *interpreter, const struct shaped *mask, int64_t lane)
{
    if (!mask)
        return true;
    struct scalar bit = shaped_load_at(interpreter, mask, lane);
    interpreter_require_defined(interpreter, bit, "a mask");
    return bit.bits;
}

static void set_mask_result(struct interpreter *interpreter, const struct op *op, const int64_t *bounds)
{
    const struct shaped *mask = vector_create_result(interpreter, op, 0);
    int64_t *indices = allocate_indices(interpreter, mask->rank);
    for (bool has_next = has_elements(mask); has_next; has_next = advance_element(indices, mask)) {
        bool is_enabled = bounds[0] > 0;
        for (uint32_t i = 0; i < mask->rank; i++)
            is_enabled &= indices[i] < bounds[i];
        shaped_store(interpreter, mask, indices, (struct scalar){.bits = is_enabled});
    }
}

static void execute_constant_mask(struct interpreter *interpreter, const struct op *op)
{
    set_mask_result(interpreter, op, op_get_attr(op, "mask_dim_sizes")->ints);
}

static void execute_create_mask(struct interpreter *interpreter, const struct op *op)
{
    set_mask_result(interpreter, op, interpreter_get_indices(interpreter, op, 0, op->operand_count));
}

/* The masked op finds the mask itself. */
static void execute_mask(struct interpreter *interpreter, const struct op *op)
{
    const struct op *yield = interpreter_run_region(interpreter, &op->regions[0]);
    interpreter->current_op = op;
    if (op->operand_count == 1) {
        for (uint32_t i = 0; i < op->result_count; i++)
            interpreter_set_value(interpreter, op->results[i],
                                  runtime_value_retain(interpreter_get_operand(interpreter, yield, i)));
        return;
    }
    const struct shaped *mask = interpreter_get_shaped(interpreter, op, 0),
                        *passthru = interpreter_get_shaped(interpreter, op, 1);
    const struct shaped *computed = interpreter_get_shaped(interpreter, yield, 0);
    require_equal_sizes(interpreter, mask, computed);
    const struct shaped *result = vector_create_result(interpreter, op, 0);
    for (int64_t i = 0, count = shaped_get_element_count(result); i < count; i++)
        shaped_store_at(interpreter, result, i,
                        shaped_load_at(interpreter,
                                       vector_is_lane_enabled(interpreter, mask, i) ? computed : passthru,
                                       i));
}

const struct op_handler vector_mask_handlers[] = {
    {"vector.constant_mask", .execute = execute_constant_mask},
    {"vector.create_mask", .execute = execute_create_mask},
    {"vector.mask", .execute = execute_mask},
    {0},
};
