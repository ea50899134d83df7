/* Classifies the flags of a downstream *-opt program by its --help-hidden. A pass belongs at its index in the
 * pipeline, and any other flag goes to every run of the program. */
#include "clients/delegation/process.h"
#include "clients/opt/arguments.h"

static const char *get_program_help(const char *program)
{
    static struct process_result result; /* lasts as long as the process */
    if (!result.output.data) {
        const char *arguments[] = {program, "--help-hidden", nullptr};
        int error = process_run(&(struct process_request){.arguments = arguments, .input = {"", 0}}, &result);
        if (error)
            exit_with_error(EXIT_USAGE, PROGRAM_ERROR_FORMAT, program, strerror(error));
    }
    return result.output.data;
}

/* Returns the text after the flag's name in `help`, or null. `prefix` is the line's start. */
static const char *find_help_entry(const char *help, const char *prefix, struct str name)
{
    for (const char *line = help; (line = strstr(line, prefix));) {
        line += strlen(prefix);
        if (strncmp(line, name.data, name.length) == 0 && strchr(" =[\n", line[name.length]))
            return line + name.length;
    }
    return nullptr;
}

enum program_flag_kind classify_program_flag(const char *program, struct str name)
{
    const char *help = get_program_help(program);
    if (find_help_entry(help, "\n      --", name))
        return PROGRAM_FLAG_PASS;
    const char *entry = find_help_entry(help, name.length == 1 ? "\n  -" : "\n  --", name);
    if (!entry)
        return PROGRAM_FLAG_UNLISTED;
    return entry[0] == '=' || strncmp(entry, " <", 2) == 0 ? PROGRAM_FLAG_WITH_VALUE : PROGRAM_FLAG_SWITCH;
}
