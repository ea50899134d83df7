/* Replacements of byte ranges in a source text. */
#ifndef BUFD_PROTO_SOURCE_EDITS_H
#define BUFD_PROTO_SOURCE_EDITS_H

#include "core/support/buffer.h"
#include "core/support/vec.h"

#include <jansson.h>

struct source_edit {
    uint32_t offset, length;
    struct str text;
};

/* Sorted by offset and disjoint. Insertions at one offset apply in the order of the list. */
typedef VEC(struct source_edit) source_edit_vec;

/* Adds all of `added`, which need not be sorted, unless one of them overlaps an edit in `edits`. An insertion
 * at the start of a replaced range overlaps it. Returns whether they were added. */
bool source_edits_merge(struct arena *arena, source_edit_vec *edits, const source_edit_vec *added);
bool source_edits_equal(const source_edit_vec *a, const source_edit_vec *b);
/* Appends the edited `source` to `out`. */
void source_edits_apply(const source_edit_vec *edits, struct str source, struct buffer *out);

/* Reads the "edits" of `fix`, a part of an explanation, and borrows their texts. Returns false unless they
 * are sorted, disjoint and within `source_length`. */
[[nodiscard]] bool source_edits_read(struct arena *arena, const json_t *fix, size_t source_length,
                                     source_edit_vec *edits);

#endif
