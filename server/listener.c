#include "server/listener.h"

#include "server/connection.h"
#include "server/http_request.h"
#include "server/server.h"

/* The headers, and room to build the response's. It is zeroed after each request, so more is slower. */
constexpr size_t CONNECTION_MEMORY_BYTES = MAX_HEADER_BYTES + (4 << 10);
/* The library stops accepting at its limit. These are accepted past max_connections, to get a 503. */
constexpr int MAX_EXCESS_CONNECTION_COUNT = 64;

static void handle_events(uv_poll_t *events, int, int)
{
    listener_mark_dirty(events->data);
}

/* The library has no timeouts, since connections keep their own. So it asks for another run at once, when
 * it has data left, or not at all. */
static void run_library(uv_check_t *run_check)
{
    struct listener *listener = run_check->data;
    if (!uv_is_active((uv_handle_t *)&listener->dirty))
        return;
    uv_idle_stop(&listener->dirty);
    MHD_run(listener->daemon);
    connection_suspend_handshakes(listener);
    MHD_UNSIGNED_LONG_LONG delay;
    if (MHD_get_timeout(listener->daemon, &delay) == MHD_YES)
        listener_mark_dirty(listener);
}

static void handle_connection_event(void *listener, struct MHD_Connection *http, void **http_request,
                                    enum MHD_ConnectionNotificationCode event)
{
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        *http_request = http_request_create(listener, http);
        return;
    }
    if (*http_request)
        http_request_destroy(*http_request);
    /* If the library was at its limit, it accepts again only on its next run. */
    listener_mark_dirty(listener);
}

static void *begin_request(void *, const char *target, struct MHD_Connection *http)
{
    struct http_request *http_request =
        MHD_get_connection_info(http, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (http_request)
        http_request_begin(http_request, target);
    return http_request;
}

/* The library calls this with the headers, then with each piece of the body, then once with nothing. */
static enum MHD_Result continue_request(void *, struct MHD_Connection *, const char *path, const char *method,
                                        const char *version, const char *bytes, size_t *size, void **context)
{
    struct http_request *http_request = *context;
    if (!http_request)
        return MHD_NO;
    if (!http_request->method)
        http_request_receive_headers(http_request, method, path, version);
    else if (*size)
        http_request_receive_body(http_request, bytes, *size);
    else
        return http_request_serve(http_request) ? MHD_YES : MHD_NO;
    *size = 0;
    return MHD_YES;
}

static void end_request(void *, struct MHD_Connection *, void **context,
                        enum MHD_RequestTerminationCode reason)
{
    if (*context)
        http_request_end(*context, reason);
    *context = nullptr;
}

static struct MHD_Daemon *start_library(struct listener *listener, int descriptor, struct tls_identity tls)
{
    struct MHD_OptionItem tls_options[] = {
        {tls.key ? MHD_OPTION_HTTPS_MEM_KEY : MHD_OPTION_END, 0, tls.key},
        {MHD_OPTION_HTTPS_MEM_CERT, 0, tls.certificate},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"},
        {MHD_OPTION_END, 0, nullptr},
    };
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, descriptor, nullptr},
        {MHD_OPTION_CONNECTION_LIMIT,
         listener->server->settings->max_connections + MAX_EXCESS_CONNECTION_COUNT, nullptr},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_MEMORY_BYTES, nullptr},
        {MHD_OPTION_SIGPIPE_HANDLED_BY_APP, true, nullptr},
        {MHD_OPTION_ARRAY, 0, tls_options},
        {MHD_OPTION_END, 0, nullptr},
    };
    unsigned flags = MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME | (tls.key ? MHD_USE_TLS : 0);
    return MHD_start_daemon(flags, 0, nullptr, nullptr, continue_request, nullptr, MHD_OPTION_ARRAY, options,
                            MHD_OPTION_NOTIFY_CONNECTION, handle_connection_event, listener,
                            MHD_OPTION_URI_LOG_CALLBACK, begin_request, nullptr, MHD_OPTION_NOTIFY_COMPLETED,
                            end_request, nullptr, MHD_OPTION_END);
}

bool listener_start(struct listener *listener, struct server *server, int descriptor, bool is_tcp,
                    struct tls_identity tls)
{
    *listener = (struct listener){.server = server, .is_tcp = is_tcp};
    listener->daemon = start_library(listener, descriptor, tls);
    if (!listener->daemon)
        return false;
    uv_poll_init(&server->loop, &listener->events,
                 MHD_get_daemon_info(listener->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    uv_idle_init(&server->loop, &listener->dirty);
    uv_check_init(&server->loop, &listener->run_check);
    listener->events.data = listener->run_check.data = listener;
    uv_poll_start(&listener->events, UV_READABLE, handle_events);
    uv_check_start(&listener->run_check, run_library);
    listener_mark_dirty(listener);
    return true;
}

void listener_stop_accepting(struct listener *listener)
{
    MHD_quiesce_daemon(listener->daemon);
}

void listener_stop(struct listener *listener)
{
    uv_close((uv_handle_t *)&listener->events, nullptr);
    listener_stop_accepting(listener);
    MHD_stop_daemon(listener->daemon);
    uv_close((uv_handle_t *)&listener->dirty, nullptr);
    uv_close((uv_handle_t *)&listener->run_check, nullptr);
}
