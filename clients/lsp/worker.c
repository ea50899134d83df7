#include "clients/lsp/worker.h"

#include "proto/compiler.h"

static void *run_queries(void *data)
{
    struct worker *worker = data;
    for (;;) {
        pthread_mutex_lock(&worker->lock);
        while (!worker->first && !worker->is_stopping)
            pthread_cond_wait(&worker->has_work, &worker->lock);
        struct query *query = worker->first;
        pthread_mutex_unlock(&worker->lock);
        if (!query)
            return nullptr;
        query_run(query);
        pthread_mutex_lock(&worker->lock);
        worker->first = query->next;
        pthread_mutex_unlock(&worker->lock);
        query_destroy(query);
    }
}

bool worker_start(struct worker *worker)
{
    *worker = (struct worker){.lock = PTHREAD_MUTEX_INITIALIZER, .has_work = PTHREAD_COND_INITIALIZER};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, COMPILER_STACK_BYTES);
    int error = pthread_create(&worker->thread, &attributes, run_queries, worker);
    pthread_attr_destroy(&attributes);
    return !error;
}

void worker_stop(struct worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    bool was_running = !worker->is_stopping;
    worker->is_stopping = true;
    for (struct query *query = worker->first; query; query = query->next)
        query_cancel(query, RPC_CANCELLED);
    pthread_cond_signal(&worker->has_work);
    pthread_mutex_unlock(&worker->lock);
    if (was_running)
        pthread_join(worker->thread, nullptr);
}

void worker_add(struct worker *worker, struct query *query)
{
    pthread_mutex_lock(&worker->lock);
    *(worker->first ? &worker->last->next : &worker->first) = query;
    worker->last = query;
    pthread_cond_signal(&worker->has_work);
    pthread_mutex_unlock(&worker->lock);
}

void worker_visit(struct worker *worker, void (*visit)(struct query *query, const void *data),
                  const void *data)
{
    pthread_mutex_lock(&worker->lock);
    for (struct query *query = worker->first; query; query = query->next)
        visit(query, data);
    pthread_mutex_unlock(&worker->lock);
}
