/* The strongly connected components of a directed graph, in linear time and without recursion. */
#ifndef BUFD_SUPPORT_SCC_H
#define BUFD_SUPPORT_SCC_H

#include "core/support/vec.h"

/* Compressed sparse rows: the successors of node n are `targets[i]` for first_edge[n] <= i < first_edge[n +
 * 1]. */
struct digraph {
    uint32_t node_count;
    const uint32_t *first_edge, *targets;
};

/* Components are numbered in reverse topological order: no edge leads to a higher number. */
struct scc_decomposition {
    uint32_t count;
    uint32_t *component_by_node;
    uint32_t *nodes;      /* grouped by component; in post-order within each */
    uint32_t *first_node; /* each component's offset in `nodes`, followed by the node count */
    bool *is_cyclic;      /* by component: it has several nodes, or an edge to itself */
};

struct scc_decomposition scc_compute(struct arena *arena, const struct digraph *graph);

#endif
