/* The command line of bufctl explain. The compiler builds the explanation, in process or in a daemon. */
#include "proto/explain.h"
#include "clients/ctl/command.h"
#include "clients/ctl/explain_fix.h"
#include "proto/json_node.h"
#include "proto/unknown_name.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum color_mode { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

static const char *const limit_flags[GATE_COUNT] = {"max-copied-bytes", "max-peak-bytes"};
static const char *const limit_options[GATE_COUNT] = {"max_copied_bytes", "max_peak_bytes"};

struct run {
    struct explain_options options;
    struct fix_options fix;
    const char *format_name, *path, *output_path;
    char top_text[16];
    struct client *client;
    struct invocation invocation;
    struct input_file file;

    struct explanation explanation; /* owns the replies */
    struct buffer members;
    int exit_code;
};

static int parse_choice(const char *kind, const char *given, const char *const *valid)
{
    char message[UNKNOWN_NAME_MESSAGE_MAX];
    int index = find_name_index(valid, str_from_text(given));
    if (index < 0)
        exit(report_error(EXIT_USAGE, "%s", format_unknown_name(message, kind, given, valid)));
    return index;
}

static bool terminal_supports_color(const char *output_path)
{
    const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return strcmp(output_path, "-") == 0 && isatty(STDOUT_FILENO) && !(no_color && *no_color) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

static void parse_arguments(int argc, char **argv, struct run *run)
{
    struct invocation *invocation = &run->invocation;
    const char **limits = run->options.limits;
    const char *color = "auto";
    unsigned top = EXPLAIN_DEFAULT_TOP;
    const struct flag flags[] = {
        {"format", "FORM", "text, json or sarif [text]", .text = &run->format_name},
        {"output", "FILE", "write here instead of standard output", 'o', .text = &run->output_path},
        {"top", "N", "how many entries each list of the text shows; 0 for all [10]", .number = &top},
        {"color", "WHEN", "auto, always or never [auto]", .text = &color},
        {"fix", nullptr, "apply the verified source edits to FILE", .is_on = &run->fix.writes_file},
        {"diff", nullptr, "print those edits as a diff, instead of the explanation",
         .is_on = &run->fix.prints_diff},
        {"allow-abi-changes", nullptr, "include the edits that change the ABI",
         .is_on = &run->fix.allows_abi_changes},
        {"trials", "N", "the most trial compiles; 0 to look for no fixes [16]",
         .request_option = "explain_trials"},
        {"dimensions", "LIST", "names, values and bounds, as in 'seq:%tokens[1]=40<=2048'",
         .request_option = "dimensions"},
        {limit_flags[0], "SIZE", "fail if more than this is copied, as in 64M", .text = &limits[0]},
        {limit_flags[1], "SIZE", "fail if the peak is higher than this", .text = &limits[1]},
        {},
    };
    const struct command command = {
        .usage = "explain [OPTION]... [FILE]",
        .description =
            "Show what FILE copies and allocates once it is bufferized, why, and which changes help.",
        .flags = flags,
        .compiles = true,
    };
    command_parse(&command, argc, argv, invocation);
    if (invocation->operand_count > 1)
        exit(report_error(EXIT_USAGE, "explain takes one file, but got %zu", invocation->operand_count));
    if (request_options_get(&invocation->options, "split_input_file"))
        exit(report_error(EXIT_USAGE, "explain takes one module, so it cannot split its input"));
    run->path = invocation->operand_count ? invocation->operands[0] : "-";
    if (run->fix.writes_file && strcmp(run->path, "-") == 0)
        exit(report_error(EXIT_USAGE, "--fix rewrites FILE, so it cannot read standard input; use --diff"));
    run->options.format =
        EXPLAIN_TEXT + parse_choice("format", run->format_name, EXPLAIN_FORMAT_NAMES + EXPLAIN_TEXT);
    enum color_mode when = parse_choice("color", color, NAMES("auto", "always", "never"));
    run->options.color =
        when == COLOR_AUTO ? terminal_supports_color(run->output_path) : when == COLOR_ALWAYS;
    run->options.top = top;
    for (size_t i = 0; i < GATE_COUNT; i++)
        if (limits[i] && !parse_byte_size(limits[i], &(uint64_t){}))
            exit(report_error(EXIT_USAGE, "--%s takes a size such as 4096, 64K or 1.5GiB, not '%s'",
                              limit_flags[i], limits[i]));
    request_options_set(&invocation->options, "output", "none");
}

static json_t *send_request(struct run *run, struct request_options *options)
{
    struct request request = command_create_file_request(options, run->path, &run->file);
    request.requests_json = true;
    struct reply reply;
    client_send(run->client, &request, nullptr, &reply);
    json_t *tree = json_loadb(reply.body.data, reply.body.size, JSON_ALLOW_NUL, nullptr);
    run->exit_code = reply_get_exit_code(reply.outcome);
    reply_free(&reply);
    return explanation_own_tree(&run->explanation, tree ? tree : json_object());
}

static json_t *request_explanation(struct run *run)
{
    struct request_options options = run->invocation.options;
    snprintf(run->top_text, sizeof run->top_text, "%u", (unsigned)run->options.top);
    request_options_set(&options, "report", "none");
    request_options_set(&options, "explain", run->format_name);
    request_options_set(&options, "explain_top", run->top_text);
    request_options_set(&options, "explain_color", run->options.color ? "true" : "false");
    for (size_t i = 0; i < GATE_COUNT; i++)
        if (run->options.limits[i])
            request_options_set(&options, limit_options[i], run->options.limits[i]);
    return send_request(run, &options);
}

/* Only the client can map the positions in a delegated compile back to the file, so it builds the explanation
 * itself, without fixes. Returns the same members as request_explanation(). */
static json_t *explain_delegated_compile(struct job *job, struct run *run)
{
    request_options_set(&run->invocation.options, "report", EXPLAIN_REPORT_SECTIONS);
    json_t *reply = send_request(run, &run->invocation.options);
    if (run->exit_code > EXIT_REJECTED)
        return reply;
    job->source.filename = request_options_get(&run->invocation.options, "filename");
    explanation_rank(&run->explanation, reply);
    buffer_append_char(&run->members, '{');
    explanation_put_members(&run->explanation, &run->members);
    buffer_append_char(&run->members, '}');
    if (!explanation_is_ok(&run->explanation))
        run->exit_code = EXIT_REJECTED;
    return explanation_own_tree(&run->explanation,
                                json_loadb(run->members.data, run->members.length, JSON_ALLOW_NUL, nullptr));
}

static json_t *get_reply(struct job *job, struct run *run)
{
    const struct delegation_settings *delegation = &run->invocation.client.delegation;
    if (delegation_has_replacement(delegation))
        return explain_delegated_compile(job, run);
    json_t *reply = request_explanation(run);
    bool has_compiled = json_object_get(json_object_get(reply, "explanation"), "stats");
    if (has_compiled || run->exit_code > EXIT_USAGE || !delegation_has_program(delegation))
        return reply;
    return explain_delegated_compile(job, run);
}

static void append_explanation(const struct run *run, const json_t *reply, struct buffer *out)
{
    if (run->options.format == EXPLAIN_TEXT) {
        buffer_append_text(out, member_get_text(reply, "explanation_text"));
        return;
    }
    const json_t *document =
        json_object_get(reply, run->options.format == EXPLAIN_JSON ? "explanation" : "explanation_sarif");
    size_t size = json_dumpb(document, nullptr, 0, JSON_INDENT(2));
    char *destination = buffer_reserve(out, size);
    out->length += json_dumpb(document, destination, size, JSON_INDENT(2));
    buffer_append_char(out, '\n');
}

/* A rejected module still gets its JSON or SARIF, with the errors in it. */
static bool explain_file(struct job *job, void *data)
{
    struct run *run = data;
    const json_t *reply = get_reply(job, run), *document = json_object_get(reply, "explanation");
    if (!input_file_check_unchanged(&run->file)) {
        run->exit_code = report_error(EXIT_REJECTED, "cannot read %s: %s", run->path, run->file.error);
        return true;
    }
    const json_t *diagnostics = json_object_get(document ? document : reply, "diagnostics");
    for (size_t i = 0; i < json_array_size(diagnostics); i++)
        fputs(member_get_text(json_array_get(diagnostics, i), "rendered"), stderr);
    if (!document && run->exit_code == EXIT_DONE)
        run->exit_code = report_error(EXIT_SERVICE_FAILED, "the reply has no explanation");
    bool has_compiled = json_object_get(document, "stats");
    if (!document || (!has_compiled && (run->options.format == EXPLAIN_TEXT || run->fix.prints_diff)))
        return true;
    if (!run->fix.prints_diff)
        append_explanation(run, reply, &job->output);
    int fix_exit_code = has_compiled ? apply_source_fix(job, &run->fix, run->path, document) : EXIT_DONE;
    run->exit_code = fix_exit_code ? fix_exit_code : run->exit_code;
    if (!write_file_atomically(run->output_path, job->output.data, job->output.length))
        run->exit_code =
            report_error(EXIT_SERVICE_FAILED, "cannot write %s: %s", run->output_path, strerror(errno));
    const json_t *gates = json_object_get(document, "gates");
    for (size_t i = 0; i < json_array_size(gates); i++)
        if (*member_get_text(json_array_get(gates, i), "message"))
            report_error(EXIT_REJECTED, "%s", member_get_text(json_array_get(gates, i), "message"));
    return true;
}

static void run_in_job(struct run *run)
{
    struct job job;
    job_init(&job, nullptr, (struct job_limits){});
    job.source.text = (struct str){run->file.data, run->file.size};
    run->explanation = (struct explanation){.job = &job, .options = &run->options};
    buffer_init(&run->members, &job.budget);
    if (job_run(&job, explain_file, run) != JOB_DONE)
        run->exit_code = report_error(EXIT_SERVICE_FAILED, "out of memory");
    explanation_destroy(&run->explanation);
    run->explanation = (struct explanation){};
    buffer_destroy(&run->members);
    job_destroy(&job);
}

int run_explain_command(int argc, char **argv)
{
    struct run run = {.format_name = "text", .output_path = "-", .exit_code = EXIT_USAGE};
    parse_arguments(argc, argv, &run);
    const struct file_use uses[] = {{.path = run.path, .role = FILE_INPUT},
                                    {run.output_path, FILE_OUTPUT, "the explanation"}};
    if (!command_check_overwrites(&run.invocation, uses, COUNT_OF(uses)))
        return EXIT_USAGE;
    if (!(run.fix.writes_file ? input_file_open : input_file_map)(&run.file, run.path))
        return report_error(EXIT_REJECTED, "cannot read %s: %s", run.path, run.file.error);
    run.client = command_open_client(&run.invocation);
    if (run.client)
        run_in_job(&run);
    client_close(run.client);
    input_file_close(&run.file);
    return run.exit_code;
}
