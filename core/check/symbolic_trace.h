/* The record of a symbolic execution. */
#ifndef BUFD_CHECK_SYMBOLIC_TRACE_H
#define BUFD_CHECK_SYMBOLIC_TRACE_H

#include "core/check/symbolic.h"
#include "core/check/symbolic_payload.h"

struct computation_input {
    const struct term *term;
    uint32_t operand_index; /* UINT32_MAX for a value that the op's body captures */
};

/* What it takes to evaluate one element of a structured op's execution. */
struct computation_structure {
    const struct symbolic_payload *payload;
    const struct payload_binding *bindings;
    const struct affine_map *const *maps; /* by operand */
    const int64_t *trip_counts;
    uint32_t loop_count, first_init;
};

/* One execution of a compute op. */
struct computation {
    const struct op *op;
    uint64_t signature; /* a hash of the op's name, maps, sizes and body: all but its inputs' contents */
    VEC(struct computation_input) inputs;
    const struct computation_structure *structure; /* null if symbolic_payload_compile() does not apply */
    enum check_program program;
    /* The first computation of the source program that has the same results; null if none is known. */
    struct computation *representative;
    bool is_matched;           /* a representative that the output computes too */
    bool reads_uninitialized;  /* its only input starts with such an element */
    bool has_source_signature; /* in the output: some op of the source has the same signature */
    bool is_compared;          /* in the output: its operands are known to equal its representative's */
    bool is_sampled;           /* in the output: one of its elements has a fingerprint of the source */
    struct computation *next_with_same_hash, *next_with_same_fingerprints;
};

struct symbolic_state {
    struct job *job;
    enum check_program program;
    VEC(struct computation *) traces[2]; /* by program */
    bool (*observe)(struct interpreter *interpreter, const struct op *op);
    struct map loop_summaries; /* by op id */
    struct map payloads;       /* by op id; a pointer to the result of symbolic_payload_compile() */
    struct fingerprint_table *fingerprints;
    uint32_t sampled_loop_depth;
    bool has_sampled_loops;
    bool source_has_overlapping_operands;
    bool has_inexact_match;
    bool has_assumed_match; /* some computation got its representative by elimination */
    bool is_one_to_one;     /* every compute op of either program has a counterpart */
};

/* The integers in an argument are often indices, so a scalar load of element `index` yields 0 or 1. */
static inline uint64_t get_input_integer(int64_t index)
{
    return ~(uint64_t)index & 1;
}

/* The first member of the hooks' data points to the state. */
struct symbolic_state *symbolic_get_state(const struct interpreter *interpreter);

/* ---- symbolic_linalg.c: executes any linalg op on tensors or memrefs. */
void symbolic_execute_linalg_op(struct interpreter *interpreter, const struct op *op);

/* ---- symbolic_loops.c: executes the first and the last iteration of a loop that only accesses elements.
 * Returns false for any other op. */
bool symbolic_sample_loop(struct interpreter *interpreter, const struct op *op);

/* ---- symbolic_execute.c */
void symbolic_write_unknown(struct interpreter *interpreter, const struct shaped *target);
/* For a scalar or a vector. */
void symbolic_set_unknown(struct interpreter *interpreter, const struct value *value);
/* Whether `op` may write to its memref operands, judged by its name. */
bool may_write_memory(const struct op *op);

#endif
