#include "server/cache.h"

#include <assert.h>
#include <search.h>

void cache_init(struct cache *cache, size_t capacity)
{
    *cache = (struct cache){.capacity = capacity};
    TAILQ_INIT(&cache->recency);
}

static void evict_to_fit(struct cache *cache)
{
    while (cache->bytes > cache->capacity) {
        struct result *oldest = TAILQ_FIRST(&cache->recency);
        assert(oldest && oldest->in_cache && cache->entries && cache->bytes >= result_get_size(oldest));
        TAILQ_REMOVE(&cache->recency, oldest, recency);
        tdelete(oldest, &cache->tree, digest_compare);
        cache->bytes -= result_get_size(oldest);
        cache->entries--;
        cache->evictions++;
        result_mark_evicted(oldest);
    }
}

void cache_resize(struct cache *cache, size_t capacity)
{
    cache->capacity = capacity;
    evict_to_fit(cache);
}

struct result *cache_find(struct cache *cache, const struct digest *key)
{
    struct result **found = tfind(key, &cache->tree, digest_compare);
    if (!found)
        return nullptr;
    TAILQ_REMOVE(&cache->recency, *found, recency);
    TAILQ_INSERT_TAIL(&cache->recency, *found, recency);
    return *found;
}

void cache_store(struct cache *cache, const struct digest *key, struct result *result)
{
    if (result_get_size(result) > cache->capacity)
        return;
    result->key = *key;
    struct result **slot = tsearch(result, &cache->tree, digest_compare);
    if (!slot || *slot != result)
        return;
    result->in_cache = true;
    TAILQ_INSERT_TAIL(&cache->recency, result, recency);
    cache->bytes += result_get_size(result);
    cache->entries++;
    evict_to_fit(cache);
}
