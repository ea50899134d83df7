/* The ownership analysis, which is complete before deallocation inserts any free.
 *
 * At each program point an allocation has one owner: the node of the flow graph that must free it or
 * transfer it. Any other node with that allocation borrows it. The exception is co-owners: results of one
 * op, or arguments of one block, that may have the same allocation. They own it jointly and are released
 * together.
 *
 * An owner is released at the end of its live range, and its buffer is freed unless it is forwarded. If
 * the owner may be borrowed, its address is first compared with the forwarded values that may borrow from
 * it, and those that match become owners. An owner whose last use is a select, a conditional or a loop may
 * move into that op.
 *
 * Once all transfers are known, one fixed point over the module computes whether each node owns its
 * buffer. Only a node that owns on some executions and borrows on others gets a run-time flag. */
#ifndef BUFD_PASSES_DEALLOC_OWNERSHIP_ANALYSIS_H
#define BUFD_PASSES_DEALLOC_OWNERSHIP_ANALYSIS_H

#include "core/analysis/buffers/containers.h"
#include "core/analysis/buffers/lifetime.h"
#include "core/passes/dealloc/utils.h"

enum owner_state : uint8_t { MAY_OWN = 1 << 0, MAY_BORROW = 1 << 1, NEEDS_FLAG = MAY_OWN | MAY_BORROW };

struct state_dependent {
    struct owner *owner;
    struct state_dependent *next;
    unsigned state_mask; /* the mask of states that `owner` inherits */
};

struct owner {
    struct buffer_node *node; /* null for the result of a function or a comparison */
    struct owner *next_in_block;
    struct owner *first_co_owner; /* the first of its co-owners, or null if it has none */
    struct state_dependent *dependents;
    struct value *flag;
    struct value *address; /* of its allocation, if that may differ from its aligned pointer */
    /* Nodes of one scope in different alias groups share no allocation that they own. */
    uint32_t alias_group;
    uint32_t live_range_end; /* in a multi-block region: the last block index at which it is live */
    /* the id of the last transfer that released it, and that forwarded it */
    uint32_t released_at, forwarded_at;
    uint8_t states;
    bool can_own;
    bool may_be_borrowed;
    bool tracks_address;      /* see addresses.c */
    bool is_moved;            /* into the op that defines its only target */
    bool receives_allocation; /* it may receive a buffer allocated inside its defining op */
    bool may_leave_scope;     /* a terminator of its scope forwards a node of its alias group */
    bool outlives_block;      /* a terminator may use it without forwarding it */
};

typedef VEC(struct owner *) owner_vec;

/* A buffer operand of an ownership transfer. */
struct forwarded_buffer {
    struct owner *source;
    struct owner *receiver;        /* null where the function ABI requires an owned buffer */
    struct value *comparison_flag; /* set during emission: whether a comparison made it an owner */
    uint32_t operand_index;
    bool is_moved; /* `source` is released by this transfer */
};

/* Owners whose buffers are freed, unless a retained value has the same allocation. */
struct dealloc_group {
    struct range owners;   /* in `ownership_analysis.group_owners` */
    struct range retained; /* in `ownership_analysis.retained` */
};

enum transfer_kind {
    TRANSFER_BLOCK_END, /* just before the terminator, which gets the flags */
    TRANSFER_EDGE,
    TRANSFER_LOOP_ENTRY,
};

struct ownership_transfer {
    enum transfer_kind kind;
    struct block *block;
    struct op *op;                     /* null in a block without a terminator */
    uint32_t successor, operand_count; /* of an edge */
    struct range forwarded, dealloc_groups;
};

/* A buffer that has no owner, and is freed at the exits of a region. */
struct deferred_free {
    const struct buffer_node *node;
    struct buffer_scope scope;
    bool is_direct; /* it is allocated exactly once for each run of the region, and visible at the exits */
    bool may_be_returned; /* as a tensor, so the exits compare addresses */
};

typedef VEC(struct deferred_free) deferred_free_vec;

struct ownership_analysis {
    struct job *job;
    struct op *root;
    bool can_change_symbols; /* false under a function anchor */
    struct buffer_flow *flow;
    const bool *is_removable_free; /* by index in `flow->frees`: whether the free can be removed */
    struct owner *owners;          /* by node index */
    struct owner **block_owners;   /* by block id: the owners with heap provenance, in order */
    struct map moved_owners;       /* by op id: an owner_vec of the owners that move into its regions */

    op_vec dynamic_functions;    /* the functions that return a flag with each buffer */
    struct map function_results; /* by dynamic function id: an owner for each result */
    VEC(struct ownership_transfer) transfers;
    VEC(struct forwarded_buffer) forwarded;
    VEC(struct dealloc_group) dealloc_groups;
    owner_vec group_owners;
    index_vec retained; /* indices in `forwarded` */
    deferred_free_vec deferred_frees;
    const struct container_sets *container_sets; /* null if no free is deferred */
    struct dealloc_result *result;
};

static inline struct owner *get_owner(const struct ownership_analysis *analysis, const struct value *value)
{
    const struct buffer_node *node = buffer_flow_get_node(analysis->flow, value);
    return node ? &analysis->owners[node->index] : nullptr;
}

static inline const struct owner *get_first_co_owner(const struct owner *owner)
{
    return owner->first_co_owner ? owner->first_co_owner : owner;
}

static inline bool is_manually_deallocated(const struct op *op)
{
    return op_get_attr(op, "bufferization.manual_deallocation") != nullptr;
}

/* If only the function's result refers to a buffer, a clone would leak it, so it passes to the caller. */
static inline bool is_manual_allocation(const struct buffer_node *node)
{
    bool passes_to_caller =
        node->is_returned &&
        !(node->flags & (BUFFER_FLAG_FREED | BUFFER_FLAG_ESCAPES | BUFFER_FLAG_ADDRESS_TAKEN));
    return node_may_allocate(node) && !passes_to_caller && is_manually_deallocated(node->value->op);
}

/* The phases of the pass, in execution order. */

/* Returns whether it cloned a result, which invalidates the flow graph. */
bool clone_returned_views(struct ownership_analysis *analysis);

/* Fills in `is_removable_free`, and sets BUFFER_FLAG_CONSUMED on the operands of the other frees. */
void find_removable_frees(struct ownership_analysis *analysis);
/* Returns whether it cloned a function, which invalidates the flow graph. */
bool clone_consuming_functions(const struct ownership_analysis *analysis);

/* Fills in `deferred_frees` and `container_sets`, and makes those buffers unmanaged. */
void analyze_deferred_frees(struct ownership_analysis *analysis);

/* Returns whether it cloned a function or lowered a free, which invalidates the flow graph. */
bool prepare_registries(const struct ownership_analysis *analysis);

/* Returns whether it cloned a result, which invalidates the flow graph. */
bool clone_repeated_results(const struct ownership_analysis *analysis);

/* Decides which allocations get an owner, and removes their existing frees. Returns whether it removed
 * any. */
bool remove_managed_frees(struct ownership_analysis *analysis);
void classify_owners(struct ownership_analysis *analysis);
void analyze_transfers(struct ownership_analysis *analysis);
void solve_ownership(struct ownership_analysis *analysis);
void select_tracked_addresses(struct ownership_analysis *analysis);
void emit_ownership_code(struct ownership_analysis *analysis);
void emit_deferred_frees(struct ownership_analysis *analysis);
void emit_registries(struct ownership_analysis *analysis);

/* The memref to pass to memref.dealloc for `node`, which may be any view of its allocation. */
struct value *build_allocation_base(struct builder *builder, const struct buffer_node *node);

/* The address of an owner's allocation. */
struct value *build_address(struct builder *builder, const struct owner *owner);
/* Builds `owner->address` for a select or a call result, whose operands must already have their addresses. */
void build_tracked_address(const struct ownership_analysis *analysis, struct owner *owner);

#endif
