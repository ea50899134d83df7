/* The interval trees and strongly connected components, compared with brute-force results. */
#include "core/analysis/inplace/interval_tree.h"
#include "core/support/map.h"
#include "core/support/scc.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

constexpr uint32_t INTERVAL_COUNT = 600;
constexpr uint32_t SET_COUNT = 7;
constexpr uint32_t POINT_COUNT = 200;
constexpr uint32_t NODE_COUNT = 24;
constexpr uint32_t GRAPH_COUNT = 200;

static uint32_t get_random(uint64_t *state, uint32_t bound)
{
    *state = hash_word(*state, 1);
    return *state % bound;
}

static bool count_interval(const struct interval *, void *count)
{
    ++*(uint32_t *)count;
    return false;
}

static void merged_sets_find_every_overlap(void **)
{
    struct budget budget = {0};
    struct arena arena;
    arena_init(&arena, &budget);
    struct interval_allocator source = {.arena = &arena};
    struct interval intervals[INTERVAL_COUNT];
    struct interval_tree sets[SET_COUNT] = {0};
    uint64_t state = 1;
    for (uint32_t i = 0; i < INTERVAL_COUNT; i++) {
        uint32_t first = get_random(&state, POINT_COUNT);
        intervals[i] = (struct interval){.first = first, .last = first + get_random(&state, i % 2 ? 2 : 40)};
        interval_tree_insert(&source, &sets[get_random(&state, SET_COUNT)], intervals[i]);
    }
    for (uint32_t i = 1; i < SET_COUNT; i++)
        interval_tree_merge(&sets[0], sets[i]);
    assert_int_equal(sets[0].count, INTERVAL_COUNT);
    for (uint32_t first = 0; first < POINT_COUNT; first++) {
        uint32_t last = first + get_random(&state, 5), expected = 0, found = 0;
        for (uint32_t i = 0; i < INTERVAL_COUNT; i++)
            expected += intervals[i].first <= last && intervals[i].last >= first;
        assert_null(interval_tree_find(sets[0], first, last, count_interval, &found));
        assert_int_equal(found, expected);
    }
    arena_destroy(&arena);
}

static void check_components(struct arena *arena, uint64_t *state)
{
    uint32_t first_edge[NODE_COUNT + 1] = {0}, targets[2 * NODE_COUNT], count = 0;
    bool reaches[NODE_COUNT][NODE_COUNT] = {0};
    for (uint32_t node = 0; node < NODE_COUNT; node++) {
        for (uint32_t edges = get_random(state, 3); edges > 0; edges--, count++) {
            targets[count] = get_random(state, NODE_COUNT);
            reaches[node][targets[count]] = true;
        }
        first_edge[node + 1] = count;
    }
    for (uint32_t via = 0; via < NODE_COUNT; via++)
        for (uint32_t a = 0; a < NODE_COUNT; a++)
            for (uint32_t b = 0; b < NODE_COUNT; b++)
                reaches[a][b] |= reaches[a][via] && reaches[via][b];

    struct scc_decomposition found = scc_compute(arena, &(struct digraph){NODE_COUNT, first_edge, targets});
    for (uint32_t a = 0; a < NODE_COUNT; a++) {
        assert_int_equal(found.is_cyclic[found.component_by_node[a]], reaches[a][a]);
        for (uint32_t b = 0; b < NODE_COUNT; b++) {
            assert_int_equal(found.component_by_node[a] == found.component_by_node[b],
                             a == b || (reaches[a][b] && reaches[b][a]));
            assert_true(!reaches[a][b] || found.component_by_node[b] <= found.component_by_node[a]);
        }
    }
}

static void components_are_the_nodes_that_reach_each_other(void **)
{
    struct budget budget = {0};
    struct arena arena;
    arena_init(&arena, &budget);
    uint64_t state = 1;
    for (uint32_t i = 0; i < GRAPH_COUNT; i++)
        check_components(&arena, &state);
    arena_destroy(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(merged_sets_find_every_overlap),
        cmocka_unit_test(components_are_the_nodes_that_reach_each_other),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
