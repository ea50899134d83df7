#include "core/check/report.h"

#include "core/ir/symbols.h"

static void add_diagnostic(struct check_reporter *reporter, struct check_diagnostic diagnostic,
                           const char *format, va_list arguments) PRINTF_LIKE(3, 0);

static void add_diagnostic(struct check_reporter *reporter, struct check_diagnostic diagnostic,
                           const char *format, va_list arguments)
{
    struct arena *arena = &reporter->job->arena;
    diagnostic.message = arena_vprintf(arena, format, arguments);
    /* An op of an implicit region has no position of its own. */
    while (diagnostic.op && !diagnostic.op->location.position && op_get_parent(diagnostic.op))
        diagnostic.op = op_get_parent(diagnostic.op);
    VEC_PUSH(arena, &reporter->result.diagnostics, diagnostic);
}

void check_report_violation(struct check_reporter *reporter, const struct op *output_op, const char *code,
                            const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_diagnostic(reporter,
                   (struct check_diagnostic){SEVERITY_ERROR, code, nullptr, CHECK_OUTPUT, output_op}, format,
                   arguments);
    va_end(arguments);
}

void check_report_incomplete(struct check_reporter *reporter, enum check_program program, const struct op *op,
                             const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_diagnostic(reporter, (struct check_diagnostic){SEVERITY_WARNING, code, nullptr, program, op}, format,
                   arguments);
    va_end(arguments);
}

void check_report_note(struct check_reporter *reporter, enum check_program program, const struct op *op,
                       const char *format, ...)
{
    if (!op)
        return;
    va_list arguments;
    va_start(arguments, format);
    add_diagnostic(reporter, (struct check_diagnostic){SEVERITY_NOTE, nullptr, nullptr, program, op}, format,
                   arguments);
    va_end(arguments); /* NOLINT(clang-analyzer-security.VAList): va_start() precedes it */
}

void check_report_failure(struct check_reporter *reporter, enum check_program program,
                          const struct execution_failure *failure)
{
    const struct op *op = failure->op ? failure->op : failure->allocation;
    if (failure->status != EXECUTION_VIOLATION)
        check_report_incomplete(reporter, program, op,
                                failure->status == EXECUTION_LIMIT ? "check-limit" : "check-unsupported",
                                "cannot check: %s", failure->message);
    else if (program == CHECK_SOURCE)
        check_report_incomplete(reporter, program, op, "check-undefined",
                                "cannot check: the source program is undefined on every input tried: %s",
                                failure->message);
    else
        check_report_violation(reporter, op, violation_kind_get_name(failure->kind), "%s", failure->message);
    if (failure->allocation != op)
        check_report_note(reporter, program, failure->allocation, "the buffer is allocated here");
    check_report_note(reporter, program, failure->deallocation, "the buffer is freed here");
    check_report_note(reporter, program, failure->conflicting_access, "the conflicting access is here");
}

/* The name that `op` would have on tensors, if it has one counterpart there. */
static const char *get_source_op_name(const struct op *op)
{
    static const char *const counterparts[][2] = {
        {"memref.load", "tensor.extract"},
        {"memref.store", "tensor.insert"},
        {"memref.dim", "tensor.dim"},
        {"memref.expand_shape", "tensor.expand_shape"},
        {"memref.collapse_shape", "tensor.collapse_shape"},
    };
    for (size_t i = 0; i < COUNT_OF(counterparts); i++)
        if (strcmp(op->def->name, counterparts[i][0]) == 0)
            return counterparts[i][1];
    return op->def->name;
}

static op_vec collect_ops_named(struct job *job, const struct op *function, const char *name)
{
    op_vec ops = {};
    FOR_EACH_NESTED_OP (op, function) {
        job_poll(job);
        if (strcmp(get_source_op_name(op), name) == 0)
            VEC_PUSH(&job->scratch, &ops, op);
    }
    return ops;
}

/* Whether `loc` is the one that MLIR's parser gives to an op at `position` of the job's source. */
static bool is_location_of_position(struct job *job, const struct attr *loc, position at)
{
    if (loc->integer != LOCATION_FILE || loc->count < 2)
        return false;
    return source_get_location(job, at).line == loc->ints[0];
}

const struct op *check_find_source_op(struct job *job, const struct op *source, const struct op *output_op)
{
    const struct attr *loc = output_op->location.loc;
    if (loc && loc->integer != LOCATION_UNKNOWN) {
        FOR_EACH_NESTED_OP (op, source) {
            job_poll(job);
            if (op->location.loc ? op->location.loc == loc
                                 : is_location_of_position(job, loc, op->location.position))
                return op;
        }
    }
    const struct op *output_function =
        op_has_trait(output_op, OP_FUNCTION) ? output_op : op_get_parent_with_trait(output_op, OP_FUNCTION);
    const struct op *source_function =
        output_function ? symbol_lookup(job, source, symbol_get_name(output_function)) : nullptr;
    if (!source_function || output_function == output_op)
        return source_function;
    op_vec source_ops = collect_ops_named(job, source_function, get_source_op_name(output_op));
    op_vec output_ops = collect_ops_named(job, output_function, get_source_op_name(output_op));
    for (uint32_t i = 0; source_ops.count == output_ops.count && i < output_ops.count; i++)
        if (output_ops.items[i] == output_op)
            return source_ops.items[i];
    return nullptr;
}
