/* The listening sockets: those inherited from systemd, or else those that the settings name. */
#ifndef BUFD_SERVER_SOCKETS_H
#define BUFD_SERVER_SOCKETS_H

#include "server/settings.h"

#include <sys/socket.h>
#include <sys/un.h>

constexpr int ENDPOINTS_MAX = 16;
constexpr int ENDPOINT_NAME_MAX = 128;

struct endpoint {
    struct sockaddr_storage address;
    socklen_t address_size;
    int descriptor; /* -1 when not open */
    int lock;       /* the lock file of a Unix socket that this process created, or -1 */
};

struct sockets {
    struct endpoint endpoints[ENDPOINTS_MAX];
    size_t count;
};

/* sockets_resolve() resolves the addresses without opening them. Both functions log the cause of a
 * failure. */
[[nodiscard]] bool sockets_resolve(struct sockets *sockets, const struct settings *settings);
[[nodiscard]] bool sockets_open(struct sockets *sockets);
/* Also removes the files that sockets_open made. Closing twice is harmless. */
void sockets_close(struct sockets *sockets);

/* Whether another machine could reach any of them. */
bool sockets_are_exposed(const struct sockets *sockets);
bool endpoint_is_tcp(const struct endpoint *endpoint);
/* "HOST:PORT", or a path. */
const char *endpoint_get_name(const struct endpoint *endpoint, char name[ENDPOINT_NAME_MAX]);

#endif
