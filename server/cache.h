/* An LRU cache of results, keyed by request digest and bounded in bytes. */
#ifndef BUFD_SERVER_CACHE_H
#define BUFD_SERVER_CACHE_H

#include "server/result.h"

struct cache {
    void *tree;                   /* of results, for tsearch */
    TAILQ_HEAD(, result) recency; /* oldest first */
    size_t entries;
    size_t bytes;
    size_t capacity;
    uint64_t evictions;
};

void cache_init(struct cache *cache, size_t capacity);
/* Evicts what no longer fits, so 0 empties the cache. */
void cache_resize(struct cache *cache, size_t capacity);

/* The caller must retain the result to use it after the next change to the cache. */
struct result *cache_find(struct cache *cache, const struct digest *key);
/* Does nothing if the key is there already, or the result is larger than the cache. */
void cache_store(struct cache *cache, const struct digest *key, struct result *result);

#endif
