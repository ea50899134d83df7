/* How a call accesses and aliases its tensors. Summaries grow monotonically, so recursion reaches a
 * fixpoint. */
#include "core/analysis/inplace/summary.h"

#include "core/analysis/inplace/alias_classes.h"
#include "core/ir/symbols.h"

constexpr unsigned RESULT_CLASS_FLAGS = CLASS_CONSTANT | CLASS_FROM_GLOBAL | CLASS_FROM_BUFFER;

struct call_summary *summary_lookup(const struct inplace *analysis, const struct op *op)
{
    const struct call_node *node = call_graph_get_node(analysis->graph, op);
    return node ? &analysis->summaries[node - analysis->graph->nodes] : nullptr;
}

/* Replaces the read and write flags if `bufferization.access` gives them. */
static unsigned apply_declared_access(const struct op *function, uint32_t argument, unsigned flags)
{
    const struct attr *access = function_get_argument_attr(function, argument, ACCESS_ATTR);
    if (!access || access->kind != ATTR_STRING)
        return flags;
    bool both = str_equal_text(access->text, "read-write");
    return (flags & ~(unsigned)(SIGNATURE_READ | SIGNATURE_WRITTEN)) |
           (both || str_equal_text(access->text, "read") ? SIGNATURE_READ : 0) |
           (both || str_equal_text(access->text, "write") ? SIGNATURE_WRITTEN : 0);
}

/* Callers trust a declared access, so an argument that is declared as not written is read-only. */
bool argument_is_read_only(const struct op *function, uint32_t argument)
{
    const struct attr *writable = function_get_argument_attr(function, argument, WRITABLE_ATTR);
    return (writable && writable->kind == ATTR_INTEGER && !writable->integer) ||
           !(apply_declared_access(function, argument, SIGNATURE_WRITTEN) & SIGNATURE_WRITTEN);
}

static uint32_t find_group_leader(struct call_summary *summary, uint32_t entry)
{
    struct signature_entry *entries = summary->entries;
    while (entries[entry].group != entry)
        entry = entries[entry].group = entries[entries[entry].group].group;
    return entry;
}

static bool merge_groups(struct call_summary *summary, uint32_t a, uint32_t b)
{
    a = find_group_leader(summary, a);
    b = find_group_leader(summary, b);
    if (a == b)
        return false;
    uint32_t first = a < b ? a : b, second = a < b ? b : a;
    summary->entries[second].group = first;
    if (second < summary->result_count)
        summary->entries[first].flags |= SIGNATURE_SHARED;
    return true;
}

static void flatten_groups(struct call_summary *summary)
{
    for (uint32_t i = 0; i < summary->result_count + summary->argument_count; i++)
        summary->entries[i].group = find_group_leader(summary, i);
}

static const struct type *get_entry_type(const struct type *signature, uint32_t entry)
{
    return entry < signature->result_count ? signature->results[entry]
                                           : signature->inputs[entry - signature->result_count];
}

void summary_init(struct inplace *analysis, struct call_summary *summary, const struct op *function)
{
    const struct type *signature = function_get_type(function);
    uint32_t count = signature->result_count + signature->input_count;
    *summary =
        (struct call_summary){.entries = ARENA_ARRAY(&analysis->job->scratch, struct signature_entry, count),
                              .result_count = signature->result_count,
                              .argument_count = signature->input_count};
    for (uint32_t i = 0; i < count; i++)
        summary->entries[i] = (struct signature_entry){.group = i, .equivalent = -1};
}

void summary_set_conservative(struct call_summary *summary, const struct op *function, bool owns_results)
{
    const struct type *signature = function_get_type(function);
    uint32_t first = UINT32_MAX;
    for (uint32_t i = 0; i < summary->result_count + summary->argument_count; i++) {
        struct signature_entry *entry = &summary->entries[i];
        entry->equivalent = -1;
        if (!type_is_tensor(get_entry_type(signature, i)))
            continue;
        if (i < summary->result_count)
            entry->flags |= SIGNATURE_PARTIAL | (owns_results ? 0 : RESULT_CLASS_FLAGS);
        else
            entry->flags |= apply_declared_access(function, i - summary->result_count,
                                                  SIGNATURE_READ | SIGNATURE_WRITTEN |
                                                      (owns_results ? 0 : CLASS_ESCAPES));
        first = first < i ? first : i;
        merge_groups(summary, first, i);
    }
    flatten_groups(summary);
    summary->written_memory = CLASS_FROM_GLOBAL | CLASS_FROM_BUFFER;
}

struct summary_builder {
    struct function_analysis *state;
    struct call_summary *summary;
    struct map entry_by_class; /* from a class leader to an entry in that class */
    bool changed;
};

static void update_entry(struct summary_builder *builder, struct signature_entry *entry,
                         struct tensor_info *tensor, unsigned flags)
{
    struct call_summary *summary = builder->summary;
    tensor_index leader = alias_class_get_leader(builder->state, tensor);
    const struct signature_entry *other = map_get(&builder->entry_by_class, leader);
    if (other)
        builder->changed |= merge_groups(summary, entry - summary->entries, other - summary->entries);
    else
        map_put(builder->state->arena, &builder->entry_by_class, leader, entry);
    builder->changed |= (flags & ~entry->flags) != 0;
    entry->flags |= flags;
}

static void add_arguments(struct summary_builder *builder)
{
    const struct op *function = builder->state->root;
    for (uint32_t i = 0; i < builder->summary->argument_count; i++) {
        struct tensor_info *argument = tensor_lookup(builder->state, op_get_body(function)->arguments[i]);
        if (!argument)
            continue;
        const struct alias_class *class = alias_class_get(builder->state, argument);
        unsigned flags = (argument->is_read ? SIGNATURE_READ : 0) | (class->write ? SIGNATURE_WRITTEN : 0) |
                         (class->flags & CLASS_HAS_FREE ? SIGNATURE_FREED : 0) |
                         (class->flags & CLASS_ESCAPES);
        update_entry(builder, summary_get_argument(builder->summary, i), argument,
                     apply_declared_access(function, i, flags));
    }
}

static void add_return(struct summary_builder *builder, const struct op_info *info, bool is_first)
{
    FOR_EACH_TENSOR_USE (use, info) {
        struct signature_entry *entry = &builder->summary->entries[use->operand_index];
        struct tensor_info *tensor = use_get_tensor(builder->state, use);
        unsigned class_flags = alias_class_get(builder->state, tensor)->flags;
        unsigned flags = (class_flags & RESULT_CLASS_FLAGS) |
                         (class_flags & CLASS_ESCAPES ? CLASS_CONSTANT | CLASS_FROM_BUFFER : 0);
        update_entry(builder, entry, tensor, flags | (tensor->extent ? SIGNATURE_PARTIAL : 0));
        int32_t argument =
            get_argument_index(builder->state->root, get_tensor(builder->state, tensor->equivalent)->value);
        entry->equivalent = is_first || entry->equivalent == argument ? argument : -1;
    }
}

bool summary_update(struct function_analysis *state, struct call_summary *summary)
{
    struct summary_builder builder = {
        .state = state, .summary = summary, .changed = state->written_memory & ~summary->written_memory};
    assert(!summary->is_final);
    summary->written_memory |= state->written_memory;
    add_arguments(&builder);
    for (uint32_t i = 0; i < state->returns.count; i++)
        add_return(&builder, state->returns.items[i], i == 0);
    flatten_groups(summary);
    return builder.changed;
}
