/* One HTTP request and its response, from the request line to the log line.
 *
 * Calls go one way: listener -> http_request -> routes and batch -> response -> connection. The lower
 * layers read and update `struct http_request`, but call none of the functions here. */
#ifndef BUFD_SERVER_HTTP_REQUEST_H
#define BUFD_SERVER_HTTP_REQUEST_H

#include "server/headers.h"
#include "server/listener.h"
#include "server/scheduler.h"

enum http_request_phase {
    PHASE_NONE,       /* the connection is between requests */
    PHASE_UPLOADING,  /* headers or body are arriving */
    PHASE_WORKING,    /* the route is handling the request */
    PHASE_REPLYING,   /* libmicrohttpd is sending the response */
    PHASE_DISCARDING, /* rejected during the upload: further input is discarded until the connection closes */
};

/* Each connection has one of these, which is reused for each of its requests. */
struct http_request {
    enum http_request_phase phase;
    struct server *server;
    struct connection *connection;
    struct settings *settings; /* in force when the request began */
    bool began_during_drain;
    bool target_has_nul;

    const char *method; /* static; null until the headers have arrived */
    const char *path;
    const struct route *route; /* null if there is none */
    struct headers headers;
    bool responds_in_json;
    const char *document_type;         /* the media type of an explanation that is not text; otherwise null */
    struct upload *upload;             /* for a route that takes a body */
    struct decompressor *decompressor; /* while a compressed body is decompressed into `upload` */

    struct waiter waiter; /* of a compile */
    struct batch *batch;  /* of a batch */

    /* For the log. */
    char id[REQUEST_ID_LENGTH_MAX + 1];
    uint64_t started_ns;
    unsigned status;
    enum http_error_kind error;
    size_t received_bytes, sent_bytes;
};

/* Also opens the connection. Returns null, and shuts the socket down, if allocation fails. */
struct http_request *http_request_create(struct listener *listener, struct MHD_Connection *http);
void http_request_destroy(struct http_request *http_request);

/* The events of a request, in order. http_request_serve returns false to close the connection. */
void http_request_begin(struct http_request *http_request, const char *target);
void http_request_receive_headers(struct http_request *http_request, const char *method, const char *path,
                                  const char *version);
void http_request_receive_body(struct http_request *http_request, const char *bytes, size_t size);
[[nodiscard]] bool http_request_serve(struct http_request *http_request);
void http_request_end(struct http_request *http_request, enum MHD_RequestTerminationCode reason);

#endif
