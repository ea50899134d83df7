/* bufd-fuse-elementwise: computes element-wise ops and pads in the bodies of their consumers. A consumer
 * keeps its loops, so no reduction is reordered.
 *
 * Producers are visited last to first. The users of a value have then merged where they can, and each body
 * moves once. */
#include "core/passes/tensor/fusion.h"

#include "core/dialects/tensor/tensor.h"
#include "core/passes/tensor/tensor_passes.h"
#include "core/passes/utils/aliasing_operand.h"

static struct consumer_info *get_consumer_info(struct fusion_state *state, const struct op *op)
{
    return &TABLE_AT(&state->job->lists, &state->consumers, op->id);
}

static bool has_capacity(struct fusion_state *state, struct op *consumer, uint32_t op_count)
{
    struct consumer_info *info = get_consumer_info(state, consumer);
    if (!info->op_count) {
        struct payload payload = payload_analyze(state->job, consumer);
        info->op_count = payload.is_fusible ? payload.op_count : MAX_PAYLOAD_OP_COUNT + 1;
    }
    return info->op_count + op_count <= MAX_PAYLOAD_OP_COUNT;
}

/* Whether `consumer` may write memory that `producer` reads. */
static bool may_clobber_input(struct fusion_state *state, const struct op *producer,
                              const struct op *consumer)
{
    const struct tensor_storage *storage = &state->dependences.storage;
    bool writes_memory = false;
    for (uint32_t i = linalg_get_inits(consumer).first; i < consumer->operand_count; i++) {
        const struct value *init = op_get_operand(consumer, i);
        writes_memory |= op_is_empty_tensor(init->op) ? !storage_can_reallocate(storage, init)
                                                      : storage_is_pinned(storage, init);
    }
    for (const struct op *op = producer; writes_memory && op; op = op_walk_next(op, producer))
        if (storage_get_op_constraints(storage, op))
            return true;
    return false;
}

static bool add_site(struct fusion_state *state, site_vec *sites, const struct op *producer,
                     const struct operand *use, uint32_t op_count)
{
    struct op *consumer = use->op;
    uint32_t index = operand_get_index(use);
    if (consumer->block != producer->block || !linalg_is_structured(consumer) ||
        index >= linalg_get_inputs(consumer).count || !has_capacity(state, consumer, op_count))
        return false;
    struct linalg_loops loops = linalg_get_loops(state->job, consumer);
    for (uint32_t i = 0; i < index; i++)
        if (op_get_operand(consumer, i) == use->value && loops.maps[i] == loops.maps[index])
            return true;
    VEC_PUSH(&state->job->scratch, sites,
             (struct fusion_site){consumer, use->value, loops.maps[index], loops,
                                  reads_elements_repeatedly(consumer, &loops, index)});
    return reads_whole_operand(consumer, &loops, index) && !may_clobber_input(state, producer, consumer) &&
           dependence_can_move_before(&state->dependences, producer, consumer);
}

site_vec fusion_collect_sites(struct fusion_state *state, struct op *producer, uint32_t op_count)
{
    site_vec sites = {};
    if (storage_get_constraints(&state->dependences.storage, producer->results[0]) &
        (STORAGE_PINNED | STORAGE_EXPOSED))
        return sites;
    operand_vec uses = collect_uses_through_views(state->job, producer->results[0]);
    for (uint32_t i = 0; i < uses.count; i++)
        if (!add_site(state, &sites, producer, uses.items[i], op_count))
            return (site_vec){};
    return sites;
}

const struct fusion_site *fusion_find_last_site(struct fusion_state *state, site_vec sites)
{
    const struct fusion_site *last = sites.items;
    for (const struct fusion_site *site = sites.items; site < sites.items + sites.count; site++)
        if (read_ranges_get_position(&state->ranges, site->consumer) >
            read_ranges_get_position(&state->ranges, last->consumer))
            last = site;
    return last;
}

bool *fusion_find_bounded_loops(struct fusion_state *state, const struct op *producer,
                                const struct fusion_site *site)
{
    bool *is_bounded = ARENA_ARRAY(&state->job->scratch, bool, site->loops.count + 1);
    for (uint32_t i = 0; i < site->consumer->operand_count; i++)
        if (read_ranges_get_root(&state->ranges, op_get_operand(site->consumer, i))->op != producer)
            mark_bounded_loops(site->loops.maps[i], is_bounded);
    return is_bounded;
}

void fusion_finish_site(struct fusion_state *state, struct input_editor *editor,
                        const struct fusion_site *site, struct value *element, uint32_t op_count,
                        value_vec reads)
{
    input_editor_replace(editor, site->tensor, site->map, element);
    input_editor_finish(editor);
    read_ranges_add_reads(&state->ranges, reads, site->consumer);
    struct consumer_info *info = get_consumer_info(state, site->consumer);
    info->op_count += op_count;
    info->has_changed = true;
    erase_if_unused(&state->dependences, erase_unused_views(site->tensor->op));
}

/* Keeps in `producers` those that may fuse in another attempt: the pads, and the ops whose inputs changed. */
static void fuse_producers(struct fusion_state *state, op_vec *producers, bool fuses_pads)
{
    struct job *job = state->job;
    /* The dependence analysis caches the effects of an op, and a consumer gains those of its producers. */
    state->dependences = (struct dependences){.job = job, .storage = state->dependences.storage};
    for (uint32_t i = producers->count; i-- > 0;) {
        struct op *op = producers->items[i];
        struct arena_mark mark = arena_get_mark(&job->scratch);
        get_consumer_info(state, op)->has_changed = false;
        if (!op->erased && op_is(op, &tensor_pad_op) == fuses_pads)
            (fuses_pads ? fuse_pad : fuse_elementwise_op)(state, op);
        arena_release(&job->scratch, mark);
        job_poll(job);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < producers->count; i++) {
        struct op *op = producers->items[i];
        if (!op->erased && (op_is(op, &tensor_pad_op) || get_consumer_info(state, op)->has_changed))
            producers->items[count++] = op;
    }
    producers->count = count;
}

static bool fuse_elementwise(struct job *job, struct op *root, const void *)
{
    constexpr uint32_t SWEEP_COUNT = 3;
    op_vec producers = {};
    FOR_EACH_NESTED_OP (op, root)
        if (op->result_count == 1 && (linalg_is_structured(op) || op_is(op, &tensor_pad_op)))
            VEC_PUSH(&job->scratch, &producers, op);
    if (!producers.count)
        return true;
    struct fusion_state state = {
        .job = job, .dependences = dependence_analyze(job, root), .ranges = read_ranges_analyze(job, root)};
    for (uint32_t sweep = 0; sweep <= SWEEP_COUNT; sweep++)
        fuse_producers(&state, &producers, sweep == SWEEP_COUNT);
    return true;
}

const struct pass_def fuse_elementwise_pass = {
    .name = "bufd-fuse-elementwise",
    .summary = "Compute element-wise ops and pads in the bodies of their consumers",
    .run = fuse_elementwise,
    .preserved_analyses = ANALYSIS_SIZES,
};
