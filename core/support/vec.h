/* Growable arrays in an arena. A zero-initialized VEC is empty. The macros evaluate each argument once,
 * except `arena`, which they evaluate only when the array grows. */
#ifndef BUFD_SUPPORT_VEC_H
#define BUFD_SUPPORT_VEC_H

#include "core/support/arena.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be parenthesized */
#define VEC(type)                                                                                            \
    struct {                                                                                                 \
        type *items;                                                                                         \
        uint32_t count, capacity;                                                                            \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

typedef VEC(uint32_t) index_vec;
typedef VEC(int64_t) int_vec;

/* Reallocates `items` for at least `needed` elements of `size` bytes. The new elements are uninitialized. */
void *vec_grow(struct arena *arena, const void *items, uint32_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));
/* The same, with the new elements zeroed. */
void *vec_grow_zeroed(struct arena *arena, const void *items, uint32_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

#define VEC_RESERVE(arena, vec, needed) WITH_UNIQUE_NAMES(VEC_RESERVE_IMPL, arena, vec, needed)
/* The item must not itself push to `vec`. A compound literal in it does not outlive the macro. */
#define VEC_PUSH(arena, vec, ...) WITH_UNIQUE_NAMES(VEC_PUSH_IMPL, arena, vec, __VA_ARGS__)
/* Both are lvalues, and require a non-empty `vec`. */
#define VEC_POP(vec) (*WITH_UNIQUE_NAMES(VEC_POP_IMPL, vec))
#define VEC_LAST(vec) (*WITH_UNIQUE_NAMES(VEC_LAST_IMPL, vec))

/* Uses `vec` as a growable side table: the entry for `id`, which is zero until it is set. `count` is unused.
 * The next TABLE_AT on the same table may invalidate the entry's address. */
#define TABLE_AT(arena, vec, id) (*WITH_UNIQUE_NAMES(TABLE_AT_IMPL, arena, vec, id))

/* Passes two fresh identifiers to `macro`, so that nested expansions do not shadow each other's variables. */
#define WITH_UNIQUE_NAMES(macro, ...) WITH_EXPANDED_SUFFIX(macro, __COUNTER__, __VA_ARGS__)
#define WITH_EXPANDED_SUFFIX(macro, suffix, ...) WITH_SUFFIX(macro, suffix, __VA_ARGS__)
#define WITH_SUFFIX(macro, suffix, ...) __extension__ macro(vec_##suffix, index_##suffix, __VA_ARGS__)

/* NOLINTBEGIN(bugprone-macro-parentheses): `self` and `index` are declarators */
#define VEC_RESERVE_IMPL(self, index, arena, vec, needed)                                                    \
    ({                                                                                                       \
        auto self = (vec);                                                                                   \
        size_t index = (needed);                                                                             \
        if (!self->items || index > self->capacity)                                                          \
            self->items = vec_grow(arena, self->items, &self->capacity, index, sizeof *self->items);         \
    })
#define VEC_PUSH_IMPL(self, index, arena, vec, ...)                                                          \
    ({                                                                                                       \
        auto self = (vec);                                                                                   \
        size_t index = self->count;                                                                          \
        if (!self->items || index >= self->capacity)                                                         \
            self->items = vec_grow(arena, self->items, &self->capacity, index + 1, sizeof *self->items);     \
        self->items[index] = (__VA_ARGS__);                                                                  \
        assert(self->count == index);                                                                        \
        (void)self->count++;                                                                                 \
    })
#define VEC_POP_IMPL(self, index, vec)                                                                       \
    ({                                                                                                       \
        auto self = (vec);                                                                                   \
        assert(self->count > 0);                                                                             \
        &self->items[--self->count];                                                                         \
    })
#define VEC_LAST_IMPL(self, index, vec)                                                                      \
    ({                                                                                                       \
        auto self = (vec);                                                                                   \
        assert(self->count > 0);                                                                             \
        &self->items[self->count - 1];                                                                       \
    })
#define TABLE_AT_IMPL(self, index, arena, vec, id)                                                           \
    ({                                                                                                       \
        auto self = (vec);                                                                                   \
        size_t index = (id);                                                                                 \
        if (!self->items || index >= self->capacity)                                                         \
            self->items =                                                                                    \
                vec_grow_zeroed(arena, self->items, &self->capacity, index + 1, sizeof *self->items);        \
        &self->items[index];                                                                                 \
    })
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
