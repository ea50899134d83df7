/* Functions shared by the files that write replies. */
#ifndef BUFD_PROTO_REPLY_WRITING_H
#define BUFD_PROTO_REPLY_WRITING_H

#include "core/ir/job.h"
#include "proto/reply.h"

/* Leaves `buffer` empty. It does not allocate. */
struct reply_bytes reply_bytes_take(struct buffer *buffer);
/* Runs `write` in a job without limits and returns its output, which is empty if allocation fails. */
struct reply_bytes reply_bytes_from(bool (*write)(struct job *job, void *data), void *data);

void reply_set_kind(struct reply *reply, enum reply_outcome outcome, bool is_json);
/* Opens a JSON reply: REPLY_HEAD, "ok", and "error" unless that is null. */
void reply_open_json(struct buffer *out, const char *error);

#endif
