/* A non-owning string view. It need not be NUL-terminated. */
#ifndef BUFD_SUPPORT_STR_H
#define BUFD_SUPPORT_STR_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct str {
    const char *data;
    size_t length;
};

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* Arguments for "%.*s". */
#define STR_ARG(text) (int)(text).length, (text).data

static inline struct str str_from_text(const char *text)
{
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): `text` is not null
    return (struct str){text, strlen(text)};
}

/* Most strings are short, and two overlapping comparisons cost less than a call to memcmp(). */
static inline bool bytes_equal(const void *first, const void *second, size_t length)
{
    const char *a = first, *b = second;
    if (length > 16 || (__builtin_constant_p(length) && length))
        return memcmp(a, b, length) == 0;
    if (length >= 8)
        return memcmp(a, b, 8) == 0 && memcmp(a + length - 8, b + length - 8, 8) == 0;
    if (length >= 4)
        return memcmp(a, b, 4) == 0 && memcmp(a + length - 4, b + length - 4, 4) == 0;
    return !length || (a[0] == b[0] && a[length / 2] == b[length / 2] && a[length - 1] == b[length - 1]);
}

static inline bool str_equal(struct str a, struct str b)
{
    return a.length == b.length && (a.data == b.data || bytes_equal(a.data, b.data, a.length));
}

static inline bool str_equal_text(struct str a, const char *b)
{
    return str_equal(a, str_from_text(b));
}

static inline bool str_starts_with(struct str text, const char *prefix)
{
    size_t length = strlen(prefix);
    return text.length >= length && (length == 0 || memcmp(text.data, prefix, length) == 0);
}

/* Whether `inner` starts in the bytes of `outer`. */
static inline bool str_is_view_of(struct str inner, struct str outer)
{
    return (uintptr_t)inner.data - (uintptr_t)outer.data < outer.length;
}

static inline int str_compare(struct str a, struct str b)
{
    size_t shared = a.length < b.length ? a.length : b.length;
    if (shared && *a.data != *b.data)
        return (unsigned char)*a.data - (unsigned char)*b.data;
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

#endif
