/* The exact search of bufd-schedule: a depth-first search over the sets of nodes that have run, in a window
 * of the order. The live bytes depend only on that set, so a set from which the limit cannot be met is never
 * visited again. */
#include "core/passes/tensor/schedule.h"

/* A set of a window's nodes has one bit for each position. */
__extension__ typedef unsigned __int128 node_set;
static_assert(SEARCH_WINDOW_SIZE == 8 * sizeof(node_set));

struct saved_version {
    uint32_t version;
    struct version_state state;
};

struct window_search {
    const struct precedence_graph *graph;
    struct arena *arena;
    struct memory_simulation simulation; /* at the start of the window */
    uint32_t *positions;                 /* by node */
    uint64_t remaining_step_count;

    const uint32_t *nodes;
    uint32_t count;
    node_set ancestors[SEARCH_WINDOW_SIZE]; /* of each node, within the window */
    node_set deferred;
    int64_t limit_bytes; /* that every step must stay below */
    struct map failed_sets;
    VEC(struct saved_version) undo_log;
    uint32_t path[SEARCH_WINDOW_SIZE];
    int64_t path_peak_bytes;
};

static node_set get_bit(uint32_t ordinal)
{
    return (node_set)1 << ordinal;
}

static uint32_t get_first_position(node_set set)
{
    return (uint32_t)__builtin_ctzg(set);
}

static void save_version(struct window_search *search, uint32_t version)
{
    VEC_PUSH(search->arena, &search->undo_log,
             (struct saved_version){version, search->simulation.versions[version]});
}

/* Appends the nodes of `step` to the path, which has `length` nodes. */
static void run_step(struct window_search *search, node_set step, uint32_t length)
{
    const struct memory_graph *memory = search->graph->memory;
    for (; step; step &= step - 1) {
        uint32_t index = search->path[length++] = search->nodes[get_first_position(step)];
        const struct memory_node *node = &memory->nodes.items[index];
        for (uint32_t i = 0; i < node->uses.count; i++)
            save_version(search, memory->uses.items[node->uses.first + i].version);
        for (uint32_t i = 0; i < node->results.count; i++)
            save_version(search, memory->results.items[node->results.first + i]);
        simulation_execute_node(&search->simulation, index);
        uint64_t step_count = 1 + node->uses.count / 4;
        search->remaining_step_count -=
            step_count < search->remaining_step_count ? step_count : search->remaining_step_count;
        job_poll(memory->job);
    }
}

/* Returns whether the nodes outside `done` can run below the limit, and if so leaves them in the path. */
static bool complete_path(struct window_search *search, node_set done)
{
    uint32_t length = (uint32_t)__builtin_popcountg(done);
    if (length == search->count) {
        search->path_peak_bytes = search->simulation.cost.peak_bytes;
        return true;
    }
    uint64_t key = hash_word(hash_word(0, (uint64_t)done), (uint64_t)(done >> 64));
    if (map_get(&search->failed_sets, key))
        return false;
    struct memory_simulation before = search->simulation;
    uint32_t log_count = search->undo_log.count;
    node_set remaining = ~done & (~(node_set)0 >> (SEARCH_WINDOW_SIZE - search->count));
    node_set candidates = remaining & ~search->deferred ? remaining & ~search->deferred : remaining;
    for (; candidates && search->remaining_step_count; candidates &= candidates - 1) {
        uint32_t ordinal = get_first_position(candidates);
        node_set missing = search->ancestors[ordinal] & ~done, step = missing | get_bit(ordinal);
        if (missing & ~search->deferred)
            continue;
        run_step(search, step, length);
        bool is_feasible = search->simulation.cost.peak_bytes < search->limit_bytes;
        /* A step that does not raise the live bytes is at least as good now as later. */
        bool is_dominant = is_feasible && search->simulation.live_bytes <= before.live_bytes;
        bool is_complete = is_feasible && complete_path(search, done | step);
        while (search->undo_log.count > log_count) {
            struct saved_version saved = VEC_POP(&search->undo_log);
            search->simulation.versions[saved.version] = saved.state;
        }
        search->simulation = before;
        if (is_complete)
            return true;
        if (is_dominant)
            break;
    }
    map_put(search->arena, &search->failed_sets, key, search);
    return false;
}

/* Whether the node is deferred and needs no buffer beyond those that outlive it. Only then is running it just
 * before a successor optimal. */
static bool runs_on_demand(const struct precedence_graph *graph, uint32_t index)
{
    const struct memory_graph *memory = graph->memory;
    const struct memory_node *node = &memory->nodes.items[index];
    if (!graph->is_deferred[index] || node->inner.peak_bytes)
        return false;
    for (uint32_t i = node->uses.first; i < node->uses.first + node->uses.count; i++) {
        struct version_use use = memory->uses.items[i];
        if (memory->versions.items[use.version].kind == VERSION_LOCAL && use.kind == USE_READ &&
            use.reusing_version == NO_INDEX)
            return false;
    }
    return true;
}

/* Reorders the nodes of `window` for their least peak. Returns false unless that is below
 * `peak_bytes`. */
static bool improve_window(struct window_search *search, uint32_t *order, struct range window,
                           int64_t peak_bytes)
{
    search->nodes = order + window.first;
    search->count = window.count;
    search->deferred = 0;
    search->failed_sets = (struct map){};
    search->simulation.cost = (struct memory_cost){};
    for (uint32_t i = 0; i < window.count; i++) {
        search->ancestors[i] = 0;
        FOR_EACH_NEIGHBOUR (predecessor, search->graph->predecessors, search->nodes[i]) {
            uint32_t ordinal = search->positions[*predecessor];
            if (ordinal >= window.first)
                search->ancestors[i] |=
                    search->ancestors[ordinal - window.first] | get_bit(ordinal - window.first);
        }
        search->deferred |= runs_on_demand(search->graph, search->nodes[i]) ? get_bit(i) : 0;
    }
    uint32_t best[SEARCH_WINDOW_SIZE];
    for (search->limit_bytes = peak_bytes; complete_path(search, 0);
         search->limit_bytes = search->path_peak_bytes)
        memcpy(best, search->path, window.count * sizeof *best);
    if (search->limit_bytes == peak_bytes)
        return false;
    for (uint32_t i = 0; i < window.count; i++) {
        order[window.first + i] = best[i];
        search->positions[best[i]] = window.first + i;
    }
    return true;
}

/* Improves a window around each position that reaches the peak. Returns false if one of them stays. */
static bool lower_peak(struct window_search *search, uint32_t *order, int64_t *live_bytes)
{
    const struct memory_graph *memory = search->graph->memory;
    uint32_t count = search->graph->node_count, ordinal = 0;
    int64_t peak_bytes = memory_graph_measure(memory, order, live_bytes).peak_bytes;
    search->simulation = simulation_start(memory);
    for (uint32_t peak = 0, end = 0; peak < count; peak++) {
        if (peak < end || live_bytes[peak] < peak_bytes)
            continue;
        uint32_t first =
            peak < SEARCH_WINDOW_SIZE / 2 || count <= SEARCH_WINDOW_SIZE ? 0 : peak - SEARCH_WINDOW_SIZE / 2;
        end = count - first < SEARCH_WINDOW_SIZE ? count : first + SEARCH_WINDOW_SIZE;
        for (; ordinal < first; ordinal++)
            simulation_execute_node(&search->simulation, order[ordinal]);
        if (!improve_window(search, order, (struct range){first, end - first}, peak_bytes))
            return false;
    }
    return true;
}

void schedule_search_windows(const struct precedence_graph *graph, uint32_t *order, uint64_t step_limit)
{
    struct arena *arena = &graph->memory->job->scratch;
    struct window_search search = {.graph = graph,
                                   .arena = arena,
                                   .positions = ARENA_ARRAY(arena, uint32_t, graph->node_count),
                                   .remaining_step_count = step_limit};
    int64_t *live_bytes = ARENA_ARRAY(arena, int64_t, graph->node_count);
    for (uint32_t i = 0; i < graph->node_count; i++)
        search.positions[order[i]] = i;
    while (lower_peak(&search, order, live_bytes) && graph->node_count > SEARCH_WINDOW_SIZE &&
           search.remaining_step_count > graph->node_count)
        search.remaining_step_count -= graph->node_count;
}
