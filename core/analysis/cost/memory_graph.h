/* The cost model's view of one block: its ops as nodes, and the tensor contents that they create and use. It
 * does not depend on the order of the ops, so one graph evaluates any number of schedules. */
#ifndef BUFD_ANALYSIS_COST_MEMORY_GRAPH_H
#define BUFD_ANALYSIS_COST_MEMORY_GRAPH_H

#include "core/analysis/cost/cost_model.h"

constexpr uint32_t NO_INDEX = UINT32_MAX;
/* A larger size counts as this one, so that the sum over the tensors of a block does not overflow. */
constexpr int64_t MAX_MODELLED_BYTES = INT64_C(1) << 38;

enum version_kind : uint8_t {
    VERSION_LOCAL,     /* the result of a node */
    VERSION_UNDEFINED, /* it has no contents, so it needs no buffer yet */
    VERSION_WRITABLE,  /* in a buffer that the block does not allocate */
    VERSION_READ_ONLY, /* the same, and it must not be written */
};

/* The contents of a buffer between two writes. A tensor and its views have one version. */
struct tensor_version {
    int64_t bytes;
    uint32_t destination; /* the version whose buffer it takes if that has no later use, or NO_INDEX */
    uint32_t use_count;   /* the nodes that use it */
    uint32_t last_use;    /* an index in `uses` */
    uint32_t alias_class; /* a union-find parent: versions of one class may share a buffer */
    enum version_kind kind;
    bool copies_destination;      /* if it gets a new buffer */
    bool is_written;              /* by a node */
    bool is_in_final_destination; /* it will be computed where it is materialized */
    uint32_t origin;              /* the first version of its chain of destinations */
};

enum use_kind : uint8_t {
    USE_READ,
    USE_DESTINATION, /* a result takes the buffer, if this is the last use */
    USE_WRITE,       /* the node may write a part of the buffer, which keeps its version */
};

struct version_use {
    uint32_t version;
    uint32_t reusing_version; /* an element-wise result that may overwrite it, or NO_INDEX */
    enum use_kind kind;
};

struct memory_node {
    struct op *op;
    struct range uses;         /* each version at most once */
    struct range results;      /* in `results`: the versions that it allocates or computes in place */
    struct range predecessors; /* the nodes that define its operands and captured values, without repeats */
    struct memory_cost inner;  /* of its regions or its callee, beyond its results, and its own copies */
};

/* A value that a block uses and does not define. */
struct capture {
    const struct value *value;
    uint32_t version;
    bool is_written;
};

struct memory_graph {
    struct job *job;
    const struct block *block;
    VEC(struct memory_node) nodes; /* in program order */
    VEC(struct tensor_version) versions;
    VEC(struct version_use) uses;
    index_vec results, predecessors;
};

/* In the scratch arena. Pushes the block's captures on `model->captures`. `op_count` is that of `block`. */
struct memory_graph memory_graph_build(struct cost_model *model, const struct block *block,
                                       uint32_t op_count);
/* Like cost_model_measure_block(), and leaves the block's captures on `model->captures`. */
struct memory_cost cost_model_measure_nested_block(struct cost_model *model, const struct block *block);

/* ---- The execution of a graph's nodes in some topological order */

struct version_state {
    int64_t held_bytes; /* of the buffer that it occupies, if the block allocated that */
    uint32_t remaining_use_count;
};

struct memory_simulation {
    const struct memory_graph *graph;
    struct version_state *versions;
    int64_t live_bytes;
    struct memory_cost cost;
};

/* In the scratch arena. */
struct memory_simulation simulation_start(const struct memory_graph *graph);
/* Returns the most bytes that are live while the node runs. */
int64_t simulation_execute_node(struct memory_simulation *simulation, uint32_t node_index);
/* `order` has every node index; null means program order. If `live_bytes` is not null, it receives the result
 * of simulation_execute_node() for each position. */
struct memory_cost memory_graph_measure(const struct memory_graph *graph, const uint32_t *order,
                                        int64_t *live_bytes);

#endif
