#include "tests/fuzz/differential/trial.h"

#include "core/check/check.h"
#include "core/dialects/dialects.h"
#include "core/ir/symbols.h"
#include "core/ir/verify.h"
#include "core/passes/pass_manager.h"
#include "core/text/text.h"
#include "tests/fuzz/differential/contracts.h"
#include "tests/fuzz/differential/stress_passes.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

constexpr size_t MEMORY_LIMIT_BYTES = 256 << 20;
constexpr uint64_t STEP_LIMIT = 200'000;
constexpr int CPU_LIMIT_SECONDS = 2;

static const struct context *context;
static enum check_mode check_mode;
static sigjmp_buf crash_recovery;
static const char *volatile crash_kind;
static volatile sig_atomic_t is_recoverable;

static void handle_signal(int number)
{
    if (!is_recoverable) {
        signal(number, SIG_DFL);
        raise(number);
    }
    crash_kind = number == SIGVTALRM ? "timeout" : "crash";
    siglongjmp(crash_recovery, 1);
}

#ifndef NDEBUG
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*,readability-inconsistent-*): replaces glibc's */
void __assert_fail(const char *condition, const char *file, unsigned line, const char *function)
{
    if (!is_recoverable) {
        fprintf(stderr, "%s:%u: %s: assertion '%s' failed\n", file, line, function, condition);
        abort();
    }
    static char kind[96];
    snprintf(kind, sizeof kind, "assertion-%s-%u", function, line);
    crash_kind = kind;
    siglongjmp(crash_recovery, 1);
}
#endif

void trial_initialize(bool is_symbolic)
{
    static char signal_stack[1 << 16];
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGVTALRM};
    context = context_create_default();
    check_mode = is_symbolic ? CHECK_MODE_SYMBOLIC : CHECK_MODE_CONCRETE;
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, nullptr);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i],
                  &(struct sigaction){.sa_handler = handle_signal, .sa_flags = SA_ONSTACK | SA_NODEFER},
                  nullptr);
}

static void set_cpu_timer(int seconds)
{
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = seconds}, nullptr);
}

/* Runs `work` in a new job. Returns null if it returned, and otherwise the kind of failure. */
static const char *run_protected(struct str text, bool (*work)(struct job *job, void *data), void *data)
{
    static struct job job;
    job_init(&job, context, (struct job_limits){.memory_bytes = MEMORY_LIMIT_BYTES});
    job.source.text = text;
    job.allow_unregistered = true;
    set_cpu_timer(CPU_LIMIT_SECONDS);
    crash_kind = nullptr;
    if (sigsetjmp(crash_recovery, 0) == 0) {
        is_recoverable = true;
        if (job_run(&job, work, data) == JOB_OUT_OF_MEMORY)
            crash_kind = "out-of-memory";
    }
    is_recoverable = false;
    set_cpu_timer(0);
    job_destroy(&job);
    return crash_kind;
}

/* ---- Trials */

struct trial {
    struct str pipeline;
    bool verifies_each_pass;
    const char *stage;
    struct trial_result result;
    uint32_t result_count;  /* of the output's public functions */
    uint64_t result_spaces; /* one bit for each of those results that is not in the default memory space */
};

static bool contains_text(struct str text, const char *part)
{
    return memmem(text.data, text.length, part, strlen(part));
}

static bool set_result(struct trial *trial, enum trial_outcome outcome, const char *code, const char *subject,
                       const char *message)
{
    struct trial_result *result = &trial->result;
    result->outcome = outcome;
    snprintf(result->code, sizeof result->code, "%s", code ? code : "");
    snprintf(result->subject, sizeof result->subject, "%s", subject);
    snprintf(result->message, sizeof result->message, "%s", message);
    for (char *newline; (newline = strchr(result->message, '\n'));)
        *newline = ' ';
    return true;
}

static const struct diagnostic *get_first_error(const struct job *job)
{
    static const struct diagnostic missing = {.code = "no-diagnostic", .message = ""};
    for (uint32_t i = 0; i < job->diagnostics.list.count; i++)
        if (job->diagnostics.list.items[i].severity == SEVERITY_ERROR)
            return &job->diagnostics.list.items[i];
    return &missing;
}

static void record_pass_start(void *data, const struct pass_def *pass, struct op *)
{
    ((struct trial *)data)->stage = pass->name;
}

static void ignore_pass_end(void *, const struct pass_def *, struct op *, enum pass_result)
{
}

static void record_result_spaces(struct trial *trial, const struct op *output)
{
    trial->result_count = 0;
    FOR_EACH_OP (op, op_get_body(output)) {
        const struct type *type =
            op_has_trait(op, OP_FUNCTION) && symbol_is_public(op) ? function_get_type(op) : nullptr;
        for (uint32_t i = 0; type && i < type->result_count; i++, trial->result_count++)
            if (type_is_memref(type->results[i]) && type->results[i]->space)
                trial->result_spaces |= UINT64_C(1) << trial->result_count % 64;
    }
}

static bool check_output(struct job *job, struct trial *trial, struct op *output)
{
    record_result_spaces(trial, output);
    trial->stage = "check";
    struct check_result check = check_modules(
        job, text_parse_module(job), output,
        &(struct check_options){.mode = check_mode, .trial_count = 2, .step_limit = STEP_LIMIT});
    if (check.status == CHECK_PASSED)
        return set_result(trial, TRIAL_PASSED, "", "", "");
    bool is_violated = check.status == CHECK_VIOLATED;
    /* As an element-wise op, a select needs operands of equal sizes. The interpreter accepts any. */
    if (is_violated && strstr("shape-mismatch out-of-bounds", check.diagnostics.items[0].code) &&
        strstr(job->source.text.data, "arith.select") &&
        contains_text(trial->pipeline, "convert-elementwise"))
        return set_result(trial, TRIAL_UNCHECKED, "unspecified", "",
                          "a select may have operands of different sizes");
    /* The compiler warns where the program itself must free a buffer. */
    for (uint32_t i = 0; i < job->diagnostics.list.count; i++) {
        const struct diagnostic *warning = &job->diagnostics.list.items[i];
        if (is_violated && warning->code && strcmp(warning->code, "buffer-escapes") == 0 &&
            strcmp(check.diagnostics.items[0].code, "leak") == 0)
            return set_result(trial, TRIAL_UNCHECKED, warning->code, "", warning->message);
    }
    for (uint32_t i = 0; i < check.diagnostics.count; i++) {
        const struct check_diagnostic *diagnostic = &check.diagnostics.items[i];
        if (diagnostic->severity == (is_violated ? SEVERITY_ERROR : SEVERITY_WARNING))
            return set_result(trial, is_violated ? TRIAL_FAILED : TRIAL_UNCHECKED, diagnostic->code,
                              diagnostic->op ? diagnostic->op->def->name : "", diagnostic->message);
    }
    return set_result(trial, is_violated ? TRIAL_FAILED : TRIAL_UNCHECKED, "no-diagnostic", "", "");
}

static bool compile_and_check(struct job *job, void *data)
{
    struct trial *trial = data;
    trial->stage = "parser";
    struct op *module = text_parse_module(job);
    if (!module || !verify_op_recursively(job, module))
        return set_result(trial, TRIAL_INVALID, get_first_error(job)->code, "",
                          get_first_error(job)->message);
    if (may_depend_on_buffer_assignment(job, module) ||
        (contains_text(trial->pipeline, "canonicalize") && has_conversion_round_trip(module)))
        return set_result(trial, TRIAL_UNCHECKED, "unspecified", "",
                          "the result may depend on the assignment of buffers");
    const struct pipeline *pipeline = parse_pipeline_with_stress_passes(job, trial->pipeline);
    if (!pipeline) {
        fprintf(stderr, "invalid pipeline '%.*s': %s\n", STR_ARG(trial->pipeline),
                get_first_error(job)->message);
        exit(2);
    }
    struct pass_instrumentation instrumentation = {record_pass_start, ignore_pass_end, trial};
    if (pass_manager_run(job, pipeline, module,
                         (struct pass_manager_options){trial->verifies_each_pass, &instrumentation}) &&
        verify_op_recursively(job, module))
        return check_output(job, trial, module);
    const struct diagnostic *error = get_first_error(job);
    bool is_failure = strcmp(error->code, "invalid-op") == 0 || !job->diagnostics.error_count;
    return set_result(trial, is_failure ? TRIAL_FAILED : TRIAL_REJECTED, error->code, trial->stage,
                      error->message);
}

/* An optimization must not make bufferization reject a program, nor change the memory space of a result. */
static void compare_with_upstream(struct str text, struct trial *trial)
{
    struct trial_result *result = &trial->result;
    bool is_rejected =
        result->outcome == TRIAL_REJECTED && strcmp(result->subject, "one-shot-bufferize") == 0;
    bool infers_spaces = result->outcome == TRIAL_PASSED && contains_text(text, "memory_space") &&
                         !contains_text(trial->pipeline, "function-boundary-type-conversion") &&
                         !contains_text(trial->pipeline, "workspace");
    if (!is_rejected && !infers_spaces)
        return;
    /* These behave as in mlir-opt, where they can have those effects too. */
    static const char *const exempt_names[] = {"analysis-heuristic", "copy-before-write",
                                               "canonicalize",       "cse",
                                               "empty-tensor",       "convert-elementwise"};
    for (size_t i = 0; i < COUNT_OF(exempt_names); i++)
        if (contains_text(trial->pipeline, exempt_names[i]))
            return;
    struct trial reference = {.pipeline = str_from_text("upstream")};
    if (run_protected(text, compile_and_check, &reference) || reference.result.outcome != TRIAL_PASSED)
        return;
    if (is_rejected) {
        result->outcome = TRIAL_FAILED;
        snprintf(result->code, sizeof result->code, "rejected-after-optimization");
    } else if (trial->result_count == reference.result_count &&
               trial->result_spaces != reference.result_spaces) {
        set_result(trial, TRIAL_FAILED, "different-memory-space", "",
                   "a result is in another memory space than under 'upstream'");
    }
}

struct trial_result trial_run(struct str text, struct str pipeline)
{
    struct trial trial = {.pipeline = pipeline};
    const char *failure = run_protected(text, compile_and_check, &trial);
    /* Verifying after each pass is slower, and names the pass that is at fault. */
    if (failure || trial.result.outcome == TRIAL_FAILED) {
        trial.verifies_each_pass = true;
        failure = run_protected(text, compile_and_check, &trial);
    }
    if (failure)
        set_result(&trial, TRIAL_FAILED, failure, trial.stage, failure);
    else
        compare_with_upstream(text, &trial);
    return trial.result;
}

/* ---- Edits */

struct edit {
    bool (*apply)(struct job *job, struct op *module, void *data);
    void *data;
    struct buffer *out;
    bool is_done;
};

static bool apply_edit(struct job *job, void *data)
{
    struct edit *edit = data;
    struct op *module = text_parse_module(job);
    if (!module || !edit->apply(job, module, edit->data) || !verify_op_recursively(job, module))
        return true;
    text_print_module(job, module, &(struct print_options){.local_scope = true}, &job->output);
    buffer_assign(edit->out, buffer_as_str(&job->output));
    return edit->is_done = true;
}

bool edit_program(struct str text, bool (*edit)(struct job *job, struct op *module, void *data), void *data,
                  struct buffer *out)
{
    struct edit state = {edit, data, out, false};
    return !run_protected(text, apply_edit, &state) && state.is_done;
}

void buffer_assign(struct buffer *buffer, struct str text)
{
    buffer->length = 0;
    buffer_append(buffer, text);
    *buffer_reserve(buffer, 1) = '\0';
}

struct buffer create_unlimited_buffer(void)
{
    static struct budget budget = {.limit = SIZE_MAX};
    struct buffer buffer;
    buffer_init(&buffer, &budget);
    return buffer;
}
