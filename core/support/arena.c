#include "core/support/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
constexpr size_t RED_ZONE_BYTES = 16;
#else
#define ASAN_POISON_MEMORY_REGION(bytes, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(bytes, size) ((void)0)
constexpr size_t RED_ZONE_BYTES = 0;
#endif

constexpr size_t FIRST_CHUNK_BYTES = 64 << 10;
constexpr size_t SMALL_CHUNK_BYTES = 256 << 10;
/* Below this total, the unused rest of a huge page in each arena would be much of a job's memory. */
constexpr size_t MIN_BUDGET_FOR_HUGE_CHUNKS = 8 << 20;
constexpr size_t MAX_SLACK_BYTES = 16 << 20;

struct arena_chunk {
    struct arena_chunk *previous;
    size_t size;
    char bytes[];
};

void budget_raise_exhausted(struct budget *budget)
{
    budget->on_exhausted(budget);
    abort();
}

void budget_charge(struct budget *budget, size_t bytes)
{
    if (bytes > SIZE_MAX / 4 || (budget->limit && budget->used + bytes > budget->limit))
        budget_raise_exhausted(budget);
    if (budget->share && !memory_share_reserve(budget->share, budget->used + bytes))
        budget_raise_exhausted(budget);
    budget->used += bytes;
    if (budget->used > budget->peak)
        budget->peak = budget->used;
}

void budget_release(struct budget *budget, size_t bytes)
{
    assert(bytes <= budget->used);
    budget->used -= bytes;
}

void advise_huge_pages(void *bytes, size_t size)
{
    if (size < HUGE_PAGE_SIZE)
        return;
    /* Advice for only a part would split the mapping, and realloc() would then have to copy it. */
    size_t page_offset = (uintptr_t)bytes % (size_t)getpagesize();
    madvise((char *)bytes - page_offset, page_offset + size, MADV_HUGEPAGE);
}

/* The inline fast path allocates up to `end`. Red zones and fault injection must intercept every allocation,
 * so they set `end` to `next`. */
static void set_cursor(struct arena *arena, char *next)
{
    bool is_instrumented = RED_ZONE_BYTES > 0 || arena->budget->fail_countdown;
    arena->next = next;
    arena->end = arena->chunk && !is_instrumented ? arena->chunk->bytes + arena->chunk->size : next;
}

void arena_init(struct arena *arena, struct budget *budget)
{
    *arena = (struct arena){.budget = budget};
}

/* Chunks of a huge page or more bypass malloc(), whose heap would keep them resident after they are freed,
 * and whose headers would split the pages. Returns null on failure. */
static void *allocate_memory(size_t size)
{
    if (size < HUGE_PAGE_SIZE)
        return malloc(size);
    char *start =
        mmap(nullptr, size + HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return nullptr;
    size_t padding = -(uintptr_t)start % HUGE_PAGE_SIZE;
    if (padding)
        munmap(start, padding);
    munmap(start + padding + size, HUGE_PAGE_SIZE - padding);
    advise_huge_pages(start + padding, size);
    return start + padding;
}

static void free_memory(void *memory, size_t size)
{
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    if (size < HUGE_PAGE_SIZE)
        free(memory);
    else
        munmap(memory, size);
}

/* Frees the chunks of `*list` that have at least `min_size` bytes, until they total at least `bytes`. */
static void free_chunks(struct budget *budget, struct arena_chunk **list, size_t min_size, size_t bytes)
{
    for (size_t freed_bytes = 0; *list && freed_bytes < bytes;) {
        struct arena_chunk *chunk = *list;
        if (sizeof *chunk + chunk->size < min_size) {
            list = &chunk->previous;
            continue;
        }
        *list = chunk->previous;
        freed_bytes += chunk->size;
        budget_release(budget, chunk->size);
        free_memory(chunk, sizeof *chunk + chunk->size);
    }
}

void budget_trim(struct budget *budget)
{
    free_chunks(budget, &budget->free_chunks, 0, SIZE_MAX);
}

void arena_destroy(struct arena *arena)
{
    free_chunks(arena->budget, &arena->chunk, 0, SIZE_MAX);
    budget_trim(arena->budget);
    arena_init(arena, arena->budget);
}

void arena_rewind(struct arena *arena, struct arena_mark mark)
{
    while (arena->chunk != mark.chunk) {
        struct arena_chunk *chunk = arena->chunk;
        assert(chunk); /* marks are released in last-in, first-out order */
        ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
        arena->chunk = chunk->previous;
        chunk->previous = arena->budget->free_chunks;
        arena->budget->free_chunks = chunk;
    }
    if (mark.chunk)
        ASAN_POISON_MEMORY_REGION(mark.next, (size_t)(mark.chunk->bytes + mark.chunk->size - mark.next));
    set_cursor(arena, mark.next);
}

/* A chunk that is much larger than `size` is left, because its unused part would stay resident. */
static struct arena_chunk *take_free_chunk(struct arena *arena, size_t size)
{
    for (struct arena_chunk **link = &arena->budget->free_chunks; *link; link = &(*link)->previous) {
        struct arena_chunk *chunk = *link;
        if (chunk->size >= size && chunk->size <= size + size / 2 + HUGE_PAGE_SIZE) {
            *link = chunk->previous;
            return chunk;
        }
    }
    return nullptr;
}

/* Side tables grow slightly from pass to pass, so an oversized chunk gets 25% slack to remain reusable. */
static size_t get_next_chunk_size(const struct arena *arena, size_t min_size)
{
    size_t last = arena->chunk ? arena->chunk->size : 0;
    size_t size = last ? SMALL_CHUNK_BYTES : FIRST_CHUNK_BYTES;
    if ((last > SMALL_CHUNK_BYTES / 2 || min_size > SMALL_CHUNK_BYTES) &&
        arena->budget->used >= MIN_BUDGET_FOR_HUGE_CHUNKS)
        size = HUGE_PAGE_SIZE;
    min_size += sizeof(struct arena_chunk);
    if (size < min_size)
        size = min_size + (min_size / 4 < MAX_SLACK_BYTES ? min_size / 4 : MAX_SLACK_BYTES);
    return size < HUGE_PAGE_SIZE ? size
                                 : (size + SMALL_CHUNK_BYTES - 1) / SMALL_CHUNK_BYTES * SMALL_CHUNK_BYTES;
}

static struct arena_chunk *allocate_chunk(struct arena *arena, size_t min_size)
{
    size_t total_size = get_next_chunk_size(arena, min_size), size = total_size - sizeof(struct arena_chunk);
    /* The total grows only if no chunk is free. Memory from malloc() cannot serve a mapped chunk. */
    free_chunks(arena->budget, &arena->budget->free_chunks, total_size < HUGE_PAGE_SIZE ? 0 : HUGE_PAGE_SIZE,
                size);
    budget_charge(arena->budget, size);
    struct arena_chunk *chunk = allocate_memory(total_size);
    if (!chunk) {
        budget_release(arena->budget, size);
        budget_raise_exhausted(arena->budget);
    }
    chunk->size = size;
    ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
    return chunk;
}

void *arena_allocate_slow(struct arena *arena, size_t size)
{
    struct budget *budget = arena->budget;
    if (size > SIZE_MAX / 4 || (budget->fail_countdown && --budget->fail_countdown == 0))
        budget_raise_exhausted(budget);
    size_t needed = ((size + 7) & ~(size_t)7) + RED_ZONE_BYTES;
    char *bytes = arena->next;
    if (!arena->chunk || needed > (size_t)(arena->chunk->bytes + arena->chunk->size - bytes)) {
        struct arena_chunk *chunk = take_free_chunk(arena, needed);
        if (!chunk)
            chunk = allocate_chunk(arena, needed);
        chunk->previous = arena->chunk;
        arena->chunk = chunk;
        bytes = chunk->bytes;
    }
    set_cursor(arena, bytes + needed);
    ASAN_UNPOISON_MEMORY_REGION(bytes, size);
    return bytes;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_allocate_uninitialized(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

struct str arena_copy_str(struct arena *arena, struct str text)
{
    char *copy = arena_allocate_uninitialized(arena, text.length + 1);
    if (text.length)
        memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    return (struct str){copy, text.length};
}

const char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
{
    va_list arguments_copy;
    va_copy(arguments_copy, arguments);
    int length = vsnprintf(nullptr, 0, format, arguments_copy);
    va_end(arguments_copy);
    if (length < 0)
        budget_raise_exhausted(arena->budget);
    char *text = arena_allocate_uninitialized(arena, (size_t)length + 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

const char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}
