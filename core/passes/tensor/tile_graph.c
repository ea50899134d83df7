/* Builds the view of one block that bufd-tile searches: its ops on tensors, and the bytes that are live
 * between them. */
#include "core/dialects/linalg/linalg.h"
#include "core/dialects/tensor/tensor.h"
#include "core/ir/effects.h"
#include "core/passes/tensor/tile.h"

/* Bounds the searches among the accesses of one op. */
constexpr uint32_t MAX_ACCESS_COUNT = 64;

struct graph_builder {
    struct tiler *tiler;
    const struct block *block;
    struct tile_graph graph;
    VEC(struct tile_access) accesses; /* of the current op */
    int64_t unread_bytes;             /* of the fills so far that no op has used */
};

static struct tile_tensor *get_tensor(struct graph_builder *builder, struct value *value)
{
    struct job *job = builder->tiler->job;
    struct tile_tensor **entry = &TABLE_AT(&job->lists, &builder->tiler->tensors, value->id);
    if (!*entry || (*entry)->block != builder->block) {
        *entry = ARENA_NEW(&job->scratch, struct tile_tensor);
        (*entry)->value = value;
        (*entry)->block = builder->block;
        (*entry)->root = *entry;
    }
    return *entry;
}

static bool is_free_op(const struct op *op)
{
    return op_is(op, &tensor_empty_op) ||
           (op_is(op, &linalg_fill_op) && op_is(op_get_operand(op, 1)->op, &tensor_empty_op) &&
            !type_is_shaped(op_get_operand(op, 0)->type));
}

static void collect_accesses(struct graph_builder *builder, struct op *op, const struct op *outer)
{
    for (uint32_t i = 0; i < op->operand_count; i++) {
        struct value *value = op_get_operand(op, i);
        if (type_is_tensor(value->type) &&
            (op == outer || !op_contains(outer, block_get_parent_op(value_get_block(value)))))
            VEC_PUSH(&builder->tiler->job->scratch, &builder->accesses,
                     (struct tile_access){.operand = &op->operands[i], .tensor = get_tensor(builder, value)});
    }
}

static enum node_kind classify_op(const struct tiler *tiler, const struct op *op, uint32_t access_count)
{
    unsigned effects = op_get_effects(op);
    if (op_has_trait(op, OP_TERMINATOR) || (effects & OP_WRITES))
        return NODE_BARRIER;
    bool is_view = op_is(op, &tensor_extract_slice_op) || op_is(op, &tensor_expand_shape_op) ||
                   op_is(op, &tensor_collapse_shape_op);
    bool is_fixed = effects || !op->result_count || access_count > MAX_ACCESS_COUNT;
    for (uint32_t i = 0; i < op->result_count; i++) {
        const struct value *result = op->results[i];
        if (!is_plain_tensor(result->type))
            is_fixed = true;
        else if (!is_view && storage_is_pinned(&tiler->dependences.storage, result))
            return NODE_BARRIER;
        else
            is_fixed |= !storage_can_relocate(&tiler->dependences.storage, result);
    }
    if (is_fixed)
        return NODE_FIXED;
    if (is_view)
        return NODE_VIEW;
    if (linalg_is_structured(op) || op_is(op, &linalg_softmax_op))
        return NODE_COMPUTE;
    return op_is(op, &tensor_pad_op) ? NODE_PAD : op_is(op, &tensor_concat_op) ? NODE_CONCAT : NODE_FIXED;
}

/* Whether `result` is computed in a part of another buffer, or updates one that the block does not own. */
static bool is_in_other_buffer(struct graph_builder *builder, const struct value *result)
{
    const struct op *op = result->op;
    if (linalg_is_structured(op) && is_free_op(op_get_operand(op, op->operand_count - 1)->op))
        return false;
    struct aliasing_operand aliasing = get_aliasing_operand(builder->tiler->job, result);
    if (!aliasing_is_write(aliasing))
        return aliasing.kind == ALIASING_READ_ONLY;
    const struct tile_tensor *source = get_tensor(builder, aliasing.source->value);
    return op_is_slice_extraction(source->value->op) ||
           (aliasing.kind == ALIASING_UPDATE && !source->root->bytes && !source->root->is_free);
}

static void define_results(struct graph_builder *builder, struct tile_node *node)
{
    const struct op *op = node->op;
    node->results = ARENA_ARRAY(&builder->tiler->job->scratch, struct tile_tensor *, op->result_count);
    for (uint32_t i = 0; i < op->result_count; i++) {
        if (!type_is_tensor(op->results[i]->type))
            continue;
        struct tile_tensor *tensor = node->results[i] = get_tensor(builder, op->results[i]);
        tensor->definition = node;
        if (op_is_tensor_view(op))
            tensor->root = node->accesses[0].tensor->root;
        else if (!is_in_other_buffer(builder, tensor->value))
            tensor->bytes = cost_model_get_bytes(&builder->tiler->model, tensor->value);
    }
}

static void record_uses(const struct tile_node *node)
{
    for (uint32_t i = 0; i < node->access_count; i++) {
        struct tile_tensor *tensor = node->accesses[i].tensor;
        const struct op *user = node->accesses[i].operand->op;
        const struct buffer_model *model = user->def->buffer;
        tensor->last_use = tensor->root->last_view_use = node->index;
        tensor->root->is_yielded |= op_has_trait(user, OP_TERMINATOR) && !op_has_trait(user, OP_RETURN);
        tensor->root->is_inserted |=
            op_is(user, &tensor_pad_op) || op_is(user, &tensor_concat_op) ||
            (model && (model->subset == SUBSET_INSERT || model->subset == SUBSET_INSERT_WHOLE));
    }
}

static void add_op(struct graph_builder *builder, struct op *op, int64_t live_bytes)
{
    struct job *job = builder->tiler->job;
    if (is_free_op(op)) {
        struct tile_tensor *tensor = get_tensor(builder, op->results[0]);
        tensor->is_free = true;
        /* The profile counts a fill from here on, but it needs no buffer before its first user. */
        if (op_is(op, &linalg_fill_op) && op->results[0]->first_use)
            tensor->unread_bytes = cost_model_get_bytes(&builder->tiler->model, op->results[0]);
        builder->unread_bytes += tensor->unread_bytes;
        return;
    }
    builder->accesses.count = 0;
    collect_accesses(builder, op, op);
    if (op->region_count)
        FOR_EACH_NESTED_OP (inner, op)
            collect_accesses(builder, inner, op);
    if (!builder->accesses.count && !op_get_effects(op) && !op->region_count && op->next)
        return;
    for (uint32_t i = 0; i < builder->accesses.count; i++) {
        builder->unread_bytes -= builder->accesses.items[i].tensor->unread_bytes;
        builder->accesses.items[i].tensor->unread_bytes = 0;
    }
    struct tile_node *node = ARENA_NEW(&job->scratch, struct tile_node);
    *node = (struct tile_node){
        .op = op,
        .accesses = ARENA_ARRAY(&job->scratch, struct tile_access, builder->accesses.count),
        .access_count = builder->accesses.count,
        .index = builder->graph.nodes.count,
        .live_bytes = max_int64(live_bytes - builder->unread_bytes, 0),
        .kind = classify_op(builder->tiler, op, builder->accesses.count),
    };
    for (uint32_t i = 0; i < node->access_count; i++)
        node->accesses[i] = builder->accesses.items[i];
    record_uses(node);
    define_results(builder, node);
    VEC_PUSH(&job->scratch, &builder->graph.nodes, node);
}

/* A use in another block of the region counts as a use by the terminator. */
static void record_uses_in_other_blocks(const struct tile_graph *graph, const struct block *block)
{
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        const struct tile_node *node = graph->nodes.items[i];
        for (uint32_t r = 0; r < node->op->result_count; r++) {
            struct tile_tensor *tensor = node->results[r];
            FOR_EACH_USE (use, node->op->results[r]) {
                if (tensor && !op_find_ancestor_in_block(use->op, block)) {
                    tensor->last_use = tensor->root->last_view_use = graph->nodes.count - 1;
                    tensor->root->is_yielded = true;
                }
            }
        }
    }
}

/* The cost model gives a pad or a concatenation a new buffer, but later passes compute its sources there. */
static void discount_sources(struct tile_node *node)
{
    int64_t source_bytes = 0;
    for (uint32_t i = 0; i < node->access_count; i++) {
        const struct tile_tensor *source = node->accesses[i].tensor;
        if (source->last_view_use == node->index && source->definition &&
            source->definition->kind != NODE_FIXED)
            source_bytes += source->bytes;
    }
    node->live_bytes = max_int64(node->live_bytes - source_bytes, node->cut_bytes);
}

static void compute_cut_bytes(const struct tile_graph *graph)
{
    int64_t bytes = 0;
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        struct tile_node *node = graph->nodes.items[i];
        for (uint32_t r = 0; r < node->op->result_count; r++) {
            const struct tile_tensor *tensor = node->results[r];
            if (tensor && tensor->last_view_use > i) {
                bytes += tensor->bytes;
                graph->nodes.items[tensor->last_view_use]->cut_bytes -= tensor->bytes;
            }
        }
        node->cut_bytes = bytes += node->cut_bytes;
        if (node->kind == NODE_PAD || node->kind == NODE_CONCAT)
            discount_sources(node);
    }
}

struct tile_graph tile_graph_build(struct tiler *tiler, const struct block *block,
                                   const struct memory_profile *profile)
{
    struct graph_builder builder = {.tiler = tiler, .block = block};
    uint32_t profile_index = 0;
    FOR_EACH_OP (op, block) {
        bool is_measured = profile_index < profile->count && profile->ops[profile_index] == op;
        add_op(&builder, op, is_measured ? profile->live_bytes[profile_index++] : 0);
        job_poll(tiler->job);
    }
    if (block->next || block->previous)
        record_uses_in_other_blocks(&builder.graph, block);
    compute_cut_bytes(&builder.graph);
    return builder.graph;
}
