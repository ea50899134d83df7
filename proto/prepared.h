/* A pipeline or a set of op models, parsed once in a job of its own and then shared by other jobs. */
#ifndef BUFD_PROTO_PREPARED_H
#define BUFD_PROTO_PREPARED_H

#include "core/ir/job.h"
#include "proto/reply.h"

struct prepared {
    struct job job;
    enum reply_outcome outcome;
    const void *result; /* a struct pipeline, or op definitions ending in null; null unless REPLY_OK */
    /* For REPLY_MALFORMED, the first error. */
    const char *code;
    const char *message;
    const char *pointer; /* may be null */
};

/* Both return null only if the system has no memory. `limits` may be null. */
struct prepared *prepare_pipeline(const struct context *context, struct str text,
                                  const struct request_limits *limits);
struct prepared *prepare_op_models(const struct context *context, struct str text,
                                   const struct request_limits *limits);
void prepared_destroy(void *prepared);

struct job_limits get_job_limits(const struct request_limits *limits);
/* `rejection` is what JOB_REJECTED means to the caller. */
enum reply_outcome get_reply_outcome(enum job_outcome outcome, enum reply_outcome rejection);

#endif
