/* Replaces the C library's allocator, so that a program stops at its first allocation. */
#include <stdlib.h>

void *malloc(size_t)
{
    abort();
}

void *calloc(size_t, size_t)
{
    abort();
}

void *realloc(void *, size_t)
{
    abort();
}

void *aligned_alloc(size_t, size_t)
{
    abort();
}
