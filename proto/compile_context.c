#include "proto/compile_context.h"

#include "core/analysis/argument_writes.h"
#include "core/analysis/statistics/statistics.h"
#include "core/bytecode/bytecode.h"
#include "core/ir/verify.h"
#include "proto/callbacks.h"
#include "proto/diagnostics.h"
#include "proto/json_writer.h"
#include "proto/module_json.h"
#include "proto/report.h"

#include <sys/mman.h>

constexpr size_t MIN_EVICTED_INPUT_BYTES = 4 << 20;

void compile_context_init(struct compile_context *state)
{
    struct job *job = &state->job;
    job_init(job, state->compiler->context, get_job_limits(&state->limits));
    arena_init(&state->json_arena, &job->budget);
    job->budget.fail_countdown = state->limits.failing_allocation;
    buffer_init(&state->output, &job->budget);
    buffer_init(&state->splices, &job->budget);
    buffer_init(&state->diagnostics, &job->budget);
    buffer_init(&state->report, &job->budget);
    buffer_init(&state->explanation, &job->budget);
    pass_log_init(&state->pass_log, job, &state->options.pass_log,
                  state->as_json ? nullptr : &state->diagnostics);
}

void compile_context_destroy(struct compile_context *state)
{
    pass_log_destroy(&state->pass_log);
    explain_request_destroy(&state->explain);
    buffer_destroy(&state->explanation);
    buffer_destroy(&state->report);
    buffer_destroy(&state->diagnostics);
    buffer_destroy(&state->splices);
    buffer_destroy(&state->output);
    arena_destroy(&state->json_arena);
    job_destroy(&state->job);
}

void reset_job(struct job *job)
{
    const struct context *context = job->context;
    struct job_limits limits = job->limits;
    job_destroy(job);
    struct budget budget = job->budget;
    job_init(job, context, limits);
    job->budget = budget;
}

void add_timing(struct reply *reply, const char *name, uint64_t nanoseconds)
{
    size_t i = 0;
    while (i < reply->timing_count && reply->timings[i].name != name)
        i++;
    if (i == REPLY_TIMINGS_MAX)
        return;
    reply->timing_count += i == reply->timing_count;
    reply->timings[i].name = name;
    reply->timings[i].nanoseconds += nanoseconds;
}

void end_stage(struct compile_context *state, const char *name)
{
    uint64_t now = clock_get_nanoseconds();
    if (name)
        add_timing(state->reply, name, now - state->stage_start);
    state->stage_start = now;
}

/* jansson counts characters, and a position counts bytes. */
static position get_error_position(struct str text, const json_error_t *error)
{
    size_t at = 0;
    for (int line = 1; line < error->line && at < text.length; at++)
        line += text.data[at] == '\n';
    for (int column = 1; column < error->column && at < text.length; column += (text.data[at] & 0xC0) != 0x80)
        at++;
    return (position)at + 1;
}

bool load_json(struct compile_context *state, struct str text, struct json_view *tree)
{
    struct job *job = &state->job;
    json_error_t error;
    *tree = json_document_load(job, &state->json_arena, text, &error);
    if (tree->shape)
        return true;
    job->source.text = text;
    return diag_error(job, location_from_position(get_error_position(text, &error)), "bad-json",
                      "invalid JSON: %s", error.text);
}

/* The settings' models, then the request's, which take precedence. */
void install_op_models(struct compile_context *state)
{
    struct job *job = &state->job;
    VEC(const struct op_def *) all = {};
    for (uint32_t i = 0; i < state->compiler->op_models.count; i++)
        VEC_PUSH(&job->arena, &all, state->compiler->op_models.items[i]);
    if (state->cached_op_models) {
        const struct prepared *prepared = state->cached_op_models->value;
        for (const struct op_def *const *def = prepared->result; *def; def++)
            VEC_PUSH(&job->arena, &all, *def);
    }
    if (all.count)
        VEC_PUSH(&job->arena, &all, nullptr);
    job->op_models = all.items;
}

static struct op *read_module(struct compile_context *state)
{
    struct job *job = &state->job;
    const struct compile_options *options = &state->options;
    if (options->module.tree.shape)
        return module_read_json(job, options->module.tree);
    if (options->input == INPUT_JSON)
        return state->module_tree.shape || load_json(state, state->part, &state->module_tree)
                   ? module_read_json(job, state->module_tree)
                   : nullptr;
    if (options->input == INPUT_BYTECODE) {
        job->source.text = state->part;
        return bytecode_read_module(job);
    }
    bool ends_in_nul = state->part.data[state->part.length] == '\0';
    job->source.text = ends_in_nul ? state->part : arena_copy_str(&job->arena, state->part);
    job->source.lines_before = state->lines_before;
    return text_parse_module(job);
}

static struct print_options get_print_options(const struct compile_options *options)
{
    return (struct print_options){
        .generic = options->output == OUTPUT_GENERIC,
        .debug_info = options->debug_info,
        .local_scope = options->local_scope,
        .elision = options->elision,
    };
}

/* After parsing, little of an input that consists of ops is read again. One that is larger than its IR
 * consists of constants, which the output copies. */
static void evict_input(const struct compile_context *state)
{
    struct str pages = state->request->mapped_pages;
    if (pages.length >= MIN_EVICTED_INPUT_BYTES && state->job.budget.used > pages.length)
        madvise((void *)pages.data, pages.length, MADV_DONTNEED);
}

static struct op *transform_module(struct compile_context *state)
{
    struct job *job = &state->job;
    struct job_mark empty = job_get_mark(job);
    struct op *module = read_module(state);
    job_release(job, empty);
    evict_input(state);
    end_stage(state, "parse");
    bool valid = module && verify_parsed_module(job, module);
    job_release(job, empty);
    end_stage(state, "verify");
    state->pass_log.print_options = get_print_options(&state->options);
    if (valid && state->options.check.output_text.data)
        return module;
    if (!valid ||
        !pass_log_run_pipeline(&state->pass_log, state->pipeline, module, state->options.verify_each))
        return nullptr;
    for (uint32_t i = 0; i < job->report.pass_times.count; i++)
        add_timing(state->reply, job->report.pass_times.items[i].pass,
                   job->report.pass_times.items[i].nanoseconds);
    end_stage(state, nullptr);
    const struct bufd_callbacks *callbacks = state->request->callbacks;
    if (callbacks && !callbacks_prepare(job, module))
        return nullptr;
    if (job->report.requested_sections) {
        if (!report_compute_statistics(job, module))
            return nullptr;
        report_refine_argument_writes(job, module);
        end_stage(state, "report");
    }
    return !callbacks || callbacks_apply(job, module, callbacks) ? module : nullptr;
}

static bool write_bytecode(struct compile_context *state, struct op *module)
{
    const struct request *request = state->request;
    bool allows_splices = request->allows_splices && !state->as_json && state->part.data == request->body;
    splice_vec splices = {};
    bool is_written = bytecode_write_module(&state->job, module, state->options.bytecode_version,
                                            &state->output, allows_splices ? &splices : nullptr);
    buffer_append(&state->splices,
                  (struct str){(const char *)splices.items, splices.count * sizeof *splices.items});
    return is_written;
}

static bool print_module(struct compile_context *state, struct op *module, index_vec *line_origins)
{
    struct job *job = &state->job;
    const struct compile_options *options = &state->options;
    if (options->output == OUTPUT_NONE)
        return true;
    if (options->output == OUTPUT_BYTECODE) {
        if (!write_bytecode(state, module))
            return false;
    } else if (options->output == OUTPUT_JSON) {
        module_write_json(job, module, options->debug_info, &state->output);
        if (!state->as_json || options->split_input_file)
            buffer_append_char(&state->output, '\n');
    } else {
        struct print_options print_options = get_print_options(options);
        print_options.line_positions = options->report & REPORT_LINES ? line_origins : nullptr;
        text_print_module(job, module, &print_options, &state->output);
    }
    state->has_output = true;
    end_stage(state, "print");
    return true;
}

bool write_diagnostics(struct job *job, void *data)
{
    struct compile_context *state = data;
    diagnostics_write(job, state->check.diagnostic_sources, state->as_json, &state->diagnostics);
    return true;
}

/* `module` is the input if the request has an output to check, and otherwise the compiled module. */
static bool check_output(struct compile_context *state, struct op *module)
{
    struct job *job = &state->job;
    const struct check_request_options *options = &state->options.check;
    struct op *source = module, *compiled = nullptr;
    if (!options->output_text.data) {
        uint32_t diagnostic_count = job->diagnostics.list.count;
        compiled = module;
        source = read_module(state);
        job->diagnostics.list.count = diagnostic_count; /* the first reading has reported the same */
    }
    bool passed = source && check_request_run(&state->check, job, options, source, compiled, &state->report);
    end_stage(state, "check");
    return passed;
}

bool compile_part(struct job *job, void *data)
{
    struct compile_context *state = data;
    const struct compile_options *options = &state->options;
    job_check_limits(job);
    job->source.filename = options->filename;
    job->allow_unregistered = options->allow_unregistered_dialects;
    job->report.requested_sections = options->report;
    job->report.dimensions_text = options->dimensions;
    install_op_models(state);
    struct op *module = transform_module(state);
    index_vec line_origins = {};
    if (module && !print_module(state, module, &line_origins))
        module = nullptr;
    if (module && options->report) {
        report_write_json(job, &line_origins, &state->report);
        end_stage(state, "report");
    } else if (options->report && options->split_input_file) {
        put_null(&state->report, nullptr);
    }
    bool done = options->verify_diagnostics ? diagnostics_check_expected(job) : module != nullptr;
    if (done && options->check.is_enabled)
        done = check_output(state, module);
    write_diagnostics(job, state);
    return done;
}
