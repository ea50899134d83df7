/* The memory effects of ops, derived from their definitions. */
#ifndef BUFD_IR_EFFECTS_H
#define BUFD_IR_EFFECTS_H

#include "core/ir/ir.h"

/* A mask of enum memory_effect; 0 unless the operand is a memref. An op without OP_EFFECTS_LISTED reads,
 * writes and exposes it. */
unsigned operand_get_effects(const struct operand *operand);
enum buffer_source result_get_buffer_source(const struct value *result);

enum op_effect {
    OP_READS = 1 << 0,
    OP_WRITES = 1 << 1, /* or frees */
    OP_ALLOCATES = 1 << 2,
    OP_HAS_OBSERVABLE_EFFECT = 1 << 3, /* is observable, or unknown */
};

/* Masks of enum op_effect: for the op alone, and including its nested ops. */
unsigned op_get_own_effects(const struct op *op);
unsigned op_get_effects(const struct op *op);
/* Whether the results of `op` are unused and it has no write or observable effect. */
bool op_is_trivially_dead(const struct op *op);

/* The op, with all that it contains, has no effects, terminates, and is defined for every value that its
 * operands can have. So it may run on a path where it did not before. False unless the definitions say so. */
bool op_is_speculatable(const struct op *op);
/* Control may never reach the next op: the op or one inside it may abort, exit or loop forever. */
bool op_may_not_return(const struct op *op);
/* The same two for the op alone, whatever its regions contain. */
bool op_itself_is_speculatable(const struct op *op);
bool op_itself_may_not_return(const struct op *op);
/* Its regions may run concurrently with the ops that follow it, and after it has returned. True for every op
 * with regions whose effects and control flow are unknown. */
bool op_runs_regions_asynchronously(const struct op *op);
/* Whether the first region of `op` is known to execute whenever `op` does. */
bool loop_runs_at_least_once(const struct op *op);

#endif
