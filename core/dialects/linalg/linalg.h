/* The linalg dialect.
 *
 * A structured op is a loop nest: its operands are its inputs and then its inits, each with an indexing map,
 * and it has one result for each init that is a tensor. The queries here apply to linalg.generic and to named
 * ops, and build no body. A named op's region has no blocks until `add_implicit_parts` is called. */
#ifndef BUFD_DIALECTS_LINALG_LINALG_H
#define BUFD_DIALECTS_LINALG_LINALG_H

#include "core/ir/builder.h"

extern const struct op_def linalg_broadcast_op, linalg_copy_op, linalg_fill_op, linalg_generic_op,
    linalg_index_op, linalg_map_op, linalg_pack_op, linalg_reduce_op, linalg_softmax_op, linalg_transpose_op,
    linalg_unpack_op, linalg_yield_op;

bool linalg_is_structured(const struct op *op);

/* ---- For structured ops that have been verified */

struct range linalg_get_inputs(const struct op *op);
struct range linalg_get_inits(const struct op *op);

struct linalg_loops {
    uint32_t count;
    const bool *is_reduction; /* for each loop */
    bool all_parallel;
    const struct affine_map *const *maps; /* for each operand */
};

/* The arrays are in the scratch arena. */
struct linalg_loops linalg_get_loops(struct job *job, const struct op *op);
/* Whether the body uses the element of `operand`. */
bool linalg_payload_uses_operand(const struct op *op, uint32_t operand);
/* Whether the body contains a linalg.index of `op`. */
bool linalg_uses_index(const struct op *op);

/* ---- Builders. Those of structured ops give one result for each init that is a tensor. */

struct op *linalg_build_fill(struct builder *builder, struct value *value, struct value *init);
struct op *linalg_build_copy(struct builder *builder, struct value *input, struct value *init);
/* These two leave the body empty, with one argument for each operand, inits included. */
struct op *linalg_build_map(struct builder *builder, struct value *const *inputs, uint32_t input_count,
                            struct value *init);
/* `loops->is_reduction` may be null if all are parallel; `loops->all_parallel` is ignored. */
struct op *linalg_build_generic(struct builder *builder, struct value *const *operands, uint32_t input_count,
                                uint32_t init_count, const struct linalg_loops *loops);
struct value *linalg_build_index(struct builder *builder, uint32_t loop);
struct op *linalg_build_yield(struct builder *builder, struct value *const *values, uint32_t count);

/* Turns any structured op into a linalg.generic, in place: the op and its results keep their identity. */
void linalg_generalize(struct job *job, struct op *op);
/* For a linalg.generic: `maps` has one for each operand. */
void linalg_set_indexing_maps(struct job *job, struct op *op, const struct affine_map *const *maps);
/* For a linalg.generic: sets its iterator types and its indexing maps. */
void linalg_set_loops(struct job *job, struct op *op, const struct linalg_loops *loops);

#endif
