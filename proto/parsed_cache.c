/* Few distinct keys are expected, so one linked list in recency order serves for both lookup and eviction. */
#include "proto/parsed_cache.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

constexpr size_t MAX_ENTRY_COUNT = 128;

void parsed_cache_init(struct parsed_cache *cache, size_t capacity_bytes, void (*destroy_value)(void *))
{
    *cache = (struct parsed_cache){.capacity_bytes = capacity_bytes, .destroy_value = destroy_value};
    pthread_mutex_init(&cache->lock, nullptr);
}

void parsed_cache_release(struct parsed_cache *cache, struct parsed_entry *entry)
{
    if (entry && atomic_fetch_sub(&entry->references, 1) == 1) {
        cache->destroy_value(entry->value);
        free(entry);
    }
}

static void release_list(struct parsed_cache *cache, struct parsed_entry *entry)
{
    while (entry) {
        struct parsed_entry *next = entry->next;
        parsed_cache_release(cache, entry);
        entry = next;
    }
}

void parsed_cache_destroy(struct parsed_cache *cache)
{
    release_list(cache, cache->most_recent);
    pthread_mutex_destroy(&cache->lock);
}

struct parsed_entry *parsed_cache_find(struct parsed_cache *cache, const char *key, size_t key_size)
{
    pthread_mutex_lock(&cache->lock);
    struct parsed_entry **link = &cache->most_recent;
    while (*link && ((*link)->key_size != key_size || memcmp((*link)->key, key, key_size) != 0))
        link = &(*link)->next;
    struct parsed_entry *entry = *link;
    if (entry) {
        *link = entry->next;
        entry->next = cache->most_recent;
        cache->most_recent = entry;
        atomic_fetch_add(&entry->references, 1);
        cache->stats.hits++;
    } else {
        cache->stats.misses++;
    }
    pthread_mutex_unlock(&cache->lock);
    return entry;
}

/* Truncates the list at the entry or byte limit, and returns the evicted tail. */
static struct parsed_entry *evict_excess_entries(struct parsed_cache *cache)
{
    struct compiler_cache_stats *stats = &cache->stats;
    stats->entries = stats->bytes = 0;
    struct parsed_entry **link = &cache->most_recent;
    while (*link && stats->entries < MAX_ENTRY_COUNT &&
           stats->bytes + (*link)->bytes <= cache->capacity_bytes) {
        stats->entries++;
        stats->bytes += (*link)->bytes;
        link = &(*link)->next;
    }
    assert(stats->bytes <= cache->capacity_bytes);
    struct parsed_entry *evicted = *link;
    *link = nullptr;
    return evicted;
}

struct parsed_entry *parsed_cache_add(struct parsed_cache *cache, const char *key, size_t key_size,
                                      void *value, size_t value_bytes)
{
    struct parsed_entry *entry = malloc(sizeof *entry + key_size);
    if (!entry) {
        cache->destroy_value(value);
        return nullptr;
    }
    entry->value = value;
    entry->bytes = sizeof *entry + key_size + value_bytes;
    entry->key_size = key_size;
    memcpy(entry->key, key, key_size);
    bool kept = entry->bytes <= cache->capacity_bytes;
    atomic_init(&entry->references, 1 + kept);
    if (kept) {
        pthread_mutex_lock(&cache->lock);
        entry->next = cache->most_recent;
        cache->most_recent = entry;
        struct parsed_entry *evicted = evict_excess_entries(cache);
        pthread_mutex_unlock(&cache->lock);
        release_list(cache, evicted);
    }
    return entry; /* NOLINT(clang-analyzer-unix.Malloc): the caller's reference outlives any eviction */
}

struct compiler_cache_stats parsed_cache_get_stats(struct parsed_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    struct compiler_cache_stats stats = cache->stats;
    pthread_mutex_unlock(&cache->lock);
    return stats;
}
