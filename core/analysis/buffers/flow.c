/* Builds the buffer flow graph in one walk over each function, callees first. */
#include "core/analysis/buffers/graph_builder.h"
#include "core/ir/effects.h"

/* ---- Escapes and equivalences */

bool op_accesses_container(const struct op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_container(op_get_operand(op, i)->type))
            return !op_has_trait(op, OP_TERMINATOR) && !op_is_region_branch(op);
    return false;
}

static void record_opaque_op(struct graph_builder *builder, struct op *op)
{
    if (!builder->flow->opaque_op)
        builder->flow->opaque_op = op;
}

/* If all sources of `node` other than itself are one node defined before `op`, that node replaces it. */
static void resolve_if_trivial(struct graph_builder *builder, struct buffer_node *node, const struct op *op)
{
    struct buffer_node *unique_source = nullptr;
    FOR_EACH_SOURCE (edge, node) {
        struct buffer_node *source = node_find_representative(edge->source);
        if (source != node && unique_source && source != unique_source)
            return;
        if (source != node)
            unique_source = source;
    }
    if (unique_source && unique_source->definition_point < builder->flow->op_points[op->id].first)
        node->replacement = unique_source;
}

/* ---- Operands */

bool op_only_feeds_free(const struct op *op)
{
    if (!op->result_count || !value_has_one_use(op->results[0]) ||
        operand_get_effects(op->results[0]->first_use) != EFFECT_FREE ||
        result_get_buffer_source(op->results[0]) != BUFFER_VIEW)
        return false;
    for (uint32_t i = 1; i < op->result_count; i++)
        if (op->results[i]->first_use)
            return false;
    return true;
}

/* An address that is only compared gives no access to the buffer. */
static bool is_only_compared(struct job *job, const struct op *op)
{
    if (op->result_count != 1 || op->results[0]->type != type_get_index(job))
        return false;
    FOR_EACH_USE (use, op->results[0])
        if (op_get_own_effects(use->op) || use->op->region_count || use->op->result_count != 1 ||
            use->op->results[0]->type != type_get_bool(job))
            return false;
    return true;
}

static void record_exposure(struct graph_builder *builder, struct op *op, struct buffer_node *node)
{
    if (op_has_handle_result(op) && !op_is_task(op))
        VEC_PUSH(&builder->job->scratch, &builder->handle_sources, (struct handle_source){node, op});
    if (!op_has_trait(op, OP_EFFECTS_LISTED))
        graph_record_possible_store(node, op);
    bool is_tensor_view = op->result_count == 1 && type_is_tensor(op->results[0]->type);
    if (!op_has_trait(op, OP_EFFECTS_LISTED) || !(is_tensor_view || is_only_compared(builder->job, op)))
        graph_record_address_taken(builder, node);
}

/* `opaque_region_start` is the program point of the innermost enclosing op whose regions may run at any
 * time. */
static void visit_operand(struct graph_builder *builder, struct operand *operand,
                          uint32_t opaque_region_start)
{
    struct op *op = operand->op;
    struct buffer_node *node = graph_get_node(builder, operand->value);
    unsigned effects = op_has_trait(op, OP_CALL | OP_RETURN) ? 0 : operand_get_effects(operand);
    if (effects != EFFECT_FREE && (effects || !op_only_feeds_free(op)))
        graph_record_use(builder, node, op);
    if (effects & EFFECT_FREE) {
        node->flags |= BUFFER_FLAG_FREED;
        VEC_PUSH(&builder->job->scratch, &builder->flow->frees, operand);
    }
    if (effects & EFFECT_ESCAPE)
        (op_accesses_container(op) || op->def->token_role == TOKEN_YIELD ? graph_record_store
                                                                         : graph_record_escape)(node, op);
    if (effects & EFFECT_EXPOSE)
        record_exposure(builder, op, node);
    if (node->definition_point < opaque_region_start)
        node->flags |= BUFFER_FLAG_EXPOSED;
    if (node->definition_point < opaque_region_start || (effects & EFFECT_EXPOSE))
        graph_record_asynchronous_uses(builder, node, op);
    if (op_has_trait(op, OP_RETURN))
        node->is_returned = true;
}

/* ---- Results */

/* A value of unknown provenance may alias any memref operand, except a container that it is loaded from. */
static void add_unknown_value(struct graph_builder *builder, const struct op *op, struct value *value,
                              struct buffer_node **auxiliary_node)
{
    if (!*auxiliary_node) {
        *auxiliary_node = graph_add_auxiliary_node(builder, op);
        for (uint32_t i = 0; i < op->operand_count; i++) {
            const struct type *type = op_get_operand(op, i)->type;
            if (type_is_memref(type) &&
                !(type_is_memref(type->element) && op_has_trait(op, OP_EFFECTS_LISTED)))
                graph_add_edge(builder, graph_get_node(builder, op_get_operand(op, i)), *auxiliary_node);
        }
    }
    graph_add_edge(builder, *auxiliary_node,
                   graph_add_node(builder, value, value_get_block(value), NODE_OTHER, PROVENANCE_UNKNOWN));
}

static void add_view(struct graph_builder *builder, struct value *result, struct value *view_source)
{
    builder->flow->nodes_by_value[result->id] = graph_get_node(builder, view_source);
    VEC_PUSH(&builder->job->scratch, &builder->flow->views, result);
}

static void add_select(struct graph_builder *builder, struct op *op, struct value *result)
{
    struct buffer_node *node = graph_add_node(builder, result, op->block, NODE_SELECT, 0);
    graph_add_edge(builder, graph_get_node(builder, op_get_operand(op, 1)), node);
    graph_add_edge(builder, graph_get_node(builder, op_get_operand(op, 2)), node);
    resolve_if_trivial(builder, node, op);
}

/* An op that does not list its effects is like a call: it may return one new buffer twice. */
static void add_allocation(struct graph_builder *builder, struct value *result, struct buffer_node **first)
{
    struct buffer_node *node = graph_add_node(builder, result, result->op->block, NODE_HEAP, PROVENANCE_HEAP);
    if (!*first)
        *first = node;
    else if (!op_has_trait(result->op, OP_EFFECTS_LISTED))
        node->first_aliasing_result = (*first)->first_aliasing_result = *first;
}

static bool is_buffer_select(const struct op *op)
{
    return op->operand_count == 3 && op_get_operand(op, 0)->type->kind == TYPE_INTEGER &&
           type_is_memref(op_get_operand(op, 1)->type) && type_is_memref(op_get_operand(op, 2)->type);
}

static void visit_results(struct graph_builder *builder, struct op *op)
{
    struct buffer_node *auxiliary_node = nullptr, *first_allocation = nullptr;
    struct value *view_source = op_find_first_memref_operand(op);
    for (uint32_t i = 0; i < op->result_count; i++) {
        struct value *result = op->results[i];
        if (!type_is_memref(result->type))
            continue;
        enum buffer_source source = result_get_buffer_source(result);
        if (op_is_region_branch(op))
            graph_add_node(builder, result, op->block, NODE_MERGE, 0);
        else if (source == BUFFER_VIEW && view_source)
            add_view(builder, result, view_source);
        else if (source == BUFFER_SELECT && is_buffer_select(op))
            add_select(builder, op, result);
        else if (source == BUFFER_HEAP)
            add_allocation(builder, result, &first_allocation);
        else if (source == BUFFER_STACK || source == BUFFER_BORROWED)
            graph_add_node(builder, result, op->block, NODE_OTHER, PROVENANCE_UNOWNED);
        else if (op->def->token_role == TOKEN_CHAIN && !view_source)
            graph_add_node(builder, result, op->block, NODE_OTHER, PROVENANCE_DEVICE);
        else
            add_unknown_value(builder, op, result, &auxiliary_node);
    }
}

/* ---- Control flow */

static void add_branch_edges(struct graph_builder *builder, const struct op *op,
                             struct successor_operands branch)
{
    for (uint32_t i = 0; i < branch.operands.count; i++)
        if (type_is_memref(branch.inputs[i]->type))
            graph_add_edge(builder, graph_get_node(builder, op_get_operand(op, branch.operands.first + i)),
                           builder->flow->nodes_by_value[branch.inputs[i]->id]);
}

static void add_exit_edges(struct graph_builder *builder, struct successor_operands branch)
{
    struct buffer_node **nodes = builder->flow->nodes_by_value;
    for (uint32_t i = 0; branch.exit_inputs && i < branch.operands.count; i++)
        if (type_is_memref(branch.inputs[i]->type))
            graph_add_edge(builder, nodes[branch.inputs[i]->id], nodes[branch.exit_inputs[i]->id])->is_exit =
                true;
}

static void record_escaping_operands(struct graph_builder *builder, const struct op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_memref(op_get_operand(op, i)->type))
            graph_record_escape(graph_get_node(builder, op_get_operand(op, i)), op);
}

static void visit_terminator(struct graph_builder *builder, struct op *op)
{
    struct op *parent = op_get_parent(op);
    for (uint32_t i = 0; i < op->successor_count; i++)
        add_branch_edges(builder, op, branch_get_successor_operands(op, i));
    if (op->successor_count ? op->def->branch != nullptr : op_has_trait(op, OP_RETURN))
        return;
    if (op->def->token_role == TOKEN_YIELD)
        return;
    if (!op->successor_count && op_is_region_branch(parent)) {
        add_branch_edges(builder, op, terminator_get_successor_operands(op));
        add_exit_edges(builder, terminator_get_successor_operands(op));
    } else if (op->successor_count || !op_has_payload_regions(parent)) {
        record_escaping_operands(builder, op);
        record_opaque_op(builder, op->successor_count || op_has_trait(parent, OP_FUNCTION) ? op : parent);
    }
}

/* The arguments of non-entry blocks and the iter_args of loops are merge nodes. */
static void visit_block_arguments(struct graph_builder *builder, struct block *block)
{
    const struct op *op = block_get_parent_op(block);
    uint32_t carried = op_is_for_like(op)     ? op->result_count
                       : op_is_while_like(op) ? block->argument_count
                                              : 0;
    struct buffer_node *auxiliary_node = nullptr;
    for (uint32_t i = 0; i < block->argument_count; i++) {
        struct value *argument = block->arguments[i];
        if (!type_is_memref(argument->type))
            continue;
        builder->buffer_op_count++;
        if (block->previous || i + carried >= block->argument_count)
            graph_add_node(builder, argument, block, NODE_MERGE, 0);
        else if (op_has_trait(op, OP_FUNCTION))
            graph_add_node(builder, argument, block, NODE_OTHER, PROVENANCE_PARAMETER);
        else
            add_unknown_value(builder, op, argument, &auxiliary_node);
    }
}

static void visit_region_arguments(struct graph_builder *builder, const struct region *region)
{
    const struct cfg *cfg = region->first != region->last ? region_get_cfg(builder->job, region) : nullptr;
    if (!cfg && region->first)
        visit_block_arguments(builder, region->first);
    for (uint32_t i = 0; cfg && i < cfg->count; i++)
        visit_block_arguments(builder, cfg_iterate_node_arguments(cfg, i)->block);
}

static void define_values(struct graph_builder *builder, struct value *const *values, uint32_t count)
{
    builder->point++;
    for (uint32_t i = 0; i < count; i++) {
        struct buffer_node *node = builder->flow->nodes_by_value[values[i]->id];
        if (node && node->value == values[i])
            node->definition_point = builder->point;
    }
}

struct nesting_context {
    uint32_t depth, opaque_region_start;
};

static void visit_regions(struct graph_builder *builder, struct op *op, struct nesting_context outer);

static void visit_op(struct graph_builder *builder, struct op *op, struct nesting_context context)
{
    struct program_point_range *points = &builder->flow->op_points[op->id];
    points->first = ++builder->point;
    bool has_memref_operand = false, has_memref_result = false;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        if (type_is_memref(op_get_operand(op, i)->type)) {
            has_memref_operand = true;
            visit_operand(builder, &op->operands[i], context.opaque_region_start);
        }
    }
    for (uint32_t i = 0; i < op->result_count; i++)
        has_memref_result |= type_is_memref(op->results[i]->type);
    if (has_memref_operand || has_memref_result) {
        builder->buffer_op_count++;
        if (op_has_trait(op, OP_UNREGISTERED) ||
            (has_memref_result && op->region_count && op_has_unknown_region_flow(op)))
            record_opaque_op(builder, op);
        if (op->def->token_role == TOKEN_START)
            VEC_PUSH(&builder->job->scratch, &builder->async_calls, op);
        if (op_has_trait(op, OP_CALL))
            graph_add_call(builder, op);
        else if (has_memref_result)
            visit_results(builder, op);
    }
    if (builder->returns_descriptors && op_has_trait(op, OP_CALL))
        graph_add_returned_descriptors(builder, op);
    if (op->region_count && !op_has_definition_regions(op) && !op_has_trait(op, OP_FUNCTION))
        visit_regions(builder, op, context);
    if (has_memref_operand && !op->next && op == block_get_terminator(op->block))
        visit_terminator(builder, op);
    points->end = builder->point + 1;
}

static void visit_block(struct graph_builder *builder, struct block *block, struct nesting_context context)
{
    builder->flow->blocks[block->id].depth = context.depth;
    define_values(builder, block->arguments, block->argument_count);
    FOR_EACH_OP (op, block) {
        job_poll(builder->job);
        visit_op(builder, op, context);
    }
}

/* A branch without a branch interface may pass any buffer to the block's arguments. */
static void mark_unknown_arguments(struct graph_builder *builder, const struct cfg_node *node)
{
    struct op *opaque_branch = nullptr;
    for (uint32_t i = 0; node->has_opaque_edge && i < node->predecessor_count; i++)
        if (!node->predecessors[i].from->branch->def->branch)
            opaque_branch = node->predecessors[i].from->branch;
    for (uint32_t i = 0; opaque_branch && i < node->block->argument_count; i++) {
        if (type_is_memref(node->block->arguments[i]->type)) {
            graph_get_node(builder, node->block->arguments[i])->provenance |= PROVENANCE_UNKNOWN;
            record_opaque_op(builder, opaque_branch);
        }
    }
}

static void visit_multi_block_region(struct graph_builder *builder, const struct region *region,
                                     struct nesting_context context)
{
    struct arena *scratch = &builder->job->scratch;
    const struct cfg *cfg = region_get_cfg(builder->job, region);
    struct block_order *order = ARENA_NEW(scratch, struct block_order);
    *order = (struct block_order){cfg->reachable_count,
                                  ARENA_ARRAY(scratch, const struct cfg_node *, cfg->reachable_count),
                                  ARENA_ARRAY(scratch, uint32_t, cfg->reachable_count + 1), cfg->has_cycle};
    for (uint32_t i = 0; i < order->count; i++) {
        const struct cfg_node *node = order->nodes[cfg->nodes[i].subtree_begin] = &cfg->nodes[i];
        builder->flow->blocks[node->block->id] =
            (struct block_position){.order = order, .block_index = node->subtree_begin};
    }
    for (uint32_t i = 0; i < order->count; i++) {
        order->first_points[i] = builder->point + 1;
        visit_block(builder, block_order_get_block(order, i), context);
        mark_unknown_arguments(builder, order->nodes[i]);
    }
    order->first_points[order->count] = builder->point + 1;
}

static void resolve_values(struct graph_builder *builder, struct value *const *values, uint32_t count,
                           const struct op *op)
{
    for (uint32_t i = 0; i < count; i++)
        if (type_is_memref(values[i]->type))
            resolve_if_trivial(builder, builder->flow->nodes_by_value[values[i]->id], op);
}

static void visit_regions(struct graph_builder *builder, struct op *op, struct nesting_context outer)
{
    uint32_t previous_buffer_op_count = builder->buffer_op_count;
    struct nesting_context inner = {outer.depth + 1, outer.opaque_region_start};
    bool is_opaque = (op_has_unknown_region_flow(op) || op_has_trait(op, OP_ASYNCHRONOUS)) &&
                     !op_has_trait(op, OP_FUNCTION);
    if (is_opaque)
        inner.opaque_region_start = builder->point;
    builder->opaque_depth += is_opaque;
    for (uint32_t r = 0; r < op->region_count; r++)
        visit_region_arguments(builder, &op->regions[r]);
    struct successor_operands entry =
        op_is_loop_like(op) ? loop_get_entry_operands(op) : (struct successor_operands){};
    add_branch_edges(builder, op, entry);
    for (uint32_t r = 0; r < op->region_count; r++) {
        const struct region *region = &op->regions[r];
        if (region->first != region->last)
            visit_multi_block_region(builder, region, inner);
        else if (region->first)
            visit_block(builder, region->first, inner);
    }
    builder->opaque_depth -= is_opaque;
    if (builder->buffer_op_count == previous_buffer_op_count && !builder->handle_sources.count)
        return;
    VEC_PUSH(&builder->job->scratch, &builder->flow->scopes, op);
    if (!op_is_region_branch(op))
        return;
    define_values(builder, op->results, op->result_count);
    if (op_is_for_like(op))
        resolve_values(builder, entry.inputs, entry.operands.count, op);
    resolve_values(builder, op->results, op->result_count, op);
}

/* ---- Functions */

static void merge_equivalent_node(struct graph_builder *builder, struct buffer_node *node,
                                  struct buffer_node *equivalent)
{
    if (equivalent->last_user)
        graph_record_use(builder, node, equivalent->last_user);
    if (equivalent->escaping_op)
        node->escaping_op = equivalent->escaping_op;
    node->flags |= equivalent->flags;
    node->is_returned |= equivalent->is_returned;
    equivalent->sources = nullptr;
}

/* Completes the nodes with an index of at least `first`, once all equivalences among them are known. */
static void finalize_nodes(struct graph_builder *builder, uint32_t first)
{
    struct buffer_flow *flow = builder->flow;
    union_find_grow(&builder->job->scratch, &flow->classes, flow->nodes.count);
    for (uint32_t i = first; i < flow->nodes.count; i++) {
        struct buffer_node *node = flow->nodes.items[i];
        if (node->replacement)
            merge_equivalent_node(builder, node_find_representative(node), node);
        flow->has_escapes |= (node->flags & BUFFER_FLAG_ESCAPES) != 0;
        if (node->last_use < node->definition_point)
            node->last_use = node->definition_point;
        if (node->first_aliasing_result)
            union_find_merge(&flow->classes, i, node->first_aliasing_result->index);
        FOR_EACH_SOURCE (edge, node) {
            edge->source = node_find_representative(edge->source);
            assert(edge->target == node && !node->replacement);
            edge->next_target = edge->source->targets;
            edge->source->targets = edge;
            union_find_merge(&flow->classes, i, edge->source->index);
        }
    }
}

/* What a returned token or handle refers to outlives the function, unless the caller passed it in. */
static void mark_escaping_allocations(struct buffer_flow *flow, uint32_t first)
{
    for (uint32_t i = first; i < flow->nodes.count; i++) {
        struct buffer_node *node = flow->nodes.items[i];
        if (node->kind != NODE_CALL_RESULT && (node->sources || node->provenance == PROVENANCE_PARAMETER))
            continue;
        if (node->flags & BUFFER_FLAG_TASK_RETURNED)
            node->flags |= BUFFER_FLAG_ESCAPES | BUFFER_FLAG_TASK_PENDING;
        if (node->flags & BUFFER_FLAG_HANDLE_RETURNED)
            node->flags |= BUFFER_FLAG_ESCAPES;
    }
}

static void visit_function(struct graph_builder *builder, struct op *function)
{
    uint32_t first = builder->flow->nodes.count;
    builder->flow->op_points[function->id].first = ++builder->point;
    visit_regions(builder, function, (struct nesting_context){});
    graph_add_handles(builder);
    finalize_nodes(builder, first);
    buffer_flow_propagate_provenance(builder->flow, first);
    buffer_flow_propagate_flags(builder->flow, first);
    buffer_flow_propagate_exposure(builder->flow, first);
    if (builder->flow->has_handles)
        mark_escaping_allocations(builder->flow, first);
    graph_summarize_function(builder, function);
}

struct buffer_flow *buffer_flow_build(struct job *job, struct op *root, returns_owned_callback *returns_owned,
                                      void *data)
{
    struct arena *scratch = &job->scratch;
    struct buffer_flow *flow = ARENA_NEW(scratch, struct buffer_flow);
    flow->job = job;
    flow->nodes_by_value = ARENA_ARRAY(scratch, struct buffer_node *, job->value_count);
    flow->op_points = ARENA_ARRAY(scratch, struct program_point_range, job->op_count);
    flow->blocks = ARENA_ARRAY(scratch, struct block_position, job->block_count);
    struct graph_builder builder = {
        .job = job, .flow = flow, .returns_owned = returns_owned, .callback_data = data};
    const struct call_graph *graph = builder.graph = flow->call_graph = call_graph_build(job, root);
    graph_initialize_callees(&builder);
    flow->function_nodes = ARENA_ARRAY(scratch, struct range, graph->count);
    for (uint32_t i = 0; i < graph->count; i++) {
        uint32_t first = flow->nodes.count;
        if (graph->nodes[i].body)
            visit_function(&builder, call_graph_forward_to_body(graph, i));
        flow->function_nodes[i] = (struct range){first, flow->nodes.count - first};
    }
    assert(builder.opaque_depth == 0 && builder.handle_sources.count == 0);
    flow->point_count = builder.point + 1;
    graph_connect_calls(&builder);
    buffer_flow_propagate_flags(flow, 0);
    return flow;
}
