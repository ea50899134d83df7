#include "clients/lsp/transport.h"

#include "proto/json_text.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* Accepts the header anywhere in `line`, so that reading resynchronizes after a wrong Content-Length. */
static void parse_content_length(const char *line, size_t size, long long *length)
{
    static const char header[] = "Content-Length:";
    const char *nul = memrchr(line, '\0', size);
    const char *found = strcasestr(nul ? nul + 1 : line, header);
    if (found)
        *length = strtoll(found + strlen(header), nullptr, 10);
}

static void reject_content_length(long long length)
{
    char message[96];
    snprintf(message, sizeof message, "expected a Content-Length of 1 byte to 1 GiB, but got %lld", length);
    transport_send_error(nullptr, RPC_PARSE_ERROR, message);
}

/* Returns the length of the next body, or 0 at the end of the input. */
static size_t read_headers(void)
{
    char *line = nullptr;
    size_t capacity = 0, body_size = 0;
    long long length = 0;
    for (ssize_t size; !body_size && (size = getline(&line, &capacity, stdin)) > 0;) {
        if (strspn(line, "\r\n") < (size_t)size)
            parse_content_length(line, size, &length);
        else if (length > 0 && length <= MESSAGE_BYTES_MAX)
            body_size = length;
        else
            reject_content_length(length);
    }
    free(line);
    return body_size;
}

/* Returns the code unit of the \uXXXX escape that starts `text`, or 0 if none does. */
static unsigned read_unicode_escape(const char *text, size_t size)
{
    char digits[5] = "";
    if (size < 6 || text[0] != '\\' || text[1] != 'u')
        return 0;
    memcpy(digits, text + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtoul(digits, nullptr, 16) : 0;
}

/* Returns the length of the escape at `text`, or of both halves of a surrogate pair. */
static size_t repair_escape(char *text, size_t size)
{
    unsigned unit = read_unicode_escape(text, size);
    if ((unit & 0xF800) != 0xD800)
        return 2;
    if (unit < 0xDC00 && (read_unicode_escape(text + 6, size - 6) & 0xFC00) == 0xDC00)
        return 12;
    memcpy(text, (char[]){'\\', 'u', 'F', 'F', 'F', 'D'}, 6);
    return 6;
}

/* Returns the length of the multi-byte character at `text`. */
static size_t repair_character(char *text, size_t size)
{
    size_t length = utf8_get_sequence_size(text, size);
    if (length)
        return length;
    if (size >= 3 && (unsigned char)text[0] == 0xED && (text[1] & 0xE0) == 0xA0 && (text[2] & 0xC0) == 0x80) {
        memcpy(text, REPLACEMENT_CHARACTER, sizeof REPLACEMENT_CHARACTER - 1);
        return 3;
    }
    *text = '?';
    return 1;
}

/* An editor's buffer can hold unpaired surrogates and bytes that are not UTF-8, which jansson rejects.
 * Dropping the message would leave the document stale, so each becomes a character of the same width in both
 * position encodings. */
static void repair_unicode(char *body, size_t size)
{
    for (size_t i = 0; i < size;)
        i += body[i] == '\\'  ? repair_escape(body + i, size - i)
             : body[i] & 0x80 ? repair_character(body + i, size - i)
                              : 1;
}

static json_t *parse_message(char *body, size_t size, json_error_t *error)
{
    const size_t flags = JSON_ALLOW_NUL | JSON_DECODE_ANY;
    json_t *message = json_loadb(body, size, flags, error);
    if (message)
        return message;
    repair_unicode(body, size);
    return json_loadb(body, size, flags, error);
}

json_t *transport_read(void)
{
    json_t *message = nullptr;
    for (size_t size; !message && (size = read_headers());) {
        char *body = malloc(size);
        json_error_t error = {.text = "the message is cut short, or too large for the memory"};
        if (body && fread(body, 1, size, stdin) == size)
            message = parse_message(body, size, &error);
        free(body);
        if (!message)
            transport_send_error(nullptr, RPC_PARSE_ERROR, error.text);
    }
    return message;
}

void transport_send(struct str message)
{
    flockfile(stdout);
    printf("Content-Length: %zu\r\n\r\n", message.length);
    fwrite(message.data, 1, message.length, stdout);
    fflush(stdout);
    funlockfile(stdout);
}

static void send_tree(json_t *message)
{
    json_object_set_new(message, "jsonrpc", json_string("2.0"));
    char *text = json_dumps(message, JSON_COMPACT);
    if (text)
        transport_send(str_from_text(text));
    free(text);
    json_decref(message);
}

void transport_send_result(json_t *id, json_t *result)
{
    send_tree(json_pack("{sO so}", "id", id, "result", result));
}

void transport_send_error(json_t *id, enum rpc_error code, const char *message)
{
    json_t *text = json_string(message); /* jansson's own errors can quote half a character */
    send_tree(json_pack("{sO? s{si so}}", "id", id, "error", "code", code, "message",
                        text ? text : json_string("the text is not UTF-8")));
}

void transport_notify(const char *method, json_t *params)
{
    send_tree(json_pack("{ss so}", "method", method, "params", params));
}

void transport_request(const char *method, json_t *params)
{
    static atomic_int last_id;
    send_tree(json_pack("{si ss so}", "id", ++last_id, "method", method, "params", params));
}
