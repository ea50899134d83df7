/* Builds buffer copies, and implements convert-bufferization-to-memref. */
#include "core/dialects/bufferization/bufferization.h"
#include "core/dialects/memref/memref.h"
#include "core/ir/symbols.h"
#include "core/passes/bufferize/rewrite/buffers.h"
#include "core/passes/dealloc/utils.h"

/* A clone drops an alignment up to this one, which bufferization gives every buffer, as in MLIR. */
constexpr int64_t DEFAULT_BUFFER_ALIGNMENT = 64;

static struct value *build_aligned_copy(struct builder *builder, struct value *source,
                                        const struct type *type, int64_t alignment)
{
    struct bufferizer bufferizer = {
        .job = builder->job,
        .builder = *builder,
        .settings = {.alloc_op = &memref_alloc_op, .copy_op = &memref_copy_op, .alignment = alignment}};
    bufferizer.builder.cause = nullptr;
    struct value *copy = buffer_duplicate(&bufferizer, source, type, builder->cause);
    /* An unranked copy takes its shape from a buffer of its own. */
    if (op_is(copy->op, &memref_reshape_op))
        memref_build_dealloc(&bufferizer.builder, op_get_operand(copy->op, 1));
    return copy;
}

struct value *build_buffer_copy(struct builder *builder, struct value *source, const struct type *type)
{
    return build_aligned_copy(builder, source, type, 0);
}

static void record_alignment(struct job *job, struct clone_alignments *alignments, const struct value *buffer)
{
    const struct op *op = buffer ? buffer->op : nullptr;
    if (op_is(op, &memref_get_global_op) && !op->erased)
        op = symbol_resolve(job, op, op_get_attr(op, "name"));
    const struct attr *alignment = op && !op->erased ? op_get_attr(op, "alignment") : nullptr;
    if (!alignment || alignment->kind != ATTR_INTEGER || alignment->integer <= DEFAULT_BUFFER_ALIGNMENT)
        return;
    const struct attr *known = map_get(&alignments->by_element, (uintptr_t)buffer->type->element);
    if (!known || known->integer < alignment->integer)
        map_put(&job->scratch, &alignments->by_element, (uintptr_t)buffer->type->element, alignment);
}

/* Arguments, call results and loaded buffers may be any buffer of their element type. */
static const struct attr *find_extended_alignment(struct clone_alignments *alignments,
                                                  const struct type *element)
{
    const struct buffer_flow *flow = alignments->flow;
    for (uint32_t i = 0; !alignments->is_computed && i < flow->nodes.count; i++)
        record_alignment(flow->job, alignments, flow->nodes.items[i]->value);
    for (uint32_t i = 0; !alignments->is_computed && i < flow->views.count; i++)
        record_alignment(flow->job, alignments, flow->views.items[i]);
    alignments->is_computed = true;
    return map_get(&alignments->by_element, (uintptr_t)element);
}

struct value *build_buffer_clone(struct builder *builder, struct value *source,
                                 struct clone_alignments *alignments)
{
    const struct type *type = source->type;
    const struct attr *alignment = find_extended_alignment(alignments, type->element);
    if (!alignment &&
        (!type->layout ||
         memref_cast_keeps_layout(builder->job, type_replace_layout(builder->job, type, nullptr), type)))
        return build_bufferization_clone(builder, source);
    return build_aligned_copy(builder, source, type, alignment ? alignment->integer : 0);
}

/* The types of a clone need only be compatible, and its result decides which sizes are dynamic. */
static struct value *cast_to_shape(struct builder *builder, struct value *source,
                                   const struct type *target_type)
{
    const struct type *from = source->type;
    if (target_type->unranked)
        return source;
    const struct attr *layout =
        from->unranked ? layout_get_fully_dynamic(builder->job, target_type->rank) : from->layout;
    if (from->unranked ||
        memcmp(from->shape, target_type->shape, target_type->rank * sizeof *target_type->shape) != 0)
        return memref_build_cast(builder, source,
                                 type_convert_to_memref(builder->job, target_type, layout, from->space));
    return source;
}

static void lower_clone(struct job *job, struct op *op)
{
    struct builder builder = builder_create_before(job, op);
    const struct type *type = op->results[0]->type;
    struct value *source =
        type->rank ? cast_to_shape(&builder, op_get_operand(op, 0), type) : op_get_operand(op, 0);
    builder.cause = op->cause ? op->cause : cause_create(job, CAUSE_EXPLICIT, site_from_op(op));
    struct value *copy = build_buffer_copy(&builder, source, type);
    value_inherit_name(copy, op->results[0]);
    op_replace(op, &copy);
}

static bool convert_to_memref(struct job *job, struct op *root, const void *)
{
    op_vec ops = op_collect_pre_order(job, root);
    for (uint32_t i = 0; i < ops.count; i++) {
        if (ops.items[i]->def == &bufferization_clone_op)
            lower_clone(job, ops.items[i]);
        else if (ops.items[i]->def == &bufferization_dealloc_op)
            lower_dealloc(job, ops.items[i], nullptr);
    }
    return true;
}

const struct pass_def bufferization_to_memref_pass = {
    .name = "convert-bufferization-to-memref",
    .summary = "Lower bufferization.clone and bufferization.dealloc to memref ops",
    .run = convert_to_memref,
};
