#include "server/monitoring.h"

#include "proto/compiler.h"
#include "server/log.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/resource.h>

/* Includes the workers. */
static size_t get_resident_bytes(const struct pool *pool)
{
    size_t bytes = 0;
    uv_resident_set_memory(&bytes);
    FOR_EACH_WORKER (worker, pool)
        bytes += worker_get_resident_bytes(worker);
    return bytes;
}

static double get_usage_seconds(int who)
{
    struct rusage usage;
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

/* Includes the workers, both running and exited. */
static double get_cpu_seconds(const struct pool *pool)
{
    double seconds = get_usage_seconds(RUSAGE_SELF) + get_usage_seconds(RUSAGE_CHILDREN);
    FOR_EACH_WORKER (worker, pool)
        seconds += worker_get_cpu_seconds(worker);
    return seconds;
}

static struct reply_bytes render_body(struct server *server,
                                      void (*write_body)(FILE *out, struct server *server))
{
    struct reply_bytes bytes = {};
    FILE *out = open_memstream(&bytes.data, &bytes.size);
    if (!out)
        return bytes;
    write_body(out, server);
    if (fclose(out) == 0)
        return bytes;
    free(bytes.data);
    return (struct reply_bytes){};
}

static void write_limits(FILE *out, const struct settings *settings)
{
    const char *separator = "";
    for (const struct setting *setting = setting_table; setting < setting_table + SETTING_COUNT; setting++) {
        if (setting->type != SETTING_NUMBER)
            continue;
        fprintf(out, "%s\"%s\":%zu", separator, setting->name,
                settings_get_number(settings, setting->offset));
        separator = ",";
    }
}

/* The output has only numbers and fixed names, so nothing needs escaping. */
static void write_status(FILE *out, struct server *server)
{
    const struct metrics *metrics = &server->metrics;
    const struct cache *cache = &server->scheduler.cache;
    struct pool_load load = pool_get_load(&server->scheduler.pool);
    fprintf(out, "{\"ok\":true,\"version\":\"" BUFD_VERSION "\",\"draining\":%s,\"uptime_seconds\":%lld,",
            server->is_draining ? "true" : "false", (long long)(time(nullptr) - server->start_time));
    fprintf(out, "\"workers\":%zu,\"connections\":%zu,\"requests\":%" PRIu64 ",\"reloads\":%" PRIu64 ",",
            server->settings->workers, server->connection_count, metrics->requests, metrics->reloads);
    fprintf(out, "\"queue\":{\"running\":%zu,\"waiting\":%zu},",
            load.running[PRIORITY_INTERACTIVE] + load.running[PRIORITY_BATCH],
            load.waiting[PRIORITY_INTERACTIVE] + load.waiting[PRIORITY_BATCH]);
    fprintf(out, "\"cache\":{\"entries\":%zu,\"bytes\":%zu,\"capacity_bytes\":%zu,", cache->entries,
            cache->bytes, cache->capacity);
    fprintf(out,
            "\"hits\":%" PRIu64 ",\"misses\":%" PRIu64 ",\"coalesced\":%" PRIu64 ",\"evictions\":%" PRIu64
            "},",
            metrics->cache_uses[CACHE_HIT], metrics->cache_uses[CACHE_MISS],
            metrics->cache_uses[CACHE_COALESCED], cache->evictions);
    fprintf(out, "\"memory\":{\"request_bytes\":%zu,\"resident_bytes\":%zu},\"limits\":{",
            atomic_load(&server->scheduler.memory.pool->used), get_resident_bytes(&server->scheduler.pool));
    write_limits(out, server->settings);
    fputs("}}\n", out);
}

struct reply_bytes monitoring_render_status(struct server *server)
{
    return render_body(server, write_status);
}

/* The samples that share a name. Those whose name ends in "_total" are counters. */
struct family {
    FILE *out;
    const char *name;
};

static struct family begin_typed_family(FILE *out, const char *name, const char *type, const char *help)
{
    fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
    return (struct family){out, name};
}

static struct family begin_family(FILE *out, const char *name, const char *help)
{
    return begin_typed_family(out, name, strcmp(strrchr(name, '_'), "_total") == 0 ? "counter" : "gauge",
                              help);
}

static void add_sample(struct family family, const char *label, const char *label_value, double value)
{
    fprintf(family.out, "%s{%s=\"%s\"} %.15g\n", family.name, label, label_value, value);
}

static void write_single(FILE *out, const char *name, const char *help, double value)
{
    begin_family(out, name, help);
    fprintf(out, "%s %.15g\n", name, value);
}

static void write_latencies(struct family family, const struct route_metrics *route)
{
    uint64_t count = 0;
    for (size_t i = 0; i <= LATENCY_BOUND_COUNT; i++) {
        char bound[16] = "+Inf";
        if (i < LATENCY_BOUND_COUNT)
            snprintf(bound, sizeof bound, "%g", latency_bounds[i]);
        count += route->by_latency[i];
        fprintf(family.out, "%s_bucket{route=\"%s\",le=\"%s\"} %" PRIu64 "\n", family.name, route->name,
                bound, count);
    }
    fprintf(family.out, "%s_sum{route=\"%s\"} %.15g\n", family.name, route->name, route->seconds);
    fprintf(family.out, "%s_count{route=\"%s\"} %" PRIu64 "\n", family.name, route->name, count);
}

static void write_request_metrics(FILE *out, const struct metrics *metrics)
{
    const struct route_metrics *end = metrics->routes + metrics->route_count;
    struct family family = begin_family(out, "bufd_requests_total", "HTTP requests that have ended.");
    for (const struct route_metrics *route = metrics->routes; route < end; route++)
        for (unsigned status = 0; status < HTTP_STATUS_END; status++)
            if (route->by_status[status])
                fprintf(out, "%s{route=\"%s\",status=\"%u\"} %" PRIu64 "\n", family.name, route->name, status,
                        route->by_status[status]);

    family = begin_typed_family(out, "bufd_request_duration_seconds", "histogram",
                                "Time from a request's first line to its reply's last byte.");
    for (const struct route_metrics *route = metrics->routes; route < end; route++)
        write_latencies(family, route);

    family = begin_family(out, "bufd_refusals_total", "Requests and batch items that the daemon rejected.");
    for (enum http_error_kind kind = HTTP_ERROR_NONE + 1; kind < HTTP_ERROR_KIND_COUNT; kind++)
        add_sample(family, "reason", http_error_get_code(kind), metrics->http_errors[kind]);

    write_single(out, "bufd_received_bytes_total", "Bytes of request bodies.", metrics->received_bytes);
    write_single(out, "bufd_sent_bytes_total", "Bytes of reply bodies.", metrics->sent_bytes);
    write_single(out, "bufd_batch_items_total", "Completed batch items.", metrics->batch_items);
}

static void write_compile_metrics(FILE *out, const struct metrics *metrics)
{
    struct family family = begin_family(out, "bufd_compiles_total", "Compiles that a worker ran.");
    for (enum reply_outcome outcome = REPLY_OK; outcome <= REPLY_FAILED; outcome++)
        add_sample(family, "outcome", reply_get_outcome_name(outcome), metrics->compiles[outcome]);
    write_single(out, "bufd_cancelled_jobs_total", "Waiting or running compiles that were cancelled.",
                 metrics->cancelled_jobs);

    const struct stage_metrics *end = metrics->stages + metrics->stage_count;
    family = begin_family(out, "bufd_pass_runs_total", "Compiles that ran a pass or other stage.");
    for (const struct stage_metrics *stage = metrics->stages; stage < end; stage++)
        add_sample(family, "pass", stage->name, stage->runs);
    family = begin_family(out, "bufd_pass_seconds_total", "Time spent in a pass or other stage.");
    for (const struct stage_metrics *stage = metrics->stages; stage < end; stage++)
        add_sample(family, "pass", stage->name, (double)stage->nanoseconds / 1e9);
}

static void write_by_priority(FILE *out, const char *name, const char *help,
                              const size_t counts[PRIORITY_COUNT])
{
    struct family family = begin_family(out, name, help);
    add_sample(family, "priority", "interactive", counts[PRIORITY_INTERACTIVE]);
    add_sample(family, "priority", "batch", counts[PRIORITY_BATCH]);
}

static void write_by_parsed_cache(FILE *out, const char *name, const char *help, double pipelines,
                                  double models)
{
    struct family family = begin_family(out, name, help);
    add_sample(family, "kind", "pipelines", pipelines);
    add_sample(family, "kind", "op_models", models);
}

static void write_cache_metrics(FILE *out, struct server *server)
{
    const struct cache *cache = &server->scheduler.cache;
    struct family family =
        begin_family(out, "bufd_cache_lookups_total", "Compile requests, by cache lookup result.");
    for (enum cache_use use = CACHE_UNUSED + 1; use < CACHE_USE_COUNT; use++)
        add_sample(family, "result", cache_use_names[use], server->metrics.cache_uses[use]);
    write_single(out, "bufd_cache_entries", "Results in the cache.", cache->entries);
    write_single(out, "bufd_cache_bytes", "Size of the results in the cache.", cache->bytes);
    write_single(out, "bufd_cache_capacity_bytes", "Bound on the cache's size.", cache->capacity);
    write_single(out, "bufd_cache_evictions_total", "Results evicted from the cache.", cache->evictions);

    struct compiler_stats parsed = server->metrics.parsed;
    FOR_EACH_WORKER (worker, &server->scheduler.pool) {
        parsed.pipelines.bytes += worker->transfer.pipeline_cache_bytes;
        parsed.op_models.bytes += worker->transfer.op_model_cache_bytes;
    }
    write_by_parsed_cache(out, "bufd_parsed_cache_hits_total", "Hits in the caches of parsed values.",
                          parsed.pipelines.hits, parsed.op_models.hits);
    write_by_parsed_cache(out, "bufd_parsed_cache_misses_total", "Misses in the caches of parsed values.",
                          parsed.pipelines.misses, parsed.op_models.misses);
    write_by_parsed_cache(out, "bufd_parsed_cache_bytes", "Size of the caches of parsed values.",
                          parsed.pipelines.bytes, parsed.op_models.bytes);
}

static void write_process_metrics(FILE *out, struct server *server)
{
    const struct memory_pool *memory = server->scheduler.memory.pool;
    write_single(out, "bufd_memory_used_bytes", "Memory of bodies, compiles and replies.", memory->used);
    write_single(out, "bufd_memory_limit_bytes", "Bound on that memory.", memory->limit);
    write_single(out, "bufd_largest_job_bytes", "Most memory that one compile has used.",
                 server->metrics.largest_job_bytes);
    write_single(out, "bufd_connections", "Open connections.", server->connection_count);
    write_single(out, "bufd_draining", "1 once the daemon is shutting down.", server->is_draining);
    struct family family = begin_family(out, "bufd_reloads_total", "Reloads of the settings.");
    add_sample(family, "result", "ok", server->metrics.reloads);
    add_sample(family, "result", "failed", server->metrics.failed_reloads);
    add_sample(begin_family(out, "bufd_build_info", "The daemon's version."), "version", BUFD_VERSION, 1);
    write_single(out, "bufd_log_dropped_lines_total", "Log lines that could not be written.",
                 log_get_dropped_line_count());
    write_single(out, "process_resident_memory_bytes", "Resident memory.",
                 get_resident_bytes(&server->scheduler.pool));
    write_single(out, "process_cpu_seconds_total", "User and system CPU time.",
                 get_cpu_seconds(&server->scheduler.pool));
    write_single(out, "process_start_time_seconds", "Start, in Unix time.", server->start_time);
}

static void write_metrics(FILE *out, struct server *server)
{
    write_request_metrics(out, &server->metrics);
    write_compile_metrics(out, &server->metrics);
    struct pool_load load = pool_get_load(&server->scheduler.pool);
    write_by_priority(out, "bufd_waiting_jobs", "Compiles in the queue.", load.waiting);
    write_by_priority(out, "bufd_running_jobs", "Compiles on a worker.", load.running);
    write_single(out, "bufd_workers", "The workers setting.", server->settings->workers);
    write_single(out, "bufd_ready_workers", "Worker processes that can run a compile.",
                 pool_count_workers(&server->scheduler.pool, WORKER_READY));
    struct family family = begin_family(out, "bufd_worker_deaths_total", "Worker processes that died.");
    for (enum worker_death cause = 0; cause < WORKER_DEATH_COUNT; cause++)
        add_sample(family, "cause", worker_death_names[cause], server->metrics.worker_deaths[cause]);
    write_cache_metrics(out, server);
    write_process_metrics(out, server);
}

struct reply_bytes monitoring_render_metrics(struct server *server)
{
    return render_body(server, write_metrics);
}
