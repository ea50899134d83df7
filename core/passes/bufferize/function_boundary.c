/* Converts function signatures, calls and returns to buffers.
 *
 * Every signature is converted first, with result types that do not depend on the body. After a function's
 * body is rewritten, and before its callers are, its result types are inferred from the returned values. A
 * recursive function already has rewritten callers at that point, so it keeps the initial result types. */
#include "core/passes/bufferize/conversion.h"

#include "core/dialects/memref/memref.h"
#include "core/dialects/utils/rules.h"
#include "core/ir/symbols.h"
#include "core/passes/bufferize/rewrite/buffers.h"
#include "core/passes/utils/signature.h"

static const char LAYOUT_ATTR[] = "bufferization.buffer_layout";
static const char WRITABLE_ATTR[] = "bufferization.writable";

/* `layout` is the argument's bufferization.buffer_layout attribute, or null. */
static const struct type *get_boundary_type(struct conversion *conversion, const struct type *type,
                                            const struct attr *layout)
{
    if (!type_is_tensor(type))
        return type;
    const struct type *contiguous = bufferizer_get_allocation_type(&conversion->bufferizer, type);
    const struct attr *space = contiguous ? contiguous->space : nullptr;
    if (layout || conversion->options->boundary_layout == LAYOUT_IDENTITY)
        return type_convert_to_memref(conversion->job, type, layout, space);
    return type_convert_to_fully_dynamic_buffer(conversion->job, type, space);
}

static void remove_bufferization_attrs(struct job *job, struct op *function, uint32_t argument_count)
{
    attr_vec attrs = signature_get_attrs(job, function, "arg_attrs", argument_count);
    for (uint32_t i = 0; i < attrs.count; i++)
        attrs.items[i] = dictionary_set_entry(
            job, dictionary_set_entry(job, attrs.items[i], LAYOUT_ATTR, nullptr), WRITABLE_ATTR, nullptr);
    signature_set_attrs(job, function, "arg_attrs", attrs);
}

static bool is_valid_layout(const struct attr *layout, const struct type *type)
{
    if (!layout || !type_is_tensor(type))
        return true;
    if (layout->kind == ATTR_AFFINE_MAP)
        return !type->unranked && layout->map->dim_count == type->rank;
    return !type->unranked &&
           (layout->kind == ATTR_OPAQUE || (layout->kind == ATTR_STRIDED && layout->count == type->rank));
}

bool convert_signature(struct conversion *conversion, struct op *function)
{
    struct job *job = conversion->job;
    job_poll(job);
    struct arena_mark mark = arena_get_mark(&job->scratch);
    const struct type *old = function_get_type(function);
    const struct type **inputs = ARENA_ARRAY(&job->scratch, const struct type *, old->input_count);
    const struct type **results = ARENA_ARRAY(&job->scratch, const struct type *, old->result_count);
    for (uint32_t i = 0; i < old->input_count; i++) {
        const struct attr *layout = function_get_argument_attr(function, i, LAYOUT_ATTR);
        if (!is_valid_layout(layout, old->inputs[i]))
            return bufferize_error(
                job, function, "'%s' of argument %u is '%s', but expected a layout with the rank of '%s'",
                LAYOUT_ATTR, i, attr_to_text(job, layout), type_to_text(job, old->inputs[i]));
        inputs[i] = get_boundary_type(conversion, old->inputs[i], layout);
    }
    for (uint32_t i = 0; i < old->result_count; i++)
        results[i] = get_boundary_type(conversion, old->results[i], nullptr);
    function_set_type(job, function,
                      type_get_function(job, inputs, old->input_count, results, old->result_count));
    if (op_get_body(function) && op_get_attr(function, "arg_attrs"))
        remove_bufferization_attrs(job, function, old->input_count);
    arena_release(&job->scratch, mark);
    return true;
}

/* Result type inference may have removed a cast from the callee. The caller then performs that cast. */
const struct type *get_call_result_type(struct conversion *conversion, const struct value *result)
{
    const struct type *returned =
        function_get_type(call_get_callee(conversion->job, result->op))->results[result->index];
    if (shapes_are_equal(returned, result->type))
        return returned;
    return type_as_cast_buffer(conversion->job, result->type, returned);
}

bool convert_call(struct conversion *conversion, struct op *call)
{
    struct bufferizer *bufferizer = &conversion->bufferizer;
    const struct op *callee = call_get_callee(conversion->job, call);
    const struct type *signature = function_get_type(callee);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        /* The analysis lets other ops write an operand that the callee does not read, even concurrently. */
        bool needs_contents = op_get_operand(call, i)->type == signature->inputs[i] ||
                              inplace_get_argument_effects(conversion->analysis, callee, i).read;
        if (!buffer_convert_operand(bufferizer, &call->operands[i], signature->inputs[i], needs_contents))
            return false;
    }
    struct builder after = builder_create_after(conversion->job, call);
    for (uint32_t i = 0; i < call->result_count; i++) {
        struct value *result = call->results[i];
        const struct type *expected = result->type;
        result->type = signature->results[i];
        if (result->type != expected)
            bufferizer_replace(bufferizer, result, memref_build_cast(&after, result, expected));
    }
    return true;
}

/* As in MLIR, returns the source of `returned` if that is a cast to the type `declared`. */
static struct value *strip_return_cast(struct value *returned, const struct type *declared)
{
    return returned->type == declared && op_is(returned->op, &memref_cast_op)
               ? op_get_operand(returned->op, 0)
               : returned;
}

/* Returns the type of operand `index` if it is the same in all `returns`, otherwise `declared`. */
static const struct type *infer_result_type(op_vec returns, uint32_t index, const struct type *declared)
{
    assert(returns.count);
    const struct type *common_type =
        strip_return_cast(op_get_operand(returns.items[0], index), declared)->type;
    for (uint32_t i = 1; i < returns.count; i++)
        if (strip_return_cast(op_get_operand(returns.items[i], index), declared)->type != common_type)
            return declared;
    for (uint32_t i = 0; i < returns.count; i++) {
        struct operand *operand = &returns.items[i]->operands[index];
        operand_set(operand, strip_return_cast(operand->value, declared));
    }
    return common_type;
}

bool function_infers_results(const struct conversion *conversion, const struct call_node *node)
{
    return conversion->options->boundary_layout == LAYOUT_INFER && !node->is_recursive;
}

bool function_may_change_result(const struct call_node *node, uint32_t result)
{
    /* A call casts only the results that were tensors. */
    return !node->callers.count || type_is_tensor(node->callers.items[0].op->results[result]->type);
}

static void infer_result_types(struct conversion *conversion, const struct call_node *node, op_vec returns)
{
    struct job *job = conversion->job;
    const struct type *declared = function_get_type(node->function);
    const struct type **results = ARENA_ARRAY(&job->scratch, const struct type *, declared->result_count);
    for (uint32_t i = 0; i < declared->result_count; i++)
        results[i] = function_may_change_result(node, i) ? infer_result_type(returns, i, declared->results[i])
                                                         : declared->results[i];
    function_set_type(
        job, node->function,
        type_get_function(job, declared->inputs, declared->input_count, results, declared->result_count));
}

bool finish_function(struct conversion *conversion, const struct call_node *node)
{
    struct job *job = conversion->job;
    struct bufferizer *bufferizer = &conversion->bufferizer;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    op_vec returns = function_get_returns(job, node->function);
    if (returns.count && function_infers_results(conversion, node))
        infer_result_types(conversion, node, returns);
    const struct type *signature = function_get_type(node->function);
    for (uint32_t r = 0; r < returns.count; r++) {
        struct op *op = returns.items[r];
        bufferizer->builder = bufferizer_create_builder_before(job, op);
        bufferizer->original_operands = op_get_operand_values(job, op, (struct range){0, op->operand_count});
        for (uint32_t i = 0; i < op->operand_count; i++)
            if (!buffer_convert_operand(bufferizer, &op->operands[i], signature->results[i], true))
                return false;
    }
    arena_release(&job->scratch, mark);
    return true;
}
