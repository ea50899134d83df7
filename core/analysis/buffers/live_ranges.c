#include "core/analysis/buffers/live_ranges.h"

/* A live range with more exit edges is extended if that reduces their number to this limit. */
constexpr uint32_t MAX_EXIT_EDGE_COUNT = 8;

struct live_range_finder {
    const struct block_order *order;
    /* The intervals of blocks that are joined by cycles whose header index is at least
     * `first_cycle_header`. Members are block indices counted from the end, so the root of a set is its
     * last block. */
    struct union_find cycles;
    uint32_t first_cycle_header;
    /* A segment tree of minima. Leaf p counts the edges from a block index <= p to a block index > p. */
    uint32_t *crossing_counts;
    uint32_t leaf_count;
    /* by block index: the edges that skip the block and all blocks that it dominates */
    uint32_t *bypass_counts;
};

static void count_crossings(struct live_range_finder *finder)
{
    const struct block_order *order = finder->order;
    uint32_t *leaves = finder->crossing_counts + finder->leaf_count;
    for (uint32_t p = 0; p < order->count; p++) {
        const struct cfg_node *node = order->nodes[p];
        for (uint32_t s = 0; s < node->successor_count; s++) {
            uint32_t target = node->successors[s]->subtree_begin;
            if (target > p) {
                leaves[p]++;
                leaves[target]--;
                finder->bypass_counts[p + 1]++;
                finder->bypass_counts[target]--;
            }
        }
    }
    for (uint32_t p = 1; p < order->count; p++) {
        leaves[p] += leaves[p - 1];
        finder->bypass_counts[p] += finder->bypass_counts[p - 1];
    }
    for (size_t i = finder->leaf_count; i-- > 1;) {
        uint32_t left = finder->crossing_counts[2 * i], right = finder->crossing_counts[2 * i + 1];
        finder->crossing_counts[i] = left < right ? left : right;
    }
}

struct live_range_finder *live_range_finder_create(const struct buffer_flow *flow,
                                                   const struct block_order *order)
{
    struct arena *scratch = &flow->job->scratch;
    struct live_range_finder *finder = ARENA_NEW(scratch, struct live_range_finder);
    *finder = (struct live_range_finder){.order = order, .first_cycle_header = order->count, .leaf_count = 1};
    union_find_grow(scratch, &finder->cycles, order->count);
    while (finder->leaf_count < order->count)
        finder->leaf_count *= 2;
    finder->crossing_counts = ARENA_ARRAY(scratch, uint32_t, 2 * (size_t)finder->leaf_count);
    finder->bypass_counts = ARENA_ARRAY(scratch, uint32_t, order->count);
    count_crossings(finder);
    return finder;
}

static uint32_t get_cycle_end(const struct live_range_finder *finder, uint32_t block_index)
{
    uint32_t last = finder->order->count - 1;
    return last - union_find_get_root(&finder->cycles, last - block_index);
}

static void add_cycles(struct live_range_finder *finder, uint32_t header)
{
    const struct cfg_node *node = finder->order->nodes[header];
    uint32_t last = finder->order->count - 1;
    for (uint32_t i = 0; i < node->predecessor_count; i++)
        for (uint32_t end; (end = get_cycle_end(finder, header)) < node->predecessors[i].from->subtree_begin;)
            union_find_merge(&finder->cycles, last - end, last - end - 1);
}

/* Returns the first block index >= `from` that at most `max_edge_count` edges cross. No edge crosses the
 * last. */
static uint32_t find_next_small_cut(const struct live_range_finder *finder, uint32_t from,
                                    uint32_t max_edge_count)
{
    size_t at = (size_t)finder->leaf_count + from;
    while (finder->crossing_counts[at] > max_edge_count)
        for (at++; at % 2 == 0;)
            at /= 2;
    while (at < finder->leaf_count)
        at = 2 * at + (finder->crossing_counts[2 * at] > max_edge_count);
    return (uint32_t)(at - finder->leaf_count);
}

uint32_t live_range_find_end(struct live_range_finder *finder, uint32_t start, uint32_t last_use)
{
    assert(start <= last_use && last_use < finder->order->count);
    assert(start < finder->first_cycle_header && "`start` does not increase between calls");
    while (finder->first_cycle_header > start + 1)
        add_cycles(finder, --finder->first_cycle_header);
    uint32_t limit = finder->order->nodes[start]->subtree_end - 1;
    uint32_t end = get_cycle_end(finder, last_use < limit ? last_use : limit);
    uint32_t cut_index = find_next_small_cut(finder, end, finder->bypass_counts[start] + MAX_EXIT_EDGE_COUNT);
    return cut_index <= limit ? get_cycle_end(finder, cut_index) : end;
}
