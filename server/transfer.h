/* The daemon's end of a channel: writes tasks into it, and reads their replies. */
#ifndef BUFD_SERVER_TRANSFER_H
#define BUFD_SERVER_TRANSFER_H

#include "server/metrics.h"
#include "server/task.h"

struct transfer {
    struct channel *channel;
    int socket;
    int request_event;
    struct task *tasks[CHANNEL_SLOT_COUNT];
    size_t first_sequence; /* of the oldest task, which the worker is running or about to */
    size_t task_count;
    bool has_replied;
    bool is_large_buffer_used; /* by the oldest task */
    struct digest fingerprint; /* of the settings that the worker has; zero at first */
    size_t pipeline_cache_bytes, op_model_cache_bytes; /* as last reported */
};

/* Whether `task` can be queued behind the tasks that `transfer` has. Only such a task can be revoked. */
bool transfer_can_prefetch(const struct transfer *transfer, const struct task *task);
/* `transfer` must be empty or able to prefetch `task`. Fails if no memory or descriptor is available. */
[[nodiscard]] bool transfer_send_task(struct transfer *transfer, struct task *task);
/* Takes the newest task back. Returns null if it is also the oldest, or the worker has started it. */
struct task *transfer_revoke_task(struct transfer *transfer);

/* The oldest task, or null, and its slot's state. */
struct task *transfer_get_first_task(const struct transfer *transfer);
enum slot_state transfer_get_first_state(const struct transfer *transfer);
/* Reads the reply of the oldest task, whose slot is SLOT_DONE, into the task. Fails if the reply is invalid.
 */
[[nodiscard]] bool transfer_read_reply(struct transfer *transfer, struct memory_budget *memory,
                                       struct metrics *metrics);
void transfer_remove_first_task(struct transfer *transfer);

#endif
