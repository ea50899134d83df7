/* A stage that the program runs: its command line, and the meaning of its exit status. */
#include "clients/delegation/run.h"

#include "clients/delegation/process.h"
#include "clients/delegation/source_mapping.h"
#include "proto/reply_writing.h"
#include "proto/token_text.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

typedef VEC(const char *) argument_vec;

/* Only the last stage gets these. */
static const char *const output_flag_patterns[] = {
    "--emit-bytecode*",
    "--elide-resource-data-from-bytecode*",
    "--list-passes*",
    "--mlir-pretty-debuginfo*",
    "--mlir-print-skip-regions*",
    "--mlir-print-elementsattrs-with-hex-if-larger*",
    "--mlir-print-unique-ssa-ids*",
    "--mlir-print-value-users*",
    "--mlir-use-nameloc-as-prefix*",
    "--run-reproducer*",
    "--show-dialects*",
    "--verify-roundtrip*",
};

/* The program's flag for each option of a request. A flag that ends in '=' takes the option's value. */
static const struct {
    const char *option, *flag;
    bool is_for_output;
} option_flags[] = {
    {"verify_each", "--verify-each", false},
    {"print_ir_after_change", "--mlir-print-ir-after-change", false},
    {"print_ir_after_failure", "--mlir-print-ir-after-failure", false},
    {"dump_pass_pipeline", "--dump-pass-pipeline", false},
    {"pass_statistics", "--mlir-pass-statistics", false},
    {"debug_info", "--mlir-print-debuginfo", true},
    {"local_scope", "--mlir-print-local-scope", true},
    {"elide_elements_over", "--mlir-elide-elementsattrs-if-larger=", true},
    {"elide_resources_over", "--mlir-elide-resource-strings-if-larger=", true},
    {"bytecode_version", "--emit-bytecode-version=", true},
    {"output_split_marker", "--output-split-marker=", true},
};

static bool is_output_flag(const char *flag)
{
    for (size_t i = 0; i < COUNT_OF(output_flag_patterns); i++)
        if (fnmatch(output_flag_patterns[i], flag, 0) == 0)
            return true;
    return false;
}

bool has_output_flag(const struct delegation_settings *settings)
{
    for (const char *const *flag = settings->flags; *flag; flag++)
        if (is_output_flag(*flag))
            return true;
    return false;
}

PRINTF_LIKE(3, 4)
static void add_argument(struct delegated_run *run, argument_vec *arguments, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *argument = arena_vprintf(&run->job.arena, format, values);
    va_end(values);
    VEC_PUSH(&run->job.arena, arguments, argument);
}

static void add_passes(struct delegated_run *run, argument_vec *arguments, struct stage stage)
{
    if (run->list.has_anchors) {
        run->job.text.length = 0;
        pass_list_print(&run->list, stage.start, stage.end, &run->job.text);
        add_argument(run, arguments, "--pass-pipeline=%.*s", STR_ARG(buffer_as_str(&run->job.text)));
        return;
    }
    for (uint32_t i = stage.start; i < stage.end; i++) {
        const struct listed_pass *pass = &run->list.passes.items[i];
        struct str options = pass_get_options(pass);
        add_argument(run, arguments, "--%.*s%s%.*s", STR_ARG(pass->name), options.length ? "=" : "",
                     STR_ARG(options));
    }
}

/* `dump_point` is "before" or "after". */
static void add_dump_flags(struct delegated_run *run, argument_vec *arguments, struct stage stage,
                           const char *dump_point)
{
    struct arena *arena = &run->job.arena;
    const char *names =
        arena_printf(arena, ",%s,", run_get_option(run, arena_printf(arena, "print_ir_%s", dump_point), ""));
    if (strstr(names, ",all,"))
        add_argument(run, arguments, "--mlir-print-ir-%s-all", dump_point);
    for (uint32_t i = stage.start; i < stage.end; i++) {
        struct str name = run->list.passes.items[i].name;
        if (strstr(names, arena_printf(arena, ",%.*s,", STR_ARG(name))))
            add_argument(run, arguments, "--mlir-print-ir-%s=%.*s", dump_point, STR_ARG(name));
    }
}

static void add_options(struct delegated_run *run, argument_vec *arguments, struct stage_role role)
{
    for (const char *const *flag = run->settings->flags; *flag; flag++)
        if (role.is_last || !is_output_flag(*flag))
            add_argument(run, arguments, "%s", *flag);
    for (size_t i = 0; i < COUNT_OF(option_flags); i++) {
        const char *flag = option_flags[i].flag,
                   *value = run_get_option(run, option_flags[i].option, nullptr);
        if (!value || (option_flags[i].is_for_output && !role.is_last))
            continue;
        if (strchr(flag, '='))
            add_argument(run, arguments, "%s%s", flag, value);
        else if (run_is_option_on(run, option_flags[i].option, false))
            add_argument(run, arguments, "%s", flag);
    }
    if (run_is_option_on(run, "allow_unregistered_dialects", true) || run_has_op_models(run))
        add_argument(run, arguments, "--allow-unregistered-dialect");
    if (run->request->requests_json || run_is_option_on(run, "verify_diagnostics", false))
        add_argument(run, arguments, "--mlir-print-op-on-diagnostic=false");
    const char *marker = run_get_split_marker(run);
    if (marker)
        add_argument(run, arguments, "--split-input-file=%s", marker);
    if (marker && !role.is_last)
        add_argument(run, arguments, "--output-split-marker=%s", marker);

    const char *intermediate_form = run->uses_bytecode ? "bytecode" : "generic";
    const char *form = role.is_last ? run_get_option(run, "output", "mlir") : intermediate_form;
    if (strcmp(form, "generic") == 0)
        add_argument(run, arguments, "--mlir-print-op-generic");
    else if (strcmp(form, "bytecode") == 0)
        add_argument(run, arguments, "--emit-bytecode");
    if (!role.is_last)
        add_argument(run, arguments, "--mlir-print-debuginfo");
}

static bool file_has_contents(const char *path, struct str contents)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || (size_t)status.st_size != contents.length ||
        strchr("-@", *path) || str_starts_with(str_from_text(path), "/dev/"))
        return false;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    char block[1 << 16];
    size_t offset = 0;
    for (ssize_t count; (count = read(descriptor, block, sizeof block)) > 0; offset += count)
        if ((size_t)count > contents.length - offset || memcmp(block, contents.data + offset, count) != 0)
            break;
    close(descriptor);
    return offset == contents.length;
}

static void replace_all(struct job *job, struct reply_bytes *bytes, const char *pattern,
                        const char *replacement)
{
    const char *start = bytes->data, *end = start + bytes->size;
    job->text.length = 0;
    for (const char *found; (found = memmem(start, end - start, pattern, strlen(pattern)));) {
        buffer_append(&job->text, (struct str){start, found - start});
        buffer_append_text(&job->text, replacement);
        start = found + strlen(pattern);
    }
    buffer_append(&job->text, (struct str){start, end - start});
    free(bytes->data);
    *bytes = reply_bytes_take(&job->text);
}

/* The program read the user's source from standard input. */
static void restore_filename(struct delegated_run *run)
{
    struct job *job = &run->job;
    const char *quoted = "\"";
    for (const char *c = job->source.filename; *c; c++)
        quoted = *c == '"' || *c == '\\' || *c == '\n' ? arena_printf(&job->arena, "%s\\%02X", quoted, *c)
                                                       : arena_printf(&job->arena, "%s%c", quoted, *c);
    replace_all(job, &run->stage_reply.messages,
                "<stdin>:", arena_printf(&job->arena, "%s:", job->source.filename));
    if (!str_starts_with((struct str){run->stage_reply.body.data, run->stage_reply.body.size}, "ML\xEFR"))
        replace_all(job, &run->stage_reply.body, "\"<stdin>\":", arena_printf(&job->arena, "%s\":", quoted));
}

static enum reply_outcome get_outcome(struct delegated_run *run, int wait_status, uint32_t old_error_count)
{
    if (!wait_status)
        return REPLY_OK;
    struct arena *arena = &run->job.arena;
    const char *program = run->settings->program;
    run->wait_status = wait_status;
    if (WIFSIGNALED(wait_status)) {
        run_add_message(run, SEVERITY_ERROR,
                        arena_printf(arena, "'%s' was terminated by signal %d (%s)", program,
                                     WTERMSIG(wait_status), strsignal(WTERMSIG(wait_status))));
        return REPLY_FAILED;
    }
    if (run->job.diagnostics.error_count == old_error_count)
        run_add_message(run, SEVERITY_ERROR,
                        arena_printf(arena, "'%s' exited with status %d", program, WEXITSTATUS(wait_status)));
    return WEXITSTATUS(wait_status) == EXIT_REJECTED ? REPLY_REJECTED : REPLY_FAILED;
}

/* Verifying after each pass is a third of a lowering's time. The printer of custom syntax verifies too, and
 * falls back to generic form for an invalid module, so that verification can wait until it is needed. */
static bool can_defer_verification(const struct delegated_run *run, struct stage_role role)
{
    for (const char *const *flag = run->settings->flags; *flag; flag++)
        if (fnmatch("--verify-each*", *flag, 0) == 0 ||
            fnmatch("--mlir-print-assume-verified*", *flag, 0) == 0)
            return false;
    return role.is_last && strcmp(run_get_option(run, "output", "mlir"), "mlir") == 0 &&
           !run_is_option_on(run, "verify_each", false) &&
           !run_is_option_on(run, "verify_diagnostics", false);
}

static bool may_have_invalid_module(const struct process_result *result)
{
    static const char generic_module[] = "\n\"builtin.module\"(";
    struct str output = {result->output.data, result->output.size};
    int signal_number = WIFSIGNALED(result->wait_status) ? WTERMSIG(result->wait_status) : 0;
    return signal_number == SIGSEGV || signal_number == SIGABRT ||
           str_starts_with(output, generic_module + 1) ||
           memmem(output.data, output.length, generic_module, strlen(generic_module));
}

/* `arguments` ends in two nulls. */
static int run_program(const struct delegated_run *run, argument_vec arguments, struct str input,
                       struct stage_role role, struct process_result *result)
{
    const struct process_request request = {
        .arguments = arguments.items,
        .input = input,
        .splices = (const struct splice *)run->splices.data,
        .splice_count = run->splices.size / sizeof(struct splice),
        .maps_bytecode = run_allows_splices(run, role),
        .cancel = run->compiler.cancel,
    };
    if (can_defer_verification(run, role)) {
        arguments.items[arguments.count - 2] = "--verify-each=false";
        int error = process_run(&request, result);
        if (error || !may_have_invalid_module(result))
            return error;
        free(result->output.data);
        free(result->messages.data);
        reply_bytes_unmap(&result->mapped_output);
        arguments.items[arguments.count - 2] = nullptr;
    }
    return process_run(&request, result);
}

void run_program_stage(struct delegated_run *run, struct stage stage, struct stage_role role)
{
    struct job *job = &run->job;
    argument_vec arguments = {};
    add_argument(run, &arguments, "%s", run->settings->program);
    add_options(run, &arguments, role);
    add_dump_flags(run, &arguments, stage, "before");
    add_dump_flags(run, &arguments, stage, "after");
    add_passes(run, &arguments, stage);
    struct str input = skip_byte_order_mark(run_get_stage_input(run, role));
    bool reads_file = role.is_first && file_has_contents(job->source.filename, input);
    const char *source_argument = reads_file ? job->source.filename : "-";
    add_argument(run, &arguments, "%s", role.is_first ? source_argument : INTERMEDIATE_MODULE_PATH);
    VEC_PUSH(&job->arena, &arguments, nullptr);
    VEC_PUSH(&job->arena, &arguments, nullptr);

    struct process_result result;
    uint64_t start = clock_get_nanoseconds();
    int error = run_program(run, arguments, reads_file ? str_from_text("") : input, role, &result);
    struct reply *reply = &run->stage_reply;
    *reply = (struct reply){.body = result.output,
                            .messages = result.messages,
                            .timings = {{"mlir-opt", clock_get_nanoseconds() - start}},
                            .timing_count = 1};
    reply_bytes_unmap(&run->mapping);
    run->mapping = result.mapped_output;
    if (run->mapping.data) {
        const struct splice whole = {0, {run->mapping.data, run->mapping.size}};
        job->text.length = 0;
        buffer_append(&job->text, (struct str){(const char *)&whole, sizeof whole});
        reply->splices = reply_bytes_take(&job->text);
    }
    if (error) {
        bool is_bad_setting = error == ENOENT || error == EACCES || error == ENOTDIR;
        reply->outcome = is_bad_setting       ? REPLY_MALFORMED
                         : error == ECANCELED ? REPLY_CANCELLED
                                              : REPLY_FAILED;
        run_add_message(
            run, SEVERITY_ERROR,
            arena_printf(&job->arena, PROGRAM_ERROR_FORMAT, run->settings->program, strerror(error)));
        return;
    }
    if (role.is_first && !reads_file && strcmp(job->source.filename, "<stdin>") != 0)
        restore_filename(run);
    uint32_t old_error_count = job->diagnostics.error_count;
    struct str messages = {reply->messages.data, reply->messages.size};
    buffer_append(&run->messages, messages);
    add_program_diagnostics(job, messages);
    reply->outcome = get_outcome(run, result.wait_status, old_error_count);
}
