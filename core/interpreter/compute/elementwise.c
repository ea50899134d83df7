/* Constants, and the scalar ops applied to scalars or to each element of vectors and tensors. */
#include "core/interpreter/compute/compute.h"
#include "core/text/text.h"

[[maybe_unused]] constexpr uint32_t MAX_RESULT_COUNT = 2;

void require_equal_sizes(struct interpreter *interpreter, const struct shaped *a, const struct shaped *b)
{
    if (a->rank != b->rank)
        interpreter_raise_violation(interpreter, VIOLATION_SHAPE_MISMATCH,
                                    "expected operands of one rank, but got ranks %u and %u", a->rank,
                                    b->rank);
    for (uint32_t i = 0; i < a->rank; i++)
        if (a->sizes[i] != b->sizes[i])
            interpreter_raise_violation(
                interpreter, VIOLATION_SHAPE_MISMATCH,
                "expected operands of one shape, but dimension %u has sizes %lld and %lld", i,
                (long long)a->sizes[i], (long long)b->sizes[i]);
}

void require_supported_type(struct interpreter *interpreter, const struct type *type)
{
    if (!scalar_supports_type(type))
        interpreter_raise_unsupported(interpreter, "cannot compute with elements of type '%s'",
                                      type_to_text(interpreter->job, type));
}

const struct attr *get_constant_attr(const struct op *op)
{
    bool is_constant = op_has_trait(op, OP_CONSTANT) || !strcmp(op->def->name, "complex.constant");
    return is_constant && !type_is_shaped(op->results[0]->type) ? op_get_attr(op, "value") : nullptr;
}

static void execute_constant(struct interpreter *interpreter, const struct op *op)
{
    struct runtime_value *value = *interpreter_get_op_cache(interpreter, op);
    if (!value) {
        value = ARENA_NEW(interpreter->arena, struct runtime_value);
        *value = runtime_value_from_attr(interpreter, op_get_attr(op, "value"), op->results[0]->type);
        *interpreter_get_op_cache(interpreter, op) = value;
    }
    interpreter_set_value(interpreter, op->results[0], runtime_value_retain(value));
}

/* One operation for each result of `op`. */
static const struct scalar_operation *get_operations(struct interpreter *interpreter, const struct op *op)
{
    void **cache = interpreter_get_op_cache(interpreter, op);
    if (*cache)
        return *cache;
    const struct scalar_definition *definition = scalar_find_definition(op->def->name);
    if (!definition)
        interpreter_raise_unsupported(interpreter, "cannot execute '%s'", op->def->name);
    assert(op->result_count <= MAX_RESULT_COUNT);
    struct scalar_operation *operations =
        ARENA_ARRAY(interpreter->arena, struct scalar_operation, op->result_count);
    for (uint32_t i = 0; i < op->result_count; i++) {
        if (scalar_decode_op(definition, op, i, &operations[i]))
            continue;
        require_supported_type(interpreter, operations[i].input);
        require_supported_type(interpreter, operations[i].last_input);
        require_supported_type(interpreter, operations[i].output);
    }
    return *cache = operations;
}

/* Only the condition of a select may be a scalar, so the last operand has the shape. */
static void map_elements(struct interpreter *interpreter, const struct op *op,
                         const struct scalar_operation *operation, const struct value *result)
{
    uint32_t last = op->operand_count - 1;
    const struct shaped *sources[MAX_SCALAR_OPERAND_COUNT] = {},
                        *shape = interpreter_get_shaped(interpreter, op, last);
    struct scalar elements[MAX_SCALAR_OPERAND_COUNT] = {interpreter_get_scalar(interpreter, op, 0)};
    for (uint32_t i = !type_is_shaped(op_get_operand(op, 0)->type); i <= last; i++) {
        sources[i] = interpreter_get_shaped(interpreter, op, i);
        require_equal_sizes(interpreter, sources[i], shape);
    }
    interpreter_count_steps(interpreter, shaped_get_element_count(shape));
    struct shaped *target =
        shaped_create(interpreter, STORAGE_VALUE, operation->output, shape->rank, shape->sizes);
    int64_t *indices = allocate_indices(interpreter, shape->rank), linear_index = 0;
    for (bool has_next = has_elements(shape); has_next; has_next = advance_element(indices, shape)) {
        job_poll(interpreter->job);
        for (uint32_t i = 0; i <= last; i++)
            if (sources[i])
                elements[i] = shaped_load(interpreter, sources[i], indices);
        struct scalar element;
        scalar_apply(interpreter, operation, &elements[0], &elements[last > 0], &elements[last], &element);
        shaped_store_at(interpreter, target, linear_index++, element);
    }
    interpreter_set_shaped(interpreter, result, target);
}

void execute_elementwise(struct interpreter *interpreter, const struct op *op)
{
    static const struct scalar no_operand;
    const struct scalar_operation *operations = get_operations(interpreter, op);
    const struct scalar *a = &no_operand, *b = a, *c = a;
    if (op->operand_count) {
        a = &interpreter_get_operand(interpreter, op, 0)->scalar;
        b = &interpreter_get_operand(interpreter, op, op->operand_count > 1)->scalar;
        c = &interpreter_get_operand(interpreter, op, op->operand_count - 1)->scalar;
    }
    for (uint32_t i = 0; i < op->result_count; i++) {
        if (type_is_shaped(op->results[i]->type))
            map_elements(interpreter, op, &operations[i], op->results[i]);
        else
            scalar_apply(interpreter, &operations[i], a, b, c,
                         &interpreter_get_value(interpreter, op->results[i])->scalar);
    }
}

static void execute_select(struct interpreter *interpreter, const struct op *op)
{
    const struct type *type = op->results[0]->type;
    if (type_is_shaped(op_get_operand(op, 0)->type) || !type_is_shaped(type) || type->kind == TYPE_VECTOR) {
        execute_elementwise(interpreter, op);
        return;
    }
    struct scalar condition = interpreter_get_scalar(interpreter, op, 0);
    interpreter_require_defined(interpreter, condition, "the condition that selects a tensor or a memref");
    interpreter_set_value(
        interpreter, op->results[0],
        runtime_value_retain(interpreter_get_operand(interpreter, op, condition.bits ? 1 : 2)));
}

const struct op_handler elementwise_handlers[] = {
    {"arith.constant", .execute = execute_constant},
    {"arith.select", .execute = execute_select},
    {"index.constant", .execute = execute_constant},
    {"index.bool.constant", .execute = execute_constant},
    {"complex.constant", .execute = execute_constant},
    {"*", .execute = execute_elementwise},
    {0},
};
