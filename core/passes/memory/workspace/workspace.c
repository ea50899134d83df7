/* bufd-workspace: replaces every heap allocation by a view of a workspace that the caller passes. It runs in
 * place of deallocation. A buffer's live range is an interval of program points that covers every value that
 * it may reach. A callee's workspace is one more buffer of its caller. */
#include "core/passes/memory/workspace/workspace.h"

#include "core/dialects/arith/arith.h"
#include "core/dialects/cf/cf.h"
#include "core/dialects/func/func.h"
#include "core/dialects/memref/memref.h"
#include "core/ir/data_layout.h"
#include "core/ir/effects.h"
#include "core/ir/symbol_uses.h"
#include "core/ir/symbols.h"
#include "core/passes/memory/added_arguments.h"
#include "core/passes/memory/allocations.h"
#include "core/passes/memory/memory_passes.h"
#include "core/text/text.h"

#include <stdlib.h>

struct workspace_options {
    bool is_exhaustive;
};

/* An allocation, or a call that takes a workspace. */
struct workspace_buffer {
    struct op *op;
    const struct size_expr *size; /* of one slot */
    struct slot_plan slots;
    struct value *offset;
};

struct module_state {
    struct workspace_planner planner;
    const struct buffer_flow *flow;
    const struct buffer_lifetimes *lifetimes;
    /* By node index, over all nodes that its allocation may reach: the end of the last use, and the
     * complement of the first program point at which one of them is a block argument. */
    uint32_t *ends, *inverted_starts;
    bool *is_in_workspace; /* by node index: it may be a view of a workspace */
    int64_t alignment;
    enum packing_effort effort;
};

struct function_state {
    struct job *job;
    struct module_state *module;
    const struct call_node *node;
    struct workspace_function *function;
    struct arena_layout layout;
    struct slot_assigner slots;
    op_vec frees;
};

bool workspace_report_error(struct job *job, const struct op *op, const char *reason)
{
    return diag_error(job, op->location, "workspace", "cannot use a workspace for '%s': %s", op->def->name,
                      reason);
}

const char *workspace_describe_size(const struct workspace_planner *planner, const struct value *buffer)
{
    const char *reason = nullptr;
    for (uint32_t i = 0; !reason && i < buffer->type->rank; i++)
        reason = size_format_unknown_reason(planner->job, size_get_dim(planner->sizes, buffer, i));
    return reason;
}

/* ---- Live ranges */

static uint32_t get_region_end(const struct buffer_flow *flow, const struct block *block)
{
    const struct block_order *order = flow->blocks[block->id].order;
    return order ? order->first_points[order->count] : flow->op_points[block->last->id].end;
}

/* The first program point from which the value of `node` is not used. */
static uint32_t get_node_end(const struct buffer_flow *flow, const struct buffer_node *node)
{
    if (node->task_level || (flow->has_handles && buffer_has_untracked_uses(node)) || node->is_returned)
        return UINT32_MAX;
    const struct op *parent = block_get_parent_op(node->block);
    bool is_argument = node->value && node->value->block;
    if (is_argument && op_is_loop_like(parent))
        return flow->op_points[parent->id].end;
    const struct op *user = op_find_ancestor_in_region(node->last_user, node->block->region);
    const struct block_order *order = flow->blocks[node->block->id].order;
    if (buffer_has_untracked_uses(node) ||
        (order && order->has_cycle && (is_argument || (user && user->block != node->block))))
        return get_region_end(flow, node->block);
    user = user ? user : node->last_user;
    return user ? flow->op_points[user->id].end : 0;
}

static void compute_live_ranges(struct module_state *module)
{
    const struct buffer_flow *flow = module->flow;
    struct job *job = flow->job;
    module->ends = ARENA_ARRAY(&job->scratch, uint32_t, flow->nodes.count);
    module->inverted_starts = ARENA_ARRAY(&job->scratch, uint32_t, flow->nodes.count);
    module->is_in_workspace = ARENA_ARRAY(&job->scratch, bool, flow->nodes.count);
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        const struct buffer_node *node = flow->nodes.items[i];
        job_poll(job);
        if (node->replacement || !node->block)
            continue;
        module->ends[i] = get_node_end(flow, node);
        const struct op *parent = block_get_parent_op(node->block);
        if (node->value && node->value->block && (node->block->previous || op_is_loop_like(parent)))
            module->inverted_starts[i] =
                ~flow->op_points[(node->block->previous ? node->block->first : parent)->id].first;
    }
    buffer_flow_propagate_maximum(flow, module->ends);
    buffer_flow_propagate_maximum(flow, module->inverted_starts);
}

static void mark_in_workspace(struct module_state *module, struct buffer_node *first)
{
    struct job *job = module->flow->job;
    node_vec pending = {};
    VEC_PUSH(&job->scratch, &pending, first);
    while (pending.count) {
        const struct buffer_node *node = VEC_POP(&pending);
        if (module->is_in_workspace[node->index])
            continue;
        module->is_in_workspace[node->index] = true;
        FOR_EACH_TARGET (edge, node)
            VEC_PUSH(&job->scratch, &pending, edge->target);
    }
}

/* ---- Collection */

static bool is_repeated(const struct buffer_flow *flow, const struct op *op)
{
    for (; !op_has_trait(op, OP_FUNCTION); op = op_get_parent(op)) {
        const struct block_order *order = flow->blocks[op->block->id].order;
        if (op_has_repetitive_regions(op_get_parent(op)) ||
            (order && order->has_cycle && op->block->previous))
            return true;
    }
    return false;
}

/* Extends the live range of `item` to that of `buffer`. */
static bool include_buffer(struct function_state *state, struct layout_item *item, const struct value *buffer)
{
    struct module_state *module = state->module;
    struct buffer_node *node = buffer_flow_get_node(module->flow, buffer);
    if (node->flags & (BUFFER_FLAG_ESCAPES | BUFFER_FLAG_HANDLE_RETURNED | BUFFER_FLAG_TASK_RETURNED))
        return workspace_report_error(state->job, buffer->op,
                                      "its buffer escapes, so it may be used after the function returns");
    if (module->flow->has_handles && buffer_has_untracked_uses(node) &&
        is_repeated(module->flow, buffer->op) &&
        buffer_get_scope_depth(module->lifetimes, node) < buffer_flow_get_depth(module->flow, node))
        return workspace_report_error(state->job, buffer->op,
                                      "an asynchronous task may use its buffer after its iteration");
    mark_in_workspace(module, node);
    state->function->returns_workspace |= buffer_may_be_returned(module->lifetimes, node);
    uint32_t start = ~module->inverted_starts[node->index], end = module->ends[node->index];
    item->start = start < item->start ? start : item->start;
    item->end = end > item->end ? end : item->end;
    return true;
}

static bool add_buffer(struct function_state *state, struct op *op, const struct size_expr *size,
                       bool backs_results)
{
    struct job *job = state->job;
    const struct program_point_range *points = state->module->flow->op_points;
    struct workspace_buffer *buffer = ARENA_NEW(&job->scratch, struct workspace_buffer);
    *buffer = (struct workspace_buffer){.op = op, .size = size};
    struct layout_item item = {size, points[op->id].first, points[op->id].end, .owner = buffer};
    bool is_carried = false;
    for (uint32_t i = 0; backs_results && i < op->result_count; i++) {
        if (!type_is_memref(op->results[i]->type))
            continue;
        if (!include_buffer(state, &item, op->results[i]))
            return false;
        uint32_t node_index = buffer_flow_get_node(state->module->flow, op->results[i])->index;
        is_carried |= ~state->module->inverted_starts[node_index] <= points[op->id].first;
    }
    if (!size_get_constant(size))
        buffer->slots.count = size_from_constant(job, 1);
    else if (!slots_plan(&state->slots, op, is_carried, &buffer->slots))
        return false;
    if (buffer->slots.parallel_loops.count) {
        struct program_point_range loop = points[VEC_LAST(&buffer->slots.parallel_loops)->id];
        item.start = loop.first < item.start ? loop.first : item.start;
        item.end = loop.end > item.end ? loop.end : item.end;
    }
    if (buffer->slots.parallel_loops.count || buffer->slots.carriers.count)
        item.size = size_multiply(job, size_align(job, size, state->layout.alignment), buffer->slots.count);
    else if (op_is(op, &memref_alloc_op) && allocation_get_alignment(op) <= ARENA_ALIGNMENT_BYTES)
        item.element = op->results[0]->type->element;
    if (!item.size || size_get_constant(item.size) >= MAX_ARENA_ITEM_BYTES)
        return workspace_report_error(job, op,
                                      arena_printf(&job->arena,
                                                   "its buffers of type '%s' need at least 2^40 bytes",
                                                   type_to_text(job, op->results[0]->type)));
    VEC_PUSH(&job->scratch, &state->layout.items, item);
    return true;
}

static bool add_allocation(struct function_state *state, struct op *op)
{
    struct job *job = state->job;
    const struct value *buffer = op->results[0];
    const struct type *type = buffer->type;
    if (!op_is(op, &memref_alloc_op))
        return workspace_report_error(job, op, "it allocates, and only 'memref.alloc' can be replaced");
    if (type->layout || type->space || type_is_memref(type->element) ||
        data_layout_get_element(type->element).size == DYNAMIC)
        return workspace_report_error(
            job, op,
            arena_printf(&job->scratch,
                         "its type is '%s'; expected the identity layout, the default memory space, and "
                         "scalar or vector elements of a known size",
                         type_to_text(job, type)));
    const struct size_expr *size = buffer_get_size_bound(job, state->module->planner.sizes, buffer, true);
    const char *reason = size ? nullptr : workspace_describe_size(&state->module->planner, buffer);
    if (!size)
        return workspace_report_error(
            job, op,
            arena_printf(&job->scratch, "its size %s", reason ? reason : "overflows the index type"));
    return add_buffer(state, op, size, true);
}

static bool has_memref_result(const struct op *op)
{
    for (uint32_t i = 0; i < op->result_count; i++)
        if (type_is_memref(op->results[i]->type))
            return true;
    return false;
}

/* A public function takes a workspace even if it needs none, so that its signature is predictable. */
static bool takes_workspace(const struct workspace_planner *planner, const struct call_node *node)
{
    return node->body && op_is(node->function, &func_func_op) &&
           !planner->has_non_call_use[node->function->id] &&
           (symbol_is_public(node->function) || planner->functions[node->index].has_buffers);
}

static bool add_call(struct function_state *state, struct op *call)
{
    struct job *job = state->job;
    const struct workspace_planner *planner = &state->module->planner;
    const struct call_node *callee = call_graph_get_node(planner->graph, call);
    if (!callee || !callee->body)
        return !has_memref_result(call) ||
               workspace_report_error(job, call, "the external function returns a buffer that it allocates");
    if (!takes_workspace(planner, callee))
        return true;
    const struct workspace_function *function = &planner->functions[callee->index];
    const struct size_expr *size = function->size
                                       ? size_translate_to_caller(planner->sizes, call, function->size)
                                       : size_from_constant(job, 0);
    const struct size_expr *bound = size_clamp(job, size_get_upper_bound(job, size));
    const char *reason = size && !bound ? size_format_unknown_reason(job, size) : nullptr;
    if (!bound)
        return workspace_report_error(job, call,
                                      arena_printf(&job->scratch, "the size of the callee's workspace %s",
                                                   reason ? reason : "is not representable"));
    return add_buffer(state, call, bound, function->returns_workspace);
}

static bool collect_op(struct function_state *state, struct op *op)
{
    if (op_has_trait(op, OP_CALL))
        return add_call(state, op);
    for (uint32_t i = 0; i < op->result_count; i++)
        if (type_is_memref(op->results[i]->type) && result_get_buffer_source(op->results[i]) == BUFFER_HEAP)
            return add_allocation(state, op);
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (operand_get_effects(&op->operands[i]) & EFFECT_FREE) {
            VEC_PUSH(&state->job->scratch, &state->frees, op);
            break;
        }
    return true;
}

static const struct buffer_node *find_workspace_node(const struct module_state *module,
                                                     const struct value *value)
{
    const struct buffer_node *node =
        type_is_memref(value->type) ? buffer_flow_get_node(module->flow, value) : nullptr;
    return node && module->is_in_workspace[node->index] ? node : nullptr;
}

/* Erases the frees of buffers in the workspace. */
static bool erase_frees(struct function_state *state)
{
    const struct module_state *module = state->module;
    for (uint32_t i = 0; i < state->frees.count; i++) {
        struct op *op = state->frees.items[i];
        const struct buffer_node *node = nullptr;
        for (uint32_t k = 0; !node && k < op->operand_count; k++)
            node = find_workspace_node(module, op_get_operand(op, k));
        if (node && (!op_is(op, &memref_dealloc_op) ||
                     node->provenance & (PROVENANCE_PARAMETER | PROVENANCE_UNKNOWN)))
            return workspace_report_error(state->job, op,
                                          "it may free a buffer of the workspace or one of the caller");
        if (node)
            op_erase(op);
    }
    for (uint32_t i = 0; i < state->node->calls.count; i++) {
        struct call_site call = state->node->calls.items[i];
        for (uint32_t k = 0; call.callee && call.callee->body && k < call.op->operand_count; k++)
            if (find_workspace_node(module, op_get_operand(call.op, k)) &&
                buffer_flow_get_node(module->flow, call.callee->body->arguments[k])->flags &
                    BUFFER_FLAG_FREED)
                return workspace_report_error(
                    state->job, call.op,
                    arena_printf(&state->job->scratch, "the callee frees operand #%u", k));
    }
    return true;
}

/* ---- Layout */

static int compare_items(const void *left, const void *right)
{
    const struct layout_item *a = left, *b = right;
    uint32_t a_id = ((const struct workspace_buffer *)a->owner)->op->id,
             b_id = ((const struct workspace_buffer *)b->owner)->op->id;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start)
                                : (a_id > b_id) - (a_id < b_id);
}

static int compare_results(const void *left, const void *right)
{
    const struct layout_result *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static void compute_layout(struct function_state *state)
{
    struct arena_layout *layout = &state->layout;
    for (uint32_t i = 0; i < state->function->out_parameter_count; i++) {
        struct out_parameter *parameter = &state->function->out_parameters[i];
        const struct type *type = parameter->argument->type;
        if (parameter->first_user && parameter->bytes && !type->space)
            VEC_PUSH(&state->job->scratch, &layout->results,
                     (struct layout_result){parameter->bytes,
                                            state->module->flow->op_points[parameter->first_user->id].first,
                                            type->element, parameter->argument});
    }
    if (layout->items.count)
        qsort(layout->items.items, layout->items.count, sizeof *layout->items.items, compare_items);
    if (layout->results.count)
        qsort(layout->results.items, layout->results.count, sizeof *layout->results.items, compare_results);
    arena_layout_assign_results(layout);
    arena_layout_assign_offsets(layout);
}

static bool check_signature_can_change(const struct function_state *state)
{
    const struct call_node *node = state->node;
    const struct workspace_planner *planner = &state->module->planner;
    if (!state->function->size)
        return workspace_report_error(state->job, node->function,
                                      "the size of the workspace is not representable");
    if (state->function->has_buffers && !takes_workspace(planner, node))
        return workspace_report_error(
            state->job, node->function,
            "it allocates, but its type cannot change: it is used as a value, or is "
            "not a 'func.func'");
    for (uint32_t i = 0; i < node->callers.count; i++)
        if (!node->callers.items[i].caller && takes_workspace(planner, node))
            return workspace_report_error(state->job, node->callers.items[i].op,
                                          "the call is outside any function, so it has no workspace to pass");
    for (uint32_t i = 0; state->function->has_buffers && node->is_recursive && i < node->calls.count; i++) {
        struct call_site call = node->calls.items[i];
        if (call.callee && call.callee->component == node->component &&
            (size_get_constant(state->layout.size) || !symbol_is_public(node->function)))
            return workspace_report_error(
                state->job, call.op,
                arena_printf(&state->job->scratch,
                             "the call is recursive, and @%.*s allocates in each activation",
                             STR_ARG(symbol_get_name(node->function))));
    }
    return true;
}

/* ---- Rewriting */

static void build_size_check(struct size_builder *sizes, struct value *workspace,
                             const struct size_expr *size)
{
    struct builder *builder = &sizes->builder;
    struct job *job = builder->job;
    struct value *actual =
        memref_build_dim(builder, workspace, size_builder_build(sizes, size_from_constant(job, 0)));
    struct value *fits = build_cmpi(builder, CMP_SGE, actual, size_builder_build(sizes, size));
    size_builder_check_overflow(sizes);
    op_set_attr(
        job, build_simple_op(builder, &cf_assert_op, VALUES(fits), nullptr), "msg",
        attr_get_string(job, str_from_text("the workspace is smaller than its size function returns")));
}

/* The caller's workspace has the alignment ARENA_ALIGNMENT_BYTES. Returns its part that has a greater one. */
static struct value *build_aligned_view(const struct function_state *state, struct size_builder *sizes,
                                        struct value *workspace)
{
    struct builder *builder = &sizes->builder;
    struct value *address = memref_build_extract_aligned_pointer_as_index(builder, workspace);
    struct value *padding =
        build_andi(builder, build_subi(builder, build_index_constant(builder, 0), address),
                   build_index_constant(builder, state->layout.alignment - 1));
    struct value *size = size_builder_build(sizes, state->layout.size);
    return memref_build_view(builder, workspace, padding, workspace->type, &size);
}

static void build_offsets(struct function_state *state, struct size_builder *sizes)
{
    struct job *job = state->job;
    for (uint32_t i = 0; i < state->layout.items.count; i++) {
        const struct layout_item *item = &state->layout.items.items[i];
        struct workspace_buffer *buffer = item->owner;
        if (item->result)
            continue;
        buffer->offset = size_builder_build(sizes, item->offset);
        struct value *slot = slots_build_index(&state->slots, sizes, buffer->op, &buffer->slots);
        struct builder builder = builder_create_before(job, buffer->op);
        if (slot)
            buffer->offset =
                build_addi(&builder, buffer->offset,
                           build_muli(&builder, slot,
                                      size_builder_build(
                                          sizes, size_align(job, buffer->size, state->layout.alignment))));
    }
}

static void replace_buffer(struct function_state *state, struct size_builder *sizes,
                           const struct layout_item *item, struct value *workspace)
{
    struct job *job = state->job;
    const struct workspace_buffer *buffer = item->owner;
    struct op *op = buffer->op;
    struct builder builder = builder_create_before(job, op);
    if (op_has_trait(op, OP_CALL)) {
        struct value *size = size_builder_build(sizes, buffer->size);
        struct value *view = memref_build_view(&builder, workspace, buffer->offset, workspace->type, &size);
        call_append_operands(job, op, &view, 1);
        return;
    }
    builder.cause = op->cause ? op->cause : cause_create(job, CAUSE_EXPLICIT, site_from_op(op));
    struct value *view =
        item->result
            ? build_prefix_view(&builder, state->layout.results.items[item->result - 1].owner, op)
            : memref_build_view(&builder, workspace, buffer->offset, op->results[0]->type,
                                op_get_operand_values(job, op, (struct range){0, op->operand_count}));
    value_inherit_name(view, op->results[0]);
    op_replace(op, &view);
}

static bool rewrite_function(struct function_state *state)
{
    struct job *job = state->job;
    struct op *function = state->node->function;
    const struct size_expr *size = state->function->size;
    struct value *workspace =
        function_append_workspace(job, function, type_get_byte_buffer(job, DYNAMIC, nullptr));
    struct size_builder sizes = size_builder_create_at_entry(job, function);
    /* The first op may be replaced, so the sizes are built before a placeholder. */
    sizes.builder.before = build_index_constant(&sizes.builder, 0)->op;
    if (symbol_is_public(function) && size_get_constant(size))
        build_size_check(&sizes, workspace, size);
    if (size != state->layout.size)
        workspace = build_aligned_view(state, &sizes, workspace);
    build_offsets(state, &sizes);
    if (!slots_forward_ids(&state->slots))
        return false;
    for (uint32_t i = 0; i < state->layout.items.count; i++) {
        job_poll(job);
        replace_buffer(state, &sizes, &state->layout.items.items[i], workspace);
    }
    size_builder_check_overflow(&sizes);
    op_erase(sizes.builder.before);
    return !symbol_is_public(function) ||
           workspace_build_size_functions(&state->module->planner, state->node);
}

static bool plan_function(struct module_state *module, const struct call_node *node)
{
    struct job *job = module->planner.job;
    struct function_state state = {
        .job = job,
        .module = module,
        .node = node,
        .function = &module->planner.functions[node->index],
        .layout = {.job = job, .alignment = module->alignment, .effort = module->effort, .packs_all = true},
        .slots = {.job = job, .sizes = module->planner.sizes, .flow = module->flow},
    };
    for (struct op *op = op_walk_next(node->function, node->function); op;
         op = op_has_definition_regions(op) ? op_walk_skip(op, node->function)
                                            : op_walk_next(op, node->function)) {
        job_poll(job);
        if (!collect_op(&state, op))
            return false;
    }
    if (!erase_frees(&state))
        return false;
    compute_layout(&state);
    bool needs_padding = symbol_is_public(node->function) && size_get_constant(state.layout.size);
    state.function->size = size_add_constant(job, state.layout.size,
                                             needs_padding ? module->alignment - ARENA_ALIGNMENT_BYTES : 0);
    state.function->has_buffers = state.layout.items.count;
    return check_signature_can_change(&state) &&
           (!takes_workspace(&module->planner, node) || rewrite_function(&state));
}

/* The greatest alignment that an allocation of the module requires. */
static int64_t find_alignment(struct job *job, const struct op *root)
{
    int64_t alignment = ARENA_ALIGNMENT_BYTES;
    FOR_EACH_NESTED_OP (op, root) {
        job_poll(job);
        if (!op_is(op, &memref_alloc_op))
            continue;
        int64_t natural = data_layout_get_element(op->results[0]->type->element).alignment;
        alignment = natural > alignment ? natural : alignment;
        alignment = allocation_get_alignment(op) > alignment ? allocation_get_alignment(op) : alignment;
    }
    return alignment;
}

static bool run_workspace(struct job *job, struct op *root, const void *data)
{
    const struct workspace_options *options = data;
    struct module_state module = {
        .planner = {.job = job, .sizes = analysis_get_sizes(job, root), .graph = call_graph_build(job, root)},
        .alignment = find_alignment(job, root),
        .effort = options->is_exhaustive ? PACKING_EXHAUSTIVE : PACKING_SHORT_SEARCH,
    };
    struct workspace_planner *planner = &module.planner;
    const struct call_node *first = planner->graph->nodes, *end = first + planner->graph->count;
    planner->has_non_call_use = find_symbols_with_non_call_uses(job, root);
    planner->functions = ARENA_ARRAY(&job->scratch, struct workspace_function, planner->graph->count);
    for (const struct call_node *node = first; node < end; node++) {
        if (!node->body || !op_is(node->function, &func_func_op) ||
            planner->has_non_call_use[node->function->id])
            continue;
        struct arena_mark mark = arena_get_mark(&job->scratch);
        planner->functions[node->index].input_count = node->body->argument_count;
        if (!workspace_convert_results(planner, node))
            return false;
        arena_release(&job->scratch, mark);
    }
    module.flow = buffer_flow_build(job, root, nullptr, nullptr);
    module.lifetimes = buffer_lifetimes_build(module.flow);
    compute_live_ranges(&module);
    for (const struct call_node *node = first; node < end; node++) {
        struct arena_mark mark = arena_get_mark(&job->scratch);
        if (node->body && !plan_function(&module, node))
            return false;
        arena_release(&job->scratch, mark);
    }
    return true;
}

static const struct pass_option option_table[] = {
    EXHAUSTIVE_OPTION(offsetof(struct workspace_options, is_exhaustive)),
    {},
};

const struct pass_def workspace_pass = {
    .name = "bufd-workspace",
    .summary = "Replace every heap allocation by out-parameters and one workspace, in place of deallocation",
    .options = option_table,
    .options_size = sizeof(struct workspace_options),
    .run = run_workspace,
    .needs_module = true,
};
