#include "server/task_queue.h"

#include <assert.h>

constexpr int MAX_CONSECUTIVE_INTERACTIVE_COUNT = 8;

void task_queue_init(struct task_queue *queue, size_t concurrency)
{
    *queue = (struct task_queue){.concurrency = concurrency};
    for (enum priority priority = 0; priority < PRIORITY_COUNT; priority++)
        TAILQ_INIT(&queue->lists[priority]);
}

enum priority task_queue_select_priority(const struct task_queue *queue)
{
    const struct pool_load *load = &queue->load;
    size_t running = load->running[PRIORITY_INTERACTIVE] + load->running[PRIORITY_BATCH];
    bool interactive =
        load->waiting[PRIORITY_INTERACTIVE] && load->running[PRIORITY_INTERACTIVE] < queue->concurrency;
    bool batch = load->waiting[PRIORITY_BATCH] && running < queue->concurrency;
    if (batch && (!interactive || queue->consecutive_interactive_count >= MAX_CONSECUTIVE_INTERACTIVE_COUNT))
        return PRIORITY_BATCH;
    return interactive ? PRIORITY_INTERACTIVE : PRIORITY_COUNT;
}

void task_queue_record_start(struct task_queue *queue, enum priority priority)
{
    assert(queue->load.waiting[priority] > 0);
    queue->load.waiting[priority]--;
    queue->load.running[priority]++;
    bool has_deferred_batch = priority == PRIORITY_INTERACTIVE && queue->load.waiting[PRIORITY_BATCH];
    queue->consecutive_interactive_count = has_deferred_batch ? queue->consecutive_interactive_count + 1 : 0;
}

enum priority task_queue_get_single_priority(const struct task_queue *queue)
{
    const struct pool_load *load = &queue->load;
    if (!load->waiting[PRIORITY_BATCH] && !load->running[PRIORITY_BATCH])
        return PRIORITY_INTERACTIVE;
    return load->waiting[PRIORITY_INTERACTIVE] || load->running[PRIORITY_INTERACTIVE] ? PRIORITY_COUNT
                                                                                      : PRIORITY_BATCH;
}
