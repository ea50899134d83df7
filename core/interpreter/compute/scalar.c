/* The lookup and decoding of scalar ops. */
#include "core/interpreter/compute/scalar.h"

const struct scalar_definition *scalar_find_definition(const char *name)
{
    const struct scalar_definition *tables[] = {integer_definitions, float_definitions, complex_definitions};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const struct scalar_definition *definition = tables[i]; definition->name; definition++)
            if (definition->name[0] == name[0] && !strcmp(definition->name, name))
                return definition;
    return nullptr;
}

bool scalar_supports_type(const struct type *type)
{
    if (type->kind == TYPE_COMPLEX)
        return type->element->width <= 64;
    return type->kind == TYPE_FLOAT || type->kind == TYPE_INDEX ||
           (type->kind == TYPE_INTEGER && type->width <= 64);
}

static struct scalar_operation make_operation(const struct scalar_definition *definition,
                                              const struct type *input, const struct type *output,
                                              uint32_t operand_count)
{
    assert(definition && operand_count <= MAX_SCALAR_OPERAND_COUNT);
    bool is_f32 = output->kind == TYPE_FLOAT && output->float_kind == FLOAT_F32;
    return (struct scalar_operation){
        .evaluate = definition->evaluate,
        .input = input,
        .last_input = input,
        .output = output,
        .output_mask = truncate_bits(UINT64_MAX, output->width),
        .opcode = definition->opcode,
        .operand_count = (uint8_t)operand_count,
        .fast_path =
            definition->fast_path > FAST_PATH_MUL_F32 || is_f32 ? definition->fast_path : FAST_PATH_NONE,
    };
}

struct scalar_operation scalar_get_operation(const char *name, const struct type *type,
                                             uint32_t operand_count)
{
    return make_operation(scalar_find_definition(name), type, type, operand_count);
}

struct scalar_operation scalar_get_cast(const char *name, const struct type *input, const struct type *output)
{
    return make_operation(scalar_find_definition(name), input, output, 1);
}

bool scalar_decode_op(const struct scalar_definition *definition, const struct op *op, uint32_t result_index,
                      struct scalar_operation *operation)
{
    const struct type *output = type_get_element(op->results[result_index]->type);
    const struct type *input = output, *last_input = output;
    if (op->operand_count) {
        input = type_get_element(op_get_operand(op, 0)->type);
        last_input = type_get_element(op_get_operand(op, op->operand_count - 1)->type);
    }
    *operation = make_operation(definition, input, output, op->operand_count);
    operation->last_input = last_input;
    operation->mode = (uint8_t)result_index;
    for (const struct attr_def *def = op->def->attrs; def && def->name; def++) {
        /* "predicate", "pred" or "roundingmode": the only enums that are not sets of flags */
        const struct attr *mode =
            def->accepts == ATTRS_ENUM && !def->enumeration->separator ? op_get_attr(op, def->name) : nullptr;
        if (mode)
            operation->mode = (uint8_t)mode->integer;
    }
    return operation->fast_path == FAST_PATH_SELECT ||
           (scalar_supports_type(input) && scalar_supports_type(last_input) && scalar_supports_type(output));
}

void scalar_apply_slow(struct interpreter *interpreter, const struct scalar_operation *operation,
                       const struct scalar *a, const struct scalar *b, const struct scalar *c,
                       struct scalar *result)
{
    scalar_bits bits, operands[] = {scalar_get_bits(a), scalar_get_bits(b), scalar_get_bits(c)};
    enum scalar_status status = operation->evaluate(operation, operands, &bits);
    uint8_t flags = a->flags | b->flags | c->flags;
    /* The bits of a flagged operand are arbitrary, so nothing follows from them. */
    if (status == SCALAR_DIVISION_BY_ZERO && !b->flags && (!a->flags || !b->bits))
        interpreter_raise_violation(interpreter, VIOLATION_UNDEFINED_BEHAVIOR, "integer division by zero");
    if (status == SCALAR_DIVISION_OVERFLOW && !flags)
        interpreter_raise_violation(interpreter, VIOLATION_UNDEFINED_BEHAVIOR,
                                    "the signed division of %lld by -1 overflows",
                                    (long long)scalar_to_signed(operation->input, *a));
    if (status == SCALAR_POISON && !flags)
        flags = SCALAR_UNINITIALIZED;
    *result = scalar_from_bits(bits, flags);
}
