#include "proto/prepared.h"

#include "core/passes/pipeline.h"
#include "proto/op_models.h"

#include <stdlib.h>

struct job_limits get_job_limits(const struct request_limits *limits)
{
    if (!limits)
        return (struct job_limits){};
    return (struct job_limits){limits->memory_bytes, limits->nesting, limits->deadline_ns, limits->cancel,
                               limits->share};
}

enum reply_outcome get_reply_outcome(enum job_outcome outcome, enum reply_outcome rejection)
{
    const enum reply_outcome outcomes[] = {
        [JOB_DONE] = REPLY_OK,
        [JOB_REJECTED] = rejection,
        [JOB_OUT_OF_MEMORY] = REPLY_OVER_BUDGET,
        [JOB_TIMED_OUT] = REPLY_TIMED_OUT,
        [JOB_CANCELLED] = REPLY_CANCELLED,
    };
    return outcomes[outcome];
}

struct preparation {
    struct prepared *prepared;
    struct str text;
    bool is_pipeline;
    struct arena json_arena; /* is released before the result is cached */
};

static const void *parse_op_models(struct job *job, struct preparation *preparation)
{
    json_error_t error;
    struct json_view document = json_document_load(job, &preparation->json_arena, preparation->text, &error);
    if (document.shape)
        return op_models_read(job, document);
    diag_error(job, location_from_position(0), "bad-op-model", "invalid JSON at line %d, column %d: %s",
               error.line, error.column, error.text);
    return nullptr;
}

static bool parse_input(struct job *job, void *data)
{
    struct preparation *preparation = data;
    struct prepared *prepared = preparation->prepared;
    if (preparation->is_pipeline)
        prepared->result = pipeline_parse(job, preparation->text);
    else
        prepared->result = parse_op_models(job, preparation);
    if (prepared->result)
        return true;
    const struct diagnostic *error = &job->diagnostics.list.items[0];
    prepared->code = error->code;
    prepared->message = error->message;
    prepared->pointer = source_get_location(job, error->location.position).pointer;
    return false;
}

static struct prepared *prepare_input(const struct context *context, struct preparation preparation,
                                      const struct request_limits *limits)
{
    struct prepared *prepared = preparation.prepared = calloc(1, sizeof *prepared);
    if (!prepared)
        return nullptr;
    job_init(&prepared->job, context, get_job_limits(limits));
    arena_init(&preparation.json_arena, &prepared->job.budget);
    prepared->outcome =
        get_reply_outcome(job_run(&prepared->job, parse_input, &preparation), REPLY_MALFORMED);
    arena_destroy(&preparation.json_arena);
    return prepared;
}

struct prepared *prepare_pipeline(const struct context *context, struct str text,
                                  const struct request_limits *limits)
{
    return prepare_input(context,
                         (struct preparation){.text = str_equal_text(text, "none") ? str_from_text("") : text,
                                              .is_pipeline = true},
                         limits);
}

struct prepared *prepare_op_models(const struct context *context, struct str text,
                                   const struct request_limits *limits)
{
    return prepare_input(context, (struct preparation){.text = text}, limits);
}

void prepared_destroy(void *prepared)
{
    if (prepared)
        job_destroy(&((struct prepared *)prepared)->job);
    free(prepared);
}
