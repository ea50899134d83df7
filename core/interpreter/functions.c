/* Calls. Values live in one table by id, so only a recursive call has to save the caller's frame. */
#include "core/interpreter/heap.h"
#include "core/interpreter/structural.h"
#include "core/ir/symbols.h"
#include "core/text/text.h"

struct function_state {
    VEC(const struct value *) values, shaped_values;
    uint32_t active_call_count;
};

static void add_values(struct interpreter *interpreter, struct function_state *state,
                       struct value *const *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        VEC_PUSH(interpreter->arena, &state->values, values[i]);
        if (!type_is_shaped(values[i]->type))
            continue;
        VEC_PUSH(interpreter->arena, &state->shaped_values, values[i]);
        if (type_is_memref(values[i]->type))
            continue;
        struct arena_mark mark = arena_get_mark(&interpreter->job->scratch);
        last_uses_record(interpreter, values[i]);
        arena_release(&interpreter->job->scratch, mark);
    }
}

static void add_block_arguments(struct interpreter *interpreter, struct function_state *state,
                                const struct op *op)
{
    for (uint32_t i = 0; i < op->region_count; i++)
        FOR_EACH_BLOCK (block, &op->regions[i])
            add_values(interpreter, state, block->arguments, block->argument_count);
}

static struct function_state *get_function_state(struct interpreter *interpreter, const struct op *function)
{
    void **cache = interpreter_get_op_cache(interpreter, function);
    if (*cache)
        return *cache;
    struct function_state *state = *cache = ARENA_NEW(interpreter->arena, struct function_state);
    add_block_arguments(interpreter, state, function);
    for (const struct op *op = op_walk_next(function, function); op;) {
        job_poll(interpreter->job);
        if (op_has_trait(op, OP_FUNCTION)) {
            op = op_walk_skip(op, function);
            continue;
        }
        add_values(interpreter, state, op->results, op->result_count);
        add_block_arguments(interpreter, state, op);
        op = op_walk_next(op, function);
    }
    return state;
}

/* Exchanges the function's values with `frame`. */
static void swap_frame(struct interpreter *interpreter, const struct function_state *state,
                       struct runtime_value *frame)
{
    for (uint32_t i = 0; i < state->values.count; i++) {
        struct runtime_value *slot = interpreter_get_value(interpreter, state->values.items[i]),
                             value = *slot;
        *slot = frame[i];
        frame[i] = value;
    }
}

static uint32_t get_result_count(const struct op *function)
{
    return function_get_type(function)->result_count;
}

const struct op *interpreter_invoke(struct interpreter *interpreter, const struct op *function,
                                    struct runtime_value *arguments, struct runtime_value *results)
{
    const struct block *body = function->region_count ? op_get_body(function) : nullptr;
    if (!body) {
        interpreter_invoke_external(interpreter, function, arguments, results);
        for (uint32_t i = 0; i < function_get_type(function)->input_count; i++)
            shaped_release(interpreter, arguments[i].shaped);
        return nullptr;
    }
    struct function_state *state = get_function_state(interpreter, function);
    struct runtime_value *outer_frame = nullptr;
    if (state->active_call_count++) {
        outer_frame = ARENA_ARRAY(&interpreter->job->scratch, struct runtime_value, state->values.count);
        swap_frame(interpreter, state, outer_frame);
    }
    interpreter_require_count(interpreter, body->argument_count, function_get_type(function)->input_count,
                              "arguments");
    for (uint32_t i = 0; i < body->argument_count; i++)
        interpreter_set_value(interpreter, body->arguments[i], arguments[i]);

    const struct op *caller = interpreter->current_op;
    uint64_t scope = heap_enter_scope(interpreter);
    const struct op *terminator = interpreter->current_op =
        interpreter_run_region(interpreter, &function->regions[0]);
    if (op_has_trait(terminator, OP_RETURN) || terminator->operand_count > get_result_count(function))
        interpreter_require_count(interpreter, terminator->operand_count, get_result_count(function),
                                  "returned values");
    interpreter_take_operands(interpreter, terminator, op_get_operands_from(terminator, 0), results);
    heap_exit_scope(interpreter, scope, terminator);
    /* A callee may return a dangling memref that its caller never accesses. */
    for (uint32_t i = 0; !caller && i < terminator->operand_count; i++) {
        const struct shaped *result = results[i].shaped;
        if (result && !result->is_modified)
            heap_require_live(interpreter, (result->source_buffer ? result->source_buffer : result)->storage,
                              "returns");
    }
    interpreter->current_op = caller;

    for (uint32_t i = 0; i < state->shaped_values.count; i++)
        interpreter_set_value(interpreter, state->shaped_values.items[i], (struct runtime_value){});
    if (--state->active_call_count)
        swap_frame(interpreter, state, outer_frame);
    return terminator;
}

struct entry_call {
    const struct op *function;
    const struct runtime_value *arguments;
    struct runtime_value *results;
};

static void run_entry_call(struct interpreter *interpreter, void *data)
{
    const struct entry_call *call = data;
    const struct type *type = function_get_type(call->function);
    struct runtime_value *arguments =
        ARENA_ARRAY(&interpreter->job->scratch, struct runtime_value, type->input_count);
    for (uint32_t i = 0; i < type->input_count; i++)
        arguments[i] = runtime_value_retain(&call->arguments[i]);
    for (uint32_t i = 0; i < type->result_count; i++)
        call->results[i] = (struct runtime_value){};
    interpreter->current_op = nullptr;
    interpreter->may_exit = !type->result_count;
    interpreter->depth = 0;
    interpreter_invoke(interpreter, call->function, arguments, call->results);
}

bool interpreter_call(struct interpreter *interpreter, const struct op *function,
                      const struct runtime_value *arguments, struct runtime_value *results)
{
    struct arena_mark mark = arena_get_mark(&interpreter->job->scratch);
    bool succeeded =
        interpreter_run(interpreter, run_entry_call, &(struct entry_call){function, arguments, results});
    arena_release(&interpreter->job->scratch, mark);
    return succeeded;
}

const struct op *interpreter_resolve_symbol(struct interpreter *interpreter, const struct op *op,
                                            const char *name)
{
    const struct attr *reference = op_get_attr(op, name);
    const struct op *symbol = symbol_resolve(interpreter->job, op, reference);
    if (!symbol)
        interpreter_raise_unsupported(interpreter, "the symbol '%.*s' is not defined",
                                      STR_ARG(reference->text));
    return symbol;
}

/* A callee returns a copy of a buffer that it does not own, so updates of the result do not reach that
 * buffer. */
static struct runtime_value detach_from_buffer(struct interpreter *interpreter, struct runtime_value value)
{
    if (!value.shaped || !value.shaped->writes_through)
        return value;
    struct shaped *view = shaped_create_view(interpreter, value.shaped, value.shaped->rank);
    shaped_inherit_buffer(view, value.shaped);
    shaped_release(interpreter, value.shaped);
    return (struct runtime_value){.shaped = view};
}

static void call_function(struct interpreter *interpreter, const struct op *op, const struct op *function,
                          uint32_t first_argument)
{
    struct range operands = op_get_operands_from(op, first_argument);
    struct runtime_value *values = ARENA_ARRAY(&interpreter->job->scratch, struct runtime_value,
                                               (size_t)operands.count + op->result_count);
    interpreter_take_operands(interpreter, op, operands, values);
    interpreter_invoke(interpreter, function, values, values + operands.count);
    for (uint32_t i = 0; i < op->result_count; i++)
        interpreter_set_value(interpreter, op->results[i],
                              detach_from_buffer(interpreter, values[operands.count + i]));
}

static void execute_call(struct interpreter *interpreter, const struct op *op)
{
    call_function(interpreter, op, interpreter_resolve_symbol(interpreter, op, "callee"), 0);
}

/* A function value is the id of the function's op. */
static void execute_constant(struct interpreter *interpreter, const struct op *op)
{
    const struct op *function = interpreter_resolve_symbol(interpreter, op, "value");
    map_put(interpreter->arena, &interpreter->referenced_functions, function->id, function);
    interpreter_set_scalar(interpreter, op->results[0], (struct scalar){.bits = function->id});
}

static void execute_call_indirect(struct interpreter *interpreter, const struct op *op)
{
    struct scalar callee = interpreter_get_scalar(interpreter, op, 0);
    interpreter_require_defined(interpreter, callee, "a callee");
    const struct op *function = map_get(&interpreter->referenced_functions, callee.bits);
    if (!function || function_get_type(function) != op_get_operand(op, 0)->type)
        interpreter_raise_unsupported(interpreter,
                                      "the callee is not a function of the module with type '%s'",
                                      type_to_text(interpreter->job, op_get_operand(op, 0)->type));
    call_function(interpreter, op, function, 1);
}

const struct op_handler func_handlers[] = {
    {"func.call", .execute = execute_call},
    {"func.call_indirect", .execute = execute_call_indirect},
    {"func.constant", .execute = execute_constant},
    {},
};
