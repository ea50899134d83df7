/* Minimizes, deduplicates and saves failures. */
#ifndef BUFD_TESTS_FUZZ_DIFFERENTIAL_FINDINGS_H
#define BUFD_TESTS_FUZZ_DIFFERENTIAL_FINDINGS_H

#include "tests/fuzz/differential/trial.h"

struct findings {
    const char *directory;
    bool keeps_pipeline;
    struct buffer signatures; /* one line for each failure that was minimized, and for each that was saved */
    uint32_t count;           /* of those that were saved */
};

void findings_add(struct findings *findings, struct str text, struct str pipeline,
                  struct trial_result result);

#endif
