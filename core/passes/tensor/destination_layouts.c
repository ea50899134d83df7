#include "core/passes/tensor/destination_layouts.h"

#include "core/dialects/bufferization/bufferization.h"
#include "core/dialects/memref/memref.h"
#include "core/dialects/tensor/tensor.h"
#include "core/ir/region_branch.h"

static const struct attr *get_reassociation(const struct op *reshape)
{
    return op_get_attr(reshape, "reassociation");
}

/* The tensor whose buffer determines the layout of `tensor`, or null. */
static struct value *get_layout_source(const struct layout_predictor *predictor, struct value *tensor)
{
    struct value *start = chain_get_start(predictor->chains, tensor);
    if (start != tensor)
        return start->type == tensor->type ? start : nullptr;
    if (op_is(tensor->op, &tensor_extract_slice_op))
        return op_get_operand(tensor->op, 0);
    const struct op *owner = block_get_parent_op(tensor->block);
    if (!owner || tensor->block->previous ||
        (!op_is_for_like(owner) && !(owner->def->buffer && owner->def->buffer->shared_outputs)))
        return nullptr;
    uint32_t other_count = tensor->block->argument_count - owner->result_count;
    return tensor->index >= other_count ? loop_get_tied_init(owner, tensor->index - other_count)->value
                                        : nullptr;
}

static const struct type *get_initial_buffer_type(const struct layout_predictor *predictor,
                                                  const struct value *tensor)
{
    if (op_is(tensor->op, &bufferization_to_tensor_op))
        return op_get_operand(tensor->op, 0)->type;
    const struct op *owner = block_get_parent_op(tensor->block);
    bool is_strided = predictor->has_strided_arguments && owner && op_has_trait(owner, OP_FUNCTION) &&
                      !tensor->block->previous && !is_read_only_tensor(tensor);
    /* The view of an op model has a fully dynamic layout. */
    is_strided |= chain_get_aliasing_operand(predictor->chains, tensor).kind == ALIASING_SLICE;
    return is_strided ? type_convert_to_fully_dynamic_buffer(predictor->job, tensor->type, nullptr)
                      : type_convert_to_memref(predictor->job, tensor->type, nullptr, nullptr);
}

static const struct type *get_cached_type(const struct layout_predictor *predictor,
                                          const struct value *tensor)
{
    return tensor->id < predictor->chains->value_count ? predictor->predicted_types[tensor->id] : nullptr;
}

/* The predicted memref type of `tensor`, or null if its layout is not strided. */
static const struct type *predict_buffer_type(const struct layout_predictor *predictor, struct value *tensor)
{
    struct job *job = predictor->job;
    value_vec derived = {};
    for (struct value *source;
         !get_cached_type(predictor, tensor) && (source = get_layout_source(predictor, tensor));
         tensor = source)
        VEC_PUSH(&job->scratch, &derived, tensor);
    const struct type *buffer = get_cached_type(predictor, tensor);
    if (!buffer)
        buffer = get_initial_buffer_type(predictor, tensor);
    while (buffer && derived.count) {
        tensor = VEC_POP(&derived);
        if (op_is(tensor->op, &tensor_extract_slice_op)) {
            struct slice slice = op_get_slice(job, tensor->op);
            buffer = memref_infer_subview_type(job, buffer, &slice, slice_get_dropped_dims(job, tensor->op));
        }
        if (tensor->id < predictor->chains->value_count)
            predictor->predicted_types[tensor->id] = buffer;
    }
    return buffer;
}

bool layout_can_invert_reshapes(const struct layout_predictor *predictor, op_vec reshapes,
                                struct value *destination, const struct op *insertion)
{
    struct job *job = predictor->job;
    if (!reshapes.count)
        return true;
    const struct type *view = predict_buffer_type(predictor, destination);
    if (view && insertion) {
        struct slice slice = op_get_slice(job, insertion);
        view = memref_infer_subview_type(job, view, &slice, slice_get_dropped_dims(job, insertion));
    }
    /* In either direction, the collapse_shape of the pair must be guaranteed to be a view. */
    for (uint32_t i = 0; view && i < reshapes.count; i++) {
        const struct op *reshape = reshapes.items[i];
        const struct type *earlier = op_get_operand(reshape, 0)->type;
        bool collapses = op_is(reshape, &tensor_expand_shape_op);
        if (!collapses)
            view = memref_infer_expanded_type(job, view, get_reassociation(reshape), earlier->shape,
                                              earlier->rank);
        if (!view || !memref_collapse_is_guaranteed(job, view, get_reassociation(reshape)))
            return false;
        if (collapses)
            view = memref_infer_collapsed_type(job, view, get_reassociation(reshape));
    }
    return view != nullptr;
}

struct value *build_inverse_reshape(struct builder *builder, const struct op *reshape, struct value *tensor)
{
    if (op_is(reshape, &tensor_expand_shape_op))
        return tensor_build_collapse_shape(builder, tensor, get_reassociation(reshape));
    struct value *expanded = op_get_operand(reshape, 0);
    return tensor_build_expand_shape(builder, tensor, get_reassociation(reshape),
                                     shaped_build_sizes(builder, expanded), expanded->type->rank);
}
