/* The scf and cf dialects, and the few ops of shape, ub and builtin. */
#include "core/interpreter/heap.h"
#include "core/interpreter/races.h"
#include "core/interpreter/structural.h"
#include "core/ir/dense.h"
#include "core/text/text.h"

#include <inttypes.h>

static uint64_t compute_trip_count(struct interpreter *interpreter, int64_t lower, int64_t upper,
                                   int64_t step, bool is_unsigned)
{
    if (is_unsigned ? (uint64_t)lower >= (uint64_t)upper : lower >= upper)
        return 0;
    if (is_unsigned ? !step : step <= 0)
        interpreter_raise_violation(interpreter, VIOLATION_UNDEFINED_BEHAVIOR,
                                    "the loop's step %" PRId64 " is not positive", step);
    return ((uint64_t)upper - (uint64_t)lower - 1) / (uint64_t)step + 1;
}

static int64_t get_induction_value(int64_t lower, int64_t step, uint64_t iteration)
{
    return (int64_t)((uint64_t)lower + iteration * (uint64_t)step);
}

void interpreter_run_sequential_loop(struct interpreter *interpreter, const struct op *op, int64_t lower,
                                     int64_t upper, int64_t step, bool is_unsigned)
{
    const struct block *body = op_get_body(op);
    uint64_t trip_count = compute_trip_count(interpreter, lower, upper, step, is_unsigned);
    const struct op *source = op;
    for (uint64_t i = 0; i < trip_count; i++) {
        interpreter_forward_operands(interpreter, source,
                                     op_get_operands_from(source, source->operand_count - op->result_count),
                                     body->arguments + 1);
        interpreter_set_index(interpreter, body->arguments[0], get_induction_value(lower, step, i));
        source = interpreter_run_region(interpreter, &op->regions[0]);
    }
    interpreter_forward_operands(interpreter, source,
                                 op_get_operands_from(source, source->operand_count - op->result_count),
                                 op->results);
}

void interpreter_run_parallel_loop(struct interpreter *interpreter, const struct op *op,
                                   struct iteration_space space,
                                   void (*combine)(struct interpreter *interpreter, const struct op *op,
                                                   const struct op *terminator))
{
    int64_t *trip_counts = ARENA_ARRAY(&interpreter->job->scratch, int64_t, 2 * (size_t)space.rank);
    int64_t *iteration = trip_counts + space.rank;
    for (uint32_t i = 0; i < space.rank; i++) {
        uint64_t trip_count =
            compute_trip_count(interpreter, space.lower[i], space.upper[i], space.steps[i], false);
        if (!trip_count)
            return;
        trip_counts[i] = trip_count > INT64_MAX ? INT64_MAX : (int64_t)trip_count;
    }
    struct task_group tasks = races_begin_tasks(interpreter);
    do {
        races_begin_iteration(interpreter, &tasks);
        for (uint32_t i = 0; i < space.rank; i++)
            interpreter_set_index(
                interpreter, op_get_body(op)->arguments[i],
                get_induction_value(space.lower[i], space.steps[i], (uint64_t)iteration[i]));
        uint64_t scope = heap_enter_scope(interpreter);
        const struct op *terminator = interpreter_run_region(interpreter, &op->regions[0]);
        struct arena_mark mark = arena_get_mark(&interpreter->job->scratch);
        combine(interpreter, op, terminator);
        arena_release(&interpreter->job->scratch, mark);
        interpreter->current_op = op;
        heap_exit_scope(interpreter, scope, op);
    } while (advance_indices(iteration, trip_counts, space.rank));
    races_join_iterations(interpreter, &tasks);
}

void execute_single_region(struct interpreter *interpreter, const struct op *op)
{
    interpreter_yield_results(interpreter, &op->regions[0]);
}

/* ---- scf */

static void execute_for(struct interpreter *interpreter, const struct op *op)
{
    int64_t *bounds = interpreter_get_indices(interpreter, op, 0, 3);
    bool is_unsigned = op_get_attr(op, "unsignedCmp");
    for (int i = 0; is_unsigned && i < 3; i++)
        bounds[i] = (int64_t)truncate_bits((uint64_t)bounds[i], op_get_operand(op, 0)->type->width);
    interpreter_run_sequential_loop(interpreter, op, bounds[0], bounds[1], bounds[2], is_unsigned);
}

static void execute_while(struct interpreter *interpreter, const struct op *op)
{
    for (const struct op *source = op;; source = interpreter_run_region(interpreter, &op->regions[1])) {
        interpreter_forward_operands(interpreter, source, op_get_operands_from(source, 0),
                                     op_get_body(op)->arguments);
        const struct op *condition = interpreter->current_op =
            interpreter_run_region(interpreter, &op->regions[0]);
        bool continues = interpreter_get_condition(interpreter, condition);
        interpreter->current_op = op;
        interpreter_forward_operands(interpreter, condition, op_get_operands_from(condition, 1),
                                     continues ? op->regions[1].first->arguments : op->results);
        if (!continues)
            return;
    }
}

static void execute_if(struct interpreter *interpreter, const struct op *op)
{
    const struct region *region = &op->regions[!interpreter_get_condition(interpreter, op)];
    if (region->first)
        interpreter_yield_results(interpreter, region);
}

static int64_t get_selector(struct interpreter *interpreter, const struct op *op)
{
    struct scalar selector = interpreter_get_scalar(interpreter, op, 0);
    interpreter_require_defined(interpreter, selector, "a branch condition");
    return (int64_t)selector.bits;
}

static void execute_index_switch(struct interpreter *interpreter, const struct op *op)
{
    const struct attr *cases = op_get_attr(op, "cases");
    int64_t selector = get_selector(interpreter, op);
    uint32_t region = cases->count;
    while (region && cases->ints[region - 1] != selector)
        region--;
    interpreter_yield_results(interpreter, &op->regions[region]);
}

static void insert_parallel_slices(struct interpreter *interpreter, const struct op *op,
                                   const struct op *terminator)
{
    const struct block *body = op_get_body(op);
    uint32_t rank = body->argument_count - op->result_count;
    FOR_EACH_OP (insertion, op_get_body(terminator)) {
        interpreter->current_op = insertion;
        if (strcmp(insertion->def->name, "tensor.parallel_insert_slice") != 0 ||
            op_get_operand(insertion, 1)->block != body)
            interpreter_raise_unsupported(interpreter, "cannot execute '%s' as a parallel write",
                                          insertion->def->name);
        const struct value *result = op->results[op_get_operand(insertion, 1)->index - rank];
        shaped_insert_slice(interpreter, insertion, interpreter_get_value(interpreter, result)->shaped);
    }
}

/* Each iteration reads the initial value of a shared output. Overlapping parallel writes are a race. */
static void execute_forall(struct interpreter *interpreter, const struct op *op)
{
    const struct block *body = op_get_body(op);
    uint32_t next_operand = 0;
    struct iteration_space space = {.rank = body->argument_count - op->result_count};
    space.lower = interpreter_get_mixed_indices(interpreter, op, "staticLowerBound", &next_operand);
    space.upper = interpreter_get_mixed_indices(interpreter, op, "staticUpperBound", &next_operand);
    space.steps = interpreter_get_mixed_indices(interpreter, op, "staticStep", &next_operand);
    for (uint32_t i = 0; i < op->result_count; i++) {
        struct shaped *initial = interpreter_get_shaped(interpreter, op, next_operand + i);
        struct shaped *result = shaped_clone(interpreter, STORAGE_VALUE, initial);
        races_create_history(interpreter, result->storage);
        shaped_inherit_buffer(result, initial);
        interpreter_set_shaped(interpreter, op->results[i], result);
        interpreter_set_shaped(interpreter, body->arguments[space.rank + i], shaped_retain(initial));
    }
    interpreter_run_parallel_loop(interpreter, op, space, insert_parallel_slices);
    for (uint32_t i = 0; i < op->result_count; i++) {
        races_release_history(interpreter,
                              interpreter_get_value(interpreter, op->results[i])->shaped->storage);
        interpreter_set_value(interpreter, body->arguments[space.rank + i], (struct runtime_value){});
    }
}

static void apply_reduction_regions(struct interpreter *interpreter, const struct op *op,
                                    const struct op *reduce)
{
    interpreter->races->reduction_depth++;
    for (uint32_t i = 0; i < op->result_count; i++) {
        struct value *const *arguments = reduce->regions[i].first->arguments;
        interpreter_set_value(interpreter, arguments[0],
                              runtime_value_retain(interpreter_get_value(interpreter, op->results[i])));
        interpreter_set_value(interpreter, arguments[1],
                              runtime_value_retain(interpreter_get_operand(interpreter, reduce, i)));
        interpreter_forward_operands(interpreter, interpreter_run_region(interpreter, &reduce->regions[i]),
                                     (struct range){0, 1}, op->results + i);
    }
    interpreter->races->reduction_depth--;
}

static void execute_parallel(struct interpreter *interpreter, const struct op *op)
{
    uint32_t rank = op_get_body(op)->argument_count;
    const int64_t *bounds = interpreter_get_indices(interpreter, op, 0, 3 * rank);
    interpreter_forward_operands(interpreter, op, op_get_operands_from(op, 3 * rank), op->results);
    interpreter_run_parallel_loop(
        interpreter, op, (struct iteration_space){rank, bounds, bounds + rank, bounds + 2 * (size_t)rank},
        apply_reduction_regions);
}

const struct op_handler scf_handlers[] = {
    {"scf.for", .execute = execute_for},
    {"scf.if", .execute = execute_if},
    {"scf.while", .execute = execute_while},
    {"scf.index_switch", .execute = execute_index_switch},
    {"scf.execute_region", .execute = execute_single_region},
    {"scf.forall", .execute = execute_forall},
    {"scf.parallel", .execute = execute_parallel},
    {},
};

/* ---- cf */

static void take_branch(struct interpreter *interpreter, const struct op *op, uint32_t successor)
{
    interpreter->next_block = op_get_successor(op, successor);
    interpreter_forward_operands(interpreter, op, op->def->branch->get_operands(op, successor),
                                 interpreter->next_block->arguments);
}

static void execute_br(struct interpreter *interpreter, const struct op *op)
{
    take_branch(interpreter, op, 0);
}

static void execute_cond_br(struct interpreter *interpreter, const struct op *op)
{
    take_branch(interpreter, op, !interpreter_get_condition(interpreter, op));
}

static void execute_switch(struct interpreter *interpreter, const struct op *op)
{
    const struct attr *cases = op_get_attr(op, "case_values");
    uint64_t selector = (uint64_t)get_selector(interpreter, op);
    uint32_t width = op_get_operand(op, 0)->type->width, successor = 1;
    if (width > 64 || (cases && cases->kind != ATTR_DENSE))
        interpreter_raise_unsupported(interpreter,
                                      "the cases of type '%s' are not dense integers of at most 64 bits",
                                      type_to_text(interpreter->job, op_get_operand(op, 0)->type));
    while (successor < op->successor_count &&
           truncate_bits((uint64_t)dense_get_integer(cases, successor - 1), width) != selector)
        successor++;
    take_branch(interpreter, op, successor % op->successor_count);
}

static void execute_assert(struct interpreter *interpreter, const struct op *op)
{
    if (!interpreter_get_condition(interpreter, op))
        interpreter_raise_violation(interpreter, VIOLATION_ASSERTION, "the assertion failed: %.*s",
                                    STR_ARG(op_get_attr(op, "msg")->text));
}

const struct op_handler cf_handlers[] = {
    {"cf.br", .execute = execute_br},
    {"cf.cond_br", .execute = execute_cond_br},
    {"cf.switch", .execute = execute_switch},
    {"cf.assert", .execute = execute_assert},
    {},
};

/* ---- shape, ub and builtin */

const struct op_handler shape_handlers[] = {{"shape.assuming", .execute = execute_single_region}, {}};

/* A shaped poison value has uninitialized elements, and its dynamic sizes are 0. */
static void execute_poison(struct interpreter *interpreter, const struct op *op)
{
    const struct type *type = op->results[0]->type;
    struct runtime_value poison = {.scalar.flags = SCALAR_UNINITIALIZED};
    if (type_is_shaped(type) && !type->unranked && !type->scalable) {
        int64_t *sizes = ARENA_ARRAY(&interpreter->job->scratch, int64_t, type->rank);
        for (uint32_t i = 0; i < type->rank; i++)
            sizes[i] = type->shape[i] == DYNAMIC ? 0 : type->shape[i];
        poison.shaped = type_is_memref(type)
                            ? heap_allocate_memref(interpreter, STORAGE_BORROWED, type, sizes)
                            : shaped_create(interpreter, STORAGE_VALUE, type->element, type->rank, sizes);
    }
    interpreter_set_value(interpreter, op->results[0], poison);
}

const struct op_handler ub_handlers[] = {{"ub.poison", .execute = execute_poison}, {}};

/* The cast preserves the value, so it is defined between types with one representation. A value of another
 * dialect's type is opaque, and can be cast back. */
static void execute_conversion_cast(struct interpreter *interpreter, const struct op *op)
{
    interpreter_require_count(interpreter, op->operand_count, 1, "operands");
    interpreter_require_count(interpreter, op->result_count, 1, "results");
    const struct value *input = op_get_operand(op, 0);
    while (input->type->kind == TYPE_OPAQUE && op_is(input->op, op->def) && input->op->operand_count == 1)
        input = op_get_operand(input->op, 0);
    const struct type *from = input->type, *to = op->results[0]->type;
    struct runtime_value value = *interpreter_get_operand(interpreter, op, 0);
    if (to->kind == TYPE_OPAQUE || (from->width && from->width == to->width) || from == to)
        interpreter_set_value(interpreter, op->results[0], runtime_value_retain(&value));
    else if (value.shaped && from->kind == to->kind && from->element == to->element)
        execute_cast(interpreter, op);
    else
        interpreter_raise_unsupported(interpreter, "cannot convert '%s' to '%s'",
                                      type_to_text(interpreter->job, from),
                                      type_to_text(interpreter->job, to));
}

const struct op_handler builtin_handlers[] = {
    {"builtin.unrealized_conversion_cast", .execute = execute_conversion_cast}, {}};
