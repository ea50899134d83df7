/* JSON text to a jansson tree, within a job's limits. */
#ifndef BUFD_PROTO_JSON_LOAD_H
#define BUFD_PROTO_JSON_LOAD_H

#include "core/support/str.h"

#include <jansson.h>

struct arena;
struct job;

constexpr int JSON_LOAD_FLAGS = JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL | JSON_DECODE_ANY;

/* Returns a read-only tree, which the caller passes to json_decref() before it releases `arena`. Returns null
 * after a syntax error, which `error` describes unless it is null. Duplicate keys are errors. */
json_t *json_load_in_arena(struct job *job, struct arena *arena, struct str text, json_error_t *error);
/* Without this, json_load_in_arena() only reserves the tree's size in the arena, and jansson calls malloc().
 * It replaces jansson's allocator for the whole process, so only a program's main() calls it, and libbufd
 * does not. */
void json_enable_job_arenas(void);

/* An upper bound on the bytes that jansson allocates to parse `text`. */
size_t json_get_tree_size_bound(struct str text);

#endif
