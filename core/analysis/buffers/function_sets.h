/* The buffer sets of one function, and their summary for its callers. See containers.h. */
#ifndef BUFD_ANALYSIS_BUFFERS_FUNCTION_SETS_H
#define BUFD_ANALYSIS_BUFFERS_FUNCTION_SETS_H

#include "core/analysis/buffers/containers.h"

enum set_flag : uint16_t {
    SET_UNBOUNDED = 1 << 0,    /* it may outlive every function, so none of its buffers is freed */
    SET_ASYNCHRONOUS = 1 << 1, /* a task may use it after the function returns */
    SET_RELEASES = 1 << 2,
    SET_RELEASES_ALIAS = 1 << 3,   /* through a value that may be any view of the allocation */
    SET_HAS_SHIFTED_VIEW = 1 << 4, /* whose address or base type differs from that of its allocation */
    SET_SUMMARY_FLAGS = (1 << 5) - 1,

    SET_OUTLIVES_CALL = 1 << 5,
    SET_HAS_PARAMETER = 1 << 6,
    SET_PASSES_REGISTRY = 1 << 7,
    SET_RETURNS_TENSOR = 1 << 8,
};

/* A registry that callers pass. */
struct registry_parameter {
    uint32_t entry_index; /* the first summary entry of its set */
    struct registry *registry;
};

/* A summary has one entry for each parameter of the function, followed by one for each result. */
struct set_summary {
    uint32_t *first_entries; /* by entry: the first entry in the same set; null before the first analysis */
    uint16_t *flags;         /* by entry */
    VEC(struct registry_parameter) parameters;
};

/* A registry_use whose callee may be analyzed again, which replaces its registries. */
struct set_use {
    enum registry_use_kind kind;
    struct op *op;
    struct value *buffer;
    uint32_t member; /* of the set; NO_SET_MEMBER for a call that passes none of its values */
    struct registry *registry;
    struct set_function *callee;
    uint32_t parameter_index; /* in the callee's summary */
};

constexpr uint32_t NO_SET_MEMBER = UINT32_MAX;

struct function_sets {
    struct set_summary summary;
    VEC(struct registry *) registries; /* its parameters are in the order of the summary */
    VEC(struct set_use) uses;
    struct container_scope *scopes; /* by node index, from the function's first node */
};

struct set_function {
    struct op *function;
    struct range nodes;
    op_vec calls; /* to it, including async.call */
    uint32_t reference_count;
    /* For calls in the module, and for other callers, whose containers have unbounded lifetimes. */
    struct function_sets called, exported;
    bool is_internal; /* it has no other callers */
    bool is_pending;
};

struct module_sets {
    struct buffer_flow *flow;
    const struct container_options *options;
    struct set_function *functions; /* by call node index */
    bool may_release_indirectly;    /* a function whose address is taken may release a container's element */
};

/* Returns the function with a body that `op` calls, or null. */
struct set_function *module_sets_get_callee(const struct module_sets *module, const struct op *op);

/* Iterates over the ops of `function`, without those of nested functions. Start with `op` = `function`. */
static inline struct op *function_walk_next(const struct op *op, const struct op *function)
{
    bool is_definition = op != function && (op_has_definition_regions(op) || op_has_trait(op, OP_FUNCTION));
    return is_definition ? op_walk_skip(op, function) : op_walk_next(op, function);
}

/* Uses the current summaries of the callees. The new summary includes the function's previous one, so that
 * repeated analyses reach a fixed point. */
struct function_sets function_sets_build(const struct module_sets *module,
                                         const struct set_function *function, bool is_exported);

#endif
