/* Finds the text of a parsed op in `job->source.text`. An offset counts bytes from the start of that text. */
#ifndef BUFD_PROTO_SOURCE_LAYOUT_H
#define BUFD_PROTO_SOURCE_LAYOUT_H

#include "core/ir/ir.h"

struct source_token {
    struct str text;
    char kind; /* as for scan_token() */
};

/* The token that starts at or after the end of `previous`, which is a view of the source. */
struct source_token source_get_next_token(struct job *job, struct str previous);
/* An empty view of the source at `at`, which must not be 0. */
struct str source_get_view(const struct job *job, position at);

static inline uint32_t source_get_offset(const struct job *job, struct str view)
{
    return (uint32_t)(view.data - job->source.text.data);
}

/* The name of `operand` in the text of its op; empty if it is not found. */
struct str source_find_operand(struct job *job, const struct operand *operand);

/* The text of an op, from its first result. */
struct op_text {
    struct str text;  /* empty if the op is the last one in the text of its block */
    struct str lines; /* its whole lines with their comments; empty if it shares a line with other tokens */
};

struct op_text source_find_op_text(struct job *job, const struct op *op);

/* Where to insert ops before an op. */
struct insertion_point {
    uint32_t offset;
    struct str indentation;
    const char *separator; /* the file's line ending, or a space if the op does not start its line */
};

struct insertion_point source_find_insertion_point(const struct job *job, const struct op *op);

#endif
