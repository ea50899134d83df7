/* The definitions of scf's ops. */
#include "core/dialects/dialects.h"
#include "core/dialects/scf/buffer_models.h"
#include "core/dialects/scf/op_def_macros.h"
#include "core/dialects/scf/scf.h"
#include "core/dialects/scf/simplify.h"
#include "core/dialects/scf/syntax.h"
#include "core/dialects/scf/verify.h"

const struct op_def scf_yield_op = {
    YIELD("scf.yield", 0),
    .parents = PARENTS(&scf_for_op, &scf_if_op, &scf_while_op, &scf_index_switch_op, &scf_execute_region_op),
    .buffer = &scf_yield_buffer,
};

const struct op_def scf_for_op = {
    .name = "scf.for",
    .traits = OP_EFFECTS_LISTED | OP_ALLOCATION_SCOPE,
    .operands = OPERANDS({.name = "lowerBound", .types = TYPES_INDEX | TYPES_OF_SIGNLESS},
                         {.name = "upperBound", .same_type_as = "lowerBound"},
                         {.name = "step", .same_type_as = "lowerBound"}, ANY_VALUES("initArgs")),
    .results = RESULTS(ANY_VALUES("results")),
    .attrs = ATTRS({.name = "unsignedCmp", .accepts = ATTRS_UNIT}),
    .regions = REGIONS(BODY("region", ARITY_ONE, &scf_yield_op)),
    .parse = parse_scf_for,
    .print = print_scf_for,
    .verify = verify_scf_for,
    .flow = FLOW_LOOP,
    .get_trip_count = scf_for_get_trip_count,
    .canonicalize = simplify_scf_for,
    .buffer = &scf_for_buffer,
};

const struct op_def scf_while_op = {
    .name = "scf.while",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS(ANY_VALUES("inits")),
    .results = RESULTS(ANY_VALUES("results")),
    .regions = REGIONS({.name = "before", .single_block = true, .terminator = &scf_condition_op},
                       {.name = "after", .single_block = true, .terminator = &scf_yield_op}),
    .parse = parse_scf_while,
    .print = print_scf_while,
    .flow = FLOW_WHILE,
    .canonicalize = simplify_scf_while,
    .buffer = &scf_while_buffer,
};

const struct op_def scf_condition_op = {
    .name = "scf.condition",
    .traits = OP_TERMINATOR | OP_EFFECTS_LISTED,
    .operands = OPERANDS({.name = "condition", .types = TYPES_BOOL}, ANY_VALUES("args")),
    .parents = PARENTS(&scf_while_op),
    .assembly_format = "`(` $condition `)` attr-dict ($args^ `:` type($args))?",
    .buffer = &scf_condition_buffer,
};

const struct op_def scf_if_op = {
    .name = "scf.if",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({.name = "condition", .types = TYPES_BOOL}),
    .results = RESULTS(ANY_VALUES("results")),
    .regions = REGIONS(BODY("thenRegion", ARITY_ONE, &scf_yield_op),
                       BODY("elseRegion", ARITY_OPTIONAL, &scf_yield_op)),
    .parse = parse_scf_if,
    .print = print_scf_if,
    .verify = verify_then_else,
    .flow = FLOW_ALTERNATIVES,
    .canonicalize = simplify_scf_if,
    .buffer = &scf_if_buffer,
};

const struct op_def scf_index_switch_op = {
    .name = "scf.index_switch",
    .traits = OP_EFFECTS_LISTED,
    .operands = OPERANDS({.name = "arg", .types = TYPES_INDEX}),
    .results = RESULTS(ANY_VALUES("results")),
    .attrs = ATTRS({.name = "cases", .accepts = ATTRS_DENSE_I64}),
    .regions = REGIONS(BODY("defaultRegion", ARITY_ONE, &scf_yield_op),
                       BODY("caseRegions", ARITY_VARIADIC, &scf_yield_op)),
    .assembly_format =
        "$arg attr-dict (`->` type($results)^)? custom<Cases>($cases) `\n` `` `default` $defaultRegion",
    .directives = DIRECTIVES({"Cases", parse_scf_cases, print_scf_cases}),
    .verify = verify_scf_index_switch,
    .flow = FLOW_ALTERNATIVES,
    .canonicalize = simplify_scf_index_switch,
    .buffer = &scf_index_switch_buffer,
};

static int64_t get_unit_trip_count(const struct op *)
{
    return 1;
}

const struct op_def scf_execute_region_op = {
    .name = "scf.execute_region",
    .traits = OP_EFFECTS_LISTED,
    .results = RESULTS(ANY_VALUES("results")),
    .attrs = ATTRS({.name = "no_inline", .accepts = ATTRS_UNIT}),
    .regions = REGIONS({.name = "region"}),
    .parse = parse_scf_execute_region,
    .print = print_scf_execute_region,
    .verify = verify_no_region_arguments,
    .flow = FLOW_ALTERNATIVES,
    .get_trip_count = get_unit_trip_count,
    .canonicalize = simplify_scf_execute_region,
    .buffer = &scf_execute_region_buffer,
};

const struct op_def scf_forall_op = {
    .name = "scf.forall",
    .traits = OP_EFFECTS_LISTED | OP_OPERAND_SEGMENTS | OP_PARALLEL | OP_ALLOCATION_SCOPE,
    .operands = OPERANDS(INDEX_VALUES("dynamicLowerBound"), INDEX_VALUES("dynamicUpperBound"),
                         INDEX_VALUES("dynamicStep"),
                         {.name = "outputs", .arity = ARITY_VARIADIC, .types = TYPES_IN_RANKED_TENSOR}),
    .results = RESULTS(ANY_VALUES("results")),
    .attrs = ATTRS({.name = "staticLowerBound", .accepts = ATTRS_DENSE_I64},
                   {.name = "staticUpperBound", .accepts = ATTRS_DENSE_I64},
                   {.name = "staticStep", .accepts = ATTRS_DENSE_I64},
                   {.name = "mapping", .accepts = ATTRS_ARRAY, .optional = true}),
    .regions = REGIONS({.name = "region", .single_block = true, .terminator = &scf_in_parallel_op}),
    .parse = parse_scf_forall,
    .print = print_scf_forall,
    .verify = verify_scf_forall,
    .flow = FLOW_PAYLOAD,
    .get_trip_count = scf_forall_get_trip_count,
    .canonicalize = simplify_scf_forall,
    .buffer = &scf_forall_buffer,
};

const struct op_def scf_in_parallel_op = {
    .name = "scf.forall.in_parallel",
    .traits = OP_TERMINATOR | OP_EFFECTS_LISTED | OP_NO_TERMINATOR,
    .regions = REGIONS({.name = "region", .single_block = true}),
    .parents = PARENTS(&scf_forall_op),
    .parse = parse_scf_in_parallel,
    .print = print_scf_in_parallel,
    .verify = verify_no_region_arguments,
    .flow = FLOW_ALTERNATIVES,
    .get_trip_count = get_unit_trip_count,
    .buffer = &scf_in_parallel_buffer,
};

/* No analysis follows a buffer through a reduction, so the reduced operands have EFFECT_ESCAPE. */
const struct op_def scf_parallel_op = {
    .name = "scf.parallel",
    .traits = OP_EFFECTS_LISTED | OP_OPERAND_SEGMENTS | OP_PARALLEL | OP_ALLOCATION_SCOPE,
    .operands = OPERANDS(INDEX_VALUES("lowerBound"), INDEX_VALUES("upperBound"), INDEX_VALUES("step"),
                         {.name = "initVals", .arity = ARITY_VARIADIC, .effects = EFFECT_ESCAPE}),
    .results = RESULTS(ANY_VALUES("results")),
    .regions = REGIONS(BODY("region", ARITY_ONE, &scf_reduce_op)),
    .parse = parse_scf_parallel,
    .print = print_scf_parallel,
    .verify = verify_scf_parallel,
    .flow = FLOW_PAYLOAD,
    .get_trip_count = scf_parallel_get_trip_count,
    .canonicalize = simplify_scf_parallel,
};

const struct op_def scf_reduce_op = {
    .name = "scf.reduce",
    .traits = OP_TERMINATOR | OP_EFFECTS_LISTED,
    .operands = OPERANDS({.name = "values", .arity = ARITY_VARIADIC, .effects = EFFECT_ESCAPE}),
    .regions = REGIONS({.name = "reductions",
                        .arity = ARITY_VARIADIC,
                        .single_block = true,
                        .terminator = &scf_reduce_return_op}),
    .parents = PARENTS(&scf_parallel_op),
    .assembly_format = "(`(` $values^ `:` type($values) `)`)? $reductions attr-dict",
    .verify = verify_scf_reduce,
    .flow = FLOW_PAYLOAD,
};

const struct op_def scf_reduce_return_op = {
    .name = "scf.reduce.return",
    .traits = OP_TERMINATOR | OP_EFFECTS_LISTED,
    .operands = OPERANDS({.name = "result", .effects = EFFECT_ESCAPE}),
    .parents = PARENTS(&scf_reduce_op),
    .assembly_format = "$result attr-dict `:` type($result)",
};

static const struct op_def *const ops[] = {
    &scf_yield_op,
    &scf_for_op,
    &scf_while_op,
    &scf_condition_op,
    &scf_if_op,
    &scf_index_switch_op,
    &scf_execute_region_op,
    &scf_forall_op,
    &scf_in_parallel_op,
    &scf_parallel_op,
    &scf_reduce_op,
    &scf_reduce_return_op,
    nullptr,
};
static const struct op_def *const *const op_lists[] = {ops, nullptr};

const struct dialect scf_dialect = {.name = "scf", .ops = op_lists};
