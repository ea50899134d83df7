/* To add a pass to a pipeline, add one element to its list. To add an option to `default` and `compact`, add
 * it to their option tables: each pass that has an option of the same name inherits the value. */
#include "core/passes/pipelines/named_pipelines.h"

#include "core/ir/symbols.h"
#include "core/passes/dealloc/dealloc_passes.h"
#include "core/passes/memory/memory_passes.h"
#include "core/passes/pipelines/donation.h"
#include "core/passes/pipelines/public_abi.h"

static const struct pass_def compact_pipeline;

/* The ownership pass expands reallocs itself, and builds its bufferization.dealloc ops already simplified. */
static const char deallocation_passes[] = "ownership-based-buffer-deallocation,"
                                          "bufd-if-dealloc-ops(bufferization-lower-deallocations),"
                                          "bufd-if-dealloc-cleanup(cse,canonicalize)";

static const struct pipeline_element deallocation_elements[] = {
    {.text = "canonicalize"},
    {.text = deallocation_passes},
    {},
};

static const struct pipeline_element default_elements[] = {
    {.text = "bufd-donate-arguments", .required_flag = "donate-arguments"},
    {.text = "bufd-preserve-abi"},
    {.text = "bufd-inline"},
    {.text = "bufd-mark-donated-memory"},
    {.text = "bufd-forward-copies"},
    {.text = "bufd-fold-transposes", .only_in = &compact_pipeline},
    {.text = "bufd-fuse-elementwise", .only_in = &compact_pipeline},
    {.text = "bufd-refill"},
    {.text = "bufd-schedule,bufd-recompute,bufd-tile,bufd-interchange-loops", .only_in = &compact_pipeline},
    {.text = "bufd-decompose"},
    {.text = "bufd-write-in-destination"},
    {.text = "bufd-schedule"},
    {.text = "bufd-choose-destinations"},
    {.text = "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}"},
    {.text = "canonicalize"},
    /* The caller of a private function owns the result buffers, so it can reuse them and no return clones. */
    {.text = "bufd-if-calls-return-buffers(drop-equivalent-buffer-results,"
             "buffer-results-to-out-params{hoist-static-allocs only-without-copies})"},
    {.text = "canonicalize,bufd-drop-donated-results", .required_flag = "donate-arguments"},
    {.text = "bufd-swap-buffers"},
    {.text = "expand-realloc,convert-bufferization-to-memref,bufd-allocate-late,bufd-workspace,canonicalize",
     .only_in = &compact_pipeline,
     .required_flag = "workspace"},
    {.text = deallocation_passes, .required_flag = "!workspace"},
    {.text = "optimize-allocation-liveness", .required_flag = "!workspace"},
    {.text = "bufd-allocate-late", .required_flag = "!workspace"},
    {.text = "bufd-pack-arena", .only_in = &compact_pipeline, .required_flag = "!workspace"},
    {.text = "bufd-reuse-buffers", .required_flag = "!workspace"},
    {},
};

struct default_pipeline_options {
    struct abi_options abi;
    bool is_exhaustive, has_workspace;
};

static const struct pass_option default_option_table[] = {
    ABI_OPTIONS(offsetof(struct default_pipeline_options, abi)),
    {},
};

static const struct pass_option compact_option_table[] = {
    ABI_OPTIONS(offsetof(struct default_pipeline_options, abi)),
    EXHAUSTIVE_OPTION(offsetof(struct default_pipeline_options, is_exhaustive)),
    {"workspace", OPTION_BOOL, offsetof(struct default_pipeline_options, has_workspace), nullptr, nullptr,
     "Allocate nothing: the caller passes the results and one workspace"},
    {},
};

static const struct pass_def default_pipeline = {
    .name = "bufd-default",
    .summary = "Bufferize and deallocate, with few copies and allocations and the earliest safe frees",
    .options = default_option_table,
    .options_size = sizeof(struct default_pipeline_options),
    .elements = default_elements,
    .needs_module = true,
};

static const struct pass_def compact_pipeline = {
    .name = "bufd-compact",
    .summary = "As bufd-default, with ops fused and tiled, and temporaries packed in an arena",
    .options = compact_option_table,
    .options_size = sizeof(struct default_pipeline_options),
    .elements = default_elements,
    .needs_module = true,
};

static const struct pass_def deallocation_pipeline = {
    .name = "buffer-deallocation-pipeline",
    .summary = "Canonicalize, free every heap buffer, and lower the frees to memref.dealloc",
    .options = ownership_option_table,
    .options_size = sizeof(struct ownership_options),
    .elements = deallocation_elements,
};

const struct pass_def *const pipeline_passes[] = {
    &default_pipeline,
    &compact_pipeline,
    &deallocation_pipeline,
    &preserve_abi_pass,
    &donate_arguments_pass,
    &drop_donated_results_pass,
    nullptr,
};

static bool has_private_function_returning_buffer(struct job *job, const struct op *root)
{
    FOR_EACH_OP (op, op_get_body(root)) {
        const struct type *type =
            op_has_trait(op, OP_FUNCTION) && !symbol_is_public(op) ? function_get_type(op) : nullptr;
        for (uint32_t i = 0; type && op_get_body(op) && i < type->result_count; i++)
            if (type_is_memref(type->results[i]))
                return true;
        job_poll(job);
    }
    return false;
}

const struct pass_condition calls_return_buffers_condition = {"bufd-if-calls-return-buffers",
                                                              has_private_function_returning_buffer};
