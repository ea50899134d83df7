#include "proto/explain_request.h"

#include "core/passes/pipeline.h"
#include "proto/compiler_state.h"
#include "proto/json_load.h"
#include "proto/verified_fixes.h"

static struct request_limits get_remaining_limits(const struct explain_request *request)
{
    struct request_limits limits = request->limits;
    size_t used = request->explanation.job->budget.used;
    if (limits.memory_bytes)
        limits.memory_bytes = limits.memory_bytes > used ? limits.memory_bytes - used : 1;
    limits.failing_allocation = 0;
    return limits;
}

/* A compile that exceeds a limit ends the request, so that the reply is a pure function of the request. */
static json_t *compile_for_report(void *data, struct str source, const char *pipeline, const char *sections)
{
    struct explain_request *request = data;
    const struct compile_options *given = request->options;
    struct job *job = request->explanation.job;
    struct request_option options[8] = {
        {"pipeline", pipeline},
        {"report", sections},
        {"output", "none"},
        {"input", given->input == INPUT_JSON ? "json" : "mlir"}, /* bytecode is detected */
        {"filename", given->filename},
        {"allow_unregistered_dialects", given->allow_unregistered_dialects ? "true" : "false"},
    };
    size_t count = 6;
    if (given->dimensions)
        options[count++] = (struct request_option){"dimensions", given->dimensions};
    if (given->op_models.text.data)
        options[count++] = (struct request_option){"op_models", given->op_models.text.data};
    struct request_limits limits = get_remaining_limits(request);
    struct reply *reply = &request->trial_reply;
    compile_request(request->compiler,
                    &(struct request){.body = source.data,
                                      .body_size = source.length,
                                      .options = options,
                                      .option_count = count,
                                      .requests_json = true},
                    &limits, reply);
    if (!reply_is_cacheable(reply->outcome)) {
        request->limit_outcome = reply->outcome;
        budget_raise_exhausted(&job->budget);
    }
    json_t *tree = json_load_in_arena(job, request->json_arena,
                                      (struct str){reply->body.data, reply->body.size}, nullptr);
    reply_free(reply);
    *reply = (struct reply){};
    return explanation_own_tree(&request->explanation, tree);
}

static const char *get_pipeline_text(const struct compiler *compiler, const char *pipeline)
{
    for (uint32_t i = 0; i < compiler->pipelines.count; i++) {
        if (strcmp(compiler->pipelines.items[i].name, pipeline) == 0) {
            pipeline = compiler->pipelines.items[i].text;
            break;
        }
    }
    const char *text = builtin_pipeline_get_text(pipeline);
    return text ? text : pipeline;
}

bool explain_request_run(struct explain_request *request, struct job *job, bool as_members,
                         struct buffer *out)
{
    const struct compile_options *options = request->options;
    struct explanation *explanation = &request->explanation;
    *explanation = (struct explanation){.job = job, .options = &options->explain};
    struct trial_compiler compiler = {
        .compile = compile_for_report,
        .data = request,
        .source = options->module.text,
        .pipeline = get_pipeline_text(request->compiler, options->pipeline),
        .is_text = options->input == INPUT_MLIR,
    };
    if (options->module.tree.shape)
        compiler.source = json_view_format(job, &job->arena, options->module.tree);
    job->source.filename = options->filename;
    job->allow_unregistered = options->allow_unregistered_dialects;
    if (compiler.is_text)
        job->source.text = compiler.source;

    explanation_rank(explanation, compile_for_report(request, compiler.source, options->pipeline,
                                                     EXPLAIN_REPORT_SECTIONS));
    explanation_find_fixes(explanation, &compiler);
    if (as_members)
        explanation_put_members(explanation, out);
    else
        explanation_write(explanation, out);

    job->diagnostics.list.count = 0; /* the compile has reported those of the module */
    for (size_t i = 0; i < GATE_COUNT; i++)
        if (explanation->gates[i].failure)
            diag_add(job, SEVERITY_ERROR, location_from_position(0), "gate", explanation->gates[i].failure);
    return explanation_is_ok(explanation);
}

void explain_request_destroy(struct explain_request *request)
{
    explanation_destroy(&request->explanation);
    reply_free(&request->trial_reply);
}
