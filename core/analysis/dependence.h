/* Decides whether an op may move across a range of ops, for every pass on tensors and on buffers.
 *
 * It accounts for memory accesses and their allocations, memory-backed tensors, ops that may not return, ops
 * that are not speculatable, zero-trip loops and asynchronous regions. The caller must ensure that operands
 * dominate their uses.
 *
 * A block is indexed when a query first needs it, and a query then takes logarithmic time. A pass may erase
 * ops and add ops without effects freely; it must move ops with dependence_move_before(). */
#ifndef BUFD_ANALYSIS_DEPENDENCE_H
#define BUFD_ANALYSIS_DEPENDENCE_H

#include "core/analysis/storage.h"

/* Start with the first two fields set, and the rest zero. The tables are in `job->lists`. */
struct dependences {
    struct job *job;
    struct tensor_storage storage; /* if zero, tensors count as plain values */
    /* May be null. Returns true for an op whose own accesses are declared independent of all others. */
    bool (*is_independent)(const struct op *op);

    VEC(struct op_summary) summaries; /* by op id */
    VEC(bool) is_indexed;             /* by block id */
    struct map events;
    struct map callee_summaries; /* by the id of the function */
    bool has_callee_summaries;
};

/* With the storage constraints of the tensors under `root`. */
struct dependences dependence_analyze(struct job *job, struct op *root);

/* Whether `op` may move up or down to just before `anchor`, which is in the same block. */
bool dependence_can_move_before(struct dependences *dependences, const struct op *op,
                                const struct op *anchor);
/* Whether `op` may move to just before its parent op, and so execute exactly once. An allocation counts as
 * having no effect, so the caller decides whether iterations may share it. */
bool dependence_can_hoist(struct dependences *dependences, const struct op *op);
void dependence_move_before(struct dependences *dependences, struct op *op, struct op *anchor);
/* Whether `op` is trivially dead and accesses no pinned tensor. */
bool dependence_can_erase(struct dependences *dependences, const struct op *op);

typedef void dependence_edge_visitor(void *data, uint32_t earlier, uint32_t later);

/* For reordering a whole block: calls `visit_edge` with pairs of op indices in `block` that must keep their
 * order, in linear time. Any order that keeps these pairs and the operands' dominance is legal. Accesses to
 * two different disjoint arguments (see storage.h) are independent. */
void dependence_visit_edges(struct dependences *dependences, const struct block *block,
                            dependence_edge_visitor *visit_edge, void *data);

/* These take a range of one block, from `first` up to but not including `end`. */

/* Whether control always reaches `end` once `first` starts. */
bool dependence_always_reaches(struct dependences *dependences, const struct op *first, const struct op *end);
bool dependence_may_access_memory(struct dependences *dependences, const struct op *first,
                                  const struct op *end);

/* Whether `user` may read `tensor` itself, instead of a copy that `copy` makes of it earlier. */
bool dependence_can_delay_read(struct dependences *dependences, const struct value *tensor,
                               const struct op *copy, const struct op *user);

#endif
