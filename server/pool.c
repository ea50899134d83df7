#include "server/pool.h"

#include <assert.h>
#include <stdlib.h>

constexpr unsigned POLL_INTERVAL_MS = 1;
constexpr unsigned LONG_TASK_MS = 10; /* nothing stays queued behind a task that has run this long */

static void poll_workers(uv_timer_t *timer);

static void schedule_poll(struct pool *pool)
{
    if (!uv_is_active((uv_handle_t *)&pool->poll_timer))
        uv_timer_start(&pool->poll_timer, poll_workers, POLL_INTERVAL_MS, 0);
}

static void requeue_task(struct pool *pool, struct task *task, struct task *successor)
{
    task->state = TASK_WAITING;
    if (successor)
        TAILQ_INSERT_BEFORE(successor, task, link);
    else
        TAILQ_INSERT_TAIL(&pool->queue.lists[task->priority], task, link);
}

/* Returns whether any task was requeued. */
static bool revoke_prefetched(struct pool *pool, struct worker *worker)
{
    size_t task_count = worker->transfer.task_count;
    for (struct task *task; (task = transfer_revoke_task(&worker->transfer));)
        requeue_task(pool, task, TAILQ_FIRST(&pool->queue.lists[task->priority]));
    return worker->transfer.task_count < task_count;
}

static void start_first_task(struct pool *pool, struct worker *worker)
{
    const struct task *task = transfer_get_first_task(&worker->transfer);
    if (task)
        task_queue_record_start(&pool->queue, task->priority);
    worker->task_start_ms = uv_now(pool->group.loop);
    worker_update_kill_timer(worker);
}

static struct task *remove_first_task(struct pool *pool, struct worker *worker)
{
    struct task *task = transfer_get_first_task(&worker->transfer);
    assert(task && task->state == TASK_ASSIGNED && task->worker == worker);
    assert(pool->queue.load.running[task->priority] > 0);
    pool->queue.load.running[task->priority]--;
    transfer_remove_first_task(&worker->transfer);
    start_first_task(pool, worker);
    return task;
}

static void end_task(struct pool *pool, struct task *task, enum task_state state)
{
    assert(state != TASK_WAITING && state != TASK_ASSIGNED);
    task->state = state;
    TAILQ_INSERT_TAIL(&pool->finished, task, link);
}

static void assign_task(struct pool *pool, struct worker *worker, struct task *task)
{
    assert(task->state == TASK_WAITING && worker->state == WORKER_READY);
    TAILQ_REMOVE(&pool->queue.lists[task->priority], task, link);
    if (!transfer_send_task(&worker->transfer, task)) {
        worker_kill(worker); /* its socket may hold one of the request's two descriptors */
        pool->queue.load.waiting[task->priority]--;
        end_task(pool, task, TASK_NO_RESOURCES);
        schedule_poll(pool);
        return;
    }
    task->state = TASK_ASSIGNED;
    task->worker = worker;
    if (worker->transfer.task_count == 1)
        start_first_task(pool, worker);
    else if (worker->transfer.task_count > CHANNEL_LOW_WATERMARK)
        schedule_poll(pool);
}

/* The first one has the warmest caches. */
static struct worker *find_idle_worker(struct pool *pool)
{
    FOR_EACH_WORKER (worker, pool)
        if (worker->state == WORKER_READY && !worker->transfer.task_count)
            return worker;
    return nullptr;
}

static bool has_long_task(const struct pool *pool, const struct worker *worker)
{
    return uv_now(pool->group.loop) - worker->task_start_ms >= LONG_TASK_MS;
}

static struct worker *find_prefetch_worker(struct pool *pool)
{
    struct worker *best = nullptr;
    FOR_EACH_WORKER (worker, pool)
        if (worker->state == WORKER_READY && worker->transfer.task_count && !has_long_task(pool, worker) &&
            (!best || worker->transfer.task_count < best->transfer.task_count))
            best = worker;
    return best;
}

/* If every waiting task of `priority` is prefetched, revokes some. */
static struct task *find_waiting_task(struct pool *pool, enum priority priority)
{
    FOR_EACH_WORKER (worker, pool)
        if (!TAILQ_EMPTY(&pool->queue.lists[priority]) || revoke_prefetched(pool, worker))
            break;
    return TAILQ_FIRST(&pool->queue.lists[priority]);
}

/* The invariant behind `load.running`: each worker that has tasks runs exactly one, its oldest. */
[[maybe_unused]] static bool is_running_count_consistent(const struct pool *pool)
{
    size_t running[PRIORITY_COUNT] = {};
    FOR_EACH_WORKER (worker, pool)
        if (worker->transfer.task_count)
            running[transfer_get_first_task(&worker->transfer)->priority]++;
    return running[PRIORITY_INTERACTIVE] == pool->queue.load.running[PRIORITY_INTERACTIVE] &&
           running[PRIORITY_BATCH] == pool->queue.load.running[PRIORITY_BATCH];
}

static void dispatch_tasks(struct pool *pool)
{
    assert(is_running_count_consistent(pool));
    enum priority single_priority = task_queue_get_single_priority(&pool->queue);
    FOR_EACH_WORKER (worker, pool)
        if (single_priority == PRIORITY_COUNT || has_long_task(pool, worker))
            revoke_prefetched(pool, worker);

    enum priority priority;
    struct worker *worker;
    struct task *task;
    while ((priority = task_queue_select_priority(&pool->queue)) != PRIORITY_COUNT &&
           (worker = find_idle_worker(pool)) && (task = find_waiting_task(pool, priority)))
        assign_task(pool, worker, task);
    while (single_priority != PRIORITY_COUNT && (task = TAILQ_FIRST(&pool->queue.lists[single_priority])) &&
           (worker = find_prefetch_worker(pool)) && transfer_can_prefetch(&worker->transfer, task))
        assign_task(pool, worker, task);
}

static void collect_replies(struct pool *pool, struct worker *worker)
{
    while (transfer_get_first_state(&worker->transfer) == SLOT_DONE) {
        if (!transfer_read_reply(&worker->transfer, pool->group.memory, pool->group.metrics)) {
            worker_kill(worker);
            return;
        }
        end_task(pool, remove_first_task(pool, worker), TASK_REPLIED);
    }
}

static void finish_tasks(struct pool *pool)
{
    if (!pool->queue.load.running[PRIORITY_INTERACTIVE] && !pool->queue.load.running[PRIORITY_BATCH])
        memory_budget_reset_jobs(pool->group.memory);
    dispatch_tasks(pool);
    for (struct task *task; (task = TAILQ_FIRST(&pool->finished));) {
        TAILQ_REMOVE(&pool->finished, task, link);
        task->finish(task);
    }
}

static void poll_workers(uv_timer_t *timer)
{
    struct pool *pool = timer->data;
    FOR_EACH_WORKER (worker, pool) {
        collect_replies(pool, worker);
        if (worker->transfer.task_count > CHANNEL_LOW_WATERMARK)
            schedule_poll(pool);
    }
    finish_tasks(pool);
}

static void handle_worker_event(struct worker *worker)
{
    struct pool *pool = (struct pool *)worker->group;
    collect_replies(pool, worker);
    finish_tasks(pool);
}

/* Only the oldest task can have started. The others are requeued, which is not a retry. */
static const struct task *recover_tasks(struct worker *worker)
{
    struct pool *pool = (struct pool *)worker->group;
    collect_replies(pool, worker);
    struct task *first = transfer_get_first_task(&worker->transfer);
    if (!first)
        return nullptr;
    bool has_started = transfer_get_first_state(&worker->transfer) != SLOT_QUEUED;
    struct task *successor = TAILQ_FIRST(&pool->queue.lists[first->priority]);
    bool was_active = has_started || first->is_cancelled;
    while (worker->transfer.task_count) {
        struct task *task = remove_first_task(pool, worker);
        if (task == first && has_started) {
            end_task(pool, task, worker->is_stopping ? TASK_DROPPED : TASK_CRASHED);
        } else if (task->is_cancelled) {
            end_task(pool, task, TASK_DROPPED);
        } else {
            pool->queue.load.waiting[task->priority]++;
            requeue_task(pool, task, successor);
        }
    }
    return was_active ? first : nullptr;
}

size_t pool_count_workers(const struct pool *pool, enum worker_state state)
{
    size_t count = 0;
    FOR_EACH_WORKER (worker, pool)
        count += worker->state == state;
    return count;
}

bool pool_start(struct pool *pool, uv_loop_t *loop, const struct settings *settings,
                struct memory_budget *memory, struct metrics *metrics)
{
    *pool = (struct pool){
        .group = {loop, memory, metrics, settings->max_nesting, handle_worker_event, recover_tasks},
        .workers = calloc(settings->workers + 1, sizeof(struct worker)),
    };
    task_queue_init(&pool->queue, settings->workers);
    TAILQ_INIT(&pool->finished);
    uv_timer_init(loop, &pool->poll_timer);
    pool->poll_timer.data = pool;
    if (!pool->workers)
        return false;
    pool->worker_count = settings->workers + 1;
    FOR_EACH_WORKER (worker, pool)
        worker_start(worker, &pool->group);
    for (size_t starting; (starting = pool_count_workers(pool, WORKER_STARTING)) &&
                          starting + pool_count_workers(pool, WORKER_READY) == pool->worker_count;)
        uv_run(loop, UV_RUN_ONCE);
    return pool_count_workers(pool, WORKER_READY) == pool->worker_count;
}

void pool_stop(struct pool *pool)
{
    FOR_EACH_WORKER (worker, pool)
        worker_stop(worker);
    while (pool_count_workers(pool, WORKER_ABSENT) < pool->worker_count)
        uv_run(pool->group.loop, UV_RUN_ONCE);
    finish_tasks(pool);
    uv_close((uv_handle_t *)&pool->poll_timer, nullptr);
    uv_run(pool->group.loop, UV_RUN_NOWAIT);
    free(pool->workers);
}

void pool_submit(struct pool *pool, struct task *task)
{
    requeue_task(pool, task, nullptr);
    pool->queue.load.waiting[task->priority]++;
    dispatch_tasks(pool);
}

bool pool_withdraw(struct pool *pool, struct task *task)
{
    if (task->state == TASK_ASSIGNED && task != transfer_get_first_task(&task->worker->transfer))
        revoke_prefetched(pool, task->worker);
    if (task->state != TASK_WAITING)
        return false;
    TAILQ_REMOVE(&pool->queue.lists[task->priority], task, link);
    assert(pool->queue.load.waiting[task->priority] > 0);
    pool->queue.load.waiting[task->priority]--;
    return true;
}

void pool_cancel(struct task *task)
{
    task->is_cancelled = true;
    if (task->state != TASK_ASSIGNED)
        return;
    channel_get_slot(task->worker->transfer.channel, task->sequence)->is_cancelled = true;
    if (task == transfer_get_first_task(&task->worker->transfer))
        worker_update_kill_timer(task->worker);
}

struct pool_load pool_get_load(struct pool *pool)
{
    return pool->queue.load;
}
