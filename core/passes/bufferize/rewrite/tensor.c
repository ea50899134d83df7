/* The rewrites of the tensor ops: accesses, views and insertions, then the ops that allocate. */
#include "core/passes/bufferize/rewrite/dialect_rewrites.h"

#include "core/dialects/arith/arith.h"
#include "core/dialects/linalg/linalg.h"
#include "core/dialects/memref/memref.h"
#include "core/dialects/scf/scf.h"
#include "core/dialects/tensor/buffer_models.h"
#include "core/dialects/tensor/tensor.h"
#include "core/ir/op_signature.h"
#include "core/passes/bufferize/rewrite/buffers.h"

/* ---- Casts and reshapes */

static bool rewrite_cast(struct bufferizer *bufferizer, struct op *op)
{
    if (op_get_operand(op, 0)->type == op->results[0]->type)
        return bufferizer_replace_op(bufferizer, op, op_get_operand(op, 0));
    return bufferize_as_view(bufferizer, op);
}

static const struct type *get_source_type(struct bufferizer *bufferizer, const struct value *result)
{
    return bufferizer_get_operand_type(bufferizer, &result->op->operands[0]);
}

typedef const struct type *view_type_function(struct job *job, const struct op *op,
                                              const struct type *source);

/* `compute` must depend only on the signature of the op and on `source`, the buffer type of its operand 0. */
static const struct type *get_cached_view_type(struct bufferizer *bufferizer, const struct op *op,
                                               const struct type *source, view_type_function *compute)
{
    struct job *job = bufferizer->job;
    uint32_t signature = op_get_signature_id(job, op);
    uint64_t key = map_make_key(signature, source->id);
    const struct type *type = map_get(&bufferizer->view_types, key);
    if (type)
        return type;
    type = compute(job, op, source);
    if (signature && type)
        map_put(&job->lists, &bufferizer->view_types, key, type);
    return type;
}

static const struct type *compute_collapsed_type(struct job *job, const struct op *op,
                                                 const struct type *source)
{
    return memref_infer_collapsed_type(job, source, op_get_attr(op, "reassociation"));
}

static const struct type *infer_collapsed_type(struct bufferizer *bufferizer, const struct value *result)
{
    return get_cached_view_type(bufferizer, result->op, get_source_type(bufferizer, result),
                                compute_collapsed_type);
}

static const struct type *compute_expanded_type(struct job *job, const struct op *op,
                                                const struct type *source)
{
    const struct type *type = op->results[0]->type;
    return memref_infer_expanded_type(job, source, op_get_attr(op, "reassociation"), type->shape, type->rank);
}

static const struct type *infer_expanded_type(struct bufferizer *bufferizer, const struct value *result)
{
    return get_cached_view_type(bufferizer, result->op, get_source_type(bufferizer, result),
                                compute_expanded_type);
}

/* On tensors, an "output_shape" entry may be dynamic where the result type is static. On buffers it may not.
 */
static bool rewrite_expand_shape(struct bufferizer *bufferizer, struct op *op)
{
    struct job *job = bufferizer->job;
    const struct type *type = op->results[0]->type;
    const int64_t *listed = op_get_attr(op, "static_output_shape")->ints;
    if (type->rank && memcmp(listed, type->shape, type->rank * sizeof *listed) != 0) {
        value_vec dynamic = {0};

        op_set_attr(job, op, "static_output_shape",
                    fold_results_split(job, expand_shape_get_sizes(job, op), type->rank, &dynamic));
        op_set_operand_group(job, op, 1, dynamic.items, dynamic.count);
    }
    return bufferize_as_view(bufferizer, op);
}

/* ---- Slices */

/* The mask of the dimensions of `slice` that the type `part` drops, or null if the ranks are equal. If the
 * mask is ambiguous, the later dimensions are dropped, as in MLIR's type inference. */
static const bool *compute_dropped_dims(struct job *job, const struct slice *slice, const struct type *part)
{
    if (part->rank == slice->rank)
        return nullptr;
    bool *dropped = ARENA_ARRAY(&job->scratch, bool, slice->rank);
    for (uint32_t d = 0, kept = 0; d < slice->rank; d++) {
        int64_t size = slice->sizes[d].value ? DYNAMIC : slice->sizes[d].constant;
        dropped[d] = kept == part->rank || (size == 1 && part->shape[kept] != 1);
        kept += !dropped[d];
    }
    return dropped;
}

static const struct type *infer_slice_type(struct job *job, const struct type *whole,
                                           const struct slice *slice, const struct type *part)
{
    return memref_infer_subview_type(job, whole, slice, compute_dropped_dims(job, slice, part));
}

static const struct type *compute_extracted_type(struct job *job, const struct op *op,
                                                 const struct type *source)
{
    struct slice slice = op_get_slice(job, op);
    return infer_slice_type(job, source, &slice, op->results[0]->type);
}

static const struct type *infer_extracted_type(struct bufferizer *bufferizer, const struct value *result)
{
    return get_cached_view_type(bufferizer, result->op, get_source_type(bufferizer, result),
                                compute_extracted_type);
}

/* `op` is an insertion, whose operands are buffers already. */
static const struct type *compute_inserted_type(struct job *job, const struct op *op,
                                                const struct type *source)
{
    struct slice slice = op_get_slice(job, op);
    return infer_slice_type(job, op_get_operand(op, 1)->type, &slice, source);
}

/* Without its source, an insertion has the operands and attributes of a subview. */
static struct value *convert_to_subview(struct job *job, struct op *op, const struct type *type)
{
    const struct attr *segments = op_get_attr(op, OPERAND_SEGMENT_SIZES);
    op_splice_operands(job, op, (struct range){0, 1}, nullptr, 0);
    op_set_attr(job, op, OPERAND_SEGMENT_SIZES,
                make_segment_sizes_attr(job, segments->ints + 1, segments->count - 1).value);
    op_erase_results(op, (const bool[]){true});
    op_set_def(job, op, &memref_subview_op);
    op->cause = nullptr;
    return op_add_result(job, op, type);
}

/* A source that was computed in the destination is copied onto itself; canonicalize removes that copy. */
static bool rewrite_insertion(struct bufferizer *bufferizer, struct op *op)
{
    struct job *job = bufferizer->job;
    struct value *source = op_get_operand(op, 0), *whole = op_get_operand(op, 1);
    const struct cause *cause =
        op->cause ? op->cause
                  : bufferizer_create_operand_cause(bufferizer, CAUSE_INSERT_SLICE, &op->operands[0]);
    if (op->result_count)
        bufferizer_replace(bufferizer, op->results[0], whole);
    struct builder *builder = &bufferizer->builder;
    if (builder->before == op)
        builder->before = op->next;
    else
        op_insert_before(op, builder->before);
    const struct type *type = get_cached_view_type(bufferizer, op, source->type, compute_inserted_type);
    buffer_copy(bufferizer, source, convert_to_subview(job, op, type), cause);
    return true;
}

/* ---- The ops that create a tensor. Each becomes an allocation and the ops that initialize it. */
/* The result's buffer, whose dynamic sizes are the operands from `first_size` on. */
static struct value *allocate_result(struct bufferizer *bufferizer, const struct op *op, uint32_t first_size)
{
    const struct type *type = op->results[0]->type;
    struct value **sizes =
        op_get_operand_values(bufferizer->job, op, (struct range){first_size, type_count_dynamic_dims(type)});
    return buffer_allocate(bufferizer, type, sizes,
                           bufferizer_create_cause(bufferizer, CAUSE_NEW_TENSOR, op));
}

/* ---- empty, from_elements, splat, generate */

static bool rewrite_empty(struct bufferizer *bufferizer, struct op *op)
{
    return bufferize_uninitialized(bufferizer, op, op->operand_count);
}

static void store_elements(struct builder *builder, const struct op *op, struct value *buffer)
{
    const struct type *type = buffer->type;
    struct value **constants = ARENA_ARRAY(&builder->job->scratch, struct value *, op->operand_count);
    for (uint32_t d = 0, count = 0; d < type->rank; d++)
        for (; count < type->shape[d]; count++)
            constants[count] = build_index_constant(builder, count);
    struct value **indices = ARENA_ARRAY(&builder->job->scratch, struct value *, type->rank);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        job_poll(builder->job);
        int64_t rest = i;
        for (uint32_t d = type->rank; d-- > 0; rest /= type->shape[d])
            indices[d] = constants[rest % type->shape[d]];
        memref_build_store(builder, op_get_operand(op, i), buffer, indices);
    }
}

static bool rewrite_from_elements(struct bufferizer *bufferizer, struct op *op)
{
    struct value *buffer = allocate_result(bufferizer, op, 0);
    if (op->operand_count)
        store_elements(&bufferizer->builder, op, buffer);
    return bufferizer_replace_op(bufferizer, op, buffer);
}

/* Builds a linalg.map over `buffer`, and returns a builder for its body. */
static struct builder build_map_over(struct builder *builder, struct value *buffer)
{
    return builder_create_at_end(builder, op_get_body(linalg_build_map(builder, nullptr, 0, buffer)));
}

static bool rewrite_splat(struct bufferizer *bufferizer, struct op *op)
{
    struct value *buffer = allocate_result(bufferizer, op, 1);
    struct builder body = build_map_over(&bufferizer->builder, buffer);
    linalg_build_yield(&body, VALUES(op_get_operand(op, 0)));
    return bufferizer_replace_op(bufferizer, op, buffer);
}

/* Replaces the index arguments of `body`, from a generate or pad, with linalg.index ops built by `map`. */
static void bind_indices(struct builder *map, const struct block *body)
{
    for (uint32_t d = 0; d < body->argument_count; d++) {
        if (!body->arguments[d]->first_use)
            continue;
        struct value *index = linalg_build_index(map, d);
        value_inherit_name(index, body->arguments[d]);
        value_replace_uses(body->arguments[d], index);
    }
}

static void move_body(struct job *job, struct block *body, struct block *target,
                      const struct op_def *terminator)
{
    op_set_def(job, body->last, terminator);
    block_move_ops(body, target, nullptr);
}

static void fill_from_body(struct builder *builder, struct value *buffer, struct block *body)
{
    struct builder map = build_map_over(builder, buffer);
    bind_indices(&map, body);
    move_body(builder->job, body, map.block, &linalg_yield_op);
}

static bool rewrite_generate(struct bufferizer *bufferizer, struct op *op)
{
    struct value *buffer = allocate_result(bufferizer, op, 0);
    fill_from_body(&bufferizer->builder, buffer, op_get_body(op));
    return bufferizer_replace_op(bufferizer, op, buffer);
}

/* ---- pad and concat */

static struct fold_result build_sum(struct builder *builder, struct fold_result left,
                                    struct fold_result right)
{
    return build_folded_index_binary(builder, &arith_addi_op, left, right);
}

/* Only the entries of `sizes` for the result's dynamic dimensions are read. */
static struct value *allocate_with_sizes(struct bufferizer *bufferizer, const struct op *op,
                                         const struct fold_result *sizes, const struct cause *cause)
{
    const struct type *type = op->results[0]->type;
    struct value **dynamic = ARENA_ARRAY(&bufferizer->job->scratch, struct value *, type->rank);
    for (uint32_t d = 0, count = 0; d < type->rank; d++)
        if (type->shape[d] == DYNAMIC)
            dynamic[count++] = build_index_value(&bufferizer->builder, sizes[d]);
    return buffer_allocate(bufferizer, type, dynamic, cause);
}

static void copy_into_slice(struct bufferizer *bufferizer, struct value *source, struct value *whole,
                            const struct slice *slice, const struct cause *cause)
{
    /* A slice that starts at the end is empty, and is not a valid subview. */
    for (uint32_t d = 0; d < slice->rank; d++)
        if (whole->type->shape[d] != DYNAMIC &&
            fold_result_get_constant(slice->offsets[d]) >= whole->type->shape[d])
            return;
    buffer_copy(bufferizer, source, memref_build_subview(&bufferizer->builder, whole, slice, nullptr), cause);
}

/* A body that depends on its indices runs only for the padding: in the interior it could read out of bounds.
 */
static void fill_border_from_body(struct builder *builder, struct value *buffer, struct block *body,
                                  const struct slice *interior)
{
    struct builder map = build_map_over(builder, buffer);
    bind_indices(&map, body);
    struct value *outside = nullptr;
    for (uint32_t d = 0; d < interior->rank; d++) {
        /* Below the offset, the difference wraps around to a large number. */
        struct value *index = linalg_build_index(&map, d);
        struct value *distance = build_subi(&map, index, build_index_value(&map, interior->offsets[d]));
        struct value *beyond =
            build_cmpi(&map, CMP_UGE, distance, build_index_value(&map, interior->sizes[d]));
        outside = outside ? build_ori(&map, outside, beyond) : beyond;
    }
    struct op *if_op = build_scf_if(&map, outside, &buffer->type->element, 1, true);
    move_body(builder->job, body, if_op->regions[SCF_THEN].first, &scf_yield_op);
    struct builder else_builder = builder_create_at_end(&map, if_op->regions[SCF_ELSE].first);
    build_scf_yield(&else_builder, map.block->arguments, 1);
    linalg_build_yield(&map, if_op->results, 1);
}

static bool rewrite_pad(struct bufferizer *bufferizer, struct op *op)
{
    struct job *job = bufferizer->job;
    struct builder *builder = &bufferizer->builder;
    struct value *source = op_get_operand(op, 0);
    uint32_t rank = source->type->rank;
    struct slice interior = slice_from_sizes(job, shaped_build_sizes(builder, source), rank);
    interior.offsets = tensor_pad_get_low(job, op);
    const struct fold_result *high = tensor_pad_get_high(job, op);
    struct fold_result *sizes = ARENA_ARRAY(&job->scratch, struct fold_result, rank);
    for (uint32_t d = 0; d < rank; d++)
        if (op->results[0]->type->shape[d] == DYNAMIC)
            sizes[d] =
                build_sum(builder, build_sum(builder, interior.offsets[d], high[d]), interior.sizes[d]);

    const struct cause *cause = bufferizer_create_cause(bufferizer, CAUSE_PAD, op);
    struct value *buffer = allocate_with_sizes(bufferizer, op, sizes, cause);
    if (tensor_pad_get_constant_value(op) || rank == 0)
        fill_from_body(builder, buffer, op_get_body(op));
    else
        fill_border_from_body(builder, buffer, op_get_body(op), &interior);
    copy_into_slice(bufferizer, source, buffer, &interior, cause);
    return bufferizer_replace_op(bufferizer, op, buffer);
}

static bool rewrite_concat(struct bufferizer *bufferizer, struct op *op)
{
    struct job *job = bufferizer->job;
    struct builder *builder = &bufferizer->builder;
    const struct type *type = op->results[0]->type;
    int64_t axis = op_get_attr(op, "dim")->integer;
    struct slice *slices = ARENA_ARRAY(&job->scratch, struct slice, op->operand_count);
    struct fold_result end = fold_result_from_constant(0);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        job_poll(job);
        slices[i] = slice_from_sizes(job, shaped_build_sizes(builder, op_get_operand(op, i)), type->rank);
        slices[i].offsets[axis] = end;
        if (i + 1 < op->operand_count || type->shape[axis] == DYNAMIC)
            end = build_sum(builder, end, slices[i].sizes[axis]);
    }
    struct fold_result *sizes = arena_copy(&job->scratch, slices[0].sizes, type->rank * sizeof *sizes);
    sizes[axis] = end;

    const struct cause *cause = bufferizer_create_cause(bufferizer, CAUSE_CONCAT, op);
    struct value *buffer = allocate_with_sizes(bufferizer, op, sizes, cause);
    for (uint32_t i = 0; i < op->operand_count; i++)
        copy_into_slice(bufferizer, op_get_operand(op, i), buffer, &slices[i], cause);
    return bufferizer_replace_op(bufferizer, op, buffer);
}

const struct op_rewrite tensor_rewrites[] = {
    {&tensor_dim_buffer, .rewrite = bufferize_as_view, .buffer_op = &memref_dim_op},
    {&tensor_rank_buffer, .rewrite = bufferize_as_view, .buffer_op = &memref_rank_op},
    {&tensor_extract_buffer, .rewrite = bufferize_as_view, .buffer_op = &memref_load_op},
    {&tensor_insert_buffer, .rewrite = bufferize_in_destination_style, .buffer_op = &memref_store_op},
    {&tensor_cast_buffer, .rewrite = rewrite_cast, .buffer_op = &memref_cast_op},
    {&tensor_collapse_shape_buffer, .rewrite = bufferize_as_view, .buffer_op = &memref_collapse_shape_op,
     .get_result_type = infer_collapsed_type},
    {&tensor_expand_shape_buffer, .rewrite = rewrite_expand_shape, .buffer_op = &memref_expand_shape_op,
     .get_result_type = infer_expanded_type},
    {&tensor_reshape_buffer, .rewrite = bufferize_as_view, .buffer_op = &memref_reshape_op,
     .get_result_type = get_new_buffer_type_in_operand_space},
    {&tensor_extract_slice_buffer, .rewrite = bufferize_as_view, .buffer_op = &memref_subview_op,
     .get_result_type = infer_extracted_type},
    {&tensor_insert_slice_buffer, .rewrite = rewrite_insertion},
    {&tensor_parallel_insert_slice_buffer, .rewrite = rewrite_insertion},
    {&tensor_empty_buffer, .rewrite = rewrite_empty},
    {&tensor_from_elements_buffer, .rewrite = rewrite_from_elements},
    {&tensor_splat_buffer, .rewrite = rewrite_splat},
    {&tensor_generate_buffer, .rewrite = rewrite_generate},
    {&tensor_pad_buffer, .rewrite = rewrite_pad, .get_result_type = get_new_buffer_type_in_operand_space},
    {&tensor_concat_buffer, .rewrite = rewrite_concat},
    {},
};
