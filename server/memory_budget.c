#include "server/memory_budget.h"

#include "server/shared_memory.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/param.h>

/* The kernel takes some tenths of a second to free 1 GiB of pages. */
constexpr size_t UNMAP_STEP_BYTES = 16 << 20;

struct mapped_file {
    uv_work_t work;
    void *mapping;
    size_t size;
    int descriptor;
};

bool memory_budget_open(struct memory_budget *budget, uv_loop_t *loop)
{
    *budget = (struct memory_budget){.loop = loop, .descriptor = shared_memory_create(sizeof *budget->pool)};
    budget->pool = shared_memory_map(budget->descriptor, sizeof *budget->pool, PROT_READ | PROT_WRITE);
    return budget->pool;
}

void memory_budget_close(struct memory_budget *budget)
{
    shared_memory_unmap(budget->pool, sizeof *budget->pool);
    close_descriptor(&budget->descriptor);
}

void memory_budget_set_limit(struct memory_budget *budget, size_t limit)
{
    budget->pool->limit = budget->limit = limit;
}

bool memory_budget_reserve(struct memory_budget *budget, size_t bytes)
{
    if (!memory_share_reserve(&(struct memory_share){.pool = budget->pool}, bytes))
        return false;
    budget->daemon_bytes += bytes;
    return true;
}

void memory_budget_charge(struct memory_budget *budget, size_t bytes)
{
    budget->pool->used += bytes;
    budget->daemon_bytes += bytes;
}

void memory_budget_release(struct memory_budget *budget, size_t bytes)
{
    assert(bytes <= budget->daemon_bytes);
    budget->pool->used -= bytes;
    budget->daemon_bytes -= bytes;
}

void memory_budget_reset_jobs(struct memory_budget *budget)
{
    budget->pool->used = budget->daemon_bytes;
    budget->pool->limit = budget->limit;
}

static void unmap_file(uv_work_t *work)
{
    struct mapped_file *file = (struct mapped_file *)work;
    /* Each call holds the lock of the address space, which the event loop needs too. */
    for (size_t offset = 0; offset < file->size; offset += UNMAP_STEP_BYTES)
        shared_memory_unmap((char *)file->mapping + offset, MIN(UNMAP_STEP_BYTES, file->size - offset));
    close_descriptor(&file->descriptor);
}

static void free_mapped_file(uv_work_t *work, int)
{
    free(work);
}

void memory_budget_unmap_file(struct memory_budget *budget, void *mapping, size_t size, int descriptor)
{
    struct mapped_file file = {.mapping = mapping, .size = size, .descriptor = descriptor};
    struct mapped_file *deferred = size > UNMAP_STEP_BYTES ? malloc(sizeof *deferred) : nullptr;
    if (!deferred) {
        unmap_file(&file.work);
        return;
    }
    *deferred = file;
    uv_queue_work(budget->loop, &deferred->work, unmap_file, free_mapped_file);
}
