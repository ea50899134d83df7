/* Runs the stages of the conversion that precede the rewrite, reads the result types, and undoes them. */
#include "core/passes/bufferize/conversion.h"

#include "core/dialects/bufferization/bufferization.h"
#include "core/dialects/memref/memref.h"
#include "core/dialects/tensor/tensor.h"
#include "core/dialects/utils/rules.h"
#include "core/dialects/vector/vector.h"
#include "core/ir/region_branch.h"
#include "core/ir/symbols.h"

static const struct type *get_buffer_type(const struct conversion *conversion, const struct value *value)
{
    return type_is_tensor(value->type) ? conversion->bufferizer.tensors[value->id].type : value->type;
}

/* The value whose buffer the rewrite substitutes for `result`, after a cast if their types differ; null if
 * the op of `result` defines its buffer. */
static const struct value *find_forwarded_value(const struct conversion *conversion,
                                                const struct value *result)
{
    const struct op *op = result->op;
    if (op_is(op, &memref_cast_op) || op_is(op, &tensor_cast_op) || op_is(op, &bufferization_to_tensor_op))
        return op_get_operand(op, 0);
    if (op_is(op, &bufferization_to_buffer_op))
        return get_buffer_type(conversion, op_get_operand(op, 0)) ? op_get_operand(op, 0) : nullptr;
    if (!op || !op->def->buffer || !type_is_tensor(result->type))
        return nullptr;
    if (op_is(op, &vector_mask_op))
        return op_get_operand(op_get_body(op)->last, result->index);
    if (op->def->buffer->shared_outputs)
        return loop_get_tied_init(op, result->index)->value;
    bool is_destination_style =
        conversion->values.items[result->id].keeps_layout &&
        bufferizer_get_rewrite(&conversion->bufferizer, op)->rewrite != bufferize_as_view;
    return is_destination_style ? bufferizer_get_source(&conversion->bufferizer, result)->value : nullptr;
}

/* The type that `returned` has once finish_function() has removed a cast to the type `declared`. `known` is
 * by value id, and caches the results. */
static const struct type *get_returned_type(const struct conversion *conversion, const struct type **known,
                                            const struct value *returned, const struct type *declared)
{
    struct job *job = conversion->job;
    const struct type *type = get_buffer_type(conversion, returned);
    if (type != declared)
        return type ? type : declared;
    VEC(uint32_t) visited_ids = {};
    for (const struct value *value = returned, *source; !known[value->id]; value = source) {
        job_poll(job);
        VEC_PUSH(&job->scratch, &visited_ids, value->id);
        source = find_forwarded_value(conversion, value);
        if (!source) {
            bool is_call = value->op && op_has_trait(value->op, OP_CALL) && type_is_tensor(value->type);
            type = is_call ? function_get_type(call_get_callee(job, value->op))->results[value->index] : type;
            break;
        }
        type = get_buffer_type(conversion, source);
        /* A to_buffer that cannot cast its operand casts a contiguous copy. */
        bool is_copied =
            op_is(value->op, &bufferization_to_buffer_op) && !memref_cast_keeps_layout(job, type, declared);
        if (is_copied)
            type = declared->unranked ? declared : type_replace_layout(job, declared, nullptr);
        if (is_copied || type != declared || op_is(value->op, &memref_cast_op))
            break;
        type = known[source->id] ? known[source->id] : type;
    }
    for (uint32_t i = 0; i < visited_ids.count; i++)
        known[visited_ids.items[i]] = type;
    return known[returned->id];
}

static void infer_results(const struct conversion *conversion, const struct type **known,
                          const struct call_node *node)
{
    struct job *job = conversion->job;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    op_vec returns = function_get_returns(job, node->function);
    struct type signature = *function_get_type(node->function);
    const struct type **results =
        arena_copy(&job->scratch, signature.results, signature.result_count * sizeof *results);
    for (uint32_t i = 0; i < signature.result_count; i++) {
        const struct type *declared = signature.results[i];
        if (!type_is_memref(declared) || !function_may_change_result(node, i))
            continue;
        for (uint32_t r = 0; r < returns.count; r++) {
            const struct type *type =
                get_returned_type(conversion, known, op_get_operand(returns.items[r], i), declared);
            results[i] = !r || type == results[i] ? type : declared;
        }
    }
    signature.results = results;
    function_set_type(job, node->function, type_intern(job, &signature));
    arena_release(&job->scratch, mark);
}

/* The ops from `first_id` on are copies and to_tensor ops, which forward their only operand. */
static void erase_inserted_ops(struct job *job, const struct op *root, uint32_t first_id)
{
    op_vec inserted = {};
    for (struct op *op = op_walk_next(root, root); op && job->op_count > first_id;
         op = op_walk_next(op, root))
        if (op->id >= first_id)
            VEC_PUSH(&job->scratch, &inserted, op);
    for (uint32_t i = 0; i < inserted.count; i++)
        op_replace(inserted.items[i], (struct value *[]){op_get_operand(inserted.items[i], 0)});
}

struct saved_function {
    const struct type *type;
    const struct attr *argument_attrs;
};

const struct type **infer_signatures(struct job *job, struct op *root, const struct inplace *analysis,
                                     struct op_filter *filter, const struct buffer_settings *settings)
{
    const struct call_graph *graph = inplace_get_call_graph(analysis);
    struct saved_function *saved = ARENA_ARRAY(&job->scratch, struct saved_function, graph->count);
    for (uint32_t i = 0; i < graph->count; i++)
        saved[i] = (struct saved_function){function_get_type(graph->nodes[i].function),
                                           op_get_attr(graph->nodes[i].function, "arg_attrs")};
    uint32_t first_inserted_id = job->op_count;
    struct conversion conversion;
    const struct range *parts = conversion_start(&conversion, job, root, analysis, filter, settings);
    if (!parts)
        return nullptr;
    const struct type **known = ARENA_ARRAY(&job->scratch, const struct type *, job->value_count);
    const struct type **signatures = ARENA_ARRAY(&job->scratch, const struct type *, graph->count);
    for (uint32_t i = 0; i < graph->count; i++) {
        const struct call_node *node = &graph->nodes[i];
        if (!infer_buffer_types(&conversion, parts[i]))
            return nullptr;
        if (conversion_includes(&conversion, node->function) && function_infers_results(&conversion, node))
            infer_results(&conversion, known, node);
        signatures[i] = function_get_type(node->function);
    }
    for (uint32_t i = 0; i < graph->count; i++) {
        function_set_type(job, graph->nodes[i].function, saved[i].type);
        op_set_attr(job, graph->nodes[i].function, "arg_attrs", saved[i].argument_attrs);
    }
    erase_inserted_ops(job, root, first_inserted_id);
    return signatures;
}
