/* Computes the lifetime of buffers that are stored in memory, or that leave their function without a memref.
 *
 * A container is a memref of memrefs, an !async.value of a memref, or a returned descriptor. In each
 * function, a buffer, the containers that may store it and the values that may be loaded from them form one
 * set. The buffer is dead once control leaves the innermost region that contains all members of its set.
 *
 * Two things are known only at run time: which buffers a callee adds to a set, and which buffers are released
 * from it, because the program frees them or stores them in a container with an unbounded lifetime. A set
 * with either has a registry, a run-time table of its buffers that are still to be freed. If the set outlives
 * a call, the caller passes the registry to the callee. */
#ifndef BUFD_ANALYSIS_BUFFERS_CONTAINERS_H
#define BUFD_ANALYSIS_BUFFERS_CONTAINERS_H

#include "core/analysis/buffers/flow.h"

struct container_options {
    const bool *is_candidate; /* by node index: an allocation that can have no owner */
    const bool *keeps_frees;  /* by class: the program's frees of its nodes remain in the output */
    bool can_change_signatures;
};

/* The buffers of one set that have one base type. */
struct registry {
    const struct type *base_type; /* see buffer_get_base_type() */
    struct op *function;
    const struct region *region; /* which creates it, and frees its buffers; null if the caller passes it */
    uint32_t index;              /* in `container_sets.registries`, if it is active */
    bool may_be_filled;          /* its function, or a callee, may add a buffer */
    bool is_active;              /* it exists at run time */
    bool returns_tensor;         /* the function may return one of its buffers as a tensor */
};

enum registry_use_kind {
    REGISTRY_ADD,     /* after `op`, which allocates `buffer` */
    REGISTRY_RELEASE, /* before `op`, which frees `buffer` or passes it to another owner */
    REGISTRY_PASS,    /* as the next additional operands of `op`, a call */
};

struct registry_use {
    enum registry_use_kind kind;
    struct op *op;
    struct value *buffer;
    const struct registry *registry;  /* null if a call has none to pass */
    const struct registry *parameter; /* the callee's registry that receives it */
};

struct container_scope {
    uint32_t depth;      /* of the region that contains the set, or 0 if the set may outlive the function */
    bool returns_handle; /* the function may return a tensor of a member of the set */
    bool is_registered;  /* a registry frees the buffer, and the other fields are zero */
    bool is_released;    /* its own block releases the buffer, and the other fields are zero */
};

struct container_sets {
    struct container_scope *scopes; /* by node index, for each candidate */
    /* The active registries and their uses. A function's parameters, and a call's operands, are in order. */
    VEC(struct registry *) registries;
    VEC(struct registry_use) uses;
    /* The calls that would pass a registry to a function whose signature cannot change. Unless this is empty,
     * they must be redirected to private clones, and the sets built again. */
    op_vec calls_to_redirect;
};

/* The result is allocated in the scratch arena. */
struct container_sets *container_sets_build(struct buffer_flow *flow, struct op *root,
                                            const struct container_options *options);

/* Returns the type in which a free receives a buffer of `type`: of rank 0, if the layout is strided. */
const struct type *buffer_get_base_type(struct job *job, const struct type *type);

#endif
