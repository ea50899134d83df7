/* Assigns offsets to memory blocks with known live ranges, so that blocks that are live together do not
 * overlap. */
#ifndef BUFD_PASSES_MEMORY_PACKING_H
#define BUFD_PASSES_MEMORY_PACKING_H

#include "core/ir/job.h"

struct packed_item {
    uint64_t size;
    uint32_t start, end; /* the live range is [start, end) */
    uint64_t offset;
    uint32_t bin; /* the index of the bin that holds it, plus 1; 0 for none */
    bool is_excluded;
    bool is_preferred; /* it gets its offset before larger items do */
};

/* Memory of a fixed size that is available until the program point `end`. */
struct packing_bin {
    uint64_t size;
    uint32_t end;
    bool is_exclusive; /* it holds one item at a time, at offset 0 */
};

struct packing_bins {
    const struct packing_bin *items; /* sorted by `end` */
    uint32_t count;
    bool (*accepts)(const void *data, uint32_t item_index, uint32_t bin_index);
    const void *data;
};

struct packing_load {
    uint64_t bytes;
    uint32_t point;
};

enum packing_effort : uint8_t { PACKING_SHORT_SEARCH, PACKING_EXHAUSTIVE };

/* The greatest total size that is live at once, of the items that are neither excluded nor in a bin. */
struct packing_load packing_compute_max_load(struct job *job, const struct packed_item *items,
                                             uint32_t count);

/* Excludes the longest-lived item wherever more than 128 are live at once, which keeps the time linear.
 * `items` must be sorted by `start`. The functions below require that this one has run. */
void packing_limit_live_count(struct packed_item *items, uint32_t count);
/* Assigns items to bins, so as to lower the maximum load of the others. */
void pack_into_bins(struct job *job, struct packed_item *items, uint32_t count,
                    const struct packing_bins *bins);
/* Packs the items that are neither excluded nor in a bin: greedy best fit, largest first, followed by a
 * search for a smaller total. Returns the total size in bytes. */
uint64_t pack_items(struct job *job, struct packed_item *items, uint32_t count, enum packing_effort effort);

#endif
