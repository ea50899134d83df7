/* bufctl: dispatches to the subcommand. */
#include "clients/ctl/command.h"
#include "proto/heap_settings.h"
#include "proto/json_load.h"
#include "proto/standard_descriptors.h"
#include "proto/unknown_name.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"compile", run_compile_command, "bufferize one file"},
    {"explain", run_explain_command, "show what a file copies and allocates, and why"},
    {"check", run_check_command, "test that a bufferized program computes what its source does"},
    {"batch", run_batch_command, "bufferize many files and directories at once"},
    {"status", run_status_command, "show a daemon's load, cache and limits"},
};

constexpr size_t COMMAND_COUNT = sizeof commands / sizeof *commands;

static void print_help(FILE *out)
{
    fputs("Usage: bufctl COMMAND [OPTION]...\n"
          "Bufferize MLIR, in this process or through the daemon that --server or BUFD_SERVER names.\n\n",
          out);
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        fprintf(out, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\nRun 'bufctl COMMAND --help' for a command's options, and 'bufctl --version' for the version.\n",
          out);
}

static int run_command(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    const char *word = argv[1];
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_help(stdout);
        return EXIT_DONE;
    }
    if (strcmp(word, "--version") == 0) {
        puts("bufctl " BUFD_VERSION);
        return EXIT_DONE;
    }
    if (word[0] == '-')
        return report_error(
            EXIT_USAGE, "the command comes first, then its options, but got '%s'; see bufctl --help", word);
    const char *names[COMMAND_COUNT + 1] = {};
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (strcmp(word, commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
        names[i] = commands[i].name;
    }
    char message[UNKNOWN_NAME_MESSAGE_MAX];
    return report_error(EXIT_USAGE, "%s", format_unknown_name(message, "command", word, names));
}

int main(int argc, char **argv)
{
    reserve_standard_descriptors();
    json_enable_job_arenas();
    void *heap_padding = heap_move_to_huge_pages();
    int code = run_command(argc, argv);
    free(heap_padding);
    return code;
}
