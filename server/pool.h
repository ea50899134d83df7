/* Assigns waiting tasks to worker processes, of which there is one more than the `workers` setting.
 *
 * While only one priority has tasks, small tasks are prefetched: queued in the channels of busy workers,
 * which then never wait for the event loop. They are revoked as soon as they could violate the order that
 * task_queue.h defines. */
#ifndef BUFD_SERVER_POOL_H
#define BUFD_SERVER_POOL_H

#include "server/task_queue.h"
#include "server/worker.h"

struct pool {
    struct worker_group group; /* first, so that a worker can find its pool */
    struct worker *workers;
    size_t worker_count;
    struct task_queue queue;
    struct task_list finished; /* `finish` has yet to be called on these */
    uv_timer_t poll_timer;     /* for the replies that workers do not signal */
};

#define FOR_EACH_WORKER(name, pool)                                                                          \
    for (struct worker * (name) = (pool)->workers; (name) < (pool)->workers + (pool)->worker_count; (name)++)

/* Runs `loop` until every worker is ready. Call pool_stop even if this fails. */
[[nodiscard]] bool pool_start(struct pool *pool, uv_loop_t *loop, const struct settings *settings,
                              struct memory_budget *memory, struct metrics *metrics);
/* Kills the workers, and runs the loop until they have exited. Every task must have been cancelled. */
void pool_stop(struct pool *pool);

/* The task's `finish` is called later, never from within a function of the pool. */
void pool_submit(struct pool *pool, struct task *task);
/* Removes `task` and returns true, unless it has started. Its `finish` is then not called. */
[[nodiscard]] bool pool_withdraw(struct pool *pool, struct task *task);
/* Stops a task that could not be withdrawn. Its `finish` is still called. */
void pool_cancel(struct task *task);
struct pool_load pool_get_load(struct pool *pool);
size_t pool_count_workers(const struct pool *pool, enum worker_state state);

#endif
