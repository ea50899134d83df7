/* Runs a program without a shell, with its standard streams in memory files. */
#ifndef BUFD_CLIENTS_DELEGATION_PROCESS_H
#define BUFD_CLIENTS_DELEGATION_PROCESS_H

#include "core/support/splice.h"
#include "proto/reply.h"

struct process_request {
    const char *const *arguments; /* ends in null */
    struct str input;
    const struct splice *splices; /* that complete `input` */
    size_t splice_count;
    bool maps_bytecode;        /* an output that is bytecode goes to `mapped_output` */
    const atomic_bool *cancel; /* may be null */
};

struct process_result {
    int wait_status;
    struct reply_bytes output, messages; /* NUL-terminated */
    struct reply_bytes mapped_output;    /* for reply_bytes_unmap() */
};

/* The program is killed if `*request->cancel` is set or the calling thread ends. Returns 0, or the errno that
 * prevented the run. The caller releases the bytes in either case. */
[[nodiscard]] int process_run(const struct process_request *request, struct process_result *result);

#endif
