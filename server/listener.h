/* libmicrohttpd on one listening socket, driven by the libuv loop.
 *
 * The loop watches the library's epoll descriptor. Whatever gives the library work only marks the listener
 * dirty, and the library runs once at the end of the loop iteration, never from inside another callback. */
#ifndef BUFD_SERVER_LISTENER_H
#define BUFD_SERVER_LISTENER_H

#include <microhttpd.h>
#include <sys/queue.h>
#include <uv.h>

struct listener {
    struct server *server;
    struct MHD_Daemon *daemon;
    bool is_tcp;
    uv_poll_t events;
    uv_idle_t dirty; /* active while dirty, which keeps the loop from blocking */
    uv_check_t run_check;
    LIST_HEAD(, connection) running_handshakes; /* see connection_suspend_handshakes */
};

/* PEM text, or both null. */
struct tls_identity {
    char *certificate;
    char *key;
};

/* The descriptor stays the caller's. */
[[nodiscard]] bool listener_start(struct listener *listener, struct server *server, int descriptor,
                                  bool is_tcp, struct tls_identity tls);

static inline void listener_prevent_blocking(uv_idle_t *)
{
}

/* Schedules a run of libmicrohttpd. It only sets state, so the layers below the listener may call it. */
static inline void listener_mark_dirty(struct listener *listener)
{
    uv_idle_start(&listener->dirty, listener_prevent_blocking);
}

void listener_stop_accepting(struct listener *listener);
/* Closes every connection. None may be suspended, or the library aborts. */
void listener_stop(struct listener *listener);

#endif
