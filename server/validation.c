#include "server/validation.h"

#include "proto/token_text.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <nettle/memops.h>
#include <strings.h>

static const struct http_error allowed = {.kind = HTTP_ERROR_NONE};

/* Arguments for "%.*s" that bound the client's text, so that the rest of the message fits. */
#define EXCERPT_ARG(text) (int)((text).length < 100 ? (text).length : 100), (text).data

static struct http_error check_header_size(enum http_error_kind kind, size_t size,
                                           char detail[HTTP_ERROR_DETAIL_BYTES])
{
    if (size <= MAX_HEADER_BYTES)
        return allowed;
    return http_error_format(kind, detail, "got %zu bytes, counting %d for each field; expected at most %d",
                             size, FIELD_RECORD_BYTES, MAX_HEADER_BYTES);
}

struct http_error validate_target(const char *target, char detail[HTTP_ERROR_DETAIL_BYTES])
{
    size_t size = strlen(target);
    for (const char *separator = strchr(target, '?'); separator; separator = strchr(separator + 1, '&'))
        size += FIELD_RECORD_BYTES;
    return check_header_size(HTTP_ERROR_TARGET_TOO_LONG, size, detail);
}

static struct http_error check_framing(const struct headers *headers, bool is_http_1_0,
                                       char detail[HTTP_ERROR_DETAIL_BYTES])
{
    unsigned length_count = headers->counts[HEADER_CONTENT_LENGTH];
    unsigned encoding_count = headers->counts[HEADER_TRANSFER_ENCODING];
    if (length_count + encoding_count > 1)
        return http_error_format(
            HTTP_ERROR_MALFORMED, detail,
            "got %u Content-Length and %u Transfer-Encoding headers; expected one in all", length_count,
            encoding_count);
    /* The untrimmed value decides whether libmicrohttpd decodes chunks. */
    const char *encoding = headers->values[HEADER_TRANSFER_ENCODING].data;
    if (encoding && (is_http_1_0 || strcasecmp(encoding, "chunked") != 0))
        return http_error_format(HTTP_ERROR_MALFORMED, detail,
                                 "Transfer-Encoding is '%.100s'; expected exactly 'chunked', with HTTP/1.1",
                                 encoding);
    return allowed;
}

struct http_error validate_headers(const struct headers *headers, bool is_http_1_0,
                                   char detail[HTTP_ERROR_DETAIL_BYTES])
{
    if (headers->memory_bytes > MAX_HEADER_BYTES)
        return check_header_size(HTTP_ERROR_HEADERS_TOO_LARGE, headers->memory_bytes, detail);
    if (headers->invalid_name)
        return http_error_format(HTTP_ERROR_MALFORMED, detail, "header '%.100s' is invalid; expected %s",
                                 headers->invalid_name, headers->expected_syntax);
    unsigned host_count = headers->counts[HEADER_HOST];
    if (host_count > 1 || (!host_count && !is_http_1_0))
        return http_error_format(HTTP_ERROR_MALFORMED, detail, "got %u Host headers; expected one",
                                 host_count);
    struct http_error error = check_framing(headers, is_http_1_0, detail);
    if (!error.kind && headers->unsupported_coding.data)
        return http_error_format(HTTP_ERROR_CONTENT_ENCODING, detail,
                                 "Content-Encoding is '%.*s'; expected one of 'zstd', 'gzip' and 'identity'",
                                 EXCERPT_ARG(headers->unsupported_coding));
    return error;
}

struct http_error validate_body_size(size_t body_size, const struct settings *settings)
{
    if (body_size > mebibytes_to_bytes(settings->max_body_mb))
        return (struct http_error){.kind = HTTP_ERROR_BODY_TOO_LARGE};
    if (body_size > mebibytes_to_bytes(settings->total_memory_mb))
        return (struct http_error){.kind = HTTP_ERROR_TOTAL_MEMORY};
    return allowed;
}

static bool is_loopback_name(const char *name)
{
    struct in_addr address;
    return strcasecmp(name, "localhost") == 0 || strcmp(name, "[::1]") == 0 ||
           (inet_pton(AF_INET, name, &address) == 1 && ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET);
}

/* A page whose DNS name resolves to 127.0.0.1 passes the origin check, and only Host reveals it. Such a page
 * has no token, so with a token every name is accepted, unless allowed_hosts lists some. */
static bool is_allowed_host(struct str host, const struct settings *settings)
{
    size_t allowed_count = json_array_size(settings->allowed_hosts);
    if (settings->token_file && !allowed_count)
        return true;
    char name[NI_MAXHOST];
    snprintf(name, sizeof name, "%.*s", STR_ARG(host));
    char *port = strchr(name + (name[0] == '[' ? strcspn(name, "]") : 0), ':');
    if (port && port[1 + strspn(port + 1, "0123456789")])
        return false;
    if (port)
        *port = '\0';
    for (size_t i = 0; i < allowed_count; i++)
        if (strcasecmp(name, json_string_value(json_array_get(settings->allowed_hosts, i))) == 0)
            return true;
    return is_loopback_name(name);
}

/* The scheme is ignored, because a proxy may terminate TLS. */
static bool is_same_origin(struct str origin, struct str host)
{
    const char *separator = strstr(origin.data, "://");
    if (!separator || !host.data)
        return false;
    const char *authority = separator + strlen("://");
    return str_equal_ignoring_case((struct str){authority, origin.data + origin.length - authority}, host);
}

struct http_error validate_origin(const struct headers *headers, const struct settings *settings, bool is_tcp,
                                  char detail[HTTP_ERROR_DETAIL_BYTES])
{
    struct str host = headers->values[HEADER_HOST];
    struct str origin = headers->values[HEADER_ORIGIN];
    /* On a Unix socket, clients send an arbitrary Host. A browser connects only through a tunnel, and is
     * recognized by the Origin that it sends with every POST. */
    if (host.data && (is_tcp || origin.data) && !is_allowed_host(host, settings))
        return http_error_format(HTTP_ERROR_FOREIGN_HOST, detail, "got '%.*s'", EXCERPT_ARG(host));
    if (origin.data && !is_same_origin(origin, host))
        return http_error_format(HTTP_ERROR_FOREIGN_ORIGIN, detail, "got '%.*s'", EXCERPT_ARG(origin));
    return allowed;
}

/* Digests are compared in constant time, so timing reveals neither the token nor its length. */
struct http_error validate_token(const struct headers *headers, const struct settings *settings)
{
    if (!settings->token_file)
        return allowed;
    if (header_is(headers, HEADER_AUTHORIZATION, "Bearer")) {
        struct str value = headers->values[HEADER_AUTHORIZATION];
        struct str token =
            get_token_text((struct str){value.data + strlen("Bearer"), value.length - strlen("Bearer")});
        struct digest token_digest = digest_compute(token.data, token.length);
        if (memeql_sec(&token_digest, &settings->token, sizeof token_digest))
            return allowed;
    }
    return (struct http_error){.kind = HTTP_ERROR_UNAUTHORIZED};
}

static const char *skip_whitespace(struct str body)
{
    const char *start = skip_byte_order_mark(body).data;
    return start + strspn(start, " \t\r\n");
}

struct http_error validate_nonempty_body(struct str body)
{
    if (skip_whitespace(body) < body.data + body.length)
        return allowed;
    return (struct http_error){
        HTTP_ERROR_EMPTY_BODY,
        "expected the input to compile; curl sends nothing if its @FILE is missing or unreadable"};
}

/* Returns the first "//" outside a string literal, or null. */
static const char *find_comment(const char *text)
{
    if (!strstr(text, "//"))
        return nullptr;
    for (bool in_string = false; *(text += strcspn(text, "\"\\/")); text++) {
        if (*text == '"')
            in_string = !in_string;
        else if (in_string && *text == '\\' && text[1])
            text++;
        else if (!in_string && *text == '/' && text[1] == '/')
            return text;
    }
    return nullptr;
}

/* curl -d strips newlines, so the first comment extends to the end of the body. A comment after the last op
 * is harmless, and is recognized by the absence of the characters that every definition contains. */
struct http_error validate_module_text(struct str body, char detail[HTTP_ERROR_DETAIL_BYTES])
{
    struct http_error error = validate_nonempty_body(body);
    if (error.kind || strpbrk(body.data, "\r\n"))
        return error;
    const char *comment = find_comment(body.data);
    if (!comment || (comment != skip_whitespace(body) && !strpbrk(comment, "{@%\"")))
        return allowed;
    return http_error_format(
        HTTP_ERROR_MISSING_NEWLINES, detail,
        "the comment at column %td hides the remaining %zu bytes; curl -d strips newlines, "
        "so use --data-binary",
        comment - body.data + 1, strlen(comment));
}
