/* A completed reply, shared by the cache and by the responses that are sending it. It is freed when it is
 * neither cached nor referenced. While it is referenced, its size is charged once to the memory budget. */
#ifndef BUFD_SERVER_RESULT_H
#define BUFD_SERVER_RESULT_H

#include "server/channel.h"
#include "server/digest.h"
#include "server/memory_budget.h"

#include <sys/queue.h>

struct result {
    struct digest key; /* first, for digest_compare */
    unsigned status;
    bool is_json;
    const char *content_type;
    struct reply_bytes body, messages, report; /* adjacent, in `bytes` or in a mapping */
    bool is_mapped;

    struct memory_budget *memory;
    unsigned reference_count;
    bool in_cache;
    TAILQ_ENTRY(result) recency;
    char bytes[];
};

/* These three return a result with one reference, or null if allocation fails. Even then, result_create()
 * frees `reply`, and result_adopt_mapping() takes ownership of `mapping`. */
struct result *result_create(struct reply *reply, unsigned status, struct memory_budget *memory);
struct result *result_copy_parts(const struct channel_reply *header, const char *payload,
                                 struct memory_budget *memory);
struct result *result_adopt_mapping(const struct channel_reply *header, char *mapping,
                                    struct memory_budget *memory);
struct result *result_retain(struct result *result);
void result_release(struct result *result);
void result_mark_evicted(struct result *result);

/* Includes the per-result overhead, so that many small results are bounded too. */
size_t result_get_size(const struct result *result);

#endif
