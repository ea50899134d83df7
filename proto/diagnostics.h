/* Serializes a job's diagnostics and locations as text and as JSON. */
#ifndef BUFD_PROTO_DIAGNOSTICS_H
#define BUFD_PROTO_DIAGNOSTICS_H

#include "core/ir/job.h"

/* In MLIR's form: `file:line:column: error: message`, the line, and a caret. */
void diagnostics_write_text(struct job *job, struct buffer *out);
/* As items of an array that the caller has opened. */
void diagnostics_write_json(struct job *job, struct buffer *out);
/* Either of the above. Unless `sources` is null, it has an entry for each diagnostic: the checked output that
 * its position refers to, or null for the job's own source. */
void diagnostics_write(struct job *job, struct source *const *sources, bool as_json, struct buffer *out);
/* Moves the contents of `job->text` from offset `start` to the member `key` of an open object,
 * abbreviated. */
void put_printed_text(struct job *job, size_t start, const char *key, struct buffer *out);
/* As members of an open object: "line" and "column", or "pointer"; and "loc". */
void location_write_json(struct job *job, struct location location, struct buffer *out);

/* Compares the diagnostics with the source's `expected-*` comments, and replaces them by one error for
 * each mismatch. Returns true if there is no mismatch. */
[[nodiscard]] bool diagnostics_check_expected(struct job *job);

#endif
