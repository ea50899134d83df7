/* The async dialect, and the memory ops of gpu. A task runs to its end when it is created, and the race
 * detector treats it as concurrent until its token is awaited. */
#include "core/interpreter/heap.h"
#include "core/interpreter/races.h"
#include "core/interpreter/structural.h"
#include "core/ir/symbols.h"
#include "core/text/text.h"

static void await_operands(struct interpreter *interpreter, const struct op *op, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        races_await_token(interpreter, interpreter_get_scalar(interpreter, op, i));
}

/* Gives `target` the payload of the token at `operand`. */
static void unwrap_payload(struct interpreter *interpreter, const struct op *op, uint32_t operand,
                           const struct value *target)
{
    const struct token_state *token =
        races_get_token(interpreter, interpreter_get_scalar(interpreter, op, operand));
    if (token->payload_type != target->type)
        interpreter_raise_unsupported(interpreter, "operand #%u has no payload of the expected type '%s'",
                                      operand, type_to_text(interpreter->job, target->type));
    interpreter_set_value(interpreter, target, runtime_value_retain(&token->payload));
}

/* Makes each result a token. The last ones hold `payloads`, which are the operands of `terminator`. */
static void set_tokens(struct interpreter *interpreter, const struct op *op, const struct op *terminator,
                       const struct runtime_value *payloads)
{
    uint32_t payload_count = terminator ? terminator->operand_count : 0;
    if (payload_count > op->result_count)
        interpreter_require_count(interpreter, payload_count, op->result_count, "payloads");
    for (uint32_t i = 0, first = op->result_count - payload_count; i < op->result_count; i++) {
        struct scalar token = races_create_token(interpreter);
        if (i >= first) {
            struct token_state *state = races_get_token(interpreter, token);
            state->payload = payloads[i - first];
            state->payload_type = op_get_operand(terminator, i - first)->type;
        }
        interpreter_set_scalar(interpreter, op->results[i], token);
    }
}

static void execute_execute(struct interpreter *interpreter, const struct op *op)
{
    const struct block *body = op_get_body(op);
    struct task_group task = races_begin_tasks(interpreter);
    await_operands(interpreter, op, op->operand_count);
    for (uint32_t i = 0; i < body->argument_count; i++)
        unwrap_payload(interpreter, op, op->operand_count - body->argument_count + i, body->arguments[i]);
    uint64_t scope = heap_enter_scope(interpreter);
    const struct op *yield = interpreter_run_region(interpreter, &op->regions[0]);
    heap_exit_scope(interpreter, scope, op);
    struct runtime_value *payloads =
        ARENA_ARRAY(&interpreter->job->scratch, struct runtime_value, yield->operand_count);
    interpreter_take_operands(interpreter, yield, op_get_operands_from(yield, 0), payloads);
    set_tokens(interpreter, op, yield, payloads);
    races_detach_task(interpreter, &task);
}

static void execute_call(struct interpreter *interpreter, const struct op *op)
{
    const struct op *function = interpreter_resolve_symbol(interpreter, op, "callee");
    if (strcmp(function->def->name, "async.func") != 0 || !op_get_body(function))
        interpreter_raise_unsupported(interpreter, "the callee %s is not an 'async.func' with a body",
                                      attr_to_text(interpreter->job, op_get_attr(op, "callee")));
    const struct type *type = function_get_type(function);
    interpreter_require_count(interpreter, op->operand_count, op_get_body(function)->argument_count,
                              "arguments");
    interpreter_require_count(interpreter, op->result_count, type->result_count, "results");
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (op_get_operand(op, i)->type != op_get_body(function)->arguments[i]->type)
            interpreter_raise_unsupported(
                interpreter, "operand #%u has type '%s', expected '%s' as the callee's argument", i,
                type_to_text(interpreter->job, op_get_operand(op, i)->type),
                type_to_text(interpreter->job, op_get_body(function)->arguments[i]->type));
    struct runtime_value *values = ARENA_ARRAY(&interpreter->job->scratch, struct runtime_value,
                                               (size_t)op->operand_count + op->result_count);
    interpreter_take_operands(interpreter, op, op_get_operands_from(op, 0), values);
    struct task_group task = races_begin_tasks(interpreter);
    const struct op *terminator =
        interpreter_invoke(interpreter, function, values, values + op->operand_count);
    set_tokens(interpreter, op, terminator, values + op->operand_count);
    races_detach_task(interpreter, &task);
}

static void execute_await(struct interpreter *interpreter, const struct op *op)
{
    await_operands(interpreter, op, 1);
    if (op->result_count)
        unwrap_payload(interpreter, op, 0, op->results[0]);
}

static void execute_create_group(struct interpreter *interpreter, const struct op *op)
{
    set_tokens(interpreter, op, nullptr, nullptr);
}

static void execute_add_to_group(struct interpreter *interpreter, const struct op *op)
{
    struct scalar group = interpreter_get_scalar(interpreter, op, 1);
    interpreter_set_index(interpreter, op->results[0],
                          (int64_t)races_get_token(interpreter, group)->member_count);
    races_add_to_group(interpreter, group, interpreter_get_scalar(interpreter, op, 0));
}

/* A task that depends on this token still runs when it is created, so an access that conflicts with it before
 * the token is set is reported as a race. */
static void execute_runtime_create(struct interpreter *interpreter, const struct op *op)
{
    interpreter_set_scalar(interpreter, op->results[0], races_create_token(interpreter));
}

static void execute_set_available(struct interpreter *interpreter, const struct op *op)
{
    races_add_to_group(interpreter, interpreter_get_scalar(interpreter, op, 0),
                       races_create_token(interpreter));
}

const struct op_handler async_handlers[] = {
    {"async.execute", .execute = execute_execute},
    {"async.call", .execute = execute_call},
    {"async.await", .execute = execute_await},
    {"async.await_all", .execute = execute_await},
    {"async.create_group", .execute = execute_create_group},
    {"async.add_to_group", .execute = execute_add_to_group},
    {"async.runtime.create", .execute = execute_runtime_create},
    {"async.runtime.set_available", .execute = execute_set_available},
    {},
};

/* ---- gpu */

struct device_action {
    /* `first` is the index of the first operand after the dependencies. */
    void (*run)(struct interpreter *interpreter, const struct op *op, uint32_t first);
};

static void run_alloc(struct interpreter *interpreter, const struct op *op, uint32_t first)
{
    const struct type *type = op->results[0]->type;
    interpreter_set_shaped(interpreter, op->results[0],
                           heap_allocate_memref(interpreter, STORAGE_HEAP, type,
                                                interpreter_get_sizes(interpreter, op, type, first)));
}

static void run_dealloc(struct interpreter *interpreter, const struct op *op, uint32_t first)
{
    heap_free(interpreter, interpreter_get_shaped(interpreter, op, first)->storage);
}

static void run_memcpy(struct interpreter *interpreter, const struct op *op, uint32_t first)
{
    shaped_copy(interpreter, interpreter_get_shaped(interpreter, op, first + 1),
                interpreter_get_shaped(interpreter, op, first));
}

static void run_memset(struct interpreter *interpreter, const struct op *op, uint32_t first)
{
    shaped_fill(interpreter, interpreter_get_shaped(interpreter, op, first),
                interpreter_get_scalar(interpreter, op, first + 1));
}

/* The op is asynchronous if its last result is a token. */
static void execute_device_op(struct interpreter *interpreter, const struct op *op)
{
    const struct device_action *action = interpreter_get_handler_data(interpreter, op);
    bool is_async = op->result_count && op->results[op->result_count - 1]->type->kind == TYPE_OPAQUE;
    uint32_t dependency_count = op_get_operand_group(op, 0).count;
    struct task_group task = is_async ? races_begin_tasks(interpreter) : (struct task_group){};
    await_operands(interpreter, op, dependency_count);
    if (action)
        action->run(interpreter, op, dependency_count);
    if (is_async) {
        interpreter_set_scalar(interpreter, op->results[op->result_count - 1],
                               races_create_token(interpreter));
        races_detach_task(interpreter, &task);
    }
}

const struct op_handler gpu_handlers[] = {
    {"gpu.alloc", execute_device_op, &(const struct device_action){run_alloc}},
    {"gpu.dealloc", execute_device_op, &(const struct device_action){run_dealloc}},
    {"gpu.memcpy", execute_device_op, &(const struct device_action){run_memcpy}},
    {"gpu.memset", execute_device_op, &(const struct device_action){run_memset}},
    {"gpu.wait", .execute = execute_device_op},
    {"gpu.host_register", .execute = execute_nothing},
    {"gpu.host_unregister", .execute = execute_nothing},
    {},
};
