/* A stage that bufd compiles: the user's request, with the stage's passes, input and output form. */
#include "clients/delegation/run.h"

#include "clients/delegation/mlir_passes.h"
#include "clients/delegation/source_mapping.h"
#include "proto/pass_catalog.h"

#include <stdlib.h>

typedef VEC(struct request_option) option_vec;

static const char output_options[] = " output debug_info local_scope elide_elements_over "
                                     "elide_resources_over output_split_marker bytecode_version ";

/* A null `value` removes the option. */
static void set_option(struct delegated_run *run, option_vec *options, const char *name, const char *value)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < options->count; i++)
        if (strcmp(options->items[i].name, name) != 0)
            options->items[count++] = options->items[i];
    options->count = count;
    if (value)
        VEC_PUSH(&run->job.arena, options, (struct request_option){name, value});
}

/* Returns the names in the option's list that are bufd's, or null if there are none. */
static const char *select_native_passes(struct delegated_run *run, const char *option_name)
{
    struct arena *arena = &run->job.arena;
    const char *selected = nullptr;
    char *rest = (char *)arena_printf(arena, "%s", run_get_option(run, option_name, ""));
    for (const char *name; (name = strsep(&rest, ","));)
        if (strcmp(name, "all") == 0 || pass_catalog_contains(str_from_text(name)))
            selected = selected ? arena_printf(arena, "%s,%s", selected, name) : name;
    return selected;
}

static option_vec create_options(struct delegated_run *run, struct stage_role role)
{
    option_vec options = {};
    for (size_t i = 0; i < run->request->option_count; i++)
        if (role.is_last || !name_list_contains(output_options, str_from_text(run->request->options[i].name)))
            VEC_PUSH(&run->job.arena, &options, run->request->options[i]);
    set_option(run, &options, "verify_diagnostics", nullptr);
    set_option(run, &options, "print_ir_before", select_native_passes(run, "print_ir_before"));
    set_option(run, &options, "print_ir_after", select_native_passes(run, "print_ir_after"));
    const char *sections = run_get_option(run, "report", run->request->requests_json ? "default" : nullptr);
    set_option(run, &options, "report", role.writes_report ? sections : nullptr);
    /* The program checks the ops of the dialects that bufd lacks. */
    if (!role.is_first || !role.is_last)
        set_option(run, &options, "allow_unregistered_dialects", "true");
    if (!role.is_first)
        set_option(run, &options, "input", nullptr);
    if (!role.is_last) {
        /* The program does not know the syntax of modelled ops. */
        const char *text_form = run->uses_generic_form || run_has_op_models(run) ? "generic" : "mlir";
        set_option(run, &options, "output", run->uses_bytecode ? "bytecode" : text_form);
        set_option(run, &options, "debug_info", "true");
        set_option(run, &options, "output_split_marker", run_get_split_marker(run));
    }
    return options;
}

static void compile_with_options(struct delegated_run *run, struct str input, const option_vec *options,
                                 struct request request, struct reply *reply)
{
    request.body = input.data;
    request.body_size = input.length;
    request.options = options->items;
    request.option_count = options->count;
    run->compiler.compile(run->compiler.data, &request, reply);
}

static void load_tree(struct delegated_run *run, struct reply_bytes bytes)
{
    json_decref(run->tree);
    run->tree = json_loadb(bytes.data, bytes.size, JSON_ALLOW_NUL, nullptr);
}

/* Only a JSON reply has the codes and locations of diagnostics. It would be slow for a large module, so this
 * is a second compile, without output. */
static json_t *compile_for_diagnostics(struct delegated_run *run, struct str input, option_vec *options)
{
    set_option(run, options, "output", "none");
    set_option(run, options, "report", "none");
    struct reply reply;
    compile_with_options(run, input, options, (struct request){.requests_json = true}, &reply);
    load_tree(run, reply.body);
    reply_free(&reply);
    return json_object_get(run->tree, "diagnostics");
}

/* Returns the message of the first diagnostic with one of `codes`, or null. */
static const char *find_message(struct delegated_run *run, const json_t *diagnostics, const char *codes)
{
    for (size_t i = 0; i < json_array_size(diagnostics); i++) {
        const char *code, *message;
        if (json_unpack(json_array_get(diagnostics, i), "{ss ss}", "code", &code, "message", &message) == 0 &&
            name_list_contains(codes, str_from_text(code)))
            return arena_printf(&run->job.arena, "%s", message);
    }
    return nullptr;
}

bool run_is_input_rejected(struct delegated_run *run)
{
    struct stage_role role = {.is_first = true, .is_last = true};
    option_vec options = create_options(run, role);
    set_option(run, &options, "pipeline", "none");
    compile_for_diagnostics(run, run_get_stage_input(run, role), &options);
    return json_is_false(json_object_get(run->tree, "ok"));
}

/* The source's own positions are exact, whatever an op's "loc" says. */
static void replace_locs_by_positions(struct delegated_run *run, json_t *diagnostics)
{
    for (size_t i = 0; i < json_array_size(diagnostics); i++) {
        json_t *diagnostic = json_array_get(diagnostics, i);
        int line = 0, column = 0;
        json_unpack(diagnostic, "{s?i s?i}", "line", &line, "column", &column);
        if (line)
            json_object_set_new(diagnostic, "loc",
                                json_string_nocheck(arena_printf(&run->job.arena, "\"%s\":%d:%d",
                                                                 run->job.source.filename, line, column)));
        replace_locs_by_positions(run, json_object_get(diagnostic, "notes"));
    }
}

static void map_report_to_source(struct delegated_run *run)
{
    struct reply_bytes *report = &run->stage_reply.report;
    load_tree(run, *report);
    map_positions_to_source(&run->job, run->tree);
    size_t size = json_dumpb(run->tree, nullptr, 0, JSON_COMPACT);
    char *text = size ? realloc(report->data, size + 1) : nullptr;
    if (!text)
        budget_raise_exhausted(&run->job.budget);
    json_dumpb(run->tree, text, size, JSON_COMPACT);
    text[size] = '\n';
    *report = (struct reply_bytes){text, size + 1};
}

void run_native_stage(struct delegated_run *run, struct stage stage, struct stage_role role)
{
    struct job *job = &run->job;
    option_vec options = create_options(run, role);
    job->text.length = 0;
    pass_list_print(&run->list, stage.start, stage.end, &job->text);
    set_option(run, &options, "pipeline", arena_copy_str(&job->arena, buffer_as_str(&job->text)).data);
    struct str input = run_get_stage_input(run, role);
    struct reply *reply = &run->stage_reply;
    compile_with_options(run, input, &options,
                         (struct request){.allows_splices = run_allows_splices(run, role)}, reply);
    if (reply->report.size && !role.is_first)
        map_report_to_source(run);
    struct str messages = {reply->messages.data, reply->messages.size};
    if (!messages.length)
        return;
    if (reply->outcome != REPLY_OK && reply->outcome != REPLY_REJECTED) {
        buffer_append(&run->messages, messages);
        diag_add(job, SEVERITY_ERROR, location_from_position(0), reply_get_outcome_name(reply->outcome),
                 arena_copy_str(&job->arena, (struct str){messages.data, messages.length - 1}).data);
        return;
    }
    json_t *diagnostics = compile_for_diagnostics(run, input, &options);
    if (reply->outcome == REPLY_REJECTED)
        run->unmodeled_op_message =
            find_message(run, diagnostics, " unknown-op not-bufferizable unsupported ");
    if (role.is_first)
        replace_locs_by_positions(run, diagnostics);
    add_native_diagnostics(job, diagnostics, messages, &run->messages);
}
