#include "server/http_request.h"

#include "proto/unknown_name.h"
#include "server/batch.h"
#include "server/connection.h"
#include "server/decompressor.h"
#include "server/log.h"
#include "server/response.h"
#include "server/routes.h"
#include "server/server.h"
#include "server/validation.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

/* After a disconnect, for libmicrohttpd to read the input that preceded it. */
constexpr uint64_t DISCONNECT_TIMEOUT_MS = 250;

static_assert((size_t)HTTP_ERROR_DETAIL_BYTES >= (size_t)UNKNOWN_NAME_MESSAGE_MAX,
              "route_suggest writes a detail");

static void release_upload(struct http_request *http_request)
{
    if (http_request->upload)
        upload_release(http_request->upload);
    http_request->upload = nullptr;
    decompressor_destroy(http_request->decompressor);
    http_request->decompressor = nullptr;
}

static void interrupt_request(struct http_request *http_request, struct http_error error)
{
    release_upload(http_request);
    respond_by_interrupting(http_request, error);
}

void http_request_begin(struct http_request *http_request, const char *target)
{
    struct server *server = http_request->server;
    http_request->phase = PHASE_UPLOADING;
    http_request->settings = settings_retain(server->settings);
    http_request->began_during_drain = server->is_draining && !http_request->connection->is_busy;
    http_request->target_has_nul = strstr(target, "%00");
    http_request->started_ns = uv_hrtime();
    snprintf(http_request->id, sizeof http_request->id, "%08" PRIx32 "-%" PRIu64, server->instance_id,
             ++server->last_request_number);
    connection_begin_request(http_request->connection, http_request->settings->upload_timeout_ms);

    char detail[HTTP_ERROR_DETAIL_BYTES];
    struct http_error error = validate_target(target, detail);
    if (error.kind)
        interrupt_request(http_request, error);
}

/* A proxy's id is kept, so that both logs can be joined, provided that it is safe to print. */
static void adopt_request_id(struct http_request *http_request)
{
    static const char safe_characters[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.:";
    struct str id = http_request->headers.values[HEADER_REQUEST_ID];
    if (id.length && id.length <= REQUEST_ID_LENGTH_MAX && strspn(id.data, safe_characters) == id.length)
        snprintf(http_request->id, sizeof http_request->id, "%.*s", STR_ARG(id));
}

static const char *get_method_name(const char *method)
{
    static const char *const names[] = {"POST", "GET", "HEAD", "PUT", "DELETE", "OPTIONS"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(method, names[i]) == 0)
            return names[i];
    return "other";
}

/* Returns the path of `target`. The authority of an absolute-form target replaces Host (RFC 9112, 3.2.2). */
static const char *resolve_target(const char *target, struct headers *headers)
{
    if (strncasecmp(target, "http://", strlen("http://")) != 0 &&
        strncasecmp(target, "https://", strlen("https://")) != 0)
        return target;
    const char *authority = strchr(target, '/') + strlen("//");
    const char *path = strchrnul(authority, '/');
    headers->values[HEADER_HOST] = (struct str){authority, path - authority};
    return *path ? path : "/";
}

static struct http_error check_access(const struct http_request *http_request,
                                      char detail[HTTP_ERROR_DETAIL_BYTES])
{
    const struct headers *headers = &http_request->headers;
    enum route_access access = http_request->route ? http_request->route->access : ACCESS_PUBLIC;
    struct http_error error =
        validate_body_size(header_get_number(headers, HEADER_CONTENT_LENGTH), http_request->settings);
    if (!error.kind && access != ACCESS_PROBE)
        error = validate_origin(headers, http_request->settings, http_request->connection->listener->is_tcp,
                                detail);
    if (!error.kind && access == ACCESS_TOKEN)
        error = validate_token(headers, http_request->settings);
    return error;
}

static struct http_error check_request(const struct http_request *http_request, const char *version,
                                       char detail[HTTP_ERROR_DETAIL_BYTES])
{
    const struct route *route = http_request->route;
    struct http_error error =
        validate_headers(&http_request->headers, strcmp(version, MHD_HTTP_VERSION_1_0) == 0, detail);
    if (!error.kind)
        error = check_access(http_request, detail);
    if (error.kind)
        return error;
    if (http_request->target_has_nul)
        return (struct http_error){HTTP_ERROR_MALFORMED, "the path or query contains a NUL (%00)"};
    if (http_request->connection->exceeds_limit)
        return (struct http_error){.kind = HTTP_ERROR_CONNECTIONS_FULL};
    if (!route)
        return (struct http_error){HTTP_ERROR_NOT_FOUND, route_suggest(http_request->path, detail)};
    if (!strstr(route_get_methods(route), http_request->method))
        return http_error_format(HTTP_ERROR_WRONG_METHOD, detail, "got %s; expected %s", http_request->method,
                                 route_get_methods(route));
    if (route->takes_body && http_request->began_during_drain)
        return (struct http_error){.kind = HTTP_ERROR_DRAINING};
    return error;
}

struct query_reader {
    struct upload *upload;
    struct http_error error;
    char *detail;
};

static enum MHD_Result read_option(void *data, enum MHD_ValueKind, const char *name, const char *value)
{
    struct query_reader *reader = data;
    value = value ? value : "";
    constexpr int MAX_QUERY_OPTION_COUNT = UPLOAD_OPTIONS_MAX - 3; /* a route may add the others */
    if (reader->upload->option_count == MAX_QUERY_OPTION_COUNT)
        reader->error =
            http_error_format(HTTP_ERROR_MALFORMED, reader->detail,
                              "the query has too many options; expected at most %d", MAX_QUERY_OPTION_COUNT);
    else if (!upload_add_option(reader->upload, name, value))
        reader->error.kind = HTTP_ERROR_MEMORY_FULL;
    return reader->error.kind ? MHD_NO : MHD_YES;
}

/* A compressed body has two uploads: one for the bytes received, and then one with a `decompressor`. */
static struct http_error start_upload(struct http_request *http_request, char detail[HTTP_ERROR_DETAIL_BYTES])
{
    bool is_compressed = http_request->headers.content_coding && !http_request->decompressor;
    size_t expected_size =
        http_request->headers.counts[HEADER_TRANSFER_ENCODING] || http_request->decompressor
            ? mebibytes_to_bytes(http_request->settings->max_body_mb)
            : header_get_number(&http_request->headers, HEADER_CONTENT_LENGTH);
    http_request->upload =
        upload_create(http_request->settings, &http_request->server->scheduler.memory, expected_size);
    if (!http_request->upload)
        return (struct http_error){.kind = HTTP_ERROR_MEMORY_FULL};
    memcpy(http_request->upload->request_id, http_request->id, sizeof http_request->id);
    http_request->upload->is_hashed =
        http_request->route->hashes_body && !is_compressed && !http_request->headers.bypasses_cache;
    struct query_reader reader = {.upload = http_request->upload, .detail = detail};
    MHD_get_connection_values(http_request->connection->http, MHD_GET_ARGUMENT_KIND, read_option, &reader);
    return reader.error;
}

/* A response queued before the body makes libmicrohttpd close the connection without reading further, so a
 * client that is still writing would get a broken pipe instead of the response. Invalid headers may hide a
 * body, and oversized ones leave the library no memory for a response. */
static bool needs_raw_response(const struct headers *headers, enum http_error_kind kind)
{
    if (kind == HTTP_ERROR_MALFORMED || kind == HTTP_ERROR_HEADERS_TOO_LARGE)
        return true;
    bool has_body =
        headers->counts[HEADER_TRANSFER_ENCODING] || header_get_number(headers, HEADER_CONTENT_LENGTH);
    return has_body && !header_is(headers, HEADER_EXPECT, "100-continue");
}

void http_request_receive_headers(struct http_request *http_request, const char *method, const char *path,
                                  const char *version)
{
    http_request->method = get_method_name(method);
    if (http_request->phase != PHASE_UPLOADING)
        return;
    headers_read(&http_request->headers, http_request->connection->http);
    http_request->path = resolve_target(path, &http_request->headers);
    const struct route *route = http_request->route = route_find(http_request->path);
    http_request->responds_in_json =
        (route && route->has_json_errors) || headers_prefer_json(&http_request->headers);
    adopt_request_id(http_request);

    char detail[HTTP_ERROR_DETAIL_BYTES];
    struct http_error error = check_request(http_request, version, detail);
    if (!error.kind && route && route->takes_body)
        error = start_upload(http_request, detail);
    if (!error.kind)
        return;
    if (needs_raw_response(&http_request->headers, error.kind))
        interrupt_request(http_request, error);
    else
        respond_with_error(http_request, error);
}

void http_request_receive_body(struct http_request *http_request, const char *bytes, size_t size)
{
    if (http_request->phase != PHASE_UPLOADING)
        return;
    http_request->received_bytes += size;
    struct http_error error = validate_body_size(http_request->received_bytes, http_request->settings);
    if (!error.kind && http_request->upload && !upload_append(http_request->upload, bytes, size))
        error.kind = HTTP_ERROR_MEMORY_FULL;
    if (error.kind)
        interrupt_request(http_request, error);
}

/* Runs one step of decompression, and returns whether the body is complete. Otherwise it has responded with
 * an error, or libmicrohttpd calls http_request_serve() again in the next iteration of the event loop. */
static bool decompress_body(struct http_request *http_request)
{
    char detail[HTTP_ERROR_DETAIL_BYTES];
    struct http_error error = {};
    if (!http_request->decompressor) {
        struct upload *compressed = http_request->upload;
        http_request->upload = nullptr;
        http_request->decompressor = decompressor_create(http_request->headers.content_coding, compressed);
        upload_release(compressed);
        error = http_request->decompressor ? start_upload(http_request, detail)
                                           : (struct http_error){.kind = HTTP_ERROR_MEMORY_FULL};
    }
    if (!error.kind)
        error = decompressor_run_step(http_request->decompressor, http_request->upload, detail);
    if (error.kind) {
        release_upload(http_request);
        respond_with_error(http_request, error);
        return false;
    }
    if (!decompressor_is_finished(http_request->decompressor)) {
        connection_suspend(http_request->connection);
        connection_resume(http_request->connection);
        return false;
    }
    decompressor_destroy(http_request->decompressor);
    http_request->decompressor = nullptr;
    return true;
}

bool http_request_serve(struct http_request *http_request)
{
    if (http_request->upload && http_request->connection->is_disconnected)
        interrupt_request(http_request, (struct http_error){.kind = HTTP_ERROR_DISCONNECTED});
    if (http_request->phase != PHASE_UPLOADING)
        return false;
    if (http_request->upload && http_request->headers.content_coding && !decompress_body(http_request))
        return true;
    http_request->phase = PHASE_WORKING;
    http_request->route->serve(http_request);
    release_upload(http_request);
    if (http_request->phase == PHASE_WORKING)
        connection_suspend(http_request->connection);
    return true;
}

/* Returns whether the connection stays open, for the client to read an error response. */
static bool handle_timeout(void *owner)
{
    struct http_request *http_request = owner;
    const struct connection *connection = http_request->connection;
    if (http_request->phase == PHASE_REPLYING && !http_request->error && !connection->is_disconnected)
        http_request->error = HTTP_ERROR_RESPONSE_TIMEOUT;
    if (http_request->phase != PHASE_UPLOADING)
        return false;
    enum http_error_kind kind = connection->is_disconnected ? HTTP_ERROR_TRUNCATED
                                : connection->exceeds_limit ? HTTP_ERROR_CONNECTIONS_FULL
                                                            : HTTP_ERROR_UPLOAD_TIMEOUT;
    interrupt_request(http_request, (struct http_error){.kind = kind});
    return !connection->is_disconnected;
}

static void handle_disconnect(void *owner)
{
    struct http_request *http_request = owner;
    if (http_request->phase <= PHASE_UPLOADING) {
        connection_set_timer(http_request->connection, DISCONNECT_TIMEOUT_MS);
    } else if (http_request->batch) {
        batch_abort(http_request->batch);
    } else if (http_request->phase == PHASE_WORKING) {
        /* A client that shut down only writing can still read, but libmicrohttpd would not send. */
        scheduler_withdraw(&http_request->waiter);
        interrupt_request(http_request, (struct http_error){.kind = HTTP_ERROR_DISCONNECTED});
        connection_resume(http_request->connection);
    }
}

/* No client-supplied text is logged, apart from a validated id. */
static void record_request(const struct http_request *http_request)
{
    struct metrics *metrics = &http_request->server->metrics;
    const char *route = http_request->route ? http_request->route->path : "other";
    double seconds = (double)(uv_hrtime() - http_request->started_ns) / 1e9;
    metrics_count_request(metrics, route, http_request->status, seconds);
    metrics->http_errors[http_request->error]++;
    metrics->received_bytes += http_request->received_bytes;
    metrics->sent_bytes += http_request->sent_bytes;
    if (http_request->settings->log_requests)
        log_info("request id=%s method=%s route=%s status=%u refusal=%s cache=%s in=%zu out=%zu us=%" PRIu64,
                 http_request->id, http_request->method ? http_request->method : "-", route,
                 http_request->status, http_request->error ? http_error_get_code(http_request->error) : "-",
                 cache_use_names[http_request->waiter.cache_use], http_request->received_bytes,
                 http_request->sent_bytes, (uint64_t)(seconds * 1e6));
}

/* The daemon sent no response: the client disconnected, or libmicrohttpd rejected the request itself. */
static void record_missing_response(struct http_request *http_request, enum MHD_RequestTerminationCode reason)
{
    if (reason == MHD_REQUEST_TERMINATED_CLIENT_ABORT) {
        interrupt_request(http_request, (struct http_error){.kind = HTTP_ERROR_TRUNCATED});
        return;
    }
    http_request->error =
        http_request->connection->is_disconnected ? HTTP_ERROR_TRUNCATED : HTTP_ERROR_MALFORMED;
    http_request->status = http_error_get_status(http_request->error);
}

/* libmicrohttpd does not report how much of a fixed-size response it has sent. */
static void record_incomplete_response(struct http_request *http_request)
{
    if (!http_request->error)
        http_request->error = HTTP_ERROR_DISCONNECTED;
    http_request->status = http_error_get_status(http_request->error);
    if (!http_request->batch)
        http_request->sent_bytes = 0;
}

void http_request_end(struct http_request *http_request, enum MHD_RequestTerminationCode reason)
{
    if (http_request->phase == PHASE_NONE)
        return;
    if (!http_request->status)
        record_missing_response(http_request, reason);
    else if (http_request->phase == PHASE_REPLYING && reason != MHD_REQUEST_TERMINATED_COMPLETED_OK)
        record_incomplete_response(http_request);
    if (http_request->batch)
        batch_destroy(http_request->batch);
    scheduler_withdraw(&http_request->waiter);
    release_upload(http_request);
    record_request(http_request);
    settings_release(http_request->settings);
    *http_request =
        (struct http_request){.server = http_request->server, .connection = http_request->connection};
    connection_end_request(http_request->connection);
}

struct http_request *http_request_create(struct listener *listener, struct MHD_Connection *http)
{
    static const struct connection_callbacks callbacks = {handle_timeout, handle_disconnect};
    struct http_request *http_request = malloc(sizeof *http_request);
    struct connection *connection = connection_open(listener, http, &callbacks, http_request);
    if (!connection) {
        free(http_request);
        return nullptr;
    }
    *http_request = (struct http_request){.server = listener->server, .connection = connection};
    return http_request;
}

void http_request_destroy(struct http_request *http_request)
{
    http_request_end(http_request, MHD_REQUEST_TERMINATED_WITH_ERROR);
    connection_close(http_request->connection);
    free(http_request);
}
