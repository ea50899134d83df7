/* The state shared by the two phases that build the buffer sets of one function. */
#ifndef BUFD_ANALYSIS_BUFFERS_SET_BUILDER_H
#define BUFD_ANALYSIS_BUFFERS_SET_BUILDER_H

#include "core/analysis/buffers/function_sets.h"

struct buffer_set {
    uint32_t depth; /* of the innermost region that contains its members */
    uint16_t flags;
};

/* An op that stores or loads `value`, which is no container itself. */
struct element_access {
    struct op *op;
    uint32_t container; /* a member */
    struct value *value;
    bool is_store;
};

/* The members are the function's nodes, then its results, then the containers that have no node. */
struct set_builder {
    const struct module_sets *module;
    const struct set_function *function;
    struct buffer_flow *flow;
    struct arena *arena;
    bool is_exported;
    struct union_find members;
    VEC(struct buffer_set) sets; /* by root member */
    struct map value_members;    /* by value id */
    VEC(struct element_access) accesses;
    VEC(struct set_use) task_uses; /* the uses of an !async.value, which the flow graph lacks */
    struct map registries;         /* by base type and then by root member */
    struct function_sets result;
};

/* The pointer is valid until a member is added. */
static inline struct buffer_set *set_builder_get_set(const struct set_builder *builder, uint32_t member)
{
    return &builder->sets.items[union_find_get_root(&builder->members, member)];
}

/* Returns NO_SET_MEMBER if `value` is neither a buffer nor a container. */
uint32_t set_builder_get_member(struct set_builder *builder, const struct value *value);
/* The same for an entry of the function's summary. Each result has a member. */
uint32_t set_builder_get_entry_member(struct set_builder *builder, uint32_t entry_index);
/* Extends the lifetime of `set` to a scope level; see tasks.h. */
void set_extend_to_level(struct buffer_set *set, uint32_t level);

/* The first phase: merges the members, and collects the releases and the calls in `result.uses`. */
void set_builder_merge_members(struct set_builder *builder);

#endif
