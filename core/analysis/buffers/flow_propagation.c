/* Propagates provenance, flags and maxima along the edges of the buffer flow graph. */
#include "core/analysis/buffers/graph_builder.h"

#include <stdlib.h>

void buffer_flow_propagate_provenance(struct buffer_flow *flow, uint32_t first)
{
    struct arena *scratch = &flow->job->scratch;
    struct arena_mark mark = arena_get_mark(scratch);
    node_vec pending = {};
    for (uint32_t i = first; i < flow->nodes.count; i++) {
        VEC_PUSH(scratch, &pending, flow->nodes.items[i]);
        while (pending.count) {
            const struct buffer_node *node = VEC_POP(&pending);
            FOR_EACH_TARGET (edge, node) {
                if (node->provenance & ~edge->target->provenance) {
                    edge->target->provenance |= node->provenance;
                    VEC_PUSH(scratch, &pending, edge->target);
                }
            }
        }
    }
    arena_release(scratch, mark);
}

static void propagate_flags_to_sources(struct arena *scratch, const struct flow_edge *edge, unsigned mask,
                                       node_vec *pending)
{
    for (; edge; edge = edge->next_source) {
        struct buffer_node *source = edge->source;
        if (!(edge->target->flags & mask & ~source->flags))
            continue;
        source->flags |= edge->target->flags & mask;
        if (!source->escaping_op)
            source->escaping_op = edge->target->escaping_op;
        VEC_PUSH(scratch, pending, source);
    }
}

void buffer_flow_propagate_flags(struct buffer_flow *flow, uint32_t first)
{
    struct arena *scratch = &flow->job->scratch;
    struct arena_mark mark = arena_get_mark(scratch);
    node_vec pending = {};
    for (uint32_t i = first; i < flow->nodes.count; i++) {
        if (flow->nodes.items[i]->flags)
            VEC_PUSH(scratch, &pending, flow->nodes.items[i]);
        while (pending.count) {
            const struct buffer_node *node = VEC_POP(&pending);
            propagate_flags_to_sources(scratch, node->sources, ~0U, &pending);
            propagate_flags_to_sources(scratch, node->callers,
                                       ~(unsigned)(BUFFER_FLAG_TASK_RETURNED | BUFFER_FLAG_HANDLE_RETURNED),
                                       &pending);
        }
    }
    arena_release(scratch, mark);
}

void buffer_flow_propagate_exposure(struct buffer_flow *flow, uint32_t first)
{
    struct arena *scratch = &flow->job->scratch;
    struct arena_mark mark = arena_get_mark(scratch);
    node_vec pending = {};
    for (uint32_t i = first; i < flow->nodes.count; i++) {
        if (flow->nodes.items[i]->flags & BUFFER_FLAG_EXPOSED)
            VEC_PUSH(scratch, &pending, flow->nodes.items[i]);
        while (pending.count) {
            const struct buffer_node *node = VEC_POP(&pending);
            FOR_EACH_TARGET (edge, node) {
                if (!(edge->target->flags & BUFFER_FLAG_EXPOSED)) {
                    edge->target->flags |= BUFFER_FLAG_EXPOSED;
                    VEC_PUSH(scratch, &pending, edge->target);
                }
            }
        }
    }
    arena_release(scratch, mark);
}

static int compare_keys(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

/* Start nodes are processed in descending order, so each entry of `numbers` is raised at most once. */
void buffer_flow_propagate_maximum(const struct buffer_flow *flow, uint32_t *numbers)
{
    struct arena *scratch = &flow->job->scratch;
    struct arena_mark mark = arena_get_mark(scratch);
    VEC(uint64_t) starts = {};
    for (uint32_t i = 0; i < flow->nodes.count; i++)
        if (flow->nodes.items[i]->sources)
            VEC_PUSH(scratch, &starts, map_make_key(numbers[i], i));
    if (starts.count)
        qsort(starts.items, starts.count, sizeof *starts.items, compare_keys);
    node_vec pending = {};
    while (starts.count) {
        uint64_t key = VEC_POP(&starts);
        uint32_t start = (uint32_t)key, number = (uint32_t)(key >> 32);
        if (numbers[start] == number)
            VEC_PUSH(scratch, &pending, flow->nodes.items[start]);
        while (pending.count) {
            const struct buffer_node *node = VEC_POP(&pending);
            FOR_EACH_SOURCE (edge, node) {
                if (numbers[edge->source->index] < number) {
                    numbers[edge->source->index] = number;
                    VEC_PUSH(scratch, &pending, edge->source);
                }
            }
        }
    }
    arena_release(scratch, mark);
}

uint32_t block_order_find_index(const struct block_order *order, uint32_t point)
{
    uint32_t low = 0, high = order->count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(order->first_points[middle] <= point ? &low : &high) = middle;
    }
    return low;
}
