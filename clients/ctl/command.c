#include "clients/ctl/command.h"

#include "clients/common/memory_limit.h"
#include "proto/unknown_name.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

constexpr int FLAGS_MAX = 32;
constexpr int FIRST_FLAG_CODE = 256;
constexpr int MAX_FLAG_VALUE = 1000000;

struct flag_set {
    struct flag flags[FLAGS_MAX];
    struct option options[FLAGS_MAX + 1];
    char letters[2 * FLAGS_MAX + 2];
    size_t count;

    bool requests_help;
    bool requests_version;
    const char *option_pair;    /* of the --option just read */
    const char *op_models_path; /* of the --op-models just read */
    const char *program_flag;   /* of the --mlir-opt-flag just read */
    const char *memory_limit;
};

int report_error(enum exit_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("bufctl: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return code;
}

void *require_memory(void *memory)
{
    if (!memory)
        exit(report_error(EXIT_SERVICE_FAILED, "out of memory"));
    return memory;
}

static size_t find_option_index(const struct request_options *options, const char *name)
{
    size_t index = 0;
    while (index < options->count && strcmp(options->list[index].name, name) != 0)
        index++;
    return index;
}

void request_options_set(struct request_options *options, const char *name, const char *value)
{
    size_t index = find_option_index(options, name);
    if (index == REQUEST_OPTIONS_MAX)
        exit(report_error(EXIT_USAGE, "too many options at '%s'; expected at most %d", name,
                          REQUEST_OPTIONS_MAX));
    options->count += index == options->count;
    options->list[index] = (struct request_option){name, value};
}

const char *request_options_get(const struct request_options *options, const char *name)
{
    size_t index = find_option_index(options, name);
    return index < options->count ? options->list[index].value : nullptr;
}

bool request_options_has_value(const struct request_options *options, const char *name, const char *value)
{
    const char *actual = request_options_get(options, name);
    return actual && strcmp(actual, value) == 0;
}

static void add_flags(struct flag_set *set, const struct flag *flags)
{
    for (const struct flag *flag = flags; flag && flag->name; flag++) {
        set->options[set->count] = (struct option){
            .name = flag->name,
            .has_arg = flag->argument ? required_argument : no_argument,
            .val = flag->letter ? flag->letter : FIRST_FLAG_CODE + (int)set->count,
        };
        set->flags[set->count++] = *flag;
        if (flag->letter)
            snprintf(strchr(set->letters, '\0'), sizeof "x:", "%c%s", flag->letter,
                     flag->argument ? ":" : "");
    }
}

static void gather_flags(struct flag_set *set, const struct command *command, struct client_options *client)
{
    const struct flag compile_flags[] = {
        {"pipeline", "P", "upstream, default, compact, a daemon's own name, or pipeline text", 'p',
         .request_option = "pipeline"},
        {"input", "FORM", "mlir or json [json for a .json file]", .request_option = "input"},
        {"op-models", "FILE", "describe your own ops; may be repeated", .text = &set->op_models_path},
        {"option", "NAME=VALUE", "set any option of the request; may be repeated", .text = &set->option_pair},
        {MEMORY_LIMIT_FLAG, "N", "memory limit of a compile in process [" MEMORY_LIMIT_DEFAULT_TEXT "]",
         .text = &set->memory_limit},
        {MLIR_OPT_FLAG, "PROGRAM", "give other passes and syntax to this mlir-opt [$" MLIR_OPT_VARIABLE "]",
         .text = &client->delegation.program},
        {MLIR_OPT_FLAG "-flag", "FLAG", "pass FLAG to that program; may be repeated",
         .text = &set->program_flag},
        {REPLACEMENT_FLAG, "P", "bufferize with default or compact instead [$" REPLACEMENT_VARIABLE "]",
         .text = &client->delegation.replacement},
        {"no-cache", nullptr, "bypass the daemon's cache", .is_on = &client->bypasses_cache},
        {0},
    };
    const struct flag common_flags[] = {
        {"server", "ADDRESS", "unix:PATH, HOST:PORT or a URL; empty for none [$BUFD_SERVER]", 's',
         .text = &client->server},
        {"token-file", "FILE", "send this file's first line as the token [$BUFD_TOKEN_FILE]",
         .text = &client->token_file},
        {"ca-file", "FILE", "trust these certificates for https [$BUFD_CA_FILE]", .text = &client->ca_file},
        {"retries", "N", "retries after a lost connection, or status 429, 500, 502 or 503 [4]",
         .number = &client->retries},
        {"timeout", "SECONDS", "for each attempt; 0 for none [600]", .number = &client->timeout_seconds},
        {"help", nullptr, "show this help", 'h', .is_on = &set->requests_help},
        {"version", nullptr, "show the version", .is_on = &set->requests_version},
        {0},
    };
    set->letters[0] = ':';
    add_flags(set, command->flags);
    add_flags(set, command->compiles ? compile_flags : nullptr);
    add_flags(set, common_flags);
}

static void print_help(const struct flag_set *set, const struct command *command)
{
    printf("Usage: bufctl %s\n%s\n\n", command->usage, command->description);
    for (const struct flag *flag = set->flags; flag < set->flags + set->count; flag++) {
        char usage[64];
        snprintf(usage, sizeof usage, "--%s %s", flag->name, flag->argument ? flag->argument : "");
        if (flag->letter)
            printf("  -%c, %-23s  %s\n", flag->letter, usage, flag->help);
        else
            printf("      %-23s  %s\n", usage, flag->help);
    }
    printf("\nExit status: %s.\n",
           command->exit_codes ? command->exit_codes
                               : "0 done, 1 the input was rejected, 2 wrong usage, 3 the service failed");
}

[[noreturn]] static void reject_unknown_flag(const struct flag_set *set, const char *argument)
{
    if (optopt > 0 && optopt < FIRST_FLAG_CODE && !strchr(set->letters, optopt))
        exit(report_error(EXIT_USAGE, "unknown option -%c; see --help", optopt));
    if (optopt)
        exit(report_error(EXIT_USAGE, "%s: this option takes no value", argument));
    char message[UNKNOWN_NAME_MESSAGE_MAX];
    exit(report_error(EXIT_USAGE, "%s", format_unknown_flag(message, argument, set->options)));
}

static unsigned parse_number(const struct flag *flag, const char *text)
{
    char *end;
    unsigned long number = strtoul(text, &end, 10);
    if (end == text || *end || number > MAX_FLAG_VALUE)
        exit(report_error(EXIT_USAGE, "--%s takes a number up to %d, not '%s'", flag->name, MAX_FLAG_VALUE,
                          text));
    return number;
}

static void add_option_pair(struct request_options *options, char *pair)
{
    const char *name = strsep(&pair, "=");
    request_options_set(options, name, pair ? pair : "");
}

/* Lasts as long as the process. */
static struct op_model_files op_model_files;

static void add_op_models(struct request_options *options, const char *path)
{
    char error[CLIENT_ERROR_MAX];
    if (!op_model_files_add(&op_model_files, path, error))
        exit(report_error(EXIT_USAGE, "%s", error));
    request_options_set(options, "op_models", op_model_files.text);
}

static void add_program_flag(struct delegation_settings *settings, const char *flag)
{
    if (!delegation_add_flag(settings, flag))
        exit(report_error(EXIT_USAGE, "too many flags for mlir-opt at '%s'; expected at most %d", flag,
                          MAX_PROGRAM_FLAG_COUNT));
}

static void apply_flag(struct flag_set *set, const struct flag *flag, struct invocation *invocation)
{
    struct request_options *options = &invocation->options;
    if (flag->request_option)
        request_options_set(options, flag->request_option, optarg);
    else if (flag->number)
        *flag->number = parse_number(flag, optarg);
    else if (flag->is_on)
        *flag->is_on = true;
    else if (flag->text == &set->option_pair)
        add_option_pair(options, optarg);
    else if (flag->text == &set->op_models_path)
        add_op_models(options, optarg);
    else if (flag->text == &set->program_flag)
        add_program_flag(&invocation->client.delegation, optarg);
    else
        *flag->text = optarg;
}

void command_parse(const struct command *command, int argc, char **argv, struct invocation *invocation)
{
    *invocation = (struct invocation){.client = client_get_default_options(), .op_models = &op_model_files};
    struct flag_set set = {};
    gather_flags(&set, command, &invocation->client);
    for (int code; (code = getopt_long(argc, argv, set.letters, set.options, nullptr)) != -1;) {
        if (code == ':')
            exit(report_error(EXIT_USAGE, "%s needs a value", argv[optind - 1]));
        if (code == '?')
            reject_unknown_flag(&set, argv[optind - 1]);
        for (size_t i = 0; i < set.count; i++)
            if (set.options[i].val == code)
                apply_flag(&set, &set.flags[i], invocation);
    }
    if (set.requests_help)
        print_help(&set, command);
    else if (set.requests_version)
        puts("bufctl " BUFD_VERSION);
    if (set.requests_help || set.requests_version)
        exit(EXIT_DONE);
    if (set.memory_limit && !parse_memory_limit(set.memory_limit, &invocation->client.memory_limit_mb))
        exit(report_error(EXIT_USAGE, MEMORY_LIMIT_ERROR_FORMAT, set.memory_limit));
    invocation->operands = argv + optind;
    invocation->operand_count = argc - optind;
}

bool command_check_overwrites(const struct invocation *invocation, const struct file_use *uses,
                              size_t use_count)
{
    const struct op_model_files *op_models = invocation->op_models;
    struct file_use *all_uses = require_memory(calloc(use_count + op_models->count + 2, sizeof *all_uses));
    memcpy(all_uses, uses, use_count * sizeof *uses);
    all_uses[use_count++] = (struct file_use){.path = invocation->client.token_file, .role = FILE_INPUT};
    all_uses[use_count++] = (struct file_use){.path = invocation->client.ca_file, .role = FILE_INPUT};
    for (size_t i = 0; i < op_models->count; i++)
        all_uses[use_count++] = (struct file_use){.path = op_models->paths[i], .role = FILE_INPUT};
    char error[OVERWRITE_ERROR_MAX];
    bool is_safe = check_overwrites(all_uses, use_count, error);
    if (!is_safe)
        report_error(EXIT_USAGE, "%s", error);
    free(all_uses);
    return is_safe;
}

struct client *command_open_client(const struct invocation *invocation)
{
    char error[CLIENT_ERROR_MAX];
    struct client *client = client_open(&invocation->client, error);
    if (!client)
        report_error(EXIT_USAGE, "%s", error);
    return client;
}

struct request command_create_file_request(struct request_options *options, const char *path,
                                           const struct input_file *file)
{
    if (!request_options_get(options, "filename"))
        request_options_set(options, "filename", path_get_label(path));
    if (!request_options_get(options, "input") && path_is_json(path))
        request_options_set(options, "input", "json");
    return (struct request){
        .syntax = REQUEST_TEXT,
        .body = file->data,
        .body_size = file->size,
        .options = options->list,
        .option_count = options->count,
    };
}

void command_compile_file(struct client *client, const struct invocation *invocation, const char *path,
                          const atomic_bool *cancel, struct compiled_file *compiled)
{
    struct input_file *file = &compiled->input;
    struct reply *reply = &compiled->reply;
    *reply = (struct reply){};
    if (input_file_map(file, path)) {
        struct request_options options = invocation->options;
        struct request request = command_create_file_request(&options, path, file);
        request.allows_splices = true;
        client_send(client, &request, cancel, reply);
    }
    if (!input_file_check_unchanged(file)) {
        char message[PATH_MAX + 128];
        snprintf(message, sizeof message, "cannot read %s: %s", path, file->error);
        reply_free(reply);
        reply_init_error(reply, REPLY_REJECTED, false, "unreadable", message);
    }
}

const char *compiled_file_write(struct compiled_file *compiled, const char *path)
{
    const struct reply *reply = &compiled->reply;
    if (write_spliced_file(path, (struct str){reply->body.data, reply->body.size},
                           (const struct splice *)reply->splices.data,
                           reply->splices.size / sizeof(struct splice), &compiled->input))
        return nullptr;
    return compiled->input.error ? "the input changed while it was being copied" : strerror(errno);
}

void compiled_file_destroy(struct compiled_file *compiled)
{
    reply_free(&compiled->reply);
    input_file_close(&compiled->input);
}
