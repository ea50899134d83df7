#include "core/analysis/cache.h"
#include "core/text/text.h"
#include "tests/unit/job_fixture.h"

static uint32_t compute_count;

/* The result is the number of computations so far, so that a test can tell a cached result from a new one. */
static const void *count_computation(struct job *job, struct op *)
{
    compute_count++;
    return arena_copy(&job->scratch, &compute_count, sizeof compute_count);
}

static uint32_t get_result(struct job *job, struct op *root, enum analysis_kind kind)
{
    return *(const uint32_t *)analysis_cache_get(job, root, &(struct analysis_def){kind, count_computation});
}

static struct op *parse_module(struct job *job)
{
    job->source.text = str_from_text("func.func @f(%x: i32) { return }");
    return text_parse_module(job);
}

static void result_outlives_the_scratch_arena_until_invalidated(void **state)
{
    struct job *job = *state;
    struct op *module = parse_module(job);
    struct job_mark mark = job_get_mark(job);
    uint32_t graph = get_result(job, module, ANALYSIS_CALL_GRAPH);
    uint32_t storage = get_result(job, module, ANALYSIS_STORAGE);
    job_release(job, mark);
    memset(arena_allocate(&job->scratch, 256), 0xFF, 256);
    analysis_cache_invalidate(job, ANALYSIS_STORAGE);
    assert_int_equal(get_result(job, module, ANALYSIS_STORAGE), storage);
    assert_int_equal(get_result(job, module, ANALYSIS_CALL_GRAPH), graph + 2);
}

static void new_value_invalidates_only_storage(void **state)
{
    struct job *job = *state;
    struct op *module = parse_module(job);
    uint32_t graph = get_result(job, module, ANALYSIS_CALL_GRAPH);
    uint32_t storage = get_result(job, module, ANALYSIS_STORAGE);
    struct op *other_module = parse_module(job);
    analysis_cache_invalidate(job, ANALYSIS_CALL_GRAPH | ANALYSIS_STORAGE);
    assert_int_equal(get_result(job, module, ANALYSIS_CALL_GRAPH), graph);
    assert_int_not_equal(get_result(job, module, ANALYSIS_STORAGE), storage);
    assert_int_not_equal(get_result(job, other_module, ANALYSIS_CALL_GRAPH), graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        JOB_TEST(result_outlives_the_scratch_arena_until_invalidated),
        JOB_TEST(new_value_invalidates_only_storage),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
