/* The external functions, of MLIR's runner libraries and of the C library, that test programs call. */
#include "core/interpreter/heap.h"
#include "core/interpreter/structural.h"
#include "core/ir/symbols.h"

#include <inttypes.h>

static void print_number(struct interpreter *interpreter, const struct type *type, struct scalar scalar,
                         bool is_unsigned)
{
    interpreter_require_defined(interpreter, scalar, "a printed value");
    if (type->kind == TYPE_COMPLEX) {
        interpreter_print(interpreter, "(");
        print_number(interpreter, type->element, (struct scalar){.bits = scalar.bits}, false);
        interpreter_print(interpreter, ",");
        print_number(interpreter, type->element, (struct scalar){.bits = scalar.high}, false);
        interpreter_print(interpreter, ")");
    } else if (type->kind == TYPE_FLOAT) {
        interpreter_print(interpreter, "%g", scalar_to_double(type, scalar));
    } else if (is_unsigned) {
        interpreter_print(interpreter, "%" PRIu64, scalar.bits);
    } else {
        interpreter_print(interpreter, "%" PRId64, scalar_to_signed(type, scalar));
    }
}

/* Prints the elements as printMemrefF32 does. The header omits the address, offset and strides, which a
 * bufferizer is free to choose. */
static void print_memref(struct interpreter *interpreter, const struct shaped *shaped)
{
    uint32_t rank = shaped->rank;
    interpreter_print(interpreter, "Unranked Memref rank = %u sizes = [", rank);
    for (uint32_t i = 0; i < rank; i++)
        interpreter_print(interpreter, "%s%" PRId64, i ? ", " : "", shaped->sizes[i]);
    interpreter_print(interpreter, "] data = \n");
    int64_t *indices = ARENA_ARRAY(&interpreter->job->scratch, int64_t, rank);
    uint32_t depth = 0, bracket_count = rank ? rank : 1;
    for (bool has_next = shaped_get_element_count(shaped) > 0; has_next;) {
        interpreter_count_steps(interpreter, 1);
        for (; depth < bracket_count; depth++)
            interpreter_print(interpreter, "[");
        print_number(interpreter, shaped->element, shaped_load(interpreter, shaped, indices), false);
        has_next = advance_indices(indices, shaped->sizes, rank);
        for (; depth && (!has_next || !indices[depth - 1]); depth--)
            interpreter_print(interpreter, "]");
        if (has_next)
            interpreter_print(interpreter, ", %s%*s", depth < rank ? "\n" : "", (int)depth, "");
    }
    interpreter_print(interpreter, "\n");
}

static bool is_listed(struct str name, const char *const *names)
{
    while (*names && !str_equal_text(name, *names))
        names++;
    return *names;
}

/* False if `name` is not a printing function of this type. */
static bool call_printer(struct interpreter *interpreter, struct str name, const struct type *type,
                         const struct runtime_value *arguments)
{
    static const char *const punctuation[][2] = {
        {"printNewline", "\n"}, {"printComma", ", "}, {"printOpen", "( "}, {"printClose", " )"}};
    static const char *const scalar_printers[] = {"printI64", "printU64", "printF16", "printBF16",
                                                  "printF32", "printF64", nullptr};
    for (size_t i = 0; i < COUNT_OF(punctuation); i++)
        if (str_equal_text(name, punctuation[i][0])) {
            interpreter_print(interpreter, "%s", punctuation[i][1]);
            return true;
        }
    if (type->input_count != 1)
        return false;
    if (arguments[0].shaped && str_starts_with(name, "printMemref") &&
        !str_starts_with(name, "printMemrefShape"))
        print_memref(interpreter, arguments[0].shaped);
    else if (type->inputs[0]->width && is_listed(name, scalar_printers))
        print_number(interpreter, type->inputs[0], arguments[0].scalar, str_equal_text(name, "printU64"));
    else
        return false;
    return true;
}

/* A C function receives a memref's allocated pointer, so `string` starts at the base of its buffer. */
static uint64_t load_character(struct interpreter *interpreter, const struct shaped *string, int64_t index)
{
    interpreter_count_steps(interpreter, 1);
    struct scalar character = shaped_load_at(interpreter, string, index - string->offset);
    interpreter_require_defined(interpreter, character, "a character of a string");
    return character.bits;
}

/* Whether `entry` is `name`, an equals sign and a value. */
static bool defines_variable(struct interpreter *interpreter, const struct shaped *entry,
                             const struct shaped *name)
{
    for (int64_t index = 0;; index++) {
        uint64_t expected = load_character(interpreter, name, index);
        if (load_character(interpreter, entry, index) != (expected ? expected : '='))
            return false;
        if (!expected)
            return true;
    }
}

/* putenv() retains its argument, and getenv() reads it later. The environment is initially empty, and
 * getenv() returns the entry's number instead of its address. False if `name` is another function. */
static bool call_environment_function(struct interpreter *interpreter, struct str name,
                                      const struct type *type, struct shaped *string,
                                      struct runtime_value *result)
{
    bool is_put = str_equal_text(name, "putenv");
    if ((!is_put && !str_equal_text(name, "getenv")) || !type_is_memref(type->inputs[0]) ||
        string->element->width != 8 || !type->results[0]->width)
        return false;
    auto environment = &interpreter->heap->environment;
    *result = (struct runtime_value){};
    if (is_put)
        VEC_PUSH(interpreter->arena, environment, shaped_retain(string));
    for (uint32_t i = environment->count; !is_put && !result->scalar.bits && i-- > 0;)
        if (defines_variable(interpreter, environment->items[i], string))
            result->scalar.bits = i + 1;
    return true;
}

void interpreter_invoke_external(struct interpreter *interpreter, const struct op *function,
                                 const struct runtime_value *arguments, struct runtime_value *results)
{
    /* Time does not pass in the interpreter, so these have no effect and return 0. */
    static const char *const timing_functions[] = {"usleep", "rtclock", "nanoTime", "printFlops", nullptr};
    struct str name = symbol_get_name(function);
    const struct type *type = function_get_type(function);
    if (str_equal_text(name, "exit") && interpreter->may_exit && type->input_count == 1 &&
        type->inputs[0]->width) {
        interpreter_require_defined(interpreter, arguments[0].scalar, "an exit status");
        if (arguments[0].scalar.bits)
            interpreter_print(interpreter, "exit status %" PRIu64 "\n", arguments[0].scalar.bits);
        interpreter->has_exited = true;
        longjmp(*interpreter->recovery, 1);
    }
    if (!type->result_count && call_printer(interpreter, name, type, arguments))
        return;
    if (type->input_count == 1 && type->result_count == 1 && arguments[0].shaped &&
        call_environment_function(interpreter, name, type, arguments[0].shaped, results))
        return;
    if (!is_listed(name, timing_functions) || type->result_count > 1 ||
        (type->result_count && !type->results[0]->width))
        interpreter_raise_unsupported(interpreter, "cannot execute the external function '%.*s'",
                                      STR_ARG(name));
    if (type->result_count)
        results[0] = (struct runtime_value){};
}
