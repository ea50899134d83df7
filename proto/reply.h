/* The result of a request: an outcome, and the bytes to send or print. */
#ifndef BUFD_PROTO_REPLY_H
#define BUFD_PROTO_REPLY_H

#include "proto/request.h"

/* The exit codes of every program. */
enum exit_code { EXIT_DONE, EXIT_REJECTED, EXIT_USAGE, EXIT_SERVICE_FAILED, EXIT_UNCHECKED };

enum reply_outcome {
    REPLY_OK,          /* 200, exit 0 */
    REPLY_MALFORMED,   /* 400, exit 2: bad JSON, option, pipeline or op model */
    REPLY_REJECTED,    /* 422, exit 1: the module has errors */
    REPLY_UNCHECKED,   /* 424, exit 4: the requested check is incomplete */
    REPLY_OVER_BUDGET, /* 413, exit 3: past the memory limit */
    REPLY_TIMED_OUT,   /* 504, exit 3 */
    REPLY_CANCELLED,   /* 499, exit 3: the client disconnected */
    REPLY_FAILED,      /* 500, exit 3: an internal or system error */
};

unsigned reply_get_http_status(enum reply_outcome outcome);
enum exit_code reply_get_exit_code(enum reply_outcome outcome);
/* Returns the "error" member of a failed JSON reply, which is also a metric label: "ok", "malformed", ... */
const char *reply_get_outcome_name(enum reply_outcome outcome);
const char *reply_get_content_type(bool is_json);
/* Whether the same request would get the same reply again. */
bool reply_is_cacheable(enum reply_outcome outcome);

/* `data` is from malloc. To take ownership, copy `data` and set it to null. */
struct reply_bytes {
    char *data;
    size_t size;
};

/* `name` is static and one of a fixed set: "decode", "parse", "verify", "print", "report", "check", "explain"
 * or a pass's. */
struct reply_timing {
    const char *name;
    uint64_t nanoseconds;
};

constexpr int REPLY_TIMINGS_MAX = 48;

struct reply {
    enum reply_outcome outcome;
    bool is_json;             /* `body` is the JSON reply: one line, which ends in a newline */
    const char *content_type; /* static */
    struct reply_bytes body;  /* when not JSON: the output; empty if the compile failed */

    /* With `request.allows_splices`: an array of struct splice, which complete `body` with ranges of the
     * request's body or of `mapping`. */
    struct reply_bytes splices;
    struct reply_bytes mapping; /* from mmap(); only after delegation */

    /* Only when not JSON. Over HTTP, a failure's body is `messages`. */
    struct reply_bytes messages; /* errors, warnings and remarks in MLIR's form */
    struct reply_bytes report;   /* a JSON document, if the "report" option was given */

    struct reply_timing timings[REPLY_TIMINGS_MAX]; /* summed by name */
    size_t timing_count;
    size_t peak_memory_bytes;
};

void reply_free(struct reply *reply);
/* Empties `mapping`, which may be empty already. */
void reply_bytes_unmap(struct reply_bytes *mapping);

/* Fills `reply` with an error for a request that is rejected before compilation. `code` becomes "error"
 * and the code of the single diagnostic. `message` may contain any bytes. */
void reply_init_error(struct reply *reply, enum reply_outcome outcome, bool as_json, const char *code,
                      const char *message);

/* Every JSON reply starts with these bytes and omits the request's id, so one cached body serves every
 * client: send a head from reply_write_head(), then the body from offset REPLY_HEAD_SIZE. */
#define REPLY_HEAD "{\"cached\":false,"
#define REPLY_HEAD_CACHED "{\"cached\":true ,"
constexpr int REPLY_HEAD_SIZE = sizeof REPLY_HEAD - 1;
constexpr int REPLY_HEAD_MAX = REQUEST_ID_MAX + 64;

/* Writes `{"id":ID,"status":N,"cached":B,` and returns its size. `id` is JSON text, as request_find_id
 * finds it; with `id_size` 0 it is left out, and so is a `status` of 0. */
size_t reply_write_head(char head[REPLY_HEAD_MAX], const char *id, size_t id_size, unsigned status,
                        bool cached);

#endif
