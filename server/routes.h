/* The daemon's endpoints. */
#ifndef BUFD_SERVER_ROUTES_H
#define BUFD_SERVER_ROUTES_H

#include "server/http_request.h"

enum route_access {
    ACCESS_TOKEN,  /* needs the token, if the daemon has one */
    ACCESS_PUBLIC, /* the same bytes for every daemon, so no token */
    ACCESS_PROBE,  /* no token and no Host check, for load balancers */
};

struct route {
    const char *path;
    /* Responds, or returns without a response, which suspends the connection until one is sent. */
    void (*serve)(struct http_request *http_request);
    const char *content_security_policy;
    enum route_access access;
    bool takes_body; /* by POST; the others take GET and HEAD */
    bool hashes_body;
    bool has_json_errors; /* errors are JSON, whatever the Accept header says */
};

const struct route *route_find(const char *path);

/* As an Allow header lists them. */
static inline const char *route_get_methods(const struct route *route)
{
    return route->takes_body ? "POST" : "GET, HEAD";
}

/* Names the nearest path, in `message`, which has UNKNOWN_NAME_MESSAGE_MAX bytes. */
const char *route_suggest(const char *path, char *message);

#endif
