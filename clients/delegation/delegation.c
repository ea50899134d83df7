/* Runs the stages in order, and joins their results into one reply. */
#include "clients/delegation/delegation.h"

#include "clients/delegation/mlir_passes.h"
#include "clients/delegation/replacement.h"
#include "clients/delegation/run.h"
#include "proto/diagnostics.h"
#include "proto/json_writer.h"
#include "proto/pass_catalog.h"
#include "proto/reply_writing.h"

#include <stdlib.h>

struct delegation_settings delegation_get_environment_settings(void)
{
    return (struct delegation_settings){.program = getenv(MLIR_OPT_VARIABLE),
                                        .replacement = getenv(REPLACEMENT_VARIABLE)};
}

bool delegation_has_program(const struct delegation_settings *settings)
{
    return settings->program && *settings->program;
}

bool delegation_has_replacement(const struct delegation_settings *settings)
{
    return settings->replacement && *settings->replacement;
}

bool delegation_is_replacement_valid(const struct delegation_settings *settings)
{
    return !delegation_has_replacement(settings) ||
           name_list_contains(" default compact ", str_from_text(settings->replacement));
}

bool delegation_add_flag(struct delegation_settings *settings, const char *flag)
{
    for (int i = 0; i < MAX_PROGRAM_FLAG_COUNT; i++) {
        if (!settings->flags[i]) {
            settings->flags[i] = flag;
            return true;
        }
    }
    return false;
}

/* A part of a split file that fails has no output, which the next stage takes for an empty module. Records
 * such parts, and erases the output of those that failed earlier. */
static void erase_failed_parts(struct delegated_run *run, const char *marker)
{
    struct job *job = &run->job;
    const char *separator = arena_printf(&job->arena, "%s\n", marker);
    if (!run->module.data || !*marker)
        return;
    const char *start = run->module.data, *end = start + run->module.size;
    char *kept_end = run->module.data;
    for (uint32_t index = 0; start; index++) {
        const char *found = memmem(start, end - start, separator, strlen(separator));
        const char *part_end = found ? found : end, *next = found ? found + strlen(separator) : end;
        bool *has_failed = &TABLE_AT(&job->arena, &run->failed_parts, index);
        *has_failed |= part_end == start;
        const char *kept_start = *has_failed ? part_end : start;
        memmove(kept_end, kept_start, next - kept_start);
        kept_end += next - kept_start;
        start = found ? next : nullptr;
    }
    *kept_end = '\0';
    run->module.size = kept_end - run->module.data;
}

static void move_bytes(struct reply_bytes *destination, struct reply_bytes *source)
{
    free(destination->data);
    *destination = *source;
    *source = (struct reply_bytes){};
}

static void collect_stage_reply(struct delegated_run *run, struct stage_role role)
{
    struct reply *reply = run->reply, *stage_reply = &run->stage_reply;
    if (stage_reply->outcome != REPLY_OK)
        reply->outcome = stage_reply->outcome;
    for (size_t i = 0; i < stage_reply->timing_count && reply->timing_count < REPLY_TIMINGS_MAX; i++)
        reply->timings[reply->timing_count++] = stage_reply->timings[i];
    if (stage_reply->peak_memory_bytes > reply->peak_memory_bytes)
        reply->peak_memory_bytes = stage_reply->peak_memory_bytes;
    if (role.writes_report)
        move_bytes(&reply->report, &stage_reply->report);
    move_bytes(&run->module, &stage_reply->body);
    move_bytes(&run->splices, &stage_reply->splices);
    reply_free(stage_reply);
    *stage_reply = (struct reply){};
    char *terminated = realloc(run->module.data, run->module.size + 1);
    if (!terminated)
        budget_raise_exhausted(&run->job.budget);
    terminated[run->module.size] = '\0';
    run->module.data = terminated;
    const char *marker = run_get_split_marker(run);
    if (marker)
        erase_failed_parts(run,
                           role.is_last ? run_get_option(run, "output_split_marker", "// -----") : marker);
}

static void reset_run(struct delegated_run *run)
{
    reply_free(run->reply);
    *run->reply = (struct reply){};
    run->job.diagnostics = (struct diagnostics){};
    run->failed_parts = (typeof(run->failed_parts)){};
    run->messages.length = run->splices.size = 0;
    run->wait_status = 0;
    run->unmodeled_op_message = nullptr;
}

/* Returns the index of the first stage that failed, or the stage count. */
static uint32_t run_stages(struct delegated_run *run, stage_vec stages)
{
    reset_run(run);
    uint32_t failed_index = stages.count;
    uint32_t report_index = stages.count - 1 - VEC_LAST(&stages).is_delegated;
    for (uint32_t i = 0; i < stages.count; i++) {
        struct stage_role role = {i == 0, i + 1 == stages.count, i == report_index};
        (stages.items[i].is_delegated ? run_program_stage : run_native_stage)(run, stages.items[i], role);
        collect_stage_reply(run, role);
        if (run->reply->outcome == REPLY_OK)
            continue;
        failed_index = failed_index < i ? failed_index : i;
        if (run->reply->outcome != REPLY_REJECTED || !run_get_split_marker(run) || !run->module.size) {
            run->module.size = run->splices.size = 0;
            break;
        }
    }
    return failed_index;
}

static bool has_bufd_only_pass(const struct pass_list *list)
{
    for (uint32_t i = 0; i < list->passes.count; i++)
        if (pass_is_bufd_only(&list->passes.items[i]))
            return true;
    return false;
}

static struct stage_constraints get_constraints(const struct delegated_run *run)
{
    const char *sections = run_get_option(run, "report", run->request->requests_json ? "default" : "none");
    return (struct stage_constraints){
        .program_writes_output = has_output_flag(run->settings),
        .bufd_reads_input = strcmp(run_get_option(run, "input", ""), "json") == 0,
        .bufd_writes_output = strcmp(run_get_option(run, "output", ""), "json") == 0,
        .needs_report = strcmp(sections, "none") != 0,
    };
}

/* Every op of an intermediate module has a location, so only the parser reports a position in it. */
static bool has_intermediate_syntax_error(const struct delegated_run *run)
{
    static const char prefix[] = INTERMEDIATE_MODULE_PATH ":";
    return run->messages.length && memmem(run->messages.data, run->messages.length, prefix, strlen(prefix));
}

/* After a failure in bufd, tries again with the program: to convert a syntax or an encoding that bufd lacks,
 * and then to run `original_list` on an op that bufd has no model of. */
static void run_with_retries(struct delegated_run *run, struct pass_list original_list)
{
    struct arena *arena = &run->job.arena;
    struct stage_constraints constraints = get_constraints(run);
    stage_vec stages = divide_into_stages(arena, &run->list, constraints);
    uint32_t failed_index = run_stages(run, stages);
    if (run->reply->outcome == REPLY_REJECTED && failed_index == 0 && !stages.items[0].is_delegated &&
        !constraints.bufd_reads_input && run_is_input_rejected(run)) {
        constraints.program_reads_input = true;
        run->uses_bytecode = false;
        stages = divide_into_stages(arena, &run->list, constraints);
        run_stages(run, stages);
    }
    /* A pass may have added an attribute in an encoding that bufd cannot read. */
    if (run->reply->outcome == REPLY_REJECTED && run->uses_bytecode && stages.count > 1) {
        run->uses_bytecode = false;
        run_stages(run, stages);
    }
    /* mlir-opt cannot parse all that it prints, such as the affine indices [%0#0, %0#1]. */
    if (run->reply->outcome == REPLY_REJECTED && has_intermediate_syntax_error(run)) {
        run->uses_generic_form = true;
        run_stages(run, stages);
    }
    const char *message = run->unmodeled_op_message;
    if (run->reply->outcome != REPLY_REJECTED || !message || constraints.needs_report ||
        has_bufd_only_pass(&original_list))
        return;
    run->list = original_list;
    constraints.program_runs_all = true;
    run_stages(run, divide_into_stages(arena, &run->list, constraints));
    if (run->reply->outcome == REPLY_OK)
        run->warning = arena_printf(arena, "'%s' ran all the passes, because bufd reports: %s",
                                    run->settings->program, message);
}

static void check_expected_diagnostics(struct delegated_run *run)
{
    if (run->reply->outcome != REPLY_OK && run->reply->outcome != REPLY_REJECTED)
        return;
    run->reply->outcome = diagnostics_check_expected(&run->job) ? REPLY_OK : REPLY_REJECTED;
    run->wait_status = 0;
    run->messages.length = 0;
    diagnostics_write_text(&run->job, &run->messages);
}

static void write_json_reply(struct delegated_run *run)
{
    struct reply *reply = run->reply;
    struct buffer *out = &run->job.output;
    struct str module = {run->module.data, run->module.size};
    reply_open_json(out, reply->outcome == REPLY_OK ? nullptr : reply_get_outcome_name(reply->outcome));
    if (module.length && get_constraints(run).bufd_writes_output && !run_get_split_marker(run)) {
        put_key(out, "module");
        buffer_append(out, (struct str){module.data, module.length - 1});
    } else if (module.length) {
        put_str(out, "module", module);
    }
    open_array(out, "diagnostics");
    diagnostics_write_json(&run->job, out);
    close_array(out);
    if (reply->report.size) {
        put_key(out, "report");
        buffer_append(out, (struct str){reply->report.data, reply->report.size - 1});
    }
    buffer_append_text(out, "}\n");
    move_bytes(&reply->report, &(struct reply_bytes){});
    reply->body = reply_bytes_take(out);
}

static void write_reply(struct delegated_run *run)
{
    if (run_is_option_on(run, "verify_diagnostics", false))
        check_expected_diagnostics(run);
    if (run->warning)
        run_add_message(run, SEVERITY_WARNING, run->warning);
    if (strcmp(run_get_option(run, "output", ""), "none") == 0)
        run->module.size = run->splices.size = 0;
    reply_set_kind(run->reply, run->reply->outcome, run->request->requests_json);
    if (run->request->requests_json) {
        write_json_reply(run);
    } else {
        move_bytes(&run->reply->body, &run->module);
        move_bytes(&run->reply->splices, &run->splices);
        move_bytes(&run->reply->mapping, &run->mapping);
        run->reply->messages = reply_bytes_take(&run->messages);
    }
}

/* Whether bufd might accept the request unchanged. A single unknown name may be a daemon's pipeline. */
static bool may_be_native(struct delegated_run *run)
{
    const struct pass_list *list = &run->list;
    if (has_output_flag(run->settings))
        return false;
    if (list->passes.count == 1 && !list->has_anchors && !mlir_has_pass(list->passes.items[0].name))
        return true;
    stage_vec stages = divide_into_stages(&run->job.arena, &run->list, (struct stage_constraints){});
    return stages.count == 1 && !stages.items[0].is_delegated;
}

static bool compile_in_stages(struct job *job, void *data)
{
    struct delegated_run *run = data;
    struct reply *reply = run->reply;
    bool has_program = delegation_has_program(run->settings);
    bool is_well_formed =
        pass_list_parse(&job->arena, run_get_option(run, "pipeline", "default"), &run->list);
    struct pass_list original_list = run->list;
    const char *rejection_reason =
        is_well_formed && delegation_has_replacement(run->settings)
            ? replace_bufferization(&job->arena, run->settings->replacement, &run->list)
            : nullptr;
    if (rejection_reason)
        run->warning = arena_printf(&job->arena, "--" REPLACEMENT_FLAG "=%s is not applied: %s",
                                    run->settings->replacement, rejection_reason);
    bool is_unchanged = !rejection_reason && run->list.passes.items == original_list.passes.items;
    if (has_program && remove_unsafe_fusion(&run->list) && is_unchanged) {
        run->warning =
            "'affine-loop-fusion' is skipped: it miscompiles loops on the buffers that bufd reuses";
        original_list = run->list;
        is_unchanged = false;
    }
    if (!is_well_formed || (is_unchanged && (!has_program || may_be_native(run)))) {
        run->compiler.compile(run->compiler.data, run->request, reply);
        bool is_unknown_name = reply->outcome == REPLY_MALFORMED && run->list.passes.count == 1 &&
                               !pass_catalog_contains(run->list.passes.items[0].name) &&
                               !has_bufd_only_pass(&run->list);
        if (!is_well_formed || !has_program || (reply->outcome != REPLY_REJECTED && !is_unknown_name))
            return true;
    }
    if (has_program) {
        run_with_retries(run, original_list);
    } else {
        run_stages(run, (stage_vec){&(struct stage){0, run->list.passes.count, false}, 1, 1});
    }
    write_reply(run);
    return true;
}

/* A check compares the input with the output in one job, and interprets only the ops that bufd knows. An
 * explanation edits the input and compiles it again. */
static bool needs_native_compile(const struct request *request)
{
    for (size_t i = 0; i < request->option_count; i++)
        if (str_starts_with(str_from_text(request->options[i].name), "check") ||
            strcmp(request->options[i].name, "explain") == 0)
            return true;
    return false;
}

int delegation_compile(const struct delegation_settings *settings, struct native_compiler compiler,
                       const struct request *request, struct reply *reply)
{
    if (request->syntax != REQUEST_TEXT || needs_native_compile(request) ||
        (!delegation_has_program(settings) && !delegation_has_replacement(settings))) {
        compiler.compile(compiler.data, request, reply);
        return 0;
    }
    *reply = (struct reply){};
    struct delegated_run run = {
        .settings = settings, .compiler = compiler, .request = request, .reply = reply};
    struct str source = {request->body, request->body_size};
    bool is_bytecode = str_starts_with(source, "ML\xEFR");
    run.uses_bytecode = is_bytecode && !run_get_split_marker(&run);
    job_init(&run.job, nullptr, (struct job_limits){});
    run.job.source.text = is_bytecode ? (struct str){"", 0} : source;
    run.job.source.filename = run_get_option(&run, "filename", "<input>");
    buffer_init(&run.messages, &run.job.budget);
    if (job_run(&run.job, compile_in_stages, &run) != JOB_DONE) {
        reply_free(reply);
        reply_init_error(reply, REPLY_FAILED, request->requests_json, reply_get_outcome_name(REPLY_FAILED),
                         "out of memory");
    }
    reply_free(&run.stage_reply);
    json_decref(run.tree);
    free(run.module.data);
    free(run.splices.data);
    reply_bytes_unmap(&run.mapping);
    buffer_destroy(&run.messages);
    job_destroy(&run.job);
    return run.wait_status;
}
