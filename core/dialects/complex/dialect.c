/* The definitions of complex's ops. */
#include "core/dialects/arith/op_def_macros.h"
#include "core/dialects/complex/complex.h"
#include "core/dialects/dialects.h"
#include "core/text/text.h"

constexpr uint32_t COMPLEX = TYPES_IN_SCALAR | TYPES_OF_COMPLEX;
constexpr uint32_t REAL = TYPES_IN_SCALAR | TYPES_OF_FLOAT;

static const struct value_group complex_results[] = {{.name = "result", .types = COMPLEX}, {0}};

static bool verify_float_parts(struct job *job, const struct op *op)
{
    const struct type *type = op_get_operand(op, 0)->type;
    return type->element->kind == TYPE_FLOAT ||
           op_error(job, op, "operand #0 must have floating-point elements, but got '%s'",
                    type_to_text(job, type));
}

#define ARITHMETIC(op_name, groups, syntax)                                                                  \
    {.name = (op_name),                                                                                      \
     .traits = OP_EFFECTS_LISTED,                                                                            \
     .operands = (groups),                                                                                   \
     .results = complex_results,                                                                             \
     .verify = verify_float_parts,                                                                           \
     .attrs = fastmath_attrs,                                                                                \
     .assembly_format = syntax " " FASTMATH_SYNTAX "attr-dict `:` type($result)"}
#define UNARY(op_name) ARITHMETIC(op_name, unary_operands, "$operand")
#define BINARY(op_name) ARITHMETIC(op_name, binary_operands, "$lhs `,` $rhs")

#define TO_REAL(op_name)                                                                                     \
    {.name = (op_name),                                                                                      \
     .traits = OP_EFFECTS_LISTED,                                                                            \
     .operands = OPERANDS({.name = "complex", .types = COMPLEX}),                                            \
     .results = RESULTS({.name = "result",                                                                   \
                         .types = REAL,                                                                      \
                         .same_type_as = "complex",                                                          \
                         .type_transform = type_transform_element}),                                         \
     .attrs = fastmath_attrs,                                                                                \
     .assembly_format = "$complex " FASTMATH_SYNTAX "attr-dict `:` type($complex)"}

#define COMPARISON(op_name)                                                                                  \
    {.name = (op_name),                                                                                      \
     .traits = OP_EFFECTS_LISTED,                                                                            \
     .operands = OPERANDS({.name = "lhs", .types = COMPLEX}, {.name = "rhs", .same_type_as = "lhs"}),        \
     .results = RESULTS({.name = "result", .types = TYPES_BOOL}),                                            \
     .verify = verify_float_parts,                                                                           \
     .assembly_format = "$lhs `,` $rhs attr-dict `:` type($lhs)"}

const struct op_def complex_add_op = BINARY("complex.add");
const struct op_def complex_sub_op = BINARY("complex.sub");
const struct op_def complex_mul_op = BINARY("complex.mul");
const struct op_def complex_div_op = BINARY("complex.div");

static bool verify_constant(struct job *job, const struct op *op)
{
    const struct attr *parts = op_get_attr(op, "value");
    const struct type *element = op->results[0]->type->element;
    if (parts->count != 2 || parts->items[0]->type != element || parts->items[1]->type != element)
        return op_error(job, op,
                        "requires 'value' to be two numbers of the result's element type '%s', found '%.80s'",
                        type_to_text(job, element), attr_to_text(job, parts));
    return true;
}

/* Not OP_CONSTANT, since its "value" has no type of its own. */
const struct op_def complex_constant_op = {
    .name = "complex.constant",
    .traits = OP_EFFECTS_LISTED,
    .results = complex_results,
    .attrs = ATTRS({.name = "value", .accepts = ATTRS_ARRAY}),
    .assembly_format = "$value attr-dict `:` type($result)",
    .result_name = "cst",
    .verify = verify_constant,
};

static const struct op_def create_op = {
    .name = "complex.create",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS(
        {.name = "real", .types = REAL, .same_type_as = "result", .type_transform = type_transform_element},
        {.name = "imaginary",
         .types = REAL,
         .same_type_as = "result",
         .type_transform = type_transform_element}),
    .results = complex_results,
    .assembly_format = "$real `,` $imaginary attr-dict `:` type($result)",
};

static const struct op_def powi_op = {
    .name = "complex.powi",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({.name = "lhs", .same_type_as = "result"},
                         {.name = "rhs", .types = TYPES_IN_SCALAR | TYPES_OF_SIGNLESS}),
    .results = complex_results,
    .attrs = optional_fastmath_attrs,
    .assembly_format = "$lhs `,` $rhs " FASTMATH_SYNTAX "attr-dict `:` type($result) `,` type($rhs)",
    .verify = verify_float_parts,
};

static uint32_t get_total_width(const struct type *type)
{
    return type->kind == TYPE_COMPLEX ? 2 * type->element->width : type->width;
}

static bool verify_bitcast(struct job *job, const struct op *op)
{
    const struct type *from = op_get_operand(op, 0)->type, *to = op->results[0]->type;
    if (from != to && (from->kind == TYPE_COMPLEX) == (to->kind == TYPE_COMPLEX))
        return report_cast_types(job, op, "requires that either input or output has a complex type");
    return get_total_width(from) == get_total_width(to) ||
           op_error(job, op, "casting bitwidths do not match: '%s' has %u bits and '%s' has %u",
                    type_to_text(job, from), get_total_width(from), type_to_text(job, to),
                    get_total_width(to));
}

constexpr uint32_t NUMBER = COMPLEX | REAL | TYPES_OF_INTEGER;

static const struct op_def bitcast_op = {
    .name = "complex.bitcast",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({.name = "operand", .types = NUMBER}),
    .results = RESULTS({.name = "result", .types = NUMBER}),
    .assembly_format = "$operand attr-dict `:` type($operand) `to` type($result)",
    .verify = verify_bitcast,
};

static const struct op_def *const ops[] = {
    &complex_add_op,
    &complex_sub_op,
    &complex_mul_op,
    &complex_div_op,
    &complex_constant_op,
    &create_op,
    &powi_op,
    &bitcast_op,
    UNNAMED_OP(BINARY("complex.atan2")),
    UNNAMED_OP(BINARY("complex.pow")),
    UNNAMED_OP(UNARY("complex.conj")),
    UNNAMED_OP(UNARY("complex.cos")),
    UNNAMED_OP(UNARY("complex.exp")),
    UNNAMED_OP(UNARY("complex.expm1")),
    UNNAMED_OP(UNARY("complex.log")),
    UNNAMED_OP(UNARY("complex.log1p")),
    UNNAMED_OP(UNARY("complex.neg")),
    UNNAMED_OP(UNARY("complex.rsqrt")),
    UNNAMED_OP(UNARY("complex.sign")),
    UNNAMED_OP(UNARY("complex.sin")),
    UNNAMED_OP(UNARY("complex.sqrt")),
    UNNAMED_OP(UNARY("complex.tan")),
    UNNAMED_OP(UNARY("complex.tanh")),
    UNNAMED_OP(TO_REAL("complex.abs")),
    UNNAMED_OP(TO_REAL("complex.angle")),
    UNNAMED_OP(TO_REAL("complex.im")),
    UNNAMED_OP(TO_REAL("complex.re")),
    UNNAMED_OP(COMPARISON("complex.eq")),
    UNNAMED_OP(COMPARISON("complex.neq")),
    nullptr,
};

static const struct op_def *const *const op_lists[] = {ops, nullptr};

const struct dialect complex_dialect = {.name = "complex", .ops = op_lists};
