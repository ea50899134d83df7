/* The combining functions of memref.atomic_rmw and affine.parallel. */
#include "core/dialects/memref/memref.h"
#include "core/interpreter/structural.h"
#include "core/text/text.h"

#include <math.h>

static struct str get_kind_name(struct interpreter *interpreter, int64_t kind, const struct type *type)
{
    const struct enum_case *entry = memref_atomic_kind.cases;
    while (entry->name && entry->value != (uint64_t)kind)
        entry++;
    if (!entry->name || !type->width || type->width > 64)
        interpreter_raise_unsupported(
            interpreter, "a reduction is supported only on scalars of at most 64 bits, but got '%s'",
            type_to_text(interpreter->job, type));
    return str_from_text(entry->name);
}

static double combine_floats(struct str name, double a, double b)
{
    if (str_equal_text(name, "addf"))
        return a + b;
    if (str_equal_text(name, "mulf"))
        return a * b;
    if (isnan(a) || isnan(b))
        return str_starts_with(name, "maxnum") || str_starts_with(name, "minnum") ? fmax(a, b) : NAN;
    bool is_less = a < b || (a == b && signbit(a));
    return is_less == str_starts_with(name, "min") ? a : b;
}

static uint64_t combine_integers(struct str name, const struct type *type, struct scalar a, struct scalar b)
{
    if (str_equal_text(name, "addi"))
        return a.bits + b.bits;
    if (str_equal_text(name, "muli"))
        return a.bits * b.bits;
    if (str_equal_text(name, "andi"))
        return a.bits & b.bits;
    if (str_equal_text(name, "ori"))
        return a.bits | b.bits;
    if (str_equal_text(name, "xori"))
        return a.bits ^ b.bits;
    bool is_less = name.data[name.length - 1] == 'u' ? a.bits < b.bits
                                                     : scalar_to_signed(type, a) < scalar_to_signed(type, b);
    return is_less == str_starts_with(name, "min") ? a.bits : b.bits;
}

struct scalar apply_reduction(struct interpreter *interpreter, int64_t kind, const struct type *type,
                              struct scalar a, struct scalar b)
{
    struct str name = get_kind_name(interpreter, kind, type);
    if (str_equal_text(name, "assign"))
        return b;
    struct scalar result = type->kind == TYPE_FLOAT
                               ? scalar_from_double(type, combine_floats(name, scalar_to_double(type, a),
                                                                         scalar_to_double(type, b)))
                               : scalar_from_integer(type, (int64_t)combine_integers(name, type, a, b));
    result.flags = a.flags | b.flags;
    return result;
}

struct scalar get_reduction_identity(struct interpreter *interpreter, int64_t kind, const struct type *type)
{
    struct str name = get_kind_name(interpreter, kind, type);
    bool is_product = str_starts_with(name, "mul");
    if (type->kind == TYPE_FLOAT) {
        if (str_starts_with(name, "maxnum") || str_starts_with(name, "minnum"))
            return scalar_from_double(type, NAN);
        return scalar_from_double(type, str_starts_with(name, "max")   ? -INFINITY
                                        : str_starts_with(name, "min") ? INFINITY
                                                                       : (double)is_product);
    }
    uint64_t sign_bit = UINT64_C(1) << (type->width - 1);
    if (str_equal_text(name, "maxs") || str_equal_text(name, "mins"))
        return (struct scalar){.bits = str_equal_text(name, "maxs") ? sign_bit : sign_bit - 1};
    return scalar_from_integer(
        type, str_equal_text(name, "minu") || str_equal_text(name, "andi") ? -1 : is_product);
}
