/* The scalar ops on floating-point numbers. As in LLVM, a format narrower than f32 is computed in f32 and
 * then rounded. f80 and f128 are computed in long double. */
#include "core/interpreter/compute/scalar.h"
#include "core/ir/float_format.h"

#include <tgmath.h>

static double f64_from_bits(scalar_bits bits)
{
    return (union {
               uint64_t bits;
               double value;
           }){.bits = (uint64_t)bits}
        .value;
}

static scalar_bits f64_to_bits(double value)
{
    return (union {
               double value;
               uint64_t bits;
           }){.value = value}
        .bits;
}

long double float_to_long_double(enum float_kind kind, scalar_bits bits)
{
    if (kind == FLOAT_F32)
        return f32_from_bits(bits);
    if (kind == FLOAT_F64)
        return f64_from_bits(bits);
    struct float_parts parts = float_split(kind, bits);
    long double magnitude = parts.class == FLOAT_NAN ? NAN
                            : parts.class == FLOAT_INFINITE
                                ? INFINITY
                                : ldexp((long double)parts.significand, parts.exponent);
    return parts.negative ? -magnitude : magnitude;
}

scalar_bits float_from_long_double(enum float_kind kind, long double value)
{
    constexpr int SIGNIFICAND_BITS = 113;
    if (kind == FLOAT_F32)
        return f32_to_bits((float)value);
    if (kind == FLOAT_F64)
        return f64_to_bits((double)value);
    if ((double)value == value)
        return float_from_double(kind, (double)value);
    struct float_parts parts = {.class = FLOAT_NAN, .negative = signbit(value)};
    if (!isnan(value)) {
        parts.class = FLOAT_FINITE;
        parts.significand = (float_bits)ldexp(frexp(fabs(value), &parts.exponent), SIGNIFICAND_BITS);
        parts.exponent -= SIGNIFICAND_BITS;
    }
    return float_join(kind, parts);
}

/* ---- Arithmetic: X(opcode, op name, expression of a, b and c, fast path) */

#define MAXIMUM(a, b) (isnan(a) ? (a) : isnan(b) || (b) > (a) || ((a) == (b) && signbit(a)) ? (b) : (a))
#define MINIMUM(a, b) (isnan(a) ? (a) : isnan(b) || (b) < (a) || ((a) == (b) && signbit(b)) ? (b) : (a))

#define FLOAT_FUNCTIONS(X)                                                                                   \
    X(ADD, "arith.addf", a + b, ADD_F32)                                                                     \
    X(SUB, "arith.subf", a - b, SUB_F32)                                                                     \
    X(MUL, "arith.mulf", (a * b), MUL_F32)                                                                   \
    X(DIV, "arith.divf", a / b, NONE)                                                                        \
    X(REM, "arith.remf", fmod(a, b), NONE)                                                                   \
    X(NEG, "arith.negf", -a, NONE)                                                                           \
    X(MAXIMUM, "arith.maximumf", MAXIMUM(a, b), NONE)                                                        \
    X(MINIMUM, "arith.minimumf", MINIMUM(a, b), NONE)                                                        \
    X(MAXNUM, "arith.maxnumf", isnan(a) || b > a ? b : a, NONE)                                              \
    X(MINNUM, "arith.minnumf", isnan(a) || b < a ? b : a, NONE)                                              \
    X(CLAMP, "math.clampf", a<b ? b : a> c ? c : a, NONE)                                                    \
    X(ABS, "math.absf", fabs(a), NONE)                                                                       \
    X(ACOS, "math.acos", acos(a), NONE)                                                                      \
    X(ACOSH, "math.acosh", acosh(a), NONE)                                                                   \
    X(ASIN, "math.asin", asin(a), NONE)                                                                      \
    X(ASINH, "math.asinh", asinh(a), NONE)                                                                   \
    X(ATAN, "math.atan", atan(a), NONE)                                                                      \
    X(ATAN2, "math.atan2", atan2(a, b), NONE)                                                                \
    X(ATANH, "math.atanh", atanh(a), NONE)                                                                   \
    X(CBRT, "math.cbrt", cbrt(a), NONE)                                                                      \
    X(CEIL, "math.ceil", ceil(a), NONE)                                                                      \
    X(COPYSIGN, "math.copysign", copysign(a, b), NONE)                                                       \
    X(COS, "math.cos", cos(a), NONE)                                                                         \
    X(COSH, "math.cosh", cosh(a), NONE)                                                                      \
    X(ERF, "math.erf", erf(a), NONE)                                                                         \
    X(ERFC, "math.erfc", erfc(a), NONE)                                                                      \
    X(EXP, "math.exp", exp(a), NONE)                                                                         \
    X(EXP2, "math.exp2", exp2(a), NONE)                                                                      \
    X(EXPM1, "math.expm1", expm1(a), NONE)                                                                   \
    X(FLOOR, "math.floor", floor(a), NONE)                                                                   \
    X(FMA, "math.fma", fma(a, b, c), NONE)                                                                   \
    X(LOG, "math.log", log(a), NONE)                                                                         \
    X(LOG10, "math.log10", log10(a), NONE)                                                                   \
    X(LOG1P, "math.log1p", log1p(a), NONE)                                                                   \
    X(LOG2, "math.log2", log2(a), NONE)                                                                      \
    X(POW, "math.powf", pow(a, b), NONE)                                                                     \
    X(ROUND, "math.round", round(a), NONE)                                                                   \
    X(ROUND_EVEN, "math.roundeven", nearbyint(a), NONE)                                                      \
    X(RSQRT, "math.rsqrt", 1 / sqrt(a), NONE)                                                                \
    X(SIN, "math.sin", sin(a), NONE)                                                                         \
    X(SINCOS, "math.sincos", operation->mode ? cos(a) : sin(a), NONE)                                        \
    X(SINH, "math.sinh", sinh(a), NONE)                                                                      \
    X(SQRT, "math.sqrt", sqrt(a), NONE)                                                                      \
    X(TAN, "math.tan", tan(a), NONE)                                                                         \
    X(TANH, "math.tanh", tanh(a), NONE)                                                                      \
    X(TRUNC, "math.trunc", trunc(a), NONE)                                                                   \
    X(VECTOR_FMA, "vector.fma", fma(a, b, c), NONE)

#define DECLARE_OPCODE(opcode, name, expression, fast_path) OPCODE_##opcode,
#define DEFINE_CASE(opcode, name, expression, fast_path)                                                     \
    case OPCODE_##opcode:                                                                                    \
        return expression;
#define DEFINE_ROW(opcode, name, expression, fast_path)                                                      \
    {name, evaluate_arithmetic, OPCODE_##opcode, FAST_PATH_##fast_path},
#define DEFINE_COMPUTATION(function, real)                                                                   \
    static real function(const struct scalar_operation *operation, real a, real b, real c)                   \
    {                                                                                                        \
        switch ((enum float_opcode)operation->opcode) {                                                      \
            FLOAT_FUNCTIONS(DEFINE_CASE)                                                                     \
        }                                                                                                    \
        unreachable();                                                                                       \
    }

enum float_opcode { FLOAT_FUNCTIONS(DECLARE_OPCODE) };

/* NOLINTBEGIN(readability-function-cognitive-complexity,bugprone-branch-clone): one case per table row */
DEFINE_COMPUTATION(compute_float, float)
DEFINE_COMPUTATION(compute_double, double)
DEFINE_COMPUTATION(compute_long_double, long double)
/* NOLINTEND(readability-function-cognitive-complexity,bugprone-branch-clone) */

static enum scalar_status evaluate_arithmetic(const struct scalar_operation *operation,
                                              const scalar_bits *operands, scalar_bits *result)
{
    enum float_kind kind = operation->input->float_kind;
    if (kind == FLOAT_F32) {
        *result = f32_to_bits(compute_float(operation, f32_from_bits(operands[0]), f32_from_bits(operands[1]),
                                            f32_from_bits(operands[2])));
    } else if (kind == FLOAT_F64) {
        *result = f64_to_bits(compute_double(operation, f64_from_bits(operands[0]),
                                             f64_from_bits(operands[1]), f64_from_bits(operands[2])));
    } else {
        long double values[MAX_SCALAR_OPERAND_COUNT] = {};
        for (uint32_t i = 0; i < operation->operand_count; i++)
            values[i] = float_to_long_double(kind, operands[i]);
        *result = float_from_long_double(
            kind, operation->input->width > 64
                      ? compute_long_double(operation, values[0], values[1], values[2])
                      : compute_float(operation, (float)values[0], (float)values[1], (float)values[2]));
    }
    return SCALAR_DEFINED;
}

/* Repeated squaring, rounded at each step, as llvm.powi does it. */
static enum scalar_status evaluate_integer_power(const struct scalar_operation *operation,
                                                 const scalar_bits *operands, scalar_bits *result)
{
    struct scalar_operation step = {.input = operation->input, .opcode = OPCODE_MUL, .operand_count = 2};
    int64_t exponent = sign_extend(operands[1], operation->last_input->width);
    scalar_bits one = float_from_double(operation->input->float_kind, 1), factor = operands[0];
    *result = one;
    for (uint64_t bits = exponent < 0 ? -(uint64_t)exponent : (uint64_t)exponent; bits; bits >>= 1) {
        if (bits & 1)
            evaluate_arithmetic(&step, (const scalar_bits[]){*result, factor, 0}, result);
        evaluate_arithmetic(&step, (const scalar_bits[]){factor, factor, 0}, &factor);
    }
    step.opcode = OPCODE_DIV;
    return exponent < 0 ? evaluate_arithmetic(&step, (const scalar_bits[]){one, *result, 0}, result)
                        : SCALAR_DEFINED;
}

/* ---- Predicates */

static enum scalar_status evaluate_comparison(const struct scalar_operation *operation,
                                              const scalar_bits *operands, scalar_bits *result)
{
    enum { EQUAL = 1, GREATER = 2, LESS = 4, UNORDERED = 8 };
    /* by predicate: false, oeq, ogt, oge, olt, ole, one, ord, ueq, ugt, uge, ult, ule, une, uno, true */
    static const uint8_t accepted_relations[] = {0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 13, 14, 8, 15};
    long double a = float_to_long_double(operation->input->float_kind, operands[0]);
    long double b = float_to_long_double(operation->input->float_kind, operands[1]);
    unsigned relation = a == b ? EQUAL : a > b ? GREATER : a < b ? LESS : UNORDERED;
    *result = (accepted_relations[operation->mode] & relation) != 0;
    return SCALAR_DEFINED;
}

static enum scalar_status evaluate_class(const struct scalar_operation *operation,
                                         const scalar_bits *operands, scalar_bits *result)
{
    *result = float_split(operation->input->float_kind, operands[0]).class == operation->opcode;
    return SCALAR_DEFINED;
}

static enum scalar_status evaluate_is_normal(const struct scalar_operation *operation,
                                             const scalar_bits *operands, scalar_bits *result)
{
    enum float_kind kind = operation->input->float_kind;
    struct float_parts parts = float_split(kind, operands[0]);
    *result = parts.class == FLOAT_FINITE && parts.significand >> (float_kind_get_precision(kind) - 1);
    return SCALAR_DEFINED;
}

/* ---- Conversions */

enum rounding_mode {
    ROUND_NEAREST_EVEN,
    ROUND_DOWNWARD,
    ROUND_UPWARD,
    ROUND_TOWARD_ZERO,
    ROUND_NEAREST_AWAY
};

/* Rounds the finite `value` to `kind`. The bit patterns of one sign are ordered by magnitude, so the other
 * candidate is adjacent to the nearest one. */
static scalar_bits round_with_mode(enum float_kind kind, long double value, enum rounding_mode mode)
{
    scalar_bits nearest = float_from_long_double(kind, value);
    long double rounded = float_to_long_double(kind, nearest);
    if (rounded == value || isnan(rounded))
        return nearest;
    bool rounded_away = fabs(rounded) > fabs(value);
    if (mode == ROUND_NEAREST_AWAY)
        return nearest +
               (!rounded_away && float_to_long_double(kind, nearest + 1) - value == value - rounded);
    bool rounds_away = mode == (value < 0 ? ROUND_DOWNWARD : ROUND_UPWARD);
    return nearest + rounds_away - rounded_away;
}

static enum scalar_status evaluate_float_cast(const struct scalar_operation *operation,
                                              const scalar_bits *operands, scalar_bits *result)
{
    enum float_kind from = operation->input->float_kind, to = operation->output->float_kind;
    struct float_parts parts = float_split(from, operands[0]);
    *result = operation->mode == ROUND_NEAREST_EVEN || parts.class != FLOAT_FINITE
                  ? float_join(to, parts)
                  : round_with_mode(to, float_to_long_double(from, operands[0]), operation->mode);
    return SCALAR_DEFINED;
}

enum { CAST_UNSIGNED, CAST_SIGNED };

static enum scalar_status evaluate_integer_to_float(const struct scalar_operation *operation,
                                                    const scalar_bits *operands, scalar_bits *result)
{
    long double value = operation->opcode == CAST_SIGNED
                            ? (long double)sign_extend(operands[0], operation->input->width)
                            : (long double)(uint64_t)operands[0];
    *result = float_from_long_double(operation->output->float_kind, value);
    return SCALAR_DEFINED;
}

static enum scalar_status evaluate_float_to_integer(const struct scalar_operation *operation,
                                                    const scalar_bits *operands, scalar_bits *result)
{
    long double value = trunc(float_to_long_double(operation->input->float_kind, operands[0]));
    bool is_signed = operation->opcode == CAST_SIGNED;
    long double limit = (long double)(operation->output_mask >> is_signed) + 1;
    *result = 0;
    if (!(value < limit && value >= (is_signed ? -limit : 0)))
        return SCALAR_POISON;
    *result = (is_signed ? (uint64_t)(int64_t)value : (uint64_t)value) & operation->output_mask;
    return SCALAR_DEFINED;
}

/* The scale is first converted to f8E8M0FNU, which keeps only its exponent. */
static enum scalar_status evaluate_scaling_cast(const struct scalar_operation *operation,
                                                const scalar_bits *operands, scalar_bits *result)
{
    long double value = float_to_long_double(operation->input->float_kind, operands[0]);
    long double scale = exp2(logb(float_to_long_double(operation->last_input->float_kind, operands[1])));
    *result = float_from_long_double(operation->output->float_kind,
                                     operation->opcode == OPCODE_MUL ? value * scale : value / scale);
    return SCALAR_DEFINED;
}

const struct scalar_definition float_definitions[] = {
    {"arith.cmpf", .evaluate = evaluate_comparison},
    {"arith.extf", .evaluate = evaluate_float_cast},
    {"arith.truncf", .evaluate = evaluate_float_cast},
    {"arith.sitofp", evaluate_integer_to_float, .opcode = CAST_SIGNED},
    {"arith.uitofp", evaluate_integer_to_float, .opcode = CAST_UNSIGNED},
    {"arith.fptosi", evaluate_float_to_integer, .opcode = CAST_SIGNED},
    {"arith.fptoui", evaluate_float_to_integer, .opcode = CAST_UNSIGNED},
    {"arith.scaling_extf", evaluate_scaling_cast, .opcode = OPCODE_MUL},
    {"arith.scaling_truncf", evaluate_scaling_cast, .opcode = OPCODE_DIV},
    {"math.fpowi", .evaluate = evaluate_integer_power},
    {"math.isfinite", evaluate_class, .opcode = FLOAT_FINITE},
    {"math.isinf", evaluate_class, .opcode = FLOAT_INFINITE},
    {"math.isnan", evaluate_class, .opcode = FLOAT_NAN},
    {"math.isnormal", .evaluate = evaluate_is_normal},
    FLOAT_FUNCTIONS(DEFINE_ROW){0},
};
