/* bufd's command line. Each setting is a flag, named with dashes where the file has underscores. */
#include "proto/heap_settings.h"
#include "proto/standard_descriptors.h"
#include "proto/unknown_name.h"
#include "server/log.h"
#include "server/server.h"
#include "server/worker_main.h"

#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

enum flag { FLAG_CONFIG = SETTING_COUNT, FLAG_CHECK, FLAG_HELP, FLAG_VERSION, FLAG_COUNT };
constexpr int FLAG_NAME_MAX = 32;
constexpr int FIRST_FLAG_CODE = 256;

struct flag_table {
    char names[SETTING_COUNT][FLAG_NAME_MAX];
    struct option options[FLAG_COUNT + 1];
};

struct command_line {
    const char *settings_file;
    json_t *settings;
    enum { ACTION_SERVE, ACTION_CHECK, ACTION_HELP, ACTION_VERSION } action;
};

static void build_flag_table(struct flag_table *table)
{
    *table = (struct flag_table){.options = {
                                     [FLAG_CONFIG] = {.name = "config", .has_arg = required_argument},
                                     [FLAG_CHECK] = {.name = "check"},
                                     [FLAG_HELP] = {.name = "help"},
                                     [FLAG_VERSION] = {.name = "version"},
                                 }};
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        char *name = table->names[i];
        for (const char *letter = setting_table[i].name; *letter; letter++)
            *name++ = *letter == '_' ? '-' : *letter;
        table->options[i] = (struct option){.name = table->names[i], .has_arg = required_argument};
    }
    for (int i = 0; i < FLAG_COUNT; i++)
        table->options[i].val = FIRST_FLAG_CODE + i;
}

static void print_help(const struct flag_table *table)
{
    puts("Usage: bufd [OPTION]...\n"
         "Serve MLIR bufferization over HTTP. With no socket and no address, bufd serves on\n"
         "$XDG_RUNTIME_DIR/bufd.sock, or on the sockets that it inherits from systemd.\n"
         "\n"
         "  --config FILE             read settings from this JSON file; flags win over it\n"
         "  --check                   check the settings, then exit\n"
         "  --help, --version\n"
         "\n"
         "Settings (in the file, with underscores; + may be repeated):");
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        const struct setting *setting = &setting_table[i];
        char usage[2 * FLAG_NAME_MAX];
        snprintf(usage, sizeof usage, "--%s %s%s", table->names[i], setting->argument,
                 setting->type >= SETTING_NAMES ? " +" : "");
        printf("  %-25s %s", usage, setting->help);
        if (setting->type == SETTING_NUMBER)
            printf(" [%zu]", setting->default_value);
        puts(setting->type == SETTING_BOOLEAN ? " [true]" : "");
    }
    puts("\n"
         "SIGHUP reloads the settings. SIGTERM finishes accepted work, then exits.\n"
         "Exit status: 0 stopped, 2 wrong usage or settings, 3 could not serve.\n"
         "\n"
         "Example:\n"
         "  bufd --socket bufd.sock &\n"
         "  curl --unix-socket bufd.sock --data-binary @model.mlir localhost/v1/compile");
}

static json_t *get_container(json_t *settings, const char *name, json_t *(*create)(void))
{
    if (!json_object_get(settings, name))
        json_object_set_new(settings, name, create());
    return json_object_get(settings, name);
}

/* The value's type and range are checked later, with those of the file. */
static bool add_setting(json_t *settings, const struct setting *setting, const char *text)
{
    const char *name = setting->name;
    const char *equals = strchr(text, '=');
    switch (setting->type) {
    case SETTING_NUMBER:
    case SETTING_BOOLEAN:
        return !json_object_set_new(settings, name, json_loads(text, JSON_DECODE_ANY, nullptr));
    case SETTING_PATH:
        return !json_object_set_new(settings, name, json_string_nocheck(text));
    case SETTING_TABLE:
        return equals && !json_object_setn_new(get_container(settings, name, json_object), text,
                                               equals - text, json_string(equals + 1));
    default:
        return !json_array_append_new(get_container(settings, name, json_array), json_string_nocheck(text));
    }
}

static bool reject_unknown_flag(const struct flag_table *table, const char *argument)
{
    char message[UNKNOWN_NAME_MESSAGE_MAX];
    return log_error("%s", format_unknown_flag(message, argument, table->options));
}

static bool apply_flag(const struct flag_table *table, int flag, struct command_line *line)
{
    if (flag < SETTING_COUNT)
        return add_setting(line->settings, &setting_table[flag], optarg) ||
               log_error("--%s takes %s, not '%s'", table->names[flag], setting_table[flag].argument, optarg);
    if (flag == FLAG_CONFIG)
        line->settings_file = optarg;
    else
        line->action = flag == FLAG_CHECK ? ACTION_CHECK : flag == FLAG_HELP ? ACTION_HELP : ACTION_VERSION;
    return true;
}

static bool parse_command_line(const struct flag_table *table, int argc, char **argv,
                               struct command_line *line)
{
    for (;;) {
        const char *argument = argv[optind];
        int code = getopt_long(argc, argv, "+:h", table->options, nullptr);
        if (code == -1)
            return optind == argc || log_error("unexpected argument '%s'; see bufd --help", argv[optind]);
        if (code == ':')
            return log_error("%s needs a value", argument);
        if (code == '?')
            return reject_unknown_flag(table, argument);
        if (!apply_flag(table, code == 'h' ? FLAG_HELP : code - FIRST_FLAG_CODE, line))
            return false;
    }
}

static void prepare_process(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    heap_retain_freed_pages();
}

static int run_action(const struct flag_table *table, const struct command_line *line)
{
    if (line->action == ACTION_HELP) {
        print_help(table);
        return SERVER_STOPPED;
    }
    if (line->action == ACTION_VERSION) {
        puts("bufd " BUFD_VERSION);
        return SERVER_STOPPED;
    }
    struct settings *settings = settings_load(line->settings_file, line->settings, nullptr);
    if (!settings)
        return SERVER_MISCONFIGURED;
    if (line->action == ACTION_CHECK)
        return server_check(settings);
    prepare_process();
    return server_run(settings, line->settings_file, line->settings);
}

int main(int argc, char **argv)
{
    run_worker_if_requested(argv[0]);
    reserve_standard_descriptors();
    if (!log_start())
        return SERVER_FAILED;
    json_object_seed(0);
    struct flag_table table;
    build_flag_table(&table);
    struct command_line line = {.settings = json_object()};
    int status =
        parse_command_line(&table, argc, argv, &line) ? run_action(&table, &line) : SERVER_MISCONFIGURED;
    json_decref(line.settings);
    log_stop();
    return status;
}
