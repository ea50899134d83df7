/* The affine ops that compute indices. Their results carry the flags of their operands. */
#include "core/interpreter/compute/compute.h"

int64_t evaluate_affine_expr(struct interpreter *interpreter, const struct affine_expr *expr,
                             const int64_t *dims, const int64_t *symbols)
{
    int64_t result;
    if (!affine_evaluate(expr, dims, symbols, &result))
        interpreter_raise_violation(interpreter, VIOLATION_UNDEFINED_BEHAVIOR,
                                    "an affine expression overflows, or its divisor is not positive");
    return result;
}

/* If an operand has flags, gives them to every result and returns true. */
static bool propagate_flags(struct interpreter *interpreter, const struct op *op)
{
    uint8_t flags = 0;
    for (uint32_t i = 0; i < op->operand_count; i++)
        flags |= interpreter_get_scalar(interpreter, op, i).flags;
    for (uint32_t i = 0; flags && i < op->result_count; i++)
        interpreter_set_scalar(interpreter, op->results[i], (struct scalar){.flags = flags});
    return flags;
}

static void set_index_result(struct interpreter *interpreter, const struct op *op, uint32_t index,
                             int64_t value)
{
    interpreter_set_scalar(interpreter, op->results[index], (struct scalar){.bits = (uint64_t)value});
}

static void evaluate_extremum(struct interpreter *interpreter, const struct op *op, bool is_maximum)
{
    if (propagate_flags(interpreter, op))
        return;
    const struct affine_map *map = op_get_attr(op, "map")->map;
    const int64_t *operands = interpreter_get_indices(interpreter, op, 0, op->operand_count);
    int64_t extremum = is_maximum ? INT64_MIN : INT64_MAX;
    for (uint32_t i = 0; i < map->result_count; i++) {
        int64_t value =
            evaluate_affine_expr(interpreter, map->results[i], operands, operands + map->dim_count);
        if ((value > extremum) == is_maximum)
            extremum = value;
    }
    set_index_result(interpreter, op, 0, extremum);
}

static void execute_min(struct interpreter *interpreter, const struct op *op)
{
    evaluate_extremum(interpreter, op, false);
}

static void execute_max(struct interpreter *interpreter, const struct op *op)
{
    evaluate_extremum(interpreter, op, true);
}

/* The size of each of `index_count` indices but the outermost, which is not used. */
static const int64_t *get_inner_basis(struct interpreter *interpreter, const struct op *op,
                                      uint32_t first_operand, uint32_t index_count)
{
    bool has_outer_bound = op_get_attr(op, "static_basis")->count == index_count;
    return interpreter_get_mixed_indices(interpreter, op, "static_basis", &first_operand) + has_outer_bound;
}

static void execute_delinearize(struct interpreter *interpreter, const struct op *op)
{
    if (propagate_flags(interpreter, op) || !op->result_count)
        return;
    const int64_t *basis = get_inner_basis(interpreter, op, 1, op->result_count);
    int64_t quotient = interpreter_get_index(interpreter, op, 0);
    for (uint32_t i = op->result_count - 1; i > 0; i--) {
        int64_t size = basis[i - 1];
        if (size <= 0)
            interpreter_raise_violation(interpreter, VIOLATION_UNDEFINED_BEHAVIOR,
                                        "expected a positive basis element, but got %lld", (long long)size);
        int64_t remainder = quotient % size;
        quotient = quotient / size - (remainder < 0);
        set_index_result(interpreter, op, i, remainder < 0 ? remainder + size : remainder);
    }
    set_index_result(interpreter, op, 0, quotient);
}

static void execute_linearize(struct interpreter *interpreter, const struct op *op)
{
    if (propagate_flags(interpreter, op))
        return;
    uint32_t count = op_get_operand_group(op, 0).count;
    const int64_t *basis = get_inner_basis(interpreter, op, count, count);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum = (i ? sum * (uint64_t)basis[i - 1] : 0) + (uint64_t)interpreter_get_index(interpreter, op, i);
    set_index_result(interpreter, op, 0, (int64_t)sum);
}

const struct op_handler affine_index_handlers[] = {
    {"affine.apply", .execute = execute_min}, /* of one expression */
    {"affine.min", .execute = execute_min},
    {"affine.max", .execute = execute_max},
    {"affine.delinearize_index", .execute = execute_delinearize},
    {"affine.linearize_index", .execute = execute_linearize},
    {0},
};
