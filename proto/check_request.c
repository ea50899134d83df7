#include "proto/check_request.h"

#include "core/bytecode/bytecode.h"
#include "core/ir/verify.h"
#include "core/text/text.h"
#include "proto/excerpt.h"
#include "proto/json_writer.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

constexpr uint64_t MAX_TRIAL_COUNT = 1000000;
constexpr long long MAX_DIMENSION_SIZE = INT32_MAX;

static const char code[] = "bad-request";

static bool parse_sizes(struct job *job, struct check_request_options *options)
{
    for (const char *item = options->sizes; item;) {
        char *end;
        long long size = strtoll(item, &end, 10);
        if (!isdigit((unsigned char)*item) || (*end && *end != ',') || size > MAX_DIMENSION_SIZE)
            return diag_error(job, location_from_position(0), code,
                              "check_sizes takes numbers from 0 to %lld separated by commas, not '%.64s'",
                              MAX_DIMENSION_SIZE, options->sizes);
        VEC_PUSH(&job->arena, &options->size_list, size);
        item = *end ? end + 1 : nullptr;
    }
    return true;
}

bool check_request_complete_options(struct job *job, struct check_request_options *options,
                                    struct str *module_text)
{
    if (options->output_size > module_text->length)
        return diag_error(job, location_from_position(0), code,
                          "check_output_size is %" PRIu64 ", but the module's text has only %zu bytes",
                          options->output_size, module_text->length);
    if (options->trials > MAX_TRIAL_COUNT)
        return diag_error(job, location_from_position(0), code,
                          "check_trials is %" PRIu64 "; expected at most %" PRIu64, options->trials,
                          MAX_TRIAL_COUNT);
    if (options->output) {
        options->output_text = str_from_text(options->output);
    } else if (options->output_size) {
        module_text->length -= options->output_size;
        options->output_text = (struct str){module_text->data + module_text->length, options->output_size};
        /* A body that starts with bytecode need not end in a NUL, which text requires. */
        if (has_bytecode_magic(*module_text) && !has_bytecode_magic(options->output_text))
            options->output_text = arena_copy_str(&job->arena, options->output_text);
    }
    options->is_enabled |= options->output_text.data != nullptr;
    return parse_sizes(job, options);
}

static void swap_sources(struct job *job, struct check_request *request)
{
    struct source own = job->source;
    job->source = request->output_source;
    request->output_source = own;
}

static struct str print_compiled_module(struct job *job, struct op *compiled, index_vec *line_origins)
{
    text_print_module(job, compiled, &(struct print_options){.line_positions = line_origins}, &job->output);
    struct str text = arena_copy_str(&job->arena, buffer_as_str(&job->output));
    job->output.length = 0;
    return text;
}

static struct op *read_output_module(struct job *job, struct check_request *request)
{
    struct str source_resources = job->resources;
    struct job_mark mark = job_get_mark(job);
    swap_sources(job, request);
    struct op *module =
        has_bytecode_magic(job->source.text) ? bytecode_read_module(job) : text_parse_module(job);
    job_release(job, mark);
    bool is_valid = module && verify_op_recursively(job, module);
    job_release(job, mark);
    swap_sources(job, request);
    if (source_resources.length)
        job->resources = source_resources;
    return is_valid ? module : nullptr;
}

/* The position in the input of the op that `output_op` comes from, or 0. */
static position find_origin(struct job *job, struct check_request *request, const index_vec *line_origins,
                            const struct op *source, const struct op *output_op)
{
    if (!line_origins->count) {
        const struct op *source_op = check_find_source_op(job, source, output_op);
        return source_op ? source_op->location.position : 0;
    }
    swap_sources(job, request);
    uint32_t line = source_get_location(job, output_op->location.position).line;
    swap_sources(job, request);
    return line && line <= line_origins->count ? line_origins->items[line - 1] : 0;
}

static const char *get_status_name(enum check_status status)
{
    return (const char *[]){"passed", "incomplete", "violated"}[status];
}

static void write_result_json(struct job *job, const struct check_result *result, struct buffer *report)
{
    if (report->length)
        report->length--; /* reopens the object */
    else
        open_object(report, nullptr);
    open_object(report, "check");
    put_text(report, "status", get_status_name(result->status));
    open_array(report, "functions");
    for (uint32_t i = 0; i < result->functions.count; i++) {
        const struct check_coverage *coverage = &result->functions.items[i];
        open_object(report, nullptr);
        put_str(report, "name", abbreviate_text(&job->arena, coverage->function, MAX_REPORTED_SYMBOL_LENGTH));
        put_text(report, "status", get_status_name(coverage->status));
        put_text(report, "mode", coverage->mode == CHECK_MODE_SYMBOLIC ? "symbolic" : "concrete");
        put_number(report, "trials", coverage->trial_count);
        put_number(report, "undefined_trials", coverage->undefined_trial_count);
        put_text(report, "checked", coverage->checked);
        put_text(report, "not_checked", coverage->not_checked);
        close_object(report);
    }
    close_array(report);
    close_object(report);
    close_object(report);
}

bool check_request_run(struct check_request *request, struct job *job,
                       const struct check_request_options *options, struct op *source, struct op *compiled,
                       struct buffer *report)
{
    index_vec line_origins = {};
    request->output_source = (struct source){
        .text = compiled ? print_compiled_module(job, compiled, &line_origins) : options->output_text,
        .filename = options->output_filename ? options->output_filename : "<output>",
    };
    if (line_origins.count)
        line_origins.items =
            arena_copy(&job->arena, line_origins.items, line_origins.count * sizeof(uint32_t));
    VEC(struct source *) sources = {};
    uint32_t first_output_diagnostic = job->diagnostics.list.count;
    struct op *output = read_output_module(job, request);
    for (uint32_t i = first_output_diagnostic; i < job->diagnostics.list.count; i++)
        TABLE_AT(&job->arena, &sources, i) = &request->output_source;

    struct check_result result = {};
    if (output) {
        const struct check_options check_options = {
            .mode = options->mode,
            .seed = options->seed,
            .trial_count = (uint32_t)options->trials,
            .step_limit = options->step_limit,
            .function = options->function,
            .sizes = options->size_list.items,
            .size_count = options->size_list.count,
            .allow_leaks = options->allow_leaks,
        };
        result = check_modules(job, source, output, &check_options);
        write_result_json(job, &result, report);
    }
    for (uint32_t i = 0; i < result.diagnostics.count; i++) {
        const struct check_diagnostic *item = &result.diagnostics.items[i];
        bool is_in_output = item->program == CHECK_OUTPUT;
        TABLE_AT(&job->arena, &sources, job->diagnostics.list.count) =
            is_in_output ? &request->output_source : nullptr;
        diag_add(job, item->severity, item->op ? item->op->location : (struct location){}, item->code,
                 item->message);
        position origin = is_in_output && item->op && item->severity == SEVERITY_ERROR
                              ? find_origin(job, request, &line_origins, source, item->op)
                              : 0;
        if (origin)
            diag_note(job, location_from_position(origin), "that op comes from this source op");
    }
    TABLE_AT(&job->arena, &sources, job->diagnostics.list.count) = nullptr;
    request->diagnostic_sources = sources.items;
    request->status = result.status;
    return output && result.status == CHECK_PASSED;
}
