#include "clients/common/client.h"

#include "clients/common/memory_limit.h"
#include "clients/common/remote.h"
#include "proto/compiler.h"

#include <stdio.h>
#include <stdlib.h>

constexpr int DEFAULT_RETRIES = 4;
constexpr int DEFAULT_TIMEOUT_SECONDS = 600; /* above the daemon's defaults for an upload and a job */
constexpr size_t PARSED_CACHE_BYTES = 1 << 20;

/* Exactly one of `compiler` and `remote` is set. */
struct client {
    struct compiler *compiler;
    struct remote *remote;
    unsigned memory_limit_mb;
    struct delegation_settings delegation;
    const atomic_bool *cancel; /* of the request in progress */
};

struct client_options client_get_default_options(void)
{
    return (struct client_options){
        .server = getenv("BUFD_SERVER"),
        .token_file = getenv("BUFD_TOKEN_FILE"),
        .ca_file = getenv("BUFD_CA_FILE"),
        .retries = DEFAULT_RETRIES,
        .timeout_seconds = DEFAULT_TIMEOUT_SECONDS,
        .delegation = delegation_get_environment_settings(),
    };
}

bool client_options_has_server(const struct client_options *options)
{
    return options->server && *options->server;
}

struct client *client_open(const struct client_options *options, char error[CLIENT_ERROR_MAX])
{
    if (!delegation_is_replacement_valid(&options->delegation)) {
        snprintf(error, CLIENT_ERROR_MAX, REPLACEMENT_ERROR_FORMAT, options->delegation.replacement);
        return nullptr;
    }
    snprintf(error, CLIENT_ERROR_MAX, "out of memory");
    struct client *client = calloc(1, sizeof *client);
    if (!client)
        return nullptr;
    client->memory_limit_mb = options->memory_limit_mb;
    client->delegation = options->delegation;
    if (client_options_has_server(options)) {
        client->remote = remote_open(options, error);
    } else {
        char *cause = nullptr;
        client->compiler =
            compiler_create(&(struct compiler_settings){.cache_bytes = PARSED_CACHE_BYTES}, &cause);
        free(cause);
    }
    if (client->remote || client->compiler)
        return client;
    free(client);
    return nullptr;
}

void client_close(struct client *client)
{
    if (!client)
        return;
    if (client->remote)
        remote_close(client->remote);
    else
        compiler_destroy(client->compiler);
    free(client);
}

static void compile_natively(void *data, const struct request *request, struct reply *reply)
{
    struct client *client = data;
    const atomic_bool *cancel = client->cancel;
    const struct request_limits limits = {
        .memory_bytes = get_memory_limit_bytes(client->memory_limit_mb, request->body_size),
        .cancel = cancel,
    };
    if (client->remote)
        remote_compile(client->remote, request, cancel, reply);
    else
        compile_request(client->compiler, request, &limits, reply);
}

void client_send(struct client *client, const struct request *request, const atomic_bool *cancel,
                 struct reply *reply)
{
    client->cancel = cancel;
    delegation_compile(&client->delegation, (struct native_compiler){compile_natively, client, cancel},
                       request, reply);
}

void client_get(struct client *client, const char *path, struct reply *reply)
{
    remote_get(client->remote, path, reply);
}

size_t client_get_retry_count(const struct client *client)
{
    return client->remote ? remote_get_retry_count(client->remote) : 0;
}
