#include "proto/source_query.h"

#include "core/dialects/dialects.h"
#include "core/ir/ir.h"
#include "core/text/text.h"
#include "proto/prepared.h"

#include <stdio.h>
#include <stdlib.h>

struct source_parser {
    struct context *context;
    struct prepared *op_models; /* null if there are none */
};

struct source_parser *source_parser_create(const char *op_models_text, char *error, size_t error_size)
{
    snprintf(error, error_size, "out of memory");
    struct source_parser *parser = calloc(1, sizeof *parser);
    if (!parser)
        return nullptr;
    parser->context = context_create_default();
    if (!op_models_text)
        return parser;
    const struct prepared *models = parser->op_models =
        prepare_op_models(parser->context, str_from_text(op_models_text), nullptr);
    if (models && models->result)
        return parser;
    if (models && models->message)
        snprintf(error, error_size, "in the op models at %s: %s", models->pointer ? models->pointer : "/",
                 models->message);
    source_parser_destroy(parser);
    return nullptr;
}

void source_parser_destroy(struct source_parser *parser)
{
    prepared_destroy(parser->op_models);
    context_destroy(parser->context);
    free(parser);
}

void source_parser_init_job(const struct source_parser *parser, struct job *job, struct job_limits limits)
{
    job_init(job, parser->context, limits);
    job->allow_unregistered = true;
    job->op_models = parser->op_models ? parser->op_models->result : nullptr;
}

const struct op *source_parse_module(struct job *job, struct str text)
{
    job->source = (struct source){.text = arena_copy_str(&job->arena, text)};
    return text_parse_module(job);
}

static const struct value *find_value_in_list(struct value *const *values, uint32_t count, uint32_t offset,
                                              const char *name)
{
    for (uint32_t i = 0; i < count; i++)
        if (values[i]->position == offset + 1 && str_equal_text(value_get_name(values[i]), name))
            return values[i];
    return nullptr;
}

struct source_value_type source_get_value_type(struct job *job, const struct op *module, uint32_t offset,
                                               const char *name)
{
    const struct value *value = nullptr;
    for (const struct op *op = module; op && !value; op = op_walk_next(op, module)) {
        value = find_value_in_list(op->results, op->result_count, offset, name);
        for (uint32_t i = 0; i < op->region_count; i++)
            for (const struct block *block = op->regions[i].first; block && !value; block = block->next)
                value = find_value_in_list(block->arguments, block->argument_count, offset, name);
    }
    if (!value)
        return (struct source_value_type){};
    return (struct source_value_type){type_to_text(job, value->type), type_is_tensor(value->type)};
}
