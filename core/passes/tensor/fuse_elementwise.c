/* Fuses an element-wise linalg op into its consumers, where that needs no more memory and repeats little
 * work. */
#include "core/dialects/tensor/tensor.h"
#include "core/passes/tensor/access_maps.h"
#include "core/passes/tensor/fusion.h"
#include "core/passes/utils/aliasing_operand.h"

struct producer {
    struct op *op;
    struct value *result;
    struct payload payload;
    struct linalg_loops loops;
    value_vec reads;
};

/* How a consumer reads the operands of the producer. */
struct fusion_plan {
    const struct op *views[MAX_VIEW_DEPTH]; /* from the site's tensor up to the producer's result */
    uint32_t view_count;
    /* The producer's loops in terms of the consumer's. Null across a reshape that merges or splits
     * dimensions. */
    const struct affine_expr *const *indices;
    const struct affine_map
        *maps[MAX_FUSED_OPERAND_COUNT];          /* by operand; null for a scalar or an unread one */
    bool repeats_views[MAX_FUSED_OPERAND_COUNT]; /* the consumer reads the same views of it */
};

/* Whether the producer reads operand `index` at the index of the element that it writes. */
static bool is_read_elementwise(const struct producer *producer, uint32_t index)
{
    return type_is_tensor(op_get_operand(producer->op, index)->type) &&
           linalg_payload_uses_operand(producer->op, index) &&
           producer->loops.maps[index] == producer->loops.maps[producer->op->operand_count - 1];
}

/* ---- Indexing */

static bool is_new_buffer(const struct value *tensor)
{
    for (uint32_t depth = 0; depth < MAX_VIEW_DEPTH && linalg_is_structured(tensor->op); depth++)
        tensor = op_get_operand(tensor->op, linalg_get_inits(tensor->op).first + tensor->index);
    return op_is_empty_tensor(tensor->op);
}

/* An input keeps the type of the consumer's result, and so can be its destination, if it is reshaped as the
 * producer's result was. A collapse_shape of a buffer with an unknown layout would copy it. */
static bool can_repeat_views(struct job *job, const struct producer *producer, const struct fusion_plan *plan,
                             uint32_t index)
{
    const struct value *input = op_get_operand(producer->op, index);
    if (!plan->view_count || !is_read_elementwise(producer, index) ||
        type_replace_element(job, input->type, producer->result->type->element) != producer->result->type)
        return false;
    bool collapses = false;
    for (uint32_t i = 0; i < plan->view_count; i++) {
        collapses |= op_is(plan->views[i], &tensor_collapse_shape_op);
        if (plan->views[i]->operand_count != 1 || !type_has_static_shape(input->type))
            return false;
    }
    return is_new_buffer(input) || (!collapses && !plan->indices);
}

static bool plan_indices(struct job *job, const struct producer *producer, const struct fusion_site *site,
                         struct fusion_plan *plan)
{
    for (const struct value *view = site->tensor; view != producer->result;
         view = op_get_operand(view->op, 0)) {
        if (plan->view_count == MAX_VIEW_DEPTH)
            return false;
        plan->views[plan->view_count++] = view->op;
    }
    const struct affine_map *written = producer->loops.maps[producer->op->operand_count - 1];
    const struct affine_map *access = affine_map_get_identity(job, written->dim_count);
    if (access != written)
        access = substitute_dims(job, access, invert_permutation(job, written), written->dim_count);
    bool only_reshapes = true;
    for (uint32_t i = plan->view_count; i-- > 0;) {
        access = access ? compose_with_view(job, access, plan->views[i]) : nullptr;
        only_reshapes &= op_is(plan->views[i], &tensor_expand_shape_op) ||
                         op_is(plan->views[i], &tensor_collapse_shape_op);
    }
    if (!access)
        return only_reshapes && !producer->payload.uses_index;
    plan->indices = substitute_dims(job, access, site->map->results, site->loops.count)->results;
    return true;
}

/* Sizes that are dynamic in the producer's result may hide a mismatch, which the verifier would reject. */
static bool has_matching_extents(const struct fusion_site *site, const struct type *input,
                                 const struct affine_map *map)
{
    for (uint32_t i = 0; i < map->result_count; i++) {
        const struct affine_expr *index = map->results[i];
        int64_t extent = index->kind == AFFINE_DIM
                             ? get_loop_extent(site->consumer, &site->loops, (uint32_t)index->value)
                             : DYNAMIC;
        if (extent != DYNAMIC && input->shape[i] != DYNAMIC && extent != input->shape[i])
            return false;
    }
    return true;
}

static bool plan_fusion(struct fusion_state *state, const struct producer *producer,
                        const struct fusion_site *site, struct fusion_plan *plan)
{
    struct job *job = state->job;
    if (site->consumer->operand_count - 1 + producer->reads.count > MAX_FUSED_OPERAND_COUNT ||
        !plan_indices(job, producer, site, plan))
        return false;
    bool *is_bounded = fusion_find_bounded_loops(state, producer->op, site);
    for (uint32_t i = 0; i < producer->op->operand_count; i++) {
        const struct type *type = op_get_operand(producer->op, i)->type;
        if (!type_is_tensor(type) || !linalg_payload_uses_operand(producer->op, i))
            continue;
        plan->repeats_views[i] = can_repeat_views(job, producer, plan, i);
        if (!plan->repeats_views[i] && !plan->indices && type->rank)
            return false;
        plan->maps[i] = plan->repeats_views[i]
                            ? site->map
                            : substitute_dims(job, producer->loops.maps[i], plan->indices, site->loops.count);
        if (!plan->repeats_views[i] && !type_has_static_shape(producer->result->type) &&
            !(reads_whole_operand(producer->op, &producer->loops, i) &&
              has_matching_extents(site, type, plan->maps[i])))
            return false;
        mark_bounded_loops(plan->maps[i], is_bounded);
    }
    return !memchr(is_bounded, false, site->loops.count);
}

/* ---- Profitability */

static bool repeats_little_work(const struct producer *producer, site_vec sites)
{
    constexpr uint32_t MAX_GENERATOR_COST = 4;
    constexpr uint32_t MAX_SITE_COUNT = 6;
    /* A mask or an iota is no more expensive to compute than to load. */
    bool is_generator = !producer->reads.count && producer->payload.cost <= MAX_GENERATOR_COST &&
                        producer->payload.op_count <= 4 * MAX_GENERATOR_COST;
    for (const struct fusion_site *site = sites.items; site < sites.items + sites.count; site++)
        if (site->is_repeated && (!is_generator || is_contraction(site->consumer, &site->loops)))
            return false;
    return is_generator ||
           (sites.count <= MAX_SITE_COUNT && (sites.count - 1) * producer->payload.cost < LIBRARY_CALL_COST);
}

/* Whether the consumer reads the site's tensor at the index of the element that it writes. */
static bool is_elementwise_site(const struct fusion_site *site)
{
    const struct type *result = site->consumer->results[0]->type;
    const struct affine_map *written = site->loops.maps[linalg_get_inits(site->consumer).first];
    if (!site->loops.all_parallel || site->is_repeated || written->result_count != site->map->result_count)
        return false;
    for (uint32_t i = 0; i < written->result_count; i++)
        if (written->results[i] != site->map->results[i] && result->shape[i] != 1)
            return false;
    return true;
}

/* Whether `input` is the very tensor or slice that the result of `consumer` replaces. */
static bool is_destination(struct job *job, const struct op *consumer, const struct value *input)
{
    if (input == op_get_operand(consumer, linalg_get_inits(consumer).first))
        return true;
    const struct operand *destination = find_insertion_destination(consumer);
    if (!destination || !op_is_slice_insertion(destination->op))
        return destination && !op_is_tensor_view(input->op);
    if (!op_is_slice_extraction(input->op) || op_get_operand(input->op, 0) != destination->value)
        return false;
    struct slice read = op_get_slice(job, input->op), written = op_get_slice(job, destination->op);
    return slice_equal(&read, &written);
}

/* A consumer can overwrite a tensor that it reads only if it reads that tensor element by element. */
static bool keeps_destination(struct fusion_state *state, const struct producer *producer,
                              const struct fusion_site *site)
{
    for (uint32_t i = 0; i < producer->payload.captures.count; i++)
        if (read_ranges_may_overwrite(&state->ranges, site->consumer, producer->payload.captures.items[i]))
            return false;
    for (uint32_t i = 0; i < producer->op->operand_count; i++) {
        struct value *input = op_get_operand(producer->op, i);
        if (type_is_tensor(input->type) && linalg_payload_uses_operand(producer->op, i) &&
            read_ranges_may_overwrite(&state->ranges, site->consumer, input) &&
            !(is_read_elementwise(producer, i) && site->tensor == producer->result &&
              is_elementwise_site(site) && is_destination(state->job, site->consumer, input)))
            return false;
    }
    return true;
}

/* Whether `user`, the producer or an element-wise consumer, can overwrite an input of the producer. */
static bool can_reuse_input(struct fusion_state *state, const struct producer *producer,
                            const struct fusion_plan *plan, const struct op *user)
{
    for (uint32_t i = 0; i < producer->op->operand_count; i++) {
        struct value *input = op_get_operand(producer->op, i);
        if (is_read_elementwise(producer, i) && input->type->element == user->results[0]->type->element &&
            (user == producer->op || !plan->view_count || plan->repeats_views[i]) &&
            !op_is_slice_extraction(input->op) && read_ranges_is_dead_after(&state->ranges, input, user))
            return true;
    }
    return false;
}

/* Whether the ops between `first` and `last` allocate at most `limit_bytes`. */
static bool allocates_at_most(struct fusion_state *state, const struct op *first, const struct op *last,
                              int64_t limit_bytes)
{
    constexpr uint32_t MAX_DISTANCE = 32;
    uint32_t distance = 0;
    for (const struct op *op = first->next; op != last && limit_bytes >= 0; op = op->next) {
        if (++distance > MAX_DISTANCE || op_has_trait(op, OP_CALL) ||
            (op->region_count && !linalg_is_structured(op)))
            return false;
        if (op_is_empty_tensor(op) || op_is_tensor_view(op) || op_has_trait(op, OP_CONSTANT))
            continue;
        for (uint32_t i = 0; i < op->result_count; i++)
            if (type_is_shaped(op->results[i]->type))
                limit_bytes -= cost_model_get_bytes(&state->ranges.model, op->results[i]);
    }
    return limit_bytes >= 0;
}

/* `site` is the last one. Until its consumer, the producer's inputs are live instead of its result. */
static bool keeps_peak(struct fusion_state *state, const struct producer *producer,
                       const struct fusion_site *site, const struct fusion_plan *plan)
{
    const struct op *consumer = site->consumer;
    int64_t extension = read_ranges_get_extension(&state->ranges, producer->reads, producer->op, consumer);
    if (extension == LOSES_IN_PLACE_UPDATE)
        return false;
    int64_t bytes = cost_model_get_bytes(&state->ranges.model, producer->result);
    int64_t tolerance = get_negligible_bytes(bytes);
    struct value *init = op_get_operand(producer->op, producer->op->operand_count - 1);
    bool is_allocated = read_ranges_get_root(&state->ranges, init)->op != nullptr;

    /* What the consumer allocates for its result, before and after. */
    int64_t result_bytes =
        site->loops.all_parallel ? cost_model_get_bytes(&state->ranges.model, consumer->results[0]) : 0;
    bool is_elementwise = is_elementwise_site(site);
    int64_t before = is_elementwise && site->tensor->type == consumer->results[0]->type ? 0 : result_bytes;
    int64_t after = is_elementwise && can_reuse_input(state, producer, plan, consumer) ? 0 : result_bytes;
    if (extension + (after > before ? after - before : 0) <= (is_allocated ? bytes : 0) + tolerance)
        return true;
    /* Otherwise no more may be live at the consumer than was live at the producer. */
    bool is_in_place = !is_allocated || can_reuse_input(state, producer, plan, producer->op);
    return allocates_at_most(state, producer->op, consumer, (is_in_place ? 0 : bytes) + tolerance - after);
}

/* ---- Rewriting */

static struct value *repeat_views(struct fusion_state *state, const struct fusion_site *site,
                                  const struct fusion_plan *plan, struct value *input)
{
    struct builder builder = builder_create_before(state->job, site->consumer);
    for (uint32_t i = plan->view_count; i-- > 0;) {
        struct op *view = build_clone(&builder, plan->views[i], nullptr);
        operand_set(&view->operands[0], input);
        view->results[0]->type =
            type_replace_element(state->job, view->results[0]->type, input->type->element);
        read_ranges_add_op(&state->ranges, view, site->consumer);
        input = view->results[0];
    }
    return input;
}

static void fuse_site(struct fusion_state *state, const struct producer *producer,
                      const struct fusion_site *site, const struct fusion_plan *plan)
{
    struct job *job = state->job;
    struct input_editor editor = input_editor_start(job, site->consumer);
    const struct block *body = op_get_body(producer->op);
    struct map mapping = {};
    for (uint32_t i = 0; i < producer->op->operand_count; i++) {
        struct value *input = op_get_operand(producer->op, i);
        if (plan->repeats_views[i])
            input = repeat_views(state, site, plan, input);
        map_put(&job->scratch, &mapping, body->arguments[i]->id,
                plan->maps[i] ? input_editor_add(&editor, input, plan->maps[i]) : input);
    }
    struct builder builder = builder_create_before(job, op_get_body(site->consumer)->first);
    for (const struct op *op = body->first; op != body->last; op = op->next) {
        if (op_is(op, &linalg_index_op))
            map_put(&job->scratch, &mapping, op->results[0]->id,
                    build_loop_index(&builder, plan->indices[op_get_attr(op, "dim")->integer]));
        else
            build_clone(&builder, op, &mapping);
    }
    struct value *yielded = op_get_operand(body->last, 0), *element = map_get(&mapping, yielded->id);
    fusion_finish_site(state, &editor, site, element ? element : yielded, producer->payload.op_count - 1,
                       producer->reads);
}

/* The init has the sizes of the result, and a query of them must not keep the producer alive. */
static void forward_size_queries(const struct op *op)
{
    struct value *init = op_get_operand(op, op->operand_count - 1);
    FOR_EACH_USE_SAFE (use, op->results[0])
        if (op_has_trait(use->op, OP_QUERY) && op_is_empty_tensor(init->op))
            operand_set(use, init);
}

void fuse_elementwise_op(struct fusion_state *state, struct op *op)
{
    struct job *job = state->job;
    if (!is_elementwise_producer(job, op))
        return;
    struct producer producer = {.op = op, .result = op->results[0], .payload = payload_analyze(job, op)};
    if (!producer.payload.is_fusible)
        return;
    forward_size_queries(op);
    site_vec sites = fusion_collect_sites(state, op, producer.payload.op_count - 1);
    if (!sites.count)
        return;
    producer.loops = linalg_get_loops(job, op);
    producer.reads = payload_collect_reads(job, op, &producer.payload);
    if (!repeats_little_work(&producer, sites))
        return;
    struct fusion_plan *plans = ARENA_ARRAY(&job->scratch, struct fusion_plan, sites.count);
    for (uint32_t i = 0; i < sites.count; i++)
        if (!plan_fusion(state, &producer, &sites.items[i], &plans[i]) ||
            !keeps_destination(state, &producer, &sites.items[i]))
            return;
    const struct fusion_site *last = fusion_find_last_site(state, sites);
    if (!keeps_peak(state, &producer, last, &plans[last - sites.items]))
        return;
    for (uint32_t i = 0; i < sites.count; i++)
        fuse_site(state, &producer, &sites.items[i], &plans[i]);
}
