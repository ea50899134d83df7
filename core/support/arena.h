/* Bump allocation against a budget. Allocation never returns null: when the budget is exceeded or malloc
 * fails, `budget.on_exhausted` runs and does not return. A job's callback unwinds to job_run(), so callers
 * have no failure paths. */
#ifndef BUFD_SUPPORT_ARENA_H
#define BUFD_SUPPORT_ARENA_H

#include "core/support/memory_pool.h"
#include "core/support/str.h"

#include <assert.h>
#include <stdarg.h>
#include <stdckdint.h>
#include <stdint.h>

/* Shared by all the arenas and buffers of one job. */
struct budget {
    size_t limit; /* bytes; 0 for none */
    size_t used;
    size_t peak;
    struct memory_share *share;      /* of a pool that jobs share; may be null */
    struct arena_chunk *free_chunks; /* released by its arenas, and still mapped */
    /* For fault injection: if N is not 0, the Nth allocation from now fails. */
    size_t fail_countdown;
    void (*on_exhausted)(struct budget *budget);
};

void budget_charge(struct budget *budget, size_t bytes);
void budget_release(struct budget *budget, size_t bytes);
/* Returns `free_chunks` to the system. */
void budget_trim(struct budget *budget);
[[noreturn]] void budget_raise_exhausted(struct budget *budget);

constexpr size_t HUGE_PAGE_SIZE = 2 << 20;

/* Requests transparent huge pages. With 4 KiB pages, page faults take a third of a large compilation. */
void advise_huge_pages(void *bytes, size_t size);

struct arena {
    char *next;
    char *end;
    struct arena_chunk *chunk; /* the current chunk; links to the previous ones */
    struct budget *budget;
};

struct arena_mark {
    struct arena_chunk *chunk;
    char *next;
};

void arena_init(struct arena *arena, struct budget *budget);
void arena_destroy(struct arena *arena);
void arena_rewind(struct arena *arena, struct arena_mark mark);

static inline struct arena_mark arena_get_mark(const struct arena *arena)
{
    return (struct arena_mark){arena->chunk, arena->next};
}

/* Frees everything allocated since `mark`. This invalidates any VEC or map that has grown since then. */
static inline void arena_release(struct arena *arena, struct arena_mark mark)
{
    if (arena->chunk == mark.chunk && arena->next != arena->end)
        arena->next = mark.next;
    else
        arena_rewind(arena, mark);
}

void *arena_allocate_slow(struct arena *arena, size_t size) __attribute__((returns_nonnull));

/* Uninitialised bytes, aligned to 8. */
static inline __attribute__((returns_nonnull)) void *arena_allocate_uninitialized(struct arena *arena,
                                                                                  size_t size)
{
    if (size >= (size_t)(arena->end - arena->next))
        return arena_allocate_slow(arena, size);
    char *bytes = arena->next;
    arena->next += (size + 7) & ~(size_t)7;
    return bytes;
}

static inline size_t get_array_size(size_t count, size_t size)
{
    size_t bytes;
    return ckd_mul(&bytes, count, size) ? SIZE_MAX : bytes;
}

/* Zeroed bytes. */
static inline __attribute__((returns_nonnull)) void *arena_allocate(struct arena *arena, size_t size)
{
    return memset(arena_allocate_uninitialized(arena, size), 0, size);
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size) __attribute__((returns_nonnull));
/* These three return NUL-terminated strings. */
struct str arena_copy_str(struct arena *arena, struct str text);
const char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
const char *arena_vprintf(struct arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

#define ARENA_NEW(arena, type) ((type *)arena_allocate(arena, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_allocate(arena, get_array_size(count, sizeof(type))))

#endif
