/* One compile, from the queue to a worker and back. */
#ifndef BUFD_SERVER_TASK_H
#define BUFD_SERVER_TASK_H

#include "server/channel.h"
#include "server/result.h"
#include "server/upload.h"

enum priority { PRIORITY_INTERACTIVE, PRIORITY_BATCH, PRIORITY_COUNT };

enum task_state {
    TASK_WAITING,      /* in the queue of its priority */
    TASK_ASSIGNED,     /* in a worker's channel */
    TASK_REPLIED,      /* the compiler returned */
    TASK_NO_RESOURCES, /* no memory or descriptor was available for the request */
    TASK_CRASHED,      /* its worker died while running it */
    TASK_DROPPED,      /* it was cancelled, and its worker died before starting it or was stopped */
};

struct task {
    struct upload *upload;
    struct request request; /* points into `upload` */
    enum priority priority;
    void (*finish)(struct task *task);

    enum task_state state;
    bool is_cancelled;
    struct worker *worker; /* in TASK_ASSIGNED */
    size_t sequence;       /* in that worker's channel */
    TAILQ_ENTRY(task) link;

    /* In TASK_REPLIED. */
    enum reply_outcome outcome;
    size_t rejected_bytes; /* see struct memory_share */
    struct result *result; /* for `finish` to release; null if allocation failed */
};

TAILQ_HEAD(task_list, task);

#endif
