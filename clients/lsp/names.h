/* An index of the definitions and uses of values, blocks, symbols and aliases.
 *
 * It is built from tokens alone, so it works on incomplete files and unknown dialects. The scan only
 * records each name with its scope. names_resolve() binds the uses of one identifier to definitions on
 * demand. */
#ifndef BUFD_CLIENTS_LSP_NAMES_H
#define BUFD_CLIENTS_LSP_NAMES_H

#include "clients/lsp/tokens.h"

enum name_role {
    NAME_USE,
    NAME_NESTED_USE, /* the second of @a::@b */
    NAME_ARGUMENT,
    NAME_DEFINITION, /* of a result, block, symbol or alias */
};

struct name {
    struct str key; /* without a result number; for a symbol, without @ and quotes */
    struct source_range range;
    struct source_range extent; /* of a definition: all of its op or block */
    uint32_t scope;
    uint32_t op;           /* the offset of the name of the op that it belongs to */
    uint32_t result_count; /* the 2 of %r:2 = */
    char kind;             /* of a token */
    uint8_t role;
};

/* A region, or the top of one part of the file. Scope 0 is none. A parent comes before its children. */
struct scope {
    uint32_t parent;
    uint32_t owner; /* 1 + the index of the name that its op defines, or 0 */
};

struct names {
    VEC(struct name) list; /* in the order of the text */
    VEC(struct scope) scopes;
    VEC(struct source_range) parts; /* between the markers */
};

/* Scans on first use. Any thread may ask. */
const struct names *snapshot_get_names(struct snapshot *snapshot);

static inline bool name_defines(const struct name *name)
{
    return name->role >= NAME_ARGUMENT;
}

/* The name that holds or ends at `offset`, or null. */
const struct name *names_find_at(const struct names *names, uint32_t offset);
/* The last name before `offset`, or null. */
const struct name *names_find_before(const struct names *names, uint32_t offset);
uint32_t names_find_part(const struct names *names, uint32_t offset);

struct references {
    const struct name *definition; /* null if there is none; then there are no uses either */
    VEC(const struct name *) uses;
};

struct references names_resolve(struct arena *arena, const struct names *names, const struct name *name);

#endif
