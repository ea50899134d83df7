/* The thread that runs the queries that need the compiler, in order. The main thread stays free to read
 * edits, to cancel superseded queries, and to serve requests from the name index. */
#ifndef BUFD_CLIENTS_LSP_WORKER_H
#define BUFD_CLIENTS_LSP_WORKER_H

#include "clients/lsp/query.h"

struct worker {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    struct query *first, *last; /* the first may be running */
    bool is_stopping;
};

[[nodiscard]] bool worker_start(struct worker *worker);
/* Cancels the remaining queries, and waits until each has sent its response. */
void worker_stop(struct worker *worker);

/* Takes ownership of `query`. */
void worker_add(struct worker *worker, struct query *query);
/* Calls `visit` on each query that is waiting or running. */
void worker_visit(struct worker *worker, void (*visit)(struct query *query, const void *data),
                  const void *data);

#endif
