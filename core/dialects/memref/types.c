/* Type inference for views, and cast compatibility. Both this verifier and MLIR's require exactly these
 * types. */
#include "core/dialects/memref/memref.h"
#include "core/dialects/utils/rules.h"

static const struct type *get_view_type(struct job *job, const struct type *source, const int64_t *shape,
                                        uint32_t rank, const struct strided_layout *layout)
{
    return type_get_memref(job, shape, rank, source->element,
                           layout ? attr_get_strided(job, layout->strides, rank, layout->offset) : nullptr,
                           source->space);
}

/* ---- Casts */

bool memref_are_cast_compatible(struct job *job, const struct type *from, const struct type *to)
{
    if (from->element != to->element || from->space != to->space || !type_shapes_are_compatible(from, to))
        return false;
    if (from->unranked || to->unranked)
        return from->unranked != to->unranked;
    if (from->layout == to->layout)
        return true;
    struct strided_layout a, b;
    if (!memref_get_strided_layout(job, from, &a) || !memref_get_strided_layout(job, to, &b))
        return false;
    for (uint32_t i = 0; i < from->rank; i++)
        if (!sizes_are_compatible(a.strides[i], b.strides[i]))
            return false;
    return sizes_are_compatible(a.offset, b.offset);
}

/* The elements of `memref` are contiguous in row-major order, at any offset. */
static bool memref_is_contiguous(struct job *job, const struct type *memref)
{
    if (!memref->unranked && !memref->layout)
        return true;
    struct strided_layout layout;
    if (!memref_get_strided_layout(job, memref, &layout))
        return false;
    int64_t stride = 1;
    for (uint32_t i = memref->rank; i-- > 0;) {
        if (memref->shape[i] != 1 && (stride == DYNAMIC || layout.strides[i] != stride))
            return false;
        stride = dynamic_mul(stride, memref->shape[i]);
    }
    return true;
}

bool memref_cast_keeps_layout(struct job *job, const struct type *from, const struct type *to)
{
    if (!memref_are_cast_compatible(job, from, to))
        return false;
    if (to->unranked || (!from->unranked && from->layout == to->layout))
        return true;
    if (from->unranked)
        return to->layout == layout_get_fully_dynamic(job, to->rank);
    struct strided_layout known, claimed;
    memref_get_strided_layout(job, from, &known);
    memref_get_strided_layout(job, to, &claimed);
    for (uint32_t i = 0; i < from->rank; i++)
        if (known.strides[i] == DYNAMIC && claimed.strides[i] != DYNAMIC)
            return false;
    /* The identity layout also fixes the strides that depend on dynamic sizes. */
    return (known.offset != DYNAMIC || claimed.offset == DYNAMIC) &&
           (to->layout || memref_is_contiguous(job, from));
}

/* ---- Views */

const struct type *memref_infer_subview_type(struct job *job, const struct type *source,
                                             const struct slice *slice, const bool *dropped)
{
    struct strided_layout layout;
    if (!memref_get_strided_layout(job, source, &layout))
        return nullptr;
    const int64_t *offsets = fold_results_get_static_values(job, slice->offsets, slice->rank);
    const int64_t *steps = fold_results_get_static_values(job, slice->strides, slice->rank);
    for (uint32_t i = 0; i < slice->rank; i++) {
        layout.offset = dynamic_add(layout.offset, dynamic_mul(offsets[i], layout.strides[i]));
        layout.strides[i] = dynamic_mul(layout.strides[i], steps[i]);
    }
    int64_t *shape = fold_results_get_static_values(job, slice->sizes, slice->rank);
    drop_dims(layout.strides, slice->rank, dropped);
    return get_view_type(job, source, shape, drop_dims(shape, slice->rank, dropped), &layout);
}

const struct type *memref_infer_expanded_type(struct job *job, const struct type *source,
                                              const struct attr *groups, const int64_t *shape, uint32_t rank)
{
    if (has_identity_layout(source))
        return get_view_type(job, source, shape, rank, nullptr);
    struct strided_layout from;
    if (!memref_get_strided_layout(job, source, &from))
        return nullptr;
    struct strided_layout layout = {ARENA_ARRAY(&job->scratch, int64_t, rank), from.offset};
    for (uint32_t i = 0; !groups->count && i < rank; i++)
        layout.strides[i] = 1;
    for (uint32_t g = 0; g < groups->count; g++) {
        struct range group = reshape_get_group(groups, g);
        int64_t stride = from.strides[g];
        for (uint32_t i = group.first + group.count; i-- > group.first;) {
            layout.strides[i] = stride;
            stride = dynamic_mul(stride, shape[i]);
        }
    }
    return get_view_type(job, source, shape, rank, &layout);
}

/* The stride of a group's innermost dimension that is not 1. A dynamic one might be 1 at run time. */
static int64_t get_group_stride(const int64_t *shape, const int64_t *strides, struct range group)
{
    uint32_t last = group.first + group.count - 1;
    while (last > group.first && shape[last] == 1)
        last--;
    return shape[last] != DYNAMIC || last == group.first ? strides[last] : DYNAMIC;
}

/* With `strict`, a dynamic stride counts as non-contiguous. */
static bool group_is_contiguous(const int64_t *shape, const int64_t *strides, struct range group, bool strict)
{
    int64_t stride = get_group_stride(shape, strides, group);
    for (uint32_t i = group.first + group.count - 1; i > group.first; i--) {
        stride = dynamic_mul(stride, shape[i]);
        if (shape[i - 1] == 1)
            continue;
        if (stride == DYNAMIC || strides[i - 1] == DYNAMIC ? strict : stride != strides[i - 1])
            return false;
    }
    return true;
}

static bool collapse_layout(struct job *job, const struct type *source, const struct attr *groups,
                            bool strict, struct strided_layout *layout)
{
    struct strided_layout from;
    if (!memref_get_strided_layout(job, source, &from))
        return false;
    *layout = (struct strided_layout){ARENA_ARRAY(&job->scratch, int64_t, groups->count), from.offset};
    for (uint32_t g = 0; g < groups->count; g++) {
        struct range group = reshape_get_group(groups, g);
        if (!group_is_contiguous(source->shape, from.strides, group, strict))
            return false;
        layout->strides[g] = get_group_stride(source->shape, from.strides, group);
    }
    return true;
}

const struct type *memref_infer_collapsed_type(struct job *job, const struct type *source,
                                               const struct attr *groups)
{
    struct strided_layout layout;
    bool is_strided = !has_identity_layout(source);
    if (is_strided && !collapse_layout(job, source, groups, false, &layout))
        return nullptr;
    return get_view_type(job, source, reshape_get_collapsed_shape(job, source, groups), groups->count,
                         is_strided ? &layout : nullptr);
}

bool memref_collapse_is_guaranteed(struct job *job, const struct type *source, const struct attr *groups)
{
    struct strided_layout layout;
    return !source->layout || collapse_layout(job, source, groups, true, &layout);
}

const struct type *memref_infer_transposed_type(struct job *job, const struct type *source,
                                                const int64_t *permutation)
{
    struct strided_layout from;
    if (!memref_get_strided_layout(job, source, &from))
        return nullptr;
    struct strided_layout layout = {ARENA_ARRAY(&job->scratch, int64_t, source->rank), from.offset};
    int64_t *shape = ARENA_ARRAY(&job->scratch, int64_t, source->rank);
    for (uint32_t i = 0; i < source->rank; i++) {
        shape[i] = source->shape[permutation[i]];
        layout.strides[i] = from.strides[permutation[i]];
    }
    return get_view_type(job, source, shape, source->rank, &layout);
}
