/* Responds to the request option `explain`, with further compiles of the request's module. */
#ifndef BUFD_PROTO_EXPLAIN_REQUEST_H
#define BUFD_PROTO_EXPLAIN_REQUEST_H

#include "proto/compiler.h"
#include "proto/options.h"

/* Start with the first four fields set, and the rest zero. */
struct explain_request {
    struct compiler *compiler;
    const struct compile_options *options;
    struct request_limits limits;
    struct arena *json_arena; /* must outlive explain_request_destroy() */
    struct explanation explanation;
    enum reply_outcome limit_outcome; /* of a compile that exceeded a limit */
    struct reply trial_reply;
};

/* Appends to `out` the members of a JSON reply, or else the explanation itself. Reports an error for each
 * statistic over its limit. `job` is empty and has the request's op models. Returns
 * false if the module is rejected or over a limit. */
bool explain_request_run(struct explain_request *request, struct job *job, bool as_members,
                         struct buffer *out);
void explain_request_destroy(struct explain_request *request);

#endif
