#include "core/passes/memory/packing.h"

#include "core/passes/memory/packing_search.h"

#include <assert.h>
#include <stdlib.h>

constexpr uint32_t MAX_LIVE_COUNT = 128;
/* The number of bins that are tried for one item. */
constexpr uint32_t MAX_BIN_SCAN_COUNT = 512;

typedef VEC(struct packed_item *) item_vec;

struct live_set {
    struct packed_item *items[MAX_LIVE_COUNT + 1];
    uint32_t count;
};

static void remove_expired(struct live_set *live, uint32_t program_point)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < live->count; i++)
        if (live->items[i]->end > program_point && !live->items[i]->is_excluded)
            live->items[kept++] = live->items[i];
    live->count = kept;
}

void packing_limit_live_count(struct packed_item *items, uint32_t count)
{
    struct live_set live = {};
    for (uint32_t i = 0; i < count; i++) {
        if (items[i].is_excluded)
            continue;
        remove_expired(&live, items[i].start);
        assert(live.count <= MAX_LIVE_COUNT && (i == 0 || items[i - 1].start <= items[i].start));
        live.items[live.count++] = &items[i];
        if (live.count <= MAX_LIVE_COUNT)
            continue;
        struct packed_item *longest = &items[i];
        for (uint32_t j = 0; j < live.count; j++)
            if (live.items[j]->end > longest->end)
                longest = live.items[j];
        longest->is_excluded = true;
    }
}

/* The order of offset assignment: preferred items first, then by decreasing size. */
static int compare_sizes(const void *left, const void *right)
{
    const struct packed_item *a = *(struct packed_item *const *)left,
                             *b = *(struct packed_item *const *)right;
    if (a->is_preferred != b->is_preferred)
        return a->is_preferred ? -1 : 1;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return (a > b) - (a < b);
}

static int compare_offsets(const void *left, const void *right)
{
    const struct packed_item *a = *(struct packed_item *const *)left,
                             *b = *(struct packed_item *const *)right;
    if (a->bin != b->bin)
        return a->bin < b->bin ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static void sort_items(item_vec items, int (*compare)(const void *, const void *))
{
    constexpr uint32_t MAX_INSERTION_SORT_COUNT = 16;
    if (items.count > MAX_INSERTION_SORT_COUNT) {
        qsort(items.items, items.count, sizeof *items.items, compare);
        return;
    }
    for (uint32_t i = 1; i < items.count; i++) {
        struct packed_item *item = items.items[i];
        uint32_t index = i;
        for (; index && compare(&item, &items.items[index - 1]) < 0; index--)
            items.items[index] = items.items[index - 1];
        items.items[index] = item;
    }
}

static item_vec collect_unassigned(struct job *job, struct packed_item *items, uint32_t count)
{
    item_vec unassigned = {};
    for (uint32_t i = 0; i < count; i++)
        if (!items[i].is_excluded && !items[i].bin)
            VEC_PUSH(&job->scratch, &unassigned, &items[i]);
    return unassigned;
}

/* For each item, the items that are live at the same time and get their offsets before it. */
static item_vec *find_interferences(struct job *job, struct packed_item *items, uint32_t count)
{
    item_vec *interferences = ARENA_ARRAY(&job->scratch, item_vec, count);
    struct live_set live = {};
    for (struct packed_item *item = items; item < items + count; item++) {
        if (item->is_excluded || item->bin)
            continue;
        job_poll(job);
        remove_expired(&live, item->start);
        for (uint32_t j = 0; j < live.count; j++) {
            bool other_first = compare_sizes(&live.items[j], &item) < 0;
            item_vec *later = &interferences[(other_first ? item : live.items[j]) - items];
            VEC_PUSH(&job->scratch, later, other_first ? live.items[j] : item);
        }
        assert(live.count <= MAX_LIVE_COUNT);
        live.items[live.count++] = item;
    }
    return interferences;
}

/* `interferences` is sorted by offset. */
static uint64_t find_best_fit(uint64_t size, item_vec interferences)
{
    uint64_t free_from = 0, best = 0, best_gap = UINT64_MAX;
    for (uint32_t i = 0; i < interferences.count; i++) {
        const struct packed_item *other = interferences.items[i];
        if (other->offset >= free_from + size && other->offset - free_from < best_gap) {
            best = free_from;
            best_gap = other->offset - free_from;
        }
        if (other->offset + other->size > free_from)
            free_from = other->offset + other->size;
    }
    return best_gap == UINT64_MAX ? free_from : best;
}

uint64_t pack_items(struct job *job, struct packed_item *items, uint32_t count, enum packing_effort effort)
{
    struct arena_mark mark = arena_get_mark(&job->scratch);
    item_vec *interferences = find_interferences(job, items, count);
    item_vec order = collect_unassigned(job, items, count);
    sort_items(order, compare_sizes);
    for (uint32_t i = 0; i < order.count; i++) {
        struct packed_item *item = order.items[i];
        job_poll(job);
        sort_items(interferences[item - items], compare_offsets);
        item->offset = find_best_fit(item->size, interferences[item - items]);
    }
    arena_release(&job->scratch, mark);
    order = collect_unassigned(job, items, count);
    return packing_improve(job, order.items, order.count, effort);
}

struct packing_load packing_compute_max_load(struct job *job, const struct packed_item *items, uint32_t count)
{
    uint32_t point_count = 0;
    for (uint32_t i = 0; i < count; i++)
        point_count = items[i].start < point_count ? point_count : items[i].start + 1;
    uint32_t first_point = point_count;
    for (uint32_t i = 0; i < count; i++)
        first_point = items[i].start < first_point ? items[i].start : first_point;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    uint64_t *changes = ARENA_ARRAY(&job->scratch, uint64_t, point_count - first_point);
    for (const struct packed_item *item = items; item < items + count; item++) {
        if (item->is_excluded || item->bin)
            continue;
        changes[item->start - first_point] += item->size;
        if (item->end < point_count)
            changes[item->end - first_point] -= item->size;
    }
    struct packing_load maximum = {};
    uint64_t bytes = 0;
    for (uint32_t point = first_point; point < point_count; point++) {
        bytes += changes[point - first_point];
        if (bytes > maximum.bytes)
            maximum = (struct packing_load){bytes, point};
    }
    arena_release(&job->scratch, mark);
    return maximum;
}

/* ---- Bins */

struct bin_packer {
    struct job *job;
    struct packed_item *items;
    uint32_t count;
    const struct packing_bins *bins;
    const struct packing_bin **by_size;
    item_vec *bin_interferences; /* by bin number: the interferences of the current item */
};

static int compare_bins(const void *left, const void *right)
{
    const struct packing_bin *a = *(const struct packing_bin *const *)left,
                             *b = *(const struct packing_bin *const *)right;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return (a > b) - (a < b);
}

/* Selects the smallest bin that has a gap for `item`, and of those the one that ends first. */
static void assign_bin(const struct bin_packer *packer, struct packed_item *item)
{
    const struct packing_bins *bins = packer->bins;
    uint32_t first = 0;
    for (uint32_t end = bins->count; first < end;) {
        uint32_t middle = first + (end - first) / 2;
        const struct packing_bin *bin = packer->by_size[middle];
        if (bin->size < item->size || (bin->size == item->size && bin->end < item->end))
            first = middle + 1;
        else
            end = middle;
    }
    for (uint32_t i = first; i < bins->count && i - first < MAX_BIN_SCAN_COUNT; i++) {
        const struct packing_bin *bin = packer->by_size[i];
        uint32_t index = (uint32_t)(bin - bins->items);
        if (bin->end < item->end || (bin->is_exclusive && packer->bin_interferences[index + 1].count))
            continue;
        uint64_t offset = find_best_fit(item->size, packer->bin_interferences[index + 1]);
        if (offset + item->size <= bin->size &&
            bins->accepts(bins->data, (uint32_t)(item - packer->items), index)) {
            item->bin = index + 1;
            item->offset = offset;
            return;
        }
    }
}

/* The items that are live at `preferred_point` come first. Returns the maximum load of the others. */
static uint64_t fill_bins(const struct bin_packer *packer, uint32_t preferred_point)
{
    struct job *job = packer->job;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    for (struct packed_item *item = packer->items; item < packer->items + packer->count; item++) {
        item->bin = 0;
        item->is_preferred = item->start <= preferred_point && preferred_point < item->end;
    }
    item_vec *interferences = find_interferences(job, packer->items, packer->count);
    item_vec order = collect_unassigned(job, packer->items, packer->count);
    sort_items(order, compare_sizes);
    for (uint32_t i = 0; i < order.count; i++) {
        struct packed_item *item = order.items[i];
        item_vec others = interferences[item - packer->items];
        uint32_t kept_count = 0;
        job_poll(job);
        for (uint32_t k = 0; k < others.count; k++)
            if (others.items[k]->bin)
                others.items[kept_count++] = others.items[k];
        others.count = kept_count;
        sort_items(others, compare_offsets);
        for (uint32_t k = others.count; k-- > 0;) {
            item_vec *bin_interferences = &packer->bin_interferences[others.items[k]->bin];
            bin_interferences->items = &others.items[k];
            bin_interferences->count++;
        }
        assign_bin(packer, item);
        item->is_preferred = false;
        for (uint32_t k = 0; k < others.count; k++)
            packer->bin_interferences[others.items[k]->bin].count = 0;
    }
    arena_release(&job->scratch, mark);
    return packing_compute_max_load(job, packer->items, packer->count).bytes;
}

void pack_into_bins(struct job *job, struct packed_item *items, uint32_t count,
                    const struct packing_bins *bins)
{
    if (!bins->count)
        return;
    struct bin_packer packer = {job,
                                items,
                                count,
                                bins,
                                ARENA_ARRAY(&job->scratch, const struct packing_bin *, bins->count),
                                ARENA_ARRAY(&job->scratch, item_vec, bins->count + 1)};
    uint64_t capacity = 0;
    for (uint32_t i = 0; i < bins->count; i++) {
        packer.by_size[i] = &bins->items[i];
        capacity += bins->items[i].size;
    }
    qsort(packer.by_size, bins->count, sizeof *packer.by_size, compare_bins);
    struct packing_load peak = packing_compute_max_load(job, items, count);
    uint64_t load = fill_bins(&packer, UINT32_MAX);
    if (!load || load + capacity <= peak.bytes)
        return;
    struct packed_item *largest_first = arena_copy(&job->scratch, items, count * sizeof *items);
    if (fill_bins(&packer, peak.point) >= load)
        memcpy(items, largest_first, count * sizeof *items);
}
