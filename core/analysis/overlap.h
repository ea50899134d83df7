/* Whether two accesses may overlap. Each query returns true only with a proof that they do not. */
#ifndef BUFD_ANALYSIS_OVERLAP_H
#define BUFD_ANALYSIS_OVERLAP_H

#include "core/analysis/index_sum.h"

/* One dimension of a slice. */
struct slice_axis {
    struct index_sum offset, size, stride;
};

struct slice_axis overlap_get_axis(struct index_table *table, const struct slice *slice, uint32_t dim);
/* Returns all axes of op_get_slice(), in the scratch arena. */
const struct slice_axis *overlap_get_axes(struct index_table *table, const struct op *op);
/* Whether two slices of one buffer, with `rank` axes each, have no element in common. The proof uses only
 * sums whose time is below `time_limit`, because the others may differ between the two accesses. */
bool overlap_are_slices_disjoint(const struct slice_axis *a, const struct slice_axis *b, uint32_t rank,
                                 uint32_t time_limit);
/* Whether `tile` contains `slice`. Dynamic sizes at equal offsets count as equal: a tile's size is often
 * computed once for its extraction, and again for its insertion. */
bool overlap_is_slice_within(struct index_table *table, const struct slice *slice, const struct slice *tile);
/* `insertion` is a tensor.parallel_insert_slice. Whether no other iteration of its loop inserts into an
 * element of its tile. Only then may the tile hold intermediate values. */
bool overlap_is_tile_exclusive(struct job *job, const struct op *insertion);
/* The same for the iterations of `op`, any loop around `insertion`, which may also be a tensor.insert_slice.
 */
bool overlap_is_tile_exclusive_in(struct job *job, const struct op *op, const struct op *insertion);

#endif
