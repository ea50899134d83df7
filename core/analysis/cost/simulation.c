#include "core/analysis/cost/memory_graph.h"
#include "core/analysis/statistics/live_bytes.h"

struct memory_simulation simulation_start(const struct memory_graph *graph)
{
    struct version_state *versions =
        ARENA_ARRAY(&graph->job->scratch, struct version_state, graph->versions.count);
    for (uint32_t i = 0; i < graph->versions.count; i++)
        versions[i].remaining_use_count = graph->versions.items[i].use_count;
    return (struct memory_simulation){.graph = graph, .versions = versions};
}

/* Returns the version whose buffer `result` takes, or NO_INDEX if it needs a new one. */
static uint32_t find_reused_version(const struct memory_simulation *simulation,
                                    const struct memory_node *node, uint32_t result)
{
    constexpr uint32_t MAX_INPUT_COUNT = 16;
    const struct memory_graph *graph = simulation->graph;
    const struct tensor_version *version = &graph->versions.items[result];
    if (version->destination != NO_INDEX && !simulation->versions[version->destination].remaining_use_count)
        return version->destination;
    for (uint32_t i = 0; i < node->uses.count && i < MAX_INPUT_COUNT; i++) {
        const struct version_use *use = &graph->uses.items[node->uses.first + i];
        const struct version_state *input = &simulation->versions[use->version];
        if (use->reusing_version == result && !input->remaining_use_count &&
            input->held_bytes == version->bytes)
            return use->version;
    }
    return NO_INDEX;
}

int64_t simulation_execute_node(struct memory_simulation *simulation, uint32_t node_index)
{
    const struct memory_graph *graph = simulation->graph;
    const struct memory_node *node = &graph->nodes.items[node_index];
    /* Such as a constant or a tensor.empty, which cannot raise the peak. */
    if (!(node->uses.count | node->results.count) && !(node->inner.peak_bytes | node->inner.copied_bytes) &&
        simulation->live_bytes <= simulation->cost.peak_bytes)
        return simulation->live_bytes;
    struct version_state *states = simulation->versions;
    uint32_t use_end = node->uses.first + node->uses.count;
    int64_t copied_bytes = node->inner.copied_bytes, freed_bytes = 0;
    for (uint32_t i = node->uses.first; i < use_end; i++)
        states[graph->uses.items[i].version].remaining_use_count--;
    for (uint32_t i = 0; i < node->results.count; i++) {
        uint32_t result = graph->results.items[node->results.first + i];
        const struct tensor_version *version = &graph->versions.items[result];
        uint32_t reused = find_reused_version(simulation, node, result);
        if (reused != NO_INDEX) {
            states[result].held_bytes = states[reused].held_bytes;
            states[reused].held_bytes = 0;
        } else {
            states[result].held_bytes = version->bytes;
            simulation->live_bytes = add_saturating(simulation->live_bytes, version->bytes);
            copied_bytes = add_saturating(copied_bytes, version->copies_destination ? version->bytes : 0);
        }
        if (!version->use_count)
            freed_bytes += states[result].held_bytes;
    }
    int64_t peak_bytes = add_saturating(simulation->live_bytes, node->inner.peak_bytes);
    for (uint32_t i = node->uses.first; i < use_end; i++) {
        const struct version_state *state = &states[graph->uses.items[i].version];
        if (!state->remaining_use_count)
            freed_bytes += state->held_bytes;
    }
    simulation->live_bytes -= freed_bytes;
    simulation->cost.copied_bytes = add_saturating(simulation->cost.copied_bytes, copied_bytes);
    if (peak_bytes > simulation->cost.peak_bytes)
        simulation->cost.peak_bytes = peak_bytes;
    return peak_bytes;
}

struct memory_cost memory_graph_measure(const struct memory_graph *graph, const uint32_t *order,
                                        int64_t *live_bytes)
{
    struct arena_mark mark = arena_get_mark(&graph->job->scratch);
    struct memory_simulation simulation = simulation_start(graph);
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        int64_t bytes = simulation_execute_node(&simulation, order ? order[i] : i);
        if (live_bytes)
            live_bytes[i] = bytes;
    }
    job_poll(graph->job);
    arena_release(&graph->job->scratch, mark);
    return simulation.cost;
}
