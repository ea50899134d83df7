/* With a server named, bufctl does the work: loading libcurl takes longer than most compiles, so bufd-opt
 * does not link it. */
#include "clients/opt/arguments.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char **append_flag(const char **next, const char *flag, const char *value)
{
    if (value) {
        *next++ = flag;
        *next++ = value;
    }
    return next;
}

/* The bufctl of the same installation is tried before the one on the PATH. */
static void run_bufctl(char *const *words)
{
    char path[PATH_MAX + sizeof "bufctl"];
    ssize_t size = readlink("/proc/self/exe", path, PATH_MAX);
    char *slash = size > 0 ? memrchr(path, '/', size) : nullptr;
    if (slash) {
        memcpy(slash + 1, "bufctl", sizeof "bufctl");
        /* NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): `path` is from /proc/self/exe */
        execv(path, words);
    }
    execvp("bufctl", words);
}

void exec_bufctl(const struct arguments *arguments)
{
    struct request_option options[MAX_REQUEST_OPTION_COUNT];
    size_t option_count = arguments_to_options(arguments, options);
    constexpr size_t FIXED_ARGUMENT_COUNT = 16 + 2 * MAX_PROGRAM_FLAG_COUNT;
    const char **words =
        calloc(2 * (option_count + arguments->op_model_count) + FIXED_ARGUMENT_COUNT, sizeof *words);
    if (!words)
        exit_with_error(EXIT_SERVICE_FAILED, "out of memory");
    const char **next = append_flag(words, "bufctl", "compile");
    next = append_flag(next, "--server", arguments->server);
    next = append_flag(next, "--report", arguments->report);
    next = append_flag(next, "--" MLIR_OPT_FLAG, arguments->delegation.program);
    next = append_flag(next, "--" REPLACEMENT_FLAG, arguments->delegation.replacement);
    for (const char *const *flag = arguments->delegation.flags; *flag; flag++)
        next = append_flag(next, "--" MLIR_OPT_FLAG "-flag", *flag);
    next = append_flag(next, "-o", arguments->output);
    for (size_t i = 0; i < option_count; i++) {
        char *pair;
        if (asprintf(&pair, "%s=%s", options[i].name, options[i].value) < 0)
            exit_with_error(EXIT_SERVICE_FAILED, "out of memory");
        next = append_flag(next, "--option", pair);
    }
    for (size_t i = 0; i < arguments->op_model_count; i++)
        next = append_flag(next, "--op-models", arguments->op_models[i]);
    append_flag(next, "--", arguments->input);
    run_bufctl((char *const *)words);
    exit_with_error(EXIT_SERVICE_FAILED, "a server is named, but bufctl cannot be run: %s", strerror(errno));
}
