/* The loops, conditions and memory accesses of the affine dialect. */
#include "core/interpreter/structural.h"
#include "core/ir/dense.h"

/* The results of the map in the attribute `name`, whose operands start at `first_operand`. */
static int64_t *evaluate_map(struct interpreter *interpreter, const struct op *op, const char *name,
                             uint32_t first_operand)
{
    const struct affine_map *map = op_get_attr(op, name)->map;
    const int64_t *inputs =
        interpreter_get_indices(interpreter, op, first_operand, map->dim_count + map->symbol_count);
    int64_t *results = ARENA_ARRAY(&interpreter->job->scratch, int64_t, map->result_count);
    for (uint32_t i = 0; i < map->result_count; i++)
        if (!affine_evaluate(map->results[i], inputs, inputs + map->dim_count, &results[i]))
            interpreter_raise_violation(interpreter, VIOLATION_UNDEFINED_BEHAVIOR,
                                        "result %u of '%s' overflows or has a divisor that is not positive",
                                        i, name);
    return results;
}

static int64_t get_extremum(const int64_t *values, int64_t count, bool is_maximum)
{
    int64_t extremum = is_maximum ? INT64_MIN : INT64_MAX;
    for (int64_t i = 0; i < count; i++)
        if (is_maximum ? values[i] > extremum : values[i] < extremum)
            extremum = values[i];
    return extremum;
}

static void execute_for(struct interpreter *interpreter, const struct op *op)
{
    const struct affine_map *lower_map = op_get_attr(op, "lowerBoundMap")->map;
    const int64_t *lower = evaluate_map(interpreter, op, "lowerBoundMap", 0);
    const int64_t *upper =
        evaluate_map(interpreter, op, "upperBoundMap", lower_map->dim_count + lower_map->symbol_count);
    interpreter_run_sequential_loop(
        interpreter, op, get_extremum(lower, lower_map->result_count, true),
        get_extremum(upper, op_get_attr(op, "upperBoundMap")->map->result_count, false),
        op_get_attr(op, "step")->integer, false);
}

static void execute_if(struct interpreter *interpreter, const struct op *op)
{
    const struct affine_map *set = op_get_attr(op, "condition")->map;
    const int64_t *constraints = evaluate_map(interpreter, op, "condition", 0);
    bool is_satisfied = true;
    for (uint32_t i = 0; i < set->result_count; i++)
        is_satisfied &= set->is_equality[i] ? constraints[i] == 0 : constraints[i] >= 0;
    if (op->regions[!is_satisfied].first)
        interpreter_yield_results(interpreter, &op->regions[!is_satisfied]);
}

/* One bound for each group of `values`. */
static int64_t *get_group_bounds(struct interpreter *interpreter, const struct op *op,
                                 const char *groups_name, const int64_t *values, bool is_maximum)
{
    uint32_t rank = op_get_body(op)->argument_count;
    int64_t *bounds = ARENA_ARRAY(&interpreter->job->scratch, int64_t, rank);
    for (uint32_t i = 0; i < rank; i++) {
        int64_t count = dense_get_integer(op_get_attr(op, groups_name), i);
        bounds[i] = get_extremum(values, count, is_maximum);
        values += count;
    }
    return bounds;
}

static void apply_reductions(struct interpreter *interpreter, const struct op *op, const struct op *yield)
{
    for (uint32_t i = 0; i < op->result_count; i++) {
        struct scalar *total = &interpreter_get_value(interpreter, op->results[i])->scalar;
        *total = apply_reduction(interpreter, op_get_attr(op, "reductions")->items[i]->integer,
                                 op->results[i]->type, *total, interpreter_get_scalar(interpreter, yield, i));
    }
}

static void execute_parallel(struct interpreter *interpreter, const struct op *op)
{
    const struct affine_map *lower_map = op_get_attr(op, "lowerBoundsMap")->map;
    const int64_t *lower = evaluate_map(interpreter, op, "lowerBoundsMap", 0);
    const int64_t *upper =
        evaluate_map(interpreter, op, "upperBoundsMap", lower_map->dim_count + lower_map->symbol_count);
    uint32_t rank = op_get_body(op)->argument_count;
    int64_t *steps = ARENA_ARRAY(&interpreter->job->scratch, int64_t, rank);
    for (uint32_t i = 0; i < rank; i++)
        steps[i] = op_get_attr(op, "steps")->items[i]->integer;
    for (uint32_t i = 0; i < op->result_count; i++)
        interpreter_set_scalar(interpreter, op->results[i],
                               get_reduction_identity(interpreter,
                                                      op_get_attr(op, "reductions")->items[i]->integer,
                                                      op->results[i]->type));
    struct iteration_space space = {rank, get_group_bounds(interpreter, op, "lowerBoundsGroups", lower, true),
                                    get_group_bounds(interpreter, op, "upperBoundsGroups", upper, false),
                                    steps};
    interpreter_run_parallel_loop(interpreter, op, space, apply_reductions);
}

static void execute_affine_load(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *buffer = interpreter_get_shaped(interpreter, op, 0);
    int64_t displacement = shaped_locate(interpreter, buffer, evaluate_map(interpreter, op, "map", 1));
    interpreter_set_value(interpreter, op->results[0], shaped_load_value(interpreter, buffer, displacement));
}

static void execute_affine_store(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *buffer = interpreter_get_shaped(interpreter, op, 1);
    int64_t displacement = shaped_locate(interpreter, buffer, evaluate_map(interpreter, op, "map", 2));
    shaped_store_value(interpreter, buffer, displacement, *interpreter_get_operand(interpreter, op, 0));
}

const struct op_handler affine_structure_handlers[] = {
    {"affine.for", .execute = execute_for},
    {"affine.if", .execute = execute_if},
    {"affine.parallel", .execute = execute_parallel},
    {"affine.load", .execute = execute_affine_load},
    {"affine.store", .execute = execute_affine_store},
    {"affine.prefetch", .execute = execute_nothing},
    {},
};
