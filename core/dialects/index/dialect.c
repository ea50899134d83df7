/* The index dialect: arithmetic on indices whose width is not fixed yet. */
#include "core/dialects/arith/fold.h"
#include "core/dialects/arith/op_def_macros.h"
#include "core/dialects/dialects.h"

static const struct value_group index_pair[] = {
    {.name = "lhs", .types = TYPES_INDEX},
    {.name = "rhs", .types = TYPES_INDEX},
    {0},
};
static const struct value_group index_result[] = {{.name = "result", .types = TYPES_INDEX}, {0}};
static const struct value_group bool_result[] = {{.name = "result", .types = TYPES_BOOL}, {0}};

#define BINARY(op_name, int_operation, more_traits)                                                          \
    UNNAMED_OP({.name = (op_name),                                                                           \
                .traits = OP_EFFECTS_LISTED | (more_traits),                                                 \
                .operands = index_pair,                                                                      \
                .results = index_result,                                                                     \
                .assembly_format = "$lhs `,` $rhs attr-dict",                                                \
                .get_index_expr = (int_operation) <= INT_MUL ? get_int_binary_expr : nullptr,                \
                .is_speculatable = is_int_binary_speculatable,                                               \
                .canonicalize = canonicalize_int_binary,                                                     \
                .data = INT_SEMANTICS(.operation = (int_operation), .is_width_independent = true)})

static bool verify_cast(struct job *job, const struct op *op)
{
    return op_get_operand(op, 0)->type->kind != op->results[0]->type->kind ||
           report_cast_types(job, op, "must cast between index and an integer type");
}

constexpr uint32_t INTEGER_OR_INDEX = TYPES_INDEX | TYPES_OF_INTEGER;

#define CAST(op_name, is_unsigned)                                                                           \
    UNNAMED_OP({.name = (op_name),                                                                           \
                .traits = OP_EFFECTS_LISTED | OP_SPECULATABLE,                                               \
                .operands = OPERANDS({.name = "input", .types = INTEGER_OR_INDEX}),                          \
                .results = RESULTS({.name = "output", .types = INTEGER_OR_INDEX}),                           \
                .assembly_format = "$input attr-dict `:` type($input) `to` type($output)",                   \
                .verify = verify_cast,                                                                       \
                .canonicalize = canonicalize_int_cast,                                                       \
                .data = INT_SEMANTICS(.zero_extends = (is_unsigned), .is_width_independent = true)})

static void name_constant(struct namer *namer, const struct op *op)
{
    name_integer_constant(namer, op, "idx");
}

#define CONSTANT(op_name, groups, attr_class)                                                                \
    UNNAMED_OP({.name = (op_name),                                                                           \
                .traits = OP_EFFECTS_LISTED | OP_CONSTANT,                                                   \
                .results = (groups),                                                                         \
                .attrs = ATTRS({.name = "value", .accepts = (attr_class)}),                                  \
                .assembly_format = "attr-dict $value",                                                       \
                .get_asm_names = name_constant})

static const struct enum_def predicates = {
    .name = "index.cmp_predicate",
    .cases = int_predicate_cases,
    .bare = true,
};

static const struct op_def cmp_op = {
    .name = "index.cmp",
    .traits = OP_EFFECTS_LISTED | OP_SPECULATABLE,
    .operands = index_pair,
    .results = bool_result,
    .attrs = ATTRS({.name = "pred", .accepts = ATTRS_ENUM, .enumeration = &predicates}),
    .assembly_format = "$pred `(` $lhs `,` $rhs `)` attr-dict",
    .canonicalize = canonicalize_int_compare,
    .data = INT_SEMANTICS(.is_width_independent = true),
};

static const struct op_def sizeof_op = {
    .name = "index.sizeof",
    .traits = OP_EFFECTS_LISTED,
    .results = index_result,
    .assembly_format = "attr-dict",
};

static const struct op_def *const ops[] = {
    BINARY("index.add", INT_ADD, OP_COMMUTATIVE),
    BINARY("index.sub", INT_SUB, 0),
    BINARY("index.mul", INT_MUL, OP_COMMUTATIVE),
    BINARY("index.divs", INT_DIV_SIGNED, 0),
    BINARY("index.divu", INT_DIV_UNSIGNED, 0),
    BINARY("index.ceildivs", INT_CEIL_DIV_SIGNED, 0),
    BINARY("index.ceildivu", INT_CEIL_DIV_UNSIGNED, 0),
    BINARY("index.floordivs", INT_FLOOR_DIV_SIGNED, 0),
    BINARY("index.rems", INT_REM_SIGNED, 0),
    BINARY("index.remu", INT_REM_UNSIGNED, 0),
    BINARY("index.maxs", INT_MAX_SIGNED, OP_COMMUTATIVE),
    BINARY("index.maxu", INT_MAX_UNSIGNED, OP_COMMUTATIVE),
    BINARY("index.mins", INT_MIN_SIGNED, OP_COMMUTATIVE),
    BINARY("index.minu", INT_MIN_UNSIGNED, OP_COMMUTATIVE),
    BINARY("index.shl", INT_SHIFT_LEFT, 0),
    BINARY("index.shrs", INT_SHIFT_RIGHT_SIGNED, 0),
    BINARY("index.shru", INT_SHIFT_RIGHT_UNSIGNED, 0),
    BINARY("index.and", INT_AND, OP_COMMUTATIVE),
    BINARY("index.or", INT_OR, OP_COMMUTATIVE),
    BINARY("index.xor", INT_XOR, OP_COMMUTATIVE),
    CAST("index.casts", false),
    CAST("index.castu", true),
    CONSTANT("index.constant", index_result, ATTRS_INDEX),
    CONSTANT("index.bool.constant", bool_result, ATTRS_BOOL),
    &cmp_op,
    &sizeof_op,
    nullptr,
};

static const struct op_def *const *const op_lists[] = {ops, nullptr};
static const struct enum_def *const enums[] = {&predicates, nullptr};

const struct dialect index_dialect = {.name = "index", .ops = op_lists, .enums = enums};
