/* Request validation. Each function returns HTTP_ERROR_NONE if the request may proceed. The detail of a
 * returned error may point into `detail`. */
#ifndef BUFD_SERVER_VALIDATION_H
#define BUFD_SERVER_VALIDATION_H

#include "server/headers.h"
#include "server/http_error.h"

/* Rejects a request target that libmicrohttpd has no room to parse. */
[[nodiscard]] struct http_error validate_target(const char *target, char detail[HTTP_ERROR_DETAIL_BYTES]);
/* Rejects oversized or malformed headers, and framing that a proxy could interpret differently. */
[[nodiscard]] struct http_error validate_headers(const struct headers *headers, bool is_http_1_0,
                                                 char detail[HTTP_ERROR_DETAIL_BYTES]);
/* Rejects a body that can never be accepted. */
[[nodiscard]] struct http_error validate_body_size(size_t body_size, const struct settings *settings);
/* Rejects cross-origin requests and DNS rebinding. */
[[nodiscard]] struct http_error validate_origin(const struct headers *headers,
                                                const struct settings *settings, bool is_tcp,
                                                char detail[HTTP_ERROR_DETAIL_BYTES]);
[[nodiscard]] struct http_error validate_token(const struct headers *headers,
                                               const struct settings *settings);

/* These two reject a body that the client has probably lost or truncated, though it would compile. `body`
 * ends in an uncounted NUL. */
[[nodiscard]] struct http_error validate_nonempty_body(struct str body);
[[nodiscard]] struct http_error validate_module_text(struct str body, char detail[HTTP_ERROR_DETAIL_BYTES]);

#endif
