/* The heuristics of bufd-schedule. They differ in the node that they demand next. A demanded node runs after
 * its remaining predecessors, and a deferred node runs only on demand. */
#include "core/passes/tensor/schedule.h"

#include <stdlib.h>

struct node_state {
    uint32_t pending_count;    /* its predecessors that have not run, except deferred ones that are ready */
    uint32_t next_predecessor; /* how many of them the depth-first walk has passed */
    bool has_run;
};

struct ready_node {
    int64_t growth_bytes;
    uint32_t node;
};

struct scheduler {
    const struct precedence_graph *graph;
    struct arena *arena;
    struct adjacency predecessors; /* in the order in which they are demanded */
    struct memory_simulation simulation;
    struct node_state *nodes;
    uint32_t *user_sums; /* by version: the sum of the nodes that have yet to use it */
    uint32_t *order, count;
    index_vec stack, released;
    index_vec eager;          /* a stack of the ready nodes that do not raise the live bytes */
    uint32_t old_eager_count; /* its size after the last pop */
    bool keeps_heap;
    VEC(struct ready_node) heap; /* of the other ready nodes; an entry may be outdated */
};

static bool is_lower(struct ready_node a, struct ready_node b)
{
    return a.growth_bytes != b.growth_bytes ? a.growth_bytes < b.growth_bytes : a.node < b.node;
}

static void push_heap(struct scheduler *scheduler, struct ready_node entry)
{
    VEC_PUSH(scheduler->arena, &scheduler->heap, entry);
    struct ready_node *items = scheduler->heap.items;
    uint32_t index = scheduler->heap.count - 1;
    for (; index && is_lower(entry, items[(index - 1) / 2]); index = (index - 1) / 2)
        items[index] = items[(index - 1) / 2];
    items[index] = entry;
}

static uint32_t pop_heap(struct scheduler *scheduler)
{
    struct ready_node *items = scheduler->heap.items, lowest = items[0], last = VEC_POP(&scheduler->heap);
    uint32_t index = 0;
    for (uint32_t child = 1; child < scheduler->heap.count; index = child, child = 2 * child + 1) {
        child += child + 1 < scheduler->heap.count && is_lower(items[child + 1], items[child]);
        if (!is_lower(items[child], last))
            break;
        items[index] = items[child];
    }
    items[index] = last;
    return lowest.node;
}

/* Returns a node that became ready last. Of several, it returns the one that was pushed first, so that ties
 * keep their source order. */
static uint32_t pop_eager_node(struct scheduler *scheduler)
{
    uint32_t *items = scheduler->eager.items;
    for (uint32_t low = scheduler->old_eager_count, high = scheduler->eager.count - 1; low < high;
         low++, high--) {
        uint32_t node = items[low];
        items[low] = items[high];
        items[high] = node;
    }
    scheduler->old_eager_count = scheduler->eager.count - 1;
    return VEC_POP(&scheduler->eager);
}

/* The change in live bytes if `index` and its deferred predecessors ran now. */
static int64_t estimate_growth(const struct scheduler *scheduler, uint32_t index)
{
    const struct memory_graph *memory = scheduler->graph->memory;
    const struct memory_node *node = &memory->nodes.items[index];
    const struct version_state *states = scheduler->simulation.versions;
    int64_t bytes = 0;
    for (uint32_t i = node->results.first; i < node->results.first + node->results.count; i++) {
        const struct tensor_version *result = &memory->versions.items[memory->results.items[i]];
        bool is_external = memory->versions.items[result->origin].kind == VERSION_WRITABLE &&
                           states[result->destination].remaining_use_count == 1 &&
                           !states[result->destination].held_bytes;
        bytes += is_external || !result->use_count ? 0 : result->bytes;
    }
    for (uint32_t i = node->uses.first; i < node->uses.first + node->uses.count; i++) {
        uint32_t version = memory->uses.items[i].version;
        const struct tensor_version *input = &memory->versions.items[version];
        if (states[version].remaining_use_count == 1)
            bytes -= states[version].held_bytes;
        else if (!states[version].held_bytes && memory->versions.items[input->origin].kind == VERSION_LOCAL)
            bytes += input->bytes;
    }
    return bytes;
}

/* Queues `node` if it is ready. It is called again whenever the node becomes the last user of a version. */
static void consider_node(struct scheduler *scheduler, uint32_t node)
{
    constexpr uint32_t MAX_USE_COUNT = 64;
    const struct precedence_graph *graph = scheduler->graph;
    if (scheduler->nodes[node].pending_count || graph->is_deferred[node])
        return;
    bool is_wide = graph->memory->nodes.items[node].uses.count > MAX_USE_COUNT;
    int64_t growth_bytes = is_wide ? INT64_MAX : estimate_growth(scheduler, node);
    if (growth_bytes <= 0)
        VEC_PUSH(scheduler->arena, &scheduler->eager, node);
    else if (scheduler->keeps_heap)
        push_heap(scheduler, (struct ready_node){growth_bytes, node});
}

/* `node` has run, or is deferred and ready: its successors no longer wait for it. */
static void release_successors(struct scheduler *scheduler, uint32_t node)
{
    for (;; node = VEC_POP(&scheduler->released)) {
        FOR_EACH_NEIGHBOUR (successor, scheduler->graph->successors, node) {
            if (--scheduler->nodes[*successor].pending_count)
                continue;
            if (scheduler->graph->is_deferred[*successor])
                VEC_PUSH(scheduler->arena, &scheduler->released, *successor);
            else
                consider_node(scheduler, *successor);
        }
        if (!scheduler->released.count)
            return;
    }
}

static void run_node(struct scheduler *scheduler, uint32_t node)
{
    const struct memory_graph *memory = scheduler->graph->memory;
    job_poll(memory->job);
    scheduler->nodes[node].has_run = true;
    scheduler->order[scheduler->count++] = node;
    struct range uses = memory->nodes.items[node].uses;
    simulation_execute_node(&scheduler->simulation, node);
    for (uint32_t i = uses.first; i < uses.first + uses.count; i++) {
        uint32_t version = memory->uses.items[i].version;
        scheduler->user_sums[version] -= node;
        if (scheduler->simulation.versions[version].remaining_use_count == 1)
            consider_node(scheduler, scheduler->user_sums[version]);
    }
    if (!scheduler->graph->is_deferred[node])
        release_successors(scheduler, node);
}

/* Runs the node on top of the stack, or pushes one of its remaining predecessors. */
static void advance_demand(struct scheduler *scheduler)
{
    uint32_t node = VEC_LAST(&scheduler->stack);
    struct node_state *state = &scheduler->nodes[node];
    uint32_t first = scheduler->predecessors.starts[node], end = scheduler->predecessors.starts[node + 1];
    /* The deferred predecessors come last, unless they wait for another node themselves. */
    while (!state->has_run && state->next_predecessor < 2 * (end - first)) {
        bool is_first_round = state->next_predecessor < end - first;
        if (is_first_round && !state->pending_count) {
            state->next_predecessor = end - first;
            continue;
        }
        uint32_t offset = state->next_predecessor++ - (is_first_round ? 0 : end - first);
        uint32_t predecessor = scheduler->predecessors.nodes[first + offset];
        const struct node_state *other = &scheduler->nodes[predecessor];
        bool is_postponed =
            is_first_round && scheduler->graph->is_deferred[predecessor] && !other->pending_count;
        if (!other->has_run && !is_postponed) {
            VEC_PUSH(scheduler->arena, &scheduler->stack, predecessor);
            return;
        }
    }
    scheduler->stack.count--;
    if (!state->has_run)
        run_node(scheduler, node);
}

/* Runs a ready node, without any other between it and its deferred predecessors. */
static void run_ready_node(struct scheduler *scheduler, uint32_t node)
{
    uint32_t depth = scheduler->stack.count;
    VEC_PUSH(scheduler->arena, &scheduler->stack, node);
    while (scheduler->stack.count > depth)
        advance_demand(scheduler);
}

static int compare_keys(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* The predecessors of each node, by decreasing length of the longest path that ends in them. */
static struct adjacency sort_predecessors_by_depth(struct arena *arena, const struct precedence_graph *graph)
{
    struct adjacency sorted = {graph->predecessors.starts,
                               ARENA_ARRAY(arena, uint32_t, graph->predecessors.starts[graph->node_count])};
    uint32_t *depths = ARENA_ARRAY(arena, uint32_t, graph->node_count);
    VEC(uint64_t) keys = {};
    for (uint32_t i = 0; i < graph->node_count; i++) {
        uint32_t node = graph->base_order[i];
        bool is_sorted = true;
        keys.count = 0;
        FOR_EACH_NEIGHBOUR (predecessor, graph->predecessors, node) {
            uint64_t key = map_make_key(~depths[*predecessor], *predecessor);
            is_sorted &= !keys.count || VEC_LAST(&keys) <= key;
            VEC_PUSH(arena, &keys, key);
            depths[node] = depths[*predecessor] > depths[node] ? depths[*predecessor] : depths[node];
        }
        depths[node] += !graph->is_deferred[node];
        if (!is_sorted)
            qsort(keys.items, keys.count, sizeof *keys.items, compare_keys);
        for (uint32_t k = 0; k < keys.count; k++)
            sorted.nodes[sorted.starts[node] + k] = (uint32_t)keys.items[k];
    }
    return sorted;
}

static void initialize_nodes(struct scheduler *scheduler)
{
    const struct precedence_graph *graph = scheduler->graph;
    const uint32_t *starts = graph->predecessors.starts;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        struct range uses = graph->memory->nodes.items[node].uses;
        for (uint32_t i = uses.first; i < uses.first + uses.count; i++)
            scheduler->user_sums[graph->memory->uses.items[i].version] += node;
        scheduler->nodes[node].pending_count = starts[node + 1] - starts[node];
    }
    for (uint32_t node = 0; node < graph->node_count; node++) {
        if (starts[node + 1] != starts[node])
            continue;
        if (graph->is_deferred[node])
            release_successors(scheduler, node);
        else
            consider_node(scheduler, node);
    }
}

struct memory_cost schedule_run_heuristic(const struct precedence_graph *graph,
                                          enum schedule_heuristic heuristic, int64_t peak_limit,
                                          uint32_t *order)
{
    struct arena *arena = &graph->memory->job->scratch;
    struct arena_mark mark = arena_get_mark(arena);
    struct scheduler scheduler = {
        .graph = graph,
        .arena = arena,
        .predecessors = heuristic == SCHEDULE_DEPTH_FIRST ? sort_predecessors_by_depth(arena, graph)
                                                          : graph->predecessors,
        .simulation = simulation_start(graph->memory),
        .nodes = ARENA_ARRAY(arena, struct node_state, graph->node_count),
        .user_sums = ARENA_ARRAY(arena, uint32_t, graph->memory->versions.count),
        .keeps_heap = heuristic == SCHEDULE_LIST,
    };
    scheduler.order = order;
    initialize_nodes(&scheduler);
    if (heuristic == SCHEDULE_DEPTH_FIRST || heuristic == SCHEDULE_POST_ORDER)
        VEC_PUSH(arena, &scheduler.stack, graph->node_count - 1);
    uint32_t next_source = 0;
    while (scheduler.count < graph->node_count && scheduler.simulation.cost.peak_bytes <= peak_limit) {
        if (scheduler.eager.count)
            run_ready_node(&scheduler, pop_eager_node(&scheduler));
        else if (scheduler.heap.count)
            run_ready_node(&scheduler, pop_heap(&scheduler));
        else if (scheduler.stack.count && !scheduler.nodes[VEC_LAST(&scheduler.stack)].pending_count)
            run_ready_node(&scheduler, VEC_POP(&scheduler.stack));
        else if (scheduler.stack.count)
            advance_demand(&scheduler);
        else if (!graph->is_deferred[next_source++])
            VEC_PUSH(arena, &scheduler.stack, next_source - 1);
    }
    arena_release(arena, mark);
    return scheduler.simulation.cost;
}
