/* The parts of an HTTP request that a compile needs: the body, the query's options and the active
 * settings. It is reference-counted, because a shared compile can outlive the client that submitted it. */
#ifndef BUFD_SERVER_UPLOAD_H
#define BUFD_SERVER_UPLOAD_H

#include "proto/request.h"
#include "server/channel.h"
#include "server/memory_budget.h"
#include "server/settings.h"

constexpr int UPLOAD_OPTIONS_MAX = CHANNEL_OPTIONS_MAX;
constexpr int REQUEST_ID_LENGTH_MAX = 64;

struct upload {
    unsigned references;
    struct settings *settings;
    struct memory_budget *memory;
    char request_id[REQUEST_ID_LENGTH_MAX + 1]; /* for the log */

    char *body;     /* ends in an uncounted NUL */
    int descriptor; /* of the shared memory file that a large body maps, or -1 */
    size_t size;
    size_t capacity;
    size_t expected_size; /* at most */

    /* The body is hashed incrementally, so that a large body never blocks the event loop. */
    bool is_hashed;
    struct sha256_ctx hash;

    struct request_option options[UPLOAD_OPTIONS_MAX];
    size_t option_count;
};

/* This and the next two fail if memory is exhausted. */
struct upload *upload_create(struct settings *settings, struct memory_budget *memory, size_t expected_size);
[[nodiscard]] bool upload_append(struct upload *upload, const char *bytes, size_t size);
[[nodiscard]] bool upload_add_option(struct upload *upload, const char *name, const char *value);

/* The whole body, with the options. */
struct request upload_get_request(const struct upload *upload, enum request_syntax syntax);

struct upload *upload_retain(struct upload *upload);
void upload_release(struct upload *upload);

#endif
