/* bufctl compile: one file in, one file out. */
#include "clients/ctl/command.h"

#include <errno.h>
#include <stdio.h>

/* `reason` is null after a successful write. */
static int report_write_result(const char *path, const char *reason)
{
    return reason ? report_error(EXIT_SERVICE_FAILED, "cannot write %s: %s", path, reason) : EXIT_DONE;
}

int run_compile_command(int argc, char **argv)
{
    const char *output_path = "-";
    const char *report_path = nullptr;
    const struct flag flags[] = {
        {"output", "FILE", "write here instead of standard output", 'o', .text = &output_path},
        {"emit", "FORM", "mlir, generic, json, bytecode or none [mlir]", .request_option = "output"},
        {"report", "FILE", "write the report of copies, conflicts and buffers, as JSON",
         .text = &report_path},
        {0},
    };
    const struct command command = {
        .usage = "compile [OPTION]... [FILE]",
        .description = "Bufferize FILE, or standard input. No file is written unless the compile succeeds.",
        .flags = flags,
        .compiles = true,
    };
    struct invocation invocation;
    command_parse(&command, argc, argv, &invocation);
    if (invocation.operand_count > 1)
        return report_error(EXIT_USAGE, "compile takes one file, but got %zu; for more, use bufctl batch",
                            invocation.operand_count);
    if (report_path && !request_options_get(&invocation.options, "report"))
        request_options_set(&invocation.options, "report", "default");
    const char *input_path = invocation.operand_count ? invocation.operands[0] : "-";
    if (request_options_has_value(&invocation.options, "output", "none"))
        output_path = nullptr;
    const struct file_use uses[] = {{.path = input_path, .role = FILE_REPLACEABLE_INPUT},
                                    {output_path, FILE_REPLACING_OUTPUT, "the module"},
                                    {report_path, FILE_OUTPUT, "the report"}};
    if (!command_check_overwrites(&invocation, uses, COUNT_OF(uses)))
        return EXIT_USAGE;
    struct client *client = command_open_client(&invocation);
    if (!client)
        return EXIT_USAGE;

    struct compiled_file compiled;
    const struct reply *reply = &compiled.reply;
    command_compile_file(client, &invocation, input_path, nullptr, &compiled);
    client_close(client);
    if (reply->messages.size)
        fwrite(reply->messages.data, 1, reply->messages.size, stderr);
    int code = reply_get_exit_code(reply->outcome);
    if (code == EXIT_DONE && report_path &&
        !write_file_atomically(report_path, reply->report.data, reply->report.size))
        code = report_write_result(report_path, strerror(errno));
    if (output_path && code == EXIT_DONE)
        code = report_write_result(output_path, compiled_file_write(&compiled, output_path));
    else if (output_path && strcmp(output_path, "-") == 0) /* the successful parts of a split file */
        report_write_result(output_path, compiled_file_write(&compiled, output_path));
    compiled_file_destroy(&compiled);
    return code;
}
