#include "core/passes/memory/packing_search.h"

#include "core/passes/memory/packing_solver.h"

/* A step takes about 2 ns. */
constexpr int64_t SHORT_SEARCH_STEPS_PER_ITEM = 2000;
constexpr int64_t LARGE_GAP_STEPS_PER_ITEM = 30'000;
constexpr int64_t MAX_SHORT_SEARCH_STEPS = 20'000'000;
constexpr int64_t FIRST_EXHAUSTIVE_STEPS = 2'000'000;
constexpr int64_t MAX_EXHAUSTIVE_STEPS = 250'000'000;

struct search {
    struct packed_item *const *items;
    uint32_t count;
    struct packing_solver *solver;
    uint64_t lower_bound, total;
    uint64_t granule; /* divides every size, and therefore the least total */
    int64_t remaining_steps;
};

static uint64_t compute_total(const struct search *search)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < search->count; i++)
        if (search->items[i]->offset + search->items[i]->size > total)
            total = search->items[i]->offset + search->items[i]->size;
    return total;
}

static uint64_t compute_granule(const struct search *search)
{
    uint64_t divisor = 0;
    for (uint32_t i = 0; i < search->count; i++)
        for (uint64_t other = search->items[i]->size; other;) {
            uint64_t remainder = divisor % other;
            divisor = other;
            other = remainder;
        }
    return divisor;
}

/* Tries the capacity that exceeds the lower bound by `excess`. Returns whether it moved either bound. */
static bool try_capacity(struct search *search, uint64_t excess, int64_t max_steps)
{
    uint64_t capacity = search->lower_bound + excess / search->granule * search->granule;
    if (capacity >= search->total || search->remaining_steps <= 0)
        return false;
    int64_t steps = max_steps < search->remaining_steps ? max_steps : search->remaining_steps;
    search->remaining_steps -= steps;
    enum solver_result result = packing_solver_run(search->solver, capacity, &steps);
    search->remaining_steps += steps;
    if (result == SOLVER_FEASIBLE)
        search->total = compute_total(search);
    else if (result == SOLVER_INFEASIBLE)
        search->lower_bound = capacity + search->granule;
    return result != SOLVER_STEP_LIMIT;
}

static int64_t get_short_search_steps(const struct search *search, int64_t steps_per_item)
{
    int64_t steps = steps_per_item * search->count;
    return steps < MAX_SHORT_SEARCH_STEPS ? steps : MAX_SHORT_SEARCH_STEPS;
}

/* The effort follows the possible gain: much for a gap above a twelfth, and none for one below a hundredth.
 */
static void search_briefly(struct search *search)
{
    search->remaining_steps = get_short_search_steps(search, LARGE_GAP_STEPS_PER_ITEM);
    try_capacity(search, search->lower_bound / 12, search->remaining_steps);
    search->remaining_steps = get_short_search_steps(search, SHORT_SEARCH_STEPS_PER_ITEM);
    if (search->total - search->lower_bound > search->lower_bound / 100 &&
        !try_capacity(search, 0, search->remaining_steps / 2))
        try_capacity(search, (search->total - search->lower_bound) / 2, search->remaining_steps);
}

/* A tight capacity prunes more, so the lower bound can be easier to reach than a capacity just above it. */
static void search_exhaustively(struct search *search)
{
    search->remaining_steps = MAX_EXHAUSTIVE_STEPS;
    for (int64_t steps = FIRST_EXHAUSTIVE_STEPS;
         search->lower_bound < search->total && search->remaining_steps > 0; steps *= 2) {
        try_capacity(search, 0, 2 * steps);
        while (try_capacity(search, (search->total - search->lower_bound) * 3 / 4, steps)) {
        }
    }
}

uint64_t packing_improve(struct job *job, struct packed_item *const *items, uint32_t count,
                         enum packing_effort effort)
{
    struct search search = {.items = items, .count = count};
    search.total = compute_total(&search);
    search.granule = compute_granule(&search);
    if (!search.granule)
        return search.total;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    search.solver = packing_solver_create(job, items, count);
    search.lower_bound = packing_solver_get_max_load(search.solver);
    search_briefly(&search);
    if (effort == PACKING_EXHAUSTIVE)
        search_exhaustively(&search);
    arena_release(&job->scratch, mark);
    return search.total;
}
