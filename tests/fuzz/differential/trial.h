/* Runs the compiler and the check in this process, and recovers from crashes, assertion failures and hangs.
 * That is possible because a job owns all its resources and `core` has no mutable globals. */
#ifndef BUFD_TESTS_FUZZ_DIFFERENTIAL_TRIAL_H
#define BUFD_TESTS_FUZZ_DIFFERENTIAL_TRIAL_H

#include "core/ir/ir.h"

enum trial_outcome {
    TRIAL_PASSED,
    TRIAL_INVALID,   /* the source does not verify */
    TRIAL_REJECTED,  /* a pass reported an error */
    TRIAL_UNCHECKED, /* the source has undefined behavior, or the interpreter cannot execute it */
    TRIAL_FAILED,
    TRIAL_OUTCOME_COUNT
};

struct trial_result {
    enum trial_outcome outcome;
    char code[96];      /* the kind of failure, which minimization preserves */
    char subject[64];   /* the op or the pass at which it occurred */
    char message[1024]; /* on one line */
};

void trial_initialize(bool is_symbolic);
/* `text` has a NUL after its end. */
struct trial_result trial_run(struct str text, struct str pipeline);

/* Parses `text`, calls `edit` and replaces the contents of `out` by the result. Returns false if `text` is
 * invalid, or `edit` returns false or crashes. */
[[nodiscard]] bool edit_program(struct str text, bool (*edit)(struct job *job, struct op *module, void *data),
                                void *data, struct buffer *out);

/* Replaces the contents of `buffer`, and puts a NUL after them. */
void buffer_assign(struct buffer *buffer, struct str text);
struct buffer create_unlimited_buffer(void);

#endif
