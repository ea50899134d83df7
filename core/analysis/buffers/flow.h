/* The buffer flow graph records which memrefs may share an allocation, and the last use of each.
 *
 * Values that always have the same allocation, such as a buffer and its views, share one node. An edge
 * means that its target may receive the allocation of its source. The graph covers all functions of a
 * module and is linear in the size of the IR. It is allocated in the scratch arena, and is not updated
 * when the IR changes.
 *
 * A program point is the index of an op in program order. An op precedes its regions, and blocks are in a
 * pre-order of their dominator tree in which only the edges of cycles go backwards. */
#ifndef BUFD_ANALYSIS_BUFFERS_FLOW_H
#define BUFD_ANALYSIS_BUFFERS_FLOW_H

#include "core/analysis/buffers/tasks.h"
#include "core/ir/buffer_roots.h"
#include "core/ir/cfg.h"
#include "core/ir/region_branch.h"
#include "core/support/union_find.h"

enum node_kind : uint8_t {
    NODE_HEAP,        /* a new heap allocation, which must be freed */
    NODE_MERGE,       /* a block argument or result defined by branches */
    NODE_SELECT,      /* a BUFFER_SELECT result */
    NODE_CALL_RESULT, /* a call result, which may be a new allocation */
    NODE_OTHER,       /* any value that never needs a free */
};

/* The possible sources of a node's allocation. Provenance propagates from sources to targets. */
enum buffer_provenance : uint8_t {
    PROVENANCE_HEAP = 1 << 0,
    PROVENANCE_PARAMETER = 1 << 1,
    PROVENANCE_UNOWNED = 1 << 2,   /* the stack, a global or a tensor */
    PROVENANCE_UNKNOWN = 1 << 3,   /* e.g. a load: it may be any escaped buffer */
    PROVENANCE_DEVICE = 1 << 4,    /* a device allocation, which only the program frees */
    PROVENANCE_UNMANAGED = 1 << 5, /* set by deallocation: a heap buffer without an owner */
};

/* What may happen to a node's allocation. Flags propagate from targets to sources, and into callers. */
enum buffer_flag : uint16_t {
    BUFFER_FLAG_ESCAPES = 1 << 0, /* the flags from BUFFER_FLAG_STORED on give the reason */
    BUFFER_FLAG_EXPOSED = 1 << 1, /* live to the end of its block; also propagates to targets */
    BUFFER_FLAG_FREED = 1 << 2,
    BUFFER_FLAG_CONSUMED = 1 << 3,     /* set by deallocation: freed by an op that cannot be removed */
    BUFFER_FLAG_STORED = 1 << 4,       /* in a container; see containers.h */
    BUFFER_FLAG_TASK_PENDING = 1 << 5, /* a task that uses it may still run when the function returns */
    BUFFER_FLAG_UNBOUNDED = 1 << 6,    /* it escapes in any other way */
    /* The function returns the token of a task that uses it, or a handle to it. These two flags do not
     * propagate into callers, where the call itself is the task or defines the handle. */
    BUFFER_FLAG_TASK_RETURNED = 1 << 7,
    BUFFER_FLAG_HANDLE_RETURNED = 1 << 8,
    BUFFER_FLAG_ADDRESS_TAKEN = 1 << 9,  /* exposed by an op outside any asynchronous region */
    BUFFER_FLAG_FREED_LATER = 1 << 10,   /* set by deallocation: freed, but not by an owner */
    BUFFER_FLAG_FREE_DEFERRED = 1 << 11, /* set by deallocation: a deferred free replaces its frees */
    BUFFER_FLAG_MAY_LEAK = 1 << 12,      /* set by deallocation: no free is known to run on every path */
    BUFFER_FLAG_UNMANAGED = 1 << 13,     /* set by deallocation: an allocation that gets no owner */
};

struct flow_edge {
    struct buffer_node *source, *target;
    struct flow_edge *next_source; /* of the same target */
    struct flow_edge *next_target; /* of the same source */
    bool is_exit;                  /* from a loop's iter_arg to the corresponding result */
};

struct buffer_node {
    struct value *value; /* a memref or a handle; null for an auxiliary node */
    struct block *block;
    struct flow_edge *sources, *targets;
    struct flow_edge *callers; /* for a parameter: the call operands, linked by `next_source` */
    /* the equivalent node that replaces this one, which then has no edges */
    struct buffer_node *replacement;
    /* For results of one op that may be the same new allocation, the first of them. Otherwise null. */
    struct buffer_node *first_aliasing_result;
    struct op *last_user;         /* frees do not count; null if there is none */
    const struct op *escaping_op; /* the op that sets BUFFER_FLAG_ESCAPES */
    uint32_t index;               /* in `buffer_flow.nodes` */
    uint32_t definition_point;    /* a program point */
    uint32_t last_use;            /* the program point of `last_user`, or else of the definition */
    /* For the auxiliary node of a task, whose last user is the task: its scope level. Otherwise 0. */
    uint32_t task_level;
    enum node_kind kind;
    uint16_t flags;
    uint8_t provenance;
    bool is_returned;
};

typedef VEC(struct buffer_node *) node_vec;

/* The reachable blocks of a multi-block region in program order, indexed by `cfg_node.subtree_begin`. */
struct block_order {
    uint32_t count;
    const struct cfg_node **nodes;
    uint32_t *first_points; /* of each block, followed by the end of the region */
    bool has_cycle;
};

struct block_position {
    const struct block_order *order; /* null in a single-block region */
    uint32_t block_index;            /* in `order` */
    uint32_t depth;                  /* the number of enclosing regions in its function, at least 1 */
};

struct program_point_range {
    uint32_t first, end; /* the op's program point, and the first one after its regions */
};

struct buffer_flow {
    struct job *job;
    node_vec nodes;
    struct buffer_node **nodes_by_value;   /* by id */
    struct program_point_range *op_points; /* by op id */
    uint32_t point_count;
    struct block_position *blocks; /* by id */
    /* The weakly connected components of each function's graph, as sets of node indices. */
    struct union_find classes;
    op_vec scopes; /* functions, and region ops that involve buffers; in post-order */
    op_vec calls;  /* the calls with memref operands or results */
    const struct call_graph *call_graph;
    struct range *function_nodes;               /* by call node index */
    const struct task_completions *completions; /* computed on the first query */
    bool has_repeated_results; /* some function always returns one new buffer at two indices */
    bool has_escapes;          /* some op stores a buffer, or lets it escape otherwise */
    bool has_handles;          /* some node represents a task or a non-memref value */
    /* By function id and result index: the results that are device allocations on every path. They are
     * returned as they are, and no caller owns them. */
    struct map device_results;
    value_vec views;
    operand_vec frees;    /* every operand with EFFECT_FREE */
    struct op *opaque_op; /* the first op with an unknown effect on buffers */
};

/* Returns whether `function` will return only caller-owned buffers, regardless of its current body. */
typedef bool returns_owned_callback(void *data, const struct op *function);

/* If `returns_owned` is null, only declarations are assumed to return caller-owned buffers. */
struct buffer_flow *buffer_flow_build(struct job *job, struct op *root, returns_owned_callback *returns_owned,
                                      void *data);

/* Returns null if `value` is not a buffer or is outside any function. `value` must have existed when the
 * graph was built. */
static inline struct buffer_node *buffer_flow_get_node(const struct buffer_flow *flow,
                                                       const struct value *value)
{
    struct buffer_node *node = flow->nodes_by_value[value->id];
    assert(!node || !node->replacement || !node->replacement->replacement);
    return node && node->replacement ? node->replacement : node;
}

static inline uint32_t buffer_flow_get_class(const struct buffer_flow *flow, const struct buffer_node *node)
{
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): each buffer value has a node
    return union_find_get_root(&flow->classes, node->index);
}

static inline uint32_t buffer_flow_get_depth(const struct buffer_flow *flow, const struct buffer_node *node)
{
    return flow->blocks[node->block->id].depth;
}

/* Returns whether no other node has the allocation of `node` at its definition. */
static inline bool node_is_fresh(const struct buffer_node *node)
{
    return node->kind == NODE_HEAP && !node->first_aliasing_result;
}

static inline bool node_may_allocate(const struct buffer_node *node)
{
    return node->kind == NODE_HEAP || node->kind == NODE_CALL_RESULT;
}

static inline bool type_is_container(const struct type *type)
{
    return type_is_memref(type) && type_is_memref(type->element);
}

/* Returns whether `op` may store a buffer in a memref of memrefs, or load one. */
bool op_accesses_container(const struct op *op);

/* See task_get_completion_level(). */
uint32_t buffer_flow_get_completion_level(struct buffer_flow *flow, const struct op *task);

/* Returns whether `op` is a view whose only use is a free. */
bool op_only_feeds_free(const struct op *op);

/* Call these after adding provenance or flags to the nodes with an index of at least `first`. */
void buffer_flow_propagate_provenance(struct buffer_flow *flow, uint32_t first);
void buffer_flow_propagate_flags(struct buffer_flow *flow, uint32_t first);
/* Raises each node's entry in `numbers` to the maximum over the nodes that its allocation may reach. */
void buffer_flow_propagate_maximum(const struct buffer_flow *flow, uint32_t *numbers);

/* Returns the block at `block_index`. An iterator function: it prefetches the blocks that follow. */
static inline struct block *block_order_get_block(const struct block_order *order, uint32_t block_index)
{
    assert(block_index < order->count);
    if (block_index + 2 * PREFETCH_DISTANCE_ITEMS < order->count)
        prefetch_blocks(order->nodes[block_index + PREFETCH_DISTANCE_ITEMS]->block,
                        order->nodes[block_index + 2 * PREFETCH_DISTANCE_ITEMS]->block);
    return order->nodes[block_index]->block;
}

/* Returns the index in `order` of the block that contains `point`. */
uint32_t block_order_find_index(const struct block_order *order, uint32_t point);

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define FOR_EACH_SOURCE(name, node) FOR_EACH_IN_PREPENDED_LIST(name, (node)->sources, next_source)
#define FOR_EACH_TARGET(name, node)                                                                          \
    for (struct flow_edge *name = (node)->targets; name; name = name->next_target)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
