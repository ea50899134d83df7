#include "core/analysis/overlap.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/ir/buffer_model.h"

/* Beyond these, accesses are assumed to overlap. */
constexpr uint32_t MAX_INSERTION_COUNT = 16;
constexpr uint32_t MAX_EXTREMUM_DEPTH = 3;
constexpr uint32_t MAX_CANDIDATE_COUNT = 4;

/* ---- Two slices */

struct slice_axis overlap_get_axis(struct index_table *table, const struct slice *slice, uint32_t dim)
{
    struct slice_axis axis;
    axis.offset = index_sum_from_fold_result(table, slice->offsets[dim]);
    axis.size = index_sum_from_fold_result(table, slice->sizes[dim]);
    axis.stride = index_sum_from_fold_result(table, slice->strides[dim]);
    return axis;
}

const struct slice_axis *overlap_get_axes(struct index_table *table, const struct op *op)
{
    struct slice slice = op_get_slice(table->job, op);
    struct slice_axis *axes = ARENA_ARRAY(&table->job->scratch, struct slice_axis, slice.rank);
    for (uint32_t d = 0; d < slice.rank; d++)
        axes[d] = overlap_get_axis(table, &slice, d);
    return axes;
}

static bool has_positive_stride(const struct slice_axis *axis)
{
    return !axis->stride.count && axis->stride.constant > 0;
}

/* Whether `b` starts after the last index of `a`. */
static bool ends_before(const struct slice_axis *a, const struct slice_axis *b)
{
    struct index_sum gap;
    return index_sum_add_scaled(&b->offset, &a->offset, -1, &gap) &&
           index_sum_add_scaled(&gap, &a->size, -a->stride.constant, &gap) && !gap.count &&
           gap.constant > -a->stride.constant;
}

static bool are_interleaved(const struct slice_axis *a, const struct slice_axis *b)
{
    int64_t shift = index_sum_get_difference(&b->offset, &a->offset);
    return a->stride.constant == b->stride.constant && shift != DYNAMIC && shift % a->stride.constant != 0;
}

static bool is_comparable(const struct slice_axis *axis, uint32_t time_limit)
{
    return has_positive_stride(axis) && axis->offset.time < time_limit && axis->size.time < time_limit;
}

bool overlap_are_slices_disjoint(const struct slice_axis *a, const struct slice_axis *b, uint32_t rank,
                                 uint32_t time_limit)
{
    for (uint32_t d = 0; d < rank; d++)
        if (is_comparable(&a[d], time_limit) && is_comparable(&b[d], time_limit) &&
            (ends_before(&a[d], &b[d]) || ends_before(&b[d], &a[d]) || are_interleaved(&a[d], &b[d])))
            return true;
    return false;
}

static bool is_axis_within(const struct slice_axis *inner, const struct slice_axis *outer)
{
    int64_t shift = index_sum_get_difference(&inner->offset, &outer->offset);
    int64_t slack = index_sum_get_difference(&outer->size, &inner->size);
    if (shift == 0 && index_sum_equal(&inner->stride, &outer->stride))
        return slack == DYNAMIC ? inner->size.count && outer->size.count : slack >= 0;
    return shift >= 0 && slack >= shift && !inner->stride.count && inner->stride.constant == 1 &&
           index_sum_equal(&inner->stride, &outer->stride);
}

bool overlap_is_slice_within(struct index_table *table, const struct slice *slice, const struct slice *tile)
{
    for (uint32_t d = 0; d < tile->rank; d++) {
        struct slice_axis inner = overlap_get_axis(table, slice, d), outer = overlap_get_axis(table, tile, d);
        if (!is_axis_within(&inner, &outer))
            return false;
    }
    return true;
}

/* ---- Iterations of a parallel loop. Two tiles are disjoint across iterations if an element that they share
 * determines the value of every induction variable. */

enum loop_time : uint32_t { TIME_INVARIANT, TIME_VARIANT };

struct parallel_loop {
    struct index_table table;
    const struct block *body;
    const struct induction_range *ranges;
    uint32_t rank;
    bool *is_determined; /* by induction variable */
};

static uint32_t get_time_in_loop(const struct value *value, const void *loop)
{
    const struct op *owner = block_get_parent_op(value_get_block(value));
    return op_contains(loop, owner) ? TIME_VARIANT : TIME_INVARIANT;
}

/* Returns -1 unless `atom` is an induction variable of the loop. */
static int32_t get_induction_index(const struct parallel_loop *loop, const struct index_atom *atom)
{
    const struct value *value = atom->value;
    return value && !value->op && value->block == loop->body && value->index < loop->rank
               ? (int32_t)value->index
               : -1;
}

/* Returns null unless `sum` is exactly one atom. */
static const struct index_atom *get_single_atom(const struct index_sum *sum)
{
    return sum->count == 1 && sum->terms[0].coefficient == 1 && !sum->constant ? sum->terms[0].atom : nullptr;
}

/* Returns a constant upper bound of `size` - `base`, or INT64_MAX. */
static int64_t get_upper_bound(struct index_table *table, const struct index_sum *size,
                               const struct index_sum *base, uint32_t depth)
{
    int64_t difference = index_sum_get_difference(size, base);
    if (difference != DYNAMIC)
        return difference;
    const struct index_atom *atom = get_single_atom(size);
    const struct op *op = atom && atom->value ? atom->value->op : nullptr;
    if (!op || !op->def->get_extremum || depth == MAX_EXTREMUM_DEPTH)
        return INT64_MAX;
    struct index_extremum extremum = op->def->get_extremum(table->job, op);
    if (extremum.count > MAX_CANDIDATE_COUNT)
        return INT64_MAX;
    int64_t bound = extremum.is_maximum ? INT64_MIN : INT64_MAX;
    for (uint32_t i = 0; i < extremum.count; i++) {
        struct index_sum candidate;
        int64_t candidate_bound = INT64_MAX;
        if (index_sum_from_expr(table, extremum.candidates[i], op, &candidate)) {
            /* A size that is clamped to 0 accesses nothing. */
            if (extremum.is_maximum && !candidate.count && !candidate.constant)
                continue;
            candidate_bound = get_upper_bound(table, &candidate, base, depth + 1);
        }
        if (extremum.is_maximum ? candidate_bound > bound : candidate_bound < bound)
            bound = candidate_bound;
    }
    return bound;
}

/* For an offset term that is an induction variable times a loop-invariant factor: returns the index of that
 * variable, and sets `pitch` to the distance between the offsets of consecutive iterations. Otherwise -1. */
static int32_t get_symbolic_pitch(struct parallel_loop *loop, struct index_term term, struct index_sum *pitch)
{
    const struct index_atom *atom = term.atom;
    const struct index_sum *factor = nullptr;
    if (!atom->value && atom->kind == AFFINE_MUL) {
        bool is_left_variant = atom->left->time == TIME_VARIANT;
        factor = is_left_variant ? atom->right : atom->left;
        atom = get_single_atom(is_left_variant ? atom->left : atom->right);
    }
    int32_t index = atom ? get_induction_index(loop, atom) : -1;
    if (index < 0)
        return -1;
    struct index_sum step = index_sum_from_fold_result(&loop->table, loop->ranges[index].step);
    if (factor && (factor->time == TIME_VARIANT || step.count))
        return -1;
    int64_t scale = dynamic_mul(imaxabs(term.coefficient), factor ? step.constant : 1);
    return index_sum_add_scaled(&(struct index_sum){}, factor ? factor : &step, scale, pitch) ? index : -1;
}

/* The offset depends on one induction variable, and the size is at most the pitch, which may be dynamic. */
static void determine_by_pitch(struct parallel_loop *loop, const struct slice_axis *axis)
{
    const struct index_term *variant = nullptr;
    for (uint32_t i = 0; i < axis->offset.count; i++) {
        if (axis->offset.terms[i].atom->time == TIME_INVARIANT)
            continue;
        if (variant)
            return;
        variant = &axis->offset.terms[i];
    }
    struct index_sum pitch;
    int32_t index = variant && axis->stride.constant == 1 ? get_symbolic_pitch(loop, *variant, &pitch) : -1;
    if (index >= 0 && get_upper_bound(&loop->table, &axis->size, &pitch, 0) <= 0)
        loop->is_determined[index] = true;
}

/* One digit of a mixed-radix index. It has `count` values, which may be DYNAMIC, at least `pitch` apart. */
struct digit {
    int64_t pitch, count;
};

static int compare_digits(const void *a, const void *b)
{
    const struct digit *x = a, *y = b;
    return (x->pitch > y->pitch) - (x->pitch < y->pitch);
}

/* Whether each sum of digits has only one representation. */
static bool is_mixed_radix(struct digit *digits, uint32_t count)
{
    qsort(digits, count, sizeof *digits, compare_digits);
    int64_t extent = 1;
    for (uint32_t i = 0; i < count; i++) {
        if (digits[i].count != DYNAMIC && digits[i].count <= 1)
            continue;
        if (extent == DYNAMIC || extent > digits[i].pitch)
            return false;
        extent = dynamic_add(extent, dynamic_mul(digits[i].pitch, dynamic_add(digits[i].count, -1)));
    }
    return true;
}

/* The digits of an index are the induction variables, the position in the tile, and a digit that selects `a`
 * or `b`. */
static void determine_by_digits(struct parallel_loop *loop, const struct slice_axis *a,
                                const struct slice_axis *b)
{
    int64_t shift = index_sum_get_difference(&a->offset, &b->offset);
    if (shift == DYNAMIC)
        return;
    int64_t size_a = get_upper_bound(&loop->table, &a->size, &(struct index_sum){}, 0);
    int64_t size_b = get_upper_bound(&loop->table, &b->size, &(struct index_sum){}, 0);
    int64_t size = size_a > size_b ? size_a : size_b;
    struct digit digits[MAX_INDEX_TERM_COUNT + 2] = {{a->stride.constant, size == INT64_MAX ? DYNAMIC : size},
                                                     {imaxabs(shift), shift ? 2 : 1}};
    uint32_t count = 2;
    for (uint32_t i = 0; i < a->offset.count; i++) {
        struct index_term term = a->offset.terms[i];
        if (term.atom->time == TIME_INVARIANT)
            continue;
        int32_t index = get_induction_index(loop, term.atom);
        if (index < 0)
            return;
        int64_t step = fold_result_get_constant(loop->ranges[index].step);
        digits[count++] = (struct digit){dynamic_mul(imaxabs(term.coefficient), step == DYNAMIC ? 1 : step),
                                         loop->ranges[index].trip_count};
    }
    if (!is_mixed_radix(digits, count))
        return;
    for (uint32_t i = 0; i < a->offset.count; i++)
        if (a->offset.terms[i].atom->time == TIME_VARIANT)
            loop->is_determined[get_induction_index(loop, a->offset.terms[i].atom)] = true;
}

static bool are_disjoint_across_iterations(struct parallel_loop *loop, const struct slice_axis *a,
                                           const struct slice_axis *b, uint32_t rank)
{
    if (overlap_are_slices_disjoint(a, b, rank, TIME_VARIANT))
        return true;
    for (uint32_t i = 0; i < loop->rank; i++)
        loop->is_determined[i] = loop->ranges[i].trip_count == 0 || loop->ranges[i].trip_count == 1;
    for (uint32_t d = 0; d < rank; d++) {
        if (!has_positive_stride(&a[d]) || !index_sum_equal(&a[d].stride, &b[d].stride))
            continue;
        determine_by_digits(loop, &a[d], &b[d]);
        if (index_sum_equal(&a[d].offset, &b[d].offset) && index_sum_equal(&a[d].size, &b[d].size))
            determine_by_pitch(loop, &a[d]);
    }
    return !memchr(loop->is_determined, false, loop->rank);
}

bool overlap_is_tile_exclusive_in(struct job *job, const struct op *op, const struct op *insertion)
{
    if (!op || !op->def->buffer || !op->def->buffer->get_induction_ranges)
        return false;
    int64_t trip_count = op->def->get_trip_count ? op->def->get_trip_count(op) : DYNAMIC;
    if (trip_count == 0 || trip_count == 1)
        return true;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct parallel_loop loop = {.table = {.job = job, .get_time = get_time_in_loop, .data = op},
                                 .body = op_get_body(op),
                                 .ranges = op->def->buffer->get_induction_ranges(job, op),
                                 .rank = op_get_body(op)->argument_count - op->result_count};
    loop.is_determined = ARENA_ARRAY(&job->scratch, bool, loop.rank + 1);
    const struct value *output = op_get_operand(insertion, insertion->def->buffer->subset_destination);
    const struct slice_axis *tile = overlap_get_axes(&loop.table, insertion);
    bool is_exclusive = true;
    uint32_t insertion_count = 0;
    for (const struct operand *use = output->first_use; use && is_exclusive; use = use->next_use) {
        if (insertion->result_count ? use->op != insertion : use->op->block != insertion->block)
            continue;
        is_exclusive = use->op->def == insertion->def && ++insertion_count <= MAX_INSERTION_COUNT &&
                       are_disjoint_across_iterations(&loop, tile, overlap_get_axes(&loop.table, use->op),
                                                      output->type->rank);
    }
    arena_release(&job->scratch, mark);
    return is_exclusive;
}

bool overlap_is_tile_exclusive(struct job *job, const struct op *insertion)
{
    return overlap_is_tile_exclusive_in(job, op_get_parent(op_get_parent(insertion)), insertion);
}
