/* Identifies a sampled element by the scalar expression that computes it, which fusion, tiling and
 * recomputation preserve. A reduction counts as its first and its last iteration. */
#ifndef BUFD_CHECK_SYMBOLIC_FINGERPRINTS_H
#define BUFD_CHECK_SYMBOLIC_FINGERPRINTS_H

#include "core/check/symbolic_trace.h"

/* Call it after both executions. All evaluations share one limit, after which they yield FINGERPRINT_UNKNOWN.
 */
struct fingerprint_table *fingerprint_table_create(struct symbolic_state *state);

/* Every computation that `element` depends on must have its final representative. */
struct fingerprint fingerprint_evaluate(struct fingerprint_table *table, struct element element);

/* Sets `is_sampled` in each computation of the output that yields an evaluated element of the source. */
void fingerprint_mark_sampled(struct fingerprint_table *table);

struct overwritten_read {
    const struct computation *computation; /* null if there is none */
    uint32_t binding;
    const struct op *writer;
};

/* Finds an evaluated element of the output that the source does not compute, and that would be one that only
 * the source computes if an operand still had its earlier contents. */
struct overwritten_read fingerprint_find_overwritten_read(struct fingerprint_table *table);

#endif
