/* The shared memory between the daemon and one worker process: a ring of slots, each of which holds a request
 * and then its reply. While both sides are busy, a request costs no system call.
 *
 * A request's or reply's payload is in its slot's buffer. One that does not fit is in a shared memory file,
 * whose descriptor goes over the worker's socket. The daemon validates all that it reads from here. */
#ifndef BUFD_SERVER_CHANNEL_H
#define BUFD_SERVER_CHANNEL_H

#include "core/support/memory_pool.h"
#include "proto/compiler.h"

#include <sys/types.h>

/* The argv[0] with which the daemon's executable runs as a worker. */
#define WORKER_PROGRAM_NAME "bufd-worker"

/* What a worker inherits, besides standard error. */
enum worker_descriptor {
    WORKER_CHANNEL_FD = 3,
    WORKER_MEMORY_POOL_FD,
    WORKER_SOCKET_FD,
    WORKER_REQUEST_EVENT_FD, /* an eventfd that wakes the worker */
    WORKER_REPLY_EVENT_FD,   /* an eventfd that wakes the daemon */
    WORKER_FD_END,
};

constexpr size_t CHANNEL_SLOT_COUNT = 32;
constexpr size_t CHANNEL_SMALL_BUFFER_BYTES = 32 << 10;
constexpr size_t CHANNEL_LARGE_BUFFER_BYTES = 4 << 20;
/* A worker with this many requests queued does not signal a reply. The daemon polls it instead. */
constexpr size_t CHANNEL_LOW_WATERMARK = 4;
constexpr size_t CHANNEL_OPTIONS_MAX = 34;
constexpr size_t STAGE_NAME_BYTES = 64;

/* A queued slot belongs to the side that changes its state first: the worker to start the request, or the
 * daemon to revoke it. */
enum slot_state { SLOT_EMPTY, SLOT_QUEUED, SLOT_RUNNING, SLOT_DONE };

/* The payload is NUL-terminated strings: the compiler settings if `has_settings` (each pipeline's name and
 * text, then each op model's origin and text), each option's name and value, and the body unless
 * `has_body_file`. The payload's descriptor is sent before the body's. */
struct channel_request {
    size_t payload_size;
    size_t pipeline_count, op_model_count, parsed_cache_bytes;
    size_t option_count;
    size_t body_offset, body_size; /* the offset is in the body file */
    size_t memory_limit;
    enum request_syntax syntax;
    bool has_settings, has_body_file, requests_json;
};

struct stage_timing {
    uint64_t nanoseconds;
    char name[STAGE_NAME_BYTES];
};

enum reply_part { PART_BODY, PART_MESSAGES, PART_REPORT, PART_COUNT };

static inline size_t sum_part_sizes(const size_t part_sizes[PART_COUNT])
{
    return part_sizes[PART_BODY] + part_sizes[PART_MESSAGES] + part_sizes[PART_REPORT];
}

/* The payload is the parts, one after another. No member has invalid bit patterns. */
struct channel_reply {
    unsigned outcome;
    unsigned is_json;
    size_t part_sizes[PART_COUNT];
    size_t peak_memory_bytes;
    size_t rejected_bytes;        /* see struct memory_share */
    struct compiler_stats parsed; /* the hits and misses are this request's alone */
    size_t timing_count;
    struct stage_timing timings[REPLY_TIMINGS_MAX];
};

struct channel_slot {
    atomic_uint state;
    atomic_bool is_cancelled;
    bool uses_large_buffer;
    struct channel_request request;
    struct channel_reply reply;
    char buffer[CHANNEL_SMALL_BUFFER_BYTES];
};

struct channel {
    pid_t daemon_pid;
    unsigned max_nesting;
    atomic_uint is_worker_asleep;   /* the daemon must write the request event */
    atomic_uint is_reply_signalled; /* the worker need not write the reply event */
    struct memory_share job_memory; /* the daemon releases it if the worker dies */
    struct channel_slot slots[CHANNEL_SLOT_COUNT];
    char large_buffer[CHANNEL_LARGE_BUFFER_BYTES]; /* for a request that is sent to an idle worker */
};

/* `sequence` counts the worker's requests from 0. */
static inline struct channel_slot *channel_get_slot(struct channel *channel, size_t sequence)
{
    return &channel->slots[sequence % CHANNEL_SLOT_COUNT];
}

/* Returns null if `payload_size` bytes do not fit. */
static inline char *channel_get_buffer(struct channel *channel, size_t sequence, bool is_large,
                                       size_t payload_size)
{
    if (payload_size > (is_large ? CHANNEL_LARGE_BUFFER_BYTES : CHANNEL_SMALL_BUFFER_BYTES))
        return nullptr;
    return is_large ? channel->large_buffer : channel_get_slot(channel, sequence)->buffer;
}

#endif
