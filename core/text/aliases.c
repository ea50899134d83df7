#include "core/text/aliases.h"

#include <assert.h>
#include <stdlib.h>

/* In the order of their definitions at one depth: types first, then by name. */
static const char *const prefix_names[ALIAS_NONE] = {"!tuple", "#distinct", "#extern", "#loc",
                                                     "#map",   "#set",      "#sparse"};

constexpr int MAX_UNALIASED_TUPLE_SIZE = 16;

static enum alias_prefix get_type_prefix(const struct type *type)
{
    return type->kind == TYPE_TUPLE && type->input_count > MAX_UNALIASED_TUPLE_SIZE ? ALIAS_TUPLE
                                                                                    : ALIAS_NONE;
}

static enum alias_prefix get_attr_prefix(const struct attr *attr)
{
    switch (attr->kind) {
    case ATTR_AFFINE_MAP:
        return ALIAS_MAP;
    case ATTR_INTEGER_SET:
        return ALIAS_SET;
    case ATTR_LOCATION:
        return ALIAS_LOC;
    case ATTR_DISTINCT:
        return attr->items[0]->kind == ATTR_UNIT ? ALIAS_NONE : ALIAS_DISTINCT;
    case ATTR_OPAQUE:
        if (str_starts_with(attr->text, "#sparse_tensor.encoding<"))
            return ALIAS_SPARSE;
        return str_equal_text(attr->text, "#ml_program.extern") ? ALIAS_EXTERN : ALIAS_NONE;
    default:
        return ALIAS_NONE;
    }
}

/* ---- Collection. Each function returns the alias depth of its type or attribute. */

static uint32_t visit_attr(struct aliases *aliases, const struct attr *attr, bool is_non_deferrable);

static uint32_t get_max_depth(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static void begin_visit(struct aliases *aliases, struct alias_info *info, enum alias_prefix prefix,
                        const void *item)
{
    job_poll(aliases->job);
    info->visited = true;
    if (prefix == ALIAS_NONE)
        return;
    struct alias alias = {
        .prefix = prefix, .number = aliases->counts[prefix]++, .order = aliases->list.count, .item = item};
    VEC_PUSH(aliases->arena, &aliases->list, alias);
    info->alias = aliases->list.count;
}

static uint32_t end_visit(struct aliases *aliases, struct alias_info *info, uint32_t inner_depth)
{
    info->depth = (uint16_t)(inner_depth ? inner_depth + 1 : info->alias != 0);
    if (info->alias)
        aliases->list.items[info->alias - 1].depth = info->depth;
    return info->depth;
}

static uint32_t visit_type(struct aliases *aliases, const struct type *type)
{
    if (!type)
        return 0;
    struct alias_info *info = &TABLE_AT(aliases->arena, &aliases->types, type->id);
    if (info->visited)
        return info->depth;
    begin_visit(aliases, info, get_type_prefix(type), type);
    uint32_t depth = visit_type(aliases, type->element);
    for (uint32_t i = 0; i < type->input_count; i++)
        depth = get_max_depth(depth, visit_type(aliases, type->inputs[i]));
    for (uint32_t i = 0; i < type->result_count; i++)
        depth = get_max_depth(depth, visit_type(aliases, type->results[i]));
    depth = get_max_depth(depth, visit_attr(aliases, type->encoding, true));
    depth = get_max_depth(depth, visit_attr(aliases, type->layout, true));
    depth = get_max_depth(depth, visit_attr(aliases, type->space, true));
    return end_visit(aliases, &aliases->types.items[type->id], depth);
}

static uint32_t visit_sub_elements(struct aliases *aliases, const struct attr *attr, bool is_non_deferrable)
{
    uint32_t depth = 0;
    bool is_location = attr->kind == ATTR_LOCATION;
    if (attr->kind == ATTR_DICTIONARY) {
        for (uint32_t i = 0; i < attr->count; i++)
            depth = get_max_depth(depth, visit_attr(aliases, attr->entries[i].value, is_non_deferrable));
    } else if (attr->kind == ATTR_ARRAY || attr->kind == ATTR_DISTINCT ||
               (is_location && attr->integer != LOCATION_FILE)) {
        /* The metadata of a fused location is visited after its locations. */
        uint32_t shift = is_location && attr->integer == LOCATION_FUSED;
        for (uint32_t i = 0; i < attr->count; i++)
            depth = get_max_depth(
                depth, visit_attr(aliases, attr->items[(i + shift) % attr->count], is_non_deferrable));
    }
    return get_max_depth(depth, visit_type(aliases, attr->type));
}

static uint32_t visit_attr(struct aliases *aliases, const struct attr *attr, bool is_non_deferrable)
{
    if (!attr)
        return 0;
    struct alias_info *info = &TABLE_AT(aliases->arena, &aliases->attrs, attr->id);
    if (info->visited && (info->is_non_deferrable || !is_non_deferrable))
        return info->depth;
    if (!info->visited)
        begin_visit(aliases, info, get_attr_prefix(attr), attr);
    info->is_non_deferrable = is_non_deferrable;
    uint32_t depth = visit_sub_elements(aliases, attr, is_non_deferrable);
    return end_visit(aliases, &aliases->attrs.items[attr->id], depth);
}

void aliases_visit_type(struct aliases *aliases, const struct type *type)
{
    visit_type(aliases, type);
}

void aliases_visit_attr(struct aliases *aliases, const struct attr *attr, bool deferred)
{
    visit_attr(aliases, attr, !deferred);
}

/* ---- Printing */

void alias_print(const struct alias *alias, struct buffer *out)
{
    assert(alias->prefix < ALIAS_NONE);
    buffer_append_text(out, prefix_names[alias->prefix]);
    if (alias->number)
        buffer_append_unsigned(out, alias->number);
}

static bool print_assigned_alias(struct aliases *aliases, uint32_t alias, struct buffer *out)
{
    if (alias)
        alias_print(&aliases->list.items[alias - 1], out);
    else
        aliases->needs_reprint = true;
    return alias != 0;
}

bool aliases_print_type(struct aliases *aliases, const struct type *type, struct buffer *out)
{
    return get_type_prefix(type) != ALIAS_NONE &&
           print_assigned_alias(aliases, TABLE_AT(aliases->arena, &aliases->types, type->id).alias, out);
}

bool aliases_print_attr(struct aliases *aliases, const struct attr *attr, struct buffer *out)
{
    return get_attr_prefix(attr) != ALIAS_NONE &&
           print_assigned_alias(aliases, TABLE_AT(aliases->arena, &aliases->attrs, attr->id).alias, out);
}

static struct alias_info *get_alias_info(const struct aliases *aliases, const struct alias *alias)
{
    if (alias->prefix == ALIAS_TUPLE)
        return &aliases->types.items[((const struct type *)alias->item)->id];
    return &aliases->attrs.items[((const struct attr *)alias->item)->id];
}

bool alias_is_deferred(const struct aliases *aliases, const struct alias *alias)
{
    return alias->prefix != ALIAS_TUPLE && !get_alias_info(aliases, alias)->is_non_deferrable;
}

static int compare_aliases(const void *first, const void *second)
{
    const struct alias *a = first, *b = second;
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    if (a->prefix != b->prefix)
        return a->prefix < b->prefix ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

bool aliases_finalize(struct aliases *aliases)
{
    bool is_output_valid = !aliases->needs_reprint;
    uint32_t counts[ALIAS_NONE] = {};
    if (aliases->list.count)
        qsort(aliases->list.items, aliases->list.count, sizeof *aliases->list.items, compare_aliases);
    for (uint32_t i = 0; i < aliases->list.count; i++) {
        struct alias *alias = &aliases->list.items[i];
        is_output_valid &= alias->number == counts[alias->prefix];
        alias->number = counts[alias->prefix]++;
        get_alias_info(aliases, alias)->alias = i + 1;
    }
    return is_output_valid;
}

int64_t aliases_get_distinct_number(struct aliases *aliases, const struct attr *distinct)
{
    struct map *numbers = &aliases->distinct_numbers;
    const uint32_t *number = map_get(numbers, distinct->id);
    if (!number) {
        number = arena_copy(aliases->arena, &numbers->count, sizeof numbers->count);
        map_put(aliases->arena, numbers, distinct->id, number);
        /* Alias definitions come first in the output but are printed last, so this number may change. */
        aliases->needs_reprint = true;
    }
    return *number;
}
