#include "core/analysis/cache.h"

constexpr size_t ANALYSIS_KIND_COUNT = 3;

struct analysis_cache {
    const struct op *root;
    uint32_t valid_analyses; /* a mask of enum analysis_kind */
    const void *results[ANALYSIS_KIND_COUNT];
    uint32_t value_count;         /* of the job, when ANALYSIS_STORAGE was computed */
    struct arena_mark empty_mark; /* of `job->analyses` */
    bool is_computing;            /* `job->scratch` and `job->analyses` are swapped */
};

static void swap_arenas(struct job *job)
{
    struct arena scratch = job->scratch;
    job->scratch = job->analyses;
    job->analyses = scratch;
    job->analysis_cache->is_computing ^= true;
}

/* The job owns both arenas throughout, so `compute` may unwind. It may also request other analyses. */
static const void *compute_in_cache_arena(struct job *job, struct op *root,
                                          const struct analysis_def *analysis)
{
    if (job->analysis_cache->is_computing)
        return analysis->compute(job, root);
    swap_arenas(job);
    const void *result = analysis->compute(job, root);
    swap_arenas(job);
    return result;
}

const void *analysis_cache_get(struct job *job, struct op *root, const struct analysis_def *analysis)
{
    if (!job->analysis_cache) {
        job->analysis_cache = ARENA_NEW(&job->arena, struct analysis_cache);
        job->analysis_cache->empty_mark = arena_get_mark(&job->analyses);
    }
    struct analysis_cache *cache = job->analysis_cache;
    if (cache->root != root)
        cache->valid_analyses = 0;
    cache->root = root;
    size_t index = (size_t)__builtin_ctz(analysis->kind);
    assert(index < ANALYSIS_KIND_COUNT);
    if (!(cache->valid_analyses & analysis->kind)) {
        cache->results[index] = compute_in_cache_arena(job, root, analysis);
        cache->valid_analyses |= analysis->kind;
        if (analysis->kind == ANALYSIS_STORAGE)
            cache->value_count = job->value_count;
    }
    return cache->results[index];
}

void analysis_cache_invalidate(struct job *job, uint32_t preserved_analyses)
{
    struct analysis_cache *cache = job->analysis_cache;
    if (!cache)
        return;
    assert(!cache->is_computing);
    cache->valid_analyses &= preserved_analyses;
    if (cache->value_count != job->value_count)
        cache->valid_analyses &= ~ANALYSIS_STORAGE;
    if (!cache->valid_analyses)
        arena_release(&job->analyses, cache->empty_mark);
}
