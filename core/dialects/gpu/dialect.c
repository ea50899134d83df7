/* The definitions of gpu's host-side ops. With a token result, an op only enqueues its work and the device
 * accesses the memref operands later, so those have EFFECT_EXPOSE. gpu.wait does not list its effects: no
 * memory access may move across it. */
#include "core/dialects/dialects.h"
#include "core/dialects/gpu/device.h"
#include "core/dialects/gpu/gpu.h"
#include "core/dialects/gpu/syntax.h"
#include "core/dialects/utils/result_names.h"
#include "core/dialects/utils/tokens.h"
#include "core/text/text.h"

#define DEPENDENCIES                                                                                         \
    {.name = "asyncDependencies", .arity = ARITY_VARIADIC, .types = TYPES_IN_SCALAR | TYPES_OF_OTHER}
#define TOKEN {.name = "asyncToken", .arity = ARITY_OPTIONAL, .types = TYPES_IN_SCALAR | TYPES_OF_OTHER}
#define DEVICE_ACCESS(group_name, access)                                                                    \
    {.name = (group_name), .types = TYPES_IN_MEMREF, .effects = (access) | EFFECT_EXPOSE}
#define SIZES_XYZ(prefix, size_arity, size_types)                                                            \
    {.name = prefix "X", .arity = (size_arity), .types = (size_types)},                                      \
        {.name = prefix "Y", .arity = (size_arity), .types = (size_types)},                                  \
    {                                                                                                        \
        .name = prefix "Z", .arity = (size_arity), .types = (size_types)                                     \
    }
#define LAUNCH_OPERANDS(size_types)                                                                          \
    DEPENDENCIES, SIZES_XYZ("gridSize", ARITY_ONE, size_types),                                              \
        SIZES_XYZ("blockSize", ARITY_ONE, size_types), SIZES_XYZ("clusterSize", ARITY_OPTIONAL, size_types), \
    {                                                                                                        \
        .name = "dynamicSharedMemorySize", .arity = ARITY_OPTIONAL, .types = TYPES_I32                       \
    }

#define ASYNC_FORMAT(rest)                                                                                   \
    .assembly_format =                                                                                       \
        "custom<AsyncDependencies>($asyncDependencies, type($asyncDependencies), type($asyncToken)) " rest,  \
    .directives = gpu_directives

constexpr uint32_t ALLOC_DYNAMIC_SIZES = 1;

/* The token is the last result group, which follows at most one memref. */
static bool verify_tokens(struct job *job, const struct op *op)
{
    uint32_t index = op->def->results[1].name != nullptr;
    return verify_token_types(job, op, index < op->result_count ? op->results[index] : nullptr,
                              "!gpu.async.token");
}

static bool verify_alloc(struct job *job, const struct op *op)
{
    if (!verify_tokens(job, op))
        return false;
    const struct type *type = op->results[0]->type;
    uint32_t size_count = op_get_operand_group(op, ALLOC_DYNAMIC_SIZES).count;
    uint32_t dynamic_count = type_count_dynamic_dims(type);
    return size_count == dynamic_count ||
           op_error(job, op, "has %u dynamic sizes, but its result type has %u dynamic dimensions",
                    size_count, dynamic_count);
}

/* Only gpu.dealloc may free the result, so it is not BUFFER_HEAP: deallocation never owns it. */
const struct op_def gpu_alloc_op = {
    .name = "gpu.alloc",
    .token_role = TOKEN_CHAIN,
    .traits = OP_EFFECTS_LISTED | OP_OBSERVABLE | OP_OPERAND_SEGMENTS,
    .operands =
        OPERANDS(DEPENDENCIES, {.name = "dynamicSizes", .arity = ARITY_VARIADIC, .types = TYPES_INDEX},
                 {.name = "symbolOperands", .arity = ARITY_VARIADIC, .types = TYPES_INDEX}),
    .results = RESULTS({.name = "memref", .types = TYPES_IN_RANKED_MEMREF}, TOKEN),
    .attrs = ATTRS({.name = "hostShared", .accepts = ATTRS_UNIT, .optional = true}),
    .verify = verify_alloc,
    ASYNC_FORMAT("(` ` `host_shared` $hostShared^)? ` ` `(` $dynamicSizes `)` (`` `[` $symbolOperands^ `]`)? "
                 "attr-dict `:` type($memref)"),
    .get_asm_names = name_results_by_group,
};

const struct op_def gpu_dealloc_op = {
    .name = "gpu.dealloc",
    .token_role = TOKEN_CHAIN,
    .traits = OP_EFFECTS_LISTED | OP_OBSERVABLE,
    .operands = OPERANDS(DEPENDENCIES, {.name = "memref", .types = TYPES_IN_MEMREF, .effects = EFFECT_FREE}),
    .results = RESULTS(TOKEN),
    .verify = verify_tokens,
    ASYNC_FORMAT("$memref attr-dict `:` type($memref)"),
};

const struct op_def gpu_memcpy_op = {
    .name = "gpu.memcpy",
    .token_role = TOKEN_CHAIN,
    .traits = OP_EFFECTS_LISTED | OP_OBSERVABLE,
    .operands = OPERANDS(DEPENDENCIES, DEVICE_ACCESS("dst", EFFECT_WRITE), DEVICE_ACCESS("src", EFFECT_READ)),
    .results = RESULTS(TOKEN),
    .verify = verify_tokens,
    ASYNC_FORMAT("$dst `,` $src `:` type($dst) `,` type($src) attr-dict"),
};

const struct op_def gpu_memset_op = {
    .name = "gpu.memset",
    .token_role = TOKEN_CHAIN,
    .traits = OP_EFFECTS_LISTED | OP_OBSERVABLE,
    .operands = OPERANDS(DEPENDENCIES, DEVICE_ACCESS("dst", EFFECT_WRITE),
                         {.name = "value", .same_type_as = "dst", .type_transform = type_transform_element}),
    .results = RESULTS(TOKEN),
    .verify = verify_tokens,
    ASYNC_FORMAT("$dst `,` $value `:` type($dst) `,` type($value) attr-dict"),
};

const struct op_def gpu_wait_op = {
    .name = "gpu.wait",
    .token_role = TOKEN_CHAIN,
    .operands = OPERANDS(DEPENDENCIES),
    .results = RESULTS(TOKEN),
    .verify = verify_tokens,
    ASYNC_FORMAT("attr-dict"),
};

/* The custom form has one type for all sizes, and either three cluster sizes or none. */
static bool verify_launch_operands(struct job *job, const struct op *op)
{
    if (!verify_tokens(job, op))
        return false;
    uint32_t first = op_get_operand_group(op, LAUNCH_GRID_SIZE).first;
    uint32_t size_count = op_get_operand_group(op, LAUNCH_SHARED_MEMORY_SIZE).first - first;
    if (size_count % 3)
        return op_error(job, op, "has %u cluster sizes, expected 0 or 3", size_count % 3);
    for (uint32_t i = 1; i < size_count; i++)
        if (op_get_operand(op, first + i)->type != op_get_operand(op, first)->type)
            return op_error(job, op,
                            "requires one type for all grid, block and cluster sizes, but got '%s' and '%s'",
                            type_to_text(job, op_get_operand(op, first)->type),
                            type_to_text(job, op_get_operand(op, first + i)->type));
    return true;
}

static bool verify_launch(struct job *job, const struct op *op)
{
    uint32_t index_count = gpu_get_launch_index_count(op);
    if (!verify_launch_operands(job, op) || !gpu_verify_attributions(job, op, index_count))
        return false;
    for (uint32_t i = 0; i < index_count; i++)
        if (op_get_body(op)->arguments[i]->type->kind != TYPE_INDEX)
            return op_error(job, op,
                            "region argument #%u has type '%s', expected 'index' for an id or a size", i,
                            type_to_text(job, op_get_body(op)->arguments[i]->type));
    return true;
}

const struct op_def gpu_launch_op = {
    .name = "gpu.launch",
    .token_role = TOKEN_CHAIN,
    .traits = OP_ASYNCHRONOUS | OP_PARALLEL | OP_OPERAND_SEGMENTS | OP_ALLOCATION_SCOPE | OP_AFFINE_SCOPE,
    .operands = OPERANDS(LAUNCH_OPERANDS(TYPES_INDEX)),
    .results = RESULTS(TOKEN),
    .attrs = ATTRS({.name = "module", .accepts = ATTRS_FLAT_SYMBOL, .optional = true},
                   {.name = "function", .accepts = ATTRS_FLAT_SYMBOL, .optional = true}),
    .regions = REGIONS({.name = "body"}),
    .parse = gpu_parse_launch,
    .print = gpu_print_launch,
    .verify = verify_launch,
};

const struct op_def gpu_terminator_op = {
    .name = "gpu.terminator",
    .traits = OP_TERMINATOR | OP_EFFECTS_LISTED,
    .parents = PARENTS(&gpu_launch_op),
    .assembly_format = "attr-dict",
};

/* Its effects are not listed: the kernel may read, write and retain each of its operands. */
const struct op_def gpu_launch_func_op = {
    .name = "gpu.launch_func",
    .token_role = TOKEN_CHAIN,
    .traits = OP_OPERAND_SEGMENTS,
    .operands = OPERANDS(LAUNCH_OPERANDS(TYPES_IN_SCALAR | TYPES_OF_INDEX | TYPES_OF_SIGNLESS),
                         {.name = "kernelOperands", .arity = ARITY_VARIADIC},
                         {.name = "asyncObject", .arity = ARITY_OPTIONAL}),
    .results = RESULTS(TOKEN),
    .attrs = ATTRS({.name = "kernel", .accepts = ATTRS_SYMBOL}),
    .parse = gpu_parse_launch_func,
    .print = gpu_print_launch_func,
    .verify = verify_launch_operands,
};

const struct op_def gpu_host_register_op = {
    .name = "gpu.host_register",
    .traits = OP_EFFECTS_LISTED | OP_OBSERVABLE,
    .operands = OPERANDS(DEVICE_ACCESS("value", EFFECT_READ | EFFECT_WRITE)),
    .assembly_format = "$value attr-dict `:` type($value)",
};

const struct op_def gpu_host_unregister_op = {
    .name = "gpu.host_unregister",
    .traits = OP_EFFECTS_LISTED | OP_OBSERVABLE,
    .operands = OPERANDS({.name = "value", .types = TYPES_IN_MEMREF, .effects = EFFECT_READ | EFFECT_WRITE}),
    .assembly_format = "$value attr-dict `:` type($value)",
};

static const struct op_def set_default_device_op = {
    .name = "gpu.set_default_device",
    .operands = OPERANDS({.name = "devIndex", .types = TYPES_I32}),
    .assembly_format = "attr-dict $devIndex",
};

static const struct op_def *const ops[] = {
    &gpu_alloc_op,         &gpu_dealloc_op,         &gpu_memcpy_op,         &gpu_memset_op,
    &gpu_wait_op,          &gpu_launch_op,          &gpu_terminator_op,     &gpu_launch_func_op,
    &gpu_host_register_op, &gpu_host_unregister_op, &set_default_device_op, nullptr,
};
static const struct op_def *const *const op_lists[] = {ops, gpu_device_ops, nullptr};

const struct dialect gpu_dialect = {.name = "gpu", .ops = op_lists, .enums = gpu_enums, .is_partial = true};
