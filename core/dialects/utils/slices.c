/* Slices of tensors and of memrefs: their lists, their bounds, and the unit dimensions that they may drop. */
#include "core/dialects/arith/arith.h"
#include "core/dialects/utils/rules.h"

const struct attr_def slice_attrs[] = {
    {.name = "static_offsets", .accepts = ATTRS_DENSE_I64},
    {.name = "static_sizes", .accepts = ATTRS_DENSE_I64},
    {.name = "static_strides", .accepts = ATTRS_DENSE_I64},
    {0},
};

constexpr uint32_t SLICE_LIST_COUNT = 3;
constexpr uint32_t MAX_LEADING_OPERAND_COUNT = 2;

static int64_t get_static_value(struct fold_result entry)
{
    return entry.value ? DYNAMIC : entry.constant;
}

int64_t *fold_results_get_static_values(struct job *job, const struct fold_result *list, uint32_t count)
{
    int64_t *statics = ARENA_ARRAY(&job->scratch, int64_t, count);
    for (uint32_t i = 0; i < count; i++)
        statics[i] = get_static_value(list[i]);
    return statics;
}

struct slice slice_from_sizes(struct job *job, struct fold_result *sizes, uint32_t rank)
{
    struct slice slice = {.rank = rank,
                          .offsets = ARENA_ARRAY(&job->scratch, struct fold_result, rank),
                          .sizes = sizes,
                          .strides = ARENA_ARRAY(&job->scratch, struct fold_result, rank)};
    for (uint32_t i = 0; i < rank; i++)
        slice.strides[i] = fold_result_from_constant(1);
    return slice;
}

/* From the innermost dimension out, so that of several candidates the outer ones are dropped, as in MLIR. */
bool *match_reduced_dims(struct job *job, uint32_t rank, const int64_t *sizes, const int64_t *strides,
                         const struct type *part, const int64_t *part_strides)
{
    bool *dropped = ARENA_ARRAY(&job->scratch, bool, rank);
    uint32_t remaining_count = part->rank;
    for (uint32_t i = rank; i-- > 0;) {
        if (remaining_count && sizes[i] == part->shape[remaining_count - 1] &&
            (!strides || strides[i] == part_strides[remaining_count - 1]))
            remaining_count--;
        else if (sizes[i] == 1)
            dropped[i] = true;
        else
            return nullptr;
    }
    return remaining_count ? nullptr : dropped;
}

uint32_t drop_dims(int64_t *list, uint32_t rank, const bool *dropped)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < rank; i++)
        if (!dropped || !dropped[i])
            list[count++] = list[i];
    return count;
}

bool *slice_get_dropped_dims(struct job *job, const struct op *op)
{
    const struct attr *sizes = op_get_attr(op, "static_sizes");
    bool extracts = op_has_shape_kind(op, SHAPE_OP_EXTRACT_SLICE);
    const struct type *part = extracts ? op_get_result_type(op) : op_get_operand_type(op, 0);
    bool *dropped = nullptr;
    if (extracts && op->def->shape->get_dropped_dims && part->rank != sizes->count)
        dropped = op->def->shape->get_dropped_dims(job, op);
    return dropped ? dropped : match_reduced_dims(job, sizes->count, sizes->ints, nullptr, part, nullptr);
}

struct value *build_slice_op(struct builder *builder, const struct op_def *def, struct value *const *leading,
                             uint32_t leading_count, const struct slice *slice, uint32_t offset_count,
                             const struct type *type)
{
    assert(leading_count <= MAX_LEADING_OPERAND_COUNT);
    struct job *job = builder->job;
    value_vec operands = {0};
    int64_t segments[MAX_LEADING_OPERAND_COUNT + SLICE_LIST_COUNT];
    for (uint32_t i = 0; i < leading_count; i++) {
        VEC_PUSH(&job->scratch, &operands, leading[i]);
        segments[i] = 1;
    }
    const struct fold_result *lists[SLICE_LIST_COUNT] = {slice->offsets, slice->sizes, slice->strides};
    struct named_attr attrs[1 + SLICE_LIST_COUNT];
    for (uint32_t i = 0; i < SLICE_LIST_COUNT; i++) {
        uint32_t before = operands.count;
        attrs[1 + i] =
            make_named_attr(slice_attrs[i].name,
                            fold_results_split(job, lists[i], i ? slice->rank : offset_count, &operands));
        segments[leading_count + i] = operands.count - before;
    }
    attrs[0] = make_segment_sizes_attr(job, segments, leading_count + SLICE_LIST_COUNT);
    return build_single_result_op(builder, def, operands.items, operands.count, attrs, COUNT_OF(attrs), type);
}

/* The furthest index that a slice is known to access along one dimension, or DYNAMIC. */
static int64_t get_max_index(int64_t offset, int64_t size, int64_t stride)
{
    if (offset == DYNAMIC || size == DYNAMIC || stride == DYNAMIC || size == 0 || stride < 0)
        return offset;
    int64_t last = dynamic_add(offset, dynamic_mul(size - 1, stride));
    return last == DYNAMIC ? INT64_MAX : last;
}

bool verify_slice(struct job *job, const struct op *op, const struct type *whole)
{
    uint32_t first_group = op_get_attr(op, OPERAND_SEGMENT_SIZES)->count - SLICE_LIST_COUNT;
    const int64_t *lists[SLICE_LIST_COUNT];
    for (uint32_t i = 0; i < SLICE_LIST_COUNT; i++) {
        if (!verify_index_list(job, op, slice_attrs[i].name, first_group + i, whole->rank))
            return false;
        lists[i] = op_get_attr(op, slice_attrs[i].name)->ints;
    }
    for (uint32_t i = 0; i < whole->rank; i++) {
        int64_t offset = lists[0][i], size = lists[1][i], extent = whole->shape[i];
        bool has_negative_offset = offset < 0 && offset != DYNAMIC;
        if (has_negative_offset || (size < 0 && size != DYNAMIC))
            return op_error(job, op,
                            "expected offsets and sizes to be non-negative, but dimension %u has %s %" PRId64,
                            i, has_negative_offset ? "offset" : "size", has_negative_offset ? offset : size);
        int64_t max_index = get_max_index(offset, size, lists[2][i]);
        /* Unlike MLIR, this accepts an empty slice whose offset equals the extent, which a bufferized pad may
         * need. */
        if (extent != DYNAMIC && max_index >= extent && (size != 0 || max_index > extent))
            return op_error(job, op, "slice along dimension %u runs out of bounds: %" PRId64 " >= %" PRId64,
                            i, max_index, extent);
    }
    return true;
}

static bool fits_extent(int64_t offset, int64_t size, int64_t stride, int64_t extent)
{
    return (offset >= 0 || offset == DYNAMIC) && (size >= 0 || size == DYNAMIC) &&
           (extent == DYNAMIC || get_max_index(offset, size, stride) < extent);
}

bool slice_is_in_bounds(const struct slice *slice, const struct type *whole)
{
    for (uint32_t i = 0; i < slice->rank; i++)
        if (!fits_extent(get_static_value(slice->offsets[i]), get_static_value(slice->sizes[i]),
                         get_static_value(slice->strides[i]), whole->shape[i]))
            return false;
    return true;
}

struct slice build_verifiable_slice(struct builder *builder, const struct slice *slice,
                                    const struct type *whole)
{
    struct slice valid = *slice;
    if (slice_is_in_bounds(slice, whole))
        return valid;
    valid.offsets = ARENA_ARRAY(&builder->job->scratch, struct fold_result, slice->rank);
    for (uint32_t i = 0; i < slice->rank; i++)
        valid.offsets[i] = (struct fold_result){.value = build_index_value(builder, slice->offsets[i])};
    return valid;
}

static bool fold_constant(struct fold_result *entry)
{
    int64_t known = fold_result_get_constant(*entry);
    if (!entry->value || known == DYNAMIC)
        return false;
    *entry = fold_result_from_constant(known);
    return true;
}

bool fold_slice_constants(struct slice *slice, const struct type *whole)
{
    bool changed = false;
    for (uint32_t i = 0; i < slice->rank; i++) {
        if (!slice->offsets[i].value && !slice->sizes[i].value && !slice->strides[i].value)
            continue;
        int64_t stride = fold_result_get_constant(slice->strides[i]);
        /* A memref's layout cannot hold a stride of 0. */
        if (stride == 0 || !fits_extent(fold_result_get_constant(slice->offsets[i]),
                                        fold_result_get_constant(slice->sizes[i]), stride, whole->shape[i]))
            continue;
        changed |= fold_constant(&slice->offsets[i]);
        changed |= fold_constant(&slice->sizes[i]);
        changed |= fold_constant(&slice->strides[i]);
    }
    return changed;
}
