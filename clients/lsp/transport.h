/* JSON-RPC messages on standard input and output, each after a Content-Length header. */
#ifndef BUFD_CLIENTS_LSP_TRANSPORT_H
#define BUFD_CLIENTS_LSP_TRANSPORT_H

#include "core/support/str.h"

#include <jansson.h>

constexpr int MESSAGE_BYTES_MAX = 1 << 30;

/* U+FFFD, which stands for an unpaired surrogate. */
#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

enum rpc_error {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_NOT_INITIALIZED = -32002,
    RPC_CANCELLED = -32800,
    RPC_CONTENT_MODIFIED = -32801,
    RPC_REQUEST_FAILED = -32803,
};

/* The next message, or null at the end of the input. What is not JSON gets an error and is skipped. */
json_t *transport_read(void);

/* Thread-safe. They borrow `id`, and take ownership of `result` and `params`. */
void transport_send(struct str message);
void transport_send_result(json_t *id, json_t *result);
void transport_send_error(json_t *id, enum rpc_error code, const char *message);
void transport_notify(const char *method, json_t *params);
/* The editor's response is ignored. */
void transport_request(const char *method, json_t *params);

#endif
