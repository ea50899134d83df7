#include "core/passes/cleanup/simplify_cfg.h"

#include "core/ir/cfg.h"

static struct range get_successor_operands(struct cfg_edge edge)
{
    const struct op *branch = edge.from->branch;
    return branch->def->branch->get_operands(branch, edge.successor);
}

static struct operand *get_incoming_operand(struct cfg_edge edge, const struct value *argument)
{
    return &edge.from->branch->operands[get_successor_operands(edge).first + argument->index];
}

static bool can_erase_arguments(const struct cfg_node *node)
{
    return node->predecessor_count && !node->has_opaque_edge;
}

static bool erase_unreachable(struct rewriter *rewriter, const struct cfg *cfg)
{
    for (uint32_t i = cfg->reachable_count; i < cfg->count; i++) {
        struct block *block = cfg->nodes[i].block;
        while (block->last)
            rewriter_erase(rewriter, block->last);
        block_erase(block);
    }
    return cfg->reachable_count < cfg->count;
}

/* The one value, other than the argument itself, that every edge passes; or null. */
static struct value *get_unique_input(const struct cfg_node *node, const struct value *argument)
{
    struct value *single_input = nullptr;
    for (uint32_t p = 0; p < node->predecessor_count; p++) {
        struct value *input = get_incoming_operand(cfg_iterate_predecessor(node, p), argument)->value;
        if (input != argument && single_input && input != single_input)
            return nullptr;
        if (input != argument)
            single_input = input;
    }
    return single_input;
}

static void forward_single_inputs(struct rewriter *rewriter, const struct cfg_node *node)
{
    for (uint32_t i = 0; i < node->block->argument_count; i++) {
        struct value *argument = node->block->arguments[i];
        struct value *input = argument->first_use ? get_unique_input(node, argument) : nullptr;
        if (input)
            rewriter_replace_uses(rewriter, argument, input);
    }
}

struct argument_info {
    uint32_t uses;      /* counted only as long as all are in branches */
    uint32_t forwarded; /* its uses that only pass it to a block whose arguments can be erased */
    index_vec inputs;   /* the arguments that are passed to it */
    bool live;
};

/* Arguments that only feed each other, even around a loop, are dead. So liveness starts from the real uses.
 */
struct argument_liveness {
    struct job *job;
    const struct cfg *cfg;
    uint32_t *first; /* by node, and then the end: where its arguments start in `infos` */
    struct argument_info *infos;
};

static void record_inputs(struct argument_liveness *liveness, const struct cfg_node *node,
                          struct cfg_edge edge)
{
    struct range passed = get_successor_operands(edge);
    for (uint32_t i = 0; i < passed.count; i++) {
        const struct value *input = op_get_operand(edge.from->branch, passed.first + i);
        if (input->op || input->block->region != node->block->region)
            continue;
        uint32_t source = liveness->first[input->block->cfg_index] + input->index;
        liveness->infos[source].forwarded++;
        VEC_PUSH(&liveness->job->scratch, &liveness->infos[liveness->first[node->index] + i].inputs, source);
    }
}

static void collect_argument_uses(struct argument_liveness *liveness, const struct cfg_node *node)
{
    const struct block *block = node->block;
    for (uint32_t i = 0; i < block->argument_count; i++) {
        struct argument_info *info = &liveness->infos[liveness->first[node->index] + i];
        info->live = !can_erase_arguments(node);
        for (const struct operand *use = block->arguments[i]->first_use; use && !info->live;
             use = use->next_use) {
            info->live = !use->op->successor_count;
            info->uses++;
        }
    }
    for (uint32_t p = 0; block->argument_count && can_erase_arguments(node) && p < node->predecessor_count;
         p++)
        record_inputs(liveness, node, cfg_iterate_predecessor(node, p));
}

static void propagate_liveness(struct argument_liveness *liveness)
{
    index_vec pending = {};
    for (uint32_t i = 0; i < liveness->first[liveness->cfg->count]; i++) {
        struct argument_info *info = &liveness->infos[i];
        info->live |= info->uses > info->forwarded;
        if (info->live)
            VEC_PUSH(&liveness->job->scratch, &pending, i);
    }
    while (pending.count) {
        index_vec inputs = liveness->infos[VEC_POP(&pending)].inputs;
        for (uint32_t i = 0; i < inputs.count; i++) {
            if (!liveness->infos[inputs.items[i]].live)
                VEC_PUSH(&liveness->job->scratch, &pending, inputs.items[i]);
            liveness->infos[inputs.items[i]].live = true;
        }
    }
}

static struct argument_liveness find_live_arguments(struct job *job, const struct cfg *cfg)
{
    struct argument_liveness liveness = {
        job, cfg, ARENA_ARRAY(&job->scratch, uint32_t, (size_t)cfg->count + 1), nullptr};
    for (uint32_t n = 0; n < cfg->count; n++)
        liveness.first[n + 1] = liveness.first[n] + cfg->nodes[n].block->argument_count;
    liveness.infos = ARENA_ARRAY(&job->scratch, struct argument_info, liveness.first[cfg->count]);
    for (uint32_t n = 0; n < cfg->count; n++)
        collect_argument_uses(&liveness, cfg_iterate_node(cfg, n));
    propagate_liveness(&liveness);
    return liveness;
}

static void drop_inputs(struct rewriter *rewriter, struct cfg_edge edge, const bool *dropped)
{
    struct job *job = rewriter->builder.job;
    struct op *branch = edge.from->branch;
    struct range passed = get_successor_operands(edge);
    struct value **values = op_get_operand_values(job, branch, passed);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < passed.count; i++) {
        if (dropped[i])
            rewriter_add_to_worklist(rewriter, values[i]->op);
        else
            values[kept++] = values[i];
    }
    branch->def->branch->set_operands(job, branch, edge.successor, values, kept);
    rewriter_add_to_worklist(rewriter, branch);
}

static bool drop_dead_arguments(struct rewriter *rewriter, const struct cfg *cfg)
{
    struct job *job = rewriter->builder.job;
    struct argument_liveness liveness = find_live_arguments(job, cfg);
    bool *dropped = ARENA_ARRAY(&job->scratch, bool, liveness.first[cfg->count]), changed = false;
    for (uint32_t n = 0; n < cfg->count; n++) {
        bool any = false;
        for (uint32_t i = liveness.first[n]; i < liveness.first[n + 1]; i++)
            any |= dropped[i] = !liveness.infos[i].live;
        if (!any)
            continue;
        const struct cfg_node *node = cfg_iterate_node(cfg, n);
        for (uint32_t p = 0; p < node->predecessor_count; p++)
            drop_inputs(rewriter, cfg_iterate_predecessor(node, p), dropped + liveness.first[n]);
        block_erase_arguments(node->block, dropped + liveness.first[n]);
        changed = true;
    }
    return changed;
}

static bool leads_to_single_successor(const struct cfg_node *node)
{
    const struct cfg_node *next = node->successor_count == 1 ? node->successors[0] : nullptr;
    return next && next->predecessor_count == 1 && !next->has_opaque_edge && !next->block->argument_count;
}

/* In reverse post-order, so that each op of a chain of blocks moves only once. */
static bool merge_blocks(struct rewriter *rewriter, const struct cfg *cfg)
{
    bool changed = false;
    for (uint32_t n = 0; n < cfg->count; n++) {
        struct block *block = cfg->nodes[n].block;
        for (const struct cfg_node *end = &cfg->nodes[n]; leads_to_single_successor(end) && block->region;
             end = end->successors[0]) {
            rewriter_erase(rewriter, end->branch);
            block_move_ops(end->successors[0]->block, block, nullptr);
            block_erase(end->successors[0]->block);
            changed = true;
        }
    }
    return changed;
}

static bool simplify_reachable(struct rewriter *rewriter, const struct cfg *cfg)
{
    for (uint32_t n = 0; n < cfg->count; n++)
        if (can_erase_arguments(&cfg->nodes[n]))
            forward_single_inputs(rewriter, cfg_iterate_node(cfg, n));
    bool changed = drop_dead_arguments(rewriter, cfg);
    return merge_blocks(rewriter, cfg) || changed;
}

bool simplify_cfg(struct rewriter *rewriter, struct region *region, bool thorough)
{
    if (region->first == region->last)
        return false;
    struct job *job = rewriter->builder.job;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    bool changed = erase_unreachable(rewriter, region_get_cfg(job, region));
    if (thorough)
        changed |= simplify_reachable(rewriter, region_get_cfg(job, region));
    arena_release(&job->scratch, mark);
    if (changed)
        rewriter_add_to_worklist(rewriter, region->op);
    return changed;
}
