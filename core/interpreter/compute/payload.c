#include "core/interpreter/compute/payload.h"

#include "core/dialects/linalg/linalg.h"
#include "core/interpreter/compute/compute.h"

struct compilation {
    struct interpreter *interpreter;
    const struct op *op;
    struct payload payload;
    struct map registers; /* by value id */
    uint32_t loop_count;
};

const struct block *payload_get_body(struct interpreter *interpreter, const struct op *op)
{
    if (op_get_body(op))
        return op_get_body(op);
    struct op *copy = arena_copy(interpreter->arena, op, sizeof *op);
    copy->regions = ARENA_NEW(interpreter->arena, struct region);
    copy->regions->op = copy;
    copy->block = nullptr;
    op->def->add_implicit_parts(interpreter->job, copy);
    return op_get_body(copy);
}

static struct scalar *bind_register(struct compilation *compilation, const struct value *value,
                                    struct scalar *target)
{
    map_put(&compilation->interpreter->job->scratch, &compilation->registers, value->id, target);
    return target;
}

static struct scalar *add_register(struct compilation *compilation, const struct value *value)
{
    return bind_register(compilation, value, ARENA_NEW(compilation->interpreter->arena, struct scalar));
}

static struct scalar *get_register(struct compilation *compilation, const struct value *value)
{
    struct scalar *target = map_get(&compilation->registers, value->id);
    if (!target) {
        target = add_register(compilation, value);
        VEC_PUSH(compilation->interpreter->arena, &compilation->payload.captures,
                 ((struct payload_capture){value, target}));
    }
    return target;
}

static bool compile_op(struct compilation *compilation, const struct op *op)
{
    struct interpreter *interpreter = compilation->interpreter;
    struct payload *payload = &compilation->payload;
    if (op_is(op, &linalg_index_op)) {
        if (!payload->loop_indices)
            payload->loop_indices = ARENA_ARRAY(interpreter->arena, struct scalar, compilation->loop_count);
        bind_register(compilation, op->results[0], &payload->loop_indices[op_get_attr(op, "dim")->integer]);
        return true;
    }
    const struct attr *constant = get_constant_attr(op);
    if (constant) {
        *add_register(compilation, op->results[0]) =
            runtime_value_from_attr(interpreter, constant, op->results[0]->type).scalar;
        return true;
    }
    const struct scalar_definition *definition = scalar_find_definition(op->def->name);
    if (!definition || !op->operand_count || type_is_shaped(op->results[0]->type))
        return false;
    for (uint32_t i = 0; i < op->result_count; i++) {
        struct payload_instruction instruction = {
            .a = get_register(compilation, op_get_operand(op, 0)),
            .b = get_register(compilation, op_get_operand(op, op->operand_count > 1)),
            .c = get_register(compilation, op_get_operand(op, op->operand_count - 1)),
            .result = add_register(compilation, op->results[i]),
            .op = op_get_body(compilation->op) ? op : compilation->op,
        };
        if (!scalar_decode_op(definition, op, i, &instruction.operation))
            return false;
        VEC_PUSH(interpreter->arena, &payload->instructions, instruction);
    }
    return true;
}

static bool compile_body(struct compilation *compilation)
{
    struct payload *payload = &compilation->payload;
    const struct block *body = payload->body;
    payload->arguments =
        ARENA_ARRAY(compilation->interpreter->arena, struct scalar, compilation->op->operand_count);
    for (uint32_t i = 0; i < body->argument_count; i++) {
        if (type_is_shaped(body->arguments[i]->type))
            return false;
        bind_register(compilation, body->arguments[i], &payload->arguments[i]);
    }
    for (const struct op *op = body->first; op != body->last; op = op->next)
        if (!compile_op(compilation, op))
            return false;
    payload->yielded =
        ARENA_ARRAY(compilation->interpreter->arena, struct scalar *, body->last->operand_count);
    for (uint32_t i = 0; i < body->last->operand_count; i++)
        payload->yielded[i] = get_register(compilation, op_get_operand(body->last, i));
    return true;
}

static bool is_multiply_add_f32(const struct payload *payload)
{
    if (payload->instructions.count != 2 || payload->body->argument_count != 3 ||
        payload->body->last->operand_count != 1)
        return false;
    const struct payload_instruction *product = &payload->instructions.items[0], *sum = product + 1;
    return product->operation.fast_path == FAST_PATH_MUL_F32 &&
           sum->operation.fast_path == FAST_PATH_ADD_F32 && product->a == &payload->arguments[0] &&
           product->b == &payload->arguments[1] && sum->a == &payload->arguments[2] &&
           sum->b == product->result && payload->yielded[0] == sum->result;
}

struct payload payload_compile(struct interpreter *interpreter, const struct op *op, uint32_t loop_count)
{
    struct compilation compilation = {.interpreter = interpreter, .op = op, .loop_count = loop_count};
    struct payload *payload = &compilation.payload;
    payload->body = payload_get_body(interpreter, op);
    payload->is_compiled = compile_body(&compilation);
    payload->is_multiply_add_f32 = payload->is_compiled && is_multiply_add_f32(payload);
    if (!payload->is_compiled && !op_get_body(op))
        interpreter_grow_tables(interpreter);
    return *payload;
}
