#include "server/upload.h"

#include "server/shared_memory.h"

#include <assert.h>
#include <stdlib.h>

/* Capacity grows with the bytes received, not with Content-Length, which a client can overstate. */
constexpr size_t INITIAL_CAPACITY = 64 << 10;

struct upload *upload_create(struct settings *settings, struct memory_budget *memory, size_t expected_size)
{
    size_t capacity = expected_size < INITIAL_CAPACITY ? expected_size : INITIAL_CAPACITY;
    struct upload *upload = malloc(sizeof *upload);
    char *body = malloc(capacity + 1);
    if (!upload || !body) {
        free(upload);
        free(body);
        return nullptr;
    }
    body[0] = '\0';
    *upload = (struct upload){
        .references = 1,
        .settings = settings_retain(settings),
        .memory = memory,
        .body = body,
        .descriptor = -1,
        .capacity = capacity,
        .expected_size = expected_size,
    };
    sha256_init(&upload->hash);
    return upload;
}

/* The file is sparse, so it can have the expected size at once. */
static bool move_to_shared_memory(struct upload *upload)
{
    int descriptor = shared_memory_create(upload->expected_size + 1);
    char *body = shared_memory_write(descriptor, 0, upload->body, upload->size)
                     ? shared_memory_map(descriptor, upload->expected_size + 1, PROT_READ | PROT_WRITE)
                     : nullptr;
    if (!body) {
        close_descriptor(&descriptor);
        return false;
    }
    free(upload->body);
    upload->body = body;
    upload->descriptor = descriptor;
    upload->capacity = upload->expected_size;
    return true;
}

static bool reserve_capacity(struct upload *upload, size_t needed)
{
    if (needed <= upload->capacity)
        return true;
    if (needed > upload->expected_size)
        return false;
    size_t capacity = 4 * needed < upload->expected_size ? 4 * needed : upload->expected_size;
    if (capacity >= CHANNEL_LARGE_BUFFER_BYTES)
        return move_to_shared_memory(upload);
    char *body = realloc(upload->body, capacity + 1);
    if (!body)
        return false;
    upload->body = body;
    upload->capacity = capacity;
    return true;
}

/* A write to the file saves the page faults of a copy through the mapping, and reports a lack of memory. */
static bool store_bytes(struct upload *upload, const char *bytes, size_t size)
{
    if (upload->descriptor >= 0)
        return shared_memory_write(upload->descriptor, upload->size, bytes, size);
    *(char *)mempcpy(upload->body + upload->size, bytes, size) = '\0';
    return true;
}

bool upload_append(struct upload *upload, const char *bytes, size_t size)
{
    if (!memory_budget_reserve(upload->memory, size))
        return false;
    if (!reserve_capacity(upload, upload->size + size) || !store_bytes(upload, bytes, size)) {
        memory_budget_release(upload->memory, size);
        return false;
    }
    upload->size += size;
    if (upload->is_hashed)
        digest_add(&upload->hash, bytes, size);
    return true;
}

bool upload_add_option(struct upload *upload, const char *name, const char *value)
{
    assert(upload->option_count < UPLOAD_OPTIONS_MAX);
    struct request_option *option = &upload->options[upload->option_count++];
    *option = (struct request_option){strdup(name), strdup(value)};
    return option->name && option->value;
}

struct request upload_get_request(const struct upload *upload, enum request_syntax syntax)
{
    return (struct request){
        .syntax = syntax,
        .body = upload->body,
        .body_size = upload->size,
        .options = upload->options,
        .option_count = upload->option_count,
        .requests_json = syntax == REQUEST_JSON,
    };
}

struct upload *upload_retain(struct upload *upload)
{
    upload->references++;
    return upload;
}

void upload_release(struct upload *upload)
{
    assert(upload->references > 0);
    if (--upload->references)
        return;
    for (size_t i = 0; i < upload->option_count; i++) {
        free((void *)upload->options[i].name);
        free((void *)upload->options[i].value);
    }
    if (upload->descriptor >= 0)
        memory_budget_unmap_file(upload->memory, upload->body, upload->capacity + 1, upload->descriptor);
    else
        free(upload->body);
    memory_budget_release(upload->memory, upload->size);
    settings_release(upload->settings);
    free(upload);
}
