#include "server/metrics.h"

const char *const cache_use_names[CACHE_USE_COUNT] = {
    [CACHE_UNUSED] = "-",      [CACHE_HIT] = "hit", [CACHE_MISS] = "miss", [CACHE_COALESCED] = "coalesced",
    [CACHE_BYPASS] = "bypass",
};

const char *const worker_death_names[WORKER_DEATH_COUNT] = {[WORKER_CRASHED] = "crashed",
                                                            [WORKER_UNRESPONSIVE] = "unresponsive"};

const double latency_bounds[LATENCY_BOUND_COUNT] = {
    0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60};

void metrics_count_request(struct metrics *metrics, const char *route, unsigned status, double seconds)
{
    metrics->requests++;
    size_t index = 0;
    while (index < metrics->route_count && strcmp(metrics->routes[index].name, route) != 0)
        index++;
    if (index == METRICS_ROUTES_MAX)
        return;
    struct route_metrics *counts = &metrics->routes[index];
    if (index == metrics->route_count) {
        counts->name = route;
        metrics->route_count++;
    }
    size_t bucket = 0;
    while (bucket < LATENCY_BOUND_COUNT && seconds > latency_bounds[bucket])
        bucket++;
    counts->by_latency[bucket]++;
    counts->by_status[status]++;
    counts->seconds += seconds;
}

/* Returns the index of the stage, or METRICS_STAGES_MAX if there is no room for it. A reply's stages are
 * mostly in the table's order, so the search starts at `first_index`. */
static size_t find_stage(struct metrics *metrics, const char name[STAGE_NAME_BYTES], size_t first_index)
{
    for (size_t i = 0, index = first_index; i < metrics->stage_count; i++, index++) {
        index = index < metrics->stage_count ? index : 0;
        if (strcmp(metrics->stages[index].name, name) == 0)
            return index;
    }
    if (metrics->stage_count == METRICS_STAGES_MAX)
        return METRICS_STAGES_MAX;
    memcpy(metrics->stages[metrics->stage_count].name, name, STAGE_NAME_BYTES);
    return metrics->stage_count++;
}

static void add_lookups(struct compiler_cache_stats *total, struct compiler_cache_stats added)
{
    total->hits += added.hits;
    total->misses += added.misses;
}

void metrics_count_compile(struct metrics *metrics, const struct channel_reply *reply)
{
    metrics->compiles[reply->outcome]++;
    add_lookups(&metrics->parsed.pipelines, reply->parsed.pipelines);
    add_lookups(&metrics->parsed.op_models, reply->parsed.op_models);
    if (reply->peak_memory_bytes > metrics->largest_job_bytes)
        metrics->largest_job_bytes = reply->peak_memory_bytes;
    for (size_t i = 0, index = 0; i < reply->timing_count; i++, index++) {
        index = find_stage(metrics, reply->timings[i].name, index);
        if (index == METRICS_STAGES_MAX)
            continue;
        metrics->stages[index].runs++;
        metrics->stages[index].nanoseconds += reply->timings[i].nanoseconds;
    }
}
