/* The iteration spaces of scf's counted loops. */
#include "core/dialects/arith/integers.h"
#include "core/dialects/scf/scf.h"
#include "core/dialects/scf/simplify.h"

const char *const scf_forall_bound_names[SCF_GROUP_INITS] = {"staticLowerBound", "staticUpperBound",
                                                             "staticStep"};

static struct fold_result *get_bound_list(struct job *job, const struct op *loop, uint32_t group,
                                          uint32_t rank)
{
    uint32_t first = op_get_operand_group(loop, group).first;
    if (loop->def == &scf_forall_op)
        return op_get_fold_results(job, loop, op_get_attr(loop, scf_forall_bound_names[group]), first);
    struct fold_result *list = ARENA_ARRAY(&job->scratch, struct fold_result, rank);
    for (uint32_t i = 0; i < rank; i++)
        list[i] = fold_result_from_value(op_get_operand(loop, first + i));
    return list;
}

struct loop_bounds scf_get_loop_bounds(struct job *job, const struct op *loop)
{
    uint32_t rank =
        op_get_body(loop)->argument_count - (loop->def == &scf_parallel_op ? 0 : loop->result_count);
    return (struct loop_bounds){
        .rank = rank,
        .lower = get_bound_list(job, loop, SCF_GROUP_LOWER, rank),
        .upper = get_bound_list(job, loop, SCF_GROUP_UPPER, rank),
        .steps = get_bound_list(job, loop, SCF_GROUP_STEP, rank),
    };
}

/* Returns ceil(`distance` / `step`) for a positive `distance`, or DYNAMIC if `step` is 0 or it overflows. */
static int64_t count_iterations(uint64_t distance, uint64_t step)
{
    assert(distance > 0);
    if (!step)
        return DYNAMIC;
    uint64_t trip_count = (distance - 1) / step + 1;
    return trip_count <= INT64_MAX ? (int64_t)trip_count : DYNAMIC;
}

int64_t loop_compute_trip_count(int64_t lower, int64_t upper, int64_t step)
{
    if (lower == DYNAMIC || upper == DYNAMIC)
        return DYNAMIC;
    if (upper <= lower)
        return 0;
    return step > 0 ? count_iterations((uint64_t)upper - (uint64_t)lower, (uint64_t)step) : DYNAMIC;
}

static int64_t get_dimension_trip_count(struct fold_result lower, struct fold_result upper,
                                        struct fold_result step)
{
    return fold_result_equal(lower, upper)
               ? 0
               : loop_compute_trip_count(fold_result_get_constant(lower), fold_result_get_constant(upper),
                                         fold_result_get_constant(step));
}

int64_t scf_for_get_trip_count(const struct op *op)
{
    const struct value *from = op_get_operand(op, SCF_FOR_LOWER), *to = op_get_operand(op, SCF_FOR_UPPER);
    uint32_t width = from->type->width;
    int64_t lower, upper, step = 0;
    if (from == to)
        return 0;
    if (!width || !value_get_constant_int(from, &lower) || !value_get_constant_int(to, &upper))
        return DYNAMIC;
    bool is_unsigned = op_get_attr(op, "unsignedCmp");
    if (!int_compare(is_unsigned ? CMP_ULT : CMP_SLT, width, lower, upper))
        return 0;
    if (!value_get_constant_int(op_get_operand(op, SCF_FOR_STEP), &step) ||
        (!is_unsigned && int_sign_extend(step, width) < 0))
        return DYNAMIC;
    return count_iterations(int_zero_extend((int64_t)((uint64_t)upper - (uint64_t)lower), width),
                            int_zero_extend(step, width));
}

int64_t scf_forall_get_trip_count(const struct op *op)
{
    const struct attr *static_bounds[SCF_GROUP_INITS];
    uint32_t next_operand[SCF_GROUP_INITS];
    for (uint32_t group = 0; group < SCF_GROUP_INITS; group++) {
        static_bounds[group] = op_get_attr(op, scf_forall_bound_names[group]);
        next_operand[group] = op_get_operand_group(op, group).first;
    }
    int64_t trip_count = 1;
    for (uint32_t i = 0; i < static_bounds[SCF_GROUP_LOWER]->count; i++) {
        struct fold_result bounds[SCF_GROUP_INITS];
        for (uint32_t group = 0; group < SCF_GROUP_INITS; group++)
            bounds[group] = static_bounds[group]->ints[i] == DYNAMIC
                                ? fold_result_from_value(op_get_operand(op, next_operand[group]++))
                                : fold_result_from_constant(static_bounds[group]->ints[i]);
        trip_count =
            dynamic_mul(trip_count, get_dimension_trip_count(bounds[SCF_GROUP_LOWER], bounds[SCF_GROUP_UPPER],
                                                             bounds[SCF_GROUP_STEP]));
    }
    return trip_count;
}

int64_t scf_parallel_get_trip_count(const struct op *op)
{
    uint32_t rank = op_get_body(op)->argument_count;
    int64_t trip_count = 1;
    for (uint32_t i = 0; i < rank; i++)
        trip_count = dynamic_mul(
            trip_count, get_dimension_trip_count(fold_result_from_value(op_get_operand(op, i)),
                                                 fold_result_from_value(op_get_operand(op, rank + i)),
                                                 fold_result_from_value(op_get_operand(op, 2 * rank + i))));
    return trip_count;
}
