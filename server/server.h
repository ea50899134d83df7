/* The daemon: one event loop, which does all I/O and owns this state, and worker processes that compile.
 *
 * A listener passes each HTTP request through validation to a route. The compile routes submit it to the
 * scheduler, which serves it from the cache or the worker pool. */
#ifndef BUFD_SERVER_SERVER_H
#define BUFD_SERVER_SERVER_H

#include "server/listener.h"
#include "server/scheduler.h"
#include "server/sockets.h"

/* The process's exit codes. */
enum server_exit { SERVER_STOPPED = 0, SERVER_MISCONFIGURED = 2, SERVER_FAILED = 3 };

constexpr size_t SERVER_SIGNAL_COUNT = 3;

struct server {
    uv_loop_t loop;
    uv_prepare_t before_waiting;
    uv_signal_t signals[SERVER_SIGNAL_COUNT];
    uv_timer_t drain_timer;

    struct settings *settings;
    const char *settings_file; /* may be null */
    json_t *settings_flags;

    struct sockets sockets;
    struct listener listeners[ENDPOINTS_MAX];
    size_t listener_count;
    struct tls_identity tls;

    LIST_HEAD(, connection) connections;
    size_t connection_count; /* excludes those over max_connections */
    size_t busy_connections;
    bool is_draining;

    struct scheduler scheduler;
    struct metrics metrics;
    time_t start_time;
    uint32_t instance_id; /* random, to tell this daemon's request ids from another's */
    uint64_t last_request_number;
};

/* Validates `settings` without opening a socket, and logs any error. Takes ownership of `settings`. */
enum server_exit server_check(struct settings *settings);
/* Serves until a signal has drained the daemon. Takes ownership of `settings`. A reload reads
 * `settings_file` and `settings_flags`. */
enum server_exit server_run(struct settings *settings, const char *settings_file, json_t *settings_flags);

#endif
