#include "server/sockets.h"

#include "server/log.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <netdb.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

static struct sockaddr *get_address(struct endpoint *endpoint)
{
    return (struct sockaddr *)&endpoint->address;
}

static const char *get_socket_path(const struct endpoint *endpoint)
{
    return ((const struct sockaddr_un *)&endpoint->address)->sun_path;
}

bool endpoint_is_tcp(const struct endpoint *endpoint)
{
    return endpoint->address.ss_family != AF_UNIX;
}

const char *endpoint_get_name(const struct endpoint *endpoint, char name[ENDPOINT_NAME_MAX])
{
    if (!endpoint_is_tcp(endpoint))
        return get_socket_path(endpoint);
    char host[64] = "";
    char port[8] = "";
    getnameinfo((const struct sockaddr *)&endpoint->address, endpoint->address_size, host, sizeof host, port,
                sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(name, ENDPOINT_NAME_MAX, endpoint->address.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host,
             port);
    return name;
}

static bool is_local(const struct sockaddr_storage *address)
{
    if (address->ss_family == AF_INET)
        return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
    if (address->ss_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
    return address->ss_family == AF_UNIX;
}

bool sockets_are_exposed(const struct sockets *sockets)
{
    for (size_t i = 0; i < sockets->count; i++)
        if (!is_local(&sockets->endpoints[i].address))
            return true;
    return false;
}

static struct endpoint *add_endpoint(struct sockets *sockets)
{
    struct endpoint *endpoint = &sockets->endpoints[sockets->count++];
    *endpoint = (struct endpoint){.descriptor = -1, .lock = -1};
    return endpoint;
}

static bool read_bound_address(struct endpoint *endpoint)
{
    endpoint->address_size = sizeof endpoint->address;
    return getsockname(endpoint->descriptor, get_address(endpoint), &endpoint->address_size) == 0;
}

static bool inherit_socket(struct endpoint *endpoint, int descriptor)
{
    endpoint->descriptor = descriptor;
    return (sd_is_socket(descriptor, AF_UNSPEC, SOCK_STREAM, true) > 0 && read_bound_address(endpoint)) ||
           log_error("inherited descriptor %d is not a listening stream socket", descriptor);
}

static bool resolve_unix(struct endpoint *endpoint, const char *directory, const char *name)
{
    struct sockaddr_un *address = (struct sockaddr_un *)&endpoint->address;
    address->sun_family = AF_UNIX;
    endpoint->address_size = sizeof *address;
    size_t length = snprintf(address->sun_path, sizeof address->sun_path, "%s%s", directory, name);
    return length < sizeof address->sun_path ||
           log_error("socket path '%s%s' has %zu bytes; expected at most %zu", directory, name, length,
                     sizeof address->sun_path - 1);
}

static bool is_port(const char *text)
{
    return *text && !text[strspn(text, "0123456789")] && strtoul(text, nullptr, 10) <= UINT16_MAX;
}

/* Of a name's addresses, IPv4 is preferred: every client that tries "localhost" reaches it. */
static bool resolve_tcp(struct endpoint *endpoint, const char *text)
{
    const char *colon = strrchr(text, ':');
    if (!colon || colon == text || !is_port(colon + 1))
        return log_error("listen takes HOST:PORT, such as 127.0.0.1:7433, not '%s'", text);
    int brackets = text[0] == '[' && colon[-1] == ']';
    char host[NI_MAXHOST];
    snprintf(host, sizeof host, "%.*s", (int)(colon - text) - 2 * brackets, text + brackets);

    struct addrinfo *found;
    int status = getaddrinfo(host, colon + 1, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (status != 0)
        return log_error("cannot resolve %s: %s", text, gai_strerror(status));
    const struct addrinfo *chosen = found;
    while (chosen->ai_family != AF_INET && chosen->ai_next)
        chosen = chosen->ai_next;
    memcpy(&endpoint->address, chosen->ai_addr, chosen->ai_addrlen);
    endpoint->address_size = chosen->ai_addrlen;
    freeaddrinfo(found);
    return true;
}

bool sockets_resolve(struct sockets *sockets, const struct settings *settings)
{
    int inherited_count = sd_listen_fds(true);
    size_t address_count = json_array_size(settings->listen);
    if (inherited_count > ENDPOINTS_MAX || address_count >= ENDPOINTS_MAX)
        return log_error("too many sockets: %d inherited and %zu in listen; expected at most %d and %d",
                         inherited_count, address_count, ENDPOINTS_MAX, ENDPOINTS_MAX - 1);
    for (int i = 0; i < inherited_count; i++)
        if (!inherit_socket(add_endpoint(sockets), SD_LISTEN_FDS_START + i))
            return false;
    if (inherited_count > 0)
        return true;

    for (size_t i = 0; i < address_count; i++)
        if (!resolve_tcp(add_endpoint(sockets), json_string_value(json_array_get(settings->listen, i))))
            return false;
    if (settings->socket)
        return resolve_unix(add_endpoint(sockets), "", settings->socket);
    if (address_count)
        return true;
    const char *runtime_directory = getenv("XDG_RUNTIME_DIR");
    if (!runtime_directory || !*runtime_directory)
        return log_error("XDG_RUNTIME_DIR is not set: give --socket PATH or --listen HOST:PORT");
    return resolve_unix(add_endpoint(sockets), runtime_directory, "/bufd.sock");
}

static const char *format_lock_path(const struct endpoint *endpoint, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s.lock", get_socket_path(endpoint));
    return path;
}

/* Only a socket without a listener may be replaced: its daemon was killed. */
static bool is_stale(struct endpoint *endpoint)
{
    struct stat status;
    if (lstat(get_socket_path(endpoint), &status) != 0 || !S_ISSOCK(status.st_mode))
        return false;
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (probe < 0)
        return false;
    bool refused =
        connect(probe, get_address(endpoint), endpoint->address_size) != 0 && errno == ECONNREFUSED;
    close(probe);
    return refused;
}

/* The lock keeps two daemons that start together from each finding the other's socket stale. */
static bool bind_unix(struct endpoint *endpoint)
{
    char path[PATH_MAX];
    int lock = open(format_lock_path(endpoint, path), O_RDONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (lock < 0)
        return false;
    if (flock(lock, LOCK_EX | LOCK_NB) != 0) {
        close(lock);
        errno = EADDRINUSE;
        return false;
    }
    if (is_stale(endpoint))
        unlink(get_socket_path(endpoint));
    mode_t mask = umask(0177);
    bool bound = bind(endpoint->descriptor, get_address(endpoint), endpoint->address_size) == 0;
    umask(mask);
    if (bound) {
        endpoint->lock = lock;
        return true;
    }
    int cause = errno;
    unlink(path);
    close(lock);
    errno = cause;
    return false;
}

/* The address is read back, since port 0 asks the system to choose. */
static bool bind_tcp(struct endpoint *endpoint)
{
    const int on = 1;
    setsockopt(endpoint->descriptor, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    if (endpoint->address.ss_family == AF_INET6)
        setsockopt(endpoint->descriptor, IPPROTO_IPV6, IPV6_V6ONLY, &on, sizeof on);
    return bind(endpoint->descriptor, get_address(endpoint), endpoint->address_size) == 0 &&
           read_bound_address(endpoint);
}

static bool open_endpoint(struct endpoint *endpoint)
{
    if (endpoint->descriptor >= 0)
        return fcntl(endpoint->descriptor, F_SETFL, O_NONBLOCK) == 0;
    endpoint->descriptor = socket(endpoint->address.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    return endpoint->descriptor >= 0 &&
           (endpoint_is_tcp(endpoint) ? bind_tcp(endpoint) : bind_unix(endpoint)) &&
           listen(endpoint->descriptor, SOMAXCONN) == 0;
}

bool sockets_open(struct sockets *sockets)
{
    for (size_t i = 0; i < sockets->count; i++) {
        if (open_endpoint(&sockets->endpoints[i]))
            continue;
        const char *cause = strerror(errno);
        char name[ENDPOINT_NAME_MAX];
        return log_error("cannot listen on %s: %s", endpoint_get_name(&sockets->endpoints[i], name), cause);
    }
    return true;
}

void sockets_close(struct sockets *sockets)
{
    for (struct endpoint *endpoint = sockets->endpoints; endpoint < sockets->endpoints + sockets->count;
         endpoint++) {
        if (endpoint->lock >= 0) {
            char path[PATH_MAX];
            unlink(get_socket_path(endpoint));
            unlink(format_lock_path(endpoint, path));
            close(endpoint->lock);
        }
        if (endpoint->descriptor >= 0)
            close(endpoint->descriptor);
        endpoint->descriptor = endpoint->lock = -1;
    }
}
