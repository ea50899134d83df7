/* Converts results to out-parameters. The function computes in the out-parameter where the result is a whole
 * allocation of its entry block, and otherwise copies the result there. */
#include "core/dialects/arith/arith.h"
#include "core/dialects/memref/memref.h"
#include "core/ir/data_layout.h"
#include "core/ir/effects.h"
#include "core/ir/symbols.h"
#include "core/passes/dealloc/dealloc.h"
#include "core/passes/memory/added_arguments.h"
#include "core/passes/memory/allocations.h"
#include "core/passes/memory/workspace/workspace.h"
#include "core/passes/utils/signature.h"

struct result_converter {
    struct job *job;
    struct workspace_planner *planner;
    const struct call_node *node;
    struct workspace_function *function;
    op_vec returns;
    struct result_change *changes; /* by result */
    bool has_stack_buffers;
};

struct value *build_prefix_view(struct builder *builder, struct value *buffer, const struct op *alloc)
{
    struct job *job = builder->job;
    const struct type *type = alloc->results[0]->type;
    const struct fold_result *sizes = op_get_result_sizes(job, alloc, 0);
    struct fold_result *strides = ARENA_ARRAY(&job->scratch, struct fold_result, type->rank);
    int64_t static_stride = 1;
    for (uint32_t i = type->rank; i-- > 0;) {
        strides[i] = fold_result_from_constant(static_stride);
        if (static_stride == DYNAMIC)
            strides[i] =
                (struct fold_result){.value = build_muli(builder, build_index_value(builder, strides[i + 1]),
                                                         build_index_value(builder, sizes[i + 1]))};
        static_stride = dynamic_mul(static_stride, type->shape[i]);
    }
    return memref_build_reinterpret_cast(builder, buffer, type, fold_result_from_constant(0), sizes, strides);
}

/* The allocation of the entry block whose elements every return passes as result `index`, or null. */
static struct op *find_whole_allocation(const struct result_converter *converter, uint32_t index)
{
    struct op *common = nullptr;
    for (uint32_t i = 0; i < converter->returns.count; i++) {
        struct op *op = op_get_operand(converter->returns.items[i], index)->op;
        while (op_is(op, &memref_cast_op) || op_is(op, &memref_expand_shape_op) ||
               op_is(op, &memref_collapse_shape_op))
            op = op_get_operand(op, 0)->op;
        if (!allocation_is_replaceable(op) || op->block != converter->node->body ||
            (common && op != common) || allocation_get_alignment(op) > ARENA_ALIGNMENT_BYTES)
            return nullptr;
        common = op;
    }
    return common;
}

static bool has_stack_allocation(struct job *job, const struct op *function)
{
    FOR_EACH_NESTED_OP (op, function) {
        job_poll(job);
        for (uint32_t i = 0; i < op->result_count; i++)
            if (type_is_memref(op->results[i]->type) &&
                result_get_buffer_source(op->results[i]) == BUFFER_STACK)
                return true;
    }
    return false;
}

/* Whether result `index` may be a stack buffer of the function, which must be copied before it returns. */
static bool may_return_stack_buffer(const struct result_converter *converter, uint32_t index)
{
    for (uint32_t i = 0; converter->has_stack_buffers && i < converter->returns.count; i++) {
        const struct value *root = buffer_find_view_root(op_get_operand(converter->returns.items[i], index));
        if (root->block != converter->node->body && !op_is(root->op, &memref_alloc_op) &&
            !op_is(root->op, &memref_get_global_op))
            return true;
    }
    return false;
}

/* Null unless every return passes the same dimensions, and those are known on entry. */
static const struct size_expr **find_result_dims(const struct result_converter *converter, uint32_t index,
                                                 const struct type *type)
{
    struct job *job = converter->job;
    if (type->unranked)
        return nullptr;
    const struct size_expr **dims = ARENA_ARRAY(&job->lists, const struct size_expr *, type->rank + 1);
    for (uint32_t dim = 0; dim < type->rank; dim++) {
        dims[dim] = size_from_constant(job, type->shape[dim]);
        for (uint32_t i = 0; type->shape[dim] == DYNAMIC && i < converter->returns.count; i++) {
            const struct size_expr *size = size_get_dim(
                converter->planner->sizes, op_get_operand(converter->returns.items[i], index), dim);
            if (!size_is_known_on_entry(size) || (i && size != dims[dim]))
                return nullptr;
            dims[dim] = size;
        }
        dims[dim] = dims[dim] ? dims[dim] : size_from_constant(job, 0);
    }
    return dims;
}

static bool report_unknown_shape(const struct result_converter *converter, uint32_t index)
{
    struct job *job = converter->job;
    const struct op *op = converter->returns.count ? converter->returns.items[0] : converter->node->function;
    const struct value *value = converter->returns.count ? op_get_operand(op, index) : nullptr;
    const char *reason = !value || value->type->unranked ? "has no static rank"
                                                         : workspace_describe_size(converter->planner, value);
    return workspace_report_error(job, op,
                                  arena_printf(&job->scratch,
                                               "the caller allocates result #%u, but its shape %s", index,
                                               reason ? reason : "differs between the function's returns"));
}

static void write_out_parameter(const struct result_converter *converter, uint32_t index,
                                struct out_parameter *parameter, struct op *alloc)
{
    struct job *job = converter->job;
    if (alloc) {
        struct builder builder = builder_create_before(job, alloc);
        struct value *view = build_prefix_view(&builder, parameter->argument, alloc);
        value_inherit_name(parameter->argument, alloc->results[0]);
        parameter->first_user = view->op;
        op_replace(alloc, &view);
        return;
    }
    for (uint32_t i = 0; i < converter->returns.count; i++) {
        const struct operand *returned = &converter->returns.items[i]->operands[index];
        struct builder builder = builder_create_before(job, returned->op);
        builder.cause = cause_create(job, CAUSE_FUNCTION_ABI, site_from_operand(returned));
        struct op *copy = memref_build_copy(&builder, returned->value, parameter->argument);
        parameter->first_user = converter->returns.count == 1 ? copy : nullptr;
    }
}

static void pass_out_parameters(const struct result_converter *converter, struct op *call)
{
    struct job *job = converter->job;
    const struct out_parameter *parameter = converter->function->out_parameters;
    struct size_builder sizes = size_builder_at_call(job, call);
    value_vec buffers = {};
    for (uint32_t i = 0; i < call->result_count; i++) {
        if (converter->changes[i].passing == RESULT_RETURNED)
            continue;
        struct value *result = call->results[i];
        const struct type *type = parameter->argument->type;
        value_vec dynamic_sizes = {};
        for (uint32_t dim = 0; dim < type->rank; dim++)
            if (type->shape[dim] == DYNAMIC)
                VEC_PUSH(&job->scratch, &dynamic_sizes, size_builder_build(&sizes, parameter->dims[dim]));
        struct builder builder = builder_create_before(job, call);
        builder.cause = cause_create(job, CAUSE_FUNCTION_ABI, site_from_value(result));
        struct value *buffer = memref_build_alloc(&builder, type, dynamic_sizes.items, 0);
        value_inherit_name(buffer, result);
        VEC_PUSH(&job->scratch, &buffers, buffer);
        const struct cause *cause = builder.cause;
        builder = builder_create_after(job, call);
        builder.cause = cause;
        value_replace_uses(result, memref_cast_keeps_layout(job, type, result->type)
                                       ? memref_build_cast(&builder, buffer, result->type)
                                       : build_buffer_copy(&builder, buffer, result->type));
        parameter++;
    }
    call_append_operands(job, call, buffers.items, buffers.count);
}

static const struct size_expr *compute_bytes(struct job *job, const struct type *type,
                                             const struct size_expr *const *dims)
{
    const struct size_expr *bytes = size_from_constant(job, data_layout_get_element(type->element).size);
    for (uint32_t i = 0; i < type->rank; i++)
        bytes = size_multiply(job, bytes, size_clamp(job, dims[i]));
    return bytes;
}

bool workspace_convert_results(struct workspace_planner *planner, const struct call_node *node)
{
    struct job *job = planner->job;
    const struct type *signature = function_get_type(node->function);
    struct workspace_function *function = &planner->functions[node->index];
    struct result_converter converter = {
        job,
        planner,
        node,
        function,
        function_get_returns(job, node->function),
        ARENA_ARRAY(&job->scratch, struct result_change, signature->result_count),
        has_stack_allocation(job, node->function)};
    bool is_public = symbol_is_public(node->function);
    const struct signature_change *earlier = signature_change_get(job, node->function);
    attr_vec result_attrs = signature_get_attrs(job, node->function, "res_attrs", signature->result_count);
    function->out_parameters = ARENA_ARRAY(&job->lists, struct out_parameter, signature->result_count);
    for (uint32_t i = 0, source_index = 0; i < signature->result_count; i++, source_index++) {
        const struct type *type = signature->results[i];
        while (source_index < earlier->result_count &&
               earlier->results[source_index].passing != RESULT_RETURNED)
            source_index++;
        if (!type_is_memref(type))
            continue;
        const struct size_expr **dims = find_result_dims(&converter, i, type);
        struct op *alloc = find_whole_allocation(&converter, i);
        if (!is_public && (!dims || !alloc || node->is_recursive) && !may_return_stack_buffer(&converter, i))
            continue;
        if (!dims)
            return report_unknown_shape(&converter, i);
        struct value *argument = block_add_argument(job, node->body, type_replace_layout(job, type, nullptr));
        result_attrs.items[function->out_parameter_count] = result_attrs.items[i];
        struct out_parameter *parameter = &function->out_parameters[function->out_parameter_count++];
        *parameter =
            (struct out_parameter){argument, source_index, dims, compute_bytes(job, type, dims), nullptr};
        converter.changes[i] = (struct result_change){RESULT_OUT_PARAMETER, argument->index};
        write_out_parameter(&converter, i, parameter, alloc);
    }
    if (!function->out_parameter_count)
        return true;
    function_update_inputs(job, node->function, result_attrs.items);
    for (uint32_t i = 0; i < node->callers.count; i++) {
        job_poll(job);
        pass_out_parameters(&converter, node->callers.items[i].op);
    }
    signature_drop_results(job, node, converter.changes);
    return true;
}
