/* Given the members of a function's sets, selects the scope and the registries of each set. */
#include "core/analysis/buffers/lifetime.h"
#include "core/analysis/buffers/set_builder.h"
#include "core/ir/symbols.h"

static bool needs_registry(const struct buffer_set *set)
{
    return !(set->flags & SET_UNBOUNDED) &&
           (set->flags & (SET_RELEASES | SET_PASSES_REGISTRY | SET_OUTLIVES_CALL));
}

static const struct buffer_node *get_node(const struct set_builder *builder, uint32_t member)
{
    return builder->flow->nodes.items[builder->function->nodes.first + member];
}

static uint32_t count_entries(const struct set_builder *builder)
{
    const struct type *type = function_get_type(builder->function->function);
    return type->input_count + type->result_count;
}

/* ---- Scopes */

static bool is_redundant_release(const struct set_builder *builder, const struct set_use *use)
{
    return use->kind == REGISTRY_RELEASE && builder->result.scopes[use->member].is_released;
}

static void mark_releasing_sets(struct set_builder *builder)
{
    for (uint32_t i = 0; i < builder->result.uses.count; i++) {
        const struct set_use *use = &builder->result.uses.items[i];
        if (use->kind == REGISTRY_RELEASE && !is_redundant_release(builder, use))
            set_builder_get_set(builder, use->member)->flags |=
                SET_RELEASES | (node_is_fresh(get_node(builder, use->member)) ? 0 : SET_RELEASES_ALIAS);
    }
    for (struct buffer_set *set = builder->sets.items; set < builder->sets.items + builder->sets.count; set++)
        if ((set->flags & SET_RELEASES) && (set->flags & SET_HAS_PARAMETER))
            set->flags |= SET_OUTLIVES_CALL;
}

static void add_allocations(struct set_builder *builder)
{
    for (uint32_t member = 0; member < builder->function->nodes.count; member++) {
        const struct buffer_node *node = get_node(builder, member);
        if (builder->module->options->is_candidate[node->index] &&
            !builder->result.scopes[member].is_released)
            VEC_PUSH(
                builder->arena, &builder->result.uses,
                (struct set_use){
                    .kind = REGISTRY_ADD, .op = node->value->op, .buffer = node->value, .member = member});
    }
}

static uint32_t get_scope_depth(const struct buffer_set *set)
{
    return set->flags & SET_OUTLIVES_CALL ? 1 : set->depth;
}

/* Extends the set of `use` until the tasks around that use have completed. Returns whether it changed. */
static bool extend_over_tasks(struct set_builder *builder, const struct set_use *use)
{
    struct buffer_set *set = set_builder_get_set(builder, use->member), previous = *set;
    struct buffer_scope scope = buffer_find_scope(builder->flow, use->op->block, get_scope_depth(set));
    set_extend_to_level(set,
                        !scope.region ? SCOPE_LEVEL_UNBOUNDED
                        : scope.outlives_call
                            ? SCOPE_LEVEL_CALLER
                            : get_region_scope_level(builder->flow->blocks[scope.region->first->id].depth));
    return set->depth != previous.depth || set->flags != previous.flags;
}

static bool uses_registry(const struct set_builder *builder, const struct set_use *use)
{
    return use->member != NO_SET_MEMBER && !is_redundant_release(builder, use) &&
           needs_registry(set_builder_get_set(builder, use->member));
}

static void extend_scopes(struct set_builder *builder)
{
    for (bool changed = true; changed;) {
        job_poll(builder->flow->job);
        changed = false;
        for (uint32_t i = 0; i < builder->task_uses.count; i++)
            changed |= extend_over_tasks(builder, &builder->task_uses.items[i]);
        for (uint32_t i = 0; i < builder->result.uses.count; i++)
            if (uses_registry(builder, &builder->result.uses.items[i]))
                changed |= extend_over_tasks(builder, &builder->result.uses.items[i]);
    }
}

/* Returns, by root member, 1 plus the first summary entry of each set, or 0 if it has none. */
static const uint32_t *find_first_entries(struct set_builder *builder)
{
    index_vec members = {};
    for (uint32_t i = 0; i < count_entries(builder); i++)
        VEC_PUSH(builder->arena, &members, set_builder_get_entry_member(builder, i));
    uint32_t *first_entries = ARENA_ARRAY(builder->arena, uint32_t, builder->sets.count);
    for (uint32_t i = members.count; i-- > 0 && !builder->is_exported;)
        if (members.items[i] != NO_SET_MEMBER)
            first_entries[union_find_get_root(&builder->members, members.items[i])] = i + 1;
    return first_entries;
}

/* A registry finds a buffer by its address, and a caller must be able to name the set that it manages. */
static void mark_unbounded_sets(struct set_builder *builder, const uint32_t *first_entries)
{
    for (uint32_t root = 0; root < builder->sets.count; root++) {
        struct buffer_set *set = &builder->sets.items[root];
        if (((set->flags & SET_RELEASES_ALIAS) && (set->flags & SET_HAS_SHIFTED_VIEW)) ||
            ((set->flags & SET_OUTLIVES_CALL) && (!first_entries[root] || (set->flags & SET_RETURNS_TENSOR))))
            set->flags |= SET_UNBOUNDED;
        if (set->flags & SET_RETURNS_TENSOR)
            set->depth = 1;
    }
}

static void record_node_scopes(struct set_builder *builder)
{
    for (uint32_t member = 0; member < builder->function->nodes.count; member++) {
        const struct buffer_set *set = set_builder_get_set(builder, member);
        struct container_scope *scope = &builder->result.scopes[member];
        if (!scope->is_released && !needs_registry(set) && !(set->flags & SET_UNBOUNDED))
            *scope = (struct container_scope){.depth = set->depth,
                                              .returns_handle = set->flags & SET_RETURNS_TENSOR};
    }
}

/* ---- Registries */

static struct registry *get_registry(struct set_builder *builder, uint32_t member,
                                     const struct type *base_type, const uint32_t *first_entries)
{
    struct map *by_root = map_get(&builder->registries, (uintptr_t)base_type);
    if (!by_root)
        map_put(builder->arena, &builder->registries, (uintptr_t)base_type,
                by_root = ARENA_NEW(builder->arena, struct map));
    uint32_t root = union_find_get_root(&builder->members, member);
    struct registry *registry = map_get(by_root, root);
    if (registry)
        return registry;
    unsigned flags = builder->sets.items[root].flags;
    registry = ARENA_NEW(builder->arena, struct registry);
    *registry = (struct registry){.base_type = base_type,
                                  .function = builder->function->function,
                                  .returns_tensor = flags & SET_RETURNS_TENSOR};
    map_put(builder->arena, by_root, root, registry);
    VEC_PUSH(builder->arena, &builder->result.registries, registry);
    if (flags & SET_OUTLIVES_CALL)
        VEC_PUSH(builder->arena, &builder->result.summary.parameters,
                 (struct registry_parameter){first_entries[root] - 1, registry});
    return registry;
}

static void keep_previous_parameters(struct set_builder *builder, const uint32_t *first_entries)
{
    const struct set_summary *previous = &builder->function->called.summary;
    for (uint32_t i = 0; !builder->is_exported && i < previous->parameters.count; i++) {
        struct registry_parameter parameter = previous->parameters.items[i];
        uint32_t member = set_builder_get_entry_member(builder, parameter.entry_index);
        struct buffer_set *set = set_builder_get_set(builder, member);
        if ((set->flags & SET_OUTLIVES_CALL) && needs_registry(set))
            get_registry(builder, member, parameter.registry->base_type, first_entries)->may_be_filled |=
                parameter.registry->may_be_filled;
    }
}

static void assign_registry(struct set_builder *builder, struct set_use *use, const uint32_t *first_entries)
{
    const struct registry *parameter =
        use->callee ? use->callee->called.summary.parameters.items[use->parameter_index].registry : nullptr;
    const struct type *base_type =
        parameter ? parameter->base_type : buffer_get_base_type(builder->flow->job, use->buffer->type);
    const struct buffer_set *set = set_builder_get_set(builder, use->member);
    use->registry = get_registry(builder, use->member, base_type, first_entries);
    use->registry->may_be_filled |= parameter ? parameter->may_be_filled : use->kind == REGISTRY_ADD;
    if (!(set->flags & SET_OUTLIVES_CALL) && !use->registry->region)
        use->registry->region = buffer_find_scope(builder->flow, use->op->block, set->depth).region;
}

static void summarize_sets(struct set_builder *builder, const uint32_t *first_entries)
{
    struct set_summary *summary = &builder->result.summary;
    summary->first_entries = ARENA_ARRAY(builder->arena, uint32_t, count_entries(builder) + 1);
    summary->flags = ARENA_ARRAY(builder->arena, uint16_t, count_entries(builder) + 1);
    for (uint32_t i = 0; i < count_entries(builder); i++) {
        uint32_t member = set_builder_get_entry_member(builder, i);
        summary->first_entries[i] = i;
        if (member == NO_SET_MEMBER)
            continue;
        summary->first_entries[i] = first_entries[union_find_get_root(&builder->members, member)] - 1;
        summary->flags[i] = set_builder_get_set(builder, member)->flags & SET_SUMMARY_FLAGS;
    }
}

struct function_sets function_sets_build(const struct module_sets *module,
                                         const struct set_function *function, bool is_exported)
{
    struct set_builder builder = {.module = module,
                                  .function = function,
                                  .flow = module->flow,
                                  .arena = &module->flow->job->scratch,
                                  .is_exported = is_exported};
    builder.result.scopes = ARENA_ARRAY(builder.arena, struct container_scope, function->nodes.count);
    set_builder_merge_members(&builder);
    const uint32_t *first_entries = find_first_entries(&builder);
    mark_releasing_sets(&builder);
    add_allocations(&builder);
    extend_scopes(&builder);
    mark_unbounded_sets(&builder, first_entries);
    record_node_scopes(&builder);
    keep_previous_parameters(&builder, first_entries);
    for (uint32_t i = 0; i < builder.result.uses.count; i++)
        if (uses_registry(&builder, &builder.result.uses.items[i]))
            assign_registry(&builder, &builder.result.uses.items[i], first_entries);
    if (!is_exported)
        summarize_sets(&builder, first_entries);
    return builder.result;
}
