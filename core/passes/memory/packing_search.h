/* Lowers a packing's total size by running the solver on a sequence of capacities. */
#ifndef BUFD_PASSES_MEMORY_PACKING_SEARCH_H
#define BUFD_PASSES_MEMORY_PACKING_SEARCH_H

#include "core/passes/memory/packing.h"

/* `items` is sorted by `start` and has a valid packing from offset 0. Returns the new total size, which is at
 * most the old one. The offsets remain multiples of the sizes' greatest common divisor. */
uint64_t packing_improve(struct job *job, struct packed_item *const *items, uint32_t count,
                         enum packing_effort effort);

#endif
