/* The definitions of gpu's modules and kernels, and of the common ops in them. */
#include "core/dialects/gpu/device.h"

#include "core/dialects/gpu/syntax.h"
#include "core/dialects/utils/result_names.h"
#include "core/ir/symbols.h"
#include "core/text/text.h"

#define OPTIONAL_ATTR(attr_name, class_name)                                                                 \
    {.name = (attr_name), .accepts = ATTRS_##class_name, .optional = true}
#define SYMBOL_NAME {.name = "sym_name", .accepts = ATTRS_SYMBOL_NAME}

bool gpu_verify_attributions(struct job *job, const struct op *op, uint32_t leading_count)
{
    const struct attr *count = op_get_attr(op, WORKGROUP_COUNT_ATTR);
    uint32_t argument_count = op_get_body(op)->argument_count;
    if (count && (count->kind != ATTR_INTEGER || count->integer < 0 || count->integer > argument_count))
        return op_error(job, op,
                        "attribute '" WORKGROUP_COUNT_ATTR "' is %s, expected an integer from 0 to %u",
                        attr_to_text(job, count), argument_count);
    uint32_t expected_count = leading_count + (count ? (uint32_t)count->integer : 0);
    return argument_count >= expected_count ||
           op_error(job, op, "has %u region arguments, expected at least %u", argument_count, expected_count);
}

static bool verify_func(struct job *job, const struct op *op)
{
    const struct attr *name = op_get_attr(op, "sym_name");
    if (!name || name->kind != ATTR_STRING)
        return op_error(job, op, "attribute 'sym_name' is %s, expected a string",
                        name ? attr_to_text(job, name) : "missing");
    const struct type *type = function_get_type(op);
    if (type->kind != TYPE_FUNCTION)
        return op_error(job, op, "attribute 'function_type' is '%s', expected a function type",
                        type_to_text(job, type));
    const struct attr *arguments = op_get_attr(op, "arg_attrs"), *results = op_get_attr(op, "res_attrs");
    if ((arguments && arguments->count != type->input_count) ||
        (results && results->count != type->result_count))
        return op_error(job, op, "'arg_attrs' and 'res_attrs' must have %u and %u dictionaries",
                        type->input_count, type->result_count);
    if (!gpu_verify_attributions(job, op, type->input_count))
        return false;
    for (uint32_t i = 0; i < type->input_count; i++)
        if (op_get_body(op)->arguments[i]->type != type->inputs[i])
            return op_error(
                job, op, "entry block argument #%u has type '%s', expected '%s' as in the signature", i,
                type_to_text(job, op_get_body(op)->arguments[i]->type), type_to_text(job, type->inputs[i]));
    return true;
}

static const struct op_def module_op = {
    .name = "gpu.module",
    .traits = OP_SYMBOL | OP_SYMBOL_TABLE | OP_ISOLATED | OP_NO_TERMINATOR | OP_GRAPH_REGIONS,
    .attrs = ATTRS(SYMBOL_NAME, OPTIONAL_ATTR("targets", ARRAY), OPTIONAL_ATTR("offloadingHandler", ANY)),
    .regions = REGIONS({.name = "bodyRegion", .single_block = true}),
    .parse = gpu_parse_module,
    .print = gpu_print_module,
    .flow = FLOW_DEFINITION,
};

static const struct op_def binary_op = {
    .name = "gpu.binary",
    .traits = OP_SYMBOL,
    .attrs = ATTRS(SYMBOL_NAME, OPTIONAL_ATTR("offloadingHandler", ANY),
                   {.name = "objects", .accepts = ATTRS_ARRAY}),
    .assembly_format = "$sym_name custom<OffloadingHandler>($offloadingHandler) attr-dict $objects",
    .directives = gpu_directives,
};

/* Not OP_FUNCTION: its entry block has more arguments than its type, and the host's passes must not change
 * its signature. In MLIR, its "sym_name" is not a property. */
static const struct op_def func_op = {
    .name = "gpu.func",
    .traits = OP_SYMBOL | OP_ISOLATED | OP_ALLOCATION_SCOPE | OP_AFFINE_SCOPE,
    .attrs = ATTRS(
        {.name = "function_type", .accepts = ATTRS_TYPE}, OPTIONAL_ATTR("arg_attrs", DICTIONARIES),
        OPTIONAL_ATTR("res_attrs", DICTIONARIES), OPTIONAL_ATTR("workgroup_attrib_attrs", DICTIONARIES),
        OPTIONAL_ATTR("private_attrib_attrs", DICTIONARIES), OPTIONAL_ATTR("known_block_size", DENSE_I32),
        OPTIONAL_ATTR("known_grid_size", DENSE_I32), OPTIONAL_ATTR("known_cluster_size", DENSE_I32)),
    .regions = REGIONS({.name = "body"}),
    .parse = gpu_parse_func,
    .print = gpu_print_func,
    .verify = verify_func,
};

static const struct enum_def dimension_enum = {
    "gpu.dim", .cases = (const struct enum_case[]){{"x", 0}, {"y", 1}, {"z", 2}, {}}, .bare = true};
static const struct enum_def shuffle_mode_enum = {
    "gpu.shuffle_mode",
    .cases = (const struct enum_case[]){{"xor", 0}, {"down", 1}, {"up", 2}, {"idx", 3}, {}}, .bare = true};
const struct enum_def *const gpu_enums[] = {&dimension_enum, &shuffle_mode_enum, nullptr};

/* %thread_id_x */
static void name_dimension_query(struct namer *namer, const struct op *op)
{
    namer_set_name(
        namer, op->results[0],
        str_from_text(arena_printf(&namer_get_job(namer)->scratch, "%s_%s", op->def->name + strlen("gpu."),
                                   dimension_enum.cases[op_get_attr(op, "dimension")->integer].name)));
}

static const struct value_group index_result[] = {{.name = "result", .types = TYPES_INDEX}, {}};
static const struct attr_def bound_attrs[] = {OPTIONAL_ATTR("upper_bound", INDEX), {}};
static const struct attr_def dimension_attrs[] = {
    {"dimension", ATTRS_ENUM, .enumeration = &dimension_enum}, OPTIONAL_ATTR("upper_bound", INDEX), {}};

#define DEFINE(op_name, ...) (&(const struct op_def){.name = "gpu." op_name, __VA_ARGS__})
#define QUERY(op_name, ...) DEFINE(op_name, .traits = OP_EFFECTS_LISTED, .results = index_result, __VA_ARGS__)
#define UPPER_BOUND "(`upper_bound` $upper_bound^)? attr-dict"
#define DIMENSION_QUERY(op_name)                                                                             \
    QUERY(op_name, .attrs = dimension_attrs, .assembly_format = "` ` $dimension " UPPER_BOUND,               \
          .get_asm_names = name_dimension_query)
#define SUBGROUP_QUERY(op_name)                                                                              \
    QUERY(op_name, .attrs = bound_attrs, .assembly_format = UPPER_BOUND " `:` type($result)")

const struct op_def *const gpu_device_ops[] = {
    &module_op,
    &binary_op,
    &func_op,
    DEFINE("return", .traits = OP_TERMINATOR | OP_EFFECTS_LISTED,
           .operands = OPERANDS({.name = "operands", .arity = ARITY_VARIADIC, .effects = EFFECT_ESCAPE}),
           .assembly_format = "attr-dict ($operands^ `:` type($operands))?"),
    DIMENSION_QUERY("block_dim"),
    DIMENSION_QUERY("block_id"),
    DIMENSION_QUERY("cluster_block_id"),
    DIMENSION_QUERY("cluster_dim"),
    DIMENSION_QUERY("cluster_dim_blocks"),
    DIMENSION_QUERY("cluster_id"),
    DIMENSION_QUERY("global_id"),
    DIMENSION_QUERY("grid_dim"),
    DIMENSION_QUERY("thread_id"),
    SUBGROUP_QUERY("num_subgroups"),
    SUBGROUP_QUERY("subgroup_id"),
    SUBGROUP_QUERY("subgroup_size"),
    QUERY("lane_id", .attrs = bound_attrs, .assembly_format = UPPER_BOUND),
    DEFINE("barrier", .assembly_format = "attr-dict"),
    DEFINE("dynamic_shared_memory", .results = RESULTS({.name = "result", .types = TYPES_IN_RANKED_MEMREF}),
           .assembly_format = "attr-dict `:` type($result)"),
    DEFINE("printf", .operands = OPERANDS({.name = "args", .arity = ARITY_VARIADIC}),
           .attrs = ATTRS({.name = "format", .accepts = ATTRS_STRING}),
           .assembly_format = "$format attr-dict (`,` $args^ `:` type($args))?"),
    DEFINE("shuffle",
           .operands = OPERANDS({.name = "value"}, {.name = "offset", .types = TYPES_I32},
                                {.name = "width", .types = TYPES_I32}),
           .results = RESULTS({.name = "shuffleResult", .same_type_as = "value"},
                              {.name = "valid", .types = TYPES_BOOL}),
           .attrs = ATTRS({"mode", ATTRS_ENUM, .enumeration = &shuffle_mode_enum}),
           .assembly_format = "` ` $mode $value `,` $offset `,` $width attr-dict `:` type($value)",
           .get_asm_names = name_results_by_group),
    nullptr,
};
