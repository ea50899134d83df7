/* Compares what the two programs did on one input. */
#ifndef BUFD_CHECK_COMPARE_H
#define BUFD_CHECK_COMPARE_H

#include "core/check/observation.h"
#include "core/check/report.h"

struct comparison {
    struct check_reporter *reporter;
    const struct execution_request *request;
    const struct observation *source, *output;
    uint32_t unknown_count;  /* of the values that could not be compared */
    bool has_different_word; /* the output does not print a value that the source has printed */
};

/* Reports the first difference in the printed text, and returns false if there is one. */
[[nodiscard]] bool compare_printed_text(struct comparison *comparison);
/* Both executions have completed. Reports the first difference, and returns false if there is one. */
[[nodiscard]] bool compare_observations(struct comparison *comparison);

#endif
