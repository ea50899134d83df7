/* The daemon's supervisor of one worker process: starts it, observes its exit, and restarts it with backoff.
 */
#ifndef BUFD_SERVER_WORKER_H
#define BUFD_SERVER_WORKER_H

#include "server/transfer.h"

#include <uv.h>

enum worker_state {
    WORKER_ABSENT,   /* waits for its restart, or has been stopped */
    WORKER_STARTING, /* has not entered its sandbox yet */
    WORKER_READY,
    WORKER_TERMINATING, /* has been sent SIGKILL, or has exited */
};

/* What all workers have in common. */
struct worker_group {
    uv_loop_t *loop;
    struct memory_budget *memory;
    struct metrics *metrics;
    unsigned max_nesting;
    void (*on_event)(struct worker *worker); /* it is ready, or may have replies */
    /* It must remove every task from the worker, and returns the one that was running, or null. */
    const struct task *(*on_exit)(struct worker *worker);
};

struct worker {
    struct worker_group *group;
    enum worker_state state;
    struct transfer transfer;
    uint64_t task_start_ms; /* of the oldest task */

    uv_process_t process;
    uv_poll_t reply_poll;
    uv_timer_t timer; /* until the restart when absent; otherwise until the kill */
    int reply_event;
    uint64_t start_ms;
    unsigned crash_count; /* consecutive */
    bool has_missed_cancellation;
    bool is_stopping;
};

void worker_start(struct worker *worker, struct worker_group *group);
/* The loop must then run until the state is WORKER_ABSENT, and once more before `worker` is freed. */
void worker_stop(struct worker *worker);
void worker_kill(struct worker *worker);
/* Call whenever the oldest task changes or is cancelled. Kills a worker that does not end a cancelled task.
 */
void worker_update_kill_timer(struct worker *worker);

/* Both are 0 if there is no process. Only private memory counts. */
double worker_get_cpu_seconds(const struct worker *worker);
size_t worker_get_resident_bytes(const struct worker *worker);

#endif
