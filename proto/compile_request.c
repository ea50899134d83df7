/* From a request to its reply: decode it, find its pipeline and op models, compile it, and write the reply.
 */
#include "core/support/base64.h"
#include "proto/compile_context.h"
#include "proto/json_writer.h"
#include "proto/reply_writing.h"
#include "proto/split_parts.h"

#include <stdio.h>
#include <stdlib.h>

static struct request_limits get_remaining_limits(struct compile_context *state)
{
    struct request_limits limits = state->limits;
    if (limits.memory_bytes) {
        budget_charge(&state->job.budget, 1); /* so that what is left is not 0, which means no limit */
        budget_release(&state->job.budget, 1);
        limits.memory_bytes -= state->job.budget.used;
    }
    return limits;
}

typedef struct prepared *prepare_function(const struct context *, struct str, const struct request_limits *);

/* Returns the parsed pipeline or op models, which `*entry` keeps alive; or null after an error. */
static const void *find_prepared(struct compile_context *state, struct parsed_cache *cache,
                                 prepare_function *prepare, struct str text, struct parsed_entry **entry)
{
    struct job *job = &state->job;
    *entry = parsed_cache_find(cache, text.data, text.length);
    if (!*entry) {
        struct request_limits limits = get_remaining_limits(state);
        struct prepared *prepared = prepare(job->context, text, &limits);
        if (prepared && !prepared->result) {
            state->failed_preparation = prepared;
            return nullptr;
        }
        if (prepared)
            *entry = parsed_cache_add(cache, text.data, text.length, prepared, prepared->job.budget.used);
        if (!*entry)
            budget_raise_exhausted(&job->budget);
    }
    return ((const struct prepared *)(*entry)->value)->result;
}

static bool report_failed_preparation(struct compile_context *state, const char *filename)
{
    struct job *job = &state->job;
    const struct prepared *prepared = state->failed_preparation;
    if (prepared->outcome != REPLY_MALFORMED) {
        state->limit_outcome = prepared->outcome;
        return false;
    }
    job->source.filename = filename;
    position at = 0;
    if (prepared->pointer)
        at = source_add_path_segment(job, 0, *prepared->pointer ? prepared->pointer + 1 : nullptr, -1);
    return diag_error(job, location_from_position(at), prepared->code, "%s", prepared->message);
}

static bool find_pipeline(struct compile_context *state)
{
    struct compiler *compiler = state->compiler;
    const char *text = state->options.pipeline;
    for (uint32_t i = 0; i < compiler->pipelines.count; i++)
        if (strcmp(compiler->pipelines.items[i].name, text) == 0)
            state->pipeline = compiler->pipelines.items[i].prepared->result;
    if (!state->pipeline)
        state->pipeline = find_prepared(state, &compiler->pipeline_cache, prepare_pipeline,
                                        str_from_text(text), &state->cached_pipeline);
    return state->pipeline || report_failed_preparation(state, nullptr);
}

static bool find_op_models(struct compile_context *state)
{
    struct document *document = &state->options.op_models;
    if (document->tree.shape)
        document->text = json_view_format(&state->job, &state->json_arena, document->tree);
    return !document->text.data ||
           find_prepared(state, &state->compiler->op_model_cache, prepare_op_models, document->text,
                         &state->cached_op_models) ||
           report_failed_preparation(state, "<op models>");
}

static bool decode_request(struct job *job, void *data)
{
    struct compile_context *state = data;
    const struct request *request = state->request;
    job_check_limits(job);
    job->source.filename = request->syntax == REQUEST_JSON ? "<request>" : nullptr;
    if (request->body_size >= UINT32_MAX)
        return diag_error(job, location_from_position(0), "limit",
                          "the input has %zu bytes; it must be smaller than 4 GiB", request->body_size);
    struct json_view body = {};
    if (request->syntax == REQUEST_JSON &&
        !load_json(state, (struct str){request->body, request->body_size}, &body))
        return false;
    return options_read(job, request, body, &state->options) && find_pipeline(state) && find_op_models(state);
}

static bool explain_module(struct job *job, void *data)
{
    struct compile_context *state = data;
    install_op_models(state);
    state->explain = (struct explain_request){.compiler = state->compiler,
                                              .options = &state->options,
                                              .limits = state->limits,
                                              .json_arena = &state->json_arena};
    bool is_ok = explain_request_run(&state->explain, job, state->as_json,
                                     state->as_json ? &state->explanation : &state->output);
    write_diagnostics(job, state);
    return is_ok;
}

static enum job_outcome compile_and_explain(struct compile_context *state)
{
    struct job *job = &state->job;
    if (state->options.explain.only && state->as_json) {
        state->as_json = false;
        state->options.report = 0;
    }
    if (!state->as_json)
        state->options.output = OUTPUT_NONE;
    enum job_outcome outcome = job_run(job, compile_part, state);
    if (outcome > JOB_REJECTED)
        return outcome;
    /* The arena holds the module if it was decoded from base64. */
    if (state->options.input != INPUT_BYTECODE)
        reset_job(job);
    job->source = (struct source){.text = str_from_text("")};
    outcome = job_run(job, explain_module, state);
    state->limit_outcome = state->explain.limit_outcome;
    end_stage(state, "explain");
    return outcome;
}

static void add_report(struct compile_context *state, struct buffer *out)
{
    bool in_parts = state->options.split_input_file;
    buffer_append_text(out, in_parts ? "{\"parts\":[" : "");
    buffer_append(out, buffer_as_str(&state->report));
    buffer_append_text(out, in_parts ? "]}" : "");
}

static bool write_json_reply(struct job *job, void *data)
{
    struct compile_context *state = data;
    struct buffer *out = &job->output;
    enum reply_outcome outcome = state->reply->outcome;
    struct str output = buffer_as_str(&state->output);
    buffer_reserve(out,
                   output.length + output.length / 16 + state->diagnostics.length + state->report.length);
    reply_open_json(out, outcome == REPLY_OK ? nullptr : reply_get_outcome_name(outcome));
    if (state->has_output || output.length) {
        put_key(out, "module");
        if (state->options.output == OUTPUT_JSON && !state->options.split_input_file)
            buffer_append(out, output);
        else if (state->options.output == OUTPUT_BYTECODE)
            buffer_append_base64_string(out, output);
        else
            buffer_append_json_string(out, output);
    }
    open_array(out, "diagnostics");
    buffer_append(out, buffer_as_str(&state->diagnostics));
    close_array(out);
    if (state->report.length) {
        put_key(out, "report");
        add_report(state, out);
    }
    buffer_append_text(out, state->explanation.length ? "," : "");
    buffer_append(out, buffer_as_str(&state->explanation));
    pass_log_write_json(&state->pass_log, out);
    buffer_append_text(out, "}\n");
    state->reply->body = reply_bytes_take(out);
    return true;
}

static bool write_plain_reply(struct job *job, void *data)
{
    struct compile_context *state = data;
    struct reply *reply = state->reply;
    if (state->report.length) {
        add_report(state, &job->output);
        buffer_append_char(&job->output, '\n');
    }
    reply->report = reply_bytes_take(&job->output);
    reply->body = reply_bytes_take(&state->output);
    reply->splices = reply_bytes_take(&state->splices);
    reply->messages = reply_bytes_take(&state->diagnostics);
    return true;
}

static bool has_compiler_reply(enum reply_outcome outcome)
{
    return outcome == REPLY_OK || outcome == REPLY_MALFORMED || outcome == REPLY_REJECTED ||
           outcome == REPLY_UNCHECKED;
}

static enum reply_outcome compile_in_job(struct compile_context *state)
{
    struct job *job = &state->job;
    enum job_outcome outcome = job_run(job, decode_request, state);
    end_stage(state, "decode");
    if (outcome == JOB_REJECTED && job_run(job, write_diagnostics, state) != JOB_DONE)
        outcome = job->outcome;
    if (outcome != JOB_DONE)
        return get_reply_outcome(outcome, REPLY_MALFORMED);
    state->part = state->options.module.text;
    if (state->options.explain.format)
        outcome = compile_and_explain(state);
    else
        outcome = state->options.split_input_file ? compile_parts(state) : job_run(job, compile_part, state);
    return get_reply_outcome(outcome,
                             state->check.status == CHECK_INCOMPLETE ? REPLY_UNCHECKED : REPLY_REJECTED);
}

static void write_limit_error(struct compile_context *state, enum reply_outcome outcome)
{
    static const char *const messages[] = {
        [REPLY_OVER_BUDGET] = "out of memory",
        [REPLY_TIMED_OUT] = "the job ran past its deadline (job_deadline_ms)",
        [REPLY_CANCELLED] = "the job was cancelled",
        [REPLY_FAILED] = "out of memory",
    };
    char message[128];
    if (outcome == REPLY_OVER_BUDGET && state->limits.memory_bytes)
        snprintf(message, sizeof message, "the job needs more than its %.4g MiB of memory (job_memory_mb)",
                 (double)state->limits.memory_bytes / (1 << 20));
    else
        snprintf(message, sizeof message, "%s", messages[outcome]);
    reply_init_error(state->reply, outcome, state->as_json, reply_get_outcome_name(outcome), message);
}

static void release_request(struct compile_context *state)
{
    compile_context_destroy(state);
    prepared_destroy(state->failed_preparation);
    parsed_cache_release(&state->compiler->op_model_cache, state->cached_op_models);
    parsed_cache_release(&state->compiler->pipeline_cache, state->cached_pipeline);
}

void compile_request(struct compiler *compiler, const struct request *request,
                     const struct request_limits *limits, struct reply *reply)
{
    *reply = (struct reply){};
    struct compile_context state = {
        .compiler = compiler,
        .request = request,
        .limits = limits ? *limits : (struct request_limits){},
        .reply = reply,
        .as_json = request->syntax == REQUEST_JSON || request->requests_json,
        .stage_start = clock_get_nanoseconds(),
    };
    struct job *job = &state.job;
    compile_context_init(&state);
    enum reply_outcome outcome = compile_in_job(&state);
    if (state.limit_outcome != REPLY_OK)
        outcome = state.limit_outcome;
    if (has_compiler_reply(outcome)) {
        reset_job(job); /* frees the IR, so that the reply can reuse its memory */
        reply_set_kind(reply, outcome, state.as_json);
        if (job_run(job, state.as_json ? write_json_reply : write_plain_reply, &state) != JOB_DONE)
            outcome = REPLY_OVER_BUDGET;
    }
    release_request(&state);
    if (!has_compiler_reply(outcome))
        write_limit_error(&state, outcome);
    reply->peak_memory_bytes = job->budget.peak;
}
