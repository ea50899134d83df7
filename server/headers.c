#include "server/headers.h"

#include "proto/transport.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <strings.h>

static const char *const header_names[HEADER_COUNT] = {
    [HEADER_HOST] = "Host",
    [HEADER_CONTENT_LENGTH] = "Content-Length",
    [HEADER_TRANSFER_ENCODING] = "Transfer-Encoding",
    [HEADER_CONTENT_TYPE] = "Content-Type",
    [HEADER_CONTENT_ENCODING] = "Content-Encoding",
    [HEADER_ACCEPT] = "Accept",
    [HEADER_ACCEPT_ENCODING] = "Accept-Encoding",
    [HEADER_EXPECT] = "Expect",
    [HEADER_AUTHORIZATION] = "Authorization",
    [HEADER_ORIGIN] = "Origin",
    [HEADER_CACHE_CONTROL] = "Cache-Control",
    [HEADER_COOKIE] = "Cookie",
    [HEADER_USER_AGENT] = "User-Agent",
    [HEADER_REQUEST_ID] = "X-Request-Id",
    [HEADER_PRIORITY] = TRANSPORT_PRIORITY_HEADER,
    [HEADER_OP_MODELS_SIZE] = TRANSPORT_OP_MODELS_SIZE_HEADER,
    [HEADER_VERBATIM] = TRANSPORT_VERBATIM_HEADER,
};

bool str_equal_ignoring_case(struct str a, struct str b)
{
    return a.length == b.length && (!a.length || strncasecmp(a.data, b.data, a.length) == 0);
}

static bool is_token(struct str text, const char *token)
{
    return str_equal_ignoring_case(text, str_from_text(token));
}

static struct str trim_blanks(struct str text)
{
    while (text.length && isblank((unsigned char)text.data[0]))
        text = (struct str){text.data + 1, text.length - 1};
    while (text.length && isblank((unsigned char)text.data[text.length - 1]))
        text.length--;
    return text;
}

/* Removes the first element from `list` and returns it, trimmed. A quoted `separator` does not end it. */
static struct str take_element(struct str *list, char separator)
{
    size_t length = 0;
    for (bool is_quoted = false; length < list->length && (is_quoted || list->data[length] != separator);
         length++) {
        if (list->data[length] == '"')
            is_quoted = !is_quoted;
        else if (is_quoted && list->data[length] == '\\' && length + 1 < list->length)
            length++;
    }
    struct str element = {list->data, length};
    length += length < list->length;
    *list = (struct str){list->data + length, list->length - length};
    return trim_blanks(element);
}

static double parse_quality(struct str parameters)
{
    while (parameters.length) {
        struct str parameter = take_element(&parameters, ';');
        if (is_token(take_element(&parameter, '='), "q"))
            return strtod(parameter.data, nullptr);
    }
    return 1;
}

static void read_media_range(struct headers *headers, struct str range)
{
    struct str type = take_element(&range, ';');
    if (is_token(type, "application/json"))
        headers->json_quality = parse_quality(range);
    else if (is_token(type, "text/plain"))
        headers->text_quality = parse_quality(range);
    else if (is_token(type, SARIF_MEDIA_TYPE))
        headers->sarif_quality = parse_quality(range);
    else if (is_token(type, TRANSPORT_PARTS_TYPE))
        headers->parts_quality = parse_quality(range);
}

static enum content_coding parse_coding(struct str name)
{
    if (is_token(name, "gzip") || is_token(name, "x-gzip"))
        return CODING_GZIP;
    return is_token(name, "zstd") ? CODING_ZSTD : CODING_IDENTITY;
}

static void read_accepted_coding(struct headers *headers, struct str element)
{
    enum content_coding coding = parse_coding(take_element(&element, ';'));
    if (coding)
        *(coding == CODING_ZSTD ? &headers->zstd_quality : &headers->gzip_quality) = parse_quality(element);
}

static void read_content_coding(struct headers *headers, struct str name)
{
    if (headers->content_coding || !parse_coding(name))
        headers->unsupported_coding = headers->values[HEADER_CONTENT_ENCODING];
    headers->content_coding = parse_coding(name);
}

static void read_list(struct headers *headers, enum header header, struct str list)
{
    while (list.length) {
        struct str element = take_element(&list, ',');
        if (header == HEADER_ACCEPT)
            read_media_range(headers, element);
        else if (header == HEADER_ACCEPT_ENCODING)
            read_accepted_coding(headers, element);
        else if (header == HEADER_CACHE_CONTROL)
            headers->bypasses_cache |= is_token(element, "no-cache") || is_token(element, "no-store");
        else if (element.length && !is_token(element, "identity"))
            read_content_coding(headers, element);
    }
}

/* Returns what RFC 9112 expects and the header lacks, or null. libmicrohttpd checks none of this. */
static const char *find_syntax_error(const char *name, const char *value)
{
    /* It appends a continuation line to a copy of the name, which then no longer precedes the value. */
    if ((uintptr_t)name > (uintptr_t)value)
        return "one line, without obsolete line folding";
    for (; *name; name++)
        if (!isalnum((unsigned char)*name) && !strchr("!#$%&'*+-.^_`|~", *name))
            return "a name of token characters, with no whitespace before the colon";
    return strchr(value, '\r') ? "a value without a carriage return" : nullptr;
}

static enum MHD_Result read_header(void *data, enum MHD_ValueKind, const char *name, const char *value)
{
    struct headers *headers = data;
    const char *expected_syntax = find_syntax_error(name, value);
    if (expected_syntax && !headers->invalid_name) {
        headers->invalid_name = name;
        headers->expected_syntax = expected_syntax;
    }
    enum header header = 0;
    while (header < HEADER_COUNT && strcasecmp(name, header_names[header]) != 0)
        header++;
    if (header == HEADER_COUNT)
        return MHD_YES;
    headers->values[header] = trim_blanks(str_from_text(value));
    headers->counts[header]++;
    if (header == HEADER_ACCEPT || header == HEADER_ACCEPT_ENCODING || header == HEADER_CACHE_CONTROL ||
        header == HEADER_CONTENT_ENCODING)
        read_list(headers, header, headers->values[header]);
    else if (header == HEADER_COOKIE) /* libmicrohttpd parses a copy */
        headers->memory_bytes += strlen(value);
    return MHD_YES;
}

void headers_read(struct headers *headers, struct MHD_Connection *http)
{
    size_t field_count = MHD_get_connection_values(http, MHD_HEADER_KIND, read_header, headers) +
                         MHD_get_connection_values(http, MHD_COOKIE_KIND, nullptr, nullptr) +
                         MHD_get_connection_values(http, MHD_GET_ARGUMENT_KIND, nullptr, nullptr);
    headers->memory_bytes +=
        field_count * FIELD_RECORD_BYTES +
        MHD_get_connection_info(http, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE)->header_size;
}

bool header_is(const struct headers *headers, enum header header, const char *token)
{
    const char *value = headers->values[header].data;
    return value && is_token((struct str){value, strcspn(value, "; \t")}, token);
}

size_t header_get_number(const struct headers *headers, enum header header)
{
    return headers->values[header].data ? strtoull(headers->values[header].data, nullptr, 10) : 0;
}

enum content_coding headers_get_accepted_coding(const struct headers *headers)
{
    if (headers->zstd_quality > 0 && headers->zstd_quality >= headers->gzip_quality)
        return CODING_ZSTD;
    return headers->gzip_quality > 0 ? CODING_GZIP : CODING_IDENTITY;
}

bool headers_prefer_json(const struct headers *headers)
{
    return header_is(headers, HEADER_CONTENT_TYPE, "application/json") ||
           (headers->json_quality > 0 && headers->json_quality >= headers->text_quality);
}
