#include "server/worker.h"

#include "server/log.h"
#include "server/shared_memory.h"

#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

constexpr unsigned CANCELLATION_GRACE_MS = 2000;
constexpr unsigned FIRST_BACKOFF_MS = 25;
constexpr unsigned MAX_BACKOFF_MS = 3200;
constexpr unsigned STABLE_UPTIME_MS = 10000; /* after which a crash does not count as consecutive */

static void spawn_process(uv_timer_t *timer);

static void release_channel(struct worker *worker)
{
    shared_memory_unmap(worker->transfer.channel, sizeof(struct channel));
    close_descriptor(&worker->transfer.socket);
    close_descriptor(&worker->transfer.request_event);
    close_descriptor(&worker->reply_event);
    worker->transfer = (struct transfer){.socket = -1, .request_event = -1};
}

static unsigned get_backoff_ms(const struct worker *worker)
{
    unsigned delay = 0;
    for (unsigned i = 1; i < worker->crash_count && delay < MAX_BACKOFF_MS; i++)
        delay = delay ? 2 * delay : FIRST_BACKOFF_MS;
    return delay;
}

static void schedule_restart(struct worker *worker)
{
    release_channel(worker);
    worker->state = WORKER_ABSENT;
    if (!worker->is_stopping)
        uv_timer_start(&worker->timer, spawn_process, get_backoff_ms(worker), 0);
}

static void handle_process_closed(uv_handle_t *process)
{
    schedule_restart(process->data);
}

static void record_death(struct worker *worker, const struct task *task, int64_t exit_status,
                         int signal_number)
{
    bool was_healthy =
        worker->transfer.has_replied || uv_now(worker->group->loop) - worker->start_ms >= STABLE_UPTIME_MS;
    if (was_healthy || worker->has_missed_cancellation)
        worker->crash_count = 0;
    worker->crash_count++;
    enum worker_death cause = worker->has_missed_cancellation ? WORKER_UNRESPONSIVE : WORKER_CRASHED;
    worker->group->metrics->worker_deaths[cause]++;
    const char *signal_name = sigabbrev_np(signal_number);
    log_error("worker died pid=%d cause=%s signal=%s%s exit_status=%d request=%s restart_ms=%u",
              worker->process.pid, worker_death_names[cause], signal_name ? "SIG" : "-",
              signal_name ? signal_name : "", (int)exit_status, task ? task->upload->request_id : "-",
              get_backoff_ms(worker));
}

static void handle_exit(uv_process_t *process, int64_t exit_status, int signal_number)
{
    struct worker *worker = process->data;
    worker->state = WORKER_TERMINATING;
    /* An error here lasts only until the pool is next idle: see memory_budget_reset_jobs. */
    struct memory_pool *pool = worker->group->memory->pool;
    size_t held_bytes = worker->transfer.channel->job_memory.reserved_bytes;
    if (held_bytes <= pool->used - worker->group->memory->daemon_bytes)
        pool->used -= held_bytes;

    const struct task *task = worker->group->on_exit(worker);
    if (!worker->is_stopping) {
        record_death(worker, task, exit_status, signal_number);
        uv_timer_stop(&worker->timer);
    }
    uv_close((uv_handle_t *)&worker->reply_poll, nullptr);
    uv_close((uv_handle_t *)process, handle_process_closed);
    worker->group->on_event(worker);
}

static void handle_reply_event(uv_poll_t *poll, int, int)
{
    struct worker *worker = poll->data;
    eventfd_read(worker->reply_event, &(eventfd_t){});
    worker->transfer.channel->is_reply_signalled = false;
    if (worker->state == WORKER_STARTING)
        worker->state = WORKER_READY;
    worker->group->on_event(worker);
}

/* Fills `descriptors`, by the worker's numbers. The caller closes those of the channel and the socket. */
static bool create_channel(struct worker *worker, int descriptors[WORKER_FD_END])
{
    struct transfer *transfer = &worker->transfer;
    int sockets[2] = {-1, -1};
    socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets);
    transfer->socket = sockets[0];
    descriptors[WORKER_SOCKET_FD] = sockets[1];
    descriptors[WORKER_CHANNEL_FD] = shared_memory_create(sizeof(struct channel));
    descriptors[WORKER_MEMORY_POOL_FD] = worker->group->memory->descriptor;
    descriptors[WORKER_REQUEST_EVENT_FD] = transfer->request_event = eventfd(0, EFD_CLOEXEC);
    descriptors[WORKER_REPLY_EVENT_FD] = worker->reply_event = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    transfer->channel =
        shared_memory_map(descriptors[WORKER_CHANNEL_FD], sizeof(struct channel), PROT_READ | PROT_WRITE);
    if (!transfer->channel || transfer->socket < 0 || transfer->request_event < 0 || worker->reply_event < 0)
        return false;
    transfer->channel->daemon_pid = getpid();
    transfer->channel->max_nesting = worker->group->max_nesting;
    return true;
}

/* /proc/self/exe is this very program, even after an upgrade has replaced its file. */
static int execute_program(struct worker *worker, const int descriptors[WORKER_FD_END])
{
    uv_stdio_container_t stdio[WORKER_FD_END] = {[STDERR_FILENO] = {UV_INHERIT_FD, {.fd = STDERR_FILENO}}};
    for (int i = WORKER_CHANNEL_FD; i < WORKER_FD_END; i++)
        stdio[i] = (uv_stdio_container_t){UV_INHERIT_FD, {.fd = descriptors[i]}};
    const uv_process_options_t options = {
        .exit_cb = handle_exit,
        .file = "/proc/self/exe",
        .args = (char *[]){WORKER_PROGRAM_NAME, nullptr},
        .stdio_count = WORKER_FD_END,
        .stdio = stdio,
    };
    return uv_spawn(worker->group->loop, &worker->process, &options);
}

static void spawn_process(uv_timer_t *timer)
{
    struct worker *worker = timer->data;
    int descriptors[WORKER_FD_END];
    bool has_channel = create_channel(worker, descriptors);
    int error = has_channel ? execute_program(worker, descriptors) : uv_translate_sys_error(errno);
    close_descriptor(&descriptors[WORKER_CHANNEL_FD]);
    close_descriptor(&descriptors[WORKER_SOCKET_FD]);
    worker->process.data = worker->reply_poll.data = worker;
    worker->start_ms = uv_now(worker->group->loop);
    worker->has_missed_cancellation = false;
    worker->state = error ? WORKER_TERMINATING : WORKER_STARTING;
    if (!error) {
        uv_poll_init(worker->group->loop, &worker->reply_poll, worker->reply_event);
        uv_poll_start(&worker->reply_poll, UV_READABLE, handle_reply_event);
        return;
    }
    log_error("cannot start a worker: %s", uv_strerror(error));
    worker->crash_count++;
    if (has_channel)
        uv_close((uv_handle_t *)&worker->process, handle_process_closed);
    else
        schedule_restart(worker);
}

void worker_start(struct worker *worker, struct worker_group *group)
{
    *worker = (struct worker){.group = group};
    uv_timer_init(group->loop, &worker->timer);
    worker->timer.data = worker;
    spawn_process(&worker->timer);
}

static bool is_alive(const struct worker *worker)
{
    return worker->state == WORKER_STARTING || worker->state == WORKER_READY;
}

void worker_kill(struct worker *worker)
{
    if (!is_alive(worker))
        return;
    worker->state = WORKER_TERMINATING;
    uv_process_kill(&worker->process, SIGKILL);
}

void worker_stop(struct worker *worker)
{
    worker->is_stopping = true;
    worker_kill(worker);
    uv_close((uv_handle_t *)&worker->timer, nullptr);
}

static void kill_unresponsive(uv_timer_t *timer)
{
    struct worker *worker = timer->data;
    if (transfer_get_first_state(&worker->transfer) == SLOT_DONE)
        return;
    worker->has_missed_cancellation = true;
    worker_kill(worker);
}

void worker_update_kill_timer(struct worker *worker)
{
    const struct task *task = transfer_get_first_task(&worker->transfer);
    if (worker->state != WORKER_READY)
        return;
    if (task && task->is_cancelled)
        uv_timer_start(&worker->timer, kill_unresponsive, CANCELLATION_GRACE_MS, 0);
    else
        uv_timer_stop(&worker->timer);
}

double worker_get_cpu_seconds(const struct worker *worker)
{
    clockid_t clock;
    struct timespec used;
    if (!uv_is_active((const uv_handle_t *)&worker->process) ||
        clock_getcpuclockid(worker->process.pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return 0;
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

size_t worker_get_resident_bytes(const struct worker *worker)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/statm", worker->process.pid);
    FILE *file = is_alive(worker) ? fopen(path, "re") : nullptr;
    if (!file)
        return 0;
    char line[256];
    char *cursor = fgets(line, sizeof line, file);
    fclose(file);
    enum { TOTAL, RESIDENT, SHARED, FIELD_COUNT };
    size_t page_counts[FIELD_COUNT] = {};
    for (size_t i = 0; cursor && i < FIELD_COUNT; i++)
        page_counts[i] = strtoul(cursor, &cursor, 10);
    return (page_counts[RESIDENT] - page_counts[SHARED]) * getpagesize();
}
