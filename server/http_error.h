/* The HTTP errors that the daemon itself reports, as opposed to the compiler. */
#ifndef BUFD_SERVER_HTTP_ERROR_H
#define BUFD_SERVER_HTTP_ERROR_H

#include "core/support/str.h"
#include "server/result.h"
#include "server/settings.h"

enum http_error_kind {
    HTTP_ERROR_NONE,
    HTTP_ERROR_MALFORMED,
    HTTP_ERROR_TRUNCATED,
    HTTP_ERROR_EMPTY_BODY,
    HTTP_ERROR_MISSING_NEWLINES,
    HTTP_ERROR_UNAUTHORIZED,
    HTTP_ERROR_FOREIGN_HOST,
    HTTP_ERROR_FOREIGN_ORIGIN,
    HTTP_ERROR_NOT_FOUND,
    HTTP_ERROR_WRONG_METHOD,
    HTTP_ERROR_UPLOAD_TIMEOUT,
    HTTP_ERROR_BODY_TOO_LARGE,
    HTTP_ERROR_JOB_MEMORY,
    HTTP_ERROR_TOTAL_MEMORY, /* exceeds total_memory_mb even on an idle daemon, so a retry cannot succeed */
    HTTP_ERROR_TARGET_TOO_LONG,
    HTTP_ERROR_CONTENT_ENCODING,
    HTTP_ERROR_HEADERS_TOO_LARGE,
    HTTP_ERROR_DISCONNECTED,
    HTTP_ERROR_RESPONSE_TIMEOUT, /* only logged: the response had already started */
    HTTP_ERROR_WORKER_CRASHED,
    HTTP_ERROR_QUEUE_FULL,
    HTTP_ERROR_MEMORY_FULL,
    HTTP_ERROR_CONNECTIONS_FULL,
    HTTP_ERROR_DRAINING,
    HTTP_ERROR_DEADLINE,
    HTTP_ERROR_KIND_COUNT,
};

struct http_error {
    enum http_error_kind kind;
    const char *detail; /* may be null; borrowed */
};

constexpr size_t HTTP_ERROR_DETAIL_BYTES = 512;

/* Formats the detail into `detail`, which the result borrows. */
struct http_error http_error_format(enum http_error_kind kind, char detail[HTTP_ERROR_DETAIL_BYTES],
                                    const char *format, ...) PRINTF_LIKE(3, 4);

unsigned http_error_get_status(enum http_error_kind kind);
/* The reply's "error", and the reason in logs and metrics. */
const char *http_error_get_code(enum http_error_kind kind);

/* Creates the error reply, which names the exceeded limit and its value in `settings`. Returns null if
 * allocation fails. */
struct result *http_error_create_result(struct http_error error, const struct settings *settings,
                                        bool as_json, struct memory_budget *memory);

#endif
