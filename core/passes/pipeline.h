/* Pipelines: their representation, and MLIR's textual syntax for them. */
#ifndef BUFD_PASSES_PIPELINE_H
#define BUFD_PASSES_PIPELINE_H

#include "core/passes/anchor_scope.h"
#include "core/passes/pass.h"

/* Either a pass with its options, or a condition with its body. */
struct pipeline_entry {
    const struct pass_def *pass;
    const void *options;
    const struct pass_condition *condition;
    const struct pipeline *body;
    uint32_t module_depth;   /* 0 for the top module, 1 for the modules in it, and so on */
    enum pass_anchor anchor; /* ANCHOR_MODULE for a condition */
};

struct pipeline {
    VEC(struct pipeline_entry) entries;
};

struct builtin_pipeline {
    const char *name;
    const char *text;
    const char *summary;
};

/* `upstream`, `default` and `compact`; ends in {}. core/passes/pipelines/registry.c defines it. */
extern const struct builtin_pipeline builtin_pipelines[];
/* Returns null unless `name` is in `builtin_pipelines`. */
const char *builtin_pipeline_get_text(const char *name);

/* Takes `default`, `a{x=1 y},b`, or `builtin.module(a, func.func(b))`, and expands pass pipelines. The result
 * is allocated in the job's arena and is immutable, so other jobs may share it while this one lives. Returns
 * null after reporting an error. */
const struct pipeline *pipeline_parse(struct job *job, struct str text);

/* Appends text that pipeline_parse() reads as an equivalent pipeline, with one pass on each line. */
void pipeline_print(struct job *job, const struct pipeline *pipeline, struct buffer *out);

#endif
