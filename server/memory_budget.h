/* The accounting behind total_memory_mb. The counter is in shared memory, where workers charge their jobs.
 * The daemon also counts its own part privately, to restore the counter after a worker has died. */
#ifndef BUFD_SERVER_MEMORY_BUDGET_H
#define BUFD_SERVER_MEMORY_BUDGET_H

#include "core/support/memory_pool.h"

#include <uv.h>

struct memory_budget {
    uv_loop_t *loop;
    struct memory_pool *pool; /* mapped by every worker */
    int descriptor;           /* of that mapping */
    size_t limit;
    size_t daemon_bytes; /* request bodies and unsent replies */
};

/* Call memory_budget_close even if this fails. */
[[nodiscard]] bool memory_budget_open(struct memory_budget *budget, uv_loop_t *loop);
void memory_budget_close(struct memory_budget *budget);
void memory_budget_set_limit(struct memory_budget *budget, size_t limit);

/* Fails if `bytes` would exceed the limit. */
[[nodiscard]] bool memory_budget_reserve(struct memory_budget *budget, size_t bytes);
/* Counts `bytes` even past the limit. */
void memory_budget_charge(struct memory_budget *budget, size_t bytes);
void memory_budget_release(struct memory_budget *budget, size_t bytes);
/* Discards all that workers have charged. No job may be running. */
void memory_budget_reset_jobs(struct memory_budget *budget);

/* Unmaps a body or a reply, and closes `descriptor` unless it is -1. For a large one, that happens in the
 * loop's thread pool. */
void memory_budget_unmap_file(struct memory_budget *budget, void *mapping, size_t size, int descriptor);

#endif
