/* Hash functions, and open-addressing hash tables in an arena. A zero-initialized table is empty. Tables
 * cannot be iterated, so no output can depend on an address or a hash. */
#ifndef BUFD_SUPPORT_MAP_H
#define BUFD_SUPPORT_MAP_H

#include "core/support/arena.h"

static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
    __extension__ unsigned __int128 product =
        (unsigned __int128)(hash ^ word ^ 0x2545f4914f6cdd1dU) * 0x9e3779b97f4a7c15U;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t hash_pointer(uint64_t hash, const void *pointer)
{
    return hash_word(hash, (uintptr_t)pointer);
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);

struct map_slot {
    uint64_t key;
    void *value; /* null in a free slot */
};

/* From a 64-bit key, such as an id, a pair of ids or an address, to a pointer that is not null. */
struct map {
    struct map_slot *slots;
    uint32_t count, capacity;
};

void *map_get(const struct map *map, uint64_t key);
void map_put(struct arena *arena, struct map *map, uint64_t key, const void *value);
/* Reserves capacity for a total of `count` entries. */
void map_reserve(struct arena *arena, struct map *map, size_t count);
void map_remove(struct map *map, uint64_t key);

static inline uint64_t map_make_key(uint32_t first, uint32_t second)
{
    return (uint64_t)first << 32 | second;
}

/* A set of items that carry their own keys, for interning. */
struct set {
    struct map by_hash; /* colliding items occupy several slots with the same key */
};

typedef bool set_match_function(const void *item, const void *key);

static inline void *set_find(const struct set *set, uint64_t hash, set_match_function *matches,
                             const void *key)
{
    const struct map *map = &set->by_hash;
    if (!map->count)
        return nullptr;
    uint32_t mask = map->capacity - 1;
    for (uint32_t at = hash_word(0, hash) & mask; map->slots[at].value; at = (at + 1) & mask)
        if (map->slots[at].key == hash && matches(map->slots[at].value, key))
            return map->slots[at].value;
    return nullptr;
}

void set_add(struct arena *arena, struct set *set, uint64_t hash, const void *item);

/* From text to a pointer. The keys' bytes are not copied. */
struct str_map {
    struct set entries;
};

void *str_map_get(const struct str_map *map, struct str key);
/* The address of the value for `key`, which is initially null. The address stays valid as the map grows. */
void **str_map_get_or_insert(struct arena *arena, struct str_map *map, struct str key);

#endif
