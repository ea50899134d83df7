/* The training run of the profile-guided build: compiles a generated model and some small modules under each
 * built-in pipeline.
 *
 * usage: train MODEL_TEMPLATE [MODULE...] */
#include "core/dialects/dialects.h"
#include "core/ir/verify.h"
#include "core/passes/pass_manager.h"
#include "core/text/text.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

constexpr unsigned LAYER_COUNT = 96;
constexpr unsigned WEIGHT_COUNT = 64;

struct training_input {
    struct str text;
    const char *pipeline;
    bool prints_generic_form;
};

static char *read_text_file(const char *path)
{
    char *text = nullptr;
    size_t capacity = 0;
    FILE *file = fopen(path, "r");
    if (!file || getdelim(&text, &capacity, '\0', file) < 0)
        err(EXIT_FAILURE, "cannot read '%s'", path);
    fclose(file);
    return text;
}

/* In `text`, $N stands for `layer`, $P for the layer before it, and $W for a list of weights. */
static void write_expanded_text(FILE *out, struct str text, unsigned layer)
{
    for (const char *at = text.data; at != text.data + text.length; at++) {
        if (*at != '$')
            fputc(*at, out);
        else if (*++at != 'W')
            fprintf(out, "%u", layer - (*at == 'P'));
        else
            for (unsigned i = 0; i < WEIGHT_COUNT; i++)
                fprintf(out, "%s%.8e", i ? ", " : "", 1.0 / (layer * WEIGHT_COUNT + i) - 0.001);
    }
}

/* Repeats the part of `template` between its two marker lines. The caller frees the result. */
static char *expand_model(const char *template)
{
    const char *layer = strstr(template, "// begin layer"), *end = strstr(template, "// end layer");
    char *model;
    size_t length;
    FILE *out = layer && end ? open_memstream(&model, &length) : nullptr;
    if (!out)
        errx(EXIT_FAILURE, "expected '// begin layer' and '// end layer' in the model's template");
    write_expanded_text(out, (struct str){template, (size_t)(layer - template)}, 0);
    for (unsigned i = 1; i <= LAYER_COUNT; i++)
        write_expanded_text(out, (struct str){layer, (size_t)(end - layer)}, i);
    write_expanded_text(out, str_from_text(end), LAYER_COUNT);
    fclose(out);
    return model;
}

static bool compile_input(struct job *job, void *data)
{
    const struct training_input *input = data;
    job->allow_unregistered = true;
    job->source.text = input->text;
    const struct pipeline *pipeline = pipeline_parse(job, str_from_text(input->pipeline));
    struct op *module = pipeline ? text_parse_module(job) : nullptr;
    if (!module || !verify_parsed_module(job, module) ||
        !pass_manager_run(job, pipeline, module, (struct pass_manager_options){}))
        return false;
    text_print_module(job, module, &(struct print_options){.generic = input->prints_generic_form},
                      &job->output);
    return true;
}

/* Returns whether every pipeline accepts `text`, and frees it. */
static bool train_on_text(const struct context *context, char *text, bool prints_generic_form)
{
    bool is_accepted = true;
    for (const struct builtin_pipeline *pipeline = builtin_pipelines; pipeline->name; pipeline++) {
        struct job job;
        job_init(&job, context, (struct job_limits){});
        struct training_input input = {str_from_text(text), pipeline->text, prints_generic_form};
        is_accepted &= job_run(&job, compile_input, &input) == JOB_DONE;
        job_destroy(&job);
    }
    free(text);
    return is_accepted;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        errx(EXIT_FAILURE, "usage: train MODEL_TEMPLATE [MODULE...]");
    struct context *context = context_create_default();
    char *template = read_text_file(argv[1]);
    if (!train_on_text(context, expand_model(template), false))
        errx(EXIT_FAILURE, "the model of '%s' does not compile", argv[1]);
    /* Some of these need op models or options, and are rejected. */
    for (int i = 2; i < argc; i++)
        train_on_text(context, read_text_file(argv[i]), i % 8 == 0);
    free(template);
    context_destroy(context);
    return EXIT_SUCCESS;
}
