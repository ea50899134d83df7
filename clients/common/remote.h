/* The implementation of client.h for a daemon, using libcurl. */
#ifndef BUFD_CLIENTS_REMOTE_H
#define BUFD_CLIENTS_REMOTE_H

#include "clients/common/client.h"

struct remote;

struct remote *remote_open(const struct client_options *options, char error[CLIENT_ERROR_MAX]);
void remote_close(struct remote *remote);

void remote_compile(struct remote *remote, const struct request *request, const atomic_bool *cancel,
                    struct reply *reply);
void remote_get(struct remote *remote, const char *path, struct reply *reply);
size_t remote_get_retry_count(const struct remote *remote);

#endif
