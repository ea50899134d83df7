/* The resource section of a file: {-# dialect_resources: {builtin: {key: "0x..."}} #-}. */
#ifndef BUFD_TEXT_RESOURCES_H
#define BUFD_TEXT_RESOURCES_H

#include "core/ir/job.h"

struct resource {
    bool external;      /* in external_resources, not in dialect_resources */
    struct str owner;   /* the dialect or the tool */
    struct str key;     /* unescaped */
    struct str value;   /* the source text: true, false, or a string with its quotes */
    uint32_t alignment; /* of a blob from bytecode, whose `value` is its raw data; otherwise 0 */
};

struct resource_blob {
    struct str data;
    uint32_t alignment;
    bool is_hex; /* `data` has two digits for each byte */
};

typedef VEC(struct resource) resource_vec;

/* Whether `entry` contains the data of a dense_resource. */
bool resource_is_blob(const struct resource *entry);

/* Returns false if the value of `entry` is a boolean or another string. Any owner may have blobs. */
bool resource_get_blob(const struct resource *entry, struct resource_blob *blob);
bool resource_is_valid_owner(struct str owner);

/* The value of `entry` in MLIR text. The result of resource_get_text() lasts until `job->text` is used. */
size_t resource_get_text_length(const struct resource *entry);
void resource_print_value(const struct resource *entry, struct buffer *out);
struct str resource_get_text(struct job *job, const struct resource *entry);

/* The entries of `job->resources` or `job->source.resources`, in the job's arena. */
resource_vec resources_list(struct job *job);
/* Sets `job->resources`. False after an error at `at`. */
[[nodiscard]] bool resources_set(struct job *job, const struct resource *entries, uint32_t count,
                                 position at);

#endif
