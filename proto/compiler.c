/* Creates a compiler from settings, and describes its pipelines and passes. compile_request.c serves
 * requests. */
#include "proto/compiler_state.h"

#include "core/dialects/dialects.h"
#include "core/passes/pipeline.h"
#include "proto/excerpt.h"
#include "proto/json_writer.h"
#include "proto/reply_writing.h"

#include <stdlib.h>

static_assert(COMPILER_DEFAULT_NESTING_LIMIT == DEFAULT_NESTING_LIMIT);

struct compiler_builder {
    struct compiler *compiler;
    const struct compiler_settings *settings;
    const char *error;
};

static bool check_prepared(struct compiler_builder *builder, const struct prepared *prepared,
                           const char *subject)
{
    struct job *job = &builder->compiler->job;
    if (!prepared || (prepared->outcome != REPLY_OK && prepared->outcome != REPLY_MALFORMED))
        budget_raise_exhausted(&job->budget);
    if (prepared->result)
        return true;
    const char *pointer = prepared->pointer ? prepared->pointer : "";
    buffer_append_printable(&job->text,
                            str_from_text(arena_printf(&job->arena, "%s%s%s: %s", subject,
                                                       *pointer ? ":" : "", pointer, prepared->message)));
    builder->error = arena_copy_str(&job->arena, buffer_as_str(&job->text)).data;
    return false;
}

static bool is_builtin_pipeline(const char *name)
{
    for (const struct builtin_pipeline *builtin = builtin_pipelines; builtin->name; builtin++)
        if (strcmp(builtin->name, name) == 0)
            return true;
    return strcmp(name, "none") == 0 || pass_find(str_from_text(name));
}

static bool register_pipeline(struct compiler_builder *builder, const struct named_pipeline *named)
{
    struct compiler *compiler = builder->compiler;
    struct arena *arena = &compiler->job.arena;
    /* A shadowed built-in name would make the daemon and an in-process compile disagree. */
    if (is_builtin_pipeline(named->name)) {
        builder->error = arena_printf(arena, "pipeline '%s': that name is built in", named->name);
        return false;
    }
    VEC_PUSH(arena, &compiler->pipelines,
             (struct registered_pipeline){.name = arena_copy_str(arena, str_from_text(named->name)).data,
                                          .text = arena_copy_str(arena, str_from_text(named->text)).data});
    struct prepared *prepared = prepare_pipeline(compiler->context, str_from_text(named->text), nullptr);
    VEC_LAST(&compiler->pipelines).prepared = prepared;
    return check_prepared(builder, prepared, arena_printf(arena, "pipeline '%s'", named->name));
}

static bool register_op_models(struct compiler_builder *builder, const struct op_model_document *document)
{
    struct compiler *compiler = builder->compiler;
    struct arena *arena = &compiler->job.arena;
    VEC_PUSH(arena, &compiler->op_model_documents, nullptr);
    struct prepared *prepared =
        prepare_op_models(compiler->context, (struct str){document->text, document->size}, nullptr);
    VEC_LAST(&compiler->op_model_documents) = prepared;
    if (!check_prepared(builder, prepared, document->location))
        return false;
    for (const struct op_def *const *def = prepared->result; *def; def++)
        VEC_PUSH(arena, &compiler->op_models, *def);
    return true;
}

static bool apply_settings(struct job *, void *data)
{
    struct compiler_builder *builder = data;
    const struct compiler_settings *settings = builder->settings;
    for (size_t i = 0; i < settings->pipeline_count; i++)
        if (!register_pipeline(builder, &settings->pipelines[i]))
            return false;
    for (size_t i = 0; i < settings->op_model_count; i++)
        if (!register_op_models(builder, &settings->op_models[i]))
            return false;
    return true;
}

struct compiler *compiler_create(const struct compiler_settings *settings, char **error)
{
    static const struct compiler_settings no_settings;
    struct compiler_builder builder = {calloc(1, sizeof(struct compiler)), settings ? settings : &no_settings,
                                       "out of memory"};
    struct compiler *compiler = builder.compiler;
    if (compiler) {
        compiler->context = context_create_default();
        job_init(&compiler->job, compiler->context, (struct job_limits){});
        parsed_cache_init(&compiler->pipeline_cache, builder.settings->cache_bytes, prepared_destroy);
        parsed_cache_init(&compiler->op_model_cache, builder.settings->cache_bytes, prepared_destroy);
        if (job_run(&compiler->job, apply_settings, &builder) == JOB_DONE)
            return compiler;
    }
    if (error)
        *error = strdup(builder.error);
    compiler_destroy(compiler);
    return nullptr;
}

void compiler_destroy(struct compiler *compiler)
{
    if (!compiler)
        return;
    parsed_cache_destroy(&compiler->op_model_cache);
    parsed_cache_destroy(&compiler->pipeline_cache);
    for (uint32_t i = 0; i < compiler->op_model_documents.count; i++)
        prepared_destroy(compiler->op_model_documents.items[i]);
    for (uint32_t i = 0; i < compiler->pipelines.count; i++)
        prepared_destroy(compiler->pipelines.items[i].prepared);
    job_destroy(&compiler->job);
    context_destroy(compiler->context);
    free(compiler);
}

struct compiler_stats compiler_get_stats(struct compiler *compiler)
{
    return (struct compiler_stats){parsed_cache_get_stats(&compiler->pipeline_cache),
                                   parsed_cache_get_stats(&compiler->op_model_cache)};
}

static void describe_pipeline(struct buffer *out, const char *name, const char *text, const char *summary)
{
    open_object(out, nullptr);
    put_text(out, "name", name);
    put_text(out, "pipeline", text);
    put_text(out, "summary", summary);
    close_object(out);
}

static void describe_option(struct buffer *out, const struct pass_option *option)
{
    static const char *const kinds[] = {[OPTION_BOOL] = "boolean",
                                        [OPTION_INT] = "integer",
                                        [OPTION_CHOICE] = "choice",
                                        [OPTION_STRING] = "string",
                                        [OPTION_LIST] = "list"};
    open_object(out, nullptr);
    put_text(out, "name", option->name);
    put_text(out, "kind", kinds[option->kind]);
    put_text(out, "default", option->default_text);
    put_text(out, "help", option->help);
    if (option->choices) {
        open_array(out, "choices");
        for (const char *const *choice = option->choices; *choice; choice++)
            put_text(out, nullptr, *choice);
        close_array(out);
    }
    close_object(out);
}

static void describe_pass(struct buffer *out, const struct pass_def *pass)
{
    open_object(out, nullptr);
    put_text(out, "name", pass->name);
    put_text(out, "summary", pass->summary);
    open_array(out, "options");
    for (const struct pass_option *option = pass->options; option && option->name; option++)
        if (option->kind != OPTION_REMOVED)
            describe_option(out, option);
    close_array(out);
    close_object(out);
}

static bool write_description(struct job *job, void *data)
{
    const struct compiler *compiler = data;
    struct buffer *out = &job->output;
    open_object(out, nullptr);
    open_array(out, "pipelines");
    for (const struct builtin_pipeline *builtin = builtin_pipelines; builtin->name; builtin++)
        describe_pipeline(out, builtin->name, builtin->text, builtin->summary);
    for (uint32_t i = 0; i < compiler->pipelines.count; i++)
        describe_pipeline(out, compiler->pipelines.items[i].name, compiler->pipelines.items[i].text, nullptr);
    close_array(out);
    open_array(out, "passes");
    for (const struct pass_def *const *const *list = pass_lists; *list; list++)
        for (const struct pass_def *const *pass = *list; *pass; pass++)
            describe_pass(out, *pass);
    close_array(out);
    open_array(out, "op_models");
    for (uint32_t i = 0; i < compiler->op_models.count; i++)
        put_text(out, nullptr, compiler->op_models.items[i]->name);
    close_array(out);
    buffer_append_text(out, "}\n");
    return true;
}

struct reply_bytes compiler_describe(const struct compiler *compiler)
{
    return reply_bytes_from(write_description, (void *)compiler);
}
