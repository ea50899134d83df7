#include "core/dialects/scf/verify.h"

#include "core/dialects/scf/scf.h"
#include "core/dialects/tensor/tensor.h"
#include "core/text/text.h"

bool verify_no_region_arguments(struct job *job, const struct op *op)
{
    for (uint32_t i = 0; i < op->region_count; i++)
        if (op->regions[i].first && op->regions[i].first->argument_count)
            return op_error(job, op, "region #%u should have no arguments, but has %u", i,
                            op->regions[i].first->argument_count);
    return true;
}

bool verify_then_else(struct job *job, const struct op *op)
{
    if (op->result_count && !op->regions[SCF_ELSE].first)
        return op_error(job, op, "must have an else block if defining values: it has %u results",
                        op->result_count);
    return verify_no_region_arguments(job, op);
}

bool verify_loop_arguments(struct job *job, const struct op *loop, const struct type *type, uint32_t rank,
                           uint32_t iter_arg_count)
{
    const struct block *body = op_get_body(loop);
    if (body->argument_count != rank + iter_arg_count)
        return op_error(job, loop, "expects %u region arguments, but found %u", rank + iter_arg_count,
                        body->argument_count);
    for (uint32_t i = 0; i < rank; i++)
        if (body->arguments[i]->type != type)
            return op_error(
                job, loop,
                "expects induction variable #%u to have the type of the bounds, '%s', but got '%s'", i,
                type_to_text(job, type), type_to_text(job, body->arguments[i]->type));
    return true;
}

bool verify_types_match_results(struct job *job, const struct op *op, struct range operands,
                                const struct op *loop)
{
    if (operands.count != loop->result_count)
        return op_error(job, op, "has %u values for the loop's %u results", operands.count,
                        loop->result_count);
    for (uint32_t i = 0; i < operands.count; i++)
        if (op_get_operand(op, operands.first + i)->type != loop->results[i]->type)
            return op_error(job, op,
                            "operand #%u must have the type of the loop's result #%u, '%s', but got '%s'",
                            operands.first + i, i, type_to_text(job, loop->results[i]->type),
                            type_to_text(job, op_get_operand(op, operands.first + i)->type));
    return true;
}

bool verify_scf_for(struct job *job, const struct op *op)
{
    return verify_types_match_results(job, op, op_get_operand_group(op, SCF_GROUP_INITS), op) &&
           verify_loop_arguments(job, op, op_get_operand(op, SCF_FOR_LOWER)->type, 1, op->result_count);
}

bool verify_scf_index_switch(struct job *job, const struct op *op)
{
    const struct attr *cases = op_get_attr(op, "cases");
    if (cases->count != op->region_count - 1)
        return op_error(job, op, "has %u case regions but %u case values", op->region_count - 1,
                        cases->count);
    struct map seen = {};
    for (uint32_t i = 0; i < cases->count; i++) {
        if (map_get(&seen, (uint64_t)cases->ints[i]))
            return op_error(job, op, "has duplicate case value: %lld", (long long)cases->ints[i]);
        map_put(&job->scratch, &seen, (uint64_t)cases->ints[i], op);
    }
    return verify_no_region_arguments(job, op);
}

static bool verify_forall_bounds(struct job *job, const struct op *op, uint32_t group, uint32_t rank)
{
    const struct attr *static_bounds = op_get_attr(op, scf_forall_bound_names[group]);
    uint32_t dynamic = 0;
    for (uint32_t i = 0; i < static_bounds->count; i++)
        dynamic += static_bounds->ints[i] == DYNAMIC;
    if (static_bounds->count != rank || dynamic != op_get_operand_group(op, group).count)
        return op_error(job, op,
                        "expects '%s' to have %u entries, and an operand for each dynamic one, but got %u "
                        "entries, of which %u are dynamic, and %u operands",
                        scf_forall_bound_names[group], rank, static_bounds->count, dynamic,
                        op_get_operand_group(op, group).count);
    return true;
}

static bool verify_parallel_writes(struct job *job, const struct op *forall, uint32_t rank)
{
    FOR_EACH_OP (write, scf_forall_get_in_parallel_block(forall)) {
        /* Without results, the custom assembly format elides the terminator. */
        if (op_has_trait(write, OP_UNREGISTERED) && forall->result_count)
            continue;
        if (write->def != &tensor_parallel_insert_slice_op)
            return op_error(
                job, write,
                "is not allowed in 'scf.forall.in_parallel'; expected 'tensor.parallel_insert_slice'");
        const struct value *destination = op_get_operand(write, 1);
        if (destination->block != op_get_body(forall) || destination->index < rank)
            return op_error(job, write,
                            "may only insert into an output block argument: its destination of type '%s' is "
                            "not one of the %u shared outputs",
                            type_to_text(job, destination->type), forall->result_count);
    }
    return true;
}

bool verify_scf_forall(struct job *job, const struct op *op)
{
    uint32_t rank = op_get_attr(op, scf_forall_bound_names[SCF_GROUP_LOWER])->count;
    for (uint32_t group = 0; group < SCF_GROUP_INITS; group++)
        if (!verify_forall_bounds(job, op, group, rank))
            return false;
    if (!verify_types_match_results(job, op, op_get_operand_group(op, SCF_GROUP_INITS), op) ||
        !verify_loop_arguments(job, op, type_get_index(job), rank, op->result_count))
        return false;
    for (uint32_t i = 0; i < op->result_count; i++)
        if (loop_get_tied_iter_arg(op, i)->type != op->results[i]->type)
            return op_error(
                job, op,
                "type mismatch between output #%u and its block argument: expected '%s', but got '%s'", i,
                type_to_text(job, op->results[i]->type),
                type_to_text(job, loop_get_tied_iter_arg(op, i)->type));
    return verify_parallel_writes(job, op, rank);
}

/* Returns whether `op` has a constant step <= 0, and stores the first such step in `*step`. */
static bool find_non_positive_step(const struct op *op, int64_t *step)
{
    struct range steps = op_get_operand_group(op, SCF_GROUP_STEP);
    for (uint32_t i = 0; i < steps.count; i++)
        if (value_get_constant_int(op_get_operand(op, steps.first + i), step) && *step <= 0)
            return true;
    return false;
}

void scf_erase_undefined_loops(struct job *job, struct op *root)
{
    if (!job_may_contain_op(job, &scf_parallel_op))
        return;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    op_vec ops = op_collect_pre_order(job, root);
    for (uint32_t i = 0; i < ops.count; i++) {
        struct op *op = VEC_FORWARD(&ops, i);
        int64_t step;
        if (!op->erased && op_is(op, &scf_parallel_op) && find_non_positive_step(op, &step))
            op_replace(op, op_get_operand_values(job, op, op_get_operand_group(op, SCF_GROUP_INITS)));
    }
    arena_release(&job->scratch, mark);
}

bool verify_scf_parallel(struct job *job, const struct op *op)
{
    struct range steps = op_get_operand_group(op, SCF_GROUP_STEP);
    if (!steps.count || op_get_operand_group(op, SCF_GROUP_LOWER).count != steps.count ||
        op_get_operand_group(op, SCF_GROUP_UPPER).count != steps.count)
        return op_error(
            job, op,
            "needs as many lower bounds, upper bounds and steps, and at least one, but got %u, %u and %u",
            op_get_operand_group(op, SCF_GROUP_LOWER).count, op_get_operand_group(op, SCF_GROUP_UPPER).count,
            steps.count);
    int64_t step;
    if (find_non_positive_step(op, &step))
        return op_error(job, op, "constant step operand must be positive, but got %lld", (long long)step);
    const struct op *reduce = op_get_body(op)->last;
    return verify_loop_arguments(job, op, type_get_index(job), steps.count, 0) &&
           verify_types_match_results(job, op, op_get_operand_group(op, SCF_GROUP_INITS), op) &&
           verify_types_match_results(job, reduce, (struct range){0, reduce->operand_count}, op);
}

bool verify_scf_reduce(struct job *job, const struct op *op)
{
    if (op->region_count != op->operand_count)
        return op_error(job, op,
                        "expects a reduction region for each operand, but got %u regions for %u operands",
                        op->region_count, op->operand_count);
    for (uint32_t i = 0; i < op->region_count; i++) {
        const struct block *block = op->regions[i].first;
        const struct type *type = op_get_operand(op, i)->type;
        if (block->argument_count != 2 || block->arguments[0]->type != type ||
            block->arguments[1]->type != type || op_get_operand(block->last, 0)->type != type)
            return op_error(job, op,
                            "expects reduction #%u to take two values of its operand's type and "
                            "return one: expected two arguments and a result of type '%s', but got %u "
                            "arguments and a result of type '%s'",
                            i, type_to_text(job, type), block->argument_count,
                            type_to_text(job, op_get_operand(block->last, 0)->type));
    }
    return true;
}
