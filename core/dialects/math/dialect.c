/* The definitions of math's ops. */
#include "core/dialects/arith/op_def_macros.h"
#include "core/dialects/dialects.h"
#include "core/dialects/math/math.h"

const struct op_def math_absf_op = FLOAT_UNARY("math.absf");
const struct op_def math_ceil_op = FLOAT_UNARY("math.ceil");
const struct op_def math_erf_op = FLOAT_UNARY("math.erf");
const struct op_def math_exp_op = FLOAT_UNARY("math.exp");
const struct op_def math_floor_op = FLOAT_UNARY("math.floor");
const struct op_def math_log_op = FLOAT_UNARY("math.log");
const struct op_def math_round_op = FLOAT_UNARY("math.round");
const struct op_def math_rsqrt_op = FLOAT_UNARY("math.rsqrt");
const struct op_def math_sqrt_op = FLOAT_UNARY("math.sqrt");
const struct op_def math_tanh_op = FLOAT_UNARY("math.tanh");
const struct op_def math_powf_op = FLOAT_BINARY("math.powf", 0);

static const struct value_group float_operand[] = {{.name = "operand", .types = FLOAT_LIKE}, {0}};
static const struct value_group ternary_operands[] = {
    {.name = "a", .same_type_as = "result"},
    {.name = "b", .same_type_as = "result"},
    {.name = "c", .same_type_as = "result"},
    {0},
};

static const struct op_def sincos_op = {
    .name = "math.sincos",
    .traits = PURE_ELEMENTWISE,
    .operands = float_operand,
    .results =
        RESULTS({.name = "sin", .same_type_as = "operand"}, {.name = "cos", .same_type_as = "operand"}),
    .attrs = fastmath_attrs,
    .assembly_format = "$operand " FASTMATH_SYNTAX "attr-dict `:` type($operand)",
    .get_asm_names = name_results_after_groups,
};

static const struct op_def fpowi_op = {
    .name = "math.fpowi",
    .traits = PURE_ELEMENTWISE,
    .operands = OPERANDS({.name = "lhs", .same_type_as = "result"}, {.name = "rhs", .types = INT_LIKE}),
    .results = float_results,
    .attrs = fastmath_attrs,
    .assembly_format = "$lhs `,` $rhs " FASTMATH_SYNTAX "attr-dict `:` type($result) `,` type($rhs)",
};

/* Not speculatable: a negative power of zero divides by zero. */
static const struct op_def ipowi_op = {
    .name = "math.ipowi",
    .traits = OP_EFFECTS_LISTED | OP_ELEMENTWISE,
    .operands = binary_operands,
    .results = int_results,
    .assembly_format = "$lhs `,` $rhs attr-dict `:` type($result)",
};

#define INT_OP(op_name, groups, syntax)                                                                      \
    {.name = (op_name),                                                                                      \
     .traits = PURE_ELEMENTWISE,                                                                             \
     .operands = (groups),                                                                                   \
     .results = int_results,                                                                                 \
     .assembly_format = syntax " attr-dict `:` type($result)"}
#define INT_UNARY(op_name) INT_OP(op_name, unary_operands, "$operand")

#define CLASSIFICATION(op_name)                                                                              \
    {.name = (op_name),                                                                                      \
     .traits = PURE_ELEMENTWISE,                                                                             \
     .operands = float_operand,                                                                              \
     .results =                                                                                              \
         RESULTS({.name = "result", .same_type_as = "operand", .type_transform = type_transform_to_bool}),   \
     .attrs = fastmath_attrs,                                                                                \
     .assembly_format = "$operand attr-dict `:` type($operand)"}

static const struct op_def *const ops[] = {
    &math_absf_op,
    &math_ceil_op,
    &math_erf_op,
    &math_exp_op,
    &math_floor_op,
    &math_log_op,
    &math_round_op,
    &math_rsqrt_op,
    &math_sqrt_op,
    &math_tanh_op,
    &math_powf_op,
    &sincos_op,
    &fpowi_op,
    UNNAMED_OP(FLOAT_UNARY("math.acos")),
    UNNAMED_OP(FLOAT_UNARY("math.acosh")),
    UNNAMED_OP(FLOAT_UNARY("math.asin")),
    UNNAMED_OP(FLOAT_UNARY("math.asinh")),
    UNNAMED_OP(FLOAT_UNARY("math.atan")),
    UNNAMED_OP(FLOAT_UNARY("math.atanh")),
    UNNAMED_OP(FLOAT_UNARY("math.cbrt")),
    UNNAMED_OP(FLOAT_UNARY("math.cos")),
    UNNAMED_OP(FLOAT_UNARY("math.cosh")),
    UNNAMED_OP(FLOAT_UNARY("math.erfc")),
    UNNAMED_OP(FLOAT_UNARY("math.exp2")),
    UNNAMED_OP(FLOAT_UNARY("math.expm1")),
    UNNAMED_OP(FLOAT_UNARY("math.log10")),
    UNNAMED_OP(FLOAT_UNARY("math.log1p")),
    UNNAMED_OP(FLOAT_UNARY("math.log2")),
    UNNAMED_OP(FLOAT_UNARY("math.roundeven")),
    UNNAMED_OP(FLOAT_UNARY("math.sin")),
    UNNAMED_OP(FLOAT_UNARY("math.sinh")),
    UNNAMED_OP(FLOAT_UNARY("math.tan")),
    UNNAMED_OP(FLOAT_UNARY("math.trunc")),
    UNNAMED_OP(FLOAT_BINARY("math.atan2", 0)),
    UNNAMED_OP(FLOAT_BINARY("math.copysign", 0)),
    UNNAMED_OP(FLOAT_OP("math.fma", ternary_operands, "$a `,` $b `,` $c", 0)),
    UNNAMED_OP(FLOAT_OP("math.clampf", ternary_operands, "$a `to` ` ` `[` $b `,` $c `]`", 0)),
    UNNAMED_OP(CLASSIFICATION("math.isfinite")),
    UNNAMED_OP(CLASSIFICATION("math.isinf")),
    UNNAMED_OP(CLASSIFICATION("math.isnan")),
    UNNAMED_OP(CLASSIFICATION("math.isnormal")),
    UNNAMED_OP(INT_UNARY("math.absi")),
    UNNAMED_OP(INT_UNARY("math.ctlz")),
    UNNAMED_OP(INT_UNARY("math.ctpop")),
    UNNAMED_OP(INT_UNARY("math.cttz")),
    &ipowi_op,
    nullptr,
};

static const struct op_def *const *const op_lists[] = {ops, nullptr};

const struct dialect math_dialect = {.name = "math", .ops = op_lists};
