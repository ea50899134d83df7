/* One client's socket: timeouts, disconnect detection and suspension. It knows nothing of HTTP requests, and
 * reports events through callbacks, which run only from the event loop.
 *
 * libmicrohttpd's timeouts restart with every byte, so each connection has its own timer. The library detects
 * no disconnect while a connection is suspended, and misses one that arrives with a partial body, so the
 * socket is polled too. */
#ifndef BUFD_SERVER_CONNECTION_H
#define BUFD_SERVER_CONNECTION_H

#include "server/listener.h"

struct connection_callbacks {
    /* Returns false to have the connection shut down. */
    bool (*on_timeout)(void *owner);
    void (*on_disconnect)(void *owner);
};

struct connection {
    struct listener *listener;
    struct MHD_Connection *http;
    const struct connection_callbacks *callbacks;
    void *owner;
    LIST_ENTRY(connection) link;
    LIST_ENTRY(connection) handshake_link;

    int descriptor;
    uv_poll_t poll;
    uv_timer_t timer;
    unsigned open_handle_count;

    enum { HANDSHAKE_DONE, HANDSHAKE_RUNNING, HANDSHAKE_BLOCKED } handshake_state;
    bool exceeds_limit; /* of max_connections */
    bool is_busy;       /* new, or in a request: a drain waits for it */
    bool has_request;
    bool is_suspended;
    bool is_disconnected;
};

/* Returns null, and shuts the socket down, if out of memory; a null `owner` counts as that. */
struct connection *connection_open(struct listener *listener, struct MHD_Connection *http,
                                   const struct connection_callbacks *callbacks, void *owner);
void connection_close(struct connection *connection);

void connection_begin_request(struct connection *connection, size_t timeout_ms);
void connection_end_request(struct connection *connection);
void connection_set_timer(struct connection *connection, size_t timeout_ms);
/* Sets the timer for a connection without a request. */
void connection_await_request(struct connection *connection);

/* No timer runs while suspended: the job has its own deadline. Call only from a libmicrohttpd callback. */
void connection_suspend(struct connection *connection);
/* Does nothing unless suspended. */
void connection_resume(struct connection *connection);
/* Call after each MHD_run. Suspends every connection whose TLS handshake is waiting for the client. */
void connection_suspend_handshakes(struct listener *listener);

/* Sends a short response directly, before libmicrohttpd has started one, and shuts down writing. */
void connection_send(struct connection *connection, const char *bytes, size_t size);
/* Shuts the socket down. That reports a disconnect, and libmicrohttpd then closes the connection. */
void connection_shut_down(struct connection *connection);

#endif
