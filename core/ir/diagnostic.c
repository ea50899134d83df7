#include "core/ir/diagnostic.h"

#include "core/ir/ir.h"

/* The formatted arguments after `format`, in the job's arena. */
#define FORMAT_MESSAGE(message)                                                                              \
    do {                                                                                                     \
        va_list arguments;                                                                                   \
        va_start(arguments, format);                                                                         \
        (message) = arena_vprintf(&job->arena, format, arguments);                                           \
        va_end(arguments);                                                                                   \
    } while (0)

const char *severity_get_name(enum severity severity)
{
    static const char *const names[] = {
        [SEVERITY_ERROR] = "error",
        [SEVERITY_WARNING] = "warning",
        [SEVERITY_REMARK] = "remark",
        [SEVERITY_NOTE] = "note",
    };
    return names[severity];
}

void diag_add(struct job *job, enum severity severity, struct location location, const char *code,
              const char *message)
{
    VEC_PUSH(&job->arena, &job->diagnostics.list, (struct diagnostic){severity, code, message, location});
    job->diagnostics.error_count += severity == SEVERITY_ERROR;
}

bool diag_error(struct job *job, struct location location, const char *code, const char *format, ...)
{
    const char *message;
    FORMAT_MESSAGE(message);
    diag_add(job, SEVERITY_ERROR, location, code, message);
    return false;
}

void diag_warning(struct job *job, struct location location, const char *code, const char *format, ...)
{
    const char *message;
    FORMAT_MESSAGE(message);
    diag_add(job, SEVERITY_WARNING, location, code, message);
}

void diag_note(struct job *job, struct location location, const char *format, ...)
{
    const char *message;
    FORMAT_MESSAGE(message);
    diag_add(job, SEVERITY_NOTE, location, nullptr, message);
}

bool op_error(struct job *job, const struct op *op, const char *format, ...)
{
    const char *message;
    FORMAT_MESSAGE(message);
    return diag_error(job, op->location, "invalid-op", "'%s' op %s", op->def->name, message);
}
