/* The verifiers of the tensor dialect, for the constraints that the op definitions do not declare. */
#include "core/dialects/tensor/callbacks.h"
#include "core/ir/unsupported.h"

bool tensor_verify_bitcast(struct job *job, const struct op *op)
{
    const struct type *from = op_get_operand_type(op, 0), *to = op_get_result_type(op);
    return (from->element->width == to->element->width && type_shapes_are_compatible(from, to)) ||
           report_incompatible_cast(job, op);
}

bool tensor_verify_cast(struct job *job, const struct op *op)
{
    return tensor_are_cast_compatible(op_get_operand_type(op, 0), op_get_result_type(op)) ||
           report_incompatible_cast(job, op);
}

/* Whether the static entries of `sizes` are non-negative and their sum is at most `whole`. */
static bool do_sizes_fit(const int64_t *sizes, uint32_t count, int64_t whole)
{
    int64_t remaining_size = whole == DYNAMIC ? INT64_MAX : whole;
    for (uint32_t i = 0; i < count; i++) {
        int64_t size = sizes[i] == DYNAMIC ? 0 : sizes[i];
        if (size < 0 || size > remaining_size)
            return false;
        remaining_size -= size;
    }
    return true;
}

bool tensor_verify_concat(struct job *job, const struct op *op)
{
    const struct type *type = op_get_result_type(op);
    int64_t dim = op_get_attr(op, "dim")->integer;
    if (!op->operand_count)
        return op_error(job, op, "requires at least one input, but got 0");
    if (dim < 0 || dim >= type->rank)
        return op_error(job, op,
                        "concatenation dim must be less than the tensor rank: expected a value in [0, %u), "
                        "but got %" PRId64,
                        type->rank, dim);
    int64_t *shape = arena_copy(&job->scratch, type->shape, type->rank * sizeof *shape);
    int64_t total = 0, *sizes = ARENA_ARRAY(&job->scratch, int64_t, op->operand_count);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct type *input = op_get_operand_type(op, i);
        if (input->rank != type->rank || input->element != type->element)
            return op_error(
                job, op,
                "input #%u must have the rank and element type of the result '%s', but has type '%s'", i,
                type_to_text(job, type), type_to_text(job, input));
        total = dynamic_add(total, input->shape[dim]);
        sizes[i] = input->shape[dim];
        for (uint32_t d = 0; d < type->rank; d++) {
            if (d != dim && !sizes_are_compatible(shape[d], input->shape[d]))
                return op_error(job, op,
                                "input #%u has size %" PRId64 " along dimension %u, but expected %" PRId64, i,
                                input->shape[d], d, shape[d]);
            if (shape[d] == DYNAMIC)
                shape[d] = input->shape[d];
        }
    }
    if (!job->unsupported && !do_sizes_fit(sizes, op->operand_count, type->shape[dim]))
        record_unsupported_op(
            job, op,
            arena_printf(
                &job->arena,
                "the inputs of a concat to fit in its result, but their sizes along dimension %" PRId64
                " exceed that of '%s'",
                dim, type_to_text(job, type)));
    return sizes_are_compatible(total, type->shape[dim]) ||
           op_error(job, op,
                    "result must have size %" PRId64 " along dimension %" PRId64 ", but has type '%s'", total,
                    dim, type_to_text(job, type));
}

bool tensor_verify_empty(struct job *job, const struct op *op)
{
    return verify_dynamic_sizes(job, op, op->operand_count);
}

bool tensor_verify_splat(struct job *job, const struct op *op)
{
    return verify_dynamic_sizes(job, op, op->operand_count - 1);
}

bool tensor_verify_from_elements(struct job *job, const struct op *op)
{
    return type_get_element_count(op_get_result_type(op)) == op->operand_count ||
           op_error(job, op, "requires a static result type with %u elements, but got '%s'",
                    op->operand_count, type_to_text(job, op_get_result_type(op)));
}

static bool verify_slice_type(struct job *job, const struct op *op, const struct type *whole,
                              const struct type *part)
{
    if (!verify_slice(job, op, whole) || !verify_same_element(job, op, whole, part))
        return false;
    if (slice_get_dropped_dims(job, op))
        return true;
    struct slice slice = op_get_slice(job, op);
    return op_error(job, op, "expected type to be '%s' or a rank-reduced version, but got '%s'",
                    type_to_text(job, tensor_infer_slice_type(job, whole, &slice, nullptr)),
                    type_to_text(job, part));
}

bool tensor_verify_extract_slice(struct job *job, const struct op *op)
{
    return verify_slice_type(job, op, op_get_operand_type(op, 0), op_get_result_type(op));
}

bool tensor_verify_insert_slice(struct job *job, const struct op *op)
{
    return verify_slice_type(job, op, op_get_operand_type(op, 1), op_get_operand_type(op, 0));
}

/* The body of tensor.generate or tensor.pad maps a position to an element. */
static bool verify_element_body(struct job *job, const struct op *op)
{
    const struct type *type = op_get_result_type(op);
    const struct block *body = op_get_body(op);
    uint32_t index_count = 0;
    for (uint32_t i = 0; i < body->argument_count; i++)
        index_count += body->arguments[i]->type->kind == TYPE_INDEX;
    if (body->argument_count != type->rank || index_count != type->rank)
        return op_error(job, op,
                        "expected the body to have %u arguments of type index, but it has %u arguments, %u "
                        "of them of type index",
                        type->rank, body->argument_count, index_count);
    return op_get_operand_type(body->last, 0) == type->element ||
           op_error(job, op, "expected the body to yield '%s', but got '%s'",
                    type_to_text(job, type->element), type_to_text(job, op_get_operand_type(body->last, 0)));
}

bool tensor_verify_generate(struct job *job, const struct op *op)
{
    return tensor_verify_empty(job, op) && verify_element_body(job, op);
}

static const char *format_size(struct job *job, int64_t size)
{
    return size == DYNAMIC ? "dynamic" : arena_printf(&job->scratch, "%" PRId64, size);
}

bool tensor_verify_pad(struct job *job, const struct op *op)
{
    const struct type *source = op_get_operand_type(op, 0), *type = op_get_result_type(op);
    if (!verify_index_list(job, op, "static_low", 1, source->rank) ||
        !verify_index_list(job, op, "static_high", 2, source->rank) ||
        !verify_same_element(job, op, source, type))
        return false;
    if (type->rank != source->rank)
        return op_error(job, op, "requires source and result of the same rank, but got ranks %u and %u",
                        source->rank, type->rank);
    const int64_t *low = op_get_attr(op, "static_low")->ints, *high = op_get_attr(op, "static_high")->ints;
    for (uint32_t i = 0; i < type->rank; i++) {
        int64_t size = dynamic_add(source->shape[i], dynamic_add(low[i], high[i]));
        if (size != DYNAMIC && size != type->shape[i])
            return op_error(job, op,
                            "result must have size %" PRId64 " along dimension %u, but has type '%s'", size,
                            i, type_to_text(job, type));
        if (!job->unsupported && !do_sizes_fit(INTS(low[i], source->shape[i], high[i]), type->shape[i]))
            record_unsupported_op(
                job, op,
                arena_printf(
                    &job->arena,
                    "low >= 0, high >= 0 and low + source size + high <= result size, but in dimension %u "
                    "low is %s, the source size is %s, high is %s and the result size is %s",
                    i, format_size(job, low[i]), format_size(job, source->shape[i]),
                    format_size(job, high[i]), format_size(job, type->shape[i])));
    }
    return verify_element_body(job, op);
}

/* `part` contains one slice of `whole` for each coordinate in `indices`. Its dimensions `dims` have size 1,
 * or are all dropped. */
static bool verify_coordinates(struct job *job, const struct op *op, const struct attr *dims,
                               const struct type *whole, const struct type *indices, const struct type *part)
{
    const bool *listed = dims_to_mask(job, dims, whole->rank);
    if (!listed || !dims->count)
        return op_error(job, op, "expected one or more distinct dimensions of '%s', but got %s",
                        type_to_text(job, whole), attr_to_text(job, dims));
    if (!indices->rank || indices->shape[indices->rank - 1] != dims->count)
        return op_error(job, op, "expected the last dimension of the indices to have size %u, but got '%s'",
                        dims->count, type_to_text(job, indices));
    uint32_t batch = indices->rank - 1, rank = batch;
    bool is_reduced = part->rank != batch + whole->rank;
    int64_t *shape = ARENA_ARRAY(&job->scratch, int64_t, batch + whole->rank);
    memcpy(shape, indices->shape, batch * sizeof *shape);
    for (uint32_t i = 0; i < whole->rank; i++)
        if (!listed[i] || !is_reduced)
            shape[rank++] = listed[i] ? 1 : whole->shape[i];
    const struct type *expected = type_get_tensor(job, shape, rank, whole->element);
    return (shapes_are_equal(part, expected) && part->element == whole->element) ||
           op_error(job, op, "expected type '%s', but got '%s'", type_to_text(job, expected),
                    type_to_text(job, part));
}

bool tensor_verify_gather(struct job *job, const struct op *op)
{
    return verify_coordinates(job, op, op_get_attr(op, "gather_dims"), op_get_operand_type(op, 0),
                              op_get_operand_type(op, 1), op_get_result_type(op));
}

bool tensor_verify_scatter(struct job *job, const struct op *op)
{
    if (!op_get_attr(op, "unique"))
        return op_error(job, op, "requires 'unique' attribute to be set");
    return verify_coordinates(job, op, op_get_attr(op, "scatter_dims"), op_get_operand_type(op, 1),
                              op_get_operand_type(op, 2), op_get_operand_type(op, 0));
}
