/* The parts of bufd-schedule. A node is an op of one block, numbered in source order, and an order is an
 * array of all node indices. Everything is allocated in the scratch arena. */
#ifndef BUFD_PASSES_TENSOR_SCHEDULE_H
#define BUFD_PASSES_TENSOR_SCHEDULE_H

#include "core/analysis/cost/memory_graph.h"
#include "core/analysis/dependence.h"

/* The neighbours of node i are `nodes[starts[i]]` up to `nodes[starts[i + 1]]`. */
struct adjacency {
    uint32_t *starts, *nodes;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define FOR_EACH_NEIGHBOUR(name, adjacency, node)                                                            \
    for (const uint32_t *name = (adjacency).nodes + (adjacency).starts[node],                                \
                        *name##_end = (adjacency).nodes + (adjacency).starts[(node) + 1];                    \
         name < name##_end; name++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Every topological order of this graph is legal, and has no in-place conflict that the source order lacks.
 */
struct precedence_graph {
    const struct memory_graph *memory;
    uint32_t node_count;
    struct adjacency predecessors, successors; /* each list is in source order */
    const uint32_t *base_order;                /* one topological order */
    /* By node: it cannot lower the live bytes, so it is best run just before its first successor. */
    const bool *is_deferred;
};

struct precedence_graph precedence_graph_build(struct dependences *dependences,
                                               const struct memory_graph *memory);
/* Whether some update copies a tensor only because the old contents are read later. */
bool has_read_after_update(const struct memory_graph *memory);
/* Adds edges that put such reads before their update, wherever that makes no cycle. */
struct precedence_graph precedence_graph_order_reads_first(const struct precedence_graph *graph);

/* Each heuristic also runs a node as soon as it is ready, if that does not raise the live bytes. */
enum schedule_heuristic {
    SCHEDULE_SOURCE_ORDER,
    SCHEDULE_DEPTH_FIRST, /* from the terminator, the operand with the longest dependency chain first */
    SCHEDULE_POST_ORDER,  /* from the terminator, operands in source order */
    SCHEDULE_LIST,        /* the ready node that raises the live bytes least */
    SCHEDULE_HEURISTIC_COUNT,
};

/* Fills `order` and returns its cost. If the peak exceeds `peak_limit`, it may stop early with that peak. */
struct memory_cost schedule_run_heuristic(const struct precedence_graph *graph,
                                          enum schedule_heuristic heuristic, int64_t peak_limit,
                                          uint32_t *order);

constexpr uint32_t SEARCH_WINDOW_SIZE = 128; /* in nodes */

/* Replaces the windows of `order` around its peaks by optimal ones, in at most about `step_limit` executions
 * of a node. A small block is one window. */
void schedule_search_windows(const struct precedence_graph *graph, uint32_t *order, uint64_t step_limit);

#endif
