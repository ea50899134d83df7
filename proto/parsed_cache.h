/* A thread-safe LRU cache of values parsed from text, bounded in entries and in bytes. Values are
 * immutable and reference-counted, so an evicted value stays valid until its last reference is released. */
#ifndef BUFD_PROTO_PARSED_CACHE_H
#define BUFD_PROTO_PARSED_CACHE_H

#include "proto/compiler.h"

#include <pthread.h>

struct parsed_entry {
    void *value;
    struct parsed_entry *next;
    atomic_size_t references;
    size_t bytes;
    size_t key_size;
    char key[];
};

struct parsed_cache {
    pthread_mutex_t lock;
    struct parsed_entry *most_recent;
    void (*destroy_value)(void *value);
    size_t capacity_bytes;
    struct compiler_cache_stats stats;
};

void parsed_cache_init(struct parsed_cache *cache, size_t capacity_bytes, void (*destroy_value)(void *));
void parsed_cache_destroy(struct parsed_cache *cache);

/* Both return a reference for parsed_cache_release(), or null. parsed_cache_add() takes ownership of
 * `value` even on failure. */
struct parsed_entry *parsed_cache_find(struct parsed_cache *cache, const char *key, size_t key_size);
struct parsed_entry *parsed_cache_add(struct parsed_cache *cache, const char *key, size_t key_size,
                                      void *value, size_t value_bytes);
void parsed_cache_release(struct parsed_cache *cache, struct parsed_entry *entry);

struct compiler_cache_stats parsed_cache_get_stats(struct parsed_cache *cache);

#endif
