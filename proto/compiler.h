/* The single entry point from a request to a reply. The daemon and every in-process client call it, so
 * their output is identical.
 *
 * A compiler owns the core's context, the named pipelines and op models of its settings, and bounded
 * caches of parsed pipelines and op models. It is thread-safe. To change the settings, create another
 * compiler, and destroy the old one after its last request. */
#ifndef BUFD_PROTO_COMPILER_H
#define BUFD_PROTO_COMPILER_H

#include "proto/reply.h"
#include "proto/request.h"

struct compiler;

constexpr unsigned COMPILER_DEFAULT_NESTING_LIMIT = 512;

/* A thread that calls compile_request needs this much stack, at the default nesting limit. */
constexpr size_t COMPILER_STACK_BYTES = 8 << 20;

struct named_pipeline {
    const char *name;
    const char *text; /* MLIR's textual pipeline syntax, or the name of a built-in pipeline */
};

struct op_model_document {
    const char *location; /* identifies the document in errors, such as a file name */
    const char *text;     /* JSON */
    size_t size;
};

/* compiler_create() copies these. A zero-initialized structure is valid. */
struct compiler_settings {
    const struct named_pipeline *pipelines;
    size_t pipeline_count;
    const struct op_model_document *op_models;
    size_t op_model_count;
    size_t cache_bytes; /* bounds each of the two caches; 0 keeps nothing */
};

/* `settings` may be null. Validates every pipeline and op model. If one is invalid, returns null and sets
 * `*error` to a message that the caller frees. */
struct compiler *compiler_create(const struct compiler_settings *settings, char **error);
void compiler_destroy(struct compiler *compiler);

/* Always fills `reply`, which the caller passes to reply_free. `limits` may be null. */
void compile_request(struct compiler *compiler, const struct request *request,
                     const struct request_limits *limits, struct reply *reply);

/* The body of GET /v1/pipelines: the named pipelines, every pass with its options, and the modelled ops. */
struct reply_bytes compiler_describe(const struct compiler *compiler);

struct compiler_cache_stats {
    uint64_t hits;
    uint64_t misses;
    size_t entries;
    size_t bytes;
};

struct compiler_stats {
    struct compiler_cache_stats pipelines;
    struct compiler_cache_stats op_models;
};

struct compiler_stats compiler_get_stats(struct compiler *compiler);

#endif
