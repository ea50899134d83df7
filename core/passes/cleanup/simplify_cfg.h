/* Simplifies a region of several blocks, whatever dialect its branches are of. */
#ifndef BUFD_PASSES_CLEANUP_SIMPLIFY_CFG_H
#define BUFD_PASSES_CLEANUP_SIMPLIFY_CFG_H

#include "core/ir/rewriter.h"

/* Erases unreachable blocks. If `thorough`, also drops block arguments that are unused or always the same
 * value, and joins blocks that always run one after the other. Returns whether anything changed. */
bool simplify_cfg(struct rewriter *rewriter, struct region *region, bool thorough);

#endif
