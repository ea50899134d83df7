#include "core/check/symbolic_payload.h"

#include "core/dialects/linalg/linalg.h"
#include "core/interpreter/compute/compute.h"
#include "core/interpreter/compute/payload.h"

constexpr uint32_t MAX_STEP_OPERAND_COUNT = 8;

enum step_kind {
    STEP_CONSTANT,
    STEP_CAPTURE,
    STEP_LOOP_INDEX,
    STEP_AFFINE,
    STEP_LOAD,
    STEP_SELECT,
    STEP_SCALAR
};

/* Step i defines the register `operand_count` + i. */
struct payload_step {
    enum step_kind kind;
    struct fingerprint seed; /* the constant, or the hash of the op's kind */
    uint32_t index;          /* of the binding or the loop */
    uint32_t operand_count, operands[MAX_STEP_OPERAND_COUNT];
    const struct affine_map *map;
    struct scalar_operation operation;
    bool is_commutative;
};

struct fingerprint fingerprint_from_scalar(struct scalar scalar)
{
    enum element_kind kind = element_from_scalar(scalar, nullptr).kind;
    if (kind == ELEMENT_CONSTANT)
        return (struct fingerprint){FINGERPRINT_CONSTANT, scalar.bits};
    return (struct fingerprint){.kind = kind == ELEMENT_UNKNOWN ? FINGERPRINT_UNKNOWN
                                                                : FINGERPRINT_UNINITIALIZED};
}

struct fingerprint fingerprint_combine(struct fingerprint expression, struct fingerprint operand)
{
    return (struct fingerprint){operand.kind > expression.kind ? operand.kind : expression.kind,
                                hash_word(hash_word(expression.bits, operand.kind), operand.bits)};
}

static bool is_element_load(const struct op *op)
{
    return strcmp(op->def->name, "memref.load") == 0 || strcmp(op->def->name, "tensor.extract") == 0;
}

uint64_t hash_op_kind(const struct op *op, bool ignores_attributes)
{
    if (is_element_load(op))
        return 0;
    uint64_t hash = hash_bytes(0, op->def->name, strlen(op->def->name));
    for (uint32_t i = 0; !ignores_attributes && i < op->attr_count; i++)
        hash = hash_pointer(hash, op->attrs[i].value);
    return hash;
}

/* ---- Compilation */

struct compilation {
    struct interpreter *interpreter;
    const struct block *body;
    struct symbolic_payload *payload;
    struct map registers; /* by value id */
};

static uint32_t add_step(struct compilation *compilation, const struct value *result,
                         struct payload_step step)
{
    struct job *job = compilation->interpreter->job;
    uint32_t index = compilation->payload->register_count++;
    VEC_PUSH(&job->lists, &compilation->payload->steps, step);
    map_put(&job->scratch, &compilation->registers, result->id,
            arena_copy(&job->scratch, &index, sizeof index));
    return index;
}

static uint32_t get_register(struct compilation *compilation, struct value *value)
{
    struct symbolic_payload *payload = compilation->payload;
    if (!value->op && value->block == compilation->body)
        return value->index;
    const uint32_t *known = map_get(&compilation->registers, value->id);
    if (known)
        return *known;
    uint32_t binding = payload->operand_count + payload->captures.count;
    VEC_PUSH(&compilation->interpreter->job->lists, &payload->captures, value);
    return add_step(compilation, value, (struct payload_step){.kind = STEP_CAPTURE, .index = binding});
}

static bool compile_result(struct compilation *compilation, const struct op *op, uint32_t index)
{
    const struct value *result = op->results[index];
    const struct attr *constant = get_constant_attr(op);
    if (!result->type->width || type_is_shaped(result->type))
        return false;
    uint64_t hash = hash_pointer(hash_word(hash_op_kind(op, false), index), result->type);
    struct payload_step step = {.kind = STEP_SCALAR,
                                .seed = {FINGERPRINT_EXPRESSION, hash},
                                .operand_count = op->operand_count,
                                .is_commutative = op_has_trait(op, OP_COMMUTATIVE) && op->operand_count == 2};
    for (uint32_t i = 0; i < op->operand_count; i++)
        step.operands[i] = get_register(compilation, op_get_operand(op, i));
    if (constant) {
        step.kind = STEP_CONSTANT;
        step.seed = fingerprint_from_scalar(
            runtime_value_from_attr(compilation->interpreter, constant, result->type).scalar);
    } else if (op_is(op, &linalg_index_op)) {
        step.kind = STEP_LOOP_INDEX;
        step.index = (uint32_t)op_get_attr(op, "dim")->integer;
    } else if (strcmp(op->def->name, "affine.apply") == 0) {
        step.kind = STEP_AFFINE;
        step.map = op_get_attr(op, "map")->map;
    } else if (is_element_load(op)) {
        if (step.operands[0] < compilation->payload->operand_count)
            return false;
        const struct payload_step *buffer =
            &compilation->payload->steps.items[step.operands[0] - compilation->payload->operand_count];
        step.kind = STEP_LOAD;
        step.index = buffer->index;
    } else if (op->region_count) {
        step.kind = STEP_SELECT;
        for (uint32_t r = 0; r < op->region_count; r++)
            step.operands[step.operand_count++] =
                get_register(compilation, op_get_operand(op->regions[r].first->last, index));
    } else if (strcmp(op->def->name, "arith.select") == 0) {
        step.kind = STEP_SELECT;
    } else {
        const struct scalar_definition *definition = scalar_find_definition(op->def->name);
        if (!definition || !scalar_decode_op(definition, op, index, &step.operation))
            return false;
    }
    add_step(compilation, result, step);
    return true;
}

/* An scf.if becomes both of its branches and a select. */
static bool compile_block(struct compilation *compilation, const struct block *block)
{
    for (const struct op *op = block->first; op != block->last; op = op->next) {
        interpreter_count_steps(compilation->interpreter, 1);
        if (!op->result_count || op->operand_count > MAX_STEP_OPERAND_COUNT ||
            op_has_trait(op, OP_UNREGISTERED) || (op->region_count && strcmp(op->def->name, "scf.if") != 0))
            return false;
        for (uint32_t r = 0; r < op->region_count; r++)
            if (!compile_block(compilation, op->regions[r].first))
                return false;
        for (uint32_t i = 0; i < op->result_count; i++)
            if (!compile_result(compilation, op, i))
                return false;
    }
    return true;
}

const struct symbolic_payload *symbolic_payload_compile(struct interpreter *interpreter, const struct op *op)
{
    struct arena *arena = &interpreter->job->lists;
    struct symbolic_payload *payload = ARENA_NEW(arena, struct symbolic_payload);
    payload->operand_count = payload->register_count = op->operand_count;
    struct compilation compilation = {
        .interpreter = interpreter, .body = payload_get_body(interpreter, op), .payload = payload};
    const struct op *yield = compilation.body->last;
    if (!compile_block(&compilation, compilation.body))
        return nullptr;
    payload->yielded = ARENA_ARRAY(arena, uint32_t, yield->operand_count);
    for (uint32_t i = 0; i < yield->operand_count; i++)
        payload->yielded[i] = get_register(&compilation, op_get_operand(yield, i));
    return payload;
}

/* ---- Execution */

/* `operands` are the indices. Unless they are constants, the first element stands for the buffer. */
static struct fingerprint run_load(const struct payload_step *step, const struct payload_iteration *iteration,
                                   const struct fingerprint *operands)
{
    const struct payload_binding *buffer = &iteration->bindings[step->index];
    struct fingerprint result = step->seed;
    int64_t index = 0;
    bool is_constant = true;
    for (uint32_t d = 0; d < buffer->rank; d++) {
        is_constant &=
            operands[d].kind == FINGERPRINT_CONSTANT && operands[d].bits < (uint64_t)buffer->sizes[d];
        index = is_constant ? index * buffer->sizes[d] + (int64_t)operands[d].bits : 0;
        result = fingerprint_combine(result, operands[d]);
    }
    struct fingerprint element = iteration->load(iteration->data, step->index, index);
    if (is_constant)
        return element;
    element.kind = element.kind == FINGERPRINT_UNINITIALIZED ? FINGERPRINT_UNKNOWN : element.kind;
    return fingerprint_combine(result, element);
}

/* An op on constants is evaluated, since a compiler may fold it. Tiling also offsets the loop indices. */
static bool fold_step(const struct payload_step *step, const struct fingerprint *operands, uint64_t *result)
{
    int64_t integers[MAX_STEP_OPERAND_COUNT] = {}, integer;
    scalar_bits scalars[MAX_STEP_OPERAND_COUNT] = {}, scalar;
    for (uint32_t i = 0; i < step->operand_count; i++) {
        if (operands[i].kind != FINGERPRINT_CONSTANT)
            return false;
        scalars[i] = operands[i].bits;
        integers[i] = (int64_t)operands[i].bits;
    }
    if (step->kind == STEP_AFFINE) {
        if (!affine_evaluate(step->map->results[0], integers, integers + step->map->dim_count, &integer))
            return false;
        *result = (uint64_t)integer;
        return true;
    }
    if (step->operation.output->width > 64)
        return false;
    if (step->operation.fast_path) {
        /* No fast path raises a violation. */
        *result = scalar_apply_binary(nullptr, &step->operation, (struct scalar){.bits = operands[0].bits},
                                      (struct scalar){.bits = operands[1].bits})
                      .bits;
        return true;
    }
    if (step->operation.evaluate(&step->operation, scalars, &scalar) != SCALAR_DEFINED)
        return false;
    *result = truncate_bits((uint64_t)scalar, step->operation.output->width);
    return true;
}

static struct fingerprint run_step(const struct payload_step *step, const struct payload_iteration *iteration,
                                   const struct fingerprint *registers)
{
    struct fingerprint operands[MAX_STEP_OPERAND_COUNT] = {}, result = step->seed;
    for (uint32_t i = 0; i < step->operand_count; i++)
        operands[i] = registers[step->operands[i]];
    switch (step->kind) {
    case STEP_CONSTANT:
        return result;
    case STEP_CAPTURE:
        return iteration->bindings[step->index].scalar;
    case STEP_LOOP_INDEX:
        return (struct fingerprint){FINGERPRINT_CONSTANT, (uint64_t)iteration->loop_indices[step->index]};
    case STEP_LOAD:
        return run_load(step, iteration, operands + 1);
    case STEP_SELECT:
        if (operands[0].kind == FINGERPRINT_CONSTANT)
            return operands[operands[0].bits ? 1 : 2];
        break;
    case STEP_AFFINE:
    case STEP_SCALAR:
        if (fold_step(step, operands, &result.bits))
            return (struct fingerprint){FINGERPRINT_CONSTANT, result.bits};
        break;
    }
    bool is_swapped = step->is_commutative && operands[0].bits > operands[1].bits;
    for (uint32_t i = 0; i < step->operand_count; i++)
        result = fingerprint_combine(result, operands[i ^ is_swapped]);
    return result;
}

void symbolic_payload_run(const struct symbolic_payload *payload, const struct payload_iteration *iteration,
                          struct fingerprint *registers)
{
    for (uint32_t i = 0; i < payload->steps.count; i++)
        registers[payload->operand_count + i] = run_step(&payload->steps.items[i], iteration, registers);
}
