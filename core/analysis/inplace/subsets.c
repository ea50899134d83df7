/* The slices that ops extract and insert. The bounds of a slice are computed only when a comparison needs
 * them. They are interned, so that provably equal bounds are equal pointers. */
#include "core/analysis/inplace/subsets.h"

#include "core/analysis/overlap.h"
#include "core/ir/region_branch.h"

/* Search limits. Beyond them less is proved, which at worst costs a copy. */
constexpr uint32_t MAX_SUBSET_DEPTH = 8;
constexpr uint32_t MAX_EQUIVALENCE_CHAIN_LENGTH = 64;

struct slice_bounds {
    const struct slice_axis *axes;
    uint32_t rank, point;
};

struct slice_table {
    struct index_table indices;
    struct set interned_bounds;
    VEC(struct slice_axis) axes; /* a temporary for the current slice */
};

/* ---- Slice bounds */

static uint32_t get_block_begin_point(const struct value *value, const void *data)
{
    const struct inplace *analysis = data;
    const struct block_info *block_info = analysis->block_infos[value_get_block(value)->id];
    return block_info ? block_info->begin : UINT32_MAX;
}

static bool are_bounds_equal(const void *item, const void *key)
{
    const struct slice_bounds *a = item, *b = key;
    if (a->rank != b->rank)
        return false;
    for (uint32_t d = 0; d < a->rank; d++) {
        const struct slice_axis *x = &a->axes[d], *y = &b->axes[d];
        if (!index_sum_equal(&x->offset, &y->offset) || !index_sum_equal(&x->size, &y->size) ||
            !index_sum_equal(&x->stride, &y->stride))
            return false;
    }
    return true;
}

static const struct slice_bounds *intern_bounds(struct function_analysis *state, const struct slice *slice)
{
    if (!state->slices) {
        state->slices = ARENA_NEW(state->arena, struct slice_table);
        state->slices->indices = (struct index_table){
            .job = state->job, .get_time = get_block_begin_point, .data = state->analysis};
    }
    struct slice_table *table = state->slices;
    VEC_RESERVE(state->arena, &table->axes, slice->rank);
    struct slice_bounds key = {.axes = table->axes.items, .rank = slice->rank};
    uint64_t hash = 0;
    for (uint32_t d = 0; d < slice->rank; d++) {
        struct slice_axis *axis = &table->axes.items[d];
        *axis = overlap_get_axis(&table->indices, slice, d);
        const struct index_sum *sums[] = {&axis->offset, &axis->size, &axis->stride};
        for (uint32_t i = 0; i < COUNT_OF(sums); i++) {
            hash = index_sum_hash(hash, sums[i]);
            key.point = sums[i]->time > key.point ? sums[i]->time : key.point;
        }
    }
    const struct slice_bounds *bounds = set_find(&table->interned_bounds, hash, are_bounds_equal, &key);
    if (!bounds) {
        key.axes = arena_copy(state->arena, key.axes, key.rank * sizeof *key.axes);
        bounds = arena_copy(state->arena, &key, sizeof key);
        set_add(state->arena, &table->interned_bounds, hash, bounds);
    }
    return bounds;
}

static struct subset *get_subset(const struct function_analysis *state, subset_index index)
{
    assert(index && index < state->subset_count);
    return &state->subsets[index];
}

static struct slice get_slice(struct job *job, const struct op *op)
{
    const struct buffer_model *model = op->def->buffer;
    return model->get_slice ? model->get_slice(job, op) : op_get_slice(job, op);
}

static const struct slice_bounds *get_bounds(struct function_analysis *state, subset_index index)
{
    struct subset *subset = get_subset(state, index);
    if (!subset->bounds) {
        struct slice slice = get_slice(state->job, subset->op);
        subset->bounds = intern_bounds(state, &slice);
    }
    return subset->bounds;
}

/* Whether the offsets, sizes and strides of `a` and `b` are the same constants and values. */
static bool have_identical_slices(struct job *job, const struct op *a, const struct op *b)
{
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct slice first = get_slice(job, a), second = get_slice(job, b);
    bool are_identical = slice_equal(&first, &second);
    arena_release(&job->scratch, mark);
    return are_identical;
}

static const struct tensor_info *get_base(const struct function_analysis *state, subset_index subset)
{
    return get_tensor(state, get_subset(state, subset)->base);
}

static subset_index create_subset(struct function_analysis *state, const struct op *op, tensor_index base)
{
    state->subsets[state->subset_count] = (struct subset){.op = op, .base = base};
    return state->subset_count++;
}

/* ---- Extractions and insertions */

/* Returns the operand that is known to have as many elements as `tensor`, or 0. A loop may yield another
 * size. */
static tensor_index get_same_size_source(const struct function_analysis *state, tensor_index tensor)
{
    use_index source = get_tensor(state, tensor)->equivalent_use;
    return source && !op_is_loop_like(get_use(state, source)->owner->op) ? get_use(state, source)->tensor : 0;
}

static bool has_size_of(const struct function_analysis *state, tensor_index tensor, tensor_index earlier)
{
    const struct type *type = get_tensor(state, tensor)->value->type;
    if (type == get_tensor(state, earlier)->value->type && type_has_static_shape(type))
        return true;
    for (uint32_t length = 0; tensor && length < MAX_EQUIVALENCE_CHAIN_LENGTH;
         tensor = get_same_size_source(state, tensor), length++)
        if (tensor == earlier)
            return true;
    return false;
}

/* Whether the tensor of `source` is inserted at the offsets that it was extracted from. Its dynamic sizes are
 * then equal, however the insertion computes them. */
static bool reinserts_extracted_tile(struct function_analysis *state, const struct tensor_use *source,
                                     subset_index inserted)
{
    const struct tensor_info *tile = use_get_tensor(state, source);
    subset_index extracted = tile->enclosing_subset;
    if (!extracted || get_base(state, extracted) != get_base(state, inserted))
        return false;
    if (have_identical_slices(state->job, get_subset(state, extracted)->op, get_subset(state, inserted)->op))
        return true;
    use_index extraction = tile->extent ? get_tensor(state, tile->extent)->sources : 0;
    if (tile->is_reshaped || !extraction || get_use(state, extraction)->owner->subset != extracted ||
        !has_size_of(state, source->tensor, tile->extent))
        return false;
    const struct slice_bounds *a = get_bounds(state, extracted), *b = get_bounds(state, inserted);
    if (a->rank != b->rank)
        return false;
    for (uint32_t d = 0; d < a->rank; d++) {
        const struct slice_axis *x = &a->axes[d], *y = &b->axes[d];
        if (!index_sum_equal(&x->offset, &y->offset) || !index_sum_equal(&x->stride, &y->stride) ||
            !(index_sum_equal(&x->size, &y->size) || (x->size.count && y->size.count)))
            return false;
    }
    return true;
}

static void describe_insertion(struct function_analysis *state, struct op_info *info,
                               struct tensor_use *source, struct tensor_use *destination)
{
    info->is_insertion = source->is_subset_source = destination->is_subset_destination = true;
    if (!info->op->result_count) {
        destination->must_be_in_place = use_get_tensor(state, destination)->is_inserted_into = true;
        if (has_size_of(state, source->tensor, destination->tensor)) {
            destination->reads = false;
            return;
        }
    }
    if (info->op->def->buffer->subset == SUBSET_INSERT_WHOLE)
        return;
    info->subset = create_subset(state, info->op, destination->tensor);
    if (reinserts_extracted_tile(state, source, info->subset))
        info->subset = use_get_tensor(state, source)->enclosing_subset;
}

/* Returns null unless the first operand of `group` is a tensor. */
static struct tensor_use *get_group_use(const struct op_info *info, uint32_t group)
{
    struct range range = op_get_operand_group(info->op, group);
    bool is_tensor = range.count && type_is_tensor(op_get_operand(info->op, range.first)->type);
    return is_tensor ? op_info_get_use(info, range.first) : nullptr;
}

void subset_describe_op(struct function_analysis *state, struct op_info *info)
{
    const struct buffer_model *model = info->op->def->buffer;
    struct tensor_use *source = get_group_use(info, model->subset_source);
    if (source && model->subset == SUBSET_EXTRACT) {
        source->is_subset_source = true;
        info->subset = create_subset(state, info->op, source->tensor);
        if (source->target && source->has_one_target)
            get_tensor(state, source->target)->enclosing_subset = info->subset;
        return;
    }
    struct tensor_use *destination = source ? get_group_use(info, model->subset_destination) : nullptr;
    if (destination)
        describe_insertion(state, info, source, destination);
}

/* ---- Comparing subsets */

static subset_index get_parent(const struct function_analysis *state, subset_index subset)
{
    return get_base(state, subset)->enclosing_subset;
}

static bool is_nested_in(struct function_analysis *state, subset_index inner, subset_index outer)
{
    for (uint32_t depth = 0; inner && depth < MAX_SUBSET_DEPTH; inner = get_parent(state, inner), depth++)
        if (inner == outer || (get_base(state, inner) == get_base(state, outer) &&
                               get_bounds(state, inner) == get_bounds(state, outer)))
            return true;
    return false;
}

subset_index subset_find_common_ancestor(struct function_analysis *state, subset_index a, subset_index b)
{
    for (uint32_t depth = 0; a && depth < MAX_SUBSET_DEPTH; a = get_parent(state, a), depth++)
        if (is_nested_in(state, b, a))
            return a;
    return 0;
}

bool subset_contains(struct function_analysis *state, subset_index outer, subset_index inner,
                     uint32_t invariant_before)
{
    return get_base(state, outer)->point < invariant_before && is_nested_in(state, inner, outer) &&
           (invariant_before == UINT32_MAX || get_bounds(state, outer)->point < invariant_before);
}

/* Whether equal indices of `a` and `b` denote the same element, if they share a buffer. */
static bool have_same_indexing(const struct function_analysis *state, const struct tensor_info *a,
                               const struct tensor_info *b, uint32_t invariant_before)
{
    if (a->extent != b->extent || (a->extent && get_tensor(state, a->extent)->point >= invariant_before))
        return false;
    const struct type *type = a->value->type;
    return (!a->is_reshaped && !b->is_reshaped) || (type == b->value->type && type_has_static_shape(type));
}

static bool have_disjoint_bounds(struct function_analysis *state, subset_index a, subset_index b,
                                 uint32_t invariant_before)
{
    if (!have_same_indexing(state, get_base(state, a), get_base(state, b), invariant_before))
        return false;
    const struct slice_bounds *x = get_bounds(state, a), *y = get_bounds(state, b);
    return x->rank == y->rank && overlap_are_slices_disjoint(x->axes, y->axes, x->rank, invariant_before);
}

bool subsets_are_disjoint(struct function_analysis *state, subset_index a, subset_index b,
                          uint32_t invariant_before)
{
    for (uint32_t i = 0; a && i < MAX_SUBSET_DEPTH; a = get_parent(state, a), i++) {
        subset_index other = b;
        for (uint32_t k = 0; other && k < MAX_SUBSET_DEPTH; other = get_parent(state, other), k++)
            if (have_disjoint_bounds(state, a, other, invariant_before))
                return true;
    }
    return false;
}
