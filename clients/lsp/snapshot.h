/* One immutable version of a document, which both threads may reference. An edit creates a new snapshot.
 *
 * The server represents positions as byte offsets. Only this file converts them to and from the lines and
 * columns of the editor and of the compiler. */
#ifndef BUFD_CLIENTS_LSP_SNAPSHOT_H
#define BUFD_CLIENTS_LSP_SNAPSHOT_H

#include "core/support/buffer.h"
#include "core/support/vec.h"

#include <jansson.h>
#include <pthread.h>
#include <stdatomic.h>

#define PART_MARKER "// -----"

struct source_range {
    uint32_t start, end;
};

/* Binary search: sets `index` to the number of leading items of `vec` for which `predicate`, an expression
 * of `index`, is true. */
#define FIND_PARTITION_POINT(index, vec, predicate)                                                          \
    do {                                                                                                     \
        uint32_t low = 0, high = (vec).count;                                                                \
        for ((index) = high / 2; low < high; (index) = low + (high - low) / 2) {                             \
            if (predicate)                                                                                   \
                low = (index) + 1;                                                                           \
            else                                                                                             \
                high = (index);                                                                              \
        }                                                                                                    \
    } while (0)

/* The report sections that one compile requests. The first is for diagnostics. The second is large, and
 * serves inlay hints and hovers. */
enum report_request { REPORT_REQUEST_CONFLICTS, REPORT_REQUEST_DETAILS, REPORT_REQUEST_COUNT };

/* Where a character of several bytes ends, in bytes and in UTF-16 units. */
struct wide_character {
    uint32_t offset, units;
};

struct snapshot {
    atomic_uint reference_count;
    struct budget budget;
    struct arena arena;
    const char *uri;
    json_int_t version;
    struct str text; /* has a NUL after its end */

    bool counts_utf16;
    VEC(struct wide_character) wide_characters; /* empty unless `counts_utf16` */
    index_vec editor_lines, compiler_lines;     /* their starts; only the editor ends a line at a lone \r */

    pthread_mutex_t names_lock;
    const struct names *names;             /* see snapshot_get_names() */
    json_t *replies[REPORT_REQUEST_COUNT]; /* see query_get_reply() */
};

struct snapshot *snapshot_create(const char *uri, bool counts_utf16, struct str text);
struct snapshot *snapshot_edit(const struct snapshot *old, struct source_range replaced, struct str text);
struct snapshot *snapshot_retain(struct snapshot *snapshot);
/* `snapshot` may be null. */
void snapshot_release(struct snapshot *snapshot);

static inline struct str snapshot_get_text(const struct snapshot *snapshot, struct source_range source_range)
{
    return (struct str){snapshot->text.data + source_range.start, source_range.end - source_range.start};
}

/* Read an LSP Position or Range, clamped to the end of the line or text. They return false if `json` is
 * malformed. */
[[nodiscard]] bool snapshot_read_position(const struct snapshot *snapshot, const json_t *json,
                                          uint32_t *offset);
[[nodiscard]] bool snapshot_read_range(const struct snapshot *snapshot, const json_t *json,
                                       struct source_range *source_range);
/* Whether a Position lies between the halves of a surrogate pair. It is read as the start of that character.
 */
bool snapshot_splits_surrogate_pair(const struct snapshot *snapshot, const json_t *json);
void snapshot_put_position(const struct snapshot *snapshot, struct buffer *out, const char *key,
                           uint32_t offset);
void snapshot_put_range(const struct snapshot *snapshot, struct buffer *out, const char *key,
                        struct source_range source_range);
void snapshot_put_location(const struct snapshot *snapshot, struct buffer *out, const char *key,
                           struct source_range source_range);

/* The editor's line, from 0; and its bytes, without the line ending. */
uint32_t snapshot_get_line_number(const struct snapshot *snapshot, uint32_t offset);
struct source_range snapshot_get_line(const struct snapshot *snapshot, uint32_t offset);

/* The "line" of a site at `offset`. */
uint32_t snapshot_get_compiler_line_number(const struct snapshot *snapshot, uint32_t offset);
/* Returns the offset of the "line" and "column" of `site`, or INVALID_OFFSET if it lacks them. */
#define INVALID_OFFSET UINT32_MAX
uint32_t snapshot_get_site_offset(const struct snapshot *snapshot, const json_t *site);

#endif
