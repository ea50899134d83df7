/* Identical requests share one in-flight compile. It completes exactly once: when the worker returns, when
 * `job_deadline_ms` expires, or when the last waiter is withdrawn. It is freed after that, once no worker
 * has its task. */
#include "server/scheduler.h"

#include "server/reproducer.h"

#include <assert.h>
#include <search.h>
#include <stdlib.h>

struct inflight_compile {
    struct digest key; /* first, for digest_compare */
    struct scheduler *scheduler;
    struct task task;
    uv_timer_t deadline;
    LIST_HEAD(, waiter) waiters;
    LIST_ENTRY(inflight_compile) link;
    bool is_keyed;
    bool is_complete;
};

static struct inflight_compile *get_task_compile(struct task *task)
{
    return (struct inflight_compile *)((char *)task - offsetof(struct inflight_compile, task));
}

static void free_compile(uv_handle_t *deadline)
{
    free(deadline->data);
}

static void destroy_compile(struct inflight_compile *compile)
{
    assert(compile->is_complete && LIST_EMPTY(&compile->waiters));
    assert(compile->task.state != TASK_ASSIGNED);
    if (compile->task.result)
        result_release(compile->task.result);
    upload_release(compile->task.upload);
    uv_close((uv_handle_t *)&compile->deadline, free_compile);
}

static void detach_waiter(struct waiter *waiter)
{
    assert(waiter->compile);
    LIST_REMOVE(waiter, link);
    waiter->compile = nullptr;
}

static void complete_compile(struct inflight_compile *compile, struct result *result,
                             enum http_error_kind error)
{
    assert(!compile->is_complete);
    assert(!result == (error != HTTP_ERROR_NONE));
    compile->is_complete = true;
    uv_timer_stop(&compile->deadline);
    LIST_REMOVE(compile, link);
    if (compile->is_keyed)
        tdelete(compile, &compile->scheduler->joinable, digest_compare);
    while (!LIST_EMPTY(&compile->waiters)) {
        struct waiter *waiter = LIST_FIRST(&compile->waiters);
        detach_waiter(waiter);
        waiter->on_complete(waiter, result, error);
    }
}

/* Notifies the waiters immediately, without waiting for a running job to stop. */
static void cancel_compile(struct inflight_compile *compile, enum http_error_kind error)
{
    compile->scheduler->metrics->cancelled_jobs++;
    bool withdrawn = pool_withdraw(&compile->scheduler->pool, &compile->task);
    if (!withdrawn)
        pool_cancel(&compile->task);
    complete_compile(compile, nullptr, error);
    if (withdrawn)
        destroy_compile(compile);
}

static void handle_deadline(uv_timer_t *deadline)
{
    cancel_compile(deadline->data, HTTP_ERROR_DEADLINE);
}

static enum http_error_kind get_task_error(const struct scheduler *scheduler, const struct task *task)
{
    if (task->state == TASK_CRASHED)
        return HTTP_ERROR_WORKER_CRASHED;
    if (!task->result)
        return HTTP_ERROR_MEMORY_FULL;
    if (task->outcome != REPLY_OVER_BUDGET)
        return HTTP_ERROR_NONE;
    if (!task->rejected_bytes)
        return HTTP_ERROR_JOB_MEMORY;
    return task->upload->size + task->rejected_bytes > scheduler->memory.limit ? HTTP_ERROR_TOTAL_MEMORY
                                                                               : HTTP_ERROR_MEMORY_FULL;
}

static void deliver_result(struct inflight_compile *compile)
{
    const struct task *task = &compile->task;
    enum http_error_kind error = get_task_error(compile->scheduler, task);
    if (!error && compile->is_keyed && reply_is_cacheable(task->outcome))
        cache_store(&compile->scheduler->cache, &compile->key, task->result);
    complete_compile(compile, error ? nullptr : task->result, error);
}

static void finish_task(struct task *task)
{
    struct inflight_compile *compile = get_task_compile(task);
    struct scheduler *scheduler = compile->scheduler;
    if (task->state == TASK_CRASHED && task->upload->settings->crash_directory &&
        scheduler->reproducer_count++ < REPRODUCERS_MAX)
        reproducer_save(scheduler->loop, task);
    if (!compile->is_complete)
        deliver_result(compile);
    destroy_compile(compile);
}

static void attach_waiter(struct inflight_compile *compile, struct waiter *waiter)
{
    assert(!waiter->compile && !compile->is_complete);
    waiter->compile = compile;
    LIST_INSERT_HEAD(&compile->waiters, waiter, link);
}

/* `key` is null for a compile that bypasses the cache. */
static struct inflight_compile *start_compile(struct scheduler *scheduler,
                                              const struct submission *submission, const struct digest *key)
{
    struct inflight_compile *compile = calloc(1, sizeof *compile);
    if (!compile)
        return nullptr;
    if (key) {
        compile->key = *key;
        compile->is_keyed = tsearch(compile, &scheduler->joinable, digest_compare);
    }
    compile->scheduler = scheduler;
    compile->task = (struct task){
        .upload = upload_retain(submission->upload),
        .request = submission->request,
        .priority = submission->priority,
        .finish = finish_task,
    };
    LIST_INSERT_HEAD(&scheduler->pending, compile, link);
    uv_timer_init(scheduler->loop, &compile->deadline);
    compile->deadline.data = compile;
    uv_timer_start(&compile->deadline, handle_deadline, submission->upload->settings->job_deadline_ms, 0);
    pool_submit(&scheduler->pool, &compile->task);
    return compile;
}

/* An interactive waiter raises the priority of a batch compile that has not started. */
static void join_compile(struct inflight_compile *compile, enum priority priority, struct waiter *waiter)
{
    struct pool *pool = &compile->scheduler->pool;
    attach_waiter(compile, waiter);
    if (priority < compile->task.priority && pool_withdraw(pool, &compile->task)) {
        compile->task.priority = priority;
        pool_submit(pool, &compile->task);
    }
}

static struct digest compute_cache_key(const struct submission *submission)
{
    const struct request *request = &submission->request;
    const bool forms[] = {request->syntax == REQUEST_JSON, request->requests_json};
    struct sha256_ctx hash;
    sha256_init(&hash);
    digest_add(&hash, &submission->upload->settings->fingerprint, sizeof(struct digest));
    digest_add(&hash, &submission->body_digest, sizeof(struct digest));
    digest_add(&hash, &request->body_size, sizeof request->body_size);
    digest_add(&hash, forms, sizeof forms);
    for (size_t i = 0; i < request->option_count; i++) {
        digest_add_string(&hash, request->options[i].name);
        digest_add_string(&hash, request->options[i].value);
    }
    return digest_finish(&hash);
}

bool scheduler_is_full(struct scheduler *scheduler, enum priority priority, const struct settings *settings)
{
    return pool_get_load(&scheduler->pool).waiting[priority] >= settings->max_queue;
}

static void record_cache_use(struct scheduler *scheduler, struct waiter *waiter, enum cache_use use)
{
    waiter->cache_use = use;
    scheduler->metrics->cache_uses[use]++;
}

static void submit_new_compile(struct scheduler *scheduler, const struct submission *submission,
                               const struct digest *key, struct waiter *waiter)
{
    record_cache_use(scheduler, waiter, key ? CACHE_MISS : CACHE_BYPASS);
    if (!submission->is_admitted &&
        scheduler_is_full(scheduler, submission->priority, submission->upload->settings)) {
        waiter->on_complete(waiter, nullptr, HTTP_ERROR_QUEUE_FULL);
        return;
    }
    struct inflight_compile *compile = start_compile(scheduler, submission, key);
    if (compile)
        attach_waiter(compile, waiter);
    else
        waiter->on_complete(waiter, nullptr, HTTP_ERROR_MEMORY_FULL);
}

void scheduler_submit(struct scheduler *scheduler, const struct submission *submission, struct waiter *waiter)
{
    if (submission->bypasses_cache) {
        submit_new_compile(scheduler, submission, nullptr, waiter);
        return;
    }
    struct digest key = compute_cache_key(submission);
    struct result *result = cache_find(&scheduler->cache, &key);
    struct inflight_compile **identical = tfind(&key, &scheduler->joinable, digest_compare);
    if (result) {
        record_cache_use(scheduler, waiter, CACHE_HIT);
        waiter->on_complete(waiter, result, HTTP_ERROR_NONE);
    } else if (identical) {
        record_cache_use(scheduler, waiter, CACHE_COALESCED);
        join_compile(*identical, submission->priority, waiter);
    } else {
        submit_new_compile(scheduler, submission, &key, waiter);
    }
}

void scheduler_withdraw(struct waiter *waiter)
{
    struct inflight_compile *compile = waiter->compile;
    if (!compile)
        return;
    detach_waiter(waiter);
    if (LIST_EMPTY(&compile->waiters) && !compile->is_complete)
        cancel_compile(compile, HTTP_ERROR_DISCONNECTED);
}

void scheduler_cancel_all(struct scheduler *scheduler, enum http_error_kind error)
{
    while (!LIST_EMPTY(&scheduler->pending))
        cancel_compile(LIST_FIRST(&scheduler->pending), error);
}

void scheduler_apply_settings(struct scheduler *scheduler, const struct settings *settings)
{
    memory_budget_set_limit(&scheduler->memory, mebibytes_to_bytes(settings->total_memory_mb));
    cache_resize(&scheduler->cache, mebibytes_to_bytes(settings->cache_mb));
}

bool scheduler_start(struct scheduler *scheduler, uv_loop_t *loop, const struct settings *settings,
                     struct metrics *metrics)
{
    *scheduler = (struct scheduler){.loop = loop, .metrics = metrics};
    cache_init(&scheduler->cache, 0);
    if (!memory_budget_open(&scheduler->memory, loop))
        return false;
    scheduler_apply_settings(scheduler, settings);
    return pool_start(&scheduler->pool, loop, settings, &scheduler->memory, metrics);
}

void scheduler_stop(struct scheduler *scheduler)
{
    assert(LIST_EMPTY(&scheduler->pending) && !scheduler->joinable);
    if (scheduler->memory.pool)
        pool_stop(&scheduler->pool);
    cache_resize(&scheduler->cache, 0);
    uv_run(scheduler->loop, UV_RUN_DEFAULT); /* the thread pool may still have an upload or a result */
    memory_budget_close(&scheduler->memory);
}
