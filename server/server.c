/* The daemon's lifecycle: start, reload, drain and stop. */
#include "server/server.h"

#include "server/connection.h"
#include "server/log.h"
#include "server/text_file.h"

#include <signal.h>
#include <stdlib.h>
#include <systemd/sd-daemon.h>

/* The time to send error responses after the drain timeout. */
constexpr uint64_t FINAL_RESPONSE_TIMEOUT_MS = 200;

static bool check_token_requirement(const struct server *server, const struct settings *settings)
{
    return settings->token_file || !sockets_are_exposed(&server->sockets) ||
           log_error("listening beyond loopback needs a token: give token_file");
}

static void reload_settings(uv_signal_t *signal, int)
{
    struct server *server = signal->data;
    struct settings *reloaded =
        settings_load(server->settings_file, server->settings_flags, server->settings);
    if (!reloaded || !check_token_requirement(server, reloaded)) {
        if (reloaded)
            settings_release(reloaded);
        server->metrics.failed_reloads++;
        log_error("reload failed; the old settings stay");
        return;
    }
    settings_release(server->settings);
    server->settings = reloaded;
    scheduler_apply_settings(&server->scheduler, reloaded);
    server->metrics.reloads++;
    log_info("settings reloaded");
}

static void shut_down_connections(uv_timer_t *drain_timer)
{
    struct server *server = drain_timer->data;
    for (struct connection *connection = LIST_FIRST(&server->connections); connection;
         connection = LIST_NEXT(connection, link))
        connection_shut_down(connection);
}

static void abort_drain(uv_timer_t *drain_timer)
{
    struct server *server = drain_timer->data;
    log_info("giving up on %zu unfinished requests", server->busy_connections);
    scheduler_cancel_all(&server->scheduler, HTTP_ERROR_DRAINING);
    uv_timer_start(drain_timer, shut_down_connections, FINAL_RESPONSE_TIMEOUT_MS, 0);
}

/* A second signal ends the wait. */
static void start_drain(uv_signal_t *signal, int)
{
    struct server *server = signal->data;
    if (server->is_draining) {
        abort_drain(&server->drain_timer);
        return;
    }
    server->is_draining = true;
    sd_notify(false, "STOPPING=1");
    for (size_t i = 0; i < server->listener_count; i++)
        listener_stop_accepting(&server->listeners[i]);
    sockets_close(&server->sockets);
    for (struct connection *connection = LIST_FIRST(&server->connections); connection;
         connection = LIST_NEXT(connection, link))
        if (connection->is_busy && !connection->has_request)
            connection_await_request(connection);
    uv_timer_start(&server->drain_timer, abort_drain, server->settings->drain_timeout_ms, 0);
    log_info("draining");
}

static void stop_when_drained(uv_prepare_t *before_waiting)
{
    struct server *server = before_waiting->data;
    log_flush();
    if (server->is_draining && !server->busy_connections)
        uv_stop(&server->loop);
}

static void start_handles(struct server *server)
{
    static const int numbers[SERVER_SIGNAL_COUNT] = {SIGHUP, SIGTERM, SIGINT};
    for (size_t i = 0; i < SERVER_SIGNAL_COUNT; i++) {
        uv_signal_init(&server->loop, &server->signals[i]);
        server->signals[i].data = server;
        uv_signal_start(&server->signals[i], numbers[i] == SIGHUP ? reload_settings : start_drain,
                        numbers[i]);
    }
    uv_timer_init(&server->loop, &server->drain_timer);
    uv_prepare_init(&server->loop, &server->before_waiting);
    server->drain_timer.data = server->before_waiting.data = server;
    uv_prepare_start(&server->before_waiting, stop_when_drained);
}

static void close_handles(struct server *server)
{
    for (size_t i = 0; i < SERVER_SIGNAL_COUNT; i++)
        uv_close((uv_handle_t *)&server->signals[i], nullptr);
    uv_close((uv_handle_t *)&server->drain_timer, nullptr);
    uv_close((uv_handle_t *)&server->before_waiting, nullptr);
}

static bool start_listeners(struct server *server)
{
    for (; server->listener_count < server->sockets.count; server->listener_count++) {
        const struct endpoint *endpoint = &server->sockets.endpoints[server->listener_count];
        bool is_tcp = endpoint_is_tcp(endpoint);
        struct tls_identity tls = is_tcp ? server->tls : (struct tls_identity){};
        char buffer[ENDPOINT_NAME_MAX];
        const char *name = endpoint_get_name(endpoint, buffer);
        if (!listener_start(&server->listeners[server->listener_count], server, endpoint->descriptor, is_tcp,
                            tls))
            return log_error("cannot serve on %s%s", name,
                             tls.key ? ": check that tls_certificate and tls_key are PEM and match" : "");
        log_info("listening on %s%s", !is_tcp ? "unix:" : tls.key ? "https://" : "http://", name);
    }
    return true;
}

static bool run_event_loop(struct server *server)
{
    if (uv_loop_init(&server->loop) != 0)
        return log_error("cannot create the event loop");
    /* The scheduler runs the loop as it starts and stops, so the other handles exist only in between. */
    bool started = scheduler_start(&server->scheduler, &server->loop, server->settings, &server->metrics) ||
                   log_error("cannot start the workers");
    start_handles(server);
    started = started && sockets_open(&server->sockets) && start_listeners(server);
    if (started) {
        log_info("bufd " BUFD_VERSION " is ready, with %zu workers", server->settings->workers);
        sd_notify(false, "READY=1");
        uv_run(&server->loop, UV_RUN_DEFAULT);
        log_info("stopped");
    }
    for (size_t i = 0; i < server->listener_count; i++)
        listener_stop(&server->listeners[i]);
    close_handles(server);
    scheduler_stop(&server->scheduler);
    return (uv_loop_close(&server->loop) == 0 || log_error("the event loop did not close")) && started;
}

static bool read_tls_identity(struct server *server)
{
    if (!server->settings->tls_key)
        return true;
    server->tls.certificate = text_file_read(server->settings->tls_certificate);
    server->tls.key = text_file_read(server->settings->tls_key);
    return server->tls.certificate && server->tls.key;
}

static void release_resources(struct server *server)
{
    sockets_close(&server->sockets);
    free(server->tls.certificate);
    free(server->tls.key);
    settings_release(server->settings);
}

/* Settings that name no address may be meant for systemd's sockets, which a check does not see. */
enum server_exit server_check(struct settings *settings)
{
    struct server server = {.settings = settings};
    bool names_address = settings->socket || json_array_size(settings->listen);
    bool is_valid = (!names_address || sockets_resolve(&server.sockets, settings)) &&
                    check_token_requirement(&server, settings) && read_tls_identity(&server);
    release_resources(&server);
    return is_valid ? SERVER_STOPPED : SERVER_MISCONFIGURED;
}

enum server_exit server_run(struct settings *settings, const char *settings_file, json_t *settings_flags)
{
    static struct server server;
    server.settings = settings;
    server.settings_file = settings_file;
    server.settings_flags = settings_flags;
    server.start_time = time(nullptr);
    uv_random(nullptr, nullptr, &server.instance_id, sizeof server.instance_id, 0, nullptr);

    enum server_exit status = SERVER_MISCONFIGURED;
    if (sockets_resolve(&server.sockets, settings) && check_token_requirement(&server, settings) &&
        read_tls_identity(&server))
        status = run_event_loop(&server) ? SERVER_STOPPED : SERVER_FAILED;
    release_resources(&server);
    return status;
}
