/* The one-shot-bufferize pass: validates the options, then runs the analysis and the rewrite. */
#include "core/dialects/linalg/linalg.h"
#include "core/dialects/memref/memref.h"
#include "core/dialects/scf/scf.h"
#include "core/passes/bufferize/conversion.h"
#include "core/passes/bufferize/shared_outputs.h"
#include "core/text/names.h"
#include "core/text/text.h"

#include <inttypes.h>

static const char *const heuristics[] = {
    [HEURISTIC_BOTTOM_UP] = "bottom-up",
    [HEURISTIC_TOP_DOWN] = "top-down",
    [HEURISTIC_BOTTOM_UP_FROM_TERMINATORS] = "bottom-up-from-terminators",
    [HEURISTIC_FUZZER] = "fuzzer",
    nullptr,
};

#define OPTION(option_name, option_kind, field)                                                              \
    .name = (option_name), .kind = (option_kind), .offset = offsetof(struct one_shot_options, field)

static const struct pass_option one_shot_option_table[] = {
    {OPTION("bufferize-function-boundaries", OPTION_BOOL, function_boundaries),
     .help = "Convert function signatures, calls and returns too"},
    {OPTION("allow-return-allocs-from-loops", OPTION_BOOL, allow_return_allocs_from_loops),
     .help = "Let a loop yield a buffer other than the one that it carries"},
    {OPTION("allow-unknown-ops", OPTION_BOOL, allow_unknown_ops),
     .help = "Leave ops without a form on buffers as they are"},
    {OPTION("check-parallel-regions", OPTION_BOOL, check_parallel_regions), .default_text = "true",
     .help = "Prevent parallel iterations from writing the same buffer"},
    {OPTION("copy-before-write", OPTION_BOOL, copy_before_write),
     .help = "Skip the analysis, and copy before every write"},
    {OPTION("no-analysis-func-filter", OPTION_LIST, unanalysed_functions),
     .help = "Copy before every write in these functions"},
    {OPTION("analysis-heuristic", OPTION_CHOICE, heuristic), .default_text = "bottom-up",
     .choices = heuristics, .help = "The order in which operands are decided"},
    {OPTION("analysis-fuzzer-seed", OPTION_INT, fuzzer_seed), .help = "The seed of the fuzzer order"},
    {OPTION("test-analysis-only", OPTION_BOOL, test_analysis_only),
     .help = "Annotate the in-place decisions instead of rewriting"},
    {OPTION("print-conflicts", OPTION_BOOL, print_conflicts), .help = "Annotate the conflicts too"},
    {OPTION("dump-alias-sets", OPTION_BOOL, dump_alias_sets), .help = "Annotate the alias sets too"},
    {OPTION("function-boundary-type-conversion", OPTION_CHOICE, boundary_layout),
     .default_text = "infer-layout-map", .choices = layout_choices,
     .help = "The layouts in function signatures"},
    {OPTION("unknown-type-conversion", OPTION_CHOICE, unknown_layout),
     .default_text = "fully-dynamic-layout-map", .choices = layout_choices,
     .help = "The layout of a tensor from an op that is not bufferized"},
    {OPTION("buffer-alignment", OPTION_INT, alignment), .default_text = "64",
     .help = "The alignment of new buffers, in bytes; 0 for none"},
    {OPTION("must-infer-memory-space", OPTION_BOOL, must_infer_space),
     .help = "Report an error instead of using the default memory space"},
    {OPTION("use-encoding-for-memory-space", OPTION_BOOL, space_from_encoding),
     .help = "Take a tensor's encoding as its memory space"},
    {OPTION("default-memory-space", OPTION_STRING, default_space),
     .help = "The memory space attribute of buffers for which none is inferred"},
    {OPTION("alloc-op", OPTION_STRING, alloc_op), .default_text = "memref.alloc",
     .help = "The op that allocates"},
    {OPTION("dealloc-op", OPTION_STRING, free_op), .default_text = "memref.dealloc",
     .help = "The op that bufferization.dealloc_tensor becomes"},
    {OPTION("copy-op", OPTION_STRING, copy_op), .default_text = "memref.copy", .help = "The op that copies"},
    {OPTION("dialect-filter", OPTION_LIST, allowed_dialects), .help = "Bufferize only these dialects"},
    {OPTION("op-filter", OPTION_LIST, allowed_ops),
     .help = "Bufferize only these ops, and those of dialect-filter"},
    {OPTION("dialect-deny-filter", OPTION_LIST, denied_dialects), .help = "Leave these dialects on tensors"},
    {OPTION("op-deny-filter", OPTION_LIST, denied_ops), .help = "Leave these ops on tensors"},
    {OPTION("func-filter", OPTION_LIST, selected_functions), .help = "Bufferize only these functions"},
    {.name = "create-deallocs",
     .kind = OPTION_REMOVED,
     .help = "run buffer-deallocation-pipeline afterwards to free the buffers"},
    {.name = "allow-return-allocs",
     .kind = OPTION_REMOVED,
     .help = "functions may always return new buffers; for loops, set allow-return-allocs-from-loops"},
    {0},
};

/* Returns the error message for an invalid combination of `options`, or null. */
static const char *find_option_conflict(const struct one_shot_options *options)
{
    if (options->copy_before_write && options->test_analysis_only)
        return "'copy-before-write' cannot be used with 'test-analysis-only'";
    if (options->print_conflicts && !options->test_analysis_only)
        return "'print-conflicts' requires 'test-analysis-only'";
    if (options->dump_alias_sets && !options->test_analysis_only)
        return "'dump-alias-sets' requires 'test-analysis-only'";
    if (options->unknown_layout == LAYOUT_INFER)
        return "'infer-layout-map' is not a valid value for 'unknown-type-conversion'";
    if (options->must_infer_space && options->space_from_encoding)
        return "'must-infer-memory-space' cannot be used with 'use-encoding-for-memory-space'";
    if (options->must_infer_space && options->default_space.length)
        return "'must-infer-memory-space' cannot be used with 'default-memory-space'";
    if (options->unanalysed_functions.count && !options->function_boundaries)
        return "'no-analysis-func-filter' requires 'bufferize-function-boundaries'";

    return nullptr;
}

static bool report_option_error(struct job *job, const char *reason)
{
    return diag_error(job, location_from_position(0), "pipeline",
                      "invalid option of 'one-shot-bufferize': %s", reason);
}

/* Resolves `name` to `default_op`, `alternative_op` or an op of a user's dialect. Returns null after an
 * error. */
static const struct op_def *resolve_op_option(struct job *job, const char *option, struct str name,
                                              const struct op_def *default_op,
                                              const struct op_def *alternative_op)
{
    if (str_equal_text(name, default_op->name))
        return default_op;
    if (alternative_op && str_equal_text(name, alternative_op->name))
        return alternative_op;
    const char *dot = memchr(name.data, '.', name.length);
    if (dot && dot != name.data &&
        !context_find_dialect(job->context, (struct str){name.data, dot - name.data}))
        return job_get_op_def(job, name);
    report_option_error(job, arena_printf(&job->arena,
                                          "'%s' takes %s%s%s or an op of your own dialect, not '%.*s'",
                                          option, default_op->name, alternative_op ? ", " : "",
                                          alternative_op ? alternative_op->name : "", STR_ARG(name)));
    return nullptr;
}

static bool read_default_space(struct job *job, struct str text, const struct attr **space)
{
    if (!text.length)
        return true;
    *space = text_parse_attr(job, text, 0);
    if (!*space)
        return false;
    enum attr_kind kind = (*space)->kind;
    return kind == ATTR_INTEGER || kind == ATTR_STRING || kind == ATTR_DICTIONARY || kind == ATTR_OPAQUE ||
           report_option_error(
               job,
               arena_printf(
                   &job->arena,
                   "'default-memory-space' takes an integer, a string or a dialect's attribute, not '%.*s'",
                   STR_ARG(text)));
}

static bool read_settings(struct job *job, const struct one_shot_options *options,
                          struct buffer_settings *settings)
{
    const char *reason = find_option_conflict(options);
    if (reason)
        return report_option_error(job, reason);
    if (options->alignment & (options->alignment - 1))
        return report_option_error(
            job, arena_printf(&job->arena, "'buffer-alignment' must be a power of two, or 0, but is %" PRId64,
                              options->alignment));
    *settings = (struct buffer_settings){
        .must_infer_space = options->must_infer_space,
        .space_from_encoding = options->space_from_encoding,
        .alignment = options->alignment,
        .alloc_op =
            resolve_op_option(job, "alloc-op", options->alloc_op, &memref_alloc_op, &memref_alloca_op),
        .copy_op = resolve_op_option(job, "copy-op", options->copy_op, &memref_copy_op, &linalg_copy_op),
        .free_op = resolve_op_option(job, "dealloc-op", options->free_op, &memref_dealloc_op, nullptr),
    };
    if (!settings->alloc_op || !settings->copy_op || !settings->free_op)
        return false;
    if (settings->alloc_op == &memref_alloca_op)
        settings->free_op = nullptr;
    return read_default_space(job, options->default_space, &settings->default_space);
}

static bool check_options(struct job *job, const void *options)
{
    struct buffer_settings settings;
    return read_settings(job, options, &settings);
}

static bool is_read_only(const struct op *function, uint32_t argument, void *data)
{
    const struct one_shot_options *options = ((const struct op_filter *)data)->options;
    return options->is_read_only(function, argument, options->data);
}

static struct inplace *run_analysis(struct job *job, struct op *root, struct op_filter *filter)
{
    const struct one_shot_options *options = filter->options;
    return inplace_analyze(
        job, root,
        &(struct inplace_options){
            .function_boundaries = options->function_boundaries,
            .allow_return_allocs_from_loops = options->allow_return_allocs_from_loops,
            .check_parallel_regions = options->check_parallel_regions,
            .copy_before_write = options->copy_before_write,
            .copies_rotating_inits = options->copies_rotating_inits,
            .heuristic = (enum inplace_heuristic)options->heuristic,
            .fuzzer_seed = (uint64_t)options->fuzzer_seed,
            .record = true,
            .discards_aliases = !options->test_analysis_only,
            .is_excluded = filter->decisions ? op_filter_excludes : nullptr,
            .is_unanalysed = options->unanalysed_functions.count ? op_filter_skips_analysis : nullptr,
            .is_read_only = options->is_read_only ? is_read_only : nullptr,
            .data = filter,
        });
}

static struct str get_printed_name(const struct value *value, void *names)
{
    return value_names_get(names, value);
}

static void annotate_analysis(struct job *job, struct op *root, const struct inplace *analysis,
                              const struct one_shot_options *options)
{
    unsigned annotations = ANNOTATE_DECISIONS | (options->print_conflicts ? ANNOTATE_CONFLICTS : 0) |
                           (options->dump_alias_sets ? ANNOTATE_ALIAS_SETS : 0);
    inplace_annotate(analysis, annotations, get_printed_name,
                     options->dump_alias_sets ? assign_value_names(job, root, false, false) : nullptr);
}

static bool run_one_shot(struct job *job, struct op *root, const void *data)
{
    const struct one_shot_options *options = data;
    struct buffer_settings settings;
    struct op_filter filter;
    if (!read_settings(job, options, &settings) || !op_filter_init(&filter, job, root, options))
        return false;
    if (options->check_parallel_regions && !options->test_analysis_only)
        isolate_shared_outputs(job, root);
    const struct inplace *analysis = run_analysis(job, root, &filter);
    if (!analysis)
        return false;
    if (options->test_analysis_only) {
        annotate_analysis(job, root, analysis, options);
        return true;
    }
    if (!convert_to_buffers(job, root, analysis, &filter, &settings))
        return false;
    /* A rewrite may fold a size to a constant, and so give a loop an invalid step. */
    scf_erase_undefined_loops(job, root);
    return true;
}

const struct type **one_shot_infer_signatures(struct job *job, struct op *root,
                                              const struct inplace *analysis,
                                              const struct one_shot_options *options)
{
    struct buffer_settings settings;
    struct op_filter filter;
    if (!read_settings(job, options, &settings) || !op_filter_init(&filter, job, root, options))
        return nullptr;
    return infer_signatures(job, root, analysis, &filter, &settings);
}

const struct pass_def one_shot_bufferize_pass = {
    .name = "one-shot-bufferize",
    .summary = "Turn tensors into buffers, in place wherever that is safe",
    .options = one_shot_option_table,
    .options_size = sizeof(struct one_shot_options),
    .run = run_one_shot,
    .check_options = check_options,
    .needs_module = true,
};
