/* Finds the views of one memref whose overlap the IR shows, so that `restrict` cannot be trusted for them. */
#ifndef BUFD_ANALYSIS_VIEW_OVERLAP_H
#define BUFD_ANALYSIS_VIEW_OVERLAP_H

#include "core/ir/ir.h"

/* `views` are distinct values with one root; see buffer_find_view_root(). Sets `overlaps[i]` if view i may
 * share an element with another one. A pair whose offsets differ by an unknown amount does not count. */
void find_overlapping_views(struct job *job, value_vec views, bool *overlaps);

/* `restrict` is trusted for any further roots. */
constexpr uint32_t MAX_FORWARDED_ROOT_COUNT = 32;

/* Stores in `roots` the other memrefs that selects, regions and calls may forward to `value`, and returns
 * their number. `value` is a root, or a tensor result of a call. */
uint32_t find_forwarded_roots(const struct value *value, const struct value *roots[MAX_FORWARDED_ROOT_COUNT]);

#endif
