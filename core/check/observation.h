/* Executes one function on one input, and records all that a caller can observe. */
#ifndef BUFD_CHECK_OBSERVATION_H
#define BUFD_CHECK_OBSERVATION_H

#include "core/check/inputs.h"
#include "core/check/signature.h"
#include "core/interpreter/interpreter.h"

/* A copy of a value that does not depend on its layout or its interpreter. A scalar has rank 0. */
struct snapshot {
    bool is_recorded;
    const struct type *element; /* a scalar type; a vector element adds dimensions */
    uint32_t rank;
    int64_t *sizes;
    int64_t element_count;
    struct scalar *elements; /* row-major; null in symbolic mode */
    const struct term *term; /* in symbolic mode */
    const struct op *last_write, *allocation;
};

struct global_snapshot {
    const struct op *global;
    struct snapshot contents;
};

/* The printed text has `length` bytes after `op`. */
struct print_event {
    const struct op *op;
    size_t length;
};

struct observation {
    struct execution_failure failure;
    struct execution_failure leak; /* its status is EXECUTION_COMPLETED if there is none */
    uint64_t step_count;
    struct snapshot *results;
    /* After the call: of the source, the memrefs and the read-only tensors; of the output, every memref that
     * was compared or written to. A memref that a writable tensor has used is unspecified, and not recorded.
     */
    struct snapshot *arguments;
    VEC(struct global_snapshot) globals;
    struct str printed_text;
    VEC(struct print_event) print_events;
    bool has_writable_tensor, has_unspecified_buffer;
};

struct execution_request {
    struct job *job;
    const struct signature_map *signature;
    const struct input *input;
    uint64_t step_limit;
    struct symbolic_state *symbolic; /* null in concrete mode */
    /* An update of a writable tensor may or may not be in place. If this is set, it makes the tensor's memref
     * unknown in the source program; otherwise the interpreter chooses. */
    bool updates_invalidate_buffers;
};

/* Both allocate in `job->lists`. */
struct observation observe_source(const struct execution_request *request);
struct observation observe_output(const struct execution_request *request, const struct observation *source);

#endif
