/* The state of one request's compile, and the compile of one module in it.
 *
 * A job may unwind at any allocation, so all that must be freed is owned by the compile context. Each part of
 * a split file gets a fresh job at the same address, and the buffers that gather the reply stay charged to
 * it. */
#ifndef BUFD_PROTO_COMPILE_CONTEXT_H
#define BUFD_PROTO_COMPILE_CONTEXT_H

#include "proto/compiler_state.h"
#include "proto/explain_request.h"
#include "proto/options.h"
#include "proto/pass_log.h"

struct compile_context {
    struct job job;
    struct compiler *compiler;
    const struct request *request;
    struct request_limits limits;
    struct reply *reply;
    bool as_json;
    uint64_t stage_start;
    enum reply_outcome
        limit_outcome; /* outside the job: in parsing a pipeline or op models, or in a trial compile */

    struct arena json_arena;      /* for JSON documents, which outlive the job of one part */
    struct json_view module_tree; /* when it came as text of its own */
    struct compile_options options;
    struct parsed_entry *cached_pipeline, *cached_op_models;
    struct prepared *failed_preparation; /* the pipeline or op models that failed to parse */
    const struct pipeline *pipeline;

    struct str part; /* of the text */
    uint32_t lines_before;
    bool has_output;
    struct buffer output, splices, diagnostics, report;
    struct pass_log pass_log;
    struct check_request check;
    struct explain_request explain;
    struct buffer explanation; /* the members that a JSON reply gets */
};

/* Creates the job and the buffers, once `compiler`, `limits` and `as_json` are set. */
void compile_context_init(struct compile_context *state);
void compile_context_destroy(struct compile_context *state);
/* Frees the memory of `job`, but keeps its budget. */
void reset_job(struct job *job);

void add_timing(struct reply *reply, const char *name, uint64_t nanoseconds);
/* A null `name` only starts the next stage. */
void end_stage(struct compile_context *state, const char *name);

[[nodiscard]] bool load_json(struct compile_context *state, struct str text, struct json_view *tree);
void install_op_models(struct compile_context *state);
/* These two are for job_run(), with the compile context as `data`. The first compiles `state->part`, and
 * appends to the context's buffers. */
bool compile_part(struct job *job, void *data);
bool write_diagnostics(struct job *job, void *data);

#endif
