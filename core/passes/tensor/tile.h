/* Shared by the files of bufd-tile.
 *
 * A group is a set of ops in one block through which one dimension is parallel. Its loop counts units: the
 * extent of each tiled dimension is a multiple of the group's `unit_count`, so reshapes and strides may scale
 * a tile. The loop replaces the group's last op, and ops only ever move down. */
#ifndef BUFD_PASSES_TENSOR_TILE_H
#define BUFD_PASSES_TENSOR_TILE_H

#include "core/analysis/cost/cost_model.h"
#include "core/passes/utils/aliasing_operand.h"

struct tile_options {
    int64_t min_peak_bytes, min_tile_bytes, min_tile_extent;
};

/* The indices of one dimension that an iteration accesses. If the iteration covers [begin, end) of `extent`,
 * they are [begin - shift, end + halo - shift), clamped to [0, clamp_extent) if that is set. */
struct tile_window {
    int64_t extent; /* DYNAMIC for a whole dynamic dimension */
    int64_t halo, shift;
    int64_t clamp_extent; /* the size of the dimension if the window may exceed it; otherwise 0 */
    int64_t divisor;      /* unless it is 0, the window covers their quotients by it instead */
};

constexpr int32_t WHOLE_TENSOR = -1;

struct tile_request {
    int32_t dim; /* or WHOLE_TENSOR */
    struct tile_window window;
};

/* What the users that one backward traversal has visited require of a tensor. */
struct tensor_demand {
    uint32_t traversal_id;
    struct tile_request request;
    bool is_requested;
    bool is_used_after_loop;
    bool must_be_in_group; /* a slice of it would have to be copied */
    bool needs_own_buffer; /* it must not be a slice of a loop result */
    bool is_in_output;     /* it is updated in place into a loop result */
    bool is_reusable;      /* the result of the last node may overwrite it tile by tile */
    bool is_in_boundary, is_in_interior, is_in_side; /* of a root: the sums that include its bytes */
};

struct tile_tensor {
    struct value *value;
    const struct block *block; /* of the graph that it belongs to */
    struct tile_tensor *root;  /* the tensor that it is a view of, or itself */
    struct tile_node *definition;
    int64_t bytes;                    /* of a root: 0 unless the block allocates it */
    uint32_t last_use, last_view_use; /* node indices; the second includes the uses of its views */
    int64_t unread_bytes;             /* of a fill, until the graph reaches its first user */
    bool is_free;                     /* a tensor.empty or a fill of one, which each tile creates again */
    bool is_inserted; /* a later op copies it, unless it is computed in that op's destination */
    bool is_yielded;
    struct tensor_demand demand;

    /* Of a result of a tiled node. */
    struct tile_request tile_request;
    bool is_output;
    const struct value *allocation; /* of an output: a tensor of its shape from before any loop */
};

/* A tensor operand, or a tensor that a region captures. */
struct tile_access {
    struct operand *operand;
    struct tile_tensor *tensor;
    struct tile_request request; /* of a tiled node */
};

enum node_kind : uint8_t {
    NODE_FIXED, /* it stays where it is */
    NODE_BARRIER,
    NODE_COMPUTE,
    NODE_PAD,
    NODE_CONCAT,
    NODE_VIEW,
};

enum node_role : uint8_t { ROLE_BEFORE_LOOP, ROLE_TILED, ROLE_AFTER_LOOP };

/* An op with tensors or effects. */
struct tile_node {
    struct op *op;
    struct tile_access *accesses; /* the operands, then the captured tensors in pre-order */
    struct tile_tensor **results; /* null for a result that is not a tensor */
    uint32_t access_count, index;
    int64_t live_bytes; /* while it runs */
    int64_t cut_bytes;  /* between it and the next node */
    const struct loop_nest *loop_nest;
    enum node_kind kind;
    enum node_role role;
    bool is_taken; /* it is in the range of a group */

    /* Of a tiled node. */
    int32_t loop;
    struct tile_window window;
};

struct tile_graph {
    VEC(struct tile_node *) nodes;
};

struct tile_group {
    uint32_t first, last;   /* node indices */
    int32_t dim;            /* of the first result of the last node */
    int64_t unit_count;     /* DYNAMIC for a dynamic dimension */
    int64_t nominal_extent; /* of `dim` */
    int64_t step;           /* in units */
    int64_t max_tile_count;
    int64_t boundary_bytes; /* live throughout the loop */
    int64_t reused_bytes;   /* the part of them that is saved if an output overwrites an input */
    int64_t interior_bytes; /* the peak of the tiled tensors, at their full size */
    int64_t side_bytes;     /* the peak of the ops in the range that are not tiled, beyond the boundary */
    int64_t untiled_bytes;  /* the peak of the range without tiling */
};

struct tiler {
    struct job *job;
    const struct tile_options *options;
    struct dependences dependences;
    struct cost_model model;
    VEC(struct tile_tensor *) tensors; /* by value id, while a graph is built */
    uint32_t traversal_id;
};

static inline int64_t min_int64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t max_int64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline bool tile_request_equal(struct tile_request a, struct tile_request b)
{
    return a.dim == b.dim && a.window.extent == b.window.extent && a.window.halo == b.window.halo &&
           a.window.shift == b.window.shift && a.window.clamp_extent == b.window.clamp_extent &&
           a.window.divisor == b.window.divisor;
}

/* Whether the tiles of `request` cover a tensor of `type` exactly once. */
static inline bool tile_request_is_partition(struct tile_request request, const struct type *type)
{
    return tile_request_equal(request,
                              (struct tile_request){request.dim, {.extent = type->shape[request.dim]}});
}

/* ---- tile_graph.c */

struct tile_graph tile_graph_build(struct tiler *tiler, const struct block *block,
                                   const struct memory_profile *profile);

/* ---- tile_access.c */

struct loop_nest {
    uint32_t count;
    const struct affine_map *const *maps; /* by operand */
    const bool *is_reduction;
    bool *reads_init; /* by result */
    bool has_reduction, is_tileable;
};

/* For a NODE_COMPUTE; cached in the node. */
const struct loop_nest *tile_get_loop_nest(struct tiler *tiler, struct tile_node *node);
/* The access to the init of a result of a NODE_COMPUTE. */
struct tile_access *tile_get_init(const struct tile_node *node, uint32_t result_index);
/* Sets the requests of the accesses and results of `node` so that it computes `request` of one result.
 * Returns false if it cannot. */
[[nodiscard]] bool tile_propagate_request(struct tiler *tiler, struct tile_node *node, uint32_t result_index,
                                          struct tile_request request);

/* ---- tile_search.c */

/* Finds the best group whose range contains the node at `peak_index`, and records the roles and requests of
 * its nodes. Only with `is_unbounded` may it take time that is linear in the graph. */
[[nodiscard]] bool tile_find_group(struct tiler *tiler, const struct tile_graph *graph, uint32_t peak_index,
                                   bool is_unbounded, struct tile_group *group);
/* The peak of the range of `group` with that many tiles. */
int64_t tile_estimate_peak(const struct tile_group *group, int64_t tile_count);
/* The least peak that `group` is expected to reach, with the loops that may be nested in its own. */
int64_t tile_estimate_nested_peak(const struct tile_group *group);

/* ---- tile_rewrite.c */

/* Returns the new scf.for. */
struct op *tile_rewrite_group(struct tiler *tiler, const struct tile_graph *graph,
                              const struct tile_group *group);

#endif
