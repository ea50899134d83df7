/* The aliases of a printed module: #map, #set, #loc, #distinct and !tuple.
 *
 * MLIR collects aliases in a separate pass, and numbers them by depth and then by first use. This printer
 * collects and numbers each alias when it first prints it. If the final order changes a number, the module is
 * printed a second time. */
#ifndef BUFD_TEXT_ALIASES_H
#define BUFD_TEXT_ALIASES_H

#include "core/ir/attr.h"
#include "core/ir/job.h"

enum alias_prefix {
    ALIAS_TUPLE,
    ALIAS_DISTINCT,
    ALIAS_EXTERN,
    ALIAS_LOC,
    ALIAS_MAP,
    ALIAS_SET,
    ALIAS_SPARSE,
    ALIAS_NONE
};

/* The alias state of one type or attribute. */
struct alias_info {
    uint32_t alias; /* its index in `list`, plus 1; 0 if it has none */
    uint16_t depth; /* the nesting depth of aliases, including its own */
    bool visited;
    bool is_non_deferrable; /* used outside op locations, so it is defined before the module */
};

struct alias {
    enum alias_prefix prefix;
    uint32_t number, depth, order;
    const void *item;
};

struct aliases {
    struct job *job;
    struct arena *arena;
    VEC(struct alias_info) types, attrs; /* indexed by id */
    VEC(struct alias) list;
    uint32_t counts[ALIAS_NONE];
    bool needs_reprint; /* the output depends on an alias or a number that is not final */

    struct map distinct_numbers;
};

void aliases_visit_type(struct aliases *aliases, const struct type *type);
/* A `deferred` location may be defined after the module. */
void aliases_visit_attr(struct aliases *aliases, const struct attr *attr, bool deferred);
/* Each prints the alias to `out` and returns true, or returns false if none is assigned. */
bool aliases_print_type(struct aliases *aliases, const struct type *type, struct buffer *out);
bool aliases_print_attr(struct aliases *aliases, const struct attr *attr, struct buffer *out);
void alias_print(const struct alias *alias, struct buffer *out);
bool alias_is_deferred(const struct aliases *aliases, const struct alias *alias);
/* Sorts `list` and assigns the final numbers. Returns false if the module must be printed again. */
bool aliases_finalize(struct aliases *aliases);

/* The number that a distinct attribute has in the output. */
int64_t aliases_get_distinct_number(struct aliases *aliases, const struct attr *distinct);

#endif
