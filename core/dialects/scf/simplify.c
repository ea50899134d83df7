/* The canonicalizations of the individual scf ops, based on trip counts and known conditions. */
#include "core/dialects/scf/simplify.h"

#include "core/dialects/arith/fold.h"
#include "core/dialects/scf/forwarding.h"
#include "core/dialects/scf/scf.h"
#include "core/dialects/tensor/tensor.h"
#include "core/ir/buffer_model.h"

static bool is_defined_in(const struct value *value, const struct op *op)
{
    return block_get_parent_op(value_get_block(value)) == op;
}

/* Replaces a loop with an empty body and a positive trip count by the outer values that it yields. */
static bool replace_empty_loop(struct rewriter *rewriter, struct op *op)
{
    struct block *body = op_get_body(op);
    if (body->first != body->last)
        return false;
    for (uint32_t i = 0; i < op->result_count; i++)
        if (is_defined_in(loop_get_tied_yield(op, i)->value, op))
            return false;
    return replace_with_block(rewriter, op, body, nullptr);
}

/* The index of the iter_arg that the body yields at `index`, or UINT32_MAX. */
static uint32_t get_yielded_iter_arg_index(const struct op *op, uint32_t index)
{
    const struct value *yielded = loop_get_tied_yield(op, index)->value;
    return yielded->block == op_get_body(op) && yielded->index ? yielded->index - 1 : UINT32_MAX;
}

/* Replaces each result of a cycle of memref iter_args by the init that it holds after `trip_count`
 * iterations. */
static bool forward_rotated_inits(struct rewriter *rewriter, struct op *op, int64_t trip_count)
{
    constexpr uint32_t MAX_CYCLE_LENGTH = 64;
    bool changed = false;
    for (uint32_t i = 0; i < op->result_count; i++) {
        if (!type_is_memref(op->results[i]->type) || !op->results[i]->first_use)
            continue;
        uint32_t cycle[MAX_CYCLE_LENGTH], length = 0, index = i;
        do {
            cycle[length++] = index;
            index = get_yielded_iter_arg_index(op, index);
        } while (index != i && index != UINT32_MAX && length < MAX_CYCLE_LENGTH);
        if (index != i)
            continue;
        rewriter_replace_uses(rewriter, op->results[i],
                              loop_get_tied_init(op, cycle[trip_count % length])->value);
        changed = true;
    }
    return changed;
}

bool simplify_scf_for(struct rewriter *rewriter, struct op *op)
{
    int64_t trip_count = scf_for_get_trip_count(op);
    if (trip_count == 0)
        return replace_with_inits(rewriter, op);
    if (trip_count == 1)
        return replace_with_iteration(rewriter, op, op_get_operand(op, SCF_FOR_LOWER));
    if (trip_count == DYNAMIC)
        return simplify_forwarding(rewriter, op);
    return replace_empty_loop(rewriter, op) || simplify_forwarding(rewriter, op) ||
           forward_rotated_inits(rewriter, op, trip_count);
}

static bool replace_with_bool(struct rewriter *rewriter, struct value *value, bool constant)
{
    if (!value->first_use)
        return false;
    rewriter_replace_uses(rewriter, value, build_bool_constant(&rewriter->builder, constant));
    return true;
}

bool simplify_scf_while(struct rewriter *rewriter, struct op *op)
{
    struct block *before = op->regions[SCF_BEFORE].first, *after = op->regions[SCF_AFTER].first;
    struct value *condition = op_get_operand(before->last, 0);
    int64_t constant;
    if (value_get_constant_int(condition, &constant) && !constant)
        return replace_with_block(
            rewriter, op, before,
            op_get_operand_values(rewriter->builder.job, op, (struct range){0, op->operand_count}));
    bool changed = false;
    for (uint32_t i = 0; i < op->result_count; i++) {
        if (op_get_operand(before->last, i + 1) == condition) {
            changed |= replace_with_bool(rewriter, after->arguments[i], true);
            changed |= replace_with_bool(rewriter, op->results[i], false);
        }
    }
    return simplify_forwarding(rewriter, op) || changed;
}

/* ---- scf.if */

/* The condition is a constant, or an scf.if around this one has tested it already. */
static bool condition_is_known(const struct op *op, int64_t *constant)
{
    const struct value *condition = op_get_operand(op, 0);
    const struct block *defining_scope = value_get_block(condition);
    for (const struct op *inner = op; inner && inner->block != defining_scope; inner = op_get_parent(inner)) {
        const struct op *outer = op_get_parent(inner);
        if (op_is(outer, &scf_if_op) && op_get_operand(outer, 0) == condition) {
            *constant = region_get_index(inner->block->region) == SCF_THEN;
            return true;
        }
    }
    return value_get_constant_int(condition, constant);
}

static bool swap_negated_branches(struct rewriter *rewriter, struct op *op)
{
    struct value *positive = get_negated_condition(op_get_operand(op, 0));
    struct block *then_block = op->regions[SCF_THEN].first, *else_block = op->regions[SCF_ELSE].first;
    if (!positive || !else_block)
        return false;
    block_insert(then_block, &op->regions[SCF_ELSE], nullptr);
    block_insert(else_block, &op->regions[SCF_THEN], nullptr);
    rewriter_set_operand(rewriter, &op->operands[0], positive);
    return true;
}

/* Replaces each result for which both regions yield an outer value by an arith.select. */
static bool select_outer_results(struct rewriter *rewriter, struct op *op)
{
    bool changed = false;
    for (uint32_t i = 0; i < op->result_count; i++) {
        struct value *if_true = op_get_operand(op->regions[SCF_THEN].first->last, i);
        struct value *if_false = op_get_operand(op->regions[SCF_ELSE].first->last, i);
        if (!op->results[i]->first_use || is_defined_in(if_true, op) || is_defined_in(if_false, op))
            continue;
        struct value *selected = build_select(&rewriter->builder, op_get_operand(op, 0), if_true, if_false);
        value_inherit_name(selected, op->results[i]);
        rewriter_replace_uses(rewriter, op->results[i], selected);
        changed = true;
    }
    return changed;
}

bool simplify_scf_if(struct rewriter *rewriter, struct op *op)
{
    int64_t constant;
    if (condition_is_known(op, &constant))
        return replace_with_block(rewriter, op, op->regions[constant ? SCF_THEN : SCF_ELSE].first, nullptr);
    bool changed = select_outer_results(rewriter, op);
    return simplify_forwarding(rewriter, op) || erase_empty_else(rewriter, op) ||
           swap_negated_branches(rewriter, op) || changed;
}

bool simplify_scf_index_switch(struct rewriter *rewriter, struct op *op)
{
    int64_t constant;
    if (!value_get_constant_int(op_get_operand(op, 0), &constant))
        return simplify_forwarding(rewriter, op);
    const struct attr *cases = op_get_attr(op, "cases");
    uint32_t taken = SCF_SWITCH_DEFAULT;
    for (uint32_t i = 0; i < cases->count; i++)
        if (cases->ints[i] == constant)
            taken = SCF_SWITCH_FIRST_CASE + i;
    return replace_with_block(rewriter, op, op->regions[taken].first, nullptr);
}

bool simplify_scf_execute_region(struct rewriter *rewriter, struct op *op)
{
    struct block *entry = op_get_body(op);
    if (!entry->next && entry->last->def == &scf_yield_op && !op_get_attr(op, "no_inline"))
        return replace_with_block(rewriter, op, entry, nullptr);
    return simplify_forwarding(rewriter, op);
}

/* ---- Parallel loops */

static bool writes_only_slices(const struct op *forall)
{
    FOR_EACH_OP (write, scf_forall_get_in_parallel_block(forall))
        if (write->def != &tensor_parallel_insert_slice_op)
            return false;
    return true;
}

/* Returns the index of the shared output into which `write` inserts. */
static uint32_t get_written_output_index(const struct op *forall, const struct op *write)
{
    return op_get_operand(write, 1)->index - loop_get_tied_iter_arg(forall, 0)->index;
}

static bool inline_forall(struct rewriter *rewriter, struct op *op)
{
    struct builder *builder = &rewriter->builder;
    struct job *job = builder->job;
    struct loop_bounds bounds = scf_get_loop_bounds(job, op);
    struct value **arguments = ARENA_ARRAY(&job->scratch, struct value *, bounds.rank + op->result_count);
    struct value **outputs = arguments + bounds.rank;
    for (uint32_t i = 0; i < bounds.rank; i++)
        arguments[i] = build_index_value(builder, bounds.lower[i]);
    for (uint32_t i = 0; i < op->result_count; i++)
        outputs[i] = loop_get_tied_init(op, i)->value;
    index_vec targets = {};
    FOR_EACH_OP (write, scf_forall_get_in_parallel_block(op))
        VEC_PUSH(&job->scratch, &targets, get_written_output_index(op, write));
    inline_block(rewriter, op, op_get_body(op), arguments);
    struct op *write = scf_forall_get_in_parallel_block(op)->first;
    for (uint32_t i = 0; i < targets.count; i++, write = write->next) {
        struct value **output = &outputs[targets.items[i]];
        struct slice slice = op_get_slice(job, write);
        struct builder at_write = *builder;
        at_write.location = write->location;
        *output = tensor_build_insert_slice(&at_write, op_get_operand(write, 0), *output, &slice);
    }
    return rewriter_replace_all(rewriter, op, outputs);
}

/* Replaces each shared output that is never written, or whose result is unused, by its init. */
static bool erase_unused_outputs(struct rewriter *rewriter, struct op *op)
{
    struct job *job = rewriter->builder.job;
    struct block *body = op_get_body(op);
    uint32_t count = op->result_count, kept_count = 0;
    bool *written = ARENA_ARRAY(&job->scratch, bool, count);
    FOR_EACH_OP_SAFE (write, scf_forall_get_in_parallel_block(op)) {
        uint32_t output = get_written_output_index(op, write);
        if (!op->results[output]->first_use) {
            rewriter_erase(rewriter, write);
        } else if (!written[output]) {
            written[output] = true;
            kept_count++;
        }
    }
    if (kept_count == count)
        return false;
    /* Operands, arguments and results all end with the outputs, so they can share the end of one mask. */
    uint32_t length = op->operand_count + body->argument_count;
    bool *end = ARENA_ARRAY(&job->scratch, bool, length) + length, *erased = end - count;
    for (uint32_t i = 0; i < count; i++) {
        if (written[i])
            continue;
        erased[i] = true;
        struct value *init = loop_get_tied_init(op, i)->value;
        rewriter_replace_uses(rewriter, loop_get_tied_iter_arg(op, i), init);
        rewriter_replace_uses(rewriter, op->results[i], init);
    }
    erase_operands_and_notify(rewriter, op, end - op->operand_count);
    block_erase_arguments(body, end - body->argument_count);
    op_erase_results(op, erased);
    return true;
}

static bool make_bounds_static(struct rewriter *rewriter, struct op *op)
{
    struct job *job = rewriter->builder.job;
    struct loop_bounds bounds = scf_get_loop_bounds(job, op);
    struct fold_result *lists[] = {bounds.lower, bounds.upper, bounds.steps};
    uint32_t operand_count = op->operand_count;
    for (uint32_t group = 0; group < COUNT_OF(lists); group++) {
        bool changed = false;
        for (struct fold_result *bound = lists[group]; bound < lists[group] + bounds.rank; bound++) {
            if (bound->value && fold_result_get_constant(*bound) != DYNAMIC) {
                rewriter_add_to_worklist(rewriter, bound->value->op);
                *bound = fold_result_from_constant(fold_result_get_constant(*bound));
                changed = true;
            }
        }
        if (!changed)
            continue;
        value_vec dynamic = {};
        op_set_attr(job, op, scf_forall_bound_names[group],
                    fold_results_split(job, lists[group], bounds.rank, &dynamic));
        op_set_operand_group(job, op, group, dynamic.items, dynamic.count);
    }
    return op->operand_count != operand_count;
}

/* An induction variable with one value is its lower bound. */
static bool replace_constant_induction_variables(struct rewriter *rewriter, struct op *op)
{
    struct job *job = rewriter->builder.job;
    struct loop_bounds bounds = scf_get_loop_bounds(job, op);
    const struct induction_range *ranges = op->def->buffer->get_induction_ranges(job, op);
    bool changed = false;
    for (uint32_t i = 0; i < bounds.rank; i++) {
        struct value *variable = op_get_body(op)->arguments[i];
        if (ranges[i].trip_count != 1 || !variable->first_use)
            continue;
        rewriter_replace_uses(rewriter, variable, build_index_value(&rewriter->builder, bounds.lower[i]));
        changed = true;
    }
    return changed;
}

bool simplify_scf_forall(struct rewriter *rewriter, struct op *op)
{
    int64_t trip_count = scf_forall_get_trip_count(op);
    if (trip_count == 0)
        return replace_with_inits(rewriter, op);
    bool changed = make_bounds_static(rewriter, op);
    changed |= replace_constant_induction_variables(rewriter, op);
    if (!writes_only_slices(op))
        return changed;
    /* The "mapping" attribute assigns the body to a device, so a mapped loop is not inlined. */
    const struct attr *mapping = op_get_attr(op, "mapping");
    if (trip_count == 1 && !(mapping && mapping->count))
        return inline_forall(rewriter, op);
    return erase_unused_outputs(rewriter, op) || changed;
}

static bool inline_parallel(struct rewriter *rewriter, struct op *op)
{
    struct job *job = rewriter->builder.job;
    const struct op *reduce = op_get_body(op)->last;
    inline_block(rewriter, op, op_get_body(op),
                 op_get_operand_values(job, op, op_get_operand_group(op, SCF_GROUP_LOWER)));
    struct value **results = op_get_operand_values(job, op, op_get_operand_group(op, SCF_GROUP_INITS));
    for (uint32_t i = 0; i < op->result_count; i++) {
        struct block *reduction = reduce->regions[i].first;
        inline_block(rewriter, op, reduction, (struct value *[]){results[i], op_get_operand(reduce, i)});
        results[i] = op_get_operand(reduction->last, 0);
    }
    return rewriter_replace_all(rewriter, op, results);
}

bool simplify_scf_parallel(struct rewriter *rewriter, struct op *op)
{
    int64_t trip_count = scf_parallel_get_trip_count(op);
    if (trip_count == 0)
        return replace_with_inits(rewriter, op);
    return trip_count == 1 && !op_get_attr(op, "mapping") && inline_parallel(rewriter, op);
}
