/* The runtime that MLIR's async lowering calls, with one thread for each task.
 *
 * MLIR's own runtime has a pool as large as the machine, so nested parallel loops can deadlock on a small
 * one. Nothing is freed here: each program runs in a child process of its own. */
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

/* A token, a value or a group. */
struct future {
    bool is_ready;
    struct future *first_member, *next_member; /* of a group */
    void *storage;                             /* of a value */
};

struct task {
    void *handle;
    void (*resume)(void *handle);
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t state_changed = PTHREAD_COND_INITIALIZER;

static void *allocate_zeroed(size_t size)
{
    void *bytes = calloc(1, size);
    if (!bytes)
        abort();
    return bytes;
}

static struct future *create_token(void)
{
    return allocate_zeroed(sizeof(struct future));
}

static struct future *create_value(int64_t size)
{
    struct future *value = create_token();
    value->storage = allocate_zeroed((size_t)size);
    return value;
}

static struct future *create_group([[maybe_unused]] int64_t size)
{
    struct future *group = create_token();
    group->is_ready = true;
    return group;
}

/* `member` may belong to only one group. Returns its rank. */
static int64_t add_to_group(struct future *member, struct future *group)
{
    pthread_mutex_lock(&mutex);
    int64_t rank = 0;
    struct future **link = &group->first_member;
    for (; *link; link = &(*link)->next_member)
        rank++;
    *link = member;
    pthread_mutex_unlock(&mutex);
    return rank;
}

static void *get_storage(struct future *value)
{
    return value->storage;
}

static void set_ready(struct future *future)
{
    pthread_mutex_lock(&mutex);
    future->is_ready = true;
    pthread_cond_broadcast(&state_changed);
    pthread_mutex_unlock(&mutex);
}

static void await_future(struct future *future)
{
    pthread_mutex_lock(&mutex);
    while (!future->is_ready)
        pthread_cond_wait(&state_changed, &mutex);
    for (const struct future *member = future->first_member; member; member = member->next_member)
        while (!member->is_ready)
            pthread_cond_wait(&state_changed, &mutex);
    pthread_mutex_unlock(&mutex);
}

static void await_and_resume(struct future *future, void *handle, void (*resume)(void *handle))
{
    await_future(future);
    resume(handle);
}

/* A task that fails aborts the program, so no future is ever in the error state. */
static bool is_error([[maybe_unused]] struct future *future)
{
    return false;
}

static void set_error([[maybe_unused]] struct future *future)
{
    abort();
}

static void *run_task(void *argument)
{
    const struct task *task = argument;
    task->resume(task->handle);
    return nullptr;
}

static void start_task(void *handle, void (*resume)(void *handle))
{
    struct task *task = allocate_zeroed(sizeof *task);
    *task = (struct task){handle, resume};
    pthread_t thread;
    if (pthread_create(&thread, nullptr, run_task, task) != 0)
        abort();
    pthread_detach(thread);
}

#define EXPORT_AS(suffix, function) [[gnu::alias(#function)]] typeof(function) mlirAsyncRuntime##suffix

EXPORT_AS(CreateToken, create_token);
EXPORT_AS(CreateValue, create_value);
EXPORT_AS(CreateGroup, create_group);
EXPORT_AS(AddTokenToGroup, add_to_group);
EXPORT_AS(GetValueStorage, get_storage);
EXPORT_AS(EmplaceToken, set_ready);
EXPORT_AS(EmplaceValue, set_ready);
EXPORT_AS(AwaitToken, await_future);
EXPORT_AS(AwaitValue, await_future);
EXPORT_AS(AwaitAllInGroup, await_future);
EXPORT_AS(AwaitTokenAndExecute, await_and_resume);
EXPORT_AS(AwaitValueAndExecute, await_and_resume);
EXPORT_AS(AwaitAllInGroupAndExecute, await_and_resume);
EXPORT_AS(IsTokenError, is_error);
EXPORT_AS(IsValueError, is_error);
EXPORT_AS(IsGroupError, is_error);
EXPORT_AS(SetTokenError, set_error);
EXPORT_AS(SetValueError, set_error);
EXPORT_AS(Execute, start_task);
