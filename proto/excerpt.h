/* Escapes control characters in user text, which a terminal would otherwise interpret, and bounds its
 * length. */
#ifndef BUFD_PROTO_EXCERPT_H
#define BUFD_PROTO_EXCERPT_H

#include "core/ir/source.h"
#include "core/support/buffer.h"

/* A report or a list of diagnostics can repeat one piece of the input for every op, so each piece is bounded.
 */
constexpr size_t MAX_REPORTED_NAME_LENGTH = 256;    /* of values and ops */
constexpr size_t MAX_REPORTED_SYMBOL_LENGTH = 1024; /* of functions, which may be mangled */
constexpr size_t MAX_REPORTED_TEXT_LENGTH = 4096;   /* of messages, types, locations and file names */

/* Returns `text` if it has at most `max_length` bytes. Otherwise returns a copy in `arena` of at most that
 * length, with "..." in place of the middle and a NUL after its end. */
struct str abbreviate_text(struct arena *arena, struct str text, size_t max_length);

void buffer_append_printable(struct buffer *out, struct str text);
/* Appends the source line of the location and a newline. Returns the indentation of a caret under its
 * column. */
size_t buffer_append_excerpt(struct buffer *out, struct source_location source_location);

#endif
