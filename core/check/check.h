/* Tests whether a buffer program implements a tensor program, by executing both on the same seeded inputs.
 * Like the interpreter, it uses none of the analyses and passes whose output it checks. */
#ifndef BUFD_CHECK_CHECK_H
#define BUFD_CHECK_CHECK_H

#include "core/ir/ir.h"

enum check_mode {
    CHECK_MODE_AUTO,     /* concrete, or symbolic for a function that is too large for that */
    CHECK_MODE_CONCRETE, /* computes every element */
    CHECK_MODE_SYMBOLIC, /* skips the arithmetic, and tracks which value each region of a buffer contains */
};

/* A zero-initialized structure selects the defaults. */
struct check_options {
    enum check_mode mode;
    uint64_t seed;        /* of the first trial; trial i has `seed + i` */
    uint32_t trial_count; /* for each function that has arguments */
    uint64_t step_limit;  /* for each execution */
    const char *function; /* null for @main, or else every public function */
    /* The dynamic dimensions of the arguments, in order. The last one also applies to any further ones. */
    const int64_t *sizes;
    uint32_t size_count;
    bool allow_leaks; /* for an output that has not been through deallocation */
};

/* In increasing order of severity. */
enum check_status { CHECK_PASSED, CHECK_INCOMPLETE, CHECK_VIOLATED };

enum check_program { CHECK_SOURCE, CHECK_OUTPUT };

/* An error is a violation, and a warning is a reason why the check is incomplete. Notes follow either. */
struct check_diagnostic {
    enum severity severity;
    const char *code; /* stable, such as "use-after-free"; null in a note */
    const char *message;
    enum check_program program; /* that contains `op` */
    const struct op *op;        /* may be null */
};

/* What was checked for one entry function. */
struct check_coverage {
    struct str function;
    enum check_status status;
    enum check_mode mode;              /* never CHECK_MODE_AUTO */
    uint32_t trial_count;              /* inputs on which both programs were compared */
    uint32_t undefined_trial_count;    /* inputs skipped because the source program is undefined on them */
    const char *checked, *not_checked; /* for the user; either may be null */
};

/* Everything is in the job's arena. */
struct check_result {
    enum check_status status;
    VEC(struct check_diagnostic) diagnostics;
    VEC(struct check_coverage) functions;
};

/* `source` and `output` are distinct verified modules of `job`. To check a pipeline, parse the text, run the
 * pipeline, and parse the text again for `source`. Adds nothing to the job's diagnostics. */
struct check_result check_modules(struct job *job, struct op *source, struct op *output,
                                  const struct check_options *options);

/* The op of `source` that `output_op` implements, or null. It is the op with the same loc(...), or else the
 * one at the same index among the ops of that kind, if the function has equally many in both modules. */
const struct op *check_find_source_op(struct job *job, const struct op *source, const struct op *output_op);

#endif
