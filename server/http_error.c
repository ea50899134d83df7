#include "server/http_error.h"

#include <stdarg.h>

#define LIMIT(member) .limit = #member, .limit_offset = offsetof(struct settings, member)

static const struct {
    unsigned status;
    const char *code;
    const char *message;
    const char *limit;
    size_t limit_offset;
} http_errors[HTTP_ERROR_KIND_COUNT] = {
    [HTTP_ERROR_MALFORMED] = {400, "malformed-http", .message = "the HTTP request is malformed"},
    [HTTP_ERROR_TRUNCATED] = {400, "truncated", .message = "the connection ended before the request did"},
    [HTTP_ERROR_EMPTY_BODY] = {400, "empty-body", .message = "the request body is empty"},
    [HTTP_ERROR_MISSING_NEWLINES] = {400, "missing-newlines", .message = "the request body has no newline"},
    [HTTP_ERROR_UNAUTHORIZED] = {401, "unauthorized",
                                 .message =
                                     "the token is missing or wrong; expected 'Authorization: Bearer TOKEN'"},
    [HTTP_ERROR_FOREIGN_HOST] = {403, "foreign-host",
                                 .message =
                                     "the Host header names neither loopback nor one of allowed_hosts"},
    [HTTP_ERROR_FOREIGN_ORIGIN] = {403, "foreign-origin",
                                   .message = "the Origin header must match the Host header"},
    [HTTP_ERROR_NOT_FOUND] = {404, "not-found", .message = "not found"},
    [HTTP_ERROR_WRONG_METHOD] = {405, "wrong-method", .message = "the method is not allowed for this path"},
    [HTTP_ERROR_UPLOAD_TIMEOUT] = {408, "upload-timeout", "the request took too long to arrive",
                                   LIMIT(upload_timeout_ms)},
    [HTTP_ERROR_BODY_TOO_LARGE] = {413, "body-too-large", "the request's body is too large",
                                   LIMIT(max_body_mb)},
    [HTTP_ERROR_JOB_MEMORY] = {413, "over-budget", "the compile needs too much memory", LIMIT(job_memory_mb)},
    [HTTP_ERROR_TOTAL_MEMORY] = {413, "over-total-memory",
                                 "the request alone exceeds the daemon's memory limit",
                                 LIMIT(total_memory_mb)},
    [HTTP_ERROR_TARGET_TOO_LONG] = {414, "target-too-long", .message = "the request target is too long"},
    [HTTP_ERROR_CONTENT_ENCODING] = {415, "content-encoding",
                                     .message = "the body is compressed in an unsupported format"},
    [HTTP_ERROR_HEADERS_TOO_LARGE] = {431, "headers-too-large",
                                      .message = "the request headers are too large"},
    [HTTP_ERROR_DISCONNECTED] =
        {499, "hung-up",
         .message = "the client closed its side of the connection, which cancels the compile"},
    [HTTP_ERROR_RESPONSE_TIMEOUT] = {499, "response-timeout",
                                     .message = "the client read the response too slowly"},
    [HTTP_ERROR_WORKER_CRASHED] = {500, "worker-crashed",
                                   .message = "the worker process that had this request died"},
    [HTTP_ERROR_QUEUE_FULL] = {503, "queue-full", "too many compiles are waiting", LIMIT(max_queue)},
    [HTTP_ERROR_MEMORY_FULL] = {503, "memory-full", "the daemon's memory is in use by other requests",
                                LIMIT(total_memory_mb)},
    [HTTP_ERROR_CONNECTIONS_FULL] = {503, "connections-full", "too many connections are open",
                                     LIMIT(max_connections)},
    [HTTP_ERROR_DRAINING] = {503, "draining", .message = "the daemon is shutting down"},
    [HTTP_ERROR_DEADLINE] = {504, "timed-out", "the compile took too long", LIMIT(job_deadline_ms)},
};

struct http_error http_error_format(enum http_error_kind kind, char detail[HTTP_ERROR_DETAIL_BYTES],
                                    const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, HTTP_ERROR_DETAIL_BYTES, format, arguments);
    va_end(arguments);
    return (struct http_error){kind, detail};
}

unsigned http_error_get_status(enum http_error_kind kind)
{
    return http_errors[kind].status;
}

const char *http_error_get_code(enum http_error_kind kind)
{
    return http_errors[kind].code;
}

struct result *http_error_create_result(struct http_error error, const struct settings *settings,
                                        bool as_json, struct memory_budget *memory)
{
    char message[1024];
    const char *summary = http_errors[error.kind].message;
    if (http_errors[error.kind].limit)
        snprintf(message, sizeof message, "%s (%s is %zu)", summary, http_errors[error.kind].limit,
                 settings_get_number(settings, http_errors[error.kind].limit_offset));
    else if (error.detail)
        snprintf(message, sizeof message, "%s: %s", summary, error.detail);
    else
        snprintf(message, sizeof message, "%s", summary);

    struct reply reply = {};
    reply_init_error(&reply, REPLY_FAILED, as_json, http_error_get_code(error.kind), message);
    if (!reply.body.size && !reply.messages.size) {
        reply_free(&reply);
        return nullptr;
    }
    return result_create(&reply, http_error_get_status(error.kind), memory);
}
