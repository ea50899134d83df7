/* A call is one request to the daemon, including its retries. Compilation is idempotent, so any attempt
 * can be repeated. The retry count is small, because a module that crashes one node also crashes the next. */
#include "clients/common/remote.h"

#include "clients/common/curl_library.h"
#include "clients/files/files.h"
#include "core/support/arena.h"
#include "proto/token_text.h"
#include "proto/transport.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <stdarg.h>
#include <stdlib.h>
#include <time.h>
#include <zstd.h>

constexpr int CONNECT_TIMEOUT_SECONDS = 10;
constexpr int INITIAL_BACKOFF_MS = 100;
constexpr int MAX_BACKOFF_MS = 5000;
constexpr int CANCEL_CHECK_MS = 5;
constexpr int COMPRESSION_LEVEL = 1;
constexpr size_t ROUTING_KEY_BYTES = 8;
/* The key only spreads the load, so the size stands in for the rest of a larger module. */
constexpr size_t MAX_ROUTING_PREFIX_BYTES = 1 << 20;
constexpr size_t MAX_QUOTED_BODY_LENGTH = 200;

struct remote {
    struct client_options options;
    CURLM *multi; /* keeps the connection alive, and lets a transfer be cancelled */
    CURL *easy;
    CURLU *base_url;
    char error[CURL_ERROR_SIZE];
    size_t retry_count;
    bool compresses_requests; /* over TCP, until the server responds with status 415 */
};

struct call {
    struct remote *remote;
    const atomic_bool *cancel;
    bool requests_json;
    bool is_get;
    bool out_of_memory;
    CURLU *url;
    struct curl_slist *headers;

    /* The state of the last attempt. */
    CURLcode result;
    long status;
    curl_off_t retry_after_seconds; /* 0 without the header */
    struct reply_bytes received;    /* has a NUL after its end */
    size_t received_capacity;
};

static bool PRINTF_LIKE(2, 3) format_error(char error[CLIENT_ERROR_MAX], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error, CLIENT_ERROR_MAX, format, arguments);
    va_end(arguments);
    return false;
}

static bool set_address(struct remote *remote, char error[CLIENT_ERROR_MAX])
{
    const char *address = remote->options.server;
    if (strncmp(address, "unix:", strlen("unix:")) == 0) {
        libcurl.easy_setopt(remote->easy, CURLOPT_UNIX_SOCKET_PATH, address + strlen("unix:"));
        address = "http://localhost";
    } else {
        libcurl.easy_setopt(remote->easy, CURLOPT_ACCEPT_ENCODING, ""); /* each one that libcurl decodes */
        remote->compresses_requests = true;
    }
    char *scheme = nullptr;
    bool valid = address[0] != '/' && address[0] != '.' &&
                 libcurl.url_set(remote->base_url, CURLUPART_URL, address, CURLU_GUESS_SCHEME) == CURLUE_OK &&
                 libcurl.url_get(remote->base_url, CURLUPART_SCHEME, &scheme, 0) == CURLUE_OK &&
                 (strcmp(scheme, "http") == 0 || strcmp(scheme, "https") == 0);
    libcurl.free(scheme);
    return valid ||
           format_error(error, "a server is unix:PATH, HOST:PORT or an http(s) URL, not '%s'", address);
}

static bool set_token(struct remote *remote, char error[CLIENT_ERROR_MAX])
{
    const char *path = remote->options.token_file;
    if (!path || !*path)
        return true;
    struct input_file file;
    if (!input_file_open(&file, path))
        return format_error(error, "cannot read %s: %s", path, file.error);
    struct str text = get_token_text((struct str){file.data, file.size});
    bool is_valid = text.length && !memchr(text.data, '\0', text.length);
    char *token = strndup(text.data, text.length);
    libcurl.easy_setopt(remote->easy, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    libcurl.easy_setopt(remote->easy, CURLOPT_XOAUTH2_BEARER, token);
    free(token);
    input_file_close(&file);
    return is_valid || format_error(error, "%s:1: expected a token in UTF-8, but the line %s", path,
                                    text.length ? "has a NUL byte, as UTF-16 does" : "is empty");
}

static void set_fixed_options(struct remote *remote)
{
    CURL *easy = remote->easy;
    libcurl.easy_setopt(easy, CURLOPT_ERRORBUFFER, remote->error);
    libcurl.easy_setopt(easy, CURLOPT_USERAGENT, "bufd-client/" BUFD_VERSION);
    libcurl.easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    libcurl.easy_setopt(easy, CURLOPT_PROXY, ""); /* never send the source or the token to a proxy */
    libcurl.easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_TIMEOUT_SECONDS);
    libcurl.easy_setopt(easy, CURLOPT_TIMEOUT, (long)remote->options.timeout_seconds);
    libcurl.easy_setopt(easy, CURLOPT_BUFFERSIZE, 256L << 10);
    if (remote->options.ca_file && *remote->options.ca_file) {
        libcurl.easy_setopt(easy, CURLOPT_CAINFO, remote->options.ca_file);
        libcurl.easy_setopt(easy, CURLOPT_CAPATH, (char *)nullptr);
    }
}

struct remote *remote_open(const struct client_options *options, char error[CLIENT_ERROR_MAX])
{
    const char *load_error = curl_library_load();
    if (load_error) {
        format_error(error, "cannot load libcurl, which a server needs: %s", load_error);
        return nullptr;
    }
    struct remote *remote = calloc(1, sizeof *remote);
    if (!remote)
        return nullptr;
    libcurl.global_init(CURL_GLOBAL_DEFAULT);
    remote->options = *options;
    remote->multi = libcurl.multi_init();
    remote->easy = libcurl.easy_init();
    remote->base_url = libcurl.url();
    if (remote->multi && remote->easy && remote->base_url && set_address(remote, error) &&
        set_token(remote, error)) {
        set_fixed_options(remote);
        return remote;
    }
    remote_close(remote);
    return nullptr;
}

void remote_close(struct remote *remote)
{
    libcurl.easy_cleanup(remote->easy);
    libcurl.multi_cleanup(remote->multi);
    libcurl.url_cleanup(remote->base_url);
    libcurl.global_cleanup();
    free(remote);
}

size_t remote_get_retry_count(const struct remote *remote)
{
    return remote->retry_count;
}

/* Returns a string that the caller frees. On failure, returns null and sets `call->out_of_memory`. */
static char *PRINTF_LIKE(2, 3) format_call_text(struct call *call, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    call->out_of_memory |= length < 0;
    return length < 0 ? nullptr : text;
}

static void add_header(struct call *call, const char *name, const char *value)
{
    char *line = format_call_text(call, "%s: %s", name, value);
    struct curl_slist *headers = line ? libcurl.slist_append(call->headers, line) : nullptr;
    if (headers)
        call->headers = headers;
    else
        call->out_of_memory = true;
    free(line);
}

static void add_query_option(struct call *call, struct request_option option)
{
    char *pair = format_call_text(call, "%s=%s", option.name, option.value ? option.value : "");
    call->out_of_memory |=
        libcurl.url_set(call->url, CURLUPART_QUERY, pair, CURLU_APPENDQUERY | CURLU_URLENCODE) != 0;
    free(pair);
}

/* The server's URL may have a path of its own, under which a proxy serves the daemon. */
static struct call begin_call(struct remote *remote, const char *path)
{
    struct call call = {.remote = remote, .url = libcurl.url_dup(remote->base_url)};
    char *prefix = nullptr;
    call.out_of_memory = libcurl.url_get(call.url, CURLUPART_PATH, &prefix, 0) != CURLUE_OK;
    if (call.out_of_memory)
        return call;
    char *whole = format_call_text(&call, "%s%s", prefix, path + (prefix[strlen(prefix) - 1] == '/'));
    call.out_of_memory |= libcurl.url_set(call.url, CURLUPART_PATH, whole, 0) != CURLUE_OK;
    free(whole);
    libcurl.free(prefix);
    return call;
}

static bool is_cancelled(const struct call *call)
{
    return call->cancel && *call->cancel;
}

/* Removing an unfinished transfer closes its connection, which cancels the compile on the daemon. */
static CURLcode perform_transfer(const struct call *call)
{
    struct remote *remote = call->remote;
    libcurl.multi_add_handle(remote->multi, remote->easy);
    int running;
    while (libcurl.multi_perform(remote->multi, &running) == CURLM_OK && running && !is_cancelled(call))
        libcurl.multi_poll(remote->multi, nullptr, 0, call->cancel ? CANCEL_CHECK_MS : MAX_BACKOFF_MS,
                           nullptr);
    int queued;
    const CURLMsg *message = libcurl.multi_info_read(remote->multi, &queued);
    CURLcode result = message ? message->data.result : CURLE_ABORTED_BY_CALLBACK;
    libcurl.multi_remove_handle(remote->multi, remote->easy);
    return result;
}

/* libcurl's write callback. Unlike a memory stream, realloc() grows a large buffer without copying it. */
static size_t receive_bytes(const char *bytes, size_t, size_t size, void *data)
{
    struct call *call = data;
    struct reply_bytes *received = &call->received;
    if (received->size + size >= call->received_capacity) {
        size_t capacity = 2 * (received->size + size) + 1;
        char *grown = realloc(received->data, capacity);
        if (!grown)
            return 0;
        advise_huge_pages(grown, capacity);
        received->data = grown;
        call->received_capacity = capacity;
    }
    *(char *)mempcpy(received->data + received->size, bytes, size) = '\0';
    received->size += size;
    return size;
}

static void run_attempt(struct call *call)
{
    CURL *easy = call->remote->easy;
    free(call->received.data);
    call->received = (struct reply_bytes){};
    call->remote->error[0] = '\0';
    call->result = CURLE_OUT_OF_MEMORY;
    call->received_capacity = 0;
    receive_bytes("", 1, 0, call);
    if (call->out_of_memory || !call->received.data)
        return;
    libcurl.easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive_bytes);
    libcurl.easy_setopt(easy, CURLOPT_WRITEDATA, call);
    libcurl.easy_setopt(easy, CURLOPT_CURLU, call->url);
    libcurl.easy_setopt(easy, CURLOPT_HTTPHEADER, call->headers);
    call->result = perform_transfer(call);
    libcurl.easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &call->status);
    libcurl.easy_getinfo(easy, CURLINFO_RETRY_AFTER, &call->retry_after_seconds);
    if (call->result == CURLE_WRITE_ERROR)
        call->result = CURLE_OUT_OF_MEMORY;
}

static bool retry_after_exceeds_timeout(const struct call *call)
{
    unsigned timeout_seconds = call->remote->options.timeout_seconds;
    return timeout_seconds && call->retry_after_seconds > timeout_seconds;
}

/* Status 500 means that the worker process died, possibly for a reason unrelated to this request. */
static bool is_retryable(const struct call *call)
{
    switch (call->result) {
    case CURLE_OK:
        return (call->status == 429 || call->status == 500 || call->status == 502 || call->status == 503) &&
               !retry_after_exceeds_timeout(call);
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
        return true;
    default:
        return false;
    }
}

/* Exponential backoff. Jitter from the clock keeps clients that failed together from retrying together. */
static void sleep_before_retry(const struct call *call, unsigned failures)
{
    double delay_ms = INITIAL_BACKOFF_MS << (failures < 10 ? failures : 10);
    if (delay_ms > MAX_BACKOFF_MS)
        delay_ms = MAX_BACKOFF_MS;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    double jitter_ms = delay_ms * (double)(now.tv_nsec % 997) / 4000;
    if (delay_ms < 1000.0 * (double)call->retry_after_seconds)
        delay_ms = 1000.0 * (double)call->retry_after_seconds;
    for (long waited_ms = 0; (double)waited_ms < delay_ms + jitter_ms && !is_cancelled(call);
         waited_ms += CANCEL_CHECK_MS)
        nanosleep(&(struct timespec){.tv_nsec = CANCEL_CHECK_MS * 1000000L}, nullptr);
}

static const char *get_response_header(const struct call *call, const char *name)
{
    struct curl_header *header;
    return libcurl.easy_header(call->remote->easy, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK
               ? header->value
               : "";
}

static enum reply_outcome get_outcome_for_status(long status)
{
    enum reply_outcome outcome = REPLY_OK;
    while (outcome < REPLY_FAILED && reply_get_http_status(outcome) != status)
        outcome++;
    return outcome;
}

static bool copy_part(struct reply_bytes *part, const char *bytes)
{
    part->data = part->size ? calloc(1, part->size + 1) : nullptr;
    if (part->data)
        memcpy(part->data, bytes, part->size);
    return part->data || !part->size;
}

/* Copies the messages and the report out of the body. The output, the largest part, is not copied. */
static bool split_parts(const struct call *call, struct reply *reply)
{
    size_t total = reply->body.size;
    size_t *body = &reply->body.size, *messages = &reply->messages.size, *report = &reply->report.size;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the sizes must add up to `total`
    if (sscanf(get_response_header(call, TRANSPORT_PARTS_HEADER), TRANSPORT_PARTS_FORMAT, body, messages,
               report) != 3 ||
        *body > total || *messages > total - *body || *report != total - *body - *messages)
        return false;
    char *rest = reply->body.data + *body;
    bool copied = copy_part(&reply->messages, rest) && copy_part(&reply->report, rest + *messages);
    *rest = '\0';
    return copied;
}

/* A gateway may respond in JSON or plain text too, so the body must also start as the daemon's do. */
static bool is_daemon_response(const struct call *call, struct str type)
{
    struct str body = {call->received.data, call->received.size};
    if (str_starts_with(type, "application/json"))
        return call->requests_json &&
               ((call->is_get && call->status == 200) || str_starts_with(body, REPLY_HEAD) ||
                str_starts_with(body, REPLY_HEAD_CACHED));
    if (str_starts_with(type, "text/plain"))
        return !call->requests_json && call->status != 200 && str_starts_with(body, "error: ");
    return !call->requests_json && str_starts_with(type, TRANSPORT_PARTS_TYPE);
}

/* Returns false if the response is not from the daemon, such as a proxy's error page. */
static bool decode_response(struct call *call, struct reply *reply)
{
    struct str type = str_from_text(get_response_header(call, "Content-Type"));
    if (!is_daemon_response(call, type))
        return false;
    *reply = (struct reply){.outcome = get_outcome_for_status(call->status),
                            .is_json = call->requests_json,
                            .content_type = call->requests_json ? "application/json" : "text/plain"};
    *(str_starts_with(type, "text/plain") ? &reply->messages : &reply->body) = call->received;
    call->received = (struct reply_bytes){};
    return !str_starts_with(type, TRANSPORT_PARTS_TYPE) || split_parts(call, reply);
}

/* Writes a prefix of `body` to `quote` on one line, with each run of whitespace collapsed to one space. */
static void quote_body(struct reply_bytes body, char quote[MAX_QUOTED_BODY_LENGTH + 1])
{
    size_t length = 0;
    for (size_t i = 0; i < body.size && length < MAX_QUOTED_BODY_LENGTH; i++) {
        if ((unsigned char)body.data[i] > ' ')
            quote[length++] = body.data[i];
        else if (length && quote[length - 1] != ' ')
            quote[length++] = ' ';
    }
    quote[length - (length && quote[length - 1] == ' ')] = '\0';
}

static const char *get_status_hint(long status)
{
    if (status == 401 || status == 403)
        return " (check --token-file)";
    if (status == 413)
        return " (the request is over a gateway's size limit)";
    return status >= 300 && status < 400 ? " (redirects are not followed)" : "";
}

static void create_failure_reply(const struct call *call, struct reply *reply)
{
    const struct remote *remote = call->remote;
    char message[CLIENT_ERROR_MAX], quote[MAX_QUOTED_BODY_LENGTH + 1];
    quote_body(call->received, quote);
    if (call->result != CURLE_OK)
        format_error(message, "no response from %s: %s", remote->options.server,
                     remote->error[0] ? remote->error : libcurl.easy_strerror(call->result));
    else if (retry_after_exceeds_timeout(call))
        format_error(message,
                     "%s responded with HTTP status %ld and a Retry-After of %lld s, which exceeds the "
                     "timeout of %u s",
                     remote->options.server, call->status, (long long)call->retry_after_seconds,
                     remote->options.timeout_seconds);
    else
        format_error(message, "%s responded with HTTP status %ld%s, which is not a bufd response: %s",
                     remote->options.server, call->status, get_status_hint(call->status),
                     *quote ? quote : "the body is empty");
    if (is_cancelled(call))
        reply_init_error(reply, REPLY_CANCELLED, call->requests_json, "cancelled",
                         "the request was cancelled");
    else
        reply_init_error(reply, REPLY_FAILED, call->requests_json, "unreachable", message);
}

static void finish_call(struct call *call, struct reply *reply)
{
    run_attempt(call);
    for (unsigned failures = 0; failures < call->remote->options.retries && is_retryable(call); failures++) {
        sleep_before_retry(call, failures);
        call->remote->retry_count++;
        run_attempt(call);
    }
    *reply = (struct reply){};
    if (call->result != CURLE_OK || !decode_response(call, reply)) {
        reply_free(reply);
        create_failure_reply(call, reply);
    }
    free(call->received.data);
    libcurl.slist_free_all(call->headers);
    libcurl.url_cleanup(call->url);
}

static void add_routing_key(struct call *call, const struct request *request)
{
    struct sha256_ctx hash;
    uint8_t digest[ROUTING_KEY_BYTES];
    char key[BASE16_ENCODE_LENGTH(ROUTING_KEY_BYTES) + 1] = "";
    sha256_init(&hash);
    size_t size = request->body_size;
    sha256_update(&hash, size < MAX_ROUTING_PREFIX_BYTES ? size : MAX_ROUTING_PREFIX_BYTES,
                  (const uint8_t *)request->body);
    if (size > MAX_ROUTING_PREFIX_BYTES)
        sha256_update(&hash, sizeof size, (const uint8_t *)&size);
    sha256_digest(&hash, sizeof digest, digest);
    base16_encode_update(key, sizeof digest, digest);
    add_header(call, TRANSPORT_KEY_HEADER, key);
}

static void add_compile_headers(struct call *call, const struct request *request)
{
    add_header(call, "Content-Type", request->syntax == REQUEST_JSON ? "application/json" : "text/plain");
    add_header(call, "Accept", call->requests_json ? "application/json" : TRANSPORT_PARTS_TYPE);
    add_header(call, "Expect", ""); /* omits the header, which costs a round trip */
    add_routing_key(call, request);
    if (call->remote->options.bypasses_cache)
        add_header(call, "Cache-Control", "no-cache");
    if (call->remote->options.is_batch)
        add_header(call, TRANSPORT_PRIORITY_HEADER, TRANSPORT_PRIORITY_BATCH);
}

/* Returns the body with the models before it, for the caller to free. */
static struct reply_bytes prepend_op_models(struct call *call, const struct request *request,
                                            const char *models)
{
    size_t models_size = strlen(models);
    struct reply_bytes body = {.size = models_size + 1 + request->body_size};
    body.data = malloc(body.size);
    if (body.data)
        memcpy(mempcpy(body.data, models, models_size + 1), request->body, request->body_size);
    else
        call->out_of_memory = true;
    char size[32];
    snprintf(size, sizeof size, "%zu", models_size);
    add_header(call, TRANSPORT_OP_MODELS_SIZE_HEADER, size);
    return body;
}

/* Returns the zstd frame for the caller to free, or null data if it would not be smaller than `body`. */
static struct reply_bytes compress_body(struct str body)
{
    struct reply_bytes frame = {malloc(body.length), 0};
    if (frame.data)
        frame.size = ZSTD_compress(frame.data, body.length, body.data, body.length, COMPRESSION_LEVEL);
    if (!ZSTD_isError(frame.size))
        return frame;
    free(frame.data);
    return (struct reply_bytes){};
}

/* Returns false if the server rejected the compression, and `reply` is that rejection. */
static bool post_compile(struct remote *remote, const struct request *request, const atomic_bool *cancel,
                         struct reply *reply)
{
    struct call call = begin_call(remote, "/v1/compile");
    call.cancel = cancel;
    call.requests_json = request->requests_json || request->syntax == REQUEST_JSON;
    add_compile_headers(&call, request);
    struct reply_bytes joined = {};
    for (size_t i = 0; i < request->option_count; i++) {
        struct request_option option = request->options[i];
        if (strcmp(option.name, "op_models") == 0 && option.value && *option.value && !joined.size)
            joined = prepend_op_models(&call, request, option.value);
        else
            add_query_option(&call, option);
    }
    struct str body = joined.size ? (struct str){joined.data, joined.size}
                                  : (struct str){request->body, request->body_size};
    struct reply_bytes frame = {};
    if (remote->compresses_requests && body.data && body.length >= TRANSPORT_MIN_COMPRESSED_BYTES)
        frame = compress_body(body);
    if (frame.data) {
        add_header(&call, "Content-Encoding", "zstd");
        body = (struct str){frame.data, frame.size};
    }
    libcurl.easy_setopt(remote->easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body.length);
    libcurl.easy_setopt(remote->easy, CURLOPT_POSTFIELDS, body.data);
    finish_call(&call, reply);
    bool is_rejected = frame.data && call.status == 415;
    free(frame.data);
    free(joined.data);
    return !is_rejected;
}

void remote_compile(struct remote *remote, const struct request *request, const atomic_bool *cancel,
                    struct reply *reply)
{
    while (!post_compile(remote, request, cancel, reply)) {
        reply_free(reply);
        remote->compresses_requests = false;
    }
}

void remote_get(struct remote *remote, const char *path, struct reply *reply)
{
    struct call call = begin_call(remote, path);
    call.requests_json = call.is_get = true;
    add_header(&call, "Accept", "application/json");
    libcurl.easy_setopt(remote->easy, CURLOPT_HTTPGET, 1L);
    finish_call(&call, reply);
}
