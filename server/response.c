#include "server/response.h"

#include "core/support/bytecode_magic.h"
#include "proto/transport.h"
#include "server/compressor.h"
#include "server/connection.h"
#include "server/routes.h"
#include "server/server.h"

#include <stdlib.h>
#include <time.h>

constexpr uint64_t DISCARD_TIMEOUT_MS = 2000;
constexpr size_t MAX_FIELD_COUNT = 10;
constexpr size_t STREAM_BLOCK_BYTES = 64 << 10;

#define PLAIN_TEXT "text/plain; charset=utf-8"

struct header_fields {
    struct {
        const char *name;
        const char *value;
    } list[MAX_FIELD_COUNT];
    size_t count;
};

static void add_field(struct header_fields *fields, const char *name, const char *value)
{
    fields->list[fields->count].name = name;
    fields->list[fields->count++].value = value;
}

static struct header_fields get_common_fields(const struct http_request *http_request,
                                              const char *content_type)
{
    struct header_fields fields = {};
    add_field(&fields, "Content-Type", content_type);
    add_field(&fields, "X-Content-Type-Options", "nosniff");
    add_field(&fields, "X-Request-Id", http_request->id);
    if (http_request->waiter.cache_use)
        add_field(&fields, "X-Bufd-Cache", cache_use_names[http_request->waiter.cache_use]);
    if (http_request->route && http_request->route->content_security_policy)
        add_field(&fields, "Content-Security-Policy", http_request->route->content_security_policy);
    if (http_request->route && http_request->route->takes_body)
        add_field(&fields, "Vary", "Accept-Encoding");
    if (http_request->error == HTTP_ERROR_CONTENT_ENCODING)
        add_field(&fields, "Accept-Encoding", SUPPORTED_CODINGS);
    else if (http_request->error == HTTP_ERROR_UNAUTHORIZED)
        add_field(&fields, "WWW-Authenticate", "Bearer");
    else if (http_request->error == HTTP_ERROR_WRONG_METHOD && http_request->route)
        add_field(&fields, "Allow", route_get_methods(http_request->route));
    else if (http_request->status == MHD_HTTP_SERVICE_UNAVAILABLE)
        add_field(&fields, "Retry-After", "1");
    if (http_request->server->is_draining || http_request->phase == PHASE_DISCARDING)
        add_field(&fields, "Connection", "close");
    return fields;
}

void send_response(struct http_request *http_request, unsigned status, const char *content_type,
                   struct MHD_Response *response)
{
    struct connection *connection = http_request->connection;
    http_request->phase = PHASE_REPLYING;
    http_request->status = status;
    bool queued = response;
    struct header_fields fields = get_common_fields(http_request, content_type);
    for (size_t i = 0; queued && i < fields.count; i++)
        queued = MHD_add_response_header(response, fields.list[i].name, fields.list[i].value);
    queued = queued && MHD_queue_response(connection->http, status, response);
    if (response)
        MHD_destroy_response(response);
    connection_set_timer(connection, http_request->settings->upload_timeout_ms);
    connection_resume(connection);
    if (!queued)
        connection_shut_down(connection);
}

void respond_with_constant(struct http_request *http_request, const char *content_type, const void *bytes,
                           size_t size)
{
    http_request->sent_bytes = size;
    send_response(http_request, MHD_HTTP_OK, content_type,
                  MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_PERSISTENT));
}

void respond_with_bytes(struct http_request *http_request, const char *content_type, struct reply_bytes bytes)
{
    if (!bytes.data) {
        respond_with_error(http_request, (struct http_error){.kind = HTTP_ERROR_MEMORY_FULL});
        return;
    }
    http_request->sent_bytes = bytes.size;
    send_response(http_request, MHD_HTTP_OK, content_type,
                  MHD_create_response_from_buffer(bytes.size, bytes.data, MHD_RESPMEM_MUST_COPY));
    free(bytes.data);
}

/* Returns null if the client accepts no compression or memory is short. The caller then sends plain bytes. */
static struct MHD_Response *compress_if_accepted(const struct http_request *http_request,
                                                 struct response_source source)
{
    enum content_coding coding = headers_get_accepted_coding(&http_request->headers);
    return coding ? create_compressed_response(coding, source, &http_request->server->scheduler.memory)
                  : nullptr;
}

void respond_with_stream(struct http_request *http_request, const char *content_type,
                         MHD_ContentReaderCallback read, void *data)
{
    struct MHD_Response *response =
        compress_if_accepted(http_request, (struct response_source){read, .data = data});
    if (!response)
        response =
            MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BLOCK_BYTES, read, data, nullptr);
    send_response(http_request, MHD_HTTP_OK, content_type, response);
}

struct layout {
    const char *content_type;
    struct MHD_IoVec segments[3];
    bool has_parts;
};

static struct MHD_IoVec make_segment(struct reply_bytes bytes)
{
    return (struct MHD_IoVec){bytes.data, bytes.size};
}

static struct layout choose_layout(const struct http_request *http_request, const struct result *result)
{
    struct reply_bytes body = result->body;
    if (result->is_json && !http_request->error && waiter_has_cached_result(&http_request->waiter))
        return (struct layout){
            result->content_type,
            .segments = {{REPLY_HEAD_CACHED, REPLY_HEAD_SIZE},
                         {body.data + REPLY_HEAD_SIZE, body.size - REPLY_HEAD_SIZE}},
        };
    if (!result->is_json && !http_request->error && http_request->headers.parts_quality > 0)
        return (struct layout){
            TRANSPORT_PARTS_TYPE,
            {make_segment(body), make_segment(result->messages), make_segment(result->report)},
            .has_parts = true};
    if (http_request->document_type && !result->is_json && body.size)
        return (struct layout){http_request->document_type, .segments = {make_segment(body)}};
    if (has_bytecode_magic((struct str){body.data, body.size}))
        return (struct layout){"application/octet-stream", .segments = {make_segment(body)}};
    if (result->is_json || result->status == MHD_HTTP_OK)
        return (struct layout){result->content_type, .segments = {make_segment(body)}};
    return (struct layout){PLAIN_TEXT, .segments = {make_segment(result->messages)}};
}

static void release_result(void *result)
{
    result_release(result);
}

struct result_reader {
    struct result *result;
    struct layout layout;
};

static ssize_t read_result(void *data, uint64_t offset, char *block, size_t capacity)
{
    const struct layout *layout = &((const struct result_reader *)data)->layout;
    for (size_t i = 0; i < COUNT_OF(layout->segments); offset -= layout->segments[i++].iov_len) {
        struct MHD_IoVec segment = layout->segments[i];
        if (offset >= segment.iov_len)
            continue;
        size_t size = segment.iov_len - offset < capacity ? segment.iov_len - offset : capacity;
        memcpy(block, (const char *)segment.iov_base + offset, size);
        return (ssize_t)size;
    }
    return MHD_CONTENT_READER_END_OF_STREAM;
}

static void destroy_result_reader(void *reader)
{
    result_release(((struct result_reader *)reader)->result);
    free(reader);
}

/* The response takes a reference to `result`, which the caller adds. */
static struct MHD_Response *create_result_response(const struct http_request *http_request,
                                                   struct result *result, const struct layout *layout)
{
    struct result_reader *reader =
        http_request->sent_bytes >= TRANSPORT_MIN_COMPRESSED_BYTES ? malloc(sizeof *reader) : nullptr;
    if (reader) {
        *reader = (struct result_reader){result, *layout};
        struct MHD_Response *response = compress_if_accepted(
            http_request, (struct response_source){read_result, destroy_result_reader, reader});
        if (response)
            return response;
        free(reader);
    }
    return MHD_create_response_from_iovec(layout->segments, COUNT_OF(layout->segments), release_result,
                                          result);
}

void respond_with_result(struct http_request *http_request, struct result *result)
{
    struct layout layout = choose_layout(http_request, result);
    const struct MHD_IoVec *segments = layout.segments;
    http_request->sent_bytes = segments[0].iov_len + segments[1].iov_len + segments[2].iov_len;
    struct MHD_Response *response = create_result_response(http_request, result, &layout);
    if (response)
        result_retain(result);
    if (response && layout.has_parts) {
        char sizes[64];
        snprintf(sizes, sizeof sizes, TRANSPORT_PARTS_FORMAT, segments[0].iov_len, segments[1].iov_len,
                 segments[2].iov_len);
        MHD_add_response_header(response, TRANSPORT_PARTS_HEADER, sizes);
    }
    send_response(http_request, result->status, layout.content_type, response);
}

static struct result *record_error(struct http_request *http_request, struct http_error error)
{
    http_request->error = error.kind;
    http_request->status = http_error_get_status(error.kind);
    return http_error_create_result(error, http_request->settings, http_request->responds_in_json,
                                    &http_request->server->scheduler.memory);
}

void respond_with_error(struct http_request *http_request, struct http_error error)
{
    struct result *result = record_error(http_request, error);
    if (!result) {
        send_response(http_request, http_request->status, PLAIN_TEXT, nullptr);
        return;
    }
    respond_with_result(http_request, result);
    result_release(result);
}

static void send_raw_response(struct http_request *http_request, const struct result *result)
{
    struct layout layout = choose_layout(http_request, result);
    struct header_fields fields = get_common_fields(http_request, layout.content_type);
    struct MHD_IoVec body = layout.segments[0];
    char *text = nullptr;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return;
    fprintf(out, "HTTP/1.1 %u %s\r\n", result->status, MHD_get_reason_phrase_for(result->status));
    char date[32];
    struct tm calendar;
    strftime(date, sizeof date, "%a, %d %b %Y %T GMT", gmtime_r(&(time_t){time(nullptr)}, &calendar));
    add_field(&fields, "Date", date);
    for (size_t i = 0; i < fields.count; i++)
        fprintf(out, "%s: %s\r\n", fields.list[i].name, fields.list[i].value);
    fprintf(out, "Content-Length: %zu\r\n\r\n", body.iov_len);
    if (http_request->method && strcmp(http_request->method, MHD_HTTP_METHOD_HEAD) == 0)
        body.iov_len = 0;
    fwrite(body.iov_base, 1, body.iov_len, out);
    if (fclose(out) == 0)
        connection_send(http_request->connection, text, size);
    http_request->sent_bytes = body.iov_len;
    free(text);
}

void respond_by_interrupting(struct http_request *http_request, struct http_error error)
{
    http_request->phase = PHASE_DISCARDING;
    connection_set_timer(http_request->connection, DISCARD_TIMEOUT_MS);
    struct result *result = record_error(http_request, error);
    if (!result)
        return;
    send_raw_response(http_request, result);
    result_release(result);
}
