/* Iteration macros that prefetch arena-allocated records.
 *
 * Records are allocated roughly in iteration order, but their stride is too irregular for the hardware
 * prefetcher. Software prefetching hides most cache misses once a module exceeds the cache. Only iteration
 * macros and iterator functions call the prefetch_*() functions; algorithms use the macros. */
#ifndef BUFD_SUPPORT_PREFETCH_H
#define BUFD_SUPPORT_PREFETCH_H

#include <assert.h>
#include <stdint.h>

constexpr intptr_t CACHE_LINE_BYTES = 64;
constexpr intptr_t PREFETCH_DISTANCE_BYTES = 8192; /* for linked lists */
constexpr uint32_t PREFETCH_DISTANCE_ITEMS = 12;   /* for arrays of pointers */
constexpr intptr_t PREFETCH_LINE_COUNT = 4;

/* Prefetches `line_count` cache lines, starting `offset` bytes from `record`, unless `record` is null. */
static inline void prefetch_lines(const void *record, intptr_t offset, intptr_t line_count)
{
    __asm__ volatile(""); /* GCC eliminates calls to a function whose only effect is a prefetch */
    if (!record)
        return;
#pragma GCC unroll 4
    for (intptr_t line = 0; line < line_count; line++)
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the address may be outside any object */
        __builtin_prefetch((const void *)((intptr_t)record + offset + line * CACHE_LINE_BYTES));
}

/* Prefetches both sides of `record`, where the objects that it owns were allocated. */
static inline void prefetch_around(const void *record)
{
    prefetch_lines(record, -PREFETCH_LINE_COUNT / 2 * CACHE_LINE_BYTES, PREFETCH_LINE_COUNT);
}

/* Prefetches from `first` through the record `last` if they are at most `max_bytes` apart, and otherwise the
 * `max_bytes / 4` bytes before `last`. */
static inline void prefetch_range(const void *first, const void *last, uintptr_t max_bytes)
{
    constexpr intptr_t RECORD_LINE_COUNT = 5;
    uintptr_t distance = (uintptr_t)last - (uintptr_t)first;
    intptr_t line_count = (intptr_t)(distance <= max_bytes ? distance : max_bytes / 4) / CACHE_LINE_BYTES + 1;
    prefetch_lines(last, -line_count * CACHE_LINE_BYTES, line_count + RECORD_LINE_COUNT);
}

/* The next four functions return `record`, which may be null. This one prefetches higher addresses. */
static inline void *prefetch_forward(const void *record)
{
    prefetch_lines(record, PREFETCH_DISTANCE_BYTES, PREFETCH_LINE_COUNT);
    return (void *)record;
}

static inline void *prefetch_backward(const void *record)
{
    prefetch_lines(record, -PREFETCH_DISTANCE_BYTES, PREFETCH_LINE_COUNT);
    return (void *)record;
}

/* Prefetches in the direction of a short stride from `previous` to `record`, and both ways after a long one.
 */
static inline void *prefetch_along_stride(const void *previous, const void *record)
{
    constexpr uintptr_t MAX_STRIDE = 2 * PREFETCH_DISTANCE_BYTES;
    uintptr_t stride = (uintptr_t)record - (uintptr_t)previous;
    if (stride >= MAX_STRIDE)
        prefetch_backward(record);
    return -stride >= MAX_STRIDE ? prefetch_forward(record) : (void *)record;
}

/* Prefetches only after a short stride to a lower address, as in a list that is built by prepending. */
static inline void *prefetch_if_descending(const void *previous, const void *record)
{
    uintptr_t stride = (uintptr_t)previous - (uintptr_t)record;
    return stride < PREFETCH_DISTANCE_BYTES ? prefetch_backward(record) : (void *)record;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `name` is a declarator and `link` is a member name */
/* Iterates from `first` along the member `link`, in a list that is built by appending. */
#define FOR_EACH_IN_LIST(name, first, link)                                                                  \
    for (auto name = (first); name; name = prefetch_forward(name->link))
/* The same for a list that is built by prepending, such as a use list. */
#define FOR_EACH_IN_PREPENDED_LIST(name, first, link)                                                        \
    for (auto name = (first); name; name = prefetch_if_descending(name, name->link))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The pointer at `index` of a VEC that a loop visits in increasing, or in decreasing, index order. */
#define VEC_FORWARD(vec, index) VEC_GET_PREFETCHING(vec, index, +PREFETCH_DISTANCE_ITEMS)
#define VEC_BACKWARD(vec, index) VEC_GET_PREFETCHING(vec, index, -PREFETCH_DISTANCE_ITEMS)
#define VEC_GET_PREFETCHING(vec, index, distance)                                                            \
    __extension__({                                                                                          \
        auto visited_vec_ = (vec);                                                                           \
        uint32_t visited_index_ = (index), prefetched_index_ = visited_index_ + (distance);                  \
        assert(visited_index_ < visited_vec_->count);                                                        \
        if (prefetched_index_ < visited_vec_->count)                                                         \
            prefetch_around(visited_vec_->items[prefetched_index_]);                                         \
        visited_vec_->items[visited_index_];                                                                 \
    })

#endif
