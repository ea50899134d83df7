/* vector.print, with the text of MLIR's runtime library. A value that was not computed prints as `?`. */
#include "core/interpreter/compute/compute.h"

static void print_scalar(struct interpreter *interpreter, const struct type *type, struct scalar scalar)
{
    if (scalar.flags & SCALAR_UNKNOWN) {
        interpreter_print(interpreter, "?");
        return;
    }
    interpreter_require_defined(interpreter, scalar, "a printed value");
    if (type->kind == TYPE_FLOAT)
        interpreter_print(interpreter, "%g", scalar_to_double(type, scalar));
    else if (type->kind == TYPE_INDEX || type->signedness == UNSIGNED || type->width == 1)
        interpreter_print(interpreter, "%llu", (unsigned long long)scalar.bits);
    else
        interpreter_print(interpreter, "%lld", (long long)scalar_to_signed(type, scalar));
}

static void print_repeated(struct interpreter *interpreter, const char *text, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        interpreter_print(interpreter, "%s", text);
}

static void print_vector(struct interpreter *interpreter, const struct shaped *vector)
{
    int64_t *indices = allocate_indices(interpreter, vector->rank);
    uint32_t depth = vector->rank ? vector->rank : 1;
    print_repeated(interpreter, "( ", depth);
    for (;;) {
        interpreter_count_steps(interpreter, 1);
        print_scalar(interpreter, vector->element, shaped_load(interpreter, vector, indices));
        if (!advance_indices(indices, vector->sizes, vector->rank))
            break;
        uint32_t wrapped_count = 0;
        while (!indices[vector->rank - 1 - wrapped_count])
            wrapped_count++;
        print_repeated(interpreter, " )", wrapped_count);
        interpreter_print(interpreter, ", ");
        print_repeated(interpreter, "( ", wrapped_count);
    }
    print_repeated(interpreter, " )", depth);
}

static void execute_print(struct interpreter *interpreter, const struct op *op)
{
    static const char *const punctuation_texts[] = {"", "\n", ", ", "( ", " )"};
    if (op->operand_count) {
        const struct type *type = op_get_operand(op, 0)->type;
        require_supported_type(interpreter, type_get_element(type));
        if (type_is_shaped(type))
            print_vector(interpreter, interpreter_get_shaped(interpreter, op, 0));
        else
            print_scalar(interpreter, type, interpreter_get_scalar(interpreter, op, 0));
    }
    const struct attr *literal = op_get_attr(op, "stringLiteral"),
                      *punctuation = op_get_attr(op, "punctuation");
    if (literal)
        interpreter_print(interpreter, "%.*s", STR_ARG(literal->text));
    else
        interpreter_print(interpreter, "%s", punctuation ? punctuation_texts[punctuation->integer] : "\n");
}

const struct op_handler vector_print_handlers[] = {{"vector.print", .execute = execute_print}, {0}};
