/* Errors, warnings and their notes, collected on the job. */
#ifndef BUFD_IR_DIAGNOSTIC_H
#define BUFD_IR_DIAGNOSTIC_H

#include "core/ir/source.h"

struct op;

enum severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_REMARK, SEVERITY_NOTE };

struct diagnostic {
    enum severity severity;
    const char *code; /* stable, in kebab case, such as "syntax" or "invalid-op"; null in a note */
    const char *message;
    struct location location;
};

/* In order. A note belongs to the last diagnostic before it that is not a note. */
struct diagnostics {
    VEC(struct diagnostic) list;
    uint32_t error_count;
};

const char *severity_get_name(enum severity severity);

/* The error functions return false, for `return diag_error(...)`. */
bool diag_error(struct job *job, struct location location, const char *code, const char *format, ...)
    PRINTF_LIKE(4, 5);
void diag_warning(struct job *job, struct location location, const char *code, const char *format, ...)
    PRINTF_LIKE(4, 5);
void diag_note(struct job *job, struct location location, const char *format, ...) PRINTF_LIKE(3, 4);
void diag_add(struct job *job, enum severity severity, struct location location, const char *code,
              const char *message);

/* A verifier's error: "'tensor.insert' op ...", with the code "invalid-op". */
bool op_error(struct job *job, const struct op *op, const char *format, ...) PRINTF_LIKE(3, 4);

static inline struct location location_from_position(position at)
{
    return (struct location){.position = at};
}

#endif
