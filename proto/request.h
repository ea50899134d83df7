/* A request as it arrives, from HTTP or from a command line, and the limits that it runs under.
 * Nothing here is decoded yet, so a daemon can fill one in without spending time on its event loop. */
#ifndef BUFD_PROTO_REQUEST_H
#define BUFD_PROTO_REQUEST_H

#include "core/support/str.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

struct bufd_callbacks;
struct memory_share;

enum request_syntax {
    REQUEST_TEXT, /* the body is the module, and `options` holds the options */
    REQUEST_JSON, /* the body is a JSON object with a "module" member; the reply is JSON too */
};

/* One pair of a query string, already percent-decoded. The names are those of the JSON request's members.
 * A null or empty value turns a flag on. A list is separated by commas. */
struct request_option {
    const char *name;
    const char *value;
};

/* Every pointer is borrowed until the reply is made. */
struct request {
    enum request_syntax syntax;
    const char *body; /* body[body_size] must be a readable NUL, unless the body is bytecode */
    size_t body_size;
    const struct request_option *options; /* with a JSON body, its members take precedence */
    size_t option_count;
    bool requests_json;  /* reply to a text request in JSON */
    bool allows_splices; /* see `reply.splices` */
    /* A read-only file mapping in `body`, which need not stay resident; may be empty. */
    struct str mapped_pages;
    const struct bufd_callbacks *callbacks; /* only from the C API; may be null */
};

/* Zero means no limit, apart from nesting, where it means the core's default. */
struct request_limits {
    size_t memory_bytes; /* the decoded JSON, the job's arena and the reply together */
    unsigned nesting;
    unsigned thread_count;      /* for the parts of a split file; 0 means 1 */
    uint64_t deadline_ns;       /* on CLOCK_MONOTONIC, the clock of uv_hrtime */
    const atomic_bool *cancel;  /* may be null; any thread may set it */
    struct memory_share *share; /* of a pool that many jobs share; may be null */
    size_t failing_allocation;  /* for tests: this allocation of the job fails, counting from 1 */
};

/* The byte range of a batch item's "id" value in its JSON text. A cache omits this range from its key. */
struct request_id {
    size_t offset;
    size_t size;
};

/* Finds the top-level "id" without building a tree. On success the range is a valid JSON string or integer
 * of at most REQUEST_ID_MAX bytes, even if the rest of the body is malformed. */
constexpr int REQUEST_ID_MAX = 4200;
bool request_find_id(const char *body, size_t body_size, struct request_id *id);

#endif
