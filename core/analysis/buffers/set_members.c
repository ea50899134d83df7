/* Merges the values of one function into sets. Containers are merged first. That shows which of them have an
 * unbounded lifetime, and a buffer that is stored in such a container is released instead of merged. */
#include "core/analysis/buffers/lifetime.h"
#include "core/analysis/buffers/set_builder.h"
#include "core/ir/effects.h"
#include "core/ir/symbols.h"

/* ---- Members */

static bool is_async_container(const struct type *type)
{
    if (type->kind != TYPE_OPAQUE || !str_starts_with(type->source_text, "!async.value<"))
        return false;
    for (struct str text = type->source_text; text.length; text.data++, text.length--)
        if (str_starts_with(text, "memref<"))
            return true;
    return false;
}

/* For a value that has a member. An opaque one is an !async.value or a descriptor. */
static bool is_container(const struct value *value)
{
    return type_is_container(value->type) || value->type->kind == TYPE_OPAQUE;
}

static uint32_t add_member(struct set_builder *builder)
{
    VEC_PUSH(builder->arena, &builder->sets, (struct buffer_set){.depth = UINT32_MAX});
    union_find_grow(builder->arena, &builder->members, builder->sets.count);
    return builder->sets.count - 1;
}

void set_extend_to_level(struct buffer_set *set, uint32_t level)
{
    if (level == SCOPE_LEVEL_UNBOUNDED)
        set->flags |= SET_UNBOUNDED;
    else if (level == SCOPE_LEVEL_CALLER)
        set->flags |= SET_OUTLIVES_CALL | SET_ASYNCHRONOUS;
    else if (get_scope_level_depth(level) < set->depth)
        set->depth = get_scope_level_depth(level);
}

static uint32_t get_node_member(const struct set_builder *builder, uint32_t node_index)
{
    uint32_t member = node_index - builder->function->nodes.first;
    return member < builder->function->nodes.count ? member : NO_SET_MEMBER;
}

uint32_t set_builder_get_member(struct set_builder *builder, const struct value *value)
{
    const struct buffer_node *node = buffer_flow_get_node(builder->flow, value);
    if (node)
        return get_node_member(builder, node->index);
    if (!is_async_container(value->type))
        return NO_SET_MEMBER;
    const uint32_t *known = map_get(&builder->value_members, value->id);
    if (known)
        return *known;
    uint32_t member = add_member(builder);
    map_put(builder->arena, &builder->value_members, value->id,
            arena_copy(builder->arena, &member, sizeof member));
    if (builder->flow->blocks[value_get_block(value)->id].depth)
        set_extend_to_level(&builder->sets.items[member], value_get_scope_level(builder->flow, value));
    return member;
}

static uint32_t get_result_member(const struct set_builder *builder, uint32_t result_index)
{
    return builder->function->nodes.count + result_index;
}

uint32_t set_builder_get_entry_member(struct set_builder *builder, uint32_t entry_index)
{
    const struct block *body = op_get_body(builder->function->function);
    return entry_index < body->argument_count
               ? set_builder_get_member(builder, body->arguments[entry_index])
               : get_result_member(builder, entry_index - body->argument_count);
}

static void add_flags(struct set_builder *builder, uint32_t member, unsigned flags)
{
    if (member == NO_SET_MEMBER)
        return;
    bool outlives_module = builder->is_exported && (flags & SET_OUTLIVES_CALL);
    set_builder_get_set(builder, member)->flags |= outlives_module ? SET_UNBOUNDED : flags;
}

/* Either member may be NO_SET_MEMBER. Returns a member of the merged set. */
static uint32_t merge_members(struct set_builder *builder, uint32_t a, uint32_t b)
{
    if (a == NO_SET_MEMBER || b == NO_SET_MEMBER)
        return a == NO_SET_MEMBER ? b : a;
    struct buffer_set first = *set_builder_get_set(builder, a), second = *set_builder_get_set(builder, b);
    uint32_t root = union_find_merge(&builder->members, a, b);
    builder->sets.items[root] = (struct buffer_set){first.depth < second.depth ? first.depth : second.depth,
                                                    first.flags | second.flags};
    return root;
}

/* `op` stores `value` in `container`, or loads it from there. */
static void add_access(struct set_builder *builder, struct op *op, uint32_t container, struct value *value,
                       bool is_store)
{
    uint32_t member = set_builder_get_member(builder, value);
    if (member == NO_SET_MEMBER || container == NO_SET_MEMBER)
        return;
    if (is_container(value) || !type_is_memref(value->type))
        merge_members(builder, container, member);
    else
        VEC_PUSH(builder->arena, &builder->accesses, (struct element_access){op, container, value, is_store});
}

static void add_release(struct set_builder *builder, struct op *op, struct value *buffer)
{
    const struct buffer_node *node = buffer_flow_get_node(builder->flow, buffer);
    uint32_t member = set_builder_get_member(builder, buffer);
    if (member == NO_SET_MEMBER ||
        !(node->provenance & (PROVENANCE_HEAP | PROVENANCE_PARAMETER | PROVENANCE_UNKNOWN)))
        return;
    if (node_is_fresh(node) && node->block == op->block)
        builder->result.scopes[member].is_released = true;
    else
        VEC_PUSH(builder->arena, &builder->result.uses,
                 (struct set_use){.kind = REGISTRY_RELEASE,
                                  .op = op,
                                  .buffer = node_is_fresh(node) ? node->value : buffer,
                                  .member = member});
}

static void merge_element(struct set_builder *builder, const struct element_access *access)
{
    uint32_t element = set_builder_get_member(builder, access->value);
    if (access->is_store && (set_builder_get_set(builder, element)->flags & SET_UNBOUNDED))
        return;
    if (!(set_builder_get_set(builder, access->container)->flags & SET_UNBOUNDED))
        merge_members(builder, access->container, element);
    else if (access->is_store)
        add_release(builder, access->op, access->value);
}

/* ---- Nodes */

/* Returns whether `node` is a global container, or one of unknown provenance. */
static bool is_external_container(const struct buffer_node *node)
{
    const struct op *op = node->value->op;
    if (node->kind != NODE_OTHER || !op || op->def->token_role == TOKEN_AWAIT)
        return false;
    const struct value *source = op_find_first_memref_operand(op);
    return !buffer_is_allocation(node->value) && !(source && source->type->element == node->value->type);
}

static void visit_node(struct set_builder *builder, const struct buffer_node *node)
{
    uint32_t member = get_node_member(builder, node->index);
    if (node->replacement || !buffer_flow_get_depth(builder->flow, node))
        return;
    merge_members(builder, member, get_node_member(builder, buffer_flow_get_class(builder->flow, node)));
    set_extend_to_level(set_builder_get_set(builder, member),
                        buffer_get_own_scope_level(builder->flow, node));
    if ((node->flags & (BUFFER_FLAG_UNBOUNDED | BUFFER_FLAG_TASK_PENDING)) ||
        (node->value && type_is_container(node->value->type) && is_external_container(node)))
        add_flags(builder, member, SET_UNBOUNDED);
}

static void visit_interface(struct set_builder *builder)
{
    const struct op *function = builder->function->function;
    const struct type *type = function_get_type(function);
    const struct set_summary *previous = &builder->function->called.summary;
    for (uint32_t i = 0; i < type->input_count + type->result_count; i++) {
        uint32_t member = set_builder_get_entry_member(builder, i);
        const struct type *entry =
            i < type->input_count ? type->inputs[i] : type->results[i - type->input_count];
        if (type_is_container(entry) || is_async_container(entry))
            add_flags(builder, member, SET_OUTLIVES_CALL);
        if (builder->is_exported)
            continue;
        add_flags(builder, member,
                  (i < type->input_count ? SET_HAS_PARAMETER : 0) |
                      (previous->flags ? previous->flags[i] : 0));
        if (previous->first_entries)
            merge_members(builder, member, set_builder_get_entry_member(builder, previous->first_entries[i]));
    }
}

/* ---- Calls */

/* Under the static ABI, a result that is no container is a buffer of its own. */
static struct value *get_entry_value(const struct set_builder *builder, const struct op *call,
                                     uint32_t entry_index)
{
    if (entry_index < call->operand_count)
        return op_get_operand(call, entry_index);
    struct value *result = call->results[entry_index - call->operand_count];
    const struct buffer_node *node = buffer_flow_get_node(builder->flow, result);
    return node && node->kind == NODE_HEAP && !is_container(result) ? nullptr : result;
}

/* Returns, by first entry, the member that represents each of the callee's sets at `call`. */
static uint32_t *merge_call_values(struct set_builder *builder, struct op *call,
                                   const struct set_summary *summary)
{
    uint32_t count = call->operand_count + call->result_count;
    uint32_t *members = ARENA_ARRAY(builder->arena, uint32_t, count);
    bool *has_container = ARENA_ARRAY(builder->arena, bool, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct value *value = get_entry_value(builder, call, i);
        uint32_t first = summary->first_entries[i];
        uint32_t member =
            value && is_container(value) ? set_builder_get_member(builder, value) : NO_SET_MEMBER;
        members[i] = NO_SET_MEMBER;
        members[first] = merge_members(builder, members[first], member);
        has_container[first] |= member != NO_SET_MEMBER;
    }
    for (uint32_t i = 0; i < count; i++) {
        struct value *value = get_entry_value(builder, call, i);
        uint32_t first = summary->first_entries[i];
        if (value && has_container[first])
            add_access(builder, call, members[first], value, i < call->operand_count);
        else if (value)
            members[first] = merge_members(builder, members[first], set_builder_get_member(builder, value));
    }
    return members;
}

static void visit_call(struct set_builder *builder, struct op *call, struct set_function *callee,
                       bool is_reachable)
{
    const struct set_summary *summary = &callee->called.summary;
    if (!summary->first_entries)
        return;
    bool takes_registries = builder->module->options->can_change_signatures;
    const uint32_t *members = is_reachable ? merge_call_values(builder, call, summary) : nullptr;
    for (uint32_t i = 0; members && i < call->operand_count + call->result_count; i++) {
        if (members[i] == NO_SET_MEMBER)
            continue;
        unsigned flags = summary->flags[i];
        add_flags(builder, members[i],
                  !takes_registries && (flags & SET_RELEASES) ? SET_UNBOUNDED : flags & ~SET_ASYNCHRONOUS);
        if ((flags & SET_ASYNCHRONOUS) || op_is_task(call))
            set_extend_to_level(set_builder_get_set(builder, members[i]),
                                buffer_flow_get_completion_level(builder->flow, call));
    }
    for (uint32_t i = 0; takes_registries && i < summary->parameters.count; i++) {
        uint32_t member = members ? members[summary->parameters.items[i].entry_index] : NO_SET_MEMBER;
        add_flags(builder, member, SET_PASSES_REGISTRY);
        VEC_PUSH(
            builder->arena, &builder->result.uses,
            (struct set_use){
                .kind = REGISTRY_PASS, .op = call, .member = member, .callee = callee, .parameter_index = i});
    }
}

static void visit_return(struct set_builder *builder, const struct op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct value *value = op_get_operand(op, i);
        uint32_t member = set_builder_get_member(builder, value);
        merge_members(builder, member, get_result_member(builder, i));
        add_flags(builder, member,
                  type_is_tensor(value->type) ? SET_RETURNS_TENSOR
                  : is_container(value)       ? SET_OUTLIVES_CALL
                                              : 0);
    }
}

/* ---- Other ops */

/* An op on containers may move any of its memrefs into any other. */
static void visit_container_op(struct set_builder *builder, struct op *op)
{
    uint32_t container = NO_SET_MEMBER;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_container(op_get_operand(op, i)->type))
            container =
                merge_members(builder, container, set_builder_get_member(builder, op_get_operand(op, i)));
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_memref(op_get_operand(op, i)->type))
            add_access(builder, op, container, op_get_operand(op, i),
                       operand_get_effects(&op->operands[i]) & EFFECT_ESCAPE);
    for (uint32_t i = 0; i < op->result_count; i++)
        if (type_is_memref(op->results[i]->type))
            add_access(builder, op, container, op->results[i], false);
    if (op->region_count || values_contain_tensor(op->results, op->result_count) ||
        (builder->module->may_release_indirectly && !op_has_trait(op, OP_EFFECTS_LISTED)))
        add_flags(builder, container, SET_UNBOUNDED);
}

static void visit_task_yield(struct set_builder *builder, struct op *yield)
{
    const struct op *parent = op_get_parent(yield);
    bool is_function = op_has_trait(parent, OP_FUNCTION);
    uint32_t first =
        (is_function ? function_get_type(parent)->result_count : parent->result_count) - yield->operand_count;
    for (uint32_t i = 0; i < yield->operand_count; i++)
        add_access(builder, yield,
                   is_function ? get_result_member(builder, first + i)
                               : set_builder_get_member(builder, parent->results[first + i]),
                   op_get_operand(yield, i), true);
}

static uint32_t merge_async_containers(struct set_builder *builder, uint32_t member,
                                       struct value *const *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (is_async_container(values[i]->type))
            member = merge_members(builder, member, set_builder_get_member(builder, values[i]));
    return member;
}

static uint32_t merge_forwarded_container(struct set_builder *builder, uint32_t member,
                                          const struct operand *use, struct successor_operands branch)
{
    uint32_t index = operand_get_index(use) - branch.operands.first;
    if (!branch.inputs || index >= branch.operands.count)
        return NO_SET_MEMBER;
    member = merge_async_containers(builder, member, branch.inputs + index, 1);
    return branch.exit_inputs ? merge_async_containers(builder, member, branch.exit_inputs + index, 1)
                              : member;
}

/* Merges the !async.value of `use` with the values that receive it. Returns false if those are unknown. */
static bool try_merge_receivers(struct set_builder *builder, uint32_t member, const struct operand *use)
{
    struct op *op = use->op;
    if (op_is_sequential_task(op)) {
        const struct block *body = op_get_body(op);
        uint32_t distance = op->operand_count - operand_get_index(use);
        if (distance <= body->argument_count)
            add_access(builder, op, member, body->arguments[body->argument_count - distance], false);
        set_extend_to_level(set_builder_get_set(builder, member),
                            buffer_flow_get_completion_level(builder->flow, op));
        return true;
    }
    if (op->def->token_role == TOKEN_AWAIT && op->result_count)
        add_access(builder, op, member, op->results[0], false);
    if (op->def->token_role != TOKEN_NONE || op_has_trait(op, OP_RETURN))
        return op->def->token_role != TOKEN_START;
    for (uint32_t i = 0; i < op->successor_count; i++)
        if (merge_forwarded_container(builder, member, use, branch_get_successor_operands(op, i)) !=
            NO_SET_MEMBER)
            return true;
    if (op_is_loop_like(op))
        return merge_forwarded_container(builder, member, use, loop_get_entry_operands(op)) != NO_SET_MEMBER;
    if (op == block_get_terminator(op->block))
        return !op->successor_count &&
               merge_forwarded_container(builder, member, use, terminator_get_successor_operands(op)) !=
                   NO_SET_MEMBER;
    merge_async_containers(builder, member, op->results, op->result_count);
    return op_has_trait(op, OP_EFFECTS_LISTED) && !op->region_count;
}

/* Whether a view with another address or base type than its source may be released. */
static bool is_shifted_view(struct set_builder *builder, const struct value *view)
{
    const struct op *op = view->op;
    const struct value *source = op_find_first_memref_operand(op);
    if (!source || result_get_buffer_source(view) != BUFFER_VIEW ||
        (!op_shifts_address(op) && buffer_get_base_type(builder->flow->job, view->type) ==
                                       buffer_get_base_type(builder->flow->job, source->type)))
        return false;
    FOR_EACH_USE (use, view) {
        if (op_has_trait(use->op, OP_TERMINATOR | OP_CALL) || op_is_task(use->op) ||
            (operand_get_effects(use) & (EFFECT_ESCAPE | EFFECT_FREE)))
            return true;
        for (uint32_t i = 0; i < use->op->result_count; i++)
            if (type_is_memref(use->op->results[i]->type))
                return true;
    }
    return false;
}

static void visit_operand(struct set_builder *builder, const struct operand *use, bool has_callee)
{
    struct op *op = use->op;
    if (is_async_container(use->value->type)) {
        uint32_t member = set_builder_get_member(builder, use->value);
        if (!has_callee && !try_merge_receivers(builder, member, use))
            add_flags(builder, member, SET_UNBOUNDED);
        VEC_PUSH(builder->arena, &builder->task_uses, (struct set_use){.op = op, .member = member});
    } else if (operand_get_effects(use) & EFFECT_FREE) {
        const struct buffer_node *node = buffer_flow_get_node(builder->flow, use->value);
        if (builder->module->options->keeps_frees[buffer_flow_get_class(builder->flow, node)])
            add_release(builder, op, use->value);
    }
}

static void visit_op(struct set_builder *builder, struct op *op)
{
    struct set_function *callee = module_sets_get_callee(builder->module, op);
    bool is_reachable = builder->flow->op_points[op->id].first;
    if (callee)
        visit_call(builder, op, callee, is_reachable);
    if (!is_reachable)
        return;
    if (op_has_trait(op, OP_RETURN))
        visit_return(builder, op);
    else if (op->def->token_role == TOKEN_YIELD)
        visit_task_yield(builder, op);
    else if (!callee && op_accesses_container(op))
        visit_container_op(builder, op);
    for (uint32_t i = 0; i < op->operand_count; i++)
        visit_operand(builder, &op->operands[i], callee);
    bool has_known_results = callee || op_is_region_branch(op) || op->def->token_role == TOKEN_AWAIT ||
                             op_is_sequential_task(op) || op_has_trait(op, OP_EFFECTS_LISTED);
    for (uint32_t i = 0; i < op->result_count; i++) {
        const struct value *result = op->results[i];
        if (type_is_memref(result->type) && is_shifted_view(builder, result))
            add_flags(builder, set_builder_get_member(builder, result), SET_HAS_SHIFTED_VIEW);
        else if (!has_known_results && is_async_container(result->type))
            add_flags(builder, set_builder_get_member(builder, result), SET_UNBOUNDED);
    }
}

void set_builder_merge_members(struct set_builder *builder)
{
    struct op *function = builder->function->function;
    struct range nodes = builder->function->nodes;
    for (uint32_t i = 0; i < nodes.count + function_get_type(function)->result_count; i++)
        add_member(builder);
    for (uint32_t i = 0; i < nodes.count; i++)
        visit_node(builder, builder->flow->nodes.items[nodes.first + i]);
    visit_interface(builder);
    for (struct op *op = function; (op = function_walk_next(op, function));) {
        job_poll(builder->flow->job);
        visit_op(builder, op);
    }
    for (uint32_t i = 0; i < builder->accesses.count; i++)
        merge_element(builder, &builder->accesses.items[i]);
}
