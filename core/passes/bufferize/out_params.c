/* Converts a function's memref results to additional arguments, which its callers allocate. The function
 * either copies each result into its argument, or uses the argument instead of the returned allocation. */
#include "core/analysis/buffers/lifetime.h"
#include "core/dialects/arith/arith.h"
#include "core/dialects/memref/memref.h"
#include "core/dialects/utils/rules.h"
#include "core/ir/region_branch.h"
#include "core/ir/symbols.h"
#include "core/passes/bufferize/bufferize.h"
#include "core/passes/memory/allocations.h"
#include "core/passes/utils/signature.h"
#include "core/text/text.h"

struct function_change {
    struct job *job;
    const struct out_params_options *options;
    struct dependences *dependences;
    const struct call_node *node;
    const struct type *signature; /* before the change */
    op_vec returns;
    bool *is_out_param; /* by result: it becomes an argument */
};

static bool is_allocation(const struct op *op)
{
    return op_is(op, &memref_alloc_op) || op_is(op, &memref_alloca_op);
}

/* The allocation that is operand `index` of every return, or null. */
static struct op *find_common_allocation(const struct function_change *change, uint32_t index)
{
    struct op *op = change->returns.count ? op_get_operand(change->returns.items[0], index)->op : nullptr;
    for (uint32_t i = 1; i < change->returns.count; i++)
        if (op_get_operand(change->returns.items[i], index)->op != op)
            return nullptr;
    return is_allocation(op) ? op : nullptr;
}

/* Whether the allocation executes once and is then always returned, so that the argument can replace it. */
static bool can_hoist(const struct function_change *change, const struct operand *returned,
                      const struct op *common)
{
    const struct op *op = returned->value->op;
    const struct type *type = returned->value->type;
    const struct out_params_options *options = change->options;
    bool requested = type_has_static_shape(type)
                         ? options->hoist_static_allocs || options->only_without_copies
                         : options->hoist_dynamic_allocs;
    if (!requested || type->layout || !is_allocation(op))
        return false;
    return op->block == returned->op->block ||
           (op == common && op->block == op_get_body(change->node->function));
}

static bool is_static_reshape(const struct op *op)
{
    return (op_is(op, &memref_collapse_shape_op) || op_is(op, &memref_expand_shape_op)) &&
           type_has_static_shape(op_get_operand(op, 0)->type);
}

/* Appends the allocations that `use` is made of, through reshapes and branches. Returns false unless on every
 * path it is an allocation with a static shape, which executes once and always reaches `use`. */
static bool collect_static_allocations(struct job *job, const struct operand *use, op_vec *allocations)
{
    for (;; use = &use->value->op->operands[0]) {
        const struct value *value = use->value;
        if (!value->op || value->op->block != use->op->block || value->type->layout ||
            !type_has_static_shape(value->type))
            return false;
        if (!is_static_reshape(value->op))
            break;
    }
    struct op *op = use->value->op;
    if (is_allocation(op)) {
        VEC_PUSH(&job->scratch, allocations, op);
        return true;
    }
    for (uint32_t r = 0; op_has_exclusive_regions(op) && r < op->region_count; r++) {
        const struct block *block = op->regions[r].first;
        if (!block || block->next || use->value->index >= block->last->operand_count ||
            !collect_static_allocations(job, &block->last->operands[use->value->index], allocations))
            return false;
    }
    return op_has_exclusive_regions(op) && !op_has_trait(op, OP_ISOLATED);
}

static bool can_run_before_call(const struct function_change *change, const struct op *allocation)
{
    if (allocation_may_precede_exit(allocation))
        return true;
    return allocation->block == op_get_body(change->node->function) &&
           dependence_always_reaches(change->dependences, allocation->block->first, allocation);
}

/* A result that stays a result, such as an unranked memref, could alias one that becomes an argument. It
 * would then be cloned on return. */
static bool needs_no_copy(const struct function_change *change)
{
    struct map seen = {0};
    for (uint32_t i = 0; i < change->signature->result_count; i++) {
        if (!change->is_out_param[i] &&
            (change->signature->results[i]->classes & (TYPES_IN_MEMREF | TYPES_IN_TENSOR)))
            return false;
        if (!change->is_out_param[i])
            continue;
        const struct op *common = find_common_allocation(change, i);
        for (uint32_t r = 0; r < change->returns.count; r++) {
            const struct operand *returned = &change->returns.items[r]->operands[i];
            const bool *earlier = map_get(&seen, returned->value->id);
            if (!type_has_static_shape(returned->value->type) || !can_hoist(change, returned, common) ||
                !allocation_is_replaceable(returned->value->op) ||
                !can_run_before_call(change, returned->value->op) ||
                (earlier && earlier != &change->is_out_param[i]))
                return false;
            map_put(&change->job->scratch, &seen, returned->value->id, &change->is_out_param[i]);
        }
    }
    return change->returns.count > 0;
}

/* ---- Call sites */

/* Recomputes the callee's value `size` from the operands of `call`. Returns null if that is impossible. */
static struct value *build_size_at_call(struct builder *builder, const struct op *call,
                                        const struct block *entry, const struct value *size)
{
    int64_t constant;
    if (size->block == entry)
        return op_get_operand(call, size->index);
    if (value_get_constant_int(size, &constant))
        return build_index_constant(builder, constant);
    if (!op_is(size->op, &memref_dim_op) || op_get_operand(size->op, 0)->block != entry ||
        !value_get_constant_int(op_get_operand(size->op, 1), &constant))
        return nullptr;
    return memref_build_dim(builder, op_get_operand(call, op_get_operand(size->op, 0)->index),
                            build_index_constant(builder, constant));
}

/* The properties that the callers' allocations for one result inherit from the callee's allocations. */
struct result_allocation {
    const struct op *common; /* from find_common_allocation() */
    int64_t alignment;       /* the maximum over the returned allocations */
    const struct attr *manual_deallocation;
};

static struct result_allocation take_allocation_properties(const struct function_change *change,
                                                           uint32_t index)
{
    struct result_allocation result = {.common = find_common_allocation(change, index)};
    for (uint32_t r = 0; r < change->returns.count; r++) {
        const struct operand *returned = &change->returns.items[r]->operands[index];
        op_vec allocations = {};
        if (!collect_static_allocations(change->job, returned, &allocations))
            VEC_PUSH(&change->job->scratch, &allocations, buffer_find_view_root(returned->value)->op);
        for (uint32_t i = 0; i < allocations.count; i++) {
            struct op *allocation = allocations.items[i];
            if (!is_allocation(allocation))
                continue;
            if (allocation_get_alignment(allocation) > result.alignment)
                result.alignment = allocation_get_alignment(allocation);
            if (op_get_attr(allocation, MANUAL_DEALLOCATION))
                result.manual_deallocation = op_get_attr(allocation, MANUAL_DEALLOCATION);
            /* The program now frees the caller's buffer instead of this one. */
            op_set_attr(change->job, allocation, MANUAL_DEALLOCATION, nullptr);
        }
    }
    return result;
}

/* Returns null after reporting an error. */
static struct value *allocate_at_call(const struct function_change *change, struct op *call, uint32_t index,
                                      const struct result_allocation *allocation)
{
    const struct op *callee_allocation = allocation->common;
    struct job *job = change->job;
    struct builder builder = builder_create_before(job, call);
    const struct value *result = call->results[index];
    uint32_t size_count = type_count_dynamic_dims(result->type);
    struct value **sizes = ARENA_ARRAY(&job->scratch, struct value *, size_count);
    for (uint32_t i = 0; i < size_count; i++) {
        if (callee_allocation)
            sizes[i] = build_size_at_call(&builder, call, op_get_body(change->node->function),
                                          op_get_operand(callee_allocation, i));
        if (!sizes[i]) {
            diag_error(job, call->location, "out-param",
                       "cannot create out param for dynamically shaped result %u of type '%s': expected an "
                       "allocation whose sizes are arguments, constants or dimensions of arguments",
                       index, type_to_text(job, result->type));
            return nullptr;
        }
    }
    struct value *buffer = memref_build_alloc(&builder, type_replace_layout(job, result->type, nullptr),
                                              sizes, allocation->alignment);
    op_set_attr(job, buffer->op, MANUAL_DEALLOCATION, allocation->manual_deallocation);
    buffer->op->cause = callee_allocation && callee_allocation->cause
                            ? callee_allocation->cause
                            : cause_create(job, CAUSE_FUNCTION_ABI, site_from_value(result));
    value_inherit_name(buffer, result);
    return memref_build_cast(&builder, buffer, result->type);
}

static bool pass_out_params(const struct function_change *change)
{
    struct job *job = change->job;
    uint32_t count = change->signature->result_count;
    struct result_allocation *allocations = ARENA_ARRAY(&job->scratch, struct result_allocation, count);
    for (uint32_t i = 0; i < count; i++)
        if (change->is_out_param[i])
            allocations[i] = take_allocation_properties(change, i);
    for (uint32_t c = 0; c < change->node->callers.count; c++) {
        job_poll(job);
        struct op *call = change->node->callers.items[c].op;
        for (uint32_t i = 0; i < count; i++) {
            if (!change->is_out_param[i])
                continue;
            struct value *buffer = allocate_at_call(change, call, i, &allocations[i]);
            if (!buffer)
                return false;
            op_append_operands(job, call, &buffer, 1);
            value_replace_uses(call->results[i], buffer);
        }
        if (op_get_attr(call, "arg_attrs"))
            signature_set_attrs(job, call, "arg_attrs",
                                signature_get_attrs(job, call, "arg_attrs", call->operand_count));
    }
    return true;
}

/* ---- The callee */

/* Replaces the allocations that collect_static_allocations() finds for `buffer` by views of `destination`. */
static void replace_static_allocations(struct job *job, const struct value *buffer, struct value *destination)
{
    for (; is_static_reshape(buffer->op); buffer = op_get_operand(buffer->op, 0)) {
        struct value *source = op_get_operand(buffer->op, 0);
        struct builder builder = builder_create_before(job, buffer_find_view_root(buffer)->op);
        bool expands = op_is(buffer->op, &memref_collapse_shape_op);
        destination =
            build_reshape_op(&builder, expands ? &memref_expand_shape_op : &memref_collapse_shape_op,
                             destination, op_get_attr(buffer->op, "reassociation"),
                             expands ? shaped_build_sizes(&builder, source) : nullptr, source->type);
    }
    struct op *op = buffer->op;
    if (is_allocation(op)) {
        op_replace(op, &destination);
        return;
    }
    for (uint32_t r = 0; r < op->region_count; r++)
        replace_static_allocations(job, op_get_operand(op->regions[r].first->last, buffer->index),
                                   destination);
}

static void write_out_param(const struct function_change *change, uint32_t index, struct value *parameter)
{
    const struct op *common = find_common_allocation(change, index);
    for (uint32_t r = 0; r < change->returns.count; r++) {
        struct operand *returned = &change->returns.items[r]->operands[index];
        if (can_hoist(change, returned, common)) {
            value_inherit_name(parameter, returned->value);
            op_replace(returned->value->op, &parameter);
        } else if (change->options->hoist_static_allocs &&
                   collect_static_allocations(change->job, returned, &(op_vec){})) {
            replace_static_allocations(change->job, returned->value, parameter);
        } else if (returned->value != parameter) {
            struct builder builder = builder_create_before(change->job, returned->op);
            builder.cause = cause_create(change->job, CAUSE_FUNCTION_ABI, site_from_operand(returned));
            memref_build_copy(&builder, returned->value, parameter);
        }
    }
}

static void add_parameters(const struct function_change *change)
{
    struct job *job = change->job;
    struct op *function = change->node->function;
    const struct type *old = change->signature;
    attr_vec attrs = signature_get_attrs(job, function, "arg_attrs", old->input_count);
    attr_vec result_attrs = signature_get_attrs(job, function, "res_attrs", old->result_count);
    type_vec inputs = {0};
    for (uint32_t i = 0; i < old->input_count; i++)
        VEC_PUSH(&job->scratch, &inputs, old->inputs[i]);
    for (uint32_t i = 0; i < old->result_count; i++) {
        if (!change->is_out_param[i])
            continue;
        const struct attr *dictionary = result_attrs.items[i];
        if (change->options->add_result_attr)
            dictionary = dictionary_set_entry(job, dictionary, "bufferize.result", attr_get_unit(job));
        VEC_PUSH(&job->scratch, &attrs, dictionary);
        VEC_PUSH(&job->scratch, &inputs, old->results[i]);
        write_out_param(change, i, block_add_argument(job, op_get_body(function), old->results[i]));
    }
    function_set_type(job, function,
                      type_get_function(job, inputs.items, inputs.count, old->results, old->result_count));
    signature_set_attrs(job, function, "arg_attrs", attrs);
}

/* Each converted result type must accept a contiguous buffer, which is what callers allocate. */
static bool check_layouts(const struct function_change *change)
{
    struct job *job = change->job;
    for (uint32_t i = 0; i < change->signature->result_count; i++) {
        const struct type *type = change->signature->results[i];
        if (change->is_out_param[i] && type->layout &&
            !memref_cast_keeps_layout(job, type_replace_layout(job, type, nullptr), type))
            return diag_error(
                job, change->node->function->location, "out-param",
                "cannot create out param for result with unsupported layout: %s; bufferize with "
                "function-boundary-type-conversion=identity-layout-map",
                type_to_text(job, type));
    }
    return true;
}

struct conversion_context {
    const struct out_params_options *options;
    struct dependences *dependences;
};

static bool convert_results(struct job *job, const struct call_node *node, const void *data)
{
    const struct conversion_context *context = data;
    struct function_change change = {
        .job = job,
        .options = context->options,
        .dependences = context->dependences,
        .node = node,
        .signature = function_get_type(node->function),
        .returns = function_get_returns(job, node->function),
        .is_out_param = ARENA_ARRAY(&job->scratch, bool, function_get_type(node->function)->result_count),
    };
    for (uint32_t i = 0; i < change.signature->result_count; i++)
        change.is_out_param[i] = type_matches(change.signature->results[i], TYPES_IN_RANKED_MEMREF);
    if (change.options->only_without_copies && !needs_no_copy(&change))
        return true;
    if (!check_layouts(&change) || !pass_out_params(&change))
        return false;
    add_parameters(&change);
    struct result_change *results =
        ARENA_ARRAY(&job->scratch, struct result_change, change.signature->result_count);
    for (uint32_t i = 0, argument = change.signature->input_count; i < change.signature->result_count; i++)
        if (change.is_out_param[i])
            results[i] = (struct result_change){RESULT_OUT_PARAMETER, argument++};
    signature_drop_results(job, node, results);
    return true;
}

static bool run_out_params(struct job *job, struct op *root, const void *data)
{
    const struct out_params_options *options = data;
    struct conversion_context context = {options, &(struct dependences){.job = job}};
    return change_signatures(job, root, options->modify_public_functions, convert_results, &context);
}

#define FLAG(option_name, field, text)                                                                       \
    {.name = (option_name),                                                                                  \
     .kind = OPTION_BOOL,                                                                                    \
     .offset = offsetof(struct out_params_options, field),                                                   \
     .help = (text)}

static const struct pass_option out_params_option_table[] = {
    FLAG("add-result-attr", add_result_attr, "Mark the new arguments with bufferize.result"),
    FLAG("hoist-static-allocs", hoist_static_allocs,
         "Compute in the argument instead of a static allocation"),
    FLAG("hoist-dynamic-allocs", hoist_dynamic_allocs,
         "Compute in the argument instead of a dynamic allocation"),
    FLAG("modify-public-functions", modify_public_functions, "Change public functions too"),
    FLAG("only-without-copies", only_without_copies,
         "Change only the functions whose results are all static allocations, and hoist those"),
    {0},
};

const struct pass_def buffer_results_to_out_params_pass = {
    .name = "buffer-results-to-out-params",
    .summary = "Turn memref results into arguments that the caller allocates",
    .options = out_params_option_table,
    .options_size = sizeof(struct out_params_options),
    .run = run_out_params,
    .needs_module = true,
};
