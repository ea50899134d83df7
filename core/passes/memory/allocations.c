#include "core/passes/memory/allocations.h"

#include "core/dialects/arith/arith.h"
#include "core/dialects/memref/memref.h"
#include "core/dialects/scf/scf.h"
#include "core/ir/data_layout.h"
#include "core/ir/effects.h"
#include "core/ir/region_branch.h"

bool allocation_is_replaceable(const struct op *op)
{
    if (!op_is(op, &memref_alloc_op) || op->results[0]->type->layout)
        return false;
    for (uint32_t i = 0; i < op->attr_count; i++)
        if (!str_equal_text(op->attrs[i].name, "alignment") &&
            !str_equal_text(op->attrs[i].name, OPERAND_SEGMENT_SIZES))
            return false;
    return true;
}

int64_t allocation_get_alignment(const struct op *allocation)
{
    const struct attr *alignment = op_get_attr(allocation, "alignment");
    return alignment ? alignment->integer : 0;
}

struct value *allocation_get_freed_in_block(const struct op *op)
{
    struct value *buffer = op_is(op, &memref_dealloc_op) ? op_get_operand(op, 0) : nullptr;
    return buffer && buffer->op && buffer->op->block == op->block ? buffer : nullptr;
}

static bool has_static_size(const struct op *allocation, int64_t max_bytes)
{
    int64_t bytes = data_layout_get_buffer_size(allocation->results[0]->type);
    return !allocation->operand_count && bytes != DYNAMIC && bytes <= max_bytes;
}

bool allocation_is_speculatable(const struct op *allocation)
{
    return has_static_size(allocation, MAX_SPECULATED_BYTES);
}

bool allocation_may_precede_exit(const struct op *allocation)
{
    return has_static_size(allocation, MAX_BYTES_BEFORE_EXIT);
}

bool op_is_sequential_loop(const struct op *op)
{
    return op_is_loop_like(op) && !op_has_trait(op, OP_PARALLEL | OP_ISOLATED) &&
           !op_runs_regions_asynchronously(op);
}

static bool has_invariant_operands(const struct op *op, const struct op *loop)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (op_contains(loop, block_get_parent_op(value_get_block(op_get_operand(op, i)))))
            return false;
    return true;
}

static enum int_predicate get_entry_predicate(const struct op *loop)
{
    return op_get_attr(loop, "unsignedCmp") ? CMP_ULT : CMP_SLT;
}

/* The loop's bounds, or an scf.if around it that compares them, prove that its body runs. */
static bool has_first_iteration(const struct op *loop)
{
    if (loop_runs_at_least_once(loop))
        return true;
    const struct op *guard = op_get_parent(loop);
    if (loop->def != &scf_for_op || !op_is(guard, &scf_if_op) || loop->block != op_get_body(guard))
        return false;
    const struct op *test = op_get_operand(guard, 0)->op;
    return op_is(test, &arith_cmpi_op) &&
           op_get_attr(test, "predicate")->integer == get_entry_predicate(loop) &&
           op_get_operand(test, 0) == op_get_operand(loop, SCF_FOR_LOWER) &&
           op_get_operand(test, 1) == op_get_operand(loop, SCF_FOR_UPPER);
}

bool allocation_can_hoist_from_loop(struct dependences *dependences, const struct op *allocation)
{
    const struct op *loop = op_get_parent(allocation);
    if (!op_is_sequential_loop(loop) || !has_invariant_operands(allocation, loop))
        return false;
    if (allocation_is_speculatable(allocation))
        return true;
    return allocation->block == op_get_body(loop) &&
           (loop->def == &scf_for_op || has_first_iteration(loop)) &&
           (allocation_may_precede_exit(allocation) ||
            dependence_always_reaches(dependences, allocation->block->first, allocation));
}

static struct op *build_guard(struct job *job, struct op *loop)
{
    assert(op_is(loop, &scf_for_op));
    uint32_t result_count = loop->result_count;
    const struct type **types = ARENA_ARRAY(&job->scratch, const struct type *, result_count);
    for (uint32_t i = 0; i < result_count; i++)
        types[i] = loop->results[i]->type;
    struct builder builder = builder_create_before(job, loop);
    struct value *condition =
        build_cmpi(&builder, get_entry_predicate(loop), op_get_operand(loop, SCF_FOR_LOWER),
                   op_get_operand(loop, SCF_FOR_UPPER));
    struct op *guard = build_scf_if(&builder, condition, types, result_count, result_count > 0);
    for (uint32_t i = 0; i < result_count; i++) {
        value_inherit_name(guard->results[i], loop->results[i]);
        value_replace_uses(loop->results[i], guard->results[i]);
    }
    op_insert(loop, op_get_body(guard), nullptr);
    builder = builder_create_at_end(&builder, op_get_body(guard));
    build_scf_yield(&builder, loop->results, result_count);
    if (result_count) {
        builder = builder_create_at_end(&builder, guard->regions[SCF_ELSE].first);
        build_scf_yield(&builder,
                        op_get_operand_values(job, loop, (struct range){SCF_FOR_FIRST_INIT, result_count}),
                        result_count);
    }
    return guard;
}

void allocation_guard_loop(struct dependences *dependences, const struct op *allocation)
{
    struct op *loop = op_get_parent(allocation);
    if (allocation_is_speculatable(allocation) || has_first_iteration(loop))
        return;
    struct op *guard = build_guard(dependences->job, loop);
    /* The guard has the loop's effects. This move adds it to the dependence index of its block. */
    if (guard->next)
        dependence_move_before(dependences, guard, guard->next);
}

void allocation_hoist_from_loop(struct dependences *dependences, struct op *allocation, struct op *free)
{
    struct op *loop = op_get_parent(allocation);
    allocation_guard_loop(dependences, allocation);
    dependence_move_before(dependences, allocation, loop);
    if (free && loop->next)
        dependence_move_before(dependences, free, loop->next);
    else if (free)
        op_insert_after(free, loop);
}
