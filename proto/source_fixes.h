/* Proposes source edits that may remove a copy. Each keeps the program's meaning, which the shared legality
 * queries establish. Only a trial compile shows whether it helps. */
#ifndef BUFD_PROTO_SOURCE_FIXES_H
#define BUFD_PROTO_SOURCE_FIXES_H

#include "core/analysis/dependence.h"
#include "proto/source_edits.h"

/* In order of preference. */
enum source_fix_kind {
    SOURCE_FIX_REFILL,   /* fill a new tensor instead of copying a splat */
    SOURCE_FIX_MOVE,     /* move the reads before the write */
    SOURCE_FIX_SLICE,    /* compute an inserted tensor in its slice of the destination */
    SOURCE_FIX_WRITABLE, /* mark an argument as writable */
    SOURCE_FIX_KIND_COUNT
};

/* The input module, indexed for proposals. */
struct source_fixer {
    struct job *job;
    struct dependences dependences;
    struct map ops;             /* by position */
    struct str_map value_names; /* without result numbers */
    struct str_map public_functions;
    uint32_t next_name_number;
};

struct proposal {
    const char *title;  /* what the edit does; null if there is no edit */
    const char *reason; /* why an edit of this kind is impossible; may be null */
};

/* Parses and verifies the text of `job->source`. Returns false if it is invalid. */
[[nodiscard]] bool source_fixer_init(struct source_fixer *fixer, struct job *job);

/* Adds to `edits` an edit of `kind` for the copy that `cause`, a part of a report, describes. */
struct proposal source_fixer_propose(struct source_fixer *fixer, enum source_fix_kind kind,
                                     const json_t *cause, source_edit_vec *edits);

#endif
