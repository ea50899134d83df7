#include "core/analysis/cached_analyses.h"

static const void *compute_call_graph(struct job *job, struct op *root)
{
    return call_graph_build(job, root);
}

const struct call_graph *analysis_get_call_graph(struct job *job, struct op *root)
{
    static const struct analysis_def analysis = {ANALYSIS_CALL_GRAPH, compute_call_graph};
    return analysis_cache_get(job, root, &analysis);
}

static const void *compute_storage(struct job *job, struct op *root)
{
    struct tensor_storage storage = storage_analyze(job, root);
    return arena_copy(&job->scratch, &storage, sizeof storage);
}

/* Detects a pass whose `preserved_analyses` is wrong. */
[[maybe_unused]] static bool is_storage_current(struct job *job, struct op *root,
                                                const struct tensor_storage *cached)
{
    struct job_mark mark = job_get_mark(job);
    struct tensor_storage current = storage_analyze(job, root);
    bool is_current =
        current.value_count == cached->value_count &&
        (!current.value_count || memcmp(current.constraints, cached->constraints, current.value_count) == 0);
    job_release(job, mark);
    return is_current;
}

struct tensor_storage analysis_get_storage(struct job *job, struct op *root)
{
    static const struct analysis_def analysis = {ANALYSIS_STORAGE, compute_storage};
    const struct tensor_storage *storage = analysis_cache_get(job, root, &analysis);
    assert(is_storage_current(job, root, storage));
    return *storage;
}
