/* Tarjan's algorithm, with an explicit stack instead of recursion. */
#include "core/support/scc.h"

constexpr uint32_t UNASSIGNED = UINT32_MAX;

struct tarjan_state {
    const struct digraph *graph;
    struct scc_decomposition result;
    uint32_t *preorder_number, *low_link, *next_edge; /* by node; numbers start at 1 */
    uint32_t *path, *pending; /* `pending`: finished, but not yet assigned to a component */
    uint32_t path_length, pending_count, visited_count, assigned_count;
};

static void enter_node(struct tarjan_state *search, uint32_t node)
{
    search->preorder_number[node] = search->low_link[node] = ++search->visited_count;
    search->next_edge[node] = search->graph->first_edge[node];
    search->path[search->path_length++] = node;
}

static void close_component(struct tarjan_state *search, uint32_t root)
{
    struct scc_decomposition *result = &search->result;
    uint32_t first = search->pending_count;
    while (first > 0 && search->preorder_number[search->pending[first - 1]] >= search->preorder_number[root])
        first--;
    for (uint32_t i = first; i < search->pending_count; i++) {
        result->component_by_node[search->pending[i]] = result->count;
        result->nodes[search->assigned_count++] = search->pending[i];
    }
    search->pending_count = first;
    result->first_node[++result->count] = search->assigned_count;
}

static void advance_search(struct tarjan_state *search)
{
    uint32_t node = search->path[search->path_length - 1];
    if (search->next_edge[node] == search->graph->first_edge[node + 1]) {
        search->path_length--;
        search->pending[search->pending_count++] = node;
        if (search->low_link[node] == search->preorder_number[node])
            close_component(search, node);
        return;
    }
    uint32_t target = search->graph->targets[search->next_edge[node]];
    if (!search->preorder_number[target]) {
        enter_node(search, target);
        return;
    }
    if (search->result.component_by_node[target] == UNASSIGNED &&
        search->low_link[target] < search->low_link[node])
        search->low_link[node] = search->low_link[target];
    search->next_edge[node]++;
}

struct scc_decomposition scc_compute(struct arena *arena, const struct digraph *graph)
{
    uint32_t count = graph->node_count;
    struct tarjan_state search = {
        .graph = graph,
        .result = {.component_by_node = ARENA_ARRAY(arena, uint32_t, count),
                   .nodes = ARENA_ARRAY(arena, uint32_t, count),
                   .first_node = ARENA_ARRAY(arena, uint32_t, (size_t)count + 1),
                   .is_cyclic = ARENA_ARRAY(arena, bool, count)},
    };
    struct arena_mark mark = arena_get_mark(arena);
    search.preorder_number = ARENA_ARRAY(arena, uint32_t, count);
    search.low_link = ARENA_ARRAY(arena, uint32_t, count);
    search.next_edge = ARENA_ARRAY(arena, uint32_t, count);
    search.path = ARENA_ARRAY(arena, uint32_t, count);
    search.pending = ARENA_ARRAY(arena, uint32_t, count);
    uint32_t *component_by_node = search.result.component_by_node;
    for (uint32_t node = 0; node < count; node++)
        component_by_node[node] = UNASSIGNED;
    for (uint32_t node = 0; node < count; node++) {
        if (!search.preorder_number[node])
            enter_node(&search, node);
        while (search.path_length)
            advance_search(&search);
    }
    for (uint32_t node = 0; node < count; node++)
        for (uint32_t edge = graph->first_edge[node]; edge < graph->first_edge[node + 1]; edge++)
            if (component_by_node[graph->targets[edge]] == component_by_node[node])
                search.result.is_cyclic[component_by_node[node]] = true;
    assert(search.assigned_count == count && !search.pending_count);
    arena_release(arena, mark);
    return search.result;
}
