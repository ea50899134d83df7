/* Loading goes through one JSON object: the file's members, with its relative paths resolved, then the
 * flags. The table below checks and decodes that object, and also gives the flags and their help. */
#include "server/settings.h"

#include "proto/compiler.h"
#include "proto/token_text.h"
#include "proto/unknown_name.h"
#include "server/cpu_quota.h"
#include "server/log.h"
#include "server/text_file.h"
#include "server/tls.h"

#include <errno.h>
#include <stdlib.h>
#include <uv.h>

constexpr int MAX_MEBIBYTES = 1 << 20;
constexpr int DAY_MS = 24 * 60 * 60 * 1000;
constexpr int MIN_TOKEN_LENGTH = 16;

#define SETTING(member, kind, shown)                                                                         \
    .name = #member, .offset = offsetof(struct settings, member), .type = (kind), .argument = (shown)
#define NUMBER(member, by_default, from, to)                                                                 \
    SETTING(member, SETTING_NUMBER, "N"), .default_value = (by_default), .minimum = (from), .maximum = (to)

const struct setting setting_table[SETTING_COUNT] = {
    {SETTING(socket, SETTING_PATH, "PATH"), .needs_restart = true,
     .help = "serve on this Unix socket, which only its owner may use"},
    {SETTING(listen, SETTING_NAMES, "HOST:PORT"), .needs_restart = true,
     .help = "serve on TCP; beyond loopback, this needs a token"},
    {SETTING(token_file, SETTING_PATH, "FILE"), .help = "require the bearer token on this file's first line"},
    {SETTING(tls_certificate, SETTING_PATH, "FILE"), .needs_restart = true,
     .help = "serve TCP with TLS, from this PEM certificate chain"},
    {SETTING(tls_key, SETTING_PATH, "FILE"), .needs_restart = true, .help = "the certificate's PEM key"},
    {SETTING(allowed_hosts, SETTING_NAMES, "NAME"), .help = "accept this Host, besides loopback"},
    {SETTING(pipelines, SETTING_TABLE, "NAME=TEXT"), .help = "give a pipeline a name"},
    {SETTING(op_models, SETTING_PATHS, "FILE"), .help = "apply these op models to every request"},
    {SETTING(crash_directory, SETTING_PATH, "DIR"), .help = "save each request that crashes a worker here"},
    {NUMBER(workers, 0, 0, 1024), .needs_restart = true,
     .help = "compiles at once; 0 is one per available CPU"},
    {NUMBER(cache_mb, 256, 0, MAX_MEBIBYTES), .help = "size of the result cache"},
    {NUMBER(max_body_mb, 2560, 1, 4095), .help = "largest request body"},
    {NUMBER(job_memory_mb, 8192, 1, MAX_MEBIBYTES), .help = "memory for one compile"},
    {NUMBER(total_memory_mb, 12288, 1, MAX_MEBIBYTES), .help = "memory for all bodies, compiles and replies"},
    {NUMBER(max_nesting, COMPILER_DEFAULT_NESTING_LIMIT, 8, 8192), .needs_restart = true,
     .help = "deepest nesting in a module"},
    {NUMBER(max_queue, 1024, 1, 1 << 20), .help = "compiles that may wait, at each priority"},
    {NUMBER(max_connections, 1024, 1, 1 << 20), .needs_restart = true, .help = "open connections"},
    {NUMBER(upload_timeout_ms, 300000, 1, DAY_MS), .help = "time to send a request, or to read a reply"},
    {NUMBER(idle_timeout_ms, 60000, 1, DAY_MS), .help = "time that a connection may sit idle"},
    {NUMBER(job_deadline_ms, 120000, 1, DAY_MS), .help = "time for one compile, its wait included"},
    {NUMBER(drain_timeout_ms, 420000, 1, DAY_MS), .help = "time to finish accepted work after SIGTERM"},
    {SETTING(log_requests, SETTING_BOOLEAN, "BOOL"), .default_value = true,
     .help = "log a line for each request"},
};

static bool check_names(json_t *document)
{
    const char *names[SETTING_COUNT + 1] = {};
    json_t *unknown = json_copy(document);
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        names[i] = setting_table[i].name;
        json_object_del(unknown, names[i]);
    }
    const char *first = json_object_iter_key(json_object_iter(unknown));
    char message[UNKNOWN_NAME_MESSAGE_MAX];
    bool known = !first || log_error("%s", format_unknown_name(message, "setting", first, names));
    json_decref(unknown);
    return known;
}

static void resolve_path(json_t *value, const char *file)
{
    const char *path = json_string_value(value);
    const char *slash = strrchr(file, '/');
    if (!path || path[0] == '/' || !slash)
        return;
    json_t *resolved = json_sprintf("%.*s/%s", (int)(slash - file), file, path);
    json_string_set(value, json_string_value(resolved));
    json_decref(resolved);
}

/* A relative path in the settings file is relative to that file's directory. */
static void resolve_paths(json_t *document, const char *file)
{
    for (const struct setting *setting = setting_table; setting < setting_table + SETTING_COUNT; setting++) {
        json_t *value = json_object_get(document, setting->name);
        if (setting->type == SETTING_PATH)
            resolve_path(value, file);
        for (size_t i = 0; setting->type == SETTING_PATHS && i < json_array_size(value); i++)
            resolve_path(json_array_get(value, i), file);
    }
}

static json_t *read_document(const char *file)
{
    json_error_t error;
    json_t *document = json_load_file(file, JSON_REJECT_DUPLICATES, &error);
    if (!document) {
        if (error.line > 0)
            log_error("%s:%d:%d: %s", file, error.line, error.column, error.text);
        else
            log_error("%s", error.text);
        return nullptr;
    }
    if (json_integer_value(json_object_get(document, "version")) != SETTINGS_VERSION) {
        char *found = json_dumps(json_object_get(document, "version"), JSON_ENCODE_ANY | JSON_COMPACT);
        log_error("%s: expected an object with \"version\": %d, but its version is %.100s", file,
                  SETTINGS_VERSION, found ? found : "missing");
        free(found);
        json_decref(document);
        return nullptr;
    }
    json_object_del(document, "version");
    resolve_paths(document, file);
    return document;
}

static bool contains_only_strings(json_t *container)
{
    size_t strings = 0;
    const char *name;
    json_t *element;
    json_object_foreach (container, name, element)
        strings += json_is_string(element);
    for (size_t i = 0; i < json_array_size(container); i++)
        strings += json_is_string(json_array_get(container, i));
    return strings == json_array_size(container) + json_object_size(container);
}

static bool reject_value(const struct setting *setting, const json_t *value, const char *requirement)
{
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    log_error("%s must %s, but got %.100s", setting->name, requirement, text ? text : "another value");
    free(text);
    return false;
}

static bool check_value(const struct setting *setting, json_t *value)
{
    size_t number = json_integer_value(value);
    char range[80];
    switch (setting->type) {
    case SETTING_NUMBER:
        snprintf(range, sizeof range, "be an integer from %zu to %zu", setting->minimum, setting->maximum);
        return (json_is_integer(value) && number >= setting->minimum && number <= setting->maximum) ||
               reject_value(setting, value, range);
    case SETTING_BOOLEAN:
        return json_is_boolean(value) || reject_value(setting, value, "be true or false");
    case SETTING_PATH:
        return json_string_length(value) || reject_value(setting, value, "be a path");
    case SETTING_TABLE:
        return (json_is_object(value) && contains_only_strings(value)) ||
               reject_value(setting, value, "give each name a string");
    default:
        return (json_is_array(value) && contains_only_strings(value)) ||
               reject_value(setting, value, "be a list of strings");
    }
}

static void store_value(struct settings *settings, const struct setting *setting, json_t *value)
{
    void *member = (char *)settings + setting->offset;
    if (setting->type == SETTING_NUMBER)
        *(size_t *)member = value ? (size_t)json_integer_value(value) : setting->default_value;
    else if (setting->type == SETTING_BOOLEAN)
        *(bool *)member = value ? json_is_true(value) : setting->default_value;
    else if (setting->type == SETTING_PATH)
        *(const char **)member = json_string_value(value);
    else
        *(json_t **)member = value;
}

size_t settings_get_number(const struct settings *settings, size_t offset)
{
    return *(const size_t *)((const char *)settings + offset);
}

static void keep_running_value(json_t *document, const char *name, const struct settings *running)
{
    json_t *requested = json_object_get(document, name);
    json_t *in_use = json_object_get(running->document, name);
    if (requested == in_use || json_equal(requested, in_use))
        return;
    log_info("the change to %s takes effect after a restart", name);
    if (in_use)
        json_object_set(document, name, in_use);
    else
        json_object_del(document, name);
}

static bool decode_settings(struct settings *settings, const struct settings *running)
{
    json_t *document = settings->document;
    /* On a reload these are the files of the next restart, not those in use. */
    if (!check_names(document) ||
        !tls_check_identity(json_string_value(json_object_get(document, "tls_certificate")),
                            json_string_value(json_object_get(document, "tls_key"))))
        return false;
    for (const struct setting *setting = setting_table; setting < setting_table + SETTING_COUNT; setting++) {
        json_t *value = json_object_get(document, setting->name);
        if (value && !check_value(setting, value))
            return false;
        if (running && setting->needs_restart)
            keep_running_value(document, setting->name, running);
        store_value(settings, setting, json_object_get(document, setting->name));
    }
    if (!settings->workers)
        settings->workers =
            running ? running->workers
                    : apply_cpu_quota(uv_available_parallelism(), "/proc/self/cgroup", "/sys/fs/cgroup");
    return !settings->tls_certificate == !settings->tls_key ||
           log_error("tls_certificate and tls_key must be given together, but %s is missing",
                     settings->tls_key ? "tls_certificate" : "tls_key");
}

static bool check_crash_directory(const struct settings *settings)
{
    if (!settings->crash_directory)
        return true;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/.", settings->crash_directory);
    return access(path, W_OK | X_OK) == 0 || log_error("crash_directory must be a writable directory: %s: %s",
                                                       settings->crash_directory, strerror(errno));
}

static bool load_token(struct settings *settings)
{
    if (!settings->token_file)
        return true;
    char *token = text_file_read(settings->token_file);
    if (!token)
        return false;
    struct str text = get_token_text(str_from_text(token));
    size_t length = text.length;
    bool has_blank = strcspn(text.data, " \t") < length;
    settings->token = digest_compute(text.data, length);
    free(token);
    return (length >= MIN_TOKEN_LENGTH && !has_blank) ||
           log_error(
               "the token in %s must be at least %d characters, without spaces, but it has %zu characters%s",
               settings->token_file, MIN_TOKEN_LENGTH, length, has_blank ? " and a space" : "");
}

/* A reload that leaves the fingerprint as it was keeps the cache warm. */
static struct digest compute_fingerprint(const struct settings *settings,
                                         const struct compiler_settings *compiler)
{
    const size_t numbers[] = {settings->job_memory_mb, compiler->pipeline_count};
    struct sha256_ctx hash;
    sha256_init(&hash);
    digest_add(&hash, numbers, sizeof numbers);
    for (size_t i = 0; i < compiler->pipeline_count; i++) {
        digest_add_string(&hash, compiler->pipelines[i].name);
        digest_add_string(&hash, compiler->pipelines[i].text);
    }
    for (size_t i = 0; i < compiler->op_model_count; i++)
        digest_add_string(&hash, compiler->op_models[i].text);
    return digest_finish(&hash);
}

static bool serialize_compiler_settings(struct settings *settings, const struct compiler_settings *compiler)
{
    FILE *out = open_memstream(&settings->compiler_strings, &settings->compiler_strings_size);
    if (!out)
        return false;
    for (size_t i = 0; i < compiler->pipeline_count; i++)
        fprintf(out, "%s%c%s%c", compiler->pipelines[i].name, '\0', compiler->pipelines[i].text, '\0');
    for (size_t i = 0; i < compiler->op_model_count; i++)
        fprintf(out, "%s%c%s%c", compiler->op_models[i].location, '\0', compiler->op_models[i].text, '\0');
    bool has_failed = ferror(out);
    return fclose(out) == 0 && !has_failed;
}

static size_t list_pipelines(json_t *table, struct named_pipeline *pipelines)
{
    size_t count = 0;
    const char *name;
    json_t *text;
    json_object_foreach (table, name, text)
        pipelines[count++] = (struct named_pipeline){name, json_string_value(text)};
    return count;
}

static bool read_op_models(json_t *paths, size_t count, struct op_model_document *models)
{
    for (size_t i = 0; i < count; i++) {
        models[i].location = json_string_value(json_array_get(paths, i));
        models[i].text = text_file_read(models[i].location);
        if (!models[i].text)
            return false;
        models[i].size = strlen(models[i].text);
    }
    return true;
}

static bool create_compiler(struct settings *settings)
{
    size_t model_count = json_array_size(settings->op_models);
    struct named_pipeline *pipelines = calloc(json_object_size(settings->pipelines) + 1, sizeof *pipelines);
    struct op_model_document *models = calloc(model_count + 1, sizeof *models);
    if (pipelines && models && read_op_models(settings->op_models, model_count, models)) {
        size_t pipeline_count = list_pipelines(settings->pipelines, pipelines);
        struct compiler_settings requested = {pipelines, pipeline_count, models, model_count,
                                              PARSED_CACHE_BYTES};
        char *error = nullptr;
        settings->fingerprint = compute_fingerprint(settings, &requested);
        if (serialize_compiler_settings(settings, &requested))
            settings->compiler = compiler_create(&requested, &error);
        if (!settings->compiler)
            log_error("%s", error ? error : "out of memory");
        free(error);
    }
    for (size_t i = 0; models && i < model_count; i++)
        free((void *)models[i].text);
    free(models);
    free(pipelines);
    return settings->compiler;
}

struct settings *settings_load(const char *file, json_t *flags, const struct settings *running)
{
    struct settings *settings = calloc(1, sizeof *settings);
    if (!settings)
        return nullptr;
    settings->references = 1;
    settings->document = file ? read_document(file) : json_object();
    if (json_object_update(settings->document, flags) == 0 && decode_settings(settings, running) &&
        check_crash_directory(settings) && load_token(settings) && create_compiler(settings))
        return settings;
    settings_release(settings);
    return nullptr;
}

struct settings *settings_retain(struct settings *settings)
{
    settings->references++;
    return settings;
}

void settings_release(struct settings *settings)
{
    if (--settings->references)
        return;
    if (settings->compiler)
        compiler_destroy(settings->compiler);
    free(settings->compiler_strings);
    json_decref(settings->document);
    free(settings);
}
