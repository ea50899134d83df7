/* Shared by bufctl's subcommands: flag parsing, help, and compiling a file. */
#ifndef BUFD_CLIENTS_CTL_COMMAND_H
#define BUFD_CLIENTS_CTL_COMMAND_H

#include "clients/common/client.h"
#include "clients/common/op_model_files.h"
#include "clients/files/files.h"
#include "clients/files/overwrites.h"
#include "core/support/str.h"

/* Each takes its own name as argv[0], and returns the exit code. */
int run_compile_command(int argc, char **argv);
int run_check_command(int argc, char **argv);
int run_explain_command(int argc, char **argv);
int run_batch_command(int argc, char **argv);
int run_status_command(int argc, char **argv);

/* Exactly one of `text`, `number`, `is_on` and `request_option` is set. */
struct flag {
    const char *name;
    const char *argument; /* the value's placeholder in --help; null for a boolean flag */
    const char *help;
    char letter; /* the short form, or 0 */

    const char **text;
    unsigned *number;
    bool *is_on;
    const char *request_option; /* the value becomes this option of the request */
};

struct command {
    const char *usage;        /* after "Usage: bufctl " */
    const char *description;  /* for --help */
    const struct flag *flags; /* its own, ending with a null name */
    bool compiles;            /* so it also takes --pipeline, --input, --op-models, --option, --no-cache */
    const char *exit_codes;   /* for --help; null for those that most commands have */
};

constexpr int REQUEST_OPTIONS_MAX = 24;

struct request_options {
    struct request_option list[REQUEST_OPTIONS_MAX];
    size_t count;
};

/* Replaces an option of the same name. */
void request_options_set(struct request_options *options, const char *name, const char *value);
const char *request_options_get(const struct request_options *options, const char *name);
bool request_options_has_value(const struct request_options *options, const char *name, const char *value);

struct invocation {
    struct client_options client;
    struct request_options options;
    const struct op_model_files *op_models;
    char **operands;
    size_t operand_count;
};

/* Exits after --help, or prints an error and exits with EXIT_USAGE. */
void command_parse(const struct command *command, int argc, char **argv, struct invocation *invocation);

/* Prints "bufctl: MESSAGE" on standard error, and returns `code`. */
int report_error(enum exit_code code, const char *format, ...) PRINTF_LIKE(2, 3);

/* Returns `memory`, or exits if it is null. */
void *require_memory(void *memory);

/* Prints a usage error and returns false if an output in `uses` would overwrite another entry or a file
 * that the flags name. */
[[nodiscard]] bool command_check_overwrites(const struct invocation *invocation, const struct file_use *uses,
                                            size_t use_count);

/* Prints a usage error and returns null on failure. */
struct client *command_open_client(const struct invocation *invocation);

/* Returns the text request for `file`. Unless `options` already has them, adds "filename" from `path`, and
 * "input" for a ".json" path. The request points into `options`. */
struct request command_create_file_request(struct request_options *options, const char *path,
                                           const struct input_file *file);

/* The reply may refer to weights in the input. */
struct compiled_file {
    struct input_file input;
    struct reply reply;
};

/* Reads the file and gets its plain reply. A file that cannot be read is rejected. */
void command_compile_file(struct client *client, const struct invocation *invocation, const char *path,
                          const atomic_bool *cancel, struct compiled_file *compiled);
/* Writes the output. Returns null, or the reason for the failure. */
const char *compiled_file_write(struct compiled_file *compiled, const char *path);
void compiled_file_destroy(struct compiled_file *compiled);

#endif
