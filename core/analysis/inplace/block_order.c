/* One depth-first search finds the loop nesting forest. When the search finishes a block, the blocks that
 * reach it over a back edge collapse into its loop. Any other edge is deferred until the search finishes the
 * common ancestor of its endpoints, which keeps irreducible graphs near-linear (Ramalingam, 1999). */
#include "core/analysis/inplace/block_order.h"

struct edge {
    struct vertex *from, *to;
    struct edge *next;
};

enum vertex_state { UNVISITED, ON_PATH, FINISHED };

struct vertex {
    const struct cfg_node *node;
    enum vertex_state state;
    uint32_t next_successor, largest_successor;
    struct vertex *parent;    /* in the depth-first tree */
    struct vertex *ancestor;  /* once finished: a union-find link to the nearest ancestor on the path */
    struct vertex *header;    /* of the innermost enclosing loop, excluding the loop that it heads */
    struct vertex *outermost; /* a union-find link to the header of the outermost loop found so far */
    struct edge *back_edges, *deferred_edges, *entries;
    uint32_t size, next_index; /* of its loop */
    bool has_side_entry;
};

struct loop_search {
    struct job *job;
    struct vertex *vertices;
    VEC(struct vertex *) post_order, pending;
};

static struct vertex *find_outermost_header(struct vertex *vertex)
{
    while (vertex->outermost != vertex)
        vertex = vertex->outermost = vertex->outermost->outermost;
    return vertex;
}

static struct vertex *find_ancestor_on_path(struct vertex *vertex)
{
    while (vertex->ancestor != vertex)
        vertex = vertex->ancestor = vertex->ancestor->ancestor;
    return vertex;
}

static struct vertex *get_successor(const struct loop_search *search, const struct vertex *vertex,
                                    uint32_t index)
{
    return &search->vertices[vertex->node->successors[index]->index];
}

static void enter_vertex(struct vertex *vertex, struct vertex *parent)
{
    vertex->state = ON_PATH;
    vertex->parent = parent;
    vertex->ancestor = vertex->outermost = vertex;
    vertex->size = 1;
    uint32_t max_subtree_size = 0;
    for (uint32_t i = 0; i < vertex->node->successor_count; i++) {
        const struct cfg_node *node = vertex->node->successors[i];
        if (node->subtree_end - node->subtree_begin > max_subtree_size) {
            max_subtree_size = node->subtree_end - node->subtree_begin;
            vertex->largest_successor = i;
        }
    }
}

/* The successor with the largest dominator subtree is visited last, so that it comes next in the order and
 * side exits do not split the main path. The others are visited in reverse, so that the order follows the
 * text. */
static struct vertex *take_next_successor(const struct loop_search *search, struct vertex *vertex)
{
    uint32_t remaining = vertex->node->successor_count - ++vertex->next_successor;
    if (!remaining)
        return get_successor(search, vertex, vertex->largest_successor);
    return get_successor(search, vertex, remaining - (remaining <= vertex->largest_successor));
}

static void add_edge(struct loop_search *search, struct edge **list, struct vertex *from, struct vertex *to)
{
    struct edge *edge = ARENA_NEW(&search->job->scratch, struct edge);
    *edge = (struct edge){from, to, *list};
    *list = edge;
}

static void push_sources(struct loop_search *search, const struct edge *edges)
{
    for (const struct edge *edge = edges; edge; edge = edge->next)
        VEC_PUSH(&search->job->scratch, &search->pending, edge->from);
}

static void collapse_loop(struct loop_search *search, struct vertex *header)
{
    push_sources(search, header->back_edges);
    while (search->pending.count) {
        struct vertex *member = find_outermost_header(VEC_POP(&search->pending));
        if (member == header)
            continue;
        member->header = member->outermost = header;
        header->size += member->size;
        push_sources(search, member->entries);
    }
}

static void finish_vertex(struct loop_search *search, struct vertex *vertex)
{
    for (struct edge *edge = vertex->deferred_edges, *next; edge; edge = next) {
        struct vertex *entered = find_outermost_header(edge->to);
        entered->has_side_entry |= entered != edge->to;
        next = edge->next;
        edge->next = entered->entries;
        entered->entries = edge;
    }
    collapse_loop(search, vertex);
    vertex->state = FINISHED;
    if (vertex->parent)
        vertex->ancestor = vertex->parent;
    VEC_PUSH(&search->job->scratch, &search->post_order, vertex);
}

static void find_loops(struct loop_search *search)
{
    struct vertex *vertex = &search->vertices[0];
    enter_vertex(vertex, nullptr);
    while (vertex) {
        job_poll(search->job);
        if (vertex->next_successor == vertex->node->successor_count) {
            finish_vertex(search, vertex);
            vertex = vertex->parent;
            continue;
        }
        struct vertex *target = take_next_successor(search, vertex);
        if (target->state == ON_PATH) {
            add_edge(search, &target->back_edges, vertex, target);
        } else if (target->state == FINISHED) {
            add_edge(search, &find_ancestor_on_path(target)->deferred_edges, vertex, target);
        } else {
            add_edge(search, &vertex->deferred_edges, vertex, target);
            enter_vertex(target, vertex);
            vertex = target;
        }
    }
}

struct ordered_block *order_blocks(struct job *job, const struct cfg *cfg)
{
    struct ordered_block *order = ARENA_ARRAY(&job->scratch, struct ordered_block, cfg->count);
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct loop_search search = {.job = job,
                                 .vertices = ARENA_ARRAY(&job->scratch, struct vertex, cfg->count)};
    for (uint32_t i = 0; i < cfg->count; i++)
        order[i].node = search.vertices[i].node = &cfg->nodes[i];
    find_loops(&search);

    uint32_t next_index = 0;
    while (search.post_order.count) {
        struct vertex *vertex = VEC_POP(&search.post_order);
        uint32_t *index = vertex->header ? &vertex->header->next_index : &next_index;
        assert(*index + vertex->size <= cfg->count);
        order[*index] = (struct ordered_block){vertex->node, vertex->back_edges ? vertex->size : 0,
                                               vertex->has_side_entry};
        vertex->next_index = *index + 1;
        *index += vertex->size;
    }
    arena_release(&job->scratch, mark);
    return order;
}
