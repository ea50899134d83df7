/* How the scf ops read, write and alias the buffers of their tensors. */
#include "core/dialects/scf/buffer_models.h"

#include "core/dialects/scf/scf.h"
#include "core/ir/buffer_model.h"

static const struct induction_range *get_for_range(struct job *job, const struct op *op)
{
    struct induction_range range = {fold_result_from_value(op_get_operand(op, SCF_FOR_STEP)),
                                    op->def->get_trip_count(op)};
    return arena_copy(&job->scratch, &range, sizeof range);
}

const struct buffer_model scf_for_buffer = {.get_induction_ranges = get_for_range};
const struct buffer_model scf_while_buffer = {};
const struct buffer_model scf_if_buffer = {};
const struct buffer_model scf_index_switch_buffer = {};
const struct buffer_model scf_execute_region_buffer = {};
const struct buffer_model scf_yield_buffer = {};
const struct buffer_model scf_condition_buffer = {};

static const struct induction_range *get_forall_ranges(struct job *job, const struct op *op)
{
    struct loop_bounds bounds = scf_get_loop_bounds(job, op);
    struct induction_range *ranges = ARENA_ARRAY(&job->scratch, struct induction_range, bounds.rank);
    for (uint32_t i = 0; i < bounds.rank; i++)
        ranges[i] = (struct induction_range){
            bounds.steps[i], loop_compute_trip_count(fold_result_get_constant(bounds.lower[i]),
                                                     fold_result_get_constant(bounds.upper[i]),
                                                     fold_result_get_constant(bounds.steps[i]))};
    return ranges;
}

const struct buffer_model scf_forall_buffer = {
    .shared_outputs = true,
    .get_induction_ranges = get_forall_ranges,
    .rejects_layout = layout_lacks_strides,
};

const struct buffer_model scf_in_parallel_buffer = {
    .closed_region = true,
};
