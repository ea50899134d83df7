#include "core/passes/memory/arena_layout.h"

#include "core/ir/data_layout.h"

#include <stdlib.h>

/* An offset is a maximum of at most this many polynomials, which keeps formulas short. */
constexpr uint32_t MAX_POLYNOMIAL_COUNT = 6;
/* Items that are excluded from one packing go in another above it. After this many, none shares memory. */
constexpr uint32_t MAX_LAYER_COUNT = 16;

/* ---- Sizes */

/* Sets the bool at `depends_on_data` for any other unknown. */
static const struct size_expr *bound_induction_variable(struct job *job, const struct size_atom *atom,
                                                        bool is_upper, void *depends_on_data)
{
    if (atom->kind == SIZE_INPUT)
        return size_from_atom(job, atom);
    *(bool *)depends_on_data |= atom->reason != SIZE_DEPENDS_ON_ITERATION;
    return is_upper ? atom->upper : atom->lower;
}

const struct size_expr *buffer_get_size_bound(struct job *job, struct size_analysis *sizes,
                                              const struct value *buffer, bool allows_data)
{
    const struct type *type = buffer->type;
    if (type_has_static_shape(type))
        return size_from_constant(job, data_layout_get_buffer_size(type));
    const struct size_expr *bytes = size_from_constant(job, data_layout_get_element(type->element).size);
    bool depends_on_data = false;
    for (uint32_t i = 0; i < type->rank; i++) {
        const struct size_expr *dim = size_get_dim(sizes, buffer, i);
        if (!size_is_known_on_entry(dim))
            dim = allows_data ? size_get_upper_bound(job, dim)
                              : size_get_bound(job, dim, true, bound_induction_variable, &depends_on_data);
        bytes = size_multiply(job, bytes, size_clamp(job, dim));
    }
    return depends_on_data ? nullptr : bytes;
}

uint64_t arena_layout_get_nominal_size(const struct size_expr *size, int64_t alignment)
{
    int64_t bytes = size_get_nominal(size);
    bytes = bytes < 1 ? 1 : bytes < MAX_ARENA_ITEM_BYTES ? bytes : MAX_ARENA_ITEM_BYTES;
    return (uint64_t)((bytes + alignment - 1) / alignment * alignment);
}

/* ---- Maxima of polynomials */

struct offset_algebra {
    struct job *job;
    struct map sums, maxima; /* by the ids of both operands */
};

static const struct size_atom *get_maximum_atom(const struct size_expr *expr)
{
    const struct size_atom *atom = size_get_atom(expr);
    return atom && atom->kind == SIZE_MAXIMUM ? atom : nullptr;
}

/* A polynomial that is at least `a` and `b`: it has the greater coefficient of each monomial. Null if a
 * monomial in which they differ may be negative. */
static const struct size_expr *merge_polynomials(struct job *job, const struct size_expr *a,
                                                 const struct size_expr *b)
{
    const struct size_expr *difference = size_subtract(job, b, a);
    for (uint32_t i = 0; difference && i < difference->term_count; i++) {
        struct size_term term = difference->terms[i];
        for (uint32_t k = 0; k < term.monomial->degree; k++)
            if (!term.monomial->atoms[k]->properties.is_nonnegative)
                return nullptr;
        if (term.coefficient > 0)
            a = size_add(job, a, size_from_term(job, term, UINT32_MAX));
    }
    return difference ? size_add_constant(job, a, difference->constant > 0 ? difference->constant : 0)
                      : nullptr;
}

/* Replaces the two operands of `maximum` whose merge adds the fewest nominal bytes. */
static const struct size_expr *merge_closest_operands(struct job *job, const struct size_atom *maximum)
{
    const struct size_expr *best = nullptr;
    double least_excess = 0;
    uint32_t first = 0, second = 0;
    for (uint32_t i = 0; i < maximum->operand_count; i++) {
        for (uint32_t k = 0; k < i; k++) {
            const struct size_expr *a = maximum->operands[i], *b = maximum->operands[k];
            const struct size_expr *merged = merge_polynomials(job, a, b);
            if (!merged)
                continue;
            double excess = merged->properties.nominal -
                            (a->properties.nominal > b->properties.nominal ? a : b)->properties.nominal;
            if (best && excess >= least_excess)
                continue;
            best = merged;
            least_excess = excess;
            first = i;
            second = k;
        }
    }
    for (uint32_t i = 0; i < maximum->operand_count; i++)
        if (i != first && i != second)
            best = size_max(job, best, maximum->operands[i]);
    return best;
}

/* At least max(a, b). */
static const struct size_expr *join_offsets(struct offset_algebra *algebra, const struct size_expr *a,
                                            const struct size_expr *b)
{
    if (!a || !b || a == b)
        return a == b ? a : nullptr;
    uint64_t key = map_make_key(a->id, b->id);
    const struct size_expr *result = map_get(&algebra->maxima, key);
    if (result)
        return result;
    result = size_max(algebra->job, a, b);
    for (uint32_t count = UINT32_MAX; get_maximum_atom(result);) {
        const struct size_atom *maximum = get_maximum_atom(result);
        if (maximum->operand_count <= MAX_POLYNOMIAL_COUNT || maximum->operand_count >= count)
            break;
        count = maximum->operand_count;
        const struct size_expr *merged = merge_closest_operands(algebra->job, maximum);
        result = merged ? merged : result;
    }
    if (result)
        map_put(&algebra->job->scratch, &algebra->maxima, key, result);
    return result;
}

/* Adds `size` to each operand of a maximum, so that maxima do not nest. */
static const struct size_expr *advance_offset(struct offset_algebra *algebra, const struct size_expr *offset,
                                              const struct size_expr *size)
{
    struct job *job = algebra->job;
    const struct size_atom *maximum = get_maximum_atom(offset);
    if (!maximum || !size)
        return size_add(job, offset, size);
    uint64_t key = map_make_key(offset->id, size->id);
    const struct size_expr *result = map_get(&algebra->sums, key);
    if (result)
        return result;
    result = size_add(job, maximum->operands[0], size);
    for (uint32_t i = 1; i < maximum->operand_count; i++)
        result = size_max(job, result, size_add(job, maximum->operands[i], size));
    if (result)
        map_put(&job->scratch, &algebra->sums, key, result);
    return result;
}

/* ---- Offsets */

/* The end of the highest buffer that is live at the start of one item. */
struct skyline_entry {
    const struct size_expr *end;
    uint32_t bin;
};

static int compare_packed_offsets(const void *left, const void *right)
{
    const struct packed_item *a = *(const struct packed_item *const *)left,
                             *b = *(const struct packed_item *const *)right;
    if (a->bin != b->bin)
        return a->bin < b->bin ? -1 : 1;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (a > b) - (a < b);
}

static bool has_symbolic_size(const struct arena_layout *layout)
{
    for (uint32_t i = 0; i < layout->items.count; i++)
        if (layout->items.items[i].size->term_count)
            return true;
    for (uint32_t i = 0; i < layout->results.count; i++)
        if (layout->results.items[i].size->term_count)
            return true;
    return false;
}

static bool fits_result(const struct arena_layout *layout, const struct size_expr *end, uint32_t index)
{
    const struct layout_result *result = &layout->results.items[index];
    return result->element ||
           size_is_at_most(layout->job, end, size_align(layout->job, result->size, layout->alignment));
}

/* Sets the offsets of the items in results, or else of those in the arena, from `base` on. An item that
 * does not provably fit its result moves to the arena. Returns the end of the items in the arena. */
static const struct size_expr *derive_offsets(struct arena_layout *layout, bool in_results,
                                              const struct size_expr *base)
{
    struct job *job = layout->job;
    struct offset_algebra algebra = {.job = job};
    uint32_t count = layout->items.count, order_count = 0;
    struct packed_item **order = ARENA_ARRAY(&job->scratch, struct packed_item *, count);
    struct skyline_entry *skyline = ARENA_ARRAY(&job->scratch, struct skyline_entry, count);
    for (uint32_t i = 0; i < count; i++)
        if (!layout->packed[i].is_excluded && (layout->packed[i].bin != 0) == in_results)
            order[order_count++] = &layout->packed[i];
    qsort(order, order_count, sizeof *order, compare_packed_offsets);
    for (uint32_t i = 0; i < order_count; i++) {
        struct packed_item *packed = order[i];
        uint32_t first = (uint32_t)(packed - layout->packed), last = first;
        struct layout_item *item = &layout->items.items[first];
        const struct size_expr *offset = nullptr, *previous = nullptr;
        bool is_exclusive = in_results && layout->results.items[packed->bin - 1].element;
        job_poll(job);
        for (; !is_exclusive && last < count && layout->packed[last].start < packed->end; last++) {
            if (!skyline[last].end || skyline[last].bin != packed->bin || skyline[last].end == previous)
                continue;
            offset = previous ? join_offsets(&algebra, offset, skyline[last].end) : skyline[last].end;
            previous = skyline[last].end;
        }
        offset = previous ? offset : base;
        const struct size_expr *end =
            advance_offset(&algebra, offset, size_align(job, item->size, layout->alignment));
        if (!end && !in_results)
            return nullptr;
        if (in_results && !fits_result(layout, end, packed->bin - 1)) {
            packed->bin = 0;
            continue;
        }
        item->offset = offset;
        for (uint32_t k = first; k < last; k++)
            skyline[k] = (struct skyline_entry){end, packed->bin};
    }
    const struct size_expr *total = nullptr;
    for (uint32_t i = 0; !in_results && i < count; i++) {
        total =
            !skyline[i].end ? total : join_offsets(&algebra, total ? total : skyline[i].end, skyline[i].end);
        if (skyline[i].end && !total)
            return nullptr;
    }
    return total ? total : base;
}

static bool result_accepts_item(const void *data, uint32_t item_index, uint32_t result_index)
{
    const struct arena_layout *layout = data;
    const struct layout_item *item = &layout->items.items[item_index];
    const struct layout_result *result = &layout->results.items[result_index];
    if (result->element)
        return result->element == item->element && size_is_at_most(layout->job, item->size, result->size);
    return (!item->size->term_count && !result->size->term_count) ||
           fits_result(layout, item->size, result_index);
}

void arena_layout_assign_results(struct arena_layout *layout)
{
    struct job *job = layout->job;
    uint32_t count = layout->items.count;
    layout->packed = ARENA_ARRAY(&job->scratch, struct packed_item, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct layout_item *item = &layout->items.items[i];
        assert(item->start < item->end);
        layout->packed[i] =
            (struct packed_item){.size = arena_layout_get_nominal_size(item->size, layout->alignment),
                                 .start = item->start,
                                 .end = item->end};
    }
    packing_limit_live_count(layout->packed, count);
    struct packing_bin *bins = ARENA_ARRAY(&job->scratch, struct packing_bin, layout->results.count);
    for (uint32_t i = 0; i < layout->results.count; i++) {
        const struct layout_result *result = &layout->results.items[i];
        bins[i] = (struct packing_bin){arena_layout_get_nominal_size(result->size, layout->alignment),
                                       result->start, result->element != nullptr};
    }
    pack_into_bins(job, layout->packed, count,
                   &(struct packing_bins){bins, layout->results.count, result_accepts_item, layout});
    bool is_symbolic = layout->results.count && has_symbolic_size(layout);
    if (is_symbolic)
        derive_offsets(layout, true, size_from_constant(job, 0));
    for (uint32_t i = 0; i < count; i++) {
        struct layout_item *item = &layout->items.items[i];
        item->result = layout->packed[i].bin;
        if (item->result && !is_symbolic)
            item->offset = size_from_constant(job, (int64_t)layout->packed[i].offset);
    }
}

/* Packs the items that are not excluded above `layout->size`, and increases that. */
static void pack_layer(struct arena_layout *layout, bool is_symbolic)
{
    struct job *job = layout->job;
    uint64_t total = pack_items(job, layout->packed, layout->items.count, layout->effort);
    if (is_symbolic) {
        layout->size = derive_offsets(layout, false, layout->size);
        return;
    }
    for (uint32_t i = 0; i < layout->items.count; i++)
        if (!layout->packed[i].is_excluded && !layout->packed[i].bin)
            layout->items.items[i].offset =
                size_add_constant(job, layout->size, (int64_t)layout->packed[i].offset);
    layout->size = size_add_constant(job, layout->size, (int64_t)total);
}

/* Excludes the items that have an offset. Returns whether any other remains. */
static bool select_next_layer(struct arena_layout *layout)
{
    bool has_item = false;
    for (uint32_t i = 0; i < layout->items.count; i++) {
        layout->packed[i].is_excluded = layout->items.items[i].offset != nullptr;
        has_item |= !layout->packed[i].is_excluded;
    }
    return has_item;
}

void arena_layout_assign_offsets(struct arena_layout *layout)
{
    struct job *job = layout->job;
    bool is_symbolic = has_symbolic_size(layout);
    layout->size = size_from_constant(job, 0);
    pack_layer(layout, is_symbolic);
    if (!layout->packs_all)
        return;
    for (uint32_t i = 1; i < MAX_LAYER_COUNT && layout->size && select_next_layer(layout); i++) {
        packing_limit_live_count(layout->packed, layout->items.count);
        pack_layer(layout, is_symbolic);
    }
    for (struct layout_item *item = layout->items.items; item < layout->items.items + layout->items.count;
         item++) {
        if (item->offset)
            continue;
        item->offset = layout->size;
        layout->size = size_add(job, layout->size, size_align(job, item->size, layout->alignment));
    }
}
