/* Double buffering: callers append to one buffer while the writer thread writes the other. */
#include "server/log.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

constexpr size_t BUFFER_BYTES = 1 << 20;
constexpr size_t WRITER_STACK_BYTES = 256 << 10;
/* The pause after a write, which keeps a busy daemon from waking the writer for every request. */
constexpr long WRITE_INTERVAL_NS = 2 * 1000 * 1000;
constexpr long STOP_TIMEOUT_SECONDS = 1;

static char buffers[2][BUFFER_BYTES];
static pthread_t writer;
static atomic_uint_least64_t dropped_line_count;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_work = PTHREAD_COND_INITIALIZER;
/* Guarded by `mutex`. */
static unsigned pending_index;
static size_t pending_size;
static uint64_t unreported_drop_count;
static bool is_stopping;
static time_t date_seconds = -1;
static char date[32]; /* `date_seconds`, formatted */

/* Returns false if the line does not fit. The caller holds `mutex`. */
static bool PRINTF_LIKE(2, 0) append_line(const char *level, const char *format, va_list arguments)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (now.tv_sec != date_seconds)
        strftime(date, sizeof date, "%FT%T", gmtime_r(&now.tv_sec, &(struct tm){}));
    date_seconds = now.tv_sec;

    char *line = buffers[pending_index] + pending_size;
    size_t capacity = BUFFER_BYTES - pending_size;
    size_t size = snprintf(line, capacity, "%s.%03ldZ %s: ", date, now.tv_nsec / 1000000, level);
    if (size < capacity)
        size += vsnprintf(line + size, capacity - size, format, arguments);
    if (size >= capacity)
        return false;
    line[size] = '\n';
    pending_size += size + 1;
    return true;
}

static void PRINTF_LIKE(1, 2) append_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_line("warning", format, arguments);
    va_end(arguments);
}

static void PRINTF_LIKE(2, 0) append_or_drop_line(const char *level, const char *format, va_list arguments)
{
    pthread_mutex_lock(&mutex);
    if (!append_line(level, format, arguments)) {
        dropped_line_count++;
        unreported_drop_count++;
    }
    pthread_mutex_unlock(&mutex);
}

/* A write of whole lines within PIPE_BUF is atomic, so other writers to the pipe cannot split a line. */
static size_t get_chunk_size(const char *text, size_t size)
{
    const char *newline = size > PIPE_BUF ? memrchr(text, '\n', PIPE_BUF) : nullptr;
    return newline ? (size_t)(newline + 1 - text) : size;
}

static void write_lines(const char *text, size_t size)
{
    while (size) {
        ssize_t written = write(STDERR_FILENO, text, get_chunk_size(text, size));
        if (written > 0) {
            text += written;
            size -= written;
        } else if (written < 0 && errno == EAGAIN) { /* another process set O_NONBLOCK */
            poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, -1);
        } else {
            break;
        }
    }
    for (size_t i = 0; i < size; i++)
        dropped_line_count += text[i] == '\n';
}

static void *run_writer(void *)
{
    for (;;) {
        pthread_mutex_lock(&mutex);
        while (!pending_size && !is_stopping)
            pthread_cond_wait(&has_work, &mutex);
        const char *text = buffers[pending_index];
        size_t size = pending_size;
        pending_index ^= 1;
        pending_size = 0;
        if (unreported_drop_count)
            append_warning("dropped %" PRIu64 " log lines: standard error is read too slowly",
                           unreported_drop_count);
        unreported_drop_count = 0;
        bool is_last_write = is_stopping && !pending_size;
        pthread_mutex_unlock(&mutex);

        write_lines(text, size);
        if (is_last_write)
            return nullptr;
        nanosleep(&(struct timespec){.tv_nsec = WRITE_INTERVAL_NS}, nullptr);
    }
}

/* The writer blocks every signal, so its system calls are never interrupted and SIGPIPE is harmless. */
bool log_start(void)
{
    sigset_t all_signals, previous_signals;
    sigfillset(&all_signals);
    pthread_sigmask(SIG_SETMASK, &all_signals, &previous_signals);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WRITER_STACK_BYTES);
    int error = pthread_create(&writer, &attributes, run_writer, nullptr);
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &previous_signals, nullptr);
    if (error)
        fprintf(stderr, "error: cannot start the log writer thread: %s\n", strerror(error));
    return !error;
}

void log_flush(void)
{
    pthread_mutex_lock(&mutex);
    bool has_lines = pending_size;
    pthread_mutex_unlock(&mutex);
    if (has_lines)
        pthread_cond_signal(&has_work);
}

void log_stop(void)
{
    pthread_mutex_lock(&mutex);
    is_stopping = true;
    pthread_mutex_unlock(&mutex);
    pthread_cond_signal(&has_work);
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += STOP_TIMEOUT_SECONDS;
    pthread_timedjoin_np(writer, nullptr, &deadline);
}

uint64_t log_get_dropped_line_count(void)
{
    return dropped_line_count;
}

void log_info(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_or_drop_line("info", format, arguments);
    va_end(arguments);
}

bool log_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_or_drop_line("error", format, arguments);
    va_end(arguments);
    return false;
}
