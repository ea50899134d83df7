/* bufctl check: diagnostics go to standard error, and the summary of what was checked to standard output. */
#include "clients/ctl/command.h"
#include "proto/report_reading.h"

#include <stdio.h>
#include <stdlib.h>

/* Symbol names come from the input, so control characters are not passed to the terminal. */
static void print_line(const char *prefix, const char *text, const char *suffix)
{
    fputs(prefix, stdout);
    for (; *text; text++)
        putchar((unsigned char)*text < ' ' || *text == 0x7f ? '?' : *text);
    fputs(suffix, stdout);
}

static void print_summary(const json_t *check)
{
    const json_t *functions = json_object_get(check, "functions");
    for (size_t i = 0; i < json_array_size(functions); i++) {
        const json_t *function = json_array_get(functions, i);
        json_int_t trial_count = json_integer_value(json_object_get(function, "trials"));
        print_line("@", member_get_text(function, "name"), ": ");
        printf("%s (%s execution, %" JSON_INTEGER_FORMAT " input%s)\n", member_get_text(function, "status"),
               member_get_text(function, "mode"), trial_count, trial_count == 1 ? "" : "s");
        if (*member_get_text(function, "checked"))
            print_line("  checked: ", member_get_text(function, "checked"), "\n");
        if (*member_get_text(function, "not_checked"))
            print_line("  not checked: ", member_get_text(function, "not_checked"), "\n");
    }
}

/* Sends both files in one body, since an output can be too long for a query string. */
static bool send_files(struct client *client, struct request_options *options, const char *const paths[2],
                       struct reply *reply)
{
    struct input_file files[2] = {};
    for (size_t i = 0; i < 2 && paths[i]; i++) {
        if (!input_file_open(&files[i], paths[i])) {
            report_error(EXIT_USAGE, "cannot read %s: %s", paths[i], files[i].error);
            if (i)
                input_file_close(&files[0]);
            return false;
        }
    }
    struct input_file body = files[0];
    char *joined = nullptr, output_size[32];
    if (paths[1]) {
        body.size += files[1].size;
        body.data = joined = require_memory(malloc(body.size + 1));
        memcpy(mempcpy(joined, files[0].data, files[0].size), files[1].data, files[1].size + 1);
        snprintf(output_size, sizeof output_size, "%zu", files[1].size);
        request_options_set(options, files[1].size ? "check_output_size" : "check_output",
                            files[1].size ? output_size : "");
        request_options_set(options, "check_output_filename", path_get_label(paths[1]));
        input_file_close(&files[1]);
    }
    struct request request = command_create_file_request(options, paths[0], &body);
    client_send(client, &request, nullptr, reply);
    free(joined);
    input_file_close(&files[0]);
    return true;
}

int run_check_command(int argc, char **argv)
{
    bool allow_leaks = false, requests_json = false;
    const struct flag flags[] = {
        {"function", "NAME", "run this function [main, or else each public one]",
         .request_option = "check_function"},
        {"seed", "N", "of the first input [0]", .request_option = "check_seed"},
        {"trials", "N", "inputs for each function [8]", .request_option = "check_trials"},
        {"sizes", "N,...", "the arguments' dynamic sizes, in order; the last repeats [inferred]",
         .request_option = "check_sizes"},
        {"mode", "MODE", "concrete, symbolic, or auto to choose by size [auto]",
         .request_option = "check_mode"},
        {"step-limit", "N", "ops and elements for each execution [200000000]",
         .request_option = "check_step_limit"},
        {"allow-leaks", nullptr, "for an OUTPUT without deallocation", .is_on = &allow_leaks},
        {"json", nullptr, "print the summary as JSON", .is_on = &requests_json},
        {0},
    };
    const struct command command = {
        .usage = "check [OPTION]... INPUT [OUTPUT]",
        .description =
            "Execute INPUT and its bufferized form OUTPUT, and compare them. OUTPUT may come from any\n"
            "bufferizer; without it, INPUT is compiled first. This is testing, not proof.",
        .flags = flags,
        .compiles = true,
        .exit_codes = "0 no violation found, 1 a violation, 2 wrong usage, 3 the service failed,\n"
                      "4 it could not check",
    };
    struct invocation invocation;
    command_parse(&command, argc, argv, &invocation);
    if (invocation.operand_count < 1 || invocation.operand_count > 2)
        return report_error(EXIT_USAGE, "check takes INPUT and optionally OUTPUT, but got %zu files",
                            invocation.operand_count);
    const char *const paths[] = {invocation.operands[0],
                                 invocation.operand_count == 2 ? invocation.operands[1] : nullptr};
    struct request_options *options = &invocation.options;
    if (paths[1] && strcmp(paths[0], "-") == 0 && strcmp(paths[1], "-") == 0)
        return report_error(EXIT_USAGE, "only one of INPUT and OUTPUT can be standard input");
    if (paths[1] && request_options_get(options, "pipeline"))
        return report_error(EXIT_USAGE,
                            "--pipeline has no effect with the OUTPUT '%s'; give only one of them", paths[1]);
    request_options_set(options, "check", "true");
    request_options_set(options, "output", "none");
    if (allow_leaks)
        request_options_set(options, "check_allow_leaks", "true");
    struct client *client = command_open_client(&invocation);
    struct reply reply;
    bool was_sent = client && send_files(client, options, paths, &reply);
    client_close(client);
    if (!was_sent)
        return EXIT_USAGE;

    if (reply.messages.size)
        fwrite(reply.messages.data, 1, reply.messages.size, stderr);
    json_t *report = reply.report.size
                         ? json_loadb(reply.report.data, reply.report.size, JSON_ALLOW_NUL, nullptr)
                         : nullptr;
    const json_t *check = json_object_get(report, "check");
    if (requests_json && check) {
        json_dumpf(check, stdout, JSON_COMPACT);
        putchar('\n');
    } else {
        print_summary(check);
    }
    /* A module that does not parse or compile is not a violation. */
    int code =
        reply.outcome == REPLY_REJECTED && !check ? EXIT_UNCHECKED : reply_get_exit_code(reply.outcome);
    json_decref(report);
    reply_free(&reply);
    return code;
}
