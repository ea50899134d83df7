/* Name lookup. Resolving one name takes one pass over the names and one over the scopes, at any nesting
 * depth. */
#include "clients/lsp/names.h"

#include "core/support/map.h"

const struct name *names_find_before(const struct names *names, uint32_t offset)
{
    uint32_t count;
    FIND_PARTITION_POINT(count, names->list, names->list.items[count].range.start < offset);
    return count ? &names->list.items[count - 1] : nullptr;
}

const struct name *names_find_at(const struct names *names, uint32_t offset)
{
    const struct name *name = names_find_before(names, offset + 1);
    return name && offset <= name->range.end ? name : nullptr;
}

uint32_t names_find_part(const struct names *names, uint32_t offset)
{
    uint32_t count;
    FIND_PARTITION_POINT(count, names->parts, names->parts.items[count].start <= offset);
    return count - 1;
}

/* The definition of one identifier in each scope. */
struct definition_table {
    const struct name **by_scope;
    struct map by_owner; /* for nested symbols, by get_owner_key() */
};

static uint64_t get_owner_key(const struct names *names, const struct name *owner)
{
    return hash_bytes(names_find_part(names, owner->range.start), owner->key.data, owner->key.length);
}

static const struct name *find_definition(const struct names *names, const struct definition_table *table,
                                          const struct name *name)
{
    if (name->role == NAME_NESTED_USE)
        return map_get(&table->by_owner, get_owner_key(names, name - 1));
    return name_defines(name) ? name : table->by_scope[name->scope];
}

static void add_definition(struct arena *arena, const struct names *names, struct definition_table *table,
                           const struct name *definition)
{
    if (!definition->scope || table->by_scope[definition->scope])
        return;
    table->by_scope[definition->scope] = definition;
    uint32_t owner = names->scopes.items[definition->scope].owner;
    if (owner && definition->kind == TOKEN_SYMBOL)
        map_put(arena, &table->by_owner, get_owner_key(names, &names->list.items[owner - 1]), definition);
}

struct references names_resolve(struct arena *arena, const struct names *names, const struct name *name)
{
    struct definition_table table = {.by_scope =
                                         ARENA_ARRAY(arena, const struct name *, names->scopes.count)};
    VEC(const struct name *) uses = {};
    for (const struct name *other = names->list.items; other < names->list.items + names->list.count;
         other++) {
        if (other->kind != name->kind || !str_equal(other->key, name->key))
            continue;
        if (name_defines(other))
            add_definition(arena, names, &table, other);
        else
            VEC_PUSH(arena, &uses, other);
    }
    /* A region sees the names of those around it, but only its own blocks. */
    for (uint32_t i = 1; name->kind != TOKEN_BLOCK && i < names->scopes.count; i++)
        if (!table.by_scope[i])
            table.by_scope[i] = table.by_scope[names->scopes.items[i].parent];

    struct references found = {.definition = find_definition(names, &table, name)};
    for (uint32_t i = 0; found.definition && i < uses.count; i++)
        if (find_definition(names, &table, uses.items[i]) == found.definition)
            VEC_PUSH(arena, &found.uses, uses.items[i]);
    return found;
}
