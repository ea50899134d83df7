/* Lays out buffers of symbolic size in one arena, and in result buffers that are not written yet. The buffers
 * are packed at their nominal sizes. Each offset is then the maximum end of the buffers below it, so the
 * layout is valid for all sizes. */
#ifndef BUFD_PASSES_MEMORY_ARENA_LAYOUT_H
#define BUFD_PASSES_MEMORY_ARENA_LAYOUT_H

#include "core/analysis/sizes/sizes.h"
#include "core/passes/memory/packing.h"

constexpr int64_t ARENA_ALIGNMENT_BYTES = 64;
constexpr int64_t MAX_ARENA_ITEM_BYTES = (int64_t)1 << 40;

struct layout_item {
    const struct size_expr *size; /* known on entry, and nonnegative */
    uint32_t start, end;          /* the live range is [start, end) */
    const struct type *element;   /* null if no result with an element type may hold it */
    void *owner;                  /* for the caller */

    const struct size_expr *offset; /* null if it is not packed */
    uint32_t result;                /* the index of the result that holds it, plus 1; 0 for the arena */
};

struct layout_result {
    const struct size_expr *size;
    uint32_t start; /* it is not accessed before this program point */
    /* If set, it holds only items of this element type, at offset 0. Otherwise it is an array of bytes, and
     * its size is rounded up to the alignment. */
    const struct type *element;
    void *owner;
};

struct arena_layout {
    struct job *job;
    int64_t alignment;
    enum packing_effort effort;
    bool packs_all;                    /* even where more than 128 items are live at once */
    VEC(struct layout_item) items;     /* sorted by `start` */
    VEC(struct layout_result) results; /* sorted by `start` */

    struct packed_item *packed;   /* by item: the packing at nominal sizes */
    const struct size_expr *size; /* of the arena; null if it is not representable */
};

/* The first step: fills `packed`, apart from the offsets in the arena, and `result` of each item. */
void arena_layout_assign_results(struct arena_layout *layout);
/* The second step: sets the remaining offsets, and `size`. */
void arena_layout_assign_offsets(struct arena_layout *layout);

/* The size that is packed for `size`: positive, aligned and at most MAX_ARENA_ITEM_BYTES. */
uint64_t arena_layout_get_nominal_size(const struct size_expr *size, int64_t alignment);

/* A bound of the bytes of `buffer` that is known on entry and nonnegative on every path, or null. Unless
 * `allows_data` is set, only induction variables are replaced by their bounds. */
const struct size_expr *buffer_get_size_bound(struct job *job, struct size_analysis *sizes,
                                              const struct value *buffer, bool allows_data);

#endif
