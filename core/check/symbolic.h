/* Symbolic mode. The interpreter still runs the control flow, the scalars, the views and the heap, but
 * buffers have no bytes. Each execution of a compute op is recorded with the contents of its operands, and
 * afterwards the output's executions are matched with the source's. */
#ifndef BUFD_CHECK_SYMBOLIC_H
#define BUFD_CHECK_SYMBOLIC_H

#include "core/check/report.h"

struct symbolic_state;
struct term;

/* ---- symbolic_execute.c. A state is for one input, and lives in `job->lists`. */

struct symbolic_state *symbolic_create(struct job *job);
/* Returns the hooks for executing `program`. They first call `observer.execute`, and keep `observer.data`. */
struct interpreter_hooks symbolic_begin_execution(struct symbolic_state *state, enum check_program program,
                                                  struct interpreter_hooks observer);
void symbolic_define_argument(struct symbolic_state *state, const struct shaped *argument, uint32_t index);
const struct term *symbolic_read_result(struct interpreter *interpreter, const struct shaped *result);

/* ---- symbolic_match.c, after both executions */

struct symbolic_coverage {
    uint32_t op_count, matched_op_count; /* executions of the output's compute ops */
    uint32_t sampled_op_count;           /* of the others, those with an element that is known to be right */
    bool has_sampled_loops;
};

/* Returns false after reporting an op that reads a wrong value. */
[[nodiscard]] bool symbolic_check_dataflow(struct symbolic_state *state, struct check_reporter *reporter,
                                           struct symbolic_coverage *coverage);

/* The same for the ops without a counterpart. Call it after comparing the results. */
[[nodiscard]] bool symbolic_check_samples(struct symbolic_state *state, struct check_reporter *reporter,
                                          struct symbolic_coverage *coverage);

/* In increasing order of evidence for a fault. */
enum term_relation {
    TERMS_EQUAL,
    TERMS_UNDECIDED,
    TERMS_DIFFERENT,
    TERMS_OVERWRITTEN,   /* the buffer had the expected element earlier */
    TERMS_UNINITIALIZED, /* and the expected element is not */
};

struct term_difference {
    enum term_relation relation;
    const struct op *writer; /* of the wrong element; may be null */
};

/* For a result. A difference that a legal transformation could explain is TERMS_UNDECIDED. */
struct term_difference symbolic_compare_results(struct symbolic_state *state, const struct term *expected,
                                                const struct term *actual);
/* Completes "operand #0", for a relation from TERMS_DIFFERENT on. */
const char *term_relation_to_text(enum term_relation relation);

#endif
