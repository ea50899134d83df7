/* A memory limit shared by jobs in any number of threads or processes. A pool only counts bytes. Each user
 * has a share, which grows to that user's peak usage and is released all at once. */
#ifndef BUFD_SUPPORT_MEMORY_POOL_H
#define BUFD_SUPPORT_MEMORY_POOL_H

#include <stdatomic.h>
#include <stddef.h>

struct memory_pool {
    atomic_size_t used;
    atomic_size_t limit;
};

/* Used by one thread at a time. */
struct memory_share {
    struct memory_pool *pool;
    size_t reserved_bytes;
    size_t rejected_bytes; /* the last `total` that exceeded the pool's limit, or 0 */
};

/* Grows the share to `total` bytes, unless that would take the pool past its limit. */
[[nodiscard]] static inline bool memory_share_reserve(struct memory_share *share, size_t total)
{
    if (total <= share->reserved_bytes)
        return true;
    size_t added_bytes = total - share->reserved_bytes;
    size_t used = share->pool->used;
    do {
        if (used + added_bytes > share->pool->limit) {
            share->rejected_bytes = total;
            return false;
        }
    } while (!atomic_compare_exchange_weak(&share->pool->used, &used, used + added_bytes));
    share->reserved_bytes = total;
    return true;
}

static inline void memory_share_release(struct memory_share *share)
{
    share->pool->used -= share->reserved_bytes;
    share->reserved_bytes = 0;
}

#endif
