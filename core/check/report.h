/* Adds diagnostics to the result of a check. */
#ifndef BUFD_CHECK_REPORT_H
#define BUFD_CHECK_REPORT_H

#include "core/check/check.h"
#include "core/interpreter/interpreter.h"

struct check_reporter {
    struct job *job;
    struct check_result result;
};

void check_report_violation(struct check_reporter *reporter, const struct op *output_op, const char *code,
                            const char *format, ...) PRINTF_LIKE(4, 5);
void check_report_incomplete(struct check_reporter *reporter, enum check_program program, const struct op *op,
                             const char *code, const char *format, ...) PRINTF_LIKE(5, 6);
/* Does nothing if `op` is null. */
void check_report_note(struct check_reporter *reporter, enum check_program program, const struct op *op,
                       const char *format, ...) PRINTF_LIKE(4, 5);
/* A violation of the output is an error. Any other failure makes the check incomplete. */
void check_report_failure(struct check_reporter *reporter, enum check_program program,
                          const struct execution_failure *failure);

#endif
