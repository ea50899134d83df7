#include "core/support/name_matcher.h"
#include "tests/unit/job_fixture.h"

static void map_agrees_with_an_array(void **state)
{
    constexpr int KEYS = 300;
    struct job *job = *state;
    struct map map = {0};
    const void *expected[KEYS] = {0};
    uint64_t seed = 0;
    for (int step = 0; step < 20000; step++) {
        uint32_t key = get_random_index(&seed, KEYS);
        expected[key] = get_random_index(&seed, 2) ? &expected[step % KEYS] : nullptr;
        if (expected[key])
            map_put(&job->scratch, &map, key, expected[key]);
        else
            map_remove(&map, key);
        key = get_random_index(&seed, KEYS);
        assert_ptr_equal(map_get(&map, key), expected[key]);
    }
}

static void one_arena_uses_what_another_released(void **state)
{
    struct job *job = *state;
    struct job_mark mark = job_get_mark(job);
    arena_allocate(&job->scratch, 1 << 20);
    arena_allocate(&job->lists, 1 << 20);
    job_release(job, mark);
    size_t used = job->budget.used;
    assert_int_equal(((char *)arena_allocate(&job->arena, 1 << 20))[0], 0);
    assert_int_equal(job->budget.used, used);
    budget_trim(&job->budget);
    assert_in_range(job->budget.used, 1 << 20, used - (1 << 20));
}

static void released_memory_is_used_again(void **state)
{
    struct job *job = *state;
    size_t used = 0;
    for (int round = 0; round < 10; round++) {
        struct arena_mark mark = arena_get_mark(&job->scratch);
        for (int i = 0; i < 100; i++) {
            char *bytes = arena_allocate(&job->scratch, 10000);
            assert_int_equal(bytes[9999], 0);
            memset(bytes, 1, 10000);
        }
        arena_release(&job->scratch, mark);
        if (round)
            assert_int_equal(job->budget.used, used);
        used = job->budget.used;
    }
}

static void large_table_replaces_free_chunks(void **state)
{
    struct job *job = *state;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    for (int i = 0; i < 400; i++)
        arena_allocate(&job->scratch, 100000);
    arena_release(&job->scratch, mark);
    size_t used = job->budget.used;
    arena_allocate(&job->scratch, 10 << 20);
    assert_in_range(job->budget.used, used - (4 << 20), used);
}

static void small_allocation_leaves_large_free_chunk(void **state)
{
    struct job *job = *state;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    arena_allocate(&job->scratch, 1 << 20);
    void *table = arena_allocate(&job->scratch, 10 << 20);
    arena_allocate(&job->scratch, 5 << 20);
    arena_release(&job->scratch, mark);
    arena_allocate(&job->lists, 100000);
    arena_allocate(&job->analyses, 4 << 20);
    assert_ptr_equal(arena_allocate(&job->scratch, 10 << 20), table);
}

static bool allocate_forever(struct job *job, void *)
{
    for (;;)
        arena_allocate(&job->arena, 1000);
    return true;
}

static void exhausted_budget_unwinds(void **state)
{
    struct job *job = *state;
    job->budget.limit = 1 << 20;
    assert_int_equal(job_run(job, allocate_forever, nullptr), JOB_OUT_OF_MEMORY);
    assert_in_range(job->budget.peak, 1, job->budget.limit);
}

static bool poll_forever(struct job *job, void *)
{
    for (;;)
        job_poll(job);
    return true;
}

static void cancelling_and_deadlines_unwind(void **state)
{
    struct job *job = *state;
    job->limits.deadline = 1;
    assert_int_equal(job_run(job, poll_forever, nullptr), JOB_TIMED_OUT);
    atomic_bool cancelled = true;
    job->limits.cancelled = &cancelled;
    assert_int_equal(job_run(job, poll_forever, nullptr), JOB_CANCELLED);
}

static void numbers_print_in_full(void **state)
{
    struct buffer *out = &((struct job *)*state)->output;
    buffer_append_int(out, INT64_MIN);
    buffer_append_char(out, ' ');
    buffer_append_unsigned(out, UINT64_MAX);
    buffer_printf(out, " %s", "end");
    assert_true(str_equal_text(buffer_as_str(out), "-9223372036854775808 18446744073709551615 end"));
}

static void closest_name_is_matched(void **)
{
    struct name_matcher nearest = {.query = str_from_text("pipline")};
    name_matcher_add_candidate(&nearest, "module");
    assert_false(name_matcher_has_match(&nearest));
    name_matcher_add_candidate(&nearest, "pipeline");
    name_matcher_add_candidate(&nearest, "filename");
    assert_string_equal(nearest.best, "pipeline");
    assert_true(name_matcher_has_match(&nearest));
}

static void vec_macros_evaluate_arguments_once(void **state)
{
    struct arena *arena = &((struct job *)*state)->scratch;
    index_vec vecs[2] = {}, table = {};
    uint32_t evaluation_count = 0, next_id = 100;
    VEC_RESERVE(arena, &vecs[evaluation_count++ / 100], next_id++);
    VEC_PUSH(arena, &vecs[evaluation_count++ / 100], next_id++);
    assert_int_equal(VEC_LAST(&vecs[evaluation_count++ / 100]), 101);
    VEC_PUSH(arena, &vecs[1], VEC_POP(&vecs[evaluation_count++ / 100]));
    assert_int_equal(evaluation_count, 4);
    assert_int_equal(vecs[0].count, 0);
    assert_int_equal(VEC_LAST(&vecs[1]), 101);

    TABLE_AT(arena, &table, next_id++) = 7;
    assert_int_equal(next_id, 103);
    assert_int_equal(TABLE_AT(arena, &table, 102), 7);
    assert_int_equal(TABLE_AT(arena, &table, TABLE_AT(arena, &table, 102)), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        JOB_TEST(vec_macros_evaluate_arguments_once),
        JOB_TEST(map_agrees_with_an_array),
        JOB_TEST(released_memory_is_used_again),
        JOB_TEST(large_table_replaces_free_chunks),
        JOB_TEST(small_allocation_leaves_large_free_chunk),
        JOB_TEST(one_arena_uses_what_another_released),
        JOB_TEST(exhausted_budget_unwinds),
        JOB_TEST(cancelling_and_deadlines_unwind),
        JOB_TEST(numbers_print_in_full),
        cmocka_unit_test(closest_name_is_matched),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
