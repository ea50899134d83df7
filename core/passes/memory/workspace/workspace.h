/* The parts of bufd-workspace, which replaces every heap allocation by memory that the caller passes. */
#ifndef BUFD_PASSES_MEMORY_WORKSPACE_WORKSPACE_H
#define BUFD_PASSES_MEMORY_WORKSPACE_WORKSPACE_H

#include "core/analysis/buffers/lifetime.h"
#include "core/passes/memory/arena_layout.h"
#include "core/passes/utils/size_builder.h"

struct out_parameter {
    struct value *argument;
    uint32_t result_index;               /* in the input's signature */
    const struct size_expr *const *dims; /* known on entry */
    const struct size_expr *bytes;
    struct op *first_user; /* nothing accesses the argument before it; may be null */
};

struct workspace_function {
    uint32_t input_count; /* without the added arguments */
    struct out_parameter *out_parameters;
    uint32_t out_parameter_count;
    const struct size_expr *size; /* of its workspace; null until it is planned */
    bool has_buffers;             /* it has an allocation, or a call that takes a workspace */
    bool returns_workspace;       /* a result may be a view of its workspace */
};

struct workspace_planner {
    struct job *job;
    struct size_analysis *sizes; /* of the module before this pass */
    const struct call_graph *graph;
    const bool *has_non_call_use;         /* by op id */
    struct workspace_function *functions; /* by call node index */
};

/* Reports that `op` prevents a workspace, and returns false. */
bool workspace_report_error(struct job *job, const struct op *op, const char *reason);
/* The end of a sentence such as "its size ...", for `buffer`, which has a size that is not known on entry. */
const char *workspace_describe_size(const struct workspace_planner *planner, const struct value *buffer);

/* ---- out_parameters.c */

/* Converts every memref result of a public function, and those of a private one that need no copy or
 * that may be on its stack. */
[[nodiscard]] bool workspace_convert_results(struct workspace_planner *planner, const struct call_node *node);
/* Views the first bytes of `buffer`, which has the identity layout, with the type and sizes of `alloc`. */
struct value *build_prefix_view(struct builder *builder, struct value *buffer, const struct op *alloc);

/* ---- size_functions.c */

/* Builds @NAME_workspace_size and each @NAME_result_shape_N after the public function of `node`. */
[[nodiscard]] bool workspace_build_size_functions(const struct workspace_planner *planner,
                                                  const struct call_node *node);

/* ---- slots.c. Several executions of one allocation may be live at once; each uses one slot. */

struct slot_plan {
    op_vec parallel_loops; /* around it, innermost first */
    value_vec carriers;    /* the block arguments that may hold an earlier execution when it runs */
    const struct size_expr *count;
    int64_t first_id; /* of its slots, in the function */
};

struct slot_assigner {
    struct job *job;
    struct size_analysis *sizes;
    const struct buffer_flow *flow;
    struct map carried_nodes; /* by node index: the last op that was found to reach the node */
    struct map slot_ids;      /* by value id: the index value with the id of the slot that a memref views */
    value_vec pending;        /* memrefs whose slot id has no inputs yet */
    struct value *no_slot;
    int64_t id_count;
};

/* `op` is an allocation or a call. `is_carried` says that its results may reach an earlier block argument. */
[[nodiscard]] bool slots_plan(struct slot_assigner *assigner, struct op *op, bool is_carried,
                              struct slot_plan *plan);
/* Builds the index of a slot that is free when `op` runs. Returns null if there is only one slot. */
struct value *slots_build_index(struct slot_assigner *assigner, struct size_builder *sizes, struct op *op,
                                const struct slot_plan *plan);
/* Forwards the slot ids along with the memrefs. It follows slots_build_index() for all ops of a function. */
[[nodiscard]] bool slots_forward_ids(struct slot_assigner *assigner);

#endif
