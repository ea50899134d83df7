/* The state and helpers shared by the files that build the buffer flow graph. */
#ifndef BUFD_ANALYSIS_BUFFERS_GRAPH_BUILDER_H
#define BUFD_ANALYSIS_BUFFERS_GRAPH_BUILDER_H

#include "core/analysis/buffers/flow.h"
#include "core/analysis/calls/call_graph.h"

/* The handles among the results of `op` may refer to the buffer of `node`. */
struct handle_source {
    struct buffer_node *node;
    const struct op *op;
};

struct graph_builder {
    struct job *job;
    struct buffer_flow *flow;
    returns_owned_callback *returns_owned;
    void *callback_data;
    const struct call_graph *graph;
    struct callee_info *callees; /* by call node */
    uint32_t point;
    uint32_t buffer_op_count; /* the number of ops and arguments so far that involve buffers */
    VEC(struct handle_source) handle_sources; /* in this function */
    struct map task_nodes;                    /* by op id */
    op_vec async_calls;                       /* those with memref operands */
    bool returns_descriptors;                 /* some function so far does */
    uint32_t opaque_depth; /* the number of enclosing ops whose regions may run at any time */
};

/* `value` may be null. */
struct buffer_node *graph_add_node(struct graph_builder *builder, struct value *value, struct block *block,
                                   enum node_kind kind, unsigned provenance);
/* Adds a node without a value that connects many sources to many targets at `op`. */
struct buffer_node *graph_add_auxiliary_node(struct graph_builder *builder, const struct op *op);
/* Follows `replacement` links to their end, with path compression. */
struct buffer_node *node_find_representative(struct buffer_node *node);
/* Returns the current representative node of `buffer`. */
struct buffer_node *graph_get_node(struct graph_builder *builder, struct value *buffer);
struct flow_edge *graph_add_edge(struct graph_builder *builder, struct buffer_node *source,
                                 struct buffer_node *target);
void graph_record_use(struct graph_builder *builder, struct buffer_node *node, struct op *user);
void graph_record_address_taken(struct graph_builder *builder, struct buffer_node *node);
void graph_record_escape(struct buffer_node *node, const struct op *op);
void graph_record_store(struct buffer_node *node, const struct op *op);
/* `op` has unknown effects, so it may store `node` in any container operand with a matching element type. */
void graph_record_possible_store(struct buffer_node *node, const struct op *op);

/* In flow_propagation.c: a node that may receive an exposed allocation is exposed too. */
void buffer_flow_propagate_exposure(struct buffer_flow *flow, uint32_t first);

/* In flow_calls.c. */
void graph_initialize_callees(struct graph_builder *builder);
void graph_add_call(struct graph_builder *builder, struct op *call);
void graph_add_returned_descriptors(struct graph_builder *builder, const struct op *call);
void graph_summarize_function(struct graph_builder *builder, const struct op *function);
void graph_connect_calls(struct graph_builder *builder);

/* In flow_handles.c. */
bool op_has_handle_result(const struct op *op);
void graph_add_handles(struct graph_builder *builder);

/* In flow_tasks.c. */
void graph_record_task_use(struct graph_builder *builder, struct buffer_node *node, struct op *task);
/* For `user` itself, and for the ops around it that are not around `node`. */
void graph_record_asynchronous_uses(struct graph_builder *builder, struct buffer_node *node, struct op *user);

#endif
