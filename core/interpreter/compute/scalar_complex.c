/* The scalar ops of the complex dialect. Sums and products round each step to the element type, as MLIR's
 * lowering does. The other functions are computed in double and rounded once. */
#include "core/interpreter/compute/scalar.h"

#include <complex.h>
#include <math.h>

enum complex_opcode {
    COMPLEX_ABS,
    COMPLEX_ADD,
    COMPLEX_ANGLE,
    COMPLEX_ATAN2,
    COMPLEX_CONJ,
    COMPLEX_COS,
    COMPLEX_DIV,
    COMPLEX_EXP,
    COMPLEX_EXPM1,
    COMPLEX_LOG,
    COMPLEX_LOG1P,
    COMPLEX_MUL,
    COMPLEX_NEG,
    COMPLEX_POW,
    COMPLEX_POWI,
    COMPLEX_RSQRT,
    COMPLEX_SIGN,
    COMPLEX_SIN,
    COMPLEX_SQRT,
    COMPLEX_SUB,
    COMPLEX_TAN,
    COMPLEX_TANH,
};

static uint64_t get_part(scalar_bits bits, bool is_imaginary)
{
    return (uint64_t)(is_imaginary ? bits >> 64 : bits);
}

static double complex decode_number(const struct type *type, scalar_bits bits)
{
    if (type->kind != TYPE_COMPLEX)
        return (double)sign_extend(bits, type->width);
    const struct type *element = type->element;
    return __builtin_complex(float_to_double(element->float_kind, get_part(bits, false)),
                             float_to_double(element->float_kind, get_part(bits, true)));
}

static double multiply_rounded(enum float_kind kind, double a, double b)
{
    return float_to_double(kind, float_from_double(kind, a * b));
}

static double complex compute_complex(const struct scalar_operation *operation, double complex a,
                                      double complex b)
{
    enum float_kind kind = operation->input->element->float_kind;
    switch ((enum complex_opcode)operation->opcode) {
    case COMPLEX_ABS:
        return cabs(a);
    case COMPLEX_ADD:
        return a + b;
    case COMPLEX_ANGLE:
        return carg(a);
    case COMPLEX_ATAN2:
        return -I * clog((b + I * a) / csqrt(a * a + b * b));
    case COMPLEX_CONJ:
        return conj(a);
    case COMPLEX_COS:
        return ccos(a);
    case COMPLEX_DIV:
        return a / b;
    case COMPLEX_EXP:
        return cexp(a);
    case COMPLEX_EXPM1:
        return 2 * cexp(a / 2) * csinh(a / 2); /* no cancellation near 0 */
    case COMPLEX_LOG:
        return clog(a);
    case COMPLEX_LOG1P:
        return (double complex)clogl(1.0L + a);
    case COMPLEX_MUL:
        return __builtin_complex(
            multiply_rounded(kind, creal(a), creal(b)) - multiply_rounded(kind, cimag(a), cimag(b)),
            multiply_rounded(kind, cimag(a), creal(b)) + multiply_rounded(kind, creal(a), cimag(b)));
    case COMPLEX_NEG:
        return -a;
    case COMPLEX_POW:
    case COMPLEX_POWI:
        return b == 0 ? 1 : cpow(a, b);
    case COMPLEX_RSQRT:
        return 1 / csqrt(a);
    case COMPLEX_SIGN:
        return a == 0 ? a : a / cabs(a);
    case COMPLEX_SIN:
        return csin(a);
    case COMPLEX_SQRT:
        return csqrt(a);
    case COMPLEX_SUB:
        return a - b;
    case COMPLEX_TAN:
        return ctan(a);
    case COMPLEX_TANH:
        return ctanh(a);
    }
    unreachable();
}

static enum scalar_status evaluate_function(const struct scalar_operation *operation,
                                            const scalar_bits *operands, scalar_bits *result)
{
    const struct type *element = operation->input->element;
    double complex value = compute_complex(operation, decode_number(operation->input, operands[0]),
                                           decode_number(operation->last_input, operands[1]));
    *result = float_from_double(element->float_kind, creal(value));
    if (operation->output->kind == TYPE_COMPLEX)
        *result |= float_from_double(element->float_kind, cimag(value)) << 64;
    return SCALAR_DEFINED;
}

static enum scalar_status evaluate_equality(const struct scalar_operation *operation,
                                            const scalar_bits *operands, scalar_bits *result)
{
    bool is_equal =
        decode_number(operation->input, operands[0]) == decode_number(operation->input, operands[1]);
    *result = is_equal == operation->opcode;
    return SCALAR_DEFINED;
}

static enum scalar_status evaluate_create(const struct scalar_operation *, const scalar_bits *operands,
                                          scalar_bits *result)
{
    *result = operands[0] | operands[1] << 64;
    return SCALAR_DEFINED;
}

static enum scalar_status evaluate_part(const struct scalar_operation *operation, const scalar_bits *operands,
                                        scalar_bits *result)
{
    *result = get_part(operands[0], operation->opcode);
    return SCALAR_DEFINED;
}

static enum scalar_status evaluate_bitcast(const struct scalar_operation *operation,
                                           const scalar_bits *operands, scalar_bits *result)
{
    *result = operands[0];
    if (operation->input->kind == TYPE_COMPLEX)
        *result = get_part(*result, false) | (scalar_bits)get_part(*result, true)
                                                 << operation->input->element->width;
    if (operation->output->kind == TYPE_COMPLEX) {
        uint32_t width = operation->output->element->width;
        *result = truncate_bits((uint64_t)*result, width) | *result >> width << 64;
    }
    return SCALAR_DEFINED;
}

#define FUNCTION(name, operation) {"complex." name, evaluate_function, .opcode = COMPLEX_##operation}

const struct scalar_definition complex_definitions[] = {
    {"complex.bitcast", .evaluate = evaluate_bitcast},
    {"complex.create", .evaluate = evaluate_create},
    {"complex.re", evaluate_part, .opcode = false},
    {"complex.im", evaluate_part, .opcode = true},
    {"complex.eq", evaluate_equality, .opcode = true},
    {"complex.neq", evaluate_equality, .opcode = false},
    FUNCTION("abs", ABS),
    FUNCTION("add", ADD),
    FUNCTION("angle", ANGLE),
    FUNCTION("atan2", ATAN2),
    FUNCTION("conj", CONJ),
    FUNCTION("cos", COS),
    FUNCTION("div", DIV),
    FUNCTION("exp", EXP),
    FUNCTION("expm1", EXPM1),
    FUNCTION("log", LOG),
    FUNCTION("log1p", LOG1P),
    FUNCTION("mul", MUL),
    FUNCTION("neg", NEG),
    FUNCTION("pow", POW),
    FUNCTION("powi", POWI),
    FUNCTION("rsqrt", RSQRT),
    FUNCTION("sign", SIGN),
    FUNCTION("sin", SIN),
    FUNCTION("sqrt", SQRT),
    FUNCTION("sub", SUB),
    FUNCTION("tan", TAN),
    FUNCTION("tanh", TANH),
    {0},
};
