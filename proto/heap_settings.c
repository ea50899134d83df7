#include "proto/heap_settings.h"

#include "core/support/arena.h"

#include <malloc.h>
#include <stdlib.h>

constexpr int HUGE_HEAP_BYTES = 16 << 20;

void heap_retain_freed_pages(void)
{
    mallopt(M_MMAP_THRESHOLD, HUGE_HEAP_BYTES / 2);
    mallopt(M_TRIM_THRESHOLD, 2 * HUGE_HEAP_BYTES);
}

/* Faulting in small pages one by one would be a fifth of the compile of a medium model. */
void *heap_move_to_huge_pages(void)
{
    mallopt(M_MMAP_THRESHOLD, 2 * HUGE_HEAP_BYTES);
    char *block = malloc(HUGE_HEAP_BYTES);
    heap_retain_freed_pages();
    if (!block)
        return nullptr;
    advise_huge_pages(block, HUGE_HEAP_BYTES);
    /* Keeping the part before the first boundary leaves the rest as the top of the heap. */
    char *padding = realloc(block, HUGE_PAGE_SIZE - (uintptr_t)block % HUGE_PAGE_SIZE);
    return padding ? padding : block;
}
