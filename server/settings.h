/* The daemon's settings. Each is a member of the settings file and also a flag, which overrides the file.
 *
 * A `struct settings` never changes. A reload makes a new one, and every request keeps a reference to the
 * one that it began under. References are counted on the loop's thread alone. */
#ifndef BUFD_SERVER_SETTINGS_H
#define BUFD_SERVER_SETTINGS_H

#include "server/digest.h"

#include <jansson.h>

constexpr int SETTINGS_VERSION = 1;
constexpr size_t PARSED_CACHE_BYTES = 8 << 20;

enum setting_type {
    SETTING_NUMBER,  /* size_t */
    SETTING_BOOLEAN, /* bool */
    SETTING_PATH,    /* const char *, or null */
    SETTING_NAMES,   /* json_t *: an array of strings, or null */
    SETTING_PATHS,   /* the same, of paths */
    SETTING_TABLE,   /* json_t *: an object of strings, or null */
};

struct setting {
    const char *name;
    const char *argument; /* the value's placeholder in --help */
    const char *help;
    size_t offset; /* in struct settings */
    size_t default_value, minimum, maximum;
    enum setting_type type;
    bool needs_restart;
};

constexpr int SETTING_COUNT = 22;
extern const struct setting setting_table[SETTING_COUNT];

struct settings {
    const char *socket;
    json_t *listen;
    const char *token_file;
    const char *tls_certificate;
    const char *tls_key;
    json_t *allowed_hosts;
    json_t *pipelines;
    json_t *op_models;
    const char *crash_directory;

    size_t workers;
    size_t cache_mb;
    size_t max_body_mb;
    size_t job_memory_mb;
    size_t total_memory_mb;
    size_t max_nesting;
    size_t max_queue;
    size_t max_connections;
    size_t upload_timeout_ms;
    size_t idle_timeout_ms;
    size_t job_deadline_ms;
    size_t drain_timeout_ms;
    bool log_requests;

    json_t *document; /* owns the strings and lists above */
    unsigned references;
    struct compiler *compiler; /* validates and describes; each worker compiles with its own */
    char *compiler_strings;    /* what a worker creates that from: see struct channel_request */
    size_t compiler_strings_size;
    struct digest token;       /* of the token, if there is a `token_file` */
    struct digest fingerprint; /* of the settings that can change a reply */
};

/* Reads `file`, which may be null, and overrides its members with `flags`. Settings that need a restart
 * are taken from `running`, unless that is null. On failure, logs the cause and returns null. */
struct settings *settings_load(const char *file, json_t *flags, const struct settings *running);
struct settings *settings_retain(struct settings *settings);
void settings_release(struct settings *settings);

size_t settings_get_number(const struct settings *settings, size_t offset);

static inline size_t mebibytes_to_bytes(size_t count)
{
    return count << 20;
}

#endif
