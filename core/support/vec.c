#include "core/support/vec.h"

void *vec_grow(struct arena *arena, const void *items, uint32_t *capacity, size_t needed, size_t size)
{
    size_t grown = *capacity ? 2 * (size_t)*capacity : 4;
    if (grown < needed)
        grown = needed;
    if (grown > UINT32_MAX)
        budget_raise_exhausted(arena->budget);
    void *moved = arena_allocate_uninitialized(arena, get_array_size(grown, size));
    if (items)
        memcpy(moved, items, *capacity * size);
    *capacity = (uint32_t)grown;
    return moved;
}

void *vec_grow_zeroed(struct arena *arena, const void *items, uint32_t *capacity, size_t needed, size_t size)
{
    size_t before = *capacity * size;
    char *moved = vec_grow(arena, items, capacity, needed, size);
    memset(moved + before, 0, *capacity * size - before);
    return moved;
}
