/* The daemon's counters. Only the event loop's thread accesses them, and every label is from a fixed set. */
#ifndef BUFD_SERVER_METRICS_H
#define BUFD_SERVER_METRICS_H

#include "server/channel.h"
#include "server/http_error.h"

enum cache_use { CACHE_UNUSED, CACHE_HIT, CACHE_MISS, CACHE_COALESCED, CACHE_BYPASS, CACHE_USE_COUNT };
extern const char *const cache_use_names[CACHE_USE_COUNT];

enum worker_death { WORKER_CRASHED, WORKER_UNRESPONSIVE, WORKER_DEATH_COUNT };
extern const char *const worker_death_names[WORKER_DEATH_COUNT];

constexpr size_t METRICS_ROUTES_MAX = 16;
constexpr size_t METRICS_STAGES_MAX = 128;
constexpr int HTTP_STATUS_END = 600;
constexpr size_t LATENCY_BOUND_COUNT = 16;
extern const double latency_bounds[LATENCY_BOUND_COUNT];

struct route_metrics {
    const char *name;
    uint64_t by_status[HTTP_STATUS_END];
    uint64_t by_latency[LATENCY_BOUND_COUNT + 1]; /* not cumulative */
    double seconds;
};

/* A pass, or another stage of a compile such as parsing. */
struct stage_metrics {
    char name[STAGE_NAME_BYTES];
    uint64_t runs;
    uint64_t nanoseconds;
};

struct metrics {
    struct route_metrics routes[METRICS_ROUTES_MAX];
    struct stage_metrics stages[METRICS_STAGES_MAX];
    size_t route_count, stage_count;
    uint64_t requests;
    uint64_t received_bytes, sent_bytes;
    uint64_t http_errors[HTTP_ERROR_KIND_COUNT];
    uint64_t cache_uses[CACHE_USE_COUNT];
    uint64_t compiles[REPLY_FAILED + 1]; /* by outcome */
    uint64_t cancelled_jobs;
    uint64_t worker_deaths[WORKER_DEATH_COUNT];
    struct compiler_stats parsed; /* only the hits and misses, of all workers */
    uint64_t batch_items;
    uint64_t reloads, failed_reloads;
    size_t largest_job_bytes;
};

/* `route` is static. */
void metrics_count_request(struct metrics *metrics, const char *route, unsigned status, double seconds);
void metrics_count_compile(struct metrics *metrics, const struct channel_reply *reply);

#endif
