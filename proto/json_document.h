/* A read-only JSON document whose objects of the same shape share one tree. */
#ifndef BUFD_PROTO_JSON_DOCUMENT_H
#define BUFD_PROTO_JSON_DOCUMENT_H

#include "core/ir/job.h"

#include <jansson.h>

/* A value without the contents of its strings. */
struct json_shape {
    json_type type;
    uint32_t child_count;
    uint32_t string_count;  /* at any depth; keys do not count */
    uint32_t string_offset; /* of its first string among those of its parent */
    struct str key;         /* in an object; NUL-terminated */
    union {
        const struct json_shape *children;
        json_int_t integer;
        double real;
    };
};

struct json_view {
    const struct json_shape *shape; /* null for no value */
    const struct str *strings;      /* NUL-terminated, in the order of the text */
};

/* The document is allocated in `arena`, and does not refer to `text`. Duplicate keys are errors, and a
 * leading byte-order mark is skipped. After a syntax error, which `error` describes, there is no shape. */
struct json_view json_document_load(struct job *job, struct arena *arena, struct str text,
                                    json_error_t *error);

static inline struct json_view json_view_get_child(struct json_view parent, size_t index)
{
    const struct json_shape *child = &parent.shape->children[index];
    return (struct json_view){child, parent.strings + child->string_offset};
}

/* Returns the compact JSON text of `view`, allocated in `arena`. */
struct str json_view_format(struct job *job, struct arena *arena, struct json_view view);

#endif
