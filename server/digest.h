/* SHA-256, the cache key of a request. Clients do not trust each other, so the hash must be cryptographic. */
#ifndef BUFD_SERVER_DIGEST_H
#define BUFD_SERVER_DIGEST_H

#include <nettle/sha2.h>
#include <string.h>

struct digest {
    uint8_t bytes[SHA256_DIGEST_SIZE];
};

static inline void digest_add(struct sha256_ctx *hash, const void *bytes, size_t size)
{
    sha256_update(hash, size, bytes);
}

/* Includes the NUL, which delimits adjacent strings. */
static inline void digest_add_string(struct sha256_ctx *hash, const char *text)
{
    digest_add(hash, text, strlen(text) + 1);
}

static inline struct digest digest_finish(struct sha256_ctx *hash)
{
    struct digest digest;
    sha256_digest(hash, sizeof digest.bytes, digest.bytes);
    return digest;
}

static inline struct digest digest_compute(const void *bytes, size_t size)
{
    struct sha256_ctx hash;
    sha256_init(&hash);
    digest_add(&hash, bytes, size);
    return digest_finish(&hash);
}

/* For tsearch, over records whose first member is their digest. */
static inline int digest_compare(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(struct digest));
}

#endif
