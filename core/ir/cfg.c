/* Dominators are computed by the Lengauer-Tarjan algorithm with path compression, so no graph takes quadratic
 * time. No function here is recursive. */
#include "core/ir/cfg.h"

constexpr uint32_t NO_INDEX = UINT32_MAX;

/* A compact copy of a block and its edges, for locality. Vertices are numbered in region order. */
struct vertex {
    struct block *block;
    struct op *branch;
    bool is_opaque;
    uint32_t first_edge, edge_count;
    uint32_t next_edge;
    uint32_t dfs_number; /* its depth-first number, or NO_INDEX */
    uint32_t node;       /* NO_INDEX until it is finished */
};

/* A reachable block, indexed by depth-first number. The fields after `vertex` are depth-first numbers too. */
struct dfs_node {
    uint32_t vertex;
    uint32_t parent, semidominator, dominator;
    uint32_t ancestor, best; /* the link-eval forest of processed blocks */
    uint32_t bucket, next_in_bucket;
};

struct cfg_builder {
    struct cfg *cfg;
    struct vertex *vertices;
    uint32_t *targets; /* by edge */
    struct dfs_node *dfs_nodes;
    uint32_t *vertex_by_node; /* by node */
};

static void copy_edges(struct job *job, struct cfg_builder *graph, const struct region *region)
{
    VEC(struct vertex) vertices = {};
    block_vec successors = {};
    FOR_EACH_BLOCK (block, region) {
        struct op *last = prefetch_forward(block->last);
        struct vertex vertex = {
            .block = block, .first_edge = successors.count, .dfs_number = NO_INDEX, .node = NO_INDEX};
        if (last && last->successor_count) {
            vertex.branch = last;
            vertex.is_opaque = !last->def->branch;
            vertex.edge_count = last->successor_count;
        } else {
            VEC_PUSH(&job->arena, &graph->cfg->exits, block);
        }
        block->cfg_index = vertices.count;
        VEC_PUSH(&job->scratch, &vertices, vertex);
        for (uint32_t i = 0; i < vertex.edge_count; i++)
            VEC_PUSH(&job->scratch, &successors, op_get_successor(last, i));
    }
    graph->cfg->count = vertices.count;
    graph->vertices = vertices.items;
    graph->targets = ARENA_ARRAY(&job->scratch, uint32_t, successors.count);
    for (uint32_t i = 0; i < successors.count; i++)
        graph->targets[i] = successors.items[i]->cfg_index;
}

/* Visits the reachable blocks, and stores the post-order number of each in `vertex.node`. */
static void search_depth_first(struct cfg_builder *graph)
{
    uint32_t visited_count = 1;
    graph->dfs_nodes[0] = (struct dfs_node){.parent = NO_INDEX, .ancestor = NO_INDEX, .bucket = NO_INDEX};
    graph->vertices[0].dfs_number = 0;
    for (uint32_t top = 0; top != NO_INDEX;) {
        struct vertex *vertex = &graph->vertices[graph->dfs_nodes[top].vertex];
        if (vertex->next_edge == vertex->edge_count) {
            vertex->node = graph->cfg->reachable_count++;
            top = graph->dfs_nodes[top].parent;
            continue;
        }
        /* The last successor goes first, so that reverse post-order follows the text where it can. */
        uint32_t target = graph->targets[vertex->first_edge + vertex->edge_count - ++vertex->next_edge];
        struct vertex *next = &graph->vertices[target];
        if (next->dfs_number != NO_INDEX) {
            graph->cfg->has_cycle |= next->node == NO_INDEX;
            continue;
        }
        graph->dfs_nodes[visited_count] = (struct dfs_node){target,
                                                            top,
                                                            .semidominator = visited_count,
                                                            .ancestor = NO_INDEX,
                                                            .best = visited_count,
                                                            .bucket = NO_INDEX};
        top = next->dfs_number = visited_count++;
    }
}

static void order_nodes(struct cfg_builder *graph)
{
    struct cfg *cfg = graph->cfg;
    uint32_t unreachable = cfg->reachable_count;
    for (uint32_t i = 0; i < cfg->count; i++) {
        struct vertex *vertex = &graph->vertices[i];
        bool reachable = vertex->node != NO_INDEX;
        vertex->node = reachable ? cfg->reachable_count - 1 - vertex->node : unreachable++;
        cfg->nodes[vertex->node] = (struct cfg_node){
            .block = vertex->block, .branch = vertex->branch, .index = vertex->node, .reachable = reachable};
        if (vertex->node != i) /* usually equal; skipping the store avoids a cache miss */
            vertex->block->cfg_index = vertex->node;
        graph->vertex_by_node[vertex->node] = i;
    }
}

static void link_edges(struct job *job, const struct cfg_builder *graph)
{
    struct cfg *cfg = graph->cfg;
    const struct vertex *last = &graph->vertices[cfg->count - 1];
    uint32_t edge_count = last->first_edge + last->edge_count;
    struct cfg_edge *edges = ARENA_ARRAY(&job->arena, struct cfg_edge, edge_count);
    struct cfg_node **targets =
        arena_allocate_uninitialized(&job->arena, edge_count * sizeof(struct cfg_node *));
    for (uint32_t edge = 0; edge < edge_count; edge++) {
        targets[edge] = &cfg->nodes[graph->vertices[graph->targets[edge]].node];
        targets[edge]->predecessor_count++;
    }
    for (uint32_t i = 0; i < cfg->count; i++) {
        cfg->nodes[i].predecessors = edges;
        edges += cfg->nodes[i].predecessor_count;
        cfg->nodes[i].predecessor_count = 0;
    }
    for (uint32_t i = 0; i < cfg->count; i++) {
        const struct vertex *from = &graph->vertices[graph->vertex_by_node[i]];
        cfg->nodes[i].successors = targets + from->first_edge;
        cfg->nodes[i].successor_count = from->edge_count;
        for (uint32_t s = 0; s < from->edge_count; s++) {
            struct cfg_node *to = cfg->nodes[i].successors[s];
            to->predecessors[to->predecessor_count++] = (struct cfg_edge){&cfg->nodes[i], s};
            to->has_opaque_edge |= from->is_opaque;
        }
    }
}

/* The EVAL operation: the node with the minimum semidominator on the forest path to `visit`. */
static const struct dfs_node *find_min_semidominator(struct dfs_node *dfs_nodes, uint32_t visit,
                                                     uint32_t *stack)
{
    uint32_t depth = 0;
    for (uint32_t current = visit; dfs_nodes[current].ancestor != NO_INDEX &&
                                   dfs_nodes[dfs_nodes[current].ancestor].ancestor != NO_INDEX;
         current = dfs_nodes[current].ancestor)
        stack[depth++] = current;
    while (depth) {
        struct dfs_node *current = &dfs_nodes[stack[--depth]];
        const struct dfs_node *above = &dfs_nodes[current->ancestor];
        if (dfs_nodes[above->best].semidominator < dfs_nodes[current->best].semidominator)
            current->best = above->best;
        current->ancestor = above->ancestor;
    }
    return &dfs_nodes[dfs_nodes[visit].best];
}

static struct cfg_node *get_node_by_dfs_number(const struct cfg_builder *graph, uint32_t visit)
{
    return &graph->cfg->nodes[graph->vertices[graph->dfs_nodes[visit].vertex].node];
}

static void find_dominators(struct job *job, const struct cfg_builder *graph)
{
    struct dfs_node *dfs_nodes = graph->dfs_nodes;
    uint32_t count = graph->cfg->reachable_count, *stack = ARENA_ARRAY(&job->scratch, uint32_t, count);
    for (uint32_t i = count - 1; i > 0; i--) {
        struct dfs_node *visit = &dfs_nodes[i];
        const struct cfg_node *node = get_node_by_dfs_number(graph, i);
        for (uint32_t p = 0; p < node->predecessor_count; p++) {
            uint32_t from =
                graph->vertices[graph->vertex_by_node[node->predecessors[p].from - graph->cfg->nodes]]
                    .dfs_number;
            uint32_t semidominator =
                from == NO_INDEX ? i : find_min_semidominator(dfs_nodes, from, stack)->semidominator;
            if (semidominator < visit->semidominator)
                visit->semidominator = semidominator;
        }
        visit->next_in_bucket = dfs_nodes[visit->semidominator].bucket;
        dfs_nodes[visit->semidominator].bucket = i;
        visit->ancestor = visit->parent;
        for (uint32_t member = dfs_nodes[visit->parent].bucket; member != NO_INDEX;
             member = dfs_nodes[member].next_in_bucket) {
            const struct dfs_node *best = find_min_semidominator(dfs_nodes, member, stack);
            dfs_nodes[member].dominator = best->semidominator < dfs_nodes[member].semidominator
                                              ? (uint32_t)(best - dfs_nodes)
                                              : visit->parent;
        }
        dfs_nodes[visit->parent].bucket = NO_INDEX;
    }
    for (uint32_t i = 1; i < count; i++) {
        if (dfs_nodes[i].dominator != dfs_nodes[i].semidominator)
            dfs_nodes[i].dominator = dfs_nodes[dfs_nodes[i].dominator].dominator;
        get_node_by_dfs_number(graph, i)->dominator = get_node_by_dfs_number(graph, dfs_nodes[i].dominator);
    }
}

/* A dominator precedes its children in reverse post-order, so one sweep computes subtree sizes and a second
 * assigns pre-order numbers. Until all children are numbered, `subtree_end` is the next unused number. */
static void number_dominator_tree(struct job *job, struct cfg *cfg)
{
    uint32_t *sizes = ARENA_ARRAY(&job->scratch, uint32_t, cfg->reachable_count);
    for (uint32_t i = cfg->reachable_count; i-- > 1;)
        sizes[cfg->nodes[i].dominator->index] += ++sizes[i];
    cfg->nodes[0].subtree_end = 1;
    for (uint32_t i = 1; i < cfg->reachable_count; i++) {
        struct cfg_node *node = &cfg->nodes[i];
        node->subtree_begin = node->dominator->subtree_end;
        node->subtree_end = node->subtree_begin + 1;
        node->dominator->subtree_end += sizes[i];
    }
}

static void build_cfg(struct job *job, struct cfg *cfg, const struct region *region)
{
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct cfg_builder graph = {.cfg = cfg};
    copy_edges(job, &graph, region);
    if (graph.vertices) {
        cfg->nodes = arena_allocate_uninitialized(&job->arena, cfg->count * sizeof *cfg->nodes);
        graph.dfs_nodes = arena_allocate_uninitialized(&job->scratch, cfg->count * sizeof *graph.dfs_nodes);
        graph.vertex_by_node =
            arena_allocate_uninitialized(&job->scratch, cfg->count * sizeof *graph.vertex_by_node);
        search_depth_first(&graph);
        order_nodes(&graph);
        link_edges(job, &graph);
        find_dominators(job, &graph);
        number_dominator_tree(job, cfg);
    }
    arena_release(&job->scratch, mark);
}

const struct cfg *region_get_cfg(struct job *job, const struct region *region)
{
    if (!region->cfg) {
        struct cfg *cfg = ARENA_NEW(&job->arena, struct cfg);
        build_cfg(job, cfg, region);
        ((struct region *)region)->cfg = cfg;
    }
    return region->cfg;
}

void region_erase_unreachable(struct job *job, struct region *region)
{
    if (region->first == region->last)
        return;
    const struct cfg *cfg = region_get_cfg(job, region);
    for (uint32_t i = cfg->reachable_count; i < cfg->count; i++)
        block_erase(cfg->nodes[i].block);
}

/* Whether a program point dominates `op`. The point follows `after`, or is the start of `block` if `after` is
 * null. */
static bool point_dominates(struct job *job, const struct block *block, const struct op *after,
                            const struct op *op)
{
    op = block ? op_find_ancestor_in_region(op, block->region) : nullptr;
    if (!op)
        return false;
    if (op->block == block)
        return !after || op_is_before(after, op);
    if (block == block->region->first)
        return true;
    const struct cfg *cfg = region_get_cfg(job, block->region);
    return cfg_dominates(cfg_get_node(cfg, block), cfg_get_node(cfg, op->block));
}

bool op_dominates(struct job *job, const struct op *a, const struct op *b)
{
    return point_dominates(job, a->block, a, b);
}

bool value_dominates(struct job *job, const struct value *value, const struct op *op)
{
    return point_dominates(job, value_get_block(value), value->op, op);
}
