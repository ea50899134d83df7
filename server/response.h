/* Sends the response to an HTTP request. Each function may be called in a route's `serve`, or later while
 * the connection is suspended. If the response cannot be allocated, the connection is shut down. */
#ifndef BUFD_SERVER_RESPONSE_H
#define BUFD_SERVER_RESPONSE_H

#include "server/http_request.h"

/* Adds the common headers, and takes ownership of `response`, which may be null. */
void send_response(struct http_request *http_request, unsigned status, const char *content_type,
                   struct MHD_Response *response);

void respond_with_constant(struct http_request *http_request, const char *content_type, const void *bytes,
                           size_t size);
/* Takes ownership of `bytes`. Null data means out of memory. */
void respond_with_bytes(struct http_request *http_request, const char *content_type,
                        struct reply_bytes bytes);
/* Sends what `read` returns until it ends the stream. */
void respond_with_stream(struct http_request *http_request, const char *content_type,
                         MHD_ContentReaderCallback read, void *data);
/* Sends the result's own bytes, in the form that the client asked for. */
void respond_with_result(struct http_request *http_request, struct result *result);
void respond_with_error(struct http_request *http_request, struct http_error error);

/* Rejects a request when libmicrohttpd cannot respond, such as during the upload. Further input is discarded
 * for two seconds, so that a client that is still writing can read the response. */
void respond_by_interrupting(struct http_request *http_request, struct http_error error);

#endif
