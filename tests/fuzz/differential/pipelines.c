#include "tests/fuzz/differential/pipelines.h"

#include "core/passes/pipeline.h"
#include "core/passes/tensor/tensor_passes.h"
#include "tests/fuzz/mutate.h"

/* Passes on tensors, in addition to `tensor_passes`. */
static const char *const preparation_passes[] = {
    "canonicalize",
    "cse",
    "eliminate-empty-tensors",
    "eliminate-empty-tensors",
    "empty-tensor-to-alloc-tensor",
    "convert-elementwise-to-linalg",
    "bufd-tile{min-peak-bytes=0 min-tile-bytes=0 min-tile-extent=0}",
    "bufd-refill,bufd-tile{min-peak-bytes=0 min-tile-bytes=0 min-tile-extent=0}",
};

static const char *const stress_passes[] = {"stress-hoist", "stress-sink", "stress-reverse", "stress-erase",
                                            "stress-relocate"};

static const char *const abi_options[] = {
    "function-boundary-type-conversion=identity-layout-map",
    "function-boundary-type-conversion=fully-dynamic-layout-map",
    "buffer-alignment=16",
    "buffer-alignment=0",
};

static const char *const analysis_options[] = {
    "analysis-heuristic=top-down",
    "analysis-heuristic=bottom-up-from-terminators",
    "analysis-heuristic=fuzzer analysis-fuzzer-seed=1",
    "analysis-heuristic=fuzzer analysis-fuzzer-seed=2",
    "copy-before-write",
};

static const char *const passes_before_deallocation[] = {
    "canonicalize",
    "cse",
    "buffer-hoisting",
    "buffer-loop-hoisting",
    "promote-buffers-to-stack",
    "drop-equivalent-buffer-results",
    "buffer-results-to-out-params",
    "buffer-results-to-out-params{hoist-static-allocs}",
    "buffer-results-to-out-params{hoist-dynamic-allocs}",
    "bufd-swap-buffers",
    "optimize-allocation-liveness",
    "stress-hoist",
    "stress-sink",
    "stress-reverse",
    "bufd-allocate-late",
};

static const char *const deallocation_passes[] = {
    "buffer-deallocation-pipeline",
    "buffer-deallocation-pipeline",
    "buffer-deallocation-pipeline{private-function-dynamic-ownership}",
    "expand-realloc{emit-deallocs=false},ownership-based-buffer-deallocation",
    "ownership-based-buffer-deallocation,buffer-deallocation-simplification",
};

static const char *const passes_after_deallocation[] = {
    "canonicalize",
    "cse",
    "optimize-allocation-liveness",
    "bufd-allocate-late",
    "optimize-allocation-liveness",
    "stress-hoist",
    "stress-sink",
    "bufd-reuse-buffers",
    "bufd-pack-arena",
    "convert-bufferization-to-memref",
    "promote-buffers-to-stack",
};

#define PICK_ITEM(random, array) (array)[choose_index(random, COUNT_OF(array))]

static void append_tensor_passes(uint64_t *random, uint32_t count, struct buffer *out)
{
    size_t pass_count = 1;
    while (tensor_passes[pass_count])
        pass_count++;
    for (; count; count--)
        buffer_printf(out, "%s,",
                      choose_index(random, 3) ? tensor_passes[choose_index(random, pass_count)]->name
                                              : PICK_ITEM(random, preparation_passes));
}

/* One of the built-in pipelines that is a single pass. */
static void append_builtin_pipeline(uint64_t *random, struct buffer *out)
{
    const char *selected = nullptr;
    uint32_t count = 0;
    for (const struct builtin_pipeline *pipeline = builtin_pipelines; pipeline->name; pipeline++)
        if (pass_find(str_from_text(pipeline->text)) && choose_index(random, ++count) == 0)
            selected = pipeline->text;
    append_tensor_passes(random, choose_index(random, 4) == 0, out);
    assert(selected);
    if (pass_find_option(pass_find(str_from_text(selected)), str_from_text("workspace")) &&
        choose_index(random, 3) == 0)
        buffer_printf(out, choose_index(random, 3) ? "%s{workspace}" : "%s{workspace %s}", selected,
                      PICK_ITEM(random, abi_options));
    else
        buffer_printf(out, choose_index(random, 3) ? "%s" : "%s{%s}", selected,
                      PICK_ITEM(random, abi_options));
}

void append_random_pipeline(uint64_t *random, struct buffer *out)
{
    if (choose_index(random, 5) == 0)
        buffer_printf(out, "%s,", PICK_ITEM(random, stress_passes));
    if (choose_index(random, 2)) {
        append_builtin_pipeline(random, out);
        return;
    }
    append_tensor_passes(random, choose_index(random, 4), out);
    buffer_append_text(out,
                       "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops");
    if (choose_index(random, 3) == 0)
        buffer_printf(out, " %s", PICK_ITEM(random, abi_options));
    if (choose_index(random, 2) == 0)
        buffer_printf(out, " %s", PICK_ITEM(random, analysis_options));
    buffer_append_text(out, "},");
    for (uint32_t count = choose_index(random, 3); count; count--)
        buffer_printf(out, "%s,", PICK_ITEM(random, passes_before_deallocation));
    buffer_append_text(out, PICK_ITEM(random, deallocation_passes));
    for (uint32_t count = choose_index(random, 3); count; count--)
        buffer_printf(out, ",%s", PICK_ITEM(random, passes_after_deallocation));
}

/* Whether a pipeline without `item` would leave tensors or leak. */
static bool is_required(struct str item)
{
    static const char *const prefixes[] = {"one-shot-bufferize", "bufferize-function-boundaries",
                                           "buffer-deallocation-pipeline", "ownership-based"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (str_starts_with(item, prefixes[i]))
            return true;
    const struct pass_def *pass = pass_find(item);
    return pass && pass->elements;
}

bool append_reduced_pipeline(struct str pipeline, uint32_t index, struct buffer *out)
{
    const char *end = pipeline.data + pipeline.length;
    for (const char *start = pipeline.data, *next; start < end; start = next + 1) {
        for (next = start; next < end && !strchr(",{} ", *next);)
            next++;
        if (next == start || is_required((struct str){start, (size_t)(next - start)}) || index--)
            continue;
        if (next < end && *next == '{')
            next = (const char *)memchr(next, '}', (size_t)(end - next)) + 1;
        if (start > pipeline.data && start[-1] == '{' && *next == '}') {
            start--;
            next++;
        } else if (next < end && *next != '}')
            next++;
        else if (start > pipeline.data && start[-1] != '{')
            start--;
        buffer_printf(out, "%.*s%.*s", (int)(start - pipeline.data), pipeline.data, (int)(end - next), next);
        return true;
    }
    return false;
}
