/* Runs a parsed pipeline: it verifies and times each pass, reports it to an instrumentation, and invalidates
 * the cached analyses that the pass does not preserve. */
#ifndef BUFD_PASSES_PASS_MANAGER_H
#define BUFD_PASSES_PASS_MANAGER_H

#include "core/passes/pipeline.h"

enum pass_result : uint8_t {
    PASS_SUCCEEDED,
    PASS_FAILED, /* the module is in an unspecified state, and must not be read */
};

/* Called around each run of a pass on a module. Passes that a condition skips are not reported. */
struct pass_instrumentation {
    void (*run_before_pass)(void *data, const struct pass_def *pass, struct op *module);
    void (*run_after_pass)(void *data, const struct pass_def *pass, struct op *module,
                           enum pass_result result);
    void *data;
};

struct pass_manager_options {
    bool verify_each;
    const struct pass_instrumentation *instrumentation; /* may be null */
};

/* `module` must have passed the verifier. Returns false after reporting an error. */
[[nodiscard]] bool pass_manager_run(struct job *job, const struct pipeline *pipeline, struct op *module,
                                    struct pass_manager_options options);

#endif
