#include "core/analysis/cost/memory_graph.h"

#include "core/analysis/sizes/sizes.h"
#include "core/analysis/statistics/live_bytes.h"
#include "core/analysis/tensor_flow.h"
#include "core/ir/region_branch.h"
#include "core/ir/symbols.h"

struct graph_builder {
    struct cost_model *model;
    struct arena *arena;
    struct memory_graph graph;
    struct memory_node node;   /* the one being built */
    index_vec last_successors; /* by node index: 1 plus the last node that listed it as a predecessor */
    VEC(struct capture) captures;
    struct map capture_indices;               /* by value id */
    VEC(struct operand_behaviour) behaviours; /* of the node's operands */
};

/* ---- Versions and uses */

static struct tensor_version *get_version(const struct graph_builder *builder, uint32_t index)
{
    return &builder->graph.versions.items[index];
}

static uint32_t add_version(struct graph_builder *builder, const struct value *tensor, enum version_kind kind)
{
    uint32_t index = builder->graph.versions.count;
    VEC_PUSH(builder->arena, &builder->graph.versions,
             (struct tensor_version){.bytes = cost_model_get_bytes(builder->model, tensor),
                                     .destination = NO_INDEX,
                                     .alias_class = index,
                                     .origin = index,
                                     .kind = kind});
    return index;
}

static void bind_version(struct graph_builder *builder, const struct value *tensor, uint32_t version)
{
    builder->model->version_indices.items[tensor->id] = version;
}

static uint32_t add_result(struct graph_builder *builder, const struct value *result)
{
    uint32_t version = add_version(builder, result, VERSION_LOCAL);
    VEC_PUSH(builder->arena, &builder->graph.results, version);
    builder->node.results.count++;
    bind_version(builder, result, version);
    return version;
}

/* Records a value that is defined outside the block. Returns its version, or NO_INDEX if it is no tensor. */
[[gnu::noinline]] static uint32_t capture_value(struct graph_builder *builder, const struct value *value)
{
    const uint32_t *known = map_get(&builder->capture_indices, value->id);
    if (known)
        return *known;
    /* In a loop, the next iteration needs the old contents. */
    bool is_writable = !op_has_repetitive_regions(block_get_parent_op(builder->graph.block));
    uint32_t version = type_is_tensor(value->type)
                           ? add_version(builder, value, is_writable ? VERSION_WRITABLE : VERSION_READ_ONLY)
                           : NO_INDEX;
    VEC_PUSH(builder->arena, &builder->captures, (struct capture){value, version, false});
    map_put(builder->arena, &builder->capture_indices, value->id,
            arena_copy(builder->arena, &version, sizeof version));
    return version;
}

static inline uint32_t find_version(struct graph_builder *builder, const struct value *tensor)
{
    return value_get_block(tensor) == builder->graph.block ? builder->model->version_indices.items[tensor->id]
                                                           : capture_value(builder, tensor);
}

static inline void add_predecessor(struct graph_builder *builder, const struct value *value)
{
    if (value_get_block(value) != builder->graph.block) {
        capture_value(builder, value);
    } else if (value->op) {
        uint32_t predecessor = builder->model->node_indices.items[value->op->id];
        assert(predecessor < builder->last_successors.count);
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): `predecessor` is below the count
        if (builder->last_successors.items[predecessor] == builder->graph.nodes.count + 1)
            return;
        builder->last_successors.items[predecessor] = builder->graph.nodes.count + 1;
        VEC_PUSH(builder->arena, &builder->graph.predecessors, predecessor);
        builder->node.predecessors.count++;
    }
}

/* The node's use of a version, or null. */
static struct version_use *find_use(const struct graph_builder *builder, uint32_t index)
{
    const struct tensor_version *version = get_version(builder, index);
    return version->use_count && version->last_use >= builder->node.uses.first
               ? &builder->graph.uses.items[version->last_use]
               : nullptr;
}

static struct version_use *add_use(struct graph_builder *builder, uint32_t index, enum use_kind kind)
{
    struct tensor_version *version = get_version(builder, index);
    if (version->kind == VERSION_READ_ONLY)
        kind = USE_READ;
    version->is_written |= kind != USE_READ;
    if (version->kind == VERSION_UNDEFINED && kind == USE_WRITE) {
        version->kind = VERSION_LOCAL;
        VEC_PUSH(builder->arena, &builder->graph.results, index);
        builder->node.results.count++;
    }
    struct version_use *use = find_use(builder, index);
    if (!use) {
        version->use_count++;
        version->last_use = builder->graph.uses.count;
        builder->node.uses.count++;
        VEC_PUSH(builder->arena, &builder->graph.uses, (struct version_use){index, NO_INDEX, kind});
        return &VEC_LAST(&builder->graph.uses);
    }
    use->kind = kind > use->kind ? kind : use->kind;
    return use;
}

static void add_copy(struct graph_builder *builder, const struct value *tensor)
{
    builder->node.inner.copied_bytes =
        add_saturating(builder->node.inner.copied_bytes, cost_model_get_bytes(builder->model, tensor));
}

/* ---- Destinations */

static bool has_subset_role(const struct op *op, enum subset_role role)
{
    return op && op->def->buffer && op->def->buffer->subset == role;
}

static const struct value *get_subset_operand(const struct op *op, uint32_t group)
{
    return op_get_operand(op, op_get_operand_group(op, group).first);
}

/* Whether `tensor` is a slice of a tensor that is also the destination of an insertion, or is computed in
 * such a slice. The in-place analysis lets a write to it pass the other uses of the whole tensor. */
static bool is_tile_of_destination(struct graph_builder *builder, const struct value *tensor,
                                   uint32_t version)
{
    constexpr uint32_t MAX_USE_COUNT = 16;
    if (!has_subset_role(tensor->op, SUBSET_EXTRACT))
        return get_version(builder, version)->is_written &&
               cost_model_get_bytes(builder->model, tensor) < get_version(builder, version)->bytes;
    const struct value *whole = get_subset_operand(tensor->op, tensor->op->def->buffer->subset_source);
    uint32_t use_count = 0;
    FOR_EACH_USE (use, whole) {
        if (++use_count > MAX_USE_COUNT ||
            (has_subset_role(use->op, SUBSET_INSERT) &&
             get_subset_operand(use->op, use->op->def->buffer->subset_destination) == whole))
            return true;
    }
    return get_version(builder, version)->is_written &&
           cost_model_get_bytes(builder->model, whole) < get_version(builder, version)->bytes;
}

/* `result` is written to the buffer of `destination`. `has_conflict` means that the node itself reads the old
 * contents while it writes. */
static void add_written_result(struct graph_builder *builder, const struct value *result,
                               const struct value *destination, bool reads, bool has_conflict)
{
    uint32_t old = find_version(builder, destination);
    enum version_kind kind = get_version(builder, old)->kind;
    if (kind != VERSION_READ_ONLY && is_tile_of_destination(builder, destination, old)) {
        add_use(builder, old, USE_WRITE);
        bind_version(builder, result, old);
        return;
    }
    struct tensor_version *version = get_version(builder, add_result(builder, result));
    if (kind == VERSION_UNDEFINED)
        return;
    const struct version_use *use = find_use(builder, old);
    version->copies_destination = reads;
    if (kind != VERSION_READ_ONLY && !has_conflict && (!use || use->kind != USE_DESTINATION)) {
        version->destination = old;
        version->origin = get_version(builder, old)->origin;
        add_use(builder, old, USE_DESTINATION);
    } else if (reads) {
        add_use(builder, old, USE_READ);
    }
}

/* The first use of `result` in its block that materializes it or yields it to an iter_arg, or null. */
static const struct operand *find_final_use(const struct value *result)
{
    constexpr uint32_t MAX_USE_COUNT = 8;
    uint32_t use_count = 0;
    for (const struct operand *use = result->first_use; use && use_count++ < MAX_USE_COUNT;
         use = use->next_use) {
        const struct op *user = use->op, *parent = op_get_parent(user);
        if (user->block != result->op->block)
            continue;
        if (has_subset_role(user, SUBSET_INSERT_WHOLE)
                ? get_subset_operand(user, user->def->buffer->subset_source) == result
                : op_has_trait(user, OP_TERMINATOR) && op_is_for_like(parent) &&
                      user->block == op_get_body(parent) && operand_get_index(use) < parent->result_count)
            return use;
    }
    return nullptr;
}

/* ---- Ops with a buffer model */

/* Whether `op` reads the version of `destination`, other than element by element along with its write to
 * operand `index`. */
static bool has_self_conflict(struct graph_builder *builder, const struct op *op, uint32_t index,
                              const struct value *destination)
{
    const struct version_use *use = find_use(builder, find_version(builder, destination));
    if (!use || op->def->buffer->subset != SUBSET_NONE)
        return false;
    return !builder->behaviours.items[index].elementwise || use->reusing_version == NO_INDEX;
}

/* Adds the result that `op` writes to operand `index`. Later passes replace an undefined destination by the
 * one that finally receives the result. */
static void add_destination_result(struct graph_builder *builder, const struct op *op, uint32_t index)
{
    struct operand_behaviour behaviour = builder->behaviours.items[index];
    const struct value *result = op->results[behaviour.result], *destination = op_get_operand(op, index);
    bool is_replaceable = behaviour.access == ACCESS_WRITE &&
                          !has_subset_role(destination->op, SUBSET_EXTRACT) &&
                          get_version(builder, find_version(builder, destination))->kind == VERSION_UNDEFINED;
    const struct operand *use = is_replaceable ? find_final_use(result) : nullptr;
    if (use && op_has_trait(use->op, OP_TERMINATOR)) {
        destination = loop_get_tied_iter_arg(op_get_parent(op), operand_get_index(use));
    } else if (use && behaviour.elementwise) {
        bind_version(builder, result, add_version(builder, result, VERSION_WRITABLE));
        get_version(builder, find_version(builder, result))->is_in_final_destination = true;
        return;
    }
    add_written_result(builder, result, destination, access_reads(behaviour.access),
                       has_self_conflict(builder, op, index, destination));
}

/* Adds the inputs whose indexing maps bufd-choose-destinations can replace by the identity. */
static void mark_elementwise_inputs(const struct op *op, struct operand_behaviour *behaviours)
{
    if (!op->region_count || !op->operand_count || !behaviours[op->operand_count - 1].elementwise)
        return;
    const struct type *destination = op_get_operand(op, op->operand_count - 1)->type;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        if (behaviours[i].elementwise || op_get_operand(op, i)->type != destination)
            continue;
        const struct attr *maps = op_get_attr(op, "indexing_maps");
        behaviours[i].elementwise = maps && maps->kind == ATTR_ARRAY && maps->count == op->operand_count &&
                                    maps->items[i]->kind == ATTR_AFFINE_MAP &&
                                    affine_map_is_identity_for_shape(maps->items[i]->map, destination);
    }
}

static void add_reads(struct graph_builder *builder, const struct op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct value *operand = op_get_operand(op, i);
        struct operand_behaviour behaviour = builder->behaviours.items[i];
        if (!type_is_tensor(operand->type) || behaviour.alias != ALIAS_NONE ||
            behaviour.access == ACCESS_NONE)
            continue;
        uint32_t version = find_version(builder, operand);
        bool is_first = !find_use(builder, version);
        struct version_use *use =
            add_use(builder, version, access_writes(behaviour.access) ? USE_WRITE : USE_READ);
        /* Until assign_reusing_versions(), the field marks the element-wise reads. */
        if (!behaviour.elementwise || is_first)
            use->reusing_version = behaviour.elementwise ? version : NO_INDEX;
    }
}

/* Pairs each input that is only read element by element with an overwritten result of its type. */
static void assign_reusing_versions(struct graph_builder *builder, const struct op *op)
{
    constexpr uint32_t MAX_OPERAND_COUNT = 16;
    uint32_t count = op->operand_count < MAX_OPERAND_COUNT ? op->operand_count : MAX_OPERAND_COUNT;
    for (uint32_t init = count; init-- > 0;) {
        struct operand_behaviour behaviour = builder->behaviours.items[init];
        if (behaviour.access != ACCESS_WRITE || !behaviour.elementwise ||
            behaviour.alias != ALIAS_EQUIVALENT || behaviour.result >= op->result_count)
            continue;
        const struct value *result = op->results[behaviour.result];
        for (uint32_t i = 0; i < count; i++) {
            if (op_get_operand(op, i)->type != result->type ||
                builder->behaviours.items[i].alias != ALIAS_NONE)
                continue;
            struct version_use *use = find_use(builder, find_version(builder, op_get_operand(op, i)));
            if (!use || use->reusing_version != use->version)
                continue;
            use->reusing_version = find_version(builder, result);
            if (behaviour.result)
                break;
        }
    }
}

static void add_insertion_copy(struct graph_builder *builder, const struct op *op)
{
    const struct value *source = get_subset_operand(op, op->def->buffer->subset_source);
    const struct value *destination = get_subset_operand(op, op->def->buffer->subset_destination);
    if (!type_is_tensor(source->type))
        return;
    uint32_t origin = get_version(builder, find_version(builder, source))->origin;
    if (get_version(builder, origin)->is_in_final_destination)
        return;
    if (type_is_tensor(destination->type)) {
        uint32_t destination_version = find_version(builder, destination);
        if (origin == get_version(builder, destination_version)->origin)
            return;
    } else if (get_version(builder, origin)->kind == VERSION_WRITABLE) {
        return;
    }
    add_copy(builder, source);
}

static uint32_t find_alias_class(const struct graph_builder *builder, uint32_t version)
{
    while (get_version(builder, version)->alias_class != version) {
        struct tensor_version *member = get_version(builder, version);
        version = member->alias_class = get_version(builder, member->alias_class)->alias_class;
    }
    return version;
}

/* Each tensor result may be a new buffer or that of any tensor that the node uses. */
static void add_unknown_results(struct graph_builder *builder, const struct op *op)
{
    uint32_t first = NO_INDEX;
    for (uint32_t i = 0; i < op->result_count; i++) {
        if (!type_is_tensor(op->results[i]->type))
            continue;
        uint32_t version = add_result(builder, op->results[i]);
        first = first == NO_INDEX ? version : first;
        get_version(builder, version)->alias_class = first;
        int64_t *inner_bytes = &builder->node.inner.peak_bytes, bytes = get_version(builder, version)->bytes;
        *inner_bytes = *inner_bytes > bytes ? *inner_bytes - bytes : 0;
    }
    for (uint32_t i = builder->node.uses.first; first != NO_INDEX && i < builder->graph.uses.count; i++) {
        uint32_t version = builder->graph.uses.items[i].version;
        if (get_version(builder, version)->kind != VERSION_READ_ONLY)
            get_version(builder, find_alias_class(builder, version))->alias_class = first;
    }
}

static void add_operand_uses(struct graph_builder *builder, const struct op *op, enum use_kind kind)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_tensor(op_get_operand(op, i)->type))
            add_use(builder, find_version(builder, op_get_operand(op, i)), kind);
}

/* A result that aliases no operand. */
static void add_source_result(struct graph_builder *builder, const struct value *result,
                              const struct op_behaviour *behaviour)
{
    const struct op *op = result->op;
    bool is_new = behaviour->binding == BINDING_NONE && behaviour->source != TENSOR_READ_ONLY;
    if (is_new && behaviour->source == TENSOR_NEW) {
        add_result(builder, result);
        /* As for tensor.pad and tensor.concat. */
        for (uint32_t i = 0; !result->index && i < op->operand_count; i++)
            if (type_is_tensor(op_get_operand(op, i)->type) && access_reads(behaviour->operands[i].access))
                add_copy(builder, op_get_operand(op, i));
        return;
    }
    enum version_kind kind = is_new                                  ? VERSION_UNDEFINED
                             : behaviour->source == TENSOR_READ_ONLY ? VERSION_READ_ONLY
                                                                     : VERSION_WRITABLE;
    bind_version(builder, result, add_version(builder, result, kind));
}

static void add_modelled_op(struct graph_builder *builder, const struct op *op)
{
    struct job *job = builder->model->job;
    const struct buffer_model *buffer = op->def->buffer;
    VEC_RESERVE(builder->arena, &builder->behaviours, op->operand_count);
    struct op_behaviour behaviour = {builder->behaviours.items, buffer->source, buffer->binding};
    /* Such as tensor.empty, which is a third of the ops of a model. */
    if (!op->operand_count && op->result_count == 1 && !buffer->refine) {
        add_source_result(builder, op->results[0], &behaviour);
        return;
    }
    struct arena_mark mark = arena_get_mark(&job->scratch);
    op_get_buffer_behaviour(job, op, &behaviour);
    arena_release(&job->scratch, mark);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        enum tensor_alias alias = behaviour.operands[i].alias;
        if ((alias == ALIAS_ANY || alias == ALIAS_SELECT) && type_is_tensor(op_get_operand(op, i)->type)) {
            add_operand_uses(builder, op, access_writes(behaviour.operands[i].access) ? USE_WRITE : USE_READ);
            add_unknown_results(builder, op);
            return;
        }
    }
    if (has_subset_role(op, SUBSET_INSERT) || has_subset_role(op, SUBSET_INSERT_WHOLE))
        add_insertion_copy(builder, op);
    mark_elementwise_inputs(op, behaviour.operands);
    add_reads(builder, op);
    for (uint32_t i = 0; i < op->result_count; i++)
        bind_version(builder, op->results[i], NO_INDEX);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct value *operand = op_get_operand(op, i);
        struct operand_behaviour model = behaviour.operands[i];
        if (!type_is_tensor(operand->type) || model.alias == ALIAS_NONE)
            continue;
        if (model.result >= op->result_count || !type_is_tensor(op->results[model.result]->type))
            add_use(builder, find_version(builder, operand),
                    access_writes(model.access) ? USE_WRITE : USE_READ);
        else if (access_writes(model.access))
            add_destination_result(builder, op, i);
        else
            bind_version(builder, op->results[model.result], find_version(builder, operand));
    }
    for (uint32_t i = 0; i < op->result_count; i++)
        if (type_is_tensor(op->results[i]->type) && find_version(builder, op->results[i]) == NO_INDEX)
            add_source_result(builder, op->results[i], &behaviour);
    if (builder->node.uses.count)
        assign_reusing_versions(builder, op);
}

/* ---- Regions and calls */

static bool has_shared_outputs(const struct op *op)
{
    return op->def->buffer && op->def->buffer->shared_outputs;
}

static int64_t get_nominal_trip_count(const struct cost_model *model, const struct op *op)
{
    if (!op_has_repetitive_regions(op))
        return 1;
    int64_t count = op->def->get_trip_count ? op->def->get_trip_count(op) : DYNAMIC;
    if (count != DYNAMIC)
        return count;
    const struct size_expr *symbolic = size_get_trip_count(model->sizes, op);
    return symbolic && size_get_nominal(symbolic) > 0 ? size_get_nominal(symbolic) : NOMINAL_DIMENSION;
}

static void add_captured_value(struct graph_builder *builder, const struct value *value, bool is_written)
{
    add_predecessor(builder, value);
    if (type_is_tensor(value->type))
        add_use(builder, find_version(builder, value), is_written ? USE_WRITE : USE_READ);
}

static void add_control_flow_regions(struct graph_builder *builder, const struct op *op)
{
    struct cost_model *model = builder->model;
    struct memory_cost *inner = &builder->node.inner;
    uint32_t first_capture = model->captures.count;
    for (uint32_t i = 0; i < op->region_count; i++) {
        FOR_EACH_BLOCK (block, &op->regions[i]) {
            struct memory_cost cost = cost_model_measure_nested_block(model, block);
            inner->peak_bytes = cost.peak_bytes > inner->peak_bytes ? cost.peak_bytes : inner->peak_bytes;
            inner->copied_bytes = add_saturating(inner->copied_bytes, cost.copied_bytes);
        }
    }
    if (inner->copied_bytes &&
        ckd_mul(&inner->copied_bytes, inner->copied_bytes, get_nominal_trip_count(model, op)))
        inner->copied_bytes = INT64_MAX;
    for (uint32_t i = first_capture; i < model->captures.count; i++) {
        struct capture capture = model->captures.items[i];
        if (block_get_parent_op(value_get_block(capture.value)) != op)
            add_captured_value(builder, capture.value, capture.is_written);
    }
    model->captures.count = first_capture;
}

/* For regions whose allocations are not modelled, such as the body of a linalg op. `parent` is `op` or an
 * op in it. */
static void add_payload_captures(struct graph_builder *builder, const struct op *op, const struct op *parent)
{
    for (uint32_t r = 0; r < parent->region_count; r++) {
        for (const struct block *body = parent->regions[r].first; body; body = body->next) {
            for (const struct op *inner = body->first; inner; inner = inner->next) {
                for (uint32_t i = 0; i < inner->operand_count; i++) {
                    const struct value *value = op_get_operand(inner, i);
                    const struct block *block = value_get_block(value);
                    if (block != body && !op_contains(op, block_get_parent_op(block)))
                        add_captured_value(builder, value, false);
                }
                if (inner->region_count)
                    add_payload_captures(builder, op, inner);
            }
        }
    }
}

static void add_loop_results(struct graph_builder *builder, const struct op *loop)
{
    struct range inits = loop_get_inits(loop);
    for (uint32_t i = 0; i < loop->result_count; i++) {
        const struct value *result = loop->results[i];
        const struct value *init = i < inits.count ? op_get_operand(loop, inits.first + i) : nullptr;
        if (!type_is_tensor(result->type))
            continue;
        if (init && type_is_tensor(init->type))
            add_written_result(builder, result, init, true, find_use(builder, find_version(builder, init)));
        else
            add_result(builder, result);
    }
    if (op_is_while_like(loop))
        add_operand_uses(builder, loop, USE_READ);
}

static void add_call(struct graph_builder *builder, const struct op *call)
{
    const struct op *callee = call_get_callee(builder->model->job, call);
    const struct memory_cost *cost = callee ? map_get(&builder->model->function_costs, callee->id) : nullptr;
    if (cost)
        builder->node.inner = *cost;
    add_operand_uses(builder, call, USE_WRITE);
    add_unknown_results(builder, call);
}

static void add_node(struct graph_builder *builder, struct op *op)
{
    struct memory_graph *graph = &builder->graph;
    builder->node = (struct memory_node){.op = op,
                                         .uses = {graph->uses.count},
                                         .results = {graph->results.count},
                                         .predecessors = {graph->predecessors.count}};
    for (uint32_t i = 0; i < op->operand_count; i++)
        add_predecessor(builder, op_get_operand(op, i));
    bool is_loop = op_is_loop_like(op) || has_shared_outputs(op);
    if (is_loop || op_has_exclusive_regions(op))
        add_control_flow_regions(builder, op);
    else if (op->region_count && !op_has_trait(op, OP_ISOLATED))
        add_payload_captures(builder, op, op);
    if (is_loop) {
        add_loop_results(builder, op);
    } else if (op_has_trait(op, OP_CALL)) {
        add_call(builder, op);
    } else if (op_has_trait(op, OP_TERMINATOR) || op_has_exclusive_regions(op) || !op->def->buffer) {
        add_operand_uses(builder, op, op_has_trait(op, OP_TERMINATOR) ? USE_READ : USE_WRITE);
        add_unknown_results(builder, op);
    } else if (op_has_tensor_values(op)) {
        add_modelled_op(builder, op);
    }
    builder->model->node_indices.items[op->id] = graph->nodes.count;
    VEC_PUSH(builder->arena, &builder->last_successors, 0);
    VEC_PUSH(builder->arena, &graph->nodes, builder->node);
}

struct memory_graph memory_graph_build(struct cost_model *model, const struct block *block, uint32_t op_count)
{
    struct job *job = model->job;
    struct graph_builder builder = {.model = model, .arena = &job->scratch, .graph = {job, block}};
    VEC_RESERVE(builder.arena, &builder.graph.nodes, op_count);
    VEC_RESERVE(builder.arena, &builder.last_successors, op_count);
    VEC_RESERVE(builder.arena, &builder.graph.versions, (size_t)op_count + block->argument_count);
    VEC_RESERVE(builder.arena, &builder.graph.uses, op_count);
    VEC_RESERVE(builder.arena, &builder.graph.results, op_count);
    VEC_RESERVE(builder.arena, &builder.graph.predecessors, 2 * (size_t)op_count);
    /* Sizes both tables for all blocks. */
    (void)TABLE_AT(&job->lists, &model->version_indices, job->value_count);
    (void)TABLE_AT(&job->lists, &model->node_indices, job->op_count);
    for (uint32_t i = 0; i < block->argument_count; i++) {
        const struct value *argument = block->arguments[i];
        if (type_is_tensor(argument->type))
            bind_version(&builder, argument,
                         add_version(&builder, argument,
                                     is_read_only_tensor(argument) ? VERSION_READ_ONLY : VERSION_WRITABLE));
    }
    FOR_EACH_OP (op, block) {
        job_poll(job);
        add_node(&builder, op);
    }
    for (uint32_t i = 0; i < builder.graph.versions.count; i++)
        get_version(&builder, i)->alias_class = find_alias_class(&builder, i);
    for (uint32_t i = 0; i < builder.captures.count; i++) {
        struct capture capture = builder.captures.items[i];
        capture.is_written =
            capture.version != NO_INDEX && get_version(&builder, capture.version)->is_written;
        VEC_PUSH(&job->lists, &model->captures, capture);
    }
    return builder.graph;
}
