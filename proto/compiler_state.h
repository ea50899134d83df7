/* The definition of `struct compiler`, private to proto. */
#ifndef BUFD_PROTO_COMPILER_STATE_H
#define BUFD_PROTO_COMPILER_STATE_H

#include "proto/parsed_cache.h"
#include "proto/prepared.h"

struct registered_pipeline {
    const char *name;
    const char *text;
    struct prepared *prepared;
};

/* Apart from the caches, nothing changes after compiler_create. */
struct compiler {
    struct context *context;
    struct job job; /* owns the lists below */
    VEC(struct registered_pipeline) pipelines;
    VEC(struct prepared *) op_model_documents;
    VEC(const struct op_def *) op_models; /* of all those documents */
    struct parsed_cache pipeline_cache;   /* of struct prepared */
    struct parsed_cache op_model_cache;
};

#endif
