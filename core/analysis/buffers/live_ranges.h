/* Live ranges over the blocks of a region, whose size is independent of the number of live values.
 *
 * A live range is an interval of the block order that starts at the defining block. It is closed if no
 * edge enters it from outside except at its first block. The value can then be released on exactly the
 * edges that leave the range or return to its start, and every path takes one of them exactly once. */
#ifndef BUFD_ANALYSIS_BUFFERS_LIVE_RANGES_H
#define BUFD_ANALYSIS_BUFFERS_LIVE_RANGES_H

#include "core/analysis/buffers/flow.h"

struct live_range_finder;

struct live_range_finder *live_range_finder_create(const struct buffer_flow *flow,
                                                   const struct block_order *order);
/* Returns the last block index of a closed range that begins at `start` and includes `last_use`, limited
 * to the blocks that `start` dominates. It is the shortest such range, unless a longer one has far fewer
 * exit edges. `start` must not increase between calls. */
uint32_t live_range_find_end(struct live_range_finder *finder, uint32_t start, uint32_t last_use);

#endif
