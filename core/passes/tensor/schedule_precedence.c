/* The constraints on a schedule: operands, memory effects, and the order of reads and in-place writes. */
#include "core/ir/buffer_model.h"
#include "core/passes/tensor/schedule.h"

struct edge {
    uint32_t from, to;
};

struct edge_list {
    struct arena *arena;
    VEC(struct edge) edges;
};

static void add_edge(void *data, uint32_t from, uint32_t to)
{
    struct edge_list *list = data;
    if (from != to)
        VEC_PUSH(list->arena, &list->edges, (struct edge){from, to});
}

static struct adjacency create_adjacency(struct arena *arena, uint32_t node_count, uint32_t edge_count)
{
    return (struct adjacency){ARENA_ARRAY(arena, uint32_t, node_count + 2),
                              ARENA_ARRAY(arena, uint32_t, edge_count)};
}

/* A counting sort: `starts[i + 2]` first counts the neighbours of node i, and `starts[i + 1]` is then the
 * position of its next one. */
static void accumulate_starts(struct adjacency adjacency, uint32_t node_count)
{
    for (uint32_t i = 2; i < node_count + 2; i++)
        adjacency.starts[i] += adjacency.starts[i - 1];
}

static struct adjacency group_by_source(const struct edge_list *list, uint32_t node_count)
{
    struct adjacency targets = create_adjacency(list->arena, node_count, list->edges.count);
    for (uint32_t i = 0; i < list->edges.count; i++)
        targets.starts[list->edges.items[i].from + 2]++;
    accumulate_starts(targets, node_count);
    for (uint32_t i = 0; i < list->edges.count; i++)
        targets.nodes[targets.starts[list->edges.items[i].from + 1]++] = list->edges.items[i].to;
    return targets;
}

static struct adjacency transpose_adjacency(struct arena *arena, struct adjacency adjacency,
                                            uint32_t node_count)
{
    struct adjacency reversed = create_adjacency(arena, node_count, adjacency.starts[node_count]);
    for (uint32_t i = 0; i < adjacency.starts[node_count]; i++)
        reversed.starts[adjacency.nodes[i] + 2]++;
    accumulate_starts(reversed, node_count);
    for (uint32_t node = 0; node < node_count; node++)
        FOR_EACH_NEIGHBOUR (neighbour, adjacency, node)
            reversed.nodes[reversed.starts[*neighbour + 1]++] = node;
    return reversed;
}

static void set_edges(struct precedence_graph *graph, const struct edge_list *list)
{
    graph->successors = group_by_source(list, graph->node_count);
    graph->predecessors = transpose_adjacency(list->arena, graph->successors, graph->node_count);
}

/* The accesses to one alias class so far. Each field is 1 plus an index, or 0 for none. */
struct class_accesses {
    uint32_t last_partial_write; /* a node */
    uint32_t last_use;           /* the head of the list of uses since the last write, that write included */
};

/* A write stays after the earlier uses of its buffer. A partial write also stays before the later ones. */
static void add_in_place_edges(struct edge_list *list, const struct memory_graph *memory)
{
    struct class_accesses *classes = ARENA_ARRAY(list->arena, struct class_accesses, memory->versions.count);
    struct {
        uint32_t node, previous_use;
    } *links = arena_allocate(list->arena, get_array_size(memory->uses.count, sizeof *links));
    for (uint32_t node = 0; node < memory->nodes.count; node++) {
        struct range uses = memory->nodes.items[node].uses;
        for (uint32_t i = uses.first; i < uses.first + uses.count; i++) {
            struct version_use use = memory->uses.items[i];
            struct class_accesses *accesses = &classes[memory->versions.items[use.version].alias_class];
            if (accesses->last_partial_write)
                add_edge(list, accesses->last_partial_write - 1, node);
            for (; use.kind != USE_READ && accesses->last_use;
                 accesses->last_use = links[accesses->last_use - 1].previous_use)
                add_edge(list, links[accesses->last_use - 1].node, node);
            if (use.kind == USE_WRITE)
                accesses->last_partial_write = node + 1;
            links[i].node = node;
            links[i].previous_use = accesses->last_use;
            accesses->last_use = i + 1;
        }
    }
}

/* The node that defines the source of `node`, if that is an insertion; otherwise NO_INDEX. */
static uint32_t find_inserted_producer(const struct memory_graph *memory, const struct memory_node *node)
{
    const struct buffer_model *model = node->op->def->buffer;
    if (!model || (model->subset != SUBSET_INSERT && model->subset != SUBSET_INSERT_WHOLE))
        return NO_INDEX;
    const struct op *producer =
        op_get_operand(node->op, op_get_operand_group(node->op, model->subset_source).first)->op;
    for (uint32_t i = 0; i < node->predecessors.count; i++) {
        uint32_t predecessor = memory->predecessors.items[node->predecessors.first + i];
        if (memory->nodes.items[predecessor].op == producer)
            return predecessor;
    }
    return NO_INDEX;
}

/* A producer can write directly into the destination of an insertion only after that destination's other
 * uses, so it stays after each earlier node that the insertion waits for. */
static void add_producer_edges(struct edge_list *list, const struct memory_graph *memory)
{
    uint32_t *producers = ARENA_ARRAY(list->arena, uint32_t, memory->nodes.count);
    for (uint32_t node = 0; node < memory->nodes.count; node++)
        producers[node] = find_inserted_producer(memory, &memory->nodes.items[node]);
    for (uint32_t i = list->edges.count; i-- > 0;) {
        struct edge edge = list->edges.items[i];
        if (producers[edge.to] != NO_INDEX && edge.from < producers[edge.to])
            add_edge(list, edge.from, producers[edge.to]);
    }
}

static const bool *find_deferred_nodes(struct arena *arena, const struct memory_graph *memory)
{
    bool *is_deferred = ARENA_ARRAY(arena, bool, memory->nodes.count);
    bool *is_deferred_result = ARENA_ARRAY(arena, bool, memory->versions.count);
    for (uint32_t i = 0; i + 1 < memory->nodes.count; i++) {
        const struct memory_node *node = &memory->nodes.items[i];
        int64_t growth_bytes = 0;
        is_deferred[i] = true;
        for (uint32_t u = node->uses.first; u < node->uses.first + node->uses.count; u++) {
            uint32_t index = memory->uses.items[u].version;
            const struct tensor_version *version = &memory->versions.items[index];
            if (version->kind != VERSION_LOCAL)
                continue;
            is_deferred[i] &= is_deferred_result[index] && version->use_count == 1;
            growth_bytes -= version->bytes;
        }
        const uint32_t *results = memory->results.items;
        for (uint32_t r = node->results.first; r < node->results.first + node->results.count; r++)
            growth_bytes += memory->versions.items[results[r]].bytes;
        is_deferred[i] &= growth_bytes >= 0;
        for (uint32_t r = node->results.first; r < node->results.first + node->results.count; r++)
            is_deferred_result[results[r]] = is_deferred[i];
    }
    return is_deferred;
}

struct precedence_graph precedence_graph_build(struct dependences *dependences,
                                               const struct memory_graph *memory)
{
    uint32_t count = memory->nodes.count;
    struct edge_list list = {.arena = &memory->job->scratch};
    VEC_RESERVE(list.arena, &list.edges, memory->predecessors.count + memory->uses.count);
    uint32_t *source_order = ARENA_ARRAY(list.arena, uint32_t, count);
    for (uint32_t node = 0; node < count; node++) {
        struct range predecessors = memory->nodes.items[node].predecessors;
        for (uint32_t i = 0; i < predecessors.count; i++)
            add_edge(&list, memory->predecessors.items[predecessors.first + i], node);
        source_order[node] = node;
    }
    dependence_visit_edges(dependences, memory->block, add_edge, &list);
    add_in_place_edges(&list, memory);
    add_producer_edges(&list, memory);
    bool *has_successor = ARENA_ARRAY(list.arena, bool, count);
    for (uint32_t i = 0; i < list.edges.count; i++)
        has_successor[list.edges.items[i].from] = true;
    for (uint32_t node = 0; node + 1 < count; node++)
        if (!has_successor[node])
            add_edge(&list, node, count - 1);
    struct precedence_graph graph = {.memory = memory,
                                     .node_count = count,
                                     .base_order = source_order,
                                     .is_deferred = find_deferred_nodes(list.arena, memory)};
    set_edges(&graph, &list);
    return graph;
}

/* ---- Reads before updates */

/* An edge from each read that follows the last update of its version, to that update. */
static struct edge_list collect_reads_after_updates(const struct memory_graph *memory)
{
    struct edge_list list = {.arena = &memory->job->scratch};
    uint32_t *updates = ARENA_ARRAY(list.arena, uint32_t, memory->versions.count); /* 1 plus a node */
    for (uint32_t node = 0; node < memory->nodes.count; node++) {
        struct range results = memory->nodes.items[node].results;
        for (uint32_t i = results.first; i < results.first + results.count; i++) {
            const struct tensor_version *result = &memory->versions.items[memory->results.items[i]];
            if (result->destination != NO_INDEX)
                updates[result->destination] = result->copies_destination ? node + 1 : 0;
        }
    }
    for (uint32_t node = 0; node < memory->nodes.count; node++) {
        struct range uses = memory->nodes.items[node].uses;
        for (uint32_t i = uses.first; i < uses.first + uses.count; i++) {
            uint32_t update = updates[memory->uses.items[i].version];
            if (update && update - 1 < node)
                add_edge(&list, node, update - 1);
        }
    }
    return list;
}

bool has_read_after_update(const struct memory_graph *memory)
{
    return collect_reads_after_updates(memory).edges.count > 0;
}

/* A topological sort of `graph` in which an update also waits for its reads, until no other node is ready. */
struct read_ordering {
    uint32_t *pending_counts, *pending_read_counts; /* by node */
    bool *is_queued;
    uint32_t *order, queued_count;
    index_vec blocked; /* updates that wait only for reads */
};

static void queue_node(struct read_ordering *ordering, uint32_t node)
{
    if (!ordering->is_queued[node])
        ordering->order[ordering->queued_count++] = node;
    ordering->is_queued[node] = true;
}

static void queue_if_ready(struct arena *arena, struct read_ordering *ordering, uint32_t node)
{
    if (ordering->pending_counts[node])
        return;
    if (ordering->pending_read_counts[node])
        VEC_PUSH(arena, &ordering->blocked, node);
    else
        queue_node(ordering, node);
}

struct precedence_graph precedence_graph_order_reads_first(const struct precedence_graph *graph)
{
    struct edge_list reads = collect_reads_after_updates(graph->memory), list = {.arena = reads.arena};
    struct arena *arena = reads.arena;
    uint32_t count = graph->node_count;
    struct adjacency updates = group_by_source(&reads, count);
    struct read_ordering ordering = {.pending_counts = ARENA_ARRAY(arena, uint32_t, count),
                                     .pending_read_counts = ARENA_ARRAY(arena, uint32_t, count),
                                     .is_queued = ARENA_ARRAY(arena, bool, count),
                                     .order = ARENA_ARRAY(arena, uint32_t, count)};
    bool *keeps_copy = ARENA_ARRAY(arena, bool, count);
    for (uint32_t i = 0; i < reads.edges.count; i++)
        ordering.pending_read_counts[reads.edges.items[i].to]++;
    for (uint32_t node = 0; node < count; node++) {
        ordering.pending_counts[node] =
            graph->predecessors.starts[node + 1] - graph->predecessors.starts[node];
        queue_if_ready(arena, &ordering, node);
    }
    for (uint32_t ordinal = 0, next_blocked = 0; ordinal < count; ordinal++) {
        job_poll(graph->memory->job);
        while (ordinal == ordering.queued_count) {
            uint32_t update = ordering.blocked.items[next_blocked++];
            keeps_copy[update] |= !ordering.is_queued[update];
            queue_node(&ordering, update);
        }
        uint32_t node = ordering.order[ordinal];
        FOR_EACH_NEIGHBOUR (successor, graph->successors, node) {
            add_edge(&list, node, *successor);
            ordering.pending_counts[*successor]--;
            queue_if_ready(arena, &ordering, *successor);
        }
        FOR_EACH_NEIGHBOUR (update, updates, node)
            if (!--ordering.pending_read_counts[*update])
                queue_if_ready(arena, &ordering, *update);
    }
    for (uint32_t i = 0; i < reads.edges.count; i++)
        if (!keeps_copy[reads.edges.items[i].to])
            add_edge(&list, reads.edges.items[i].from, reads.edges.items[i].to);
    struct precedence_graph constrained = *graph;
    constrained.base_order = ordering.order;
    set_edges(&constrained, &list);
    return constrained;
}
