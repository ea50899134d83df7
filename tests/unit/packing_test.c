#include "core/passes/memory/packing.h"
#include "tests/unit/job_fixture.h"

static void freed_offset_is_reused(void **state)
{
    struct packed_item items[] = {
        {.size = 64, .start = 0, .end = 2},
        {.size = 128, .start = 1, .end = 4},
        {.size = 64, .start = 2, .end = 4},
    };
    assert_int_equal(pack_items(*state, items, COUNT_OF(items), PACKING_SHORT_SEARCH), 192);
    assert_int_equal(items[0].offset, items[2].offset);
}

static void live_items_never_overlap(void **state)
{
    constexpr int ITEMS = 600;
    static struct packed_item items[ITEMS];
    uint64_t seed = 0;
    for (uint32_t longest = 2; longest < 2000; longest *= 3) {
        for (uint32_t i = 0; i < ITEMS; i++)
            items[i] = (struct packed_item){.size = 1 + get_random_index(&seed, 1000),
                                            .start = i,
                                            .end = i + 1 + get_random_index(&seed, longest)};
        packing_limit_live_count(items, ITEMS);
        uint64_t total = pack_items(*state, items, ITEMS, PACKING_SHORT_SEARCH);
        for (const struct packed_item *a = items; a < items + ITEMS; a++) {
            assert_true(a->is_excluded ? longest > 128 : a->offset + a->size <= total);
            for (const struct packed_item *b = a + 1;
                 !a->is_excluded && b < items + ITEMS && b->start < a->end; b++)
                assert_true(b->is_excluded || a->offset + a->size <= b->offset ||
                            b->offset + b->size <= a->offset);
        }
    }
}

static bool overlap_in_time(const struct packed_item *a, const struct packed_item *b)
{
    return a->start < b->end && b->start < a->end;
}

/* The least total over all orders in which the items can be stacked. */
static uint64_t find_least_total(struct packed_item *items, uint32_t count, uint32_t placed_mask)
{
    uint64_t least = placed_mask == (1U << count) - 1 ? 0 : UINT64_MAX;
    for (uint32_t i = 0; i < count; i++) {
        if (placed_mask >> i & 1)
            continue;
        items[i].offset = 0;
        for (uint32_t j = 0; j < count; j++)
            if (placed_mask >> j & 1 && overlap_in_time(&items[i], &items[j]) &&
                items[j].offset + items[j].size > items[i].offset)
                items[i].offset = items[j].offset + items[j].size;
        uint64_t top = items[i].offset + items[i].size;
        uint64_t rest = top < least ? find_least_total(items, count, placed_mask | 1U << i) : top;
        uint64_t total = rest > top ? rest : top;
        least = total < least ? total : least;
    }
    return least;
}

static void exhaustive_search_equals_brute_force(void **state)
{
    uint64_t seed = 1;
    for (uint32_t trial = 0; trial < 1000; trial++) {
        struct packed_item items[7];
        for (uint32_t i = 0, start = 0; i < COUNT_OF(items); i++, start += get_random_index(&seed, 2))
            items[i] = (struct packed_item){.size = 1 + get_random_index(&seed, 6),
                                            .start = start,
                                            .end = start + 1 + get_random_index(&seed, 3)};
        uint64_t expected = find_least_total(items, COUNT_OF(items), 0);
        assert_int_equal(pack_items(*state, items, COUNT_OF(items), PACKING_EXHAUSTIVE), expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {JOB_TEST(freed_offset_is_reused), JOB_TEST(live_items_never_overlap),
                                       JOB_TEST(exhaustive_search_equals_brute_force)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
