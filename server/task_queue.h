/* The queue of waiting tasks for each priority, and the policy that selects the next task.
 *
 * Interactive tasks start first, with a bound on consecutive starts so that batch tasks do not starve.
 * Batch tasks start only while fewer than `concurrency` tasks run, so the spare worker is always available
 * to an interactive task. */
#ifndef BUFD_SERVER_TASK_QUEUE_H
#define BUFD_SERVER_TASK_QUEUE_H

#include "server/task.h"

struct pool_load {
    size_t
        waiting[PRIORITY_COUNT]; /* includes the tasks that are queued behind another in a worker's channel */
    size_t running[PRIORITY_COUNT];
};

struct task_queue {
    struct task_list lists[PRIORITY_COUNT];
    struct pool_load load;
    size_t concurrency;
    unsigned consecutive_interactive_count;
};

void task_queue_init(struct task_queue *queue, size_t concurrency);
/* Returns the priority whose first task may start now, or PRIORITY_COUNT. */
enum priority task_queue_select_priority(const struct task_queue *queue);
/* Moves one task of `priority` from the waiting count to the running count. */
void task_queue_record_start(struct task_queue *queue, enum priority priority);
/* Returns the only priority that has waiting or running tasks, or PRIORITY_COUNT if both have. */
enum priority task_queue_get_single_priority(const struct task_queue *queue);

#endif
