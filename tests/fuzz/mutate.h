/* Structure-aware mutations. Random bytes seldom form a valid module, and only a valid module reaches the
 * passes. */
#ifndef BUFD_TESTS_FUZZ_MUTATE_H
#define BUFD_TESTS_FUZZ_MUTATE_H

#include "core/ir/ir.h"

/* A number below `count`, which must not be 0. `state` is the generator's. */
static inline uint32_t choose_index(uint64_t *state, size_t count)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*state >> 33) % count);
}

/* Rewires, moves, copies, erases or nests an op of a valid module, or copies one in from `donor`, which may
 * be `module` itself. The result is valid more often than not. */
void mutate_module(struct job *job, struct op *module, struct op *donor, uint64_t *random);

/* Appends `text` with one token, or all occurrences of it, replaced by another of its kind: one from `donor`,
 * or a boundary value. Alternatively duplicates, deletes or moves a line. */
void mutate_tokens(struct job *job, struct str text, struct str donor, uint64_t *random, struct buffer *out);

#endif
