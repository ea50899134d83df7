/* Which functions call which, as it was when built. Only OP_CALL ops count as calls. */
#ifndef BUFD_ANALYSIS_CALLS_CALL_GRAPH_H
#define BUFD_ANALYSIS_CALLS_CALL_GRAPH_H

#include "core/ir/ir.h"

struct call_site {
    struct op *op;
    struct call_node *caller; /* Null outside any function */
    struct call_node *callee; /* Null if it is not in the graph */
};

typedef VEC(struct call_site) call_site_vec;

struct call_node {
    struct op *function;
    struct block *body;    /* its first block; null if it has none */
    uint32_t index;        /* in `call_graph.nodes` */
    uint32_t component;    /* the strongly connected component; its nodes are adjacent */
    bool is_recursive;     /* it can reach itself */
    call_site_vec calls;   /* that it makes, in program order */
    call_site_vec callers; /* the calls to it, in program order */
};

struct call_graph {
    struct call_node *nodes; /* callees before their callers, as far as recursion allows */
    uint32_t count;
    index_vec by_op; /* by op id: 1 plus the node index of a function or of a call's callee */
};

/* Builds the graph of all functions and declarations in `root`, including `root`, in the scratch arena. */
struct call_graph *call_graph_build(struct job *job, struct op *root);
/* Returns the node of a function or of a call's callee. Returns null if `op` is null or has no node. */
static inline struct call_node *call_graph_get_node(const struct call_graph *graph, const struct op *op)
{
    uint32_t entry = op && op->id < graph->by_op.capacity ? graph->by_op.items[op->id] : 0;
    return entry ? &graph->nodes[entry - 1] : nullptr;
}

/* Returns the function at `index`, for a loop over all nodes in increasing order. */
static inline struct op *call_graph_forward(const struct call_graph *graph, uint32_t index)
{
    constexpr intptr_t OP_LINE_COUNT = 5;
    if (index + PREFETCH_DISTANCE_ITEMS < graph->count)
        prefetch_lines(graph->nodes[index + PREFETCH_DISTANCE_ITEMS].function, 0, OP_LINE_COUNT);
    return graph->nodes[index].function;
}

/* Like call_graph_forward(), for a loop that also walks each body. */
static inline struct op *call_graph_forward_to_body(const struct call_graph *graph, uint32_t index)
{
    constexpr uint32_t PREFETCH_DISTANCE_FUNCTIONS = 4;
    if (index + PREFETCH_DISTANCE_FUNCTIONS < graph->count) {
        const struct call_node *node = &graph->nodes[index + PREFETCH_DISTANCE_FUNCTIONS];
        prefetch_lines(node->callers.items, 0, 2);
        /* The parser allocates a function op after its body. */
        prefetch_range(node->body, node->function, PREFETCH_DISTANCE_BYTES);
    }
    return graph->nodes[index].function;
}

#endif
