#include "core/support/map.h"

static uint64_t load_word(const unsigned char *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    const unsigned char *at = bytes;
    hash += size << 56;
    if (size >= 8) {
        const unsigned char *last = at + size - 8;
        for (; at < last; at += 8)
            hash = hash_word(hash, load_word(at, 8));
        return hash_word(hash, load_word(last, 8));
    }
    if (size >= 4)
        return hash_word(hash, load_word(at, 4) | load_word(at + size - 4, 4) >> (8 * (8 - size)) << 32);
    return size ? hash_word(hash, at[0] | at[size / 2] << 8 | at[size - 1] << 16) : hash;
}

static uint32_t get_bucket_index(const struct map *map, uint64_t key)
{
    return hash_word(0, key) & (map->capacity - 1);
}

static uint32_t get_next_slot_index(const struct map *map, uint32_t at)
{
    return (at + 1) & (map->capacity - 1);
}

static void insert_slot(struct map *map, struct map_slot slot)
{
    assert(map->count < map->capacity);
    uint32_t at = get_bucket_index(map, slot.key);
    while (map->slots[at].value)
        at = get_next_slot_index(map, at);
    map->slots[at] = slot;
}

void map_reserve(struct arena *arena, struct map *map, size_t count)
{
    struct map old = *map;
    size_t capacity = old.capacity ? old.capacity : 16;
    while (capacity < 2 * count)
        capacity *= 2;
    if (capacity == old.capacity)
        return;
    if (capacity > UINT32_MAX)
        budget_raise_exhausted(arena->budget);
    map->slots = ARENA_ARRAY(arena, struct map_slot, capacity);
    map->capacity = (uint32_t)capacity;
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].value)
            insert_slot(map, old.slots[i]);
}

static void add_entry(struct arena *arena, struct map *map, uint64_t key, const void *value)
{
    if (map->count >= map->capacity / 2)
        map_reserve(arena, map, (size_t)map->count + 1);
    insert_slot(map, (struct map_slot){key, (void *)value});
    map->count++;
}

static struct map_slot *find_slot(const struct map *map, uint64_t key)
{
    if (!map->count)
        return nullptr;
    for (uint32_t at = get_bucket_index(map, key); map->slots[at].value; at = get_next_slot_index(map, at))
        if (map->slots[at].key == key)
            return &map->slots[at];
    return nullptr;
}

/* Backward-shift deletion: later entries of the cluster move up, so that no probe stops at the freed slot. */
static void remove_slot(struct map *map, struct map_slot *slot)
{
    if (!slot)
        return;
    uint32_t hole = (uint32_t)(slot - map->slots), mask = map->capacity - 1;
    for (uint32_t at = get_next_slot_index(map, hole); map->slots[at].value;
         at = get_next_slot_index(map, at)) {
        if (((at - get_bucket_index(map, map->slots[at].key)) & mask) >= ((at - hole) & mask)) {
            map->slots[hole] = map->slots[at];
            hole = at;
        }
    }
    map->slots[hole].value = nullptr;
    map->count--;
}

void *map_get(const struct map *map, uint64_t key)
{
    const struct map_slot *slot = find_slot(map, key);
    return slot ? slot->value : nullptr;
}

void map_put(struct arena *arena, struct map *map, uint64_t key, const void *value)
{
    assert(value);
    struct map_slot *slot = find_slot(map, key);
    if (slot)
        slot->value = (void *)value;
    else
        add_entry(arena, map, key, value);
}

void map_remove(struct map *map, uint64_t key)
{
    remove_slot(map, find_slot(map, key));
}

void set_add(struct arena *arena, struct set *set, uint64_t hash, const void *item)
{
    assert(item);
    add_entry(arena, &set->by_hash, hash, item);
}

struct str_entry {
    struct str key;
    void *value;
};

static bool has_key(const void *item, const void *key)
{
    return str_equal(((const struct str_entry *)item)->key, *(const struct str *)key);
}

void *str_map_get(const struct str_map *map, struct str key)
{
    const struct str_entry *entry =
        set_find(&map->entries, hash_bytes(0, key.data, key.length), has_key, &key);
    return entry ? entry->value : nullptr;
}

void **str_map_get_or_insert(struct arena *arena, struct str_map *map, struct str key)
{
    uint64_t hash = hash_bytes(0, key.data, key.length);
    struct str_entry *entry = set_find(&map->entries, hash, has_key, &key);
    if (!entry) {
        entry = ARENA_NEW(arena, struct str_entry);
        entry->key = key;
        set_add(arena, &map->entries, hash, entry);
    }
    return &entry->value;
}
