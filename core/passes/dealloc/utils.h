/* Helpers shared by the deallocation passes. */
#ifndef BUFD_PASSES_DEALLOC_UTILS_H
#define BUFD_PASSES_DEALLOC_UTILS_H

#include "core/analysis/buffers/flow.h"
#include "core/ir/builder.h"
#include "core/passes/dealloc/dealloc.h"

extern const struct pass_option ownership_option_table[];

void expand_realloc(struct job *job, struct op *realloc, bool emit_dealloc);

/* The follow-up work that insert_frees() requires. */
struct dealloc_result {
    bool has_dealloc_ops; /* bufferization.dealloc */
    bool needs_cleanup;
};

[[nodiscard]] bool insert_frees(struct job *job, struct op *root, const struct ownership_options *options,
                                struct dealloc_result *result);

/* Returns the private functions with a body whose only uses are calls inside functions. The result is
 * allocated in the scratch arena. */
op_vec find_internal_functions(struct job *job, struct op *root);
/* Returns the same set as an array indexed by op id. */
const bool *mark_internal_functions(struct job *job, struct op *root);

/* Returns whether it changed a loop, which invalidates the flow graph. */
bool serialize_reductions(const struct buffer_flow *flow);

/* Returns whether it added an await, which invalidates the flow graph. */
bool join_tasks_with_payloads(struct buffer_flow *flow);

bool should_merge_edges(const struct buffer_flow *flow, const struct block_order *order);
/* Merges the edges of `region` that have a common target along the dominator tree, so that they share
 * frees. */
void merge_exit_edges(struct job *job, struct region *region);
/* Setting the operands of one edge takes time linear in the operand count of `terminator`. */
static inline bool edges_are_cheap_to_edit(const struct op *terminator)
{
    return terminator->successor_count <= 2;
}

/* Inserts a block on an edge, and returns its terminator, which takes over the edge's operands. */
struct op *split_edge(struct job *job, struct op *terminator, uint32_t successor, uint32_t operand_count);

/* Replaces the bufferization.dealloc `op` by frees, guards and comparisons, and returns the replacements
 * of its results. `addresses` has an entry for each retained value and then for each memref. If it is
 * null, their aligned pointers are used. */
struct value **lower_dealloc(struct job *job, struct op *op, struct value **addresses);
/* Builds an scf.if, and returns a builder for what is to run only if `condition` holds. */
struct builder build_guard(struct builder *builder, struct value *condition);

/* Returns the view of `buffer` that has its base type; see buffer_get_base_type(). */
struct value *build_base_buffer(struct builder *builder, struct value *buffer);

/* The largest alignments that a module requests. Set `flow`, and leave the rest zero. */
struct clone_alignments {
    const struct buffer_flow *flow;
    struct map by_element; /* from an element type to an attribute */
    bool is_computed;
};

/* Like build_buffer_copy(), but it keeps a large alignment that `source` may have. The copy is a
 * bufferization.clone if it needs none, and MLIR can lower a clone of that type. */
struct value *build_buffer_clone(struct builder *builder, struct value *source,
                                 struct clone_alignments *alignments);

#endif
