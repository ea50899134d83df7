#include "server/connection.h"

#include "server/server.h"

#include <gnutls/gnutls.h>
#include <stdlib.h>

/* For a connection that stays open only because a request may be in transit. */
constexpr uint64_t CLOSING_TIMEOUT_MS = 1000;

/* Returns null for a plain connection. */
static gnutls_session_t get_tls_session(const struct connection *connection)
{
    const union MHD_ConnectionInfo *info =
        MHD_get_connection_info(connection->http, MHD_CONNECTION_INFO_GNUTLS_SESSION);
    return info ? info->tls_session : nullptr;
}

static void handle_timeout(uv_timer_t *timer)
{
    struct connection *connection = timer->data;
    if (!connection->callbacks->on_timeout(connection->owner))
        connection_shut_down(connection);
}

void connection_set_timer(struct connection *connection, size_t timeout_ms)
{
    uv_timer_start(&connection->timer, handle_timeout, timeout_ms, 0);
}

void connection_await_request(struct connection *connection)
{
    const struct server *server = connection->listener->server;
    bool is_closing = connection->exceeds_limit || connection->is_disconnected || server->is_draining;
    connection_set_timer(connection, is_closing ? CLOSING_TIMEOUT_MS : server->settings->idle_timeout_ms);
}

static void set_busy(struct connection *connection, bool is_busy)
{
    connection->listener->server->busy_connections += is_busy - connection->is_busy;
    connection->is_busy = is_busy;
}

void connection_begin_request(struct connection *connection, size_t timeout_ms)
{
    connection->has_request = true;
    set_busy(connection, true);
    connection_set_timer(connection, connection->exceeds_limit || connection->is_disconnected
                                         ? CLOSING_TIMEOUT_MS
                                         : timeout_ms);
}

void connection_end_request(struct connection *connection)
{
    connection->has_request = false;
    set_busy(connection, false);
    connection_await_request(connection);
}

static void mark_handshake_running(struct connection *connection)
{
    connection->handshake_state = HANDSHAKE_RUNNING;
    LIST_INSERT_HEAD(&connection->listener->running_handshakes, connection, handshake_link);
}

static void handle_socket_event(uv_poll_t *poll, int status, int events)
{
    struct connection *connection = poll->data;
    if (connection->handshake_state == HANDSHAKE_BLOCKED) {
        mark_handshake_running(connection);
        connection_resume(connection);
    }
    /* A reset arrives as an error status, without events. */
    if (status == 0 && !(events & UV_DISCONNECT)) {
        uv_poll_start(poll, UV_DISCONNECT, handle_socket_event);
        return;
    }
    uv_poll_stop(poll);
    connection->is_disconnected = true;
    connection->callbacks->on_disconnect(connection->owner);
}

/* GnuTLS describes a session only once its handshake has completed. */
static bool is_handshake_done(gnutls_session_t session)
{
    char *description = gnutls_session_get_desc(session);
    bool is_done = description;
    gnutls_free(description);
    return is_done;
}

/* libmicrohttpd 0.9.75 leaves a socket marked ready when its handshake would block, and so retries it in a
 * busy loop. Suspension removes it from the ready list until the socket really is ready. */
void connection_suspend_handshakes(struct listener *listener)
{
    while (!LIST_EMPTY(&listener->running_handshakes)) {
        struct connection *connection = LIST_FIRST(&listener->running_handshakes);
        LIST_REMOVE(connection, handshake_link);
        gnutls_session_t session = get_tls_session(connection);
        if (connection->is_disconnected || is_handshake_done(session)) {
            connection->handshake_state = HANDSHAKE_DONE;
            continue;
        }
        connection->handshake_state = HANDSHAKE_BLOCKED;
        connection->is_suspended = true;
        MHD_suspend_connection(connection->http);
        int awaited_event = gnutls_record_get_direction(session) ? UV_WRITABLE : UV_READABLE;
        uv_poll_start(&connection->poll, awaited_event | UV_DISCONNECT, handle_socket_event);
    }
}

struct connection *connection_open(struct listener *listener, struct MHD_Connection *http,
                                   const struct connection_callbacks *callbacks, void *owner)
{
    struct server *server = listener->server;
    int descriptor = MHD_get_connection_info(http, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    struct connection *connection = owner ? calloc(1, sizeof *connection) : nullptr;
    if (!connection || uv_poll_init(&server->loop, &connection->poll, descriptor) != 0) {
        free(connection);
        shutdown(descriptor, SHUT_RDWR);
        return nullptr;
    }
    connection->listener = listener;
    connection->http = http;
    connection->callbacks = callbacks;
    connection->owner = owner;
    connection->descriptor = descriptor;
    connection->exceeds_limit = server->connection_count >= server->settings->max_connections;
    server->connection_count += !connection->exceeds_limit;
    LIST_INSERT_HEAD(&server->connections, connection, link);
    if (get_tls_session(connection))
        mark_handshake_running(connection);

    uv_timer_init(&server->loop, &connection->timer);
    connection->poll.data = connection->timer.data = connection;
    connection->open_handle_count = 2;
    uv_poll_start(&connection->poll, UV_DISCONNECT, handle_socket_event);
    set_busy(connection, true);
    connection_await_request(connection);
    return connection;
}

static void release_handle(uv_handle_t *handle)
{
    struct connection *connection = handle->data;
    if (--connection->open_handle_count == 0)
        free(connection);
}

void connection_close(struct connection *connection)
{
    set_busy(connection, false);
    connection->listener->server->connection_count -= !connection->exceeds_limit;
    LIST_REMOVE(connection, link);
    if (connection->handshake_state == HANDSHAKE_RUNNING)
        LIST_REMOVE(connection, handshake_link);
    uv_close((uv_handle_t *)&connection->poll, release_handle);
    uv_close((uv_handle_t *)&connection->timer, release_handle);
}

void connection_suspend(struct connection *connection)
{
    uv_timer_stop(&connection->timer);
    connection->is_suspended = true;
    MHD_suspend_connection(connection->http);
}

void connection_resume(struct connection *connection)
{
    if (!connection->is_suspended)
        return;
    connection->is_suspended = false;
    MHD_resume_connection(connection->http);
    listener_mark_dirty(connection->listener);
}

void connection_send(struct connection *connection, const char *bytes, size_t size)
{
    gnutls_session_t session = get_tls_session(connection);
    if (session)
        gnutls_record_send(session, bytes, size);
    else
        send(connection->descriptor, bytes, size, MSG_DONTWAIT);
    shutdown(connection->descriptor, SHUT_WR);
}

void connection_shut_down(struct connection *connection)
{
    shutdown(connection->descriptor, SHUT_RDWR);
    connection->is_disconnected = true;
    listener_mark_dirty(connection->listener);
}
