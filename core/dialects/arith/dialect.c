/* The definitions of arith's ops. */
#include "core/dialects/arith/buffer_models.h"
#include "core/dialects/arith/fold.h"
#include "core/dialects/arith/op_def_macros.h"
#include "core/dialects/dialects.h"
#include "core/text/syntax.h"
#include "core/text/text.h"

static const struct enum_def arith_overflow_enum = {
    .name = "arith.overflow",
    .cases = (const struct enum_case[]){{"none", 0}, {"nsw", 1}, {"nuw", 2}, {0}},
    .separator = ", ",
};

static const struct enum_def arith_rounding_enum = {
    .cases = (const struct enum_case[]){{"to_nearest_even", 0},
                                        {"downward", 1},
                                        {"upward", 2},
                                        {"toward_zero", 3},
                                        {"to_nearest_away", 4},
                                        {0}},
    .is_i32 = true,
};

/* ---- Constants */

static void name_constant(struct namer *namer, const struct op *op)
{
    if (op_get_attr(op, "value")->kind == ATTR_INTEGER)
        name_integer_constant(namer, op, "c");
    else
        namer_set_name(namer, op->results[0], str_from_text("cst"));
}

static bool verify_constant(struct job *job, const struct op *op)
{
    const struct attr *value = op_get_attr(op, "value");
    const struct type *type = value->type;
    if (type->kind == TYPE_INTEGER && type->signedness != SIGNLESS)
        return op_error(job, op, "integer return type must be signless, found '%s'", type_to_text(job, type));
    if (value->kind == ATTR_STRING || (value->kind == ATTR_OPAQUE && !type_has_static_shape(type)))
        return op_error(job, op, "value must be an integer, float, or elements attribute, found '%.80s'",
                        attr_to_text(job, value));
    if (type->scalable && !(value->kind == ATTR_DENSE && value->integer == DENSE_SPLAT))
        return op_error(job, op, "expected a splat for the scalable vector type '%s', found '%.80s'",
                        type_to_text(job, type), attr_to_text(job, value));
    return true;
}

const struct op_def arith_constant_op = {
    .name = "arith.constant",
    .traits = OP_EFFECTS_LISTED | OP_CONSTANT,
    .results = RESULTS({.name = "result", .same_type_as = "value", .source = BUFFER_BORROWED}),
    .attrs = ATTRS({.name = "value", .accepts = ATTRS_TYPED}),
    .assembly_format = "attr-dict $value",
    .get_asm_names = name_constant,
    .verify = verify_constant,
    .buffer = &arith_constant_buffer,
};

/* ---- Integer arithmetic */

static const struct attr_def overflow_attrs[] = {
    {.name = "overflowFlags",
     .accepts = ATTRS_ENUM,
     .enumeration = &arith_overflow_enum,
     .default_text = "#arith.overflow<none>"},
    {0},
};
static const struct attr_def exact_attrs[] = {{.name = "isExact", .accepts = ATTRS_UNIT}, {0}};

#define OVERFLOW_SYNTAX "(`overflow` `` $overflowFlags^)? "

#define INT_OP(op_name, int_operation, more_traits, flags, flag_syntax)                                      \
    .name = (op_name), .traits = PURE_ELEMENTWISE | (more_traits), .operands = binary_operands,              \
    .results = int_results, .attrs = (flags),                                                                \
    .assembly_format = "$lhs `,` $rhs " flag_syntax "attr-dict `:` type($result)",                           \
    .canonicalize = canonicalize_int_binary, .is_speculatable = is_int_binary_speculatable,                  \
    .data = INT_SEMANTICS(.operation = (int_operation))
#define INT_BINARY(op_name, operation, more_traits) INT_OP(op_name, operation, more_traits, nullptr, "")
#define OVERFLOW_BINARY(op_name, operation, more_traits)                                                     \
    INT_OP(op_name, operation, more_traits, overflow_attrs, OVERFLOW_SYNTAX)
#define EXACT_BINARY(op_name, operation) INT_OP(op_name, operation, 0, exact_attrs, "(`exact` $isExact^)? ")

/* As in %c4_vscale. */
static void name_scaled_constant(struct namer *namer, const struct op *op)
{
    int64_t factor;
    for (uint32_t i = 0; i < 2; i++) {
        const struct op *other = op_get_operand(op, 1 - i)->op;
        if (other && !other->operand_count && value_get_constant_int(op_get_operand(op, i), &factor) &&
            strcmp(other->def->name, "vector.vscale") == 0)
            namer_set_name(namer, op->results[0],
                           str_from_text(arena_printf(&namer_get_job(namer)->scratch, "c%lld_vscale",
                                                      (long long)factor)));
    }
}

const struct op_def arith_addi_op = {OVERFLOW_BINARY("arith.addi", INT_ADD, OP_COMMUTATIVE),
                                     .get_index_expr = get_int_binary_expr};
const struct op_def arith_subi_op = {OVERFLOW_BINARY("arith.subi", INT_SUB, 0),
                                     .get_index_expr = get_int_binary_expr};
const struct op_def arith_muli_op = {OVERFLOW_BINARY("arith.muli", INT_MUL, OP_COMMUTATIVE),
                                     .get_index_expr = get_int_binary_expr,
                                     .get_asm_names = name_scaled_constant};
const struct op_def arith_shli_op = {OVERFLOW_BINARY("arith.shli", INT_SHIFT_LEFT, 0)};
const struct op_def arith_shrsi_op = {EXACT_BINARY("arith.shrsi", INT_SHIFT_RIGHT_SIGNED)};
const struct op_def arith_shrui_op = {EXACT_BINARY("arith.shrui", INT_SHIFT_RIGHT_UNSIGNED)};
const struct op_def arith_divsi_op = {EXACT_BINARY("arith.divsi", INT_DIV_SIGNED)};
const struct op_def arith_divui_op = {EXACT_BINARY("arith.divui", INT_DIV_UNSIGNED)};
const struct op_def arith_ceildivsi_op = {INT_BINARY("arith.ceildivsi", INT_CEIL_DIV_SIGNED, 0)};
const struct op_def arith_ceildivui_op = {INT_BINARY("arith.ceildivui", INT_CEIL_DIV_UNSIGNED, 0)};
const struct op_def arith_floordivsi_op = {INT_BINARY("arith.floordivsi", INT_FLOOR_DIV_SIGNED, 0)};
const struct op_def arith_remsi_op = {INT_BINARY("arith.remsi", INT_REM_SIGNED, 0)};
const struct op_def arith_remui_op = {INT_BINARY("arith.remui", INT_REM_UNSIGNED, 0)};
const struct op_def arith_andi_op = {INT_BINARY("arith.andi", INT_AND, OP_COMMUTATIVE)};
const struct op_def arith_ori_op = {INT_BINARY("arith.ori", INT_OR, OP_COMMUTATIVE)};
const struct op_def arith_xori_op = {INT_BINARY("arith.xori", INT_XOR, OP_COMMUTATIVE)};
const struct op_def arith_maxsi_op = {INT_BINARY("arith.maxsi", INT_MAX_SIGNED, OP_COMMUTATIVE)};
const struct op_def arith_maxui_op = {INT_BINARY("arith.maxui", INT_MAX_UNSIGNED, OP_COMMUTATIVE)};
const struct op_def arith_minsi_op = {INT_BINARY("arith.minsi", INT_MIN_SIGNED, OP_COMMUTATIVE)};
const struct op_def arith_minui_op = {INT_BINARY("arith.minui", INT_MIN_UNSIGNED, OP_COMMUTATIVE)};

static const struct value_group int_pair[] = {
    {.name = "lhs", .types = INT_LIKE}, {.name = "rhs", .same_type_as = "lhs"}, {0}};

static const struct op_def addui_extended_op = {
    .name = "arith.addui_extended",
    .traits = PURE_ELEMENTWISE | OP_COMMUTATIVE,
    .operands = int_pair,
    .results = RESULTS({.name = "sum", .same_type_as = "lhs"}, {.name = "overflow", .types = BOOL_LIKE}),
    .assembly_format = "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($overflow)",
    .get_asm_names = name_results_after_groups,
};

#define EXTENDED_PRODUCT(op_name)                                                                            \
    {.name = (op_name),                                                                                      \
     .traits = PURE_ELEMENTWISE | OP_COMMUTATIVE,                                                            \
     .operands = int_pair,                                                                                   \
     .results = RESULTS({.name = "low", .same_type_as = "lhs"}, {.name = "high", .same_type_as = "lhs"}),    \
     .assembly_format = "$lhs `,` $rhs attr-dict `:` type($lhs)",                                            \
     .get_asm_names = name_results_after_groups}

/* ---- Float arithmetic */

const struct op_def arith_negf_op = FLOAT_UNARY("arith.negf");
const struct op_def arith_addf_op = FLOAT_BINARY("arith.addf", OP_COMMUTATIVE);
const struct op_def arith_subf_op = FLOAT_BINARY("arith.subf", 0);
const struct op_def arith_mulf_op = FLOAT_BINARY("arith.mulf", OP_COMMUTATIVE);
const struct op_def arith_divf_op = FLOAT_BINARY("arith.divf", 0);
const struct op_def arith_maximumf_op = FLOAT_BINARY("arith.maximumf", OP_COMMUTATIVE);
const struct op_def arith_minimumf_op = FLOAT_BINARY("arith.minimumf", OP_COMMUTATIVE);

/* ---- Casts */

constexpr uint32_t FIXED_INT_LIKE = TYPES_IN_VALUE | TYPES_OF_SIGNLESS;

static const struct type *get_source_element_type(const struct op *op)
{
    return type_get_element(op_get_operand(op, 0)->type);
}

static const struct type *get_result_element_type(const struct op *op)
{
    return type_get_element(op->results[0]->type);
}

static bool verify_same_container(struct job *job, const struct op *op)
{
    const struct type *from = op_get_operand(op, 0)->type, *to = op->results[0]->type;
    bool same = type_is_shaped(from) ? from->kind == to->kind && type_shapes_are_compatible(from, to)
                                     : !type_is_shaped(to);
    for (uint32_t i = 0; same && type_is_tensor(from) && i < from->rank; i++)
        same = !to->unranked && from->shape[i] == to->shape[i];
    return same || report_cast_types(job, op, "requires the same shape for its operand and its result");
}

static bool verify_extension(struct job *job, const struct op *op)
{
    if (get_result_element_type(op)->width <= get_source_element_type(op)->width)
        return report_cast_types(job, op, "result type must be wider than operand type");
    return verify_same_container(job, op);
}

static bool verify_truncation(struct job *job, const struct op *op)
{
    if (get_result_element_type(op)->width >= get_source_element_type(op)->width)
        return report_cast_types(job, op, "result type must be shorter than operand type");
    return verify_same_container(job, op);
}

static bool verify_index_cast(struct job *job, const struct op *op)
{
    if (get_source_element_type(op)->kind == get_result_element_type(op)->kind)
        return report_cast_types(job, op, "must cast between index and an integer type");
    return verify_same_container(job, op);
}

static bool verify_bitcast(struct job *job, const struct op *op)
{
    if (get_source_element_type(op)->width != get_result_element_type(op)->width)
        return report_cast_types(job, op, "requires the same element width for its operand and its result");
    return verify_same_container(job, op);
}

#define CAST(op_name, from, to, check, flag_syntax)                                                          \
    .name = (op_name), .traits = PURE_ELEMENTWISE, .operands = OPERANDS({.name = "in", .types = (from)}),    \
    .results = RESULTS({.name = "out", .types = (to), .source = BUFFER_VIEW}),                               \
    .assembly_format = "$in " flag_syntax "attr-dict `:` type($in) `to` type($out)", .verify = (check)
#define CONVERSION(op_name, from, to) CAST(op_name, from, to, verify_same_container, "")
#define INT_CAST(op_name, types, check, flag_syntax, is_unsigned)                                            \
    CAST(op_name, types, types, check, flag_syntax), .canonicalize = canonicalize_int_cast,                  \
        .data = INT_SEMANTICS(.zero_extends = (is_unsigned))

const struct op_def arith_extsi_op = {INT_CAST("arith.extsi", FIXED_INT_LIKE, verify_extension, "", false)};
const struct op_def arith_extui_op = {INT_CAST("arith.extui", FIXED_INT_LIKE, verify_extension, "", true)};
const struct op_def arith_trunci_op = {
    INT_CAST("arith.trunci", FIXED_INT_LIKE, verify_truncation, OVERFLOW_SYNTAX, false),
    .attrs = overflow_attrs,
};
const struct op_def arith_index_cast_op = {
    INT_CAST("arith.index_cast", INT_LIKE | TYPES_IN_RANKED_MEMREF, verify_index_cast, "", false),
    .buffer = &arith_index_cast_buffer,
};
const struct op_def arith_index_castui_op = {
    INT_CAST("arith.index_castui", INT_LIKE | TYPES_IN_RANKED_MEMREF, verify_index_cast, "", true),
};
const struct op_def arith_sitofp_op = {CONVERSION("arith.sitofp", FIXED_INT_LIKE, FLOAT_LIKE)};
const struct op_def arith_uitofp_op = {CONVERSION("arith.uitofp", FIXED_INT_LIKE, FLOAT_LIKE)};
const struct op_def arith_fptosi_op = {CONVERSION("arith.fptosi", FLOAT_LIKE, FIXED_INT_LIKE)};
const struct op_def arith_fptoui_op = {CONVERSION("arith.fptoui", FLOAT_LIKE, FIXED_INT_LIKE)};

constexpr uint32_t BITCAST_TYPES = FIXED_INT_LIKE | FLOAT_LIKE | TYPES_IN_RANKED_MEMREF;

static const struct op_def bitcast_op = {
    CAST("arith.bitcast", BITCAST_TYPES, BITCAST_TYPES, verify_bitcast, "")};

static const struct attr_def rounding_attrs[] = {
    {.name = "roundingmode", .accepts = ATTRS_ENUM, .enumeration = &arith_rounding_enum, .optional = true},
    {.name = "fastmath", .accepts = ATTRS_ENUM, .enumeration = &arith_fastmath_enum, .optional = true},
    {0},
};

#define ROUNDING_SYNTAX "($roundingmode^)? " FASTMATH_SYNTAX

const struct op_def arith_extf_op = {
    CAST("arith.extf", FLOAT_LIKE, FLOAT_LIKE, verify_extension, FASTMATH_SYNTAX),
    .attrs = optional_fastmath_attrs,
};
const struct op_def arith_truncf_op = {
    CAST("arith.truncf", FLOAT_LIKE, FLOAT_LIKE, verify_truncation, ROUNDING_SYNTAX),
    .attrs = rounding_attrs,
};

#define SCALING_CAST(op_name, flags, flag_syntax, check)                                                     \
    {.name = (op_name),                                                                                      \
     .traits = PURE_ELEMENTWISE,                                                                             \
     .operands = OPERANDS({.name = "in", .types = FLOAT_LIKE}, {.name = "scale", .types = FLOAT_LIKE}),      \
     .results = RESULTS({.name = "out", .types = FLOAT_LIKE}),                                               \
     .attrs = (flags),                                                                                       \
     .assembly_format =                                                                                      \
         "$in `,` $scale " flag_syntax "attr-dict `:` type($in) `,` type($scale) `to` type($out)",           \
     .verify = (check)}

/* ---- Comparisons and select */

static const struct value_group comparison_results[] = {
    {.name = "result", .same_type_as = "lhs", .type_transform = type_transform_to_bool},
    {0},
};

static const struct enum_def int_predicates = {.cases = int_predicate_cases};
static const struct enum_def float_predicates = {
    .cases = (const struct enum_case[]){{"false", 0},
                                        {"oeq", 1},
                                        {"ogt", 2},
                                        {"oge", 3},
                                        {"olt", 4},
                                        {"ole", 5},
                                        {"one", 6},
                                        {"ord", 7},
                                        {"ueq", 8},
                                        {"ugt", 9},
                                        {"uge", 10},
                                        {"ult", 11},
                                        {"ule", 12},
                                        {"une", 13},
                                        {"uno", 14},
                                        {"true", 15},
                                        {0}},
};

const struct op_def arith_cmpi_op = {
    .name = "arith.cmpi",
    .traits = PURE_ELEMENTWISE,
    .operands = int_pair,
    .results = comparison_results,
    .attrs = ATTRS({.name = "predicate", .accepts = ATTRS_ENUM, .enumeration = &int_predicates}),
    .assembly_format = "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)",
    .canonicalize = canonicalize_int_compare,
    .data = INT_SEMANTICS(.is_width_independent = false),
};

const struct op_def arith_cmpf_op = {
    .name = "arith.cmpf",
    .traits = PURE_ELEMENTWISE,
    .operands = OPERANDS({.name = "lhs", .types = FLOAT_LIKE}, {.name = "rhs", .same_type_as = "lhs"}),
    .results = comparison_results,
    .attrs =
        ATTRS({.name = "predicate", .accepts = ATTRS_ENUM, .enumeration = &float_predicates}, FASTMATH_ATTR),
    .assembly_format = "$predicate `,` $lhs `,` $rhs " FASTMATH_SYNTAX "attr-dict `:` type($lhs)",
};

/* The condition's type is written only if it is not i1. */
static void parse_select_types(struct op_parser *parser)
{
    const struct type *condition = type_get_bool(parser_get_job(parser)), *result = parse_type(parser);
    if (accept_token(parser, ",")) {
        condition = result;
        result = parse_type(parser);
    }
    parser_set_operand_type(parser, 0, condition);
    parser_add_result(parser, 0, result);
}

static void print_select_types(struct op_printer *printer, const struct op *op)
{
    if (type_is_shaped(op_get_operand(op, 0)->type))
        print_format(printer, "%t, ", op_get_operand(op, 0)->type);
    print_type(printer, op->results[0]->type);
}

static bool verify_select(struct job *job, const struct op *op)
{
    const struct type *condition = op_get_operand(op, 0)->type;
    if (type_is_shaped(condition) && condition != type_transform_to_bool(job, op->results[0]->type))
        return op_error(
            job, op, "expected the condition to be i1, or to have the shape of the result '%s', found '%s'",
            type_to_text(job, op->results[0]->type), type_to_text(job, condition));
    return true;
}

const struct op_def arith_select_op = {
    .name = "arith.select",
    .traits = PURE_ELEMENTWISE,
    .operands =
        OPERANDS({.name = "condition", .types = BOOL_LIKE}, {.name = "true_value", .same_type_as = "result"},
                 {.name = "false_value", .same_type_as = "result"}),
    .results = RESULTS({.name = "result", .source = BUFFER_SELECT}),
    .assembly_format = "$condition `,` $true_value `,` $false_value attr-dict `:` custom<Types>()",
    .directives = DIRECTIVES({"Types", parse_select_types, print_select_types}),
    .verify = verify_select,
    .canonicalize = canonicalize_select,
    .buffer = &arith_select_buffer,
};

static const struct op_def *const integer_ops[] = {
    &arith_addi_op,         &arith_subi_op,     &arith_muli_op,  &arith_shli_op,      &arith_shrsi_op,
    &arith_shrui_op,        &arith_divsi_op,    &arith_divui_op, &arith_ceildivsi_op, &arith_ceildivui_op,
    &arith_floordivsi_op,   &arith_remsi_op,    &arith_remui_op, &arith_andi_op,      &arith_ori_op,
    &arith_xori_op,         &arith_maxsi_op,    &arith_maxui_op, &arith_minsi_op,     &arith_minui_op,
    &arith_cmpi_op,         &arith_extsi_op,    &arith_extui_op, &arith_trunci_op,    &arith_index_cast_op,
    &arith_index_castui_op, &addui_extended_op, nullptr,
};

static const struct op_def *const float_ops[] = {
    &arith_negf_op,     &arith_addf_op,     &arith_subf_op,   &arith_mulf_op,   &arith_divf_op,
    &arith_maximumf_op, &arith_minimumf_op, &arith_cmpf_op,   &arith_extf_op,   &arith_truncf_op,
    &arith_sitofp_op,   &arith_uitofp_op,   &arith_fptosi_op, &arith_fptoui_op, nullptr,
};

static const struct op_def *const other_ops[] = {
    &arith_constant_op,
    &arith_select_op,
    &bitcast_op,
    UNNAMED_OP(EXTENDED_PRODUCT("arith.mulsi_extended")),
    UNNAMED_OP(EXTENDED_PRODUCT("arith.mului_extended")),
    UNNAMED_OP(FLOAT_BINARY("arith.remf", 0)),
    UNNAMED_OP(FLOAT_BINARY("arith.maxnumf", OP_COMMUTATIVE)),
    UNNAMED_OP(FLOAT_BINARY("arith.minnumf", OP_COMMUTATIVE)),
    UNNAMED_OP(
        SCALING_CAST("arith.scaling_extf", optional_fastmath_attrs, FASTMATH_SYNTAX, verify_extension)),
    UNNAMED_OP(SCALING_CAST("arith.scaling_truncf", rounding_attrs, ROUNDING_SYNTAX, verify_truncation)),
    nullptr,
};

static const struct op_def *const *const op_lists[] = {integer_ops, float_ops, other_ops, nullptr};
static const struct enum_def *const enums[] = {&arith_fastmath_enum, &arith_overflow_enum, nullptr};

const struct dialect arith_dialect = {.name = "arith", .ops = op_lists, .enums = enums};
