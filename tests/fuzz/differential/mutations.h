/* Changes to a whole program. Each keeps types and dominance valid. The verifier and the interpreter reject
 * the results that break other rules. */
#ifndef BUFD_TESTS_FUZZ_DIFFERENTIAL_MUTATIONS_H
#define BUFD_TESTS_FUZZ_DIFFERENTIAL_MUTATIONS_H

#include "tests/fuzz/differential/emitter.h"

/* Fills an empty module with a random program. */
void generate_program(struct mutator *mutator);
/* Applies a few random mutations. */
void mutate_program(struct mutator *mutator);
/* Erases random ops until at most `op_limit` remain, or none can be erased. */
void shrink_program(struct mutator *mutator, uint32_t op_limit);
uint32_t count_ops(const struct op *module);

/* ---- reductions.c */

/* Erases unused ops without effects, and unused symbols. */
void erase_dead_code(struct job *job, struct op *module);
constexpr uint32_t REDUCTION_VARIANT_COUNT = 7;
/* Makes the program smaller at `op`, in the way that `variant` selects. Returns false if that does not
 * apply. */
bool reduce_at_op(struct job *job, struct op *op, uint32_t variant);

#endif
