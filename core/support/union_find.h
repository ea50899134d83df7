/* Disjoint sets of the integers in [0, count). The root of each set is its smallest member. */
#ifndef BUFD_SUPPORT_UNION_FIND_H
#define BUFD_SUPPORT_UNION_FIND_H

#include "core/support/vec.h"

struct union_find {
    index_vec parents;
};

/* Adds singleton sets until there are `count` members. */
static inline void union_find_grow(struct arena *arena, struct union_find *sets, uint32_t count)
{
    VEC_RESERVE(arena, &sets->parents, count);
    for (; sets->parents.count < count; sets->parents.count++)
        sets->parents.items[sets->parents.count] = sets->parents.count;
}

static inline uint32_t union_find_get_root(const struct union_find *sets, uint32_t member)
{
    assert(member < sets->parents.count);
    uint32_t *parents = sets->parents.items;
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

/* Returns the root of the merged set. */
static inline uint32_t union_find_merge(struct union_find *sets, uint32_t a, uint32_t b)
{
    a = union_find_get_root(sets, a);
    b = union_find_get_root(sets, b);
    return sets->parents.items[a < b ? b : a] = a < b ? a : b;
}

#endif
