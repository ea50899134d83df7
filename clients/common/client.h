/* Sends a request to an in-process compiler or to a daemon. Both give the same reply.
 *
 * The client never starts a daemon. An unreachable daemon is an error, with no fallback to compiling in
 * process. */
#ifndef BUFD_CLIENTS_CLIENT_H
#define BUFD_CLIENTS_CLIENT_H

#include "clients/delegation/delegation.h"
#include "proto/reply.h"

struct client_options {
    const char *server;       /* "unix:PATH", a URL or HOST:PORT; null or empty to compile in process */
    const char *token_file;   /* the token is its first line; may be null */
    const char *ca_file;      /* trusted instead of the system's authorities; may be null */
    unsigned retries;         /* after a lost connection, or status 429, 500, 502 or 503 */
    unsigned timeout_seconds; /* for each attempt; 0 for none */
    unsigned memory_limit_mb; /* of a compile in process; 0 for the default */
    bool bypasses_cache;
    bool is_batch; /* submits at batch priority */
    struct delegation_settings delegation;
};

/* The defaults, with BUFD_SERVER, BUFD_TOKEN_FILE, BUFD_CA_FILE and the delegation settings from the
 * environment. */
struct client_options client_get_default_options(void);
bool client_options_has_server(const struct client_options *options);

struct client;
constexpr int CLIENT_ERROR_MAX = 512;

/* Does not connect. Returns null and fills `error` if `options` is invalid. The strings in `options` must
 * outlive the client. One thread at a time may use a client, and needs COMPILER_STACK_BYTES of stack. */
struct client *client_open(const struct client_options *options, char error[CLIENT_ERROR_MAX]);
/* `client` may be null. */
void client_close(struct client *client);

/* Always fills `reply`, which the caller passes to reply_free(). An unreachable daemon gives REPLY_FAILED
 * with a diagnostic. `cancel` may be null; another thread sets `*cancel` to get REPLY_CANCELLED promptly. */
void client_send(struct client *client, const struct request *request, const atomic_bool *cancel,
                 struct reply *reply);

/* Fetches a document such as "/v1/status" into `reply->body`. Only for a client with a server. */
void client_get(struct client *client, const char *path, struct reply *reply);

/* Returns the total number of retries so far. */
size_t client_get_retry_count(const struct client *client);

#endif
