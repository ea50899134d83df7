/* Serves each compile request from the cache, from an identical in-flight compile, or from the worker
 * pool, in that order. A compile is cancelled when its deadline expires or its last waiter is withdrawn.
 * Everything here runs on the event loop's thread. */
#ifndef BUFD_SERVER_SCHEDULER_H
#define BUFD_SERVER_SCHEDULER_H

#include "server/cache.h"
#include "server/http_error.h"
#include "server/metrics.h"
#include "server/pool.h"
#include "server/upload.h"

struct submission {
    struct request request; /* points into `upload` */
    struct upload *upload;
    struct digest body_digest; /* unused when the cache is bypassed */
    enum priority priority;
    bool bypasses_cache;
    bool is_admitted; /* part of an accepted batch, so max_queue does not apply */
};

/* One request that waits for a compile's result. */
struct waiter {
    /* Called once, possibly from within scheduler_submit(). It borrows `result`, which is null on error. */
    void (*on_complete)(struct waiter *waiter, struct result *result, enum http_error_kind error);
    void *owner;
    enum cache_use cache_use;

    struct inflight_compile *compile;
    LIST_ENTRY(waiter) link;
};

struct scheduler {
    uv_loop_t *loop;
    struct pool pool;
    struct cache cache;
    struct memory_budget memory;
    struct metrics *metrics;
    size_t reproducer_count;
    void *joinable; /* a tsearch tree of the compiles that an identical request may join */
    LIST_HEAD(, inflight_compile) pending; /* every compile that has a waiter */
};

/* Runs `loop` until the workers are ready. Call scheduler_stop even if this fails. */
[[nodiscard]] bool scheduler_start(struct scheduler *scheduler, uv_loop_t *loop,
                                   const struct settings *settings, struct metrics *metrics);
void scheduler_apply_settings(struct scheduler *scheduler, const struct settings *settings);
/* No waiter may remain. Runs the loop until no handle or request is active. */
void scheduler_stop(struct scheduler *scheduler);

void scheduler_submit(struct scheduler *scheduler, const struct submission *submission,
                      struct waiter *waiter);
/* Detaches `waiter` without calling it. Does nothing if it has already been called. */
void scheduler_withdraw(struct waiter *waiter);
void scheduler_cancel_all(struct scheduler *scheduler, enum http_error_kind error);
bool scheduler_is_full(struct scheduler *scheduler, enum priority priority, const struct settings *settings);

/* Whether the reply's "cached" member is true. */
static inline bool waiter_has_cached_result(const struct waiter *waiter)
{
    return waiter->cache_use == CACHE_HIT || waiter->cache_use == CACHE_COALESCED;
}

#endif
