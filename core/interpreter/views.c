/* The ops that tensors and memrefs have in common. */
#include "core/interpreter/heap.h"
#include "core/interpreter/structural.h"
#include "core/ir/slice.h"

#include <inttypes.h>

void shaped_set_row_major(struct shaped *shaped, const int64_t *sizes)
{
    int64_t stride = 1;
    for (uint32_t i = shaped->rank; i-- > 0;) {
        shaped->sizes[i] = sizes[i];
        shaped->strides[i] = stride;
        stride = dynamic_mul(stride, sizes[i]);
    }
}

void shaped_apply_alignment(struct interpreter *interpreter, const struct op *op, const struct shaped *buffer)
{
    const struct attr *alignment = op_get_attr(op, "alignment");
    if (alignment && alignment->kind == ATTR_INTEGER && alignment->integer > buffer->storage->alignment)
        storage_set_alignment(interpreter, buffer->storage, alignment->integer);
}

static bool is_slice_in_bounds(int64_t offset, int64_t size, int64_t stride, int64_t source_size)
{
    int64_t last = dynamic_add(offset, dynamic_mul(size > 0 ? size - 1 : 0, stride));
    return size == 0 || (size > 0 && offset >= 0 && offset < source_size && last >= 0 && last < source_size);
}

struct shaped *shaped_create_slice(struct interpreter *interpreter, const struct op *op,
                                   const struct shaped *source, uint32_t first_operand,
                                   const struct type *type)
{
    const int64_t *offsets = interpreter_get_mixed_indices(interpreter, op, "static_offsets", &first_operand);
    const int64_t *sizes = interpreter_get_mixed_indices(interpreter, op, "static_sizes", &first_operand);
    const int64_t *strides = interpreter_get_mixed_indices(interpreter, op, "static_strides", &first_operand);
    const int64_t *static_sizes = op_get_attr(op, "static_sizes")->ints;
    struct shaped *view = shaped_create_view(interpreter, source, type->rank);
    uint32_t kept_count = 0;
    bool is_in_bounds = true;
    for (uint32_t i = 0; i < source->rank; i++) {
        is_in_bounds &= is_slice_in_bounds(offsets[i], sizes[i], strides[i], source->sizes[i]);
        view->offset = dynamic_add(view->offset, dynamic_mul(offsets[i], source->strides[i]));
        /* Which of several unit dimensions is dropped does not affect any address. */
        bool may_drop = static_sizes[i] == 1 && source->rank - i > type->rank - kept_count;
        if (kept_count == type->rank || (may_drop && type->shape[kept_count] != 1))
            continue;
        view->sizes[kept_count] = sizes[i];
        view->strides[kept_count++] = dynamic_mul(strides[i], source->strides[i]);
    }
    if (!is_in_bounds)
        view->invalid_view = op;
    return view;
}

void execute_nothing(struct interpreter *, const struct op *)
{
}

void execute_cast(struct interpreter *interpreter, const struct op *op)
{
    interpreter_set_shaped(interpreter, op->results[0],
                           shaped_retain(interpreter_get_shaped(interpreter, op, 0)));
}

void execute_dim(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *shaped = interpreter_get_shaped(interpreter, op, 0);
    int64_t dim = interpreter_get_index(interpreter, op, 1);
    if (dim < 0 || dim >= shaped->rank)
        interpreter_raise_violation(interpreter, VIOLATION_OUT_OF_BOUNDS,
                                    "dimension %" PRId64 " is out of bounds for rank %u", dim, shaped->rank);
    interpreter_set_index(interpreter, op->results[0], shaped->sizes[dim]);
}

void execute_rank(struct interpreter *interpreter, const struct op *op)
{
    interpreter_set_index(interpreter, op->results[0], interpreter_get_shaped(interpreter, op, 0)->rank);
}

void execute_load(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0);
    int64_t displacement =
        shaped_locate(interpreter, source, interpreter_get_indices(interpreter, op, 1, source->rank));
    interpreter_set_value(interpreter, op->results[0], shaped_load_value(interpreter, source, displacement));
}

/* Sets the result of a reshaping op. */
static void set_reshaped(struct interpreter *interpreter, const struct op *op, const struct shaped *source,
                         struct shaped *view)
{
    for (uint32_t i = 0; i < view->rank; i++)
        if (view->sizes[i] < 0)
            interpreter_raise_violation(interpreter, VIOLATION_SHAPE_MISMATCH,
                                        "dimension %u has the negative size %" PRId64, i, view->sizes[i]);
    if (shaped_get_element_count(view) != shaped_get_element_count(source))
        interpreter_raise_violation(interpreter, VIOLATION_SHAPE_MISMATCH,
                                    "reshapes %" PRId64 " elements to %" PRId64,
                                    shaped_get_element_count(source), shaped_get_element_count(view));
    if (view->storage->kind == STORAGE_VALUE)
        shaped_set_row_major(view, view->sizes);
    if (source->source_buffer) {
        view->is_read_only = source->is_read_only;
        bool is_contiguous = memcmp(source->source_buffer->strides, source->strides,
                                    source->rank * sizeof *source->strides) == 0;
        view->is_modified = source->is_modified || !is_contiguous;
        view->source_buffer = shaped_create_view(interpreter, source->source_buffer, view->rank);
        shaped_set_row_major(view->source_buffer, view->sizes);
        if (!is_contiguous)
            view->source_buffer->invalid_view = op;
    }
    interpreter_set_shaped(interpreter, op->results[0], view);
}

void execute_reshape(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0);
    const struct shaped *shape = interpreter_get_shaped(interpreter, op, 1);
    if (shape->sizes[0] < 0 || shape->sizes[0] > UINT16_MAX)
        interpreter_raise_limit(interpreter, "the rank %" PRId64 " is not between 0 and %d", shape->sizes[0],
                                UINT16_MAX);
    struct shaped *view = shaped_create_view(interpreter, source, (uint32_t)shape->sizes[0]);
    for (int64_t i = 0; i < view->rank; i++) {
        struct scalar size = shaped_load(interpreter, shape, &i);
        interpreter_require_defined(interpreter, size, "a size");
        view->sizes[i] = scalar_to_signed(shape->element, size);
    }
    shaped_set_row_major(view, view->sizes);
    set_reshaped(interpreter, op, source, view);
}

void execute_expand_shape(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0);
    const struct attr *groups = op_get_attr(op, "reassociation");
    struct shaped *view = shaped_create_view(interpreter, source, op->results[0]->type->rank);
    shaped_set_row_major(
        view, interpreter_get_mixed_indices(interpreter, op, "static_output_shape", &(uint32_t){1}));
    uint32_t dim = view->rank;
    for (uint32_t group = groups->count; group-- > 0;) {
        int64_t size = 1;
        for (uint32_t i = 0; i < groups->items[group]->count; i++) {
            view->strides[--dim] = dynamic_mul(source->strides[group], size);
            size = dynamic_mul(size, view->sizes[dim]);
        }
        if (size != source->sizes[group])
            interpreter_raise_violation(interpreter, VIOLATION_SHAPE_MISMATCH,
                                        "expands dimension %u of size %" PRId64 " to %" PRId64 " elements",
                                        group, source->sizes[group], size);
    }
    set_reshaped(interpreter, op, source, view);
}

void execute_collapse_shape(struct interpreter *interpreter, const struct op *op)
{
    const struct shaped *source = interpreter_get_shaped(interpreter, op, 0);
    const struct attr *groups = op_get_attr(op, "reassociation");
    struct shaped *view = shaped_create_view(interpreter, source, groups->count);
    bool is_empty = !shaped_get_element_count(source);
    uint32_t dim = source->rank;
    for (uint32_t group = groups->count; group-- > 0;) {
        int64_t size = 1, stride = 1;
        for (uint32_t i = 0; i < groups->items[group]->count; i++) {
            dim--;
            if (size == 1)
                stride = source->strides[dim];
            else if (!is_empty && source->sizes[dim] != 1 &&
                     source->strides[dim] != dynamic_mul(stride, size))
                heap_raise_violation(interpreter, source->storage, VIOLATION_INVALID_CAST,
                                     "collapses dimension %u with stride %" PRId64
                                     ", but contiguity requires %" PRId64,
                                     dim, source->strides[dim], dynamic_mul(stride, size));
            size = dynamic_mul(size, source->sizes[dim]);
        }
        view->sizes[group] = size;
        view->strides[group] = stride;
    }
    set_reshaped(interpreter, op, source, view);
}
